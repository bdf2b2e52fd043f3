/*
 * Landmarks (Goldberg and Harrelson, 2005), for even ground. Every cell keeps its distances to a
 * few cells at the map's far ends. By the triangle inequality, two cells are at least as far apart
 * as any of those distances differ, and that bound goes round walls.
 */
#ifndef FS_ROUTING_LANDMARKS_H
#define FS_ROUTING_LANDMARKS_H

#include "routing/room.h"
#include "search/dijkstra.h"
#include "terrain/terrain.h"

enum {
    FS_LANDMARKS = 8,
    FS_PARTS_OF_A_CELL = 8
};

/* In parts of a cell, rounded down. A long one wraps round, which can only weaken a bound. */
typedef struct fs_landmark_distances {
    uint16_t to[FS_LANDMARKS];
} fs_landmark_distances;

/* In parts of a cell, and never above the length of a route between the two. */
static inline uint32_t fs_landmark_bound(const fs_landmark_distances *a,
                                         const fs_landmark_distances *b)
{
    int16_t most = 1; /* Rounding can add this much to a difference. */
#pragma GCC unroll 1  /* Unrolled, it would not be vectorised. */
    for (size_t i = 0; i < FS_LANDMARKS; i++) {
        const int16_t ahead = (int16_t)(a->to[i] - b->to[i]);
        const int16_t behind = (int16_t)(b->to[i] - a->to[i]);
        const int16_t apart = (int16_t)(ahead > behind ? ahead : behind);
        most = (int16_t)(apart > most ? apart : most);
    }
    return (uint32_t)most - 1;
}

/* They all lie in one component, the one that most cells are in. Elsewhere the bound is 0. */
typedef struct fs_landmark_table {
    fs_landmark_distances *distances; /* [nodes] */

    /* The building. Each search but the first is from the cell furthest from those before it. */
    fs_dijkstra search;
    size_t searches_left;
} fs_landmark_table;

void fs_landmark_table_begin(fs_landmark_table *table, const fs_terrain *terrain, fs_room *room);

/* Work until `*budget` is spent, or overdrawn by a pass over the map. Returns whether it ended. */
bool fs_landmark_table_build(fs_landmark_table *table, int64_t *budget);

#endif
