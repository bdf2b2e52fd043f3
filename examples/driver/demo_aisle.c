#include "demo_aisle.h"

#include "picture_map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TRIPS = 20, /* Each way. */
    SHADE = 15  /* The aisle's grade in the picture. */
};

static bool passes_through(const foresim_plan *plan, const route *r, area aisle)
{
    for (size_t i = 0; i < r->count; i++) {
        int32_t cell[2];
        must(foresim_plan_to_cells(plan, r->points + 2 * i, cell, 2));
        if (cell[0] >= aisle.left && cell[0] < aisle.right &&
            cell[1] == (aisle.top + aisle.bottom) / 2)
            return true;
    }
    return false;
}

static int count_passing(foresim_plan *plan, area aisle, const double *ends)
{
    route r = {0};
    int count = 0;
    for (size_t i = 0; i < TRIPS; i++) {
        route_plan(&r, plan, ends + 4 * i, ends + 4 * i + 2);
        count += passes_through(plan, &r, aisle);
    }
    free(r.points);
    return count;
}

static void draw_aisle(const site *s, area aisle, foresim_plan *const plans[2], const double *ends,
                       const char *picture)
{
    int8_t *cells = allocate(s->area, 1);
    memcpy(cells, s->contents->occupancy, s->area);
    for (int y = aisle.top; y < aisle.bottom; y++)
        memset(cells + (size_t)y * s->contents->width + aisle.left, SHADE,
               (size_t)(aisle.right - aisle.left));
    foresim_map_contents contents = *s->contents;
    contents.occupancy = cells;
    site shaded = *s;
    shaded.contents = &contents;
    draw_routes_compared(
        &shaded, plans,
        (const char *[]){"Shortest routes", "Learned here: the grey aisle only leads up"}, ends,
        (size_t)2 * TRIPS, picture);
    free(cells);
}

json_t *show_aisle(const site *s, area aisle, foresim_planner *shortest, foresim_planner *learned,
                   const char *picture)
{
    foresim_plan *const plans[2] = {site_plan(s, shortest), site_plan(s, learned)};
    double ends[2 * TRIPS * 4]; /* Against the aisle's direction, and then with it. */
    for (size_t i = 0; i < (size_t)2 * TRIPS; i++)
        draw_trip_past(plans[0], aisle, i < TRIPS, foresim_seed(~s->options->seed, i),
                       ends + 4 * i);
    const double *onward = ends + (size_t)4 * TRIPS;
    const int wrong_way[2] = {count_passing(plans[0], aisle, ends),
                              count_passing(plans[1], aisle, ends)};
    const int right_way[2] = {count_passing(plans[0], aisle, onward),
                              count_passing(plans[1], aisle, onward)};
    draw_aisle(s, aisle, plans, ends, picture);
    if (!s->options->json)
        printf("In the drives' own building, one aisle is one-way. Of %d trips each way past it,\n"
               "  %-22s %2d go through the wrong way, and %d the right way\n"
               "  %-22s %2d go through the wrong way, and %d the right way\n  Wrote %s\n\n",
               TRIPS, "learned routes", wrong_way[1], right_way[1], "shortest routes", wrong_way[0],
               right_way[0], picture);
    foresim_plan_destroy(plans[0]);
    foresim_plan_destroy(plans[1]);
    return json_pack("{s:i,s:i,s:i,s:i,s:i}", "trips", TRIPS, "wrong_way", wrong_way[1],
                     "right_way", right_way[1], "baseline_wrong_way", wrong_way[0],
                     "baseline_right_way", right_way[0]);
}
