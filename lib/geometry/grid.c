#include "geometry/grid.h"

#include "base/status.h"

#include <inttypes.h>
#include <math.h>

foresim_status fs_check_grid_size(uint32_t width, uint32_t height)
{
    FS_TRY(fs_check_range("width", width, 1, FS_MAX_GRID_SIDE));
    return fs_check_range("height", height, 1, FS_MAX_GRID_SIDE);
}

foresim_status fs_check_move_rule(uint32_t moves, uint32_t corners)
{
    if (moves != FS_STRAIGHT_MOVES && moves != FS_MAX_MOVES)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "moves is %" PRIu32 ", expected 4 or 8", moves);
    return fs_check_range("corners", corners, FORESIM_CORNERS_FORBID, FORESIM_CORNERS_ALLOW);
}

foresim_status fs_check_cell_inside(const char *name, const fs_grid *grid, fs_cell cell)
{
    if (fs_grid_contains(grid, cell))
        return FORESIM_OK;
    return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                   "%s (%" PRId32 ", %" PRId32 ") is outside the %" PRIu32 "x%" PRIu32 " map", name,
                   cell.x, cell.y, grid->width, grid->height);
}

foresim_status fs_check_cell_free(const char *name, const fs_grid *grid, fs_cell cell)
{
    FS_TRY(fs_check_cell_inside(name, grid, cell));
    if (fs_grid_is_free(grid, cell))
        return FORESIM_OK;
    return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s (%" PRId32 ", %" PRId32 ") is a blocked cell", name,
                   cell.x, cell.y);
}

fs_walk fs_grid_walk(const fs_grid *grid, const uint8_t *moves, const uint8_t *is_goal,
                     fs_cell start, size_t max_moves, int32_t *cells)
{
    fs_walk walk = {.outcome = FORESIM_RUNNING};
    fs_cell cell = start;
    bool collided = !fs_grid_is_free(grid, start);
    fs_cell landmark = {-1, -1};
    while (walk.outcome == FORESIM_RUNNING) {
        if (cells) {
            cells[2 * walk.cell_count] = cell.x;
            cells[2 * walk.cell_count + 1] = cell.y;
        }
        walk.cell_count++;
        if (collided) {
            walk.outcome = FORESIM_FAILURE;
        } else if (is_goal[fs_grid_index(grid, cell)]) {
            walk.outcome = FORESIM_SUCCESS;
        } else if (max_moves == FS_UNTIL_CYCLE ? cell.x == landmark.x && cell.y == landmark.y
                                               : walk.cell_count > max_moves) {
            walk.outcome = FORESIM_TIMEOUT;
        } else {
            /* Brent's method: a landmark that moves at each power of two is met by any cycle. */
            if ((walk.cell_count & (walk.cell_count - 1)) == 0)
                landmark = cell;
            const size_t move = moves[fs_grid_index(grid, cell)];
            collided = !fs_grid_allows(grid, cell, move);
            cell = fs_cell_after(cell, move);
            walk.length += move < FS_STRAIGHT_MOVES ? 1 : sqrt(2);
        }
    }
    return walk;
}
