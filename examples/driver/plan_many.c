#include "plan_many.h"

#include "output.h"
#include "route_index.h"
#include "route_output.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Scenarios list some lengths to two decimals. */
#define LISTED_TOLERANCE 0.01

/* A route's turns are the quickest shape to write, and will do if its path is not printed. */
static uint32_t shape_of(const planning *p)
{
    if (p->o->smooth)
        return FORESIM_ROUTE_SMOOTH;
    const bool prints_paths = p->o->json && !p->o->no_paths;
    return prints_paths || p->is_vin ? FORESIM_ROUTE_CELLS : FORESIM_ROUTE_TURNS;
}

/* Only one of the two is in use. */
typedef struct row_finder {
    route_finder routes;
    pose_finder *poses;
} row_finder;

static row_finder begin_rows(const planning *p, const double *trips, const double *yaws,
                             size_t count)
{
    if (p->terrain)
        return (row_finder){.poses = pose_finder_open(&p->site, p->terrain, trips, yaws, count)};
    if (!p->is_vin)
        build_index_if_it_pays(&p->site, p->planner, p->plan, trips, count);
    return (row_finder){.routes = route_finder_open(p->plan, shape_of(p), trips, count)};
}

static void end_rows(row_finder *f)
{
    if (f->poses)
        pose_finder_close(f->poses);
    else
        route_finder_close(&f->routes);
}

typedef struct outcome {
    foresim_status status;
    double length, cost;
    const char *reason; /* Why there are no poses, or NULL. */
} outcome;

/* With --json, this also prints the row. */
static outcome find_row(const planning *p, row_finder *f)
{
    if (f->poses) {
        const pose_route *r = pose_finder_next(f->poses);
        if (p->o->json)
            print_pose_route_as_json(&p->site, r);
        return (outcome){r->summary.status, r->summary.length, r->summary.cost, r->reason};
    }
    const found_route r = route_finder_next(&f->routes);
    if (p->o->json)
        print_route_as_json(&p->site, &r);
    return (outcome){r.route.status, r.length, r.cost, NULL};
}

/* `listed` is a scenario's length, or NULL. */
static void print_row_as_text(uint32_t line, const outcome *r, const double *listed)
{
    printf("line %-6" PRIu32 " %-13s length %10.3f  cost %10.3f", line,
           foresim_status_name(r->status), r->length, r->cost);
    if (listed)
        printf("  listed %10.3f", *listed);
    if (r->reason)
        printf("  %s", r->reason);
    (void)putchar('\n');
}

/* ---- Scenarios ---- */

static void note_other_map(const planning *p, const foresim_scenario *scenario)
{
    const foresim_map_contents *map = p->site.contents;
    const foresim_scenario_row *row;
    for (size_t i = 0; (row = foresim_scenario_get(scenario, i)); i++)
        if (row->width != map->width || row->height != map->height)
            break;
    if (row)
        note("%s: line %" PRIu32 " is for a %" PRIu32 "x%" PRIu32 " map, but %s is %" PRIu32
             "x%" PRIu32,
             p->o->scenario, row->line, row->width, row->height, p->site.path, map->width,
             map->height);
}

/* A scenario counts its rows from the top, and a ROS map from the bottom. */
static double *trips_of_scenario(const planning *p, const foresim_scenario *scenario)
{
    const foresim_map_contents *map = p->site.contents;
    const size_t rows = foresim_scenario_count(scenario);
    double *trips = allocate(rows, 4 * sizeof *trips);
    for (size_t i = 0; i < rows; i++) {
        const foresim_scenario_row *row = foresim_scenario_get(scenario, i);
        int32_t cells[4] = {row->from_x, row->from_y, row->to_x, row->to_y};
        for (size_t y = 1; map->in_metres && y < 4; y += 2)
            cells[y] = cells[y] < 0 ? -1 : (int32_t)map->height - 1 - cells[y];
        must(foresim_plan_to_positions(p->plan, cells, trips + 4 * i, 4));
    }
    return trips;
}

void plan_scenario(const planning *p)
{
    foresim_scenario *scenario;
    must(foresim_scenario_read(p->o->scenario, &scenario));
    const size_t rows = foresim_scenario_count(scenario);
    double *trips = trips_of_scenario(p, scenario);
    note_other_map(p, scenario);
    row_finder finder = begin_rows(p, trips, NULL, rows);
    size_t routes = 0;
    size_t as_listed = 0;
    for (size_t i = 0; i < rows; i++) {
        const outcome r = find_row(p, &finder);
        const foresim_scenario_row *row = foresim_scenario_get(scenario, i);
        const bool found = r.status == FORESIM_OK;
        const double cells = r.length / p->site.contents->resolution;
        routes += found;
        as_listed += found && fabs(cells - row->length) <= LISTED_TOLERANCE;
        if (!p->o->json)
            print_row_as_text(row->line, &r, &row->length);
    }
    if (!p->o->json)
        printf("%zu of %zu rows have a route, and %zu the listed length\n", routes, rows,
               as_listed);
    end_rows(&finder);
    free(trips);
    foresim_scenario_destroy(scenario);
}

/* ---- Lists of trips ---- */

static double *trips_of_list(const foresim_trip_list *list)
{
    const size_t rows = foresim_trip_list_count(list);
    double *trips = allocate(rows, 4 * sizeof *trips);
    for (size_t i = 0; i < rows; i++) {
        const foresim_trip_row *row = foresim_trip_list_get(list, i);
        const double ends[4] = {row->from_x, row->from_y, row->to_x, row->to_y};
        memcpy(trips + 4 * i, ends, sizeof ends);
    }
    return trips;
}

static double *yaws_of_list(const planning *p, const foresim_trip_list *list)
{
    const size_t rows = foresim_trip_list_count(list);
    double *yaws = allocate(rows, 2 * sizeof *yaws);
    size_t missing[2] = {0};
    size_t large = 0;
    for (size_t i = 0; i < rows; i++) {
        const foresim_trip_row *row = foresim_trip_list_get(list, i);
        yaws[2 * i] = row->from_yaw;
        yaws[2 * i + 1] = row->to_yaw;
        missing[0] += isnan(row->from_yaw) != 0;
        missing[1] += isnan(row->to_yaw) != 0;
        large += fabs(row->from_yaw) > OVER_A_TURN || fabs(row->to_yaw) > OVER_A_TURN;
    }
    if (missing[0] > 0)
        note("%s: from_yaw is missing in %zu of %zu trips, which start with a yaw of 0 if "
             "the body fits so",
             p->o->trips, missing[0], rows);
    if (missing[1] == rows)
        note("%s: has no to_yaw, so any heading will do at the goals", p->o->trips);
    if (large > 0)
        note(
            "%s: %zu of %zu trips have a yaw of over a turn; yaws are read as radians, not degrees",
            p->o->trips, large, rows);
    return yaws;
}

void plan_trips(const planning *p)
{
    foresim_trip_list *list;
    must(foresim_trip_list_read(p->o->trips, &list));
    const size_t rows = foresim_trip_list_count(list);
    double *trips = trips_of_list(list);
    double *yaws = p->terrain ? yaws_of_list(p, list) : NULL;
    row_finder finder = begin_rows(p, trips, yaws, rows);
    size_t off_the_map = 0;
    for (size_t i = 0; i < rows; i++) {
        const outcome r = find_row(p, &finder);
        off_the_map += r.status == FORESIM_START_OUTSIDE || r.status == FORESIM_GOAL_OUTSIDE;
        if (!p->o->json)
            print_row_as_text(foresim_trip_list_get(list, i)->line, &r, NULL);
    }
    if (off_the_map > 0) {
        note("%s: %zu of %zu trips begin or end off the map", p->o->trips, off_the_map, rows);
        note_extent(&p->site, p->plan);
    }
    end_rows(&finder);
    free(yaws);
    free(trips);
    foresim_trip_list_destroy(list);
}
