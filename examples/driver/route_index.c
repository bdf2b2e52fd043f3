/*
 * Times are estimated from a sample of the routes, and never read from a clock. An index can change
 * which of several equally cheap routes is found, and the same command must print the same lines.
 */
#include "route_index.h"

#include "output.h"
#include "route_finder.h"

#include <math.h>

enum {
    FEWEST_TRIPS = 100,
    SAMPLE_SIZE = 16,
    MOST_BYTES = 1 << 30,
    SPARE_BYTES = 1 << 16 /* So that a tiny map has enough too. */
};

/* Measured costs; times are microseconds. On even ground, every move costs its length. */
#define EVEN_TIME_A_TURN 1.2
#define EVEN_INDEX_TIME_A_CELL 0.4
#define EVEN_INDEX_BYTES_A_CELL 64
#define EVEN_SHARE_SAVED 0.5 /* From a third to nearly all, by the map. */

/* Elsewhere A* visits about the square of a route's length, and the index holds each free cell. */
#define TIME_A_VISIT 0.012
#define INDEX_TIME_A_FREE_CELL 8
#define LEAST_INDEX_BYTES_A_FREE_CELL 500
#define MOST_INDEX_BYTES_A_FREE_CELL 1500 /* For a wide, open floor. */
#define INDEX_BYTES_A_CELL 8              /* Walls too. */
#define SHARE_SAVED 0.95

typedef struct ground {
    bool is_even;
    double cells, free_cells, resolution;
} ground;

static ground ground_of(const site *s, const foresim_planner *planner)
{
    foresim_costs_config config;
    must(foresim_planner_get_costs_config(planner, &config, sizeof config));
    const foresim_map_contents *map = s->contents;
    const uint64_t dear_cells = map->graded + (s->config.enter_unknown ? map->unknown : 0);
    return (ground){.is_even = config.hidden == 0 && config.moves == 8 && dear_cells == 0,
                    .cells = (double)s->area,
                    .free_cells = (double)(map->free + dear_cells),
                    .resolution = map->resolution};
}

/* What an index would save on a route, given as its turns. */
static double time_saved(const ground *g, const found_route *r)
{
    if (g->is_even)
        return EVEN_SHARE_SAVED * EVEN_TIME_A_TURN * (double)r->route.count;
    const double length = r->length / g->resolution;
    return SHARE_SAVED * TIME_A_VISIT * fmin(length * length, g->free_cells);
}

static bool does_index_pay(const ground *g, foresim_plan *plan, const double *trips, size_t count)
{
    const double building =
        g->is_even ? EVEN_INDEX_TIME_A_CELL * g->cells : INDEX_TIME_A_FREE_CELL * g->free_cells;
    /* Here the sample is slow, so it is not taken if even the longest routes would not pay. */
    if (!g->is_even && (double)count * SHARE_SAVED * TIME_A_VISIT * g->free_cells <= building)
        return false;

    double saved = 0;
    for (size_t i = 0; i < SAMPLE_SIZE && saved <= building; i++) {
        const size_t middle = (2 * i + 1) * count / SAMPLE_SIZE / 2;
        route_finder finder = route_finder_open(plan, FORESIM_ROUTE_TURNS, trips + 4 * middle, 1);
        const found_route r = route_finder_next(&finder);
        saved += time_saved(g, &r) * (double)count / SAMPLE_SIZE;
        route_finder_close(&finder);
    }
    return saved > building;
}

void build_index_if_it_pays(const site *s, const foresim_planner *planner, foresim_plan *plan,
                            const double *trips, size_t count)
{
    const ground g = ground_of(s, planner);
    const bool may_fit = g.is_even || LEAST_INDEX_BYTES_A_FREE_CELL * g.free_cells <= MOST_BYTES;
    if (count < FEWEST_TRIPS || !may_fit || !does_index_pay(&g, plan, trips, count))
        return;
    const double bytes =
        g.is_even ? EVEN_INDEX_BYTES_A_CELL * g.cells
                  : MOST_INDEX_BYTES_A_FREE_CELL * g.free_cells + INDEX_BYTES_A_CELL * g.cells;
    foresim_status status =
        foresim_plan_create_index(plan, (size_t)fmin(bytes + SPARE_BYTES, MOST_BYTES));
    if (status == FORESIM_OK)
        status = foresim_plan_update_index(plan, 0);
    if (status != FORESIM_ERROR_MEMORY)
        must(status);
}
