/* Steering units that stand anywhere in their cells, and not only at the centres. */
#ifndef FS_SEARCH_STEERING_H
#define FS_SEARCH_STEERING_H

#include "search/route.h"
#include "search/ties.h"

/* In cells. The vector to a nearer target is shortened, so that this step does not overshoot. */
#define FS_LONGEST_STEP 0.5

typedef struct fs_steering {
    foresim_status status;
    fs_point way; /* From the unit to the point that it should head for, in cells. */
    float value;
} fs_steering;

static inline fs_point fs_way_to(fs_point at, fs_cell cell)
{
    return (fs_point){cell.x + 0.5 - at.x, cell.y + 0.5 - at.y};
}

/* For a unit in a cell that is no wall. `verdict` is what fs_route_verdict gives. */
fs_steering fs_steer_with_care(const fs_search *search, foresim_status verdict, fs_point at);

/*
 * The usual case of that, from a few loads: a unit of a flow field in open ground. Between the
 * centres of eight open neighbours every point has room. Returns false for any other unit.
 */
static inline bool fs_steer_in_the_open(const fs_search *search, fs_point at, fs_cell cell,
                                        fs_steering *steering)
{
    const fs_terrain *terrain = search->terrain;
    const size_t node = fs_node_of(&terrain->graph, cell);
    if (search->answer.request.kind != FS_FIELD_REQUEST)
        return false;
    const fs_label label = search->answer.labels.values[node];
    const size_t move = fs_label_move(label);
    const unsigned needed = terrain->layers.radius > 0 ? UINT8_MAX : 1U << move;
    if (!fs_label_follows(label, move) || label & FS_ESCAPING ||
        (terrain->graph.exits[node] & needed) != needed || !fs_is_open(&terrain->graph, node) ||
        !fs_terrain_is_fresh(terrain, cell))
        return false;
    steering->way = fs_way_to(at, fs_far_corner_of_ties(&search->answer, cell, move));
    steering->value = (float)(0 - fs_label_cost(label) * terrain->layers.frame.resolution);
    return true;
}

#endif
