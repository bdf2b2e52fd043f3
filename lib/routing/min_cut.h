/*
 * The fewest vertices that part one end of a region from the other, by maximum flow with one unit
 * through each vertex. The ends are the vertices that lie furthest each way along a direction, as
 * in inertial flow (Schild and Sommer, 2015).
 */
#ifndef FS_ROUTING_MIN_CUT_H
#define FS_ROUTING_MIN_CUT_H

#include "routing/route_graph.h"

typedef struct fs_min_cut {
    const fs_route_graph *graph;

    /* Each is [vertices]. */
    uint32_t *feeders; /* The vertex whose flow enters this one, if any does. */
    uint32_t *appeal;  /* Higher toward the sinks. 0 once it has been entered, or taken out. */
    uint8_t *has_left; /* Whether the search has got through it. */
    uint32_t *path;

    const uint32_t *region; /* [size]: connected, and with only taken-out vertices around it. */
    size_t size;
    fs_cell direction;
    int32_t last_source, first_sink; /* As positions along the direction. */
    size_t flow;
} fs_min_cut;

void fs_min_cut_lay_out(fs_min_cut *cut, const fs_route_graph *graph, fs_room *room);

/* Returns false if the region has no extent along `direction`. */
bool fs_min_cut_begin(fs_min_cut *cut, const uint32_t *region, size_t size, fs_cell direction);

/* One pass over the region, which adds any number of paths. With none, the cut has been found. */
bool fs_min_cut_augment(fs_min_cut *cut);

static inline bool fs_is_in_cut(const fs_min_cut *cut, uint32_t vertex)
{
    return cut->appeal[vertex] == 0 && !cut->has_left[vertex];
}

static inline bool fs_is_before_cut(const fs_min_cut *cut, uint32_t vertex)
{
    return cut->has_left[vertex];
}

/* No later flow passes it. */
static inline void fs_min_cut_take_out(const fs_min_cut *cut, uint32_t vertex)
{
    cut->appeal[vertex] = 0;
}

#endif
