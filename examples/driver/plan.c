/* foresim plan: choosing the planner, and one route. Many routes are in plan_many.c. */
#include "commands.h"
#include "output.h"
#include "picture_map.h"
#include "plan_many.h"
#include "route_output.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const meanings[] = {
    [FORESIM_NO_ROUTE] = "no route leads from the start to the goal",
    [FORESIM_START_BLOCKED] = "the start is a wall or unknown, or has no room for the radius",
    [FORESIM_GOAL_BLOCKED] =
        "the goal is a wall or unknown, or within the radius of one or of the map's edge",
    [FORESIM_START_OUTSIDE] = "the start is off the map",
    [FORESIM_GOAL_OUTSIDE] = "the goal is off the map",
};

static void choose_planner(planning *p, foresim_context *context)
{
    const options *o = p->o;
    if (!o->model) {
        p->planner = create_shortest(context, (uint32_t)o->moves, 0);
        return;
    }
    foresim_costs_config config;
    must(foresim_planner_load_file(context, o->model, &p->planner));
    p->is_vin = foresim_planner_get_costs_config(p->planner, &config, sizeof config) != FORESIM_OK;
    if (p->is_vin && (o->smooth || o->costmap || o->radius > 0))
        fail("%s: is a Value Iteration Network, which takes no --radius, --smooth or --costmap",
             o->model);
}

/* A network is not exact, so its failure proves nothing about the map. */
static const char *meaning_of(const planning *p, foresim_status status)
{
    if (p->is_vin && status == FORESIM_NO_ROUTE)
        return "the network found no route, though there may be one; it suits maps like those that "
               "it learned from, and without --model the search is exact";
    return meanings[status];
}

static void print_route_as_text(const planning *p, const found_route *r)
{
    printf("%s: %zu points, length %.3f %s, cost %.3f\n", foresim_status_name(r->route.status),
           r->route.count, r->length, site_unit(&p->site), r->cost);
    if (!p->o->no_paths)
        print_points(&p->site, &r->route);
}

static int plan_one(const planning *p)
{
    const options *o = p->o;
    const double trip[4] = {o->from[0], o->from[1], o->to[0], o->to[1]};
    /* Even with --no-paths it takes every cell, since the text counts them. */
    const uint32_t shape = o->smooth ? FORESIM_ROUTE_SMOOTH : FORESIM_ROUTE_CELLS;
    route_finder finder = route_finder_open(p->plan, shape, trip, 1);
    const found_route found = route_finder_next(&finder);
    const foresim_status status = found.route.status;
    if (status != FORESIM_OK)
        note("%s: %s%s", p->site.path, meaning_of(p, status),
             found.route.count ? "; the path ends as near to it as can be reached" : "");
    if (status == FORESIM_START_OUTSIDE || status == FORESIM_GOAL_OUTSIDE)
        note_extent(&p->site, p->plan);
    if (o->json)
        print_route_as_json(&p->site, &found);
    else
        print_route_as_text(p, &found);
    if (o->png)
        draw_route(&p->site, p->plan, &found.route, o->from, o->to, o->png);
    route_finder_close(&finder);
    return status == FORESIM_OK ? EXIT_SUCCESS : EXIT_NO_ROUTE;
}

/* With the usual 4 KiB, the calls that write the paths can take longer than finding them. */
static void enlarge_output_buffer(void)
{
    static char buffer[1 << 16];
    if (!isatty(STDOUT_FILENO))
        (void)setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
}

int run_plan(foresim_context *context, const options *o)
{
    enlarge_output_buffer();
    planning p = {.o = o, .site = site_open(o->file, o)};
    choose_planner(&p, context);
    p.plan = site_plan_with_model(&p.site, p.planner, o->model);
    int exit_status = EXIT_SUCCESS;
    if (o->scenario)
        plan_scenario(&p);
    else if (o->trips)
        plan_trips(&p);
    else
        exit_status = plan_one(&p);
    if (o->lanes)
        draw_lanes(&p.site, p.plan, o->seed, o->lanes);
    foresim_plan_destroy(p.plan);
    if (o->costmap)
        write_costmap(&p.site, p.planner, o->costmap);
    foresim_planner_destroy(p.planner);
    site_close(&p.site);
    return exit_status;
}
