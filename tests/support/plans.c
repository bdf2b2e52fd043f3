#include "plans.h"

foresim_planner *cost_planner(uint32_t moves, uint32_t hidden, uint32_t reach, uint32_t channels,
                              float scale)
{
    CONFIG(costs_config, config);
    config.moves = moves;
    config.hidden = hidden;
    config.reach = reach;
    config.channels = channels;
    foresim_planner *planner = NULL;
    OK(foresim_planner_create_costs(context, &config, &planner));
    const size_t count = foresim_planner_weight_count(planner);
    float *weights = noisy_floats(count + 1);
    for (size_t i = 0; i < count; i++)
        weights[i] *= scale;
    if (scale > 0)
        OK(foresim_planner_set_weights(planner, weights, count));
    return planner;
}

foresim_planner *shortest_planner(void)
{
    foresim_planner *planner = NULL;
    OK(foresim_planner_create_shortest(context, &planner));
    return planner;
}

foresim_plan_config plan_config(uint32_t width, uint32_t height)
{
    CONFIG(plan_config, config);
    config.width = width;
    config.height = height;
    return config;
}

foresim_plan *plan_of(foresim_planner *planner, foresim_plan_config config, const char *picture)
{
    foresim_plan *plan = NULL;
    OK(foresim_plan_create(planner, &config, &plan));
    foresim_planner_destroy(planner);
    if (!picture)
        return plan;
    uint8_t *cells = scratch(strlen(picture), 1);
    for (size_t i = 0; picture[i]; i++)
        cells[i] = picture[i] == '#';
    OK(foresim_plan_set_map(plan, NULL, cells, strlen(picture)));
    return plan;
}

route route_from(const foresim_plan *plan, double x, double y)
{
    route r = {0};
    r.status = foresim_plan_path(plan, x, y, NULL, 0, &r.count);
    r.points = scratch(2 * r.count + 1, sizeof *r.points);
    EXPECT(foresim_plan_path(plan, x, y, r.points, 2 * r.count, &r.count) == r.status);
    return r;
}

route trip(foresim_plan *plan, double from_x, double from_y, double to_x, double to_y)
{
    EXPECT(foresim_plan_set_trip(plan, from_x, from_y, to_x, to_y) == FORESIM_OK);
    EXPECT(foresim_plan_solve(plan, 0) == FORESIM_OK);
    return route_from(plan, from_x, from_y);
}
