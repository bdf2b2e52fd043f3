/* foresim plan: one route, or one for each row of a scenario. */
#include "commands.h"
#include "output.h"
#include "picture_map.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Scenarios list some lengths to two decimals. */
#define LISTED_TOLERANCE 0.01

static const char *const meanings[] = {
    [FORESIM_NO_ROUTE] = "no route leads from the start to the goal",
    [FORESIM_START_BLOCKED] = "the start is a wall or unknown, or has no room for the radius",
    [FORESIM_GOAL_BLOCKED] =
        "the goal is a wall or unknown, or within the radius of one or of the map's edge",
    [FORESIM_START_OUTSIDE] = "the start is off the map",
    [FORESIM_GOAL_OUTSIDE] = "the goal is off the map",
};

typedef struct planning {
    const options *o;
    site site;
    foresim_planner *planner;
    bool is_vin;
    foresim_plan *plan;
    route route;
    double length, cost;
} planning;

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

static void find_route(planning *p, const double from[2], const double to[2])
{
    route *r = &p->route;
    r->is_smooth = p->o->smooth;
    route_plan(r, p->plan, from, to);
    p->length = 0;
    for (size_t i = 2; i < 2 * r->count; i += 2)
        p->length += hypot(r->points[i] - r->points[i - 2], r->points[i + 1] - r->points[i - 1]);
    p->cost = p->length;
    if (!p->is_vin && r->count > 0)
        must(foresim_plan_path_cost(p->plan, r->points, 2 * r->count, &p->cost, &p->length));
}

/* Rounding leaves 1e-15 where a centre lies on an axis. */
static double tidy(const planning *p, double coordinate)
{
    return fabs(coordinate) < 1e-9 * p->site.contents->resolution ? 0 : coordinate;
}

static void print_point(const planning *p, const char *between, const double *point)
{
    const bool are_whole = point[0] == floor(point[0]) && point[1] == floor(point[1]);
    if (!p->site.contents->in_metres && are_whole) /* Far quicker to print. */
        printf("%d%s%d", (int)point[0], between, (int)point[1]);
    else
        printf("%.12g%s%.12g", tidy(p, point[0]), between, tidy(p, point[1]));
}

/* A scenario's paths run to millions of points, so they are printed without a JSON tree. */
static void print_as_json(const planning *p)
{
    printf("{\"status\": \"%s\", \"length\": %.12g, \"cost\": %.12g, \"path\": [",
           foresim_status_name(p->route.status), p->length, p->cost);
    for (size_t i = 0; i < p->route.count; i++) {
        (void)fputs(i ? ", [" : "[", stdout);
        print_point(p, ", ", p->route.points + 2 * i);
        (void)putchar(']');
    }
    (void)puts("]}");
}

/* A position off the map is most often in the wrong unit. */
static void note_extent(const planning *p)
{
    const foresim_map_contents *map = p->site.contents;
    const int32_t cells[4] = {0, 0, (int32_t)map->width - 1, (int32_t)map->height - 1};
    double corners[4];
    must(foresim_plan_to_positions(p->plan, cells, corners, 4));
    note("%s: reaches from %.9g,%.9g to %.9g,%.9g, in %s", p->site.path, tidy(p, corners[0]),
         tidy(p, corners[1]), tidy(p, corners[2]), tidy(p, corners[3]),
         map->in_metres ? "metres" : "cells from the top left");
}

/* A network is not exact, so its failure proves nothing about the map. */
static const char *meaning_of(const planning *p)
{
    if (p->is_vin && p->route.status == FORESIM_NO_ROUTE)
        return "the network found no route, though there may be one; it suits maps like those that "
               "it learned from, and without --model the search is exact";
    return meanings[p->route.status];
}

static int plan_one(planning *p)
{
    const route *r = &p->route;
    find_route(p, p->o->from, p->o->to);
    if (r->status != FORESIM_OK)
        note("%s: %s%s", p->site.path, meaning_of(p),
             r->count ? "; the path ends as near to it as can be reached" : "");
    if (r->status == FORESIM_START_OUTSIDE || r->status == FORESIM_GOAL_OUTSIDE)
        note_extent(p);
    if (p->o->json) {
        print_as_json(p);
    } else {
        printf("%s: %zu points, length %.3f %s, cost %.3f\n", foresim_status_name(r->status),
               r->count, p->length, site_unit(&p->site), p->cost);
        for (size_t i = 0; i < r->count; i++) {
            print_point(p, ",", r->points + 2 * i);
            (void)putchar('\n');
        }
    }
    if (p->o->png)
        draw_route(&p->site, p->plan, r, p->o->from, p->o->to, p->o->png);
    return r->status == FORESIM_OK ? EXIT_SUCCESS : EXIT_NO_ROUTE;
}

static void find_listed_route(planning *p, const foresim_scenario_row *row)
{
    int32_t cells[4] = {row->from_x, row->from_y, row->to_x, row->to_y};
    for (size_t i = 1; p->site.contents->in_metres && i < 4; i += 2)
        cells[i] = cells[i] < 0 ? -1 : (int32_t)p->site.contents->height - 1 - cells[i];
    double ends[4];
    must(foresim_plan_to_positions(p->plan, cells, ends, 4));
    find_route(p, ends, ends + 2);
}

static int plan_scenario(planning *p)
{
    foresim_scenario *scenario;
    must(foresim_scenario_read(p->o->scenario, &scenario));
    const foresim_map_contents *map = p->site.contents;
    const size_t rows = foresim_scenario_count(scenario);
    size_t routes = 0;
    size_t as_listed = 0;
    size_t for_others = 0;
    for (size_t i = 0; i < rows; i++) {
        const foresim_scenario_row *row = foresim_scenario_get(scenario, i);
        if ((row->width != map->width || row->height != map->height) && for_others++ == 0)
            note("%s: line %" PRIu32 " is for a %" PRIu32 "x%" PRIu32 " map, but %s is %" PRIu32
                 "x%" PRIu32,
                 p->o->scenario, row->line, row->width, row->height, p->site.path, map->width,
                 map->height);
        find_listed_route(p, row);
        const bool found = p->route.status == FORESIM_OK;
        routes += found;
        as_listed += found && fabs(p->length / map->resolution - row->length) <= LISTED_TOLERANCE;
        if (p->o->json)
            print_as_json(p);
        else
            printf("line %-6" PRIu32 " %-13s length %10.3f  cost %10.3f  listed %10.3f\n",
                   row->line, foresim_status_name(p->route.status), p->length, p->cost,
                   row->length);
    }
    if (!p->o->json)
        printf("%zu of %zu rows have a route, and %zu the listed length\n", routes, rows,
               as_listed);
    foresim_scenario_destroy(scenario);
    return EXIT_SUCCESS;
}

int run_plan(foresim_context *context, const options *o)
{
    planning p = {.o = o, .site = site_open(o->file, o)};
    choose_planner(&p, context);
    p.plan = site_plan_with_model(&p.site, p.planner, o->model);
    const int exit_status = o->scenario ? plan_scenario(&p) : plan_one(&p);
    if (o->lanes)
        draw_lanes(&p.site, p.plan, o->seed, o->lanes);
    foresim_plan_destroy(p.plan);
    if (o->costmap)
        write_costmap(&p.site, p.planner, o->costmap);
    foresim_planner_destroy(p.planner);
    free(p.route.points);
    site_close(&p.site);
    return exit_status;
}
