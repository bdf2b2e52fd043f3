/* The plan handle: one map, its goals, and what one or the other kind of planner made of them. */
#ifndef FS_PLANNER_PLAN_H
#define FS_PLANNER_PLAN_H

#include "planner/cost_plan.h"
#include "planner/vin_plan.h"

struct foresim_plan {
    fs_object object;
    const foresim_planner *planner;
    foresim_plan_config config;
    uint8_t codes[UINT8_MAX + 1]; /* From the host's encoding to that of the layers. */
    fs_layers layers;
    bool has_goal, has_image;
    bool has_exact_goal; /* Only a single goal is kept as a position. Several are cells. */
    fs_point exact_goal;
    fs_front_memory front;
    real *hazards; /* [height][width], of the latest image that did not overflow. */
    union {
        fs_vin_plan vin;
        fs_cost_plan costs;
    };
};

/* Refuse NULL, an odd length, NaN and infinity. */
foresim_status fs_check_points(const char *name, const double *points, size_t length);

/* FORESIM_IN_PROGRESS during the first solve, and an error before it. */
foresim_status fs_plan_check_answer(const foresim_plan *plan);

static inline fs_cell fs_plan_locate(const foresim_plan *plan, const double *point)
{
    return fs_layers_locate(&plan->layers, (fs_point){point[0], point[1]});
}

static inline fs_point fs_plan_on_map(const foresim_plan *plan, const double *point)
{
    return fs_frame_on_map(&plan->layers.frame, (fs_point){point[0], point[1]});
}

static inline void fs_plan_write_centre(const foresim_plan *plan, fs_cell cell, double *point)
{
    const fs_point centre = fs_frame_position(&plan->layers.frame, fs_centre_of(cell));
    point[0] = centre.x;
    point[1] = centre.y;
}

#endif
