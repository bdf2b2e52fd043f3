#include "routing/trial.h"

#include "routing/hierarchy_search.h"
#include "routing/jump_search.h"

enum {
    TRIPS = 48,
    TRIES_AN_END = 256
};

void fs_trial_begin(fs_trial *trial, const fs_hierarchy *hierarchy, const fs_terrain *terrain,
                    fs_room room)
{
    const size_t nodes = terrain->graph.node_count;
    *trial = (fs_trial){.scratch = {.nodes = nodes}};
    trial->scratch.wide = fs_room_take(&room, nodes, sizeof(uint64_t), false);
    FS_BORROW(&room, trial->scratch.narrow, nodes);
    FS_BORROW(&room, trial->turns, nodes);
    if (room.is_full || !hierarchy->is_of_corners)
        trial->draws = TRIPS;
}

/* An open cell that `from` connects with, or any for FS_NO_CELL. It may find none. */
static fs_cell draw_end(const fs_terrain *terrain, uint64_t seed, fs_cell from)
{
    const fs_box bounds = terrain->graph.bounds;
    for (uint64_t i = 0; i < TRIES_AN_END; i++) {
        const uint64_t bits = foresim_seed(seed, i);
        const fs_cell cell = {(int32_t)((bits & UINT32_MAX) * fs_box_width(bounds) >> 32),
                              (int32_t)((bits >> 32) * fs_box_height(bounds) >> 32)};
        if (fs_components_connect(&terrain->components, from.x < 0 ? cell : from, cell))
            return cell;
    }
    return FS_NO_CELL;
}

bool fs_trial_run(fs_trial *trial, const fs_hierarchy *hierarchy, const fs_terrain *terrain,
                  int64_t *budget)
{
    fs_scratch *scratch = &trial->scratch;
    for (; *budget > 0 && trial->draws != TRIPS; trial->draws++) {
        const fs_cell from = draw_end(terrain, trial->draws, FS_NO_CELL);
        const fs_cell to = from.x < 0 ? from : draw_end(terrain, TRIPS + trial->draws, from);
        for (int sign = -1; sign <= 1 && to.x >= 0; sign += 2) {
            fs_turns turns = {.cells = trial->turns, .capacity = scratch->nodes};
            fs_turns_begin(&turns, from);
            scratch->work = 0;
            if (sign < 0)
                fs_hierarchy_search(hierarchy, terrain, scratch, to, &turns, &(double){0});
            else
                fs_jump_search(terrain, scratch, to, &turns);
            trial->saved_work += sign * scratch->work;
            *budget -= scratch->work;
        }
    }
    return trial->draws == TRIPS;
}
