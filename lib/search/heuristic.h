/* A*'s heuristic: the octile distance, at the least cost that a unit of length has on the map. */
#ifndef FS_SEARCH_HEURISTIC_H
#define FS_SEARCH_HEURISTIC_H

#include "geometry/box.h"

#include <stdlib.h>

/* Keeps the bound below the truth, whichever way costs were rounded. */
#define FS_HEURISTIC_SLACK (1 - 1e-6)

/* Searches run from the goal, so it bounds the cost from a trip's start to any other cell. */
typedef struct fs_heuristic {
    fs_cell from;
    double straight, diagonal; /* For a step in one axis, and what a step in both adds. */
} fs_heuristic;

static inline fs_heuristic fs_heuristic_from(fs_cell from, double least_rate, uint32_t moves)
{
    const double straight = least_rate * FS_HEURISTIC_SLACK;
    return (fs_heuristic){from, straight,
                          moves == FS_MAX_MOVES ? straight * (sqrt(2) - 1) : straight};
}

static inline double fs_heuristic_bound(const fs_heuristic *heuristic, fs_cell cell)
{
    const int32_t across = abs(cell.x - heuristic->from.x);
    const int32_t down = abs(cell.y - heuristic->from.y);
    return heuristic->straight * fs_max_int(across, down) +
           heuristic->diagonal * fs_min_int(across, down);
}

#endif
