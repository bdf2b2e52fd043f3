#include "routing/trial.h"

#include "routing/hierarchy_search.h"
#include "routing/jump_search.h"

enum {
    TRIPS = 48,
    PERCENT_WITH_LANDMARKS = 60 /* Of the work of jump point search, on most maps. */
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

bool fs_trial_run(fs_trial *trial, const fs_hierarchy *hierarchy, const fs_terrain *terrain,
                  int64_t *budget)
{
    fs_scratch *scratch = &trial->scratch;
    for (; *budget > 0 && trial->draws != TRIPS; trial->draws++) {
        const fs_cell from = fs_components_draw(&terrain->components, trial->draws, FS_NO_CELL);
        const fs_cell to =
            from.x < 0 ? from
                       : fs_components_draw(&terrain->components, TRIPS + trial->draws, from);
        for (int jumps = 0; jumps < 2 && to.x >= 0; jumps++) {
            fs_turns turns = {.cells = trial->turns, .capacity = scratch->nodes};
            fs_turns_begin(&turns, from);
            scratch->work = 0;
            if (jumps)
                fs_jump_search(terrain, NULL, scratch, to, &turns);
            else
                fs_hierarchy_search(hierarchy, terrain, scratch, to, &turns, &(double){0});
            trial->saved_work += scratch->work * (jumps ? PERCENT_WITH_LANDMARKS : -100);
            *budget -= scratch->work;
        }
    }
    return trial->draws == TRIPS;
}
