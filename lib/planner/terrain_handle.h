/* The terrain handle: one map, priced by one planner. */
#ifndef FS_PLANNER_TERRAIN_HANDLE_H
#define FS_PLANNER_TERRAIN_HANDLE_H

#include "costs/pricing.h"
#include "planner/planner.h"
#include "routing/index.h"

#include <foresim/terrain.h>

#define FS_FURTHEST_ORIGIN 1e15

enum {
    FS_UNKNOWN_VALUE = 255 /* In both of ROS's encodings. */
};

struct foresim_terrain {
    fs_object object;
    const foresim_planner *planner;
    foresim_plan_config config;
    uint8_t codes[UINT8_MAX + 1]; /* From the host's encoding to that of the layers. */
    int32_t clearance_range;
    fs_terrain map;
    fs_index index;

    /* A copy of the weights, so that training between two steps of a round cannot mix costs. */
    real *weights;
    uint64_t weights_revision;
    fs_pricer pricer;
    size_t unrecognised_cells; /* How many have changed since the site was last looked for. */

    bool has_image;
    fs_front_memory front;
    real *hazards; /* [height][width], of the latest image that did not overflow. */
};

/* As foresim_terrain_create, keeping clearances up to `clearance_range` cells, or none for 0. */
foresim_status fs_terrain_create(foresim_planner *planner, const foresim_plan_config *config,
                                 int32_t clearance_range, foresim_terrain **terrain);

/* Take up new weights, if no round is under way. Returns whether there is anything to update. */
bool fs_terrain_needs_update(foresim_terrain *terrain);

/* As fs_terrain_run_round, with the planner's costs. */
bool fs_terrain_run_priced_round(foresim_terrain *terrain, int64_t *budget);

/* Run rounds until `*budget` is spent. Returns whether the terrain is up to date. */
bool fs_terrain_catch_up(foresim_terrain *terrain, int64_t *budget);

#endif
