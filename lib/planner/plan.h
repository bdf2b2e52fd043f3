/* The plan handle: goals on a terrain, and what one or the other kind of planner made of them. */
#ifndef FS_PLANNER_PLAN_H
#define FS_PLANNER_PLAN_H

#include "planner/terrain_handle.h"
#include "planner/vin_plan.h"
#include "routing/router.h"
#include "search/route.h"

/* What was asked, as positions, which outlast a move of the terrain's origin. */
typedef struct fs_destination {
    size_t goal_count; /* 0 before any is set. */
    fs_point goal;     /* The first. Several goals are otherwise kept only as cells. */
    bool is_trip;
    fs_point start;
} fs_destination;

struct foresim_plan {
    fs_object object;
    foresim_terrain *terrain;
    bool owns_terrain; /* Only then may the plan change it. */
    bool is_vin;
    bool has_begun; /* Whether a solve has been called. */
    fs_destination destination;
    uint64_t placement; /* The terrain's, when the goals became cells. */
    union {
        fs_vin_plan vin;
        fs_search search;
    };

    /* The latest route in one call, kept so that counting its points first costs no search. */
    fs_found_route route;
    bool has_route; /* For the present trip, on the terrain's `route_revision`. */
    uint64_t route_revision;
};

static inline const fs_layers *fs_plan_layers(const foresim_plan *plan)
{
    return &plan->terrain->map.layers;
}

/* Whether the terrain's origin has moved since the goals became cells. */
static inline bool fs_plan_is_displaced(const foresim_plan *plan)
{
    return plan->placement != plan->terrain->map.placement;
}

/* FORESIM_OK unless the plan shares a terrain that nobody has begun to update. */
foresim_status fs_plan_check_searchable(const foresim_plan *plan);

/* Find `plan->route` for a cost planner's trip, as far as the terrain has been updated. */
void fs_plan_find_route(foresim_plan *plan);

/* FORESIM_OK if a cost plan has an answer, or a VIN's plan is solved for its map and goals. */
foresim_status fs_plan_check_solved(const foresim_plan *plan);

/* The same, but FORESIM_IN_PROGRESS while a cost plan is working on its first answer. */
foresim_status fs_plan_check_answer(const foresim_plan *plan);

/* FORESIM_OK if the plan is a cost planner's, and its terrain is up to date. */
foresim_status fs_plan_check_priced(const foresim_plan *plan);

/* FORESIM_OK if the plan is a cost planner's, and is solved for the present map and goals. */
foresim_status fs_plan_check_current(const foresim_plan *plan);

#endif
