/* What both ways of reading a route share: making a curve of its cells. */
#ifndef FS_PLANNER_PLAN_PATHS_H
#define FS_PLANNER_PLAN_PATHS_H

#include "planner/plan.h"
#include "terrain/curve.h"

/* The points that a curve has room for: two for each cell, and some more for its exact ends. */
static inline size_t fs_curve_capacity(size_t cells)
{
    return 2 * cells + 32;
}

/* Write the way from the exact start to the first cell. Returns false if the body has none. */
bool fs_plan_begin_curve(const foresim_plan *plan, fs_point start, fs_cell first, fs_path *path);

/* Once the cells have been added, or only the turns for a taut curve.
 * Returns the status of the curve, given theirs. */
foresim_status fs_plan_end_curve(const foresim_plan *plan, foresim_status status, fs_path *path,
                                 size_t most_points);

#endif
