/* foresim eval of a cost planner: how near its routes lie to logged trips with the same ends. */
#include "commands.h"
#include "logs.h"
#include "output.h"
#include "picture_map.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    OURS,
    SHORTEST,
    STRAIGHT,
    PLANS
};

static const char *const keys[PLANS] = {"ours", "shortest", "straight"};
static const char *const titles[PLANS] = {"learned routes", "smoothed shortest", "straight lines"};

typedef struct score {
    size_t trips, unsolvable;
    double means[PLANS]; /* Over the trips that have a route. */
} score;

/* The shortest route on a map with no walls is the straight line. */
static foresim_plan *plan_without_walls(const site *s, foresim_context *context)
{
    foresim_planner *planner = create_shortest(context, 0, 0);
    foresim_plan_config config = s->config;
    config.radius = 0;
    foresim_plan *plan;
    must(foresim_plan_create(planner, &config, &plan));
    foresim_planner_destroy(planner);
    return plan;
}

/* With null for each if there are none. */
static json_t *add_distances(json_t *object, const double *distances)
{
    for (size_t i = 0; i < PLANS; i++)
        json_object_set_new(object, keys[i], distances ? json_real(distances[i]) : json_null());
    return object;
}

static score measure(foresim_demos *demos, foresim_plan *const plans[PLANS], bool print)
{
    score total = {.trips = foresim_demos_count(demos)};
    for (size_t trip = 0; trip < total.trips; trip++) {
        double distances[PLANS];
        bool solvable = true;
        for (size_t i = 0; solvable && i < PLANS; i++) {
            const foresim_status status =
                foresim_demos_measure(demos, trip, plans[i], &distances[i]);
            must(status);
            solvable = status == FORESIM_OK;
        }
        total.unsolvable += !solvable;
        for (size_t i = 0; solvable && i < PLANS; i++)
            total.means[i] += distances[i];
        if (print)
            print_json(add_distances(json_pack("{s:b}", "solvable", solvable),
                                     solvable ? distances : NULL));
    }
    for (size_t i = 0; total.unsolvable < total.trips && i < PLANS; i++)
        total.means[i] /= (double)(total.trips - total.unsolvable);
    return total;
}

static void print_score(const score *total, const site *s, bool as_json)
{
    const size_t measured = total->trips - total->unsolvable;
    if (as_json) {
        json_t *summary = json_pack("{s:I,s:I}", "trips", (json_int_t)total->trips, "unsolvable",
                                    (json_int_t)total->unsolvable);
        print_json(
            json_pack("{s:o}", "summary", add_distances(summary, measured ? total->means : NULL)));
        return;
    }
    if (measured > 0)
        printf("Mean distance from %zu logged trips\n", measured);
    for (size_t i = 0; measured > 0 && i < PLANS; i++)
        printf("  %-22s %8.3f %s\n", titles[i], total->means[i], site_unit(s));
    if (total->unsolvable > 0)
        printf("%zu of the %zu trips begin where no route can, and are left out.\n",
               total->unsolvable, total->trips);
}

int run_eval_costs(foresim_context *context, const options *o)
{
    foresim_planner *planner;
    foresim_costs_config network;
    must(foresim_planner_load_file(context, o->file, &planner));
    must(foresim_planner_get_costs_config(planner, &network, sizeof network));
    site s = site_open(o->map, o);
    if (s.config.corners == FORESIM_CORNERS_OF_PLANNER)
        s.config.corners = network.corners; /* The baseline obeys the same rules. */
    foresim_planner *shortest = create_shortest(context, network.moves, 0);
    foresim_plan *plans[PLANS] = {site_plan_with_model(&s, planner, o->file),
                                  site_plan(&s, shortest), plan_without_walls(&s, context)};
    foresim_demos *demos = read_demos(plans[SHORTEST], o);

    const score total = measure(demos, plans, o->json);
    print_score(&total, &s, o->json);
    if (o->png)
        draw_trips(&s, demos, plans[OURS], plans[SHORTEST], o->png);

    foresim_demos_destroy(demos);
    for (size_t i = 0; i < PLANS; i++)
        foresim_plan_destroy(plans[i]);
    foresim_planner_destroy(shortest);
    foresim_planner_destroy(planner);
    site_close(&s);
    return EXIT_SUCCESS;
}
