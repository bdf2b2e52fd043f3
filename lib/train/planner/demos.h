/* The demos handle: one site's model grid, and the trips that were logged on it. */
#ifndef FS_TRAIN_PLANNER_DEMOS_H
#define FS_TRAIN_PLANNER_DEMOS_H

#include "base/object.h"
#include "terrain/layers.h"

#include <foresim/demos.h>

struct foresim_demos {
    fs_object object;
    fs_layers grid;
    int32_t side; /* Of the grid's blocks, in cells of the map. */

    size_t count, point_count;
    size_t *firsts;   /* [count + 1]: where each trip's points begin. */
    fs_point *points; /* In cells of the grid. */
    double length;    /* Of all trips, in those cells. */

    size_t route_capacity; /* In points. */
    double *route;
};

static inline size_t fs_demos_trip_size(const foresim_demos *demos, size_t index)
{
    return demos->firsts[index + 1] - demos->firsts[index];
}

/* Refuse NULL, an empty list, too long a one, or demos whose maps no one planner could serve. */
foresim_status fs_demos_check_list(foresim_demos *const *demos, size_t count, size_t most);

#endif
