/* A pose plan that is cheap to make and to solve, for the depot. */
#ifndef TESTS_PROMISES_FORKLIFT_H
#define TESTS_PROMISES_FORKLIFT_H

#include "depot.h"

static inline foresim_status create_forklift(foresim_terrain *terrain, foresim_pose_plan **plan)
{
    static const double footprint[] = {-0.2, -0.25, 0.7, -0.25, 0.7, 0.25, -0.2, 0.25};
    foresim_pose_plan_config config;
    foresim_pose_plan_config_init(&config, sizeof config);
    config.turning_radius = 0.6;
    config.states = 4096;
    return foresim_pose_plan_create(terrain, footprint, COUNT(footprint), &config, plan);
}

/* Along the first aisle, through a via point, and to a goal that faces back. */
static inline foresim_status send_forklift(foresim_pose_plan *plan)
{
    return foresim_pose_plan_set_trip(plan, (double[]){1.5, 4, 0}, (double[]){10.5, 4, 3}, 3,
                                      (double[]){6, EAST_AISLE}, 2);
}

static inline foresim_terrain *depot_terrain(foresim_context *owner)
{
    const foresim_plan_config map = depot_config(0.2);
    foresim_planner *planner = NULL;
    foresim_terrain *terrain = NULL;
    OK(foresim_planner_create_shortest(owner, &planner));
    OK(foresim_terrain_create(planner, &map, &terrain));
    OK(foresim_terrain_set_map(terrain, NULL, depot_cells(&map, DEPOT_AS_LOGGED),
                               (size_t)map.width * map.height));
    OK(foresim_terrain_update(terrain, 0));
    foresim_planner_destroy(planner);
    return terrain;
}

#endif
