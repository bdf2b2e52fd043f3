/* ForesimGrid2D: a level as a terrain, with a plan for single routes. */
#ifndef GD_GRID_H
#define GD_GRID_H

#include "level.h"

#include <foresim/terrain.h>

typedef struct gd_grid {
    gd_instance instance;
    gd_level level;
    double agent_radius; /* In pixels. */

    foresim_planner *planner;
    foresim_terrain *terrain;
    foresim_plan *plan;

    /* How often each was replaced, so that flow fields and learners can tell. */
    uint64_t planner_version, terrain_version;

    double *points; /* Of the latest route. */
    size_t capacity;
    foresim_status path_status;
} gd_grid;

foresim_status gd_grid_check_set_up(const void *grid);

/* The `check_set_up` of a class that works on a grid. */
foresim_status gd_check_has_grid(const void *instance);

/* Price the level by other costs. The grid takes `planner`, or destroys it on failure. */
foresim_status gd_grid_set_planner(gd_grid *grid, foresim_planner *planner);

/* Update the terrain, within a script's `budget`. */
foresim_status gd_grid_update(gd_grid *grid, int64_t budget);

#endif
