#include "search/trip.h"

enum {
    FIRST_REACH = 4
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
    if (trip->answer.verdict != FORESIM_OK) {
        finish(trip); /* Even the nearest cell costs more than a label can hold. */
        return;
    }
    trip->answer.verdict = verdict;
    trip->flood = fs_flood_begin(trip->search, trip->answer.heuristic.from, trip->goal);
    trip->phase = FS_TRIP_FLOODING;
}

/* The start is open, or its escape is labelled. */
static void begin_search(fs_trip *trip)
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
    const fs_cell from = fs_cell_of(graph, open);
    fs_dijkstra_begin_toward(trip->search, trip->terrain->least_rate, from, HUGE_VAL);
    trip->answer.heuristic = trip->search->heuristic;
    if (!fs_is_open(graph, open)) {
        finish(trip);
    } else if (!fs_is_open(graph, fs_node_of(graph, trip->goal))) {
        begin_flood(trip, FORESIM_GOAL_BLOCKED);
    } else {
        fs_dijkstra_offer(trip->search, fs_node_of(graph, trip->goal), FS_GOAL_LABEL);
        trip->phase = FS_TRIP_SEARCHING;
    }
}

/* No exit outside the square is this near; with none outside, there is no limit. */
static double longest_sure_escape(const fs_trip *trip)
{
    const fs_box bounds = trip->terrain->layers.bounds;
    const bool covers_map = trip->reach >= fs_max_int(bounds.right, bounds.bottom);
    return covers_map ? HUGE_VAL : trip->reach;
}

static void begin_at_start(fs_trip *trip)
{
    const fs_move_graph *graph = &trip->terrain->graph;
    const fs_cell from = trip->answer.request.from;
    fs_labels_clear_lazily(&trip->search->labels);
    if (graph->zones[fs_node_of(graph, from)] != FS_INFLATION_ZONE) {
        begin_search(trip);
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
                   .heuristic.from = FS_NO_CELL,
                   .trip_cost = -1},
    };
    if (request->from.x >= 0 && request->to.x >= 0) {
        begin_at_start(trip);
        return;
    }
    fs_labels_clear_lazily(&search->labels);
    finish(trip);
}

static void seed_exits(fs_trip *trip, int64_t *budget)
{
    const fs_move_graph *graph = &trip->terrain->graph;
    fs_box *rows = &trip->unseeded;
    for (; rows->top<rows->bottom && * budget> 0; rows->top++) {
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
        begin_search(trip);
        return;
    }
    trip->reach *= 2;
    begin_at_start(trip);
}

static void search(fs_trip *trip, int64_t *budget)
{
    if (!fs_dijkstra_spread(trip->search, budget))
        return;
    const size_t start = fs_node_of(&trip->terrain->graph, trip->answer.heuristic.from);
    const fs_label label = fs_label_at(&trip->search->labels, start);
    if (!fs_label_is_reached(label)) {
        begin_flood(trip, FORESIM_NO_ROUTE);
        return;
    }
    trip->answer.trip_cost = fs_label_cost(label);
    finish(trip);
}

static void flood(fs_trip *trip, int64_t *budget)
{
    if (!fs_flood_spread(&trip->flood, trip->search, budget))
        return;
    trip->goal = trip->flood.nearest;
    begin_at_start(trip);
}

bool fs_trip_run(fs_trip *trip, int64_t *budget)
{
    static void (*const phases[])(fs_trip *, int64_t *) = {
        [FS_TRIP_SEEDING_EXITS] = seed_exits,
        [FS_TRIP_ESCAPING] = escape,
        [FS_TRIP_SEARCHING] = search,
        [FS_TRIP_FLOODING] = flood,
    };
    while (trip->phase != FS_TRIP_DONE && *budget > 0)
        phases[trip->phase](trip, budget);
    return trip->phase == FS_TRIP_DONE;
}
