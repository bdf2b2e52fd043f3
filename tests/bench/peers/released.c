/* Version 1.0 as a peer. It is linked in whole, with its names hidden, so both can be loaded. */
#include <foresim/foresim.h>
#include <stdlib.h>

enum {
    CAPACITY = 1 << 20
};

foresim_plan *released_create(const uint8_t *walls, uint32_t width, uint32_t height,
                              const float *factors);
double released_routes(foresim_plan *plan, const double *trips, size_t count, int adds_costs);

static void must(foresim_status status)
{
    if (status < 0)
        abort();
}

/* `factors` is NULL, or has a plane for each move. */
foresim_plan *released_create(const uint8_t *walls, uint32_t width, uint32_t height,
                              const float *factors)
{
    foresim_context *context;
    foresim_costs_config costs;
    foresim_planner *planner;
    foresim_plan_config config;
    foresim_plan *plan;
    must(foresim_context_create(NULL, &context));
    must(foresim_costs_config_init(&costs, sizeof costs));
    costs.hidden = 0;
    must(foresim_planner_create_costs(context, &costs, &planner));
    must(foresim_plan_config_init(&config, sizeof config));
    config.width = width;
    config.height = height;
    config.cost_planes = factors ? costs.moves : 0;
    must(foresim_plan_create(planner, &config, &plan));
    must(foresim_plan_set_map(plan, NULL, walls, (size_t)width * height));
    if (factors)
        must(foresim_plan_set_costs(plan, NULL, factors, (size_t)width * height * costs.moves));
    return plan;
}

/* Returns the sum of the routes' costs, if asked. */
double released_routes(foresim_plan *plan, const double *trips, size_t count, int adds_costs)
{
    static double points[CAPACITY];
    double sum = 0;
    for (const double *trip = trips; trip < trips + 4 * count; trip += 4) {
        size_t cells;
        double cost = 0;
        must(foresim_plan_set_trip(plan, trip[0], trip[1], trip[2], trip[3]));
        must(foresim_plan_solve(plan, 0));
        must(foresim_plan_path(plan, trip[0], trip[1], points, CAPACITY, &cells));
        if (adds_costs && cells > 0)
            must(foresim_plan_path_cost(plan, points, 2 * cells, &cost, &(double){0}));
        sum += cost;
    }
    return sum;
}
