/*
 * The shortest drive of a disc to a place from which a target is in sight and within reach.
 *
 * Such a drive bends only around the corners of obstacles. So this is A* on a visibility graph,
 * with a few nodes on the arc around each corner. Its last leg runs straight to the rim of the
 * region that succeeds, which is sampled on a lattice.
 */
#ifndef FS_SIM_ROBOT_SHORTEST_H
#define FS_SIM_ROBOT_SHORTEST_H

#include "sim/robot/floor_plan.h"

typedef struct fs_bend fs_bend;

typedef struct fs_drive_search {
    fs_bend *bends;
    fs_obstacles near; /* Those around one target. */
    bool *succeeds;    /* The lattice. */
    fs_xy *rim;
    double *gaps; /* [items]: to each target that is yet to be tried. */

    /* Searches use this up, by about 1 for each pair of things compared, and give up at 0. */
    int64_t effort_left;
} fs_drive_search;

typedef struct fs_drive_query {
    const fs_floor_plan *plan;
    fs_xy start;
    int32_t target;
    double radius, reach;
    bool any; /* The first drive that is found will do. */
} fs_drive_query;

void fs_drive_search_lay_out(fs_drive_search *search, fs_arena *arena, size_t most_obstacles,
                             size_t most_items);

/* Infinity if there is none within FS_LONGEST_DRIVE, or if the search gave up. */
double fs_shortest_drive(fs_drive_search *search, const fs_drive_query *query);

#endif
