#include "search/trip.h"

enum {
    FIRST_REACH = 4,
    FURTHEST_FOLLOWED = 256, /* In cells. The heuristic still aims at where the start first was. */
    WORTHWHILE_SAVINGS = 4   /* What the usual rate must add to a trip's bound, in savings. */
};

/* The answer so far, with the labels as they are now. */
static const fs_answer *answer_of(fs_trip *trip)
{
    trip->answer.labels = trip->search->labels;
    return &trip->answer;
}

static void finish(fs_trip *trip)
{
    answer_of(trip);
    trip->phase = FS_TRIP_DONE;
}

static void begin_flood(fs_trip *trip, foresim_status verdict)
{
    if (trip->has_flooded) {
        finish(trip); /* Even the nearest cell costs more than a label can hold. */
        return;
    }
    fs_answer *answer = &trip->answer;
    answer->verdict = answer->verdict == FORESIM_OK ? verdict : answer->verdict;
    trip->flood = fs_flood_begin(trip->search, answer->first_open, answer->request.to);
    trip->has_flooded = true;
    trip->phase = FS_TRIP_FLOODING;
}

static void replace_goal_out_of_reach(fs_trip *trip, int64_t *budget)
{
    const fs_terrain *terrain = trip->terrain;
    const fs_cell from = trip->answer.first_open;
    if (terrain->is_in_round || fs_components_connect(&terrain->components, from, trip->goal))
        return;
    const bool is_open = fs_is_open(&terrain->graph, fs_node_of(&terrain->graph, trip->goal));
    trip->answer.verdict = is_open ? FORESIM_NO_ROUTE : FORESIM_GOAL_BLOCKED;
    trip->goal = fs_components_nearest(&terrain->components, from, trip->goal, budget);
}

/* Under the usual rate where the discounts can save little, and otherwise under the least. */
static void aim_search(fs_trip *trip)
{
    const fs_rate_bounds *rates = &trip->terrain->rates.whole;
    const fs_cell from = trip->answer.first_open;
    const uint32_t moves = trip->terrain->graph.moves;
    const fs_heuristic usual = fs_heuristic_from(from, rates->usual, moves);
    const double bound = fs_heuristic_bound(&usual, trip->goal);
    const double saving = (double)rates->discounts * sqrt(2) * rates->usual;
    if (rates->discounts == 0 ||
        bound * (1 - rates->least / rates->usual) <= WORTHWHILE_SAVINGS * saving) {
        fs_dijkstra_begin_toward(trip->search, rates->least, from, HUGE_VAL);
        return;
    }
    const fs_heuristic onward = fs_heuristic_from(trip->goal, rates->usual, moves);
    const double by_way_of =
        fs_heuristic_bound(&usual, fs_box_nearest_cell(rates->discounted, from)) +
        fs_heuristic_bound(&onward, fs_box_nearest_cell(rates->discounted, trip->goal));
    fs_dijkstra_begin_toward(trip->search, rates->usual, from, HUGE_VAL);
    trip->search->discounts = (fs_discounts){saving, by_way_of - saving};
}

/* The start is open, or its escape is labelled. */
static void begin_search(fs_trip *trip, int64_t *budget)
{
    const fs_move_graph *graph = &trip->terrain->graph;
    const fs_answer *answer = answer_of(trip);
    const fs_cell first =
        fs_answer_first_cell(answer, &trip->terrain->adopted, answer->request.start);
    if (first.x < 0) {
        finish(trip);
        return;
    }
    const size_t open = fs_answer_escape(answer, fs_node_of(graph, first));
    trip->answer.first_open = fs_cell_of(graph, open);
    if (!fs_is_open(graph, open)) {
        finish(trip);
        return;
    }
    replace_goal_out_of_reach(trip, budget);
    if (!fs_is_open(graph, fs_node_of(graph, trip->goal))) {
        begin_flood(trip, FORESIM_GOAL_BLOCKED);
        return;
    }
    aim_search(trip);
    fs_dijkstra_offer(trip->search, fs_node_of(graph, trip->goal), FS_GOAL_LABEL);
    trip->phase = FS_TRIP_SEARCHING;
}

/* No exit outside the square is this near; with none outside, there is no limit. */
static double longest_sure_escape(const fs_trip *trip)
{
    const fs_box bounds = trip->terrain->layers.bounds;
    const bool covers_map = trip->reach >= fs_max_int(bounds.right, bounds.bottom);
    return covers_map ? HUGE_VAL : trip->reach;
}

static void begin_at_start(fs_trip *trip, int64_t *budget)
{
    const fs_move_graph *graph = &trip->terrain->graph;
    const fs_cell from = trip->answer.request.from;
    fs_labels_clear_lazily(&trip->search->labels);
    if (graph->zones[fs_node_of(graph, from)] != FS_INFLATION_ZONE) {
        begin_search(trip, budget);
        return;
    }
    fs_dijkstra_begin_toward(trip->search, 1, from, longest_sure_escape(trip));
    trip->unseeded = fs_box_overlap(fs_box_grown(fs_box_of(from), trip->reach), graph->bounds);
    trip->phase = FS_TRIP_SEEDING_EXITS;
}

void fs_trip_begin(fs_trip *trip, const fs_terrain *terrain, fs_dijkstra *search,
                   const fs_request *request)
{
    *trip = (fs_trip){
        .terrain = terrain,
        .search = search,
        .goal = request->to,
        .reach = FIRST_REACH,
        .answer = {.request = *request,
                   .graph = &terrain->graph,
                   .verdict = request->to.x < 0 ? FORESIM_GOAL_OUTSIDE : FORESIM_OK,
                   .first_open = FS_NO_CELL,
                   .settled_bound = -1},
    };
    if (request->from.x >= 0 && request->to.x >= 0)
        return;
    fs_labels_clear_lazily(&search->labels);
    finish(trip);
}

static void seed_exits(fs_trip *trip, int64_t *budget)
{
    const fs_move_graph *graph = &trip->terrain->graph;
    fs_box *rows = &trip->unseeded;
    for (; *budget > 0 && rows->top < rows->bottom; rows->top++) {
        const size_t first = fs_node_of(graph, (fs_cell){rows->left, rows->top});
        *budget -= (int64_t)fs_box_width(*rows) / FS_COPIES_AN_UPDATE;
        for (size_t node = first; node < first + fs_box_width(*rows); node++)
            if (graph->zones[node] == FS_INFLATION_ZONE) {
                fs_dijkstra_seed(trip->search, node);
                --*budget;
            }
    }
    if (rows->top == rows->bottom)
        trip->phase = FS_TRIP_ESCAPING;
}

static void escape(fs_trip *trip, int64_t *budget)
{
    if (!fs_dijkstra_spread(trip->search, budget))
        return;
    const size_t start = fs_node_of(&trip->terrain->graph, trip->answer.request.from);
    if (fs_label_cost(fs_label_at(&trip->search->labels, start)) <= longest_sure_escape(trip)) {
        begin_search(trip, budget);
        return;
    }
    trip->phase = FS_TRIP_STARTING;
    if (trip->reach == FIRST_REACH) {
        trip->flood =
            fs_flood_begin(trip->search, trip->answer.request.from, trip->answer.request.to);
        trip->phase = FS_TRIP_PROBING;
    }
    trip->reach *= 2;
}

static void probe(fs_trip *trip, int64_t *budget)
{
    if (!fs_flood_spread(&trip->flood, trip->search, budget))
        return;
    if (trip->flood.has_escaped) {
        trip->phase = FS_TRIP_STARTING;
        return;
    }
    fs_labels_clear_lazily(&trip->search->labels);
    begin_search(trip, budget);
}

static void search(fs_trip *trip, int64_t *budget)
{
    if (!fs_dijkstra_spread(trip->search, budget))
        return;
    if (!fs_label_is_reached(fs_label_at(&trip->search->labels, trip->search->target))) {
        begin_flood(trip, FORESIM_NO_ROUTE);
        return;
    }
    trip->answer.heuristic = trip->search->heuristic;
    trip->answer.settled_bound = fs_dijkstra_settled_bound(trip->search);
    finish(trip);
}

static void flood(fs_trip *trip, int64_t *budget)
{
    if (!fs_flood_spread(&trip->flood, trip->search, budget))
        return;
    trip->goal = trip->flood.nearest;
    trip->phase = FS_TRIP_STARTING;
}

static void run_until(fs_trip *trip, fs_trip_phase end, int64_t *budget)
{
    static void (*const phases[])(fs_trip *, int64_t *) = {
        [FS_TRIP_STARTING] = begin_at_start, [FS_TRIP_SEEDING_EXITS] = seed_exits,
        [FS_TRIP_ESCAPING] = escape,         [FS_TRIP_PROBING] = probe,
        [FS_TRIP_SEARCHING] = search,        [FS_TRIP_FLOODING] = flood,
    };
    while (*budget > 0 && trip->phase < end)
        phases[trip->phase](trip, budget);
}

bool fs_trip_find_ends(fs_trip *trip)
{
    run_until(trip, FS_TRIP_SEARCHING, &(int64_t){FS_NO_BUDGET});
    return trip->phase == FS_TRIP_SEARCHING;
}

/* Whether a trip from this open cell would search from the same goal, or the same substitute. */
static bool keeps_goal(const fs_trip *trip, fs_cell from)
{
    const fs_terrain *terrain = trip->terrain;
    const bool is_substitute = trip->answer.verdict != FORESIM_OK;
    if (terrain->is_in_round)
        return !is_substitute;
    if (!is_substitute)
        return fs_components_connect(&terrain->components, from, trip->goal);
    return fs_same_cell(trip->goal, fs_components_nearest(&terrain->components, from,
                                                          trip->answer.request.to, &(int64_t){0}));
}

/* A* runs from the goal, so its labels hold for any start. It need only go on until that is one. */
bool fs_trip_follow_start(fs_trip *trip, const fs_request *request)
{
    const fs_terrain *terrain = trip->terrain;
    const fs_cell from = request->from;
    if (trip->phase != FS_TRIP_SEARCHING || trip->has_flooded ||
        request->goals != trip->answer.request.goals || from.x < 0 ||
        !fs_is_open(&terrain->graph, fs_node_of(&terrain->graph, from)) ||
        fs_squared_distance(from, trip->search->heuristic.from) >
            (int64_t)FURTHEST_FOLLOWED * FURTHEST_FOLLOWED ||
        !keeps_goal(trip, from))
        return false;
    trip->answer.request = *request;
    trip->answer.first_open = from;
    trip->search->target = fs_node_of(&terrain->graph, from);
    return true;
}

bool fs_trip_run(fs_trip *trip, int64_t *budget)
{
    run_until(trip, FS_TRIP_DONE, budget);
    return trip->phase == FS_TRIP_DONE;
}
