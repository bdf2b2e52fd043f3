#include "train/planner/labels.h"

#include "base/status.h"

foresim_status fs_check_goals(fs_grid grid, const int32_t *goals, size_t maps)
{
    for (size_t map = 0; map < maps; map++) {
        const fs_cell goal = {goals[2 * map], goals[2 * map + 1]};
        if ((grid.blocked ? fs_check_cell_free : fs_check_cell_inside)("the goal", &grid, goal))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "map %zu: %s", map, foresim_last_error());
        if (grid.blocked)
            grid.blocked += fs_grid_area(&grid);
    }
    return FORESIM_OK;
}

foresim_status fs_count_labels(const uint8_t *move_sets, size_t length, size_t moves,
                               size_t *labelled)
{
    unsigned all_moves = 0;
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        count += move_sets[i] != 0;
        all_moves |= move_sets[i];
    }
    if (all_moves >> moves)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "move_sets accepts a diagonal, which the planner lacks");
    if (count == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "move_sets is all 0, expected a labelled cell");
    *labelled = count;
    return FORESIM_OK;
}

fs_choice_loss fs_vin_cross_entropy(const fs_vin *vin, const fs_kernels *kernels,
                                    const fs_vin_memory *memory, const uint8_t *move_sets,
                                    uint8_t *labels, real scale)
{
    const fs_planes *planes = &memory->fine.planes;
    const size_t width = planes->stride - 1;
    for (size_t y = 0; y < planes->height; y++)
        memcpy(labels + y * planes->stride, move_sets + y * width, width);
    return fs_cross_entropy(kernels, memory->logits, vin->moves, planes->span, planes->pitch,
                            labels, scale, memory->fine.scratch);
}
