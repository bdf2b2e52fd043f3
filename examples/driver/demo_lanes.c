#include "demo_lanes.h"

#include "building.h"
#include "commands.h"
#include "demo_aisle.h"
#include "picture_map.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DRIVES = 100,
    DRIVES_PAST_AISLE = 20, /* Of those. The others go between random places. */
    TRIPS = 100
};

/* Log drives in the building, and train on them as a user would. */
static void learn(foresim_context *context, options o, const site *s, foresim_plan *habit,
                  const area *aisle, const char *folder)
{
    char *drives[DRIVES];
    for (size_t i = 0; i < DRIVES; i++) {
        drives[i] = text_of("%s/drives/%03zu.csv", folder, i);
        write_drive(s, habit, i < DRIVES - DRIVES_PAST_AISLE ? NULL : aisle,
                    foresim_seed(o.seed, 2 + i), drives[i]);
    }
    o.map = s->path;
    o.demos = (const char **)drives;
    o.demo_count = DRIVES;
    o.steps = 0; /* The demo's --steps is the agent's. */
    run_train_costs(context, &o);
    for (size_t i = 0; i < DRIVES; i++)
        free(drives[i]);
}

/* What the driver would make of a plan's routes between the same places. */
static double cost_to_driver(const site *s, foresim_plan *plan, const foresim_plan *habit,
                             uint64_t seed)
{
    route r = {0};
    double total = 0;
    for (uint64_t i = 0; i < TRIPS; i++) {
        double ends[4];
        site_draw_place(s, plan, foresim_seed(seed, 2 * i), ends);
        site_draw_place(s, plan, foresim_seed(seed, 2 * i + 1), ends + 2);
        route_plan(&r, plan, ends, ends + 2);
        double cost;
        double length;
        must(foresim_plan_path_cost(habit, r.points, 2 * r.count, &cost, &length));
        total += cost;
    }
    free(r.points);
    return total;
}

static json_t *show_other_building(const options *o, foresim_planner *shortest,
                                   foresim_planner *learned, const char *folder)
{
    char *map = text_of("%s/other-building.yaml", folder);
    char *picture = text_of("%s/lanes.png", folder);
    write_building(foresim_seed(o->seed, 1), map);
    site s = site_open(map, o);
    enum {
        HABIT,
        INFLATION,
        SHORTEST,
        LEARNED,
        PLANS
    };
    foresim_plan *plans[PLANS] = {habit_plan(&s, shortest, true, NULL),
                                  habit_plan(&s, shortest, false, NULL), site_plan(&s, shortest),
                                  site_plan(&s, learned)};
    double costs[PLANS];
    for (size_t i = 0; i < PLANS; i++)
        costs[i] = cost_to_driver(&s, plans[i], plans[HABIT], o->seed);
    const double excess = costs[SHORTEST] - costs[HABIT];
    const double removed = (costs[SHORTEST] - costs[LEARNED]) / excess;
    const double by_inflation = (costs[SHORTEST] - costs[INFLATION]) / excess;
    draw_lanes_compared(
        &s, plans + SHORTEST,
        (const char *[]){"Shortest routes", "Learned from drives in another building"}, o->seed,
        picture);
    if (!o->json) {
        printf("\nCosts learned from %d noisy drives that keep right, on %d trips in another "
               "building\n"
               "  To that driver, the shortest routes cost %.0f%% more than the best. Of that "
               "excess,\n"
               "  %-22s %7.1f%%\n  %-22s %7.1f%%\n  Wrote %s and %s\n\n",
               DRIVES, TRIPS, 100 * excess / costs[HABIT], "learned costs remove", 100 * removed,
               "wall inflation removes", 100 * by_inflation, o->out, picture);
    }

    for (size_t i = 0; i < PLANS; i++)
        foresim_plan_destroy(plans[i]);
    site_close(&s);
    free(map);
    free(picture);
    return json_pack("{s:f,s:f}", "excess_removed", removed, "baseline_excess_removed",
                     by_inflation);
}

json_t *show_lanes(foresim_context *context, options o, const char *folder)
{
    char *model = text_of("%s/costs.safetensors", folder);
    char *map = text_of("%s/building.yaml", folder);
    char *picture = text_of("%s/aisle.png", folder);
    o.out = model;
    const area aisle = write_building(foresim_seed(o.seed, 0), map);
    site s = site_open(map, &o);
    foresim_planner *shortest;
    must(foresim_planner_create_shortest(context, &shortest));
    foresim_plan *habit = habit_plan(&s, shortest, true, &aisle);
    learn(context, o, &s, habit, &aisle, folder);
    foresim_planner *learned;
    must(foresim_planner_load_file(context, model, &learned));

    json_t *scores = show_other_building(&o, shortest, learned, folder);
    json_object_set_new(scores, "aisle", show_aisle(&s, aisle, shortest, learned, picture));
    foresim_plan_destroy(habit);
    foresim_planner_destroy(shortest);
    foresim_planner_destroy(learned);
    site_close(&s);
    free(model);
    free(map);
    free(picture);
    return scores;
}
