/* Steering units that stand anywhere in their cells, and not only at the centres. */
#ifndef FS_SEARCH_STEERING_H
#define FS_SEARCH_STEERING_H

#include "search/route.h"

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
fs_steering fs_steer(const fs_search *search, foresim_status verdict, fs_point at);

#endif
