/* Plans drawn as text, for the suites about cost planners. */
#ifndef TESTS_PLANS_H
#define TESTS_PLANS_H

#include "support.h"

/* Every weight is drawn from -scale to scale, unless that is 0. */
foresim_planner *cost_planner(uint32_t moves, uint32_t hidden, uint32_t reach, uint32_t channels,
                              float scale);
foresim_planner *shortest_planner(void);

foresim_plan_config plan_config(uint32_t width, uint32_t height);

/* Rows of `config.width` characters, with '#' for a wall. The plan takes over the planner. */
foresim_plan *plan_of(foresim_planner *planner, foresim_plan_config config, const char *picture);

typedef struct route {
    foresim_status status;
    size_t count;
    double *points;
} route;

route route_from(const foresim_plan *plan, double x, double y);

/* Solve for one trip. */
route trip(foresim_plan *plan, double from_x, double from_y, double to_x, double to_y);

#endif
