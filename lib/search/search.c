#include "search/search.h"

void fs_search_lay_out(fs_search *search, fs_arena *arena, const fs_terrain *terrain)
{
    search->terrain = terrain;
    search->is_asked_anew = true;
    fs_dijkstra_lay_out(&search->dijkstra, arena, &terrain->graph);
    fs_labels_lay_out(&search->spare, arena, terrain->graph.node_count);
    fs_flow_field_lay_out(&search->field, arena, terrain, &search->dijkstra);
}

static bool is_present_request(const fs_search *search, const fs_request *asked)
{
    const fs_request *held = &search->request;
    if (held->kind != asked->kind || held->goals != asked->goals ||
        !fs_same_cell(held->from, asked->from))
        return false;
    if (asked->kind != FS_TRIP_REQUEST || asked->from.x < 0 ||
        fs_distance(held->start, asked->start) == 0)
        return true;
    /* In the inflation zone, where in its cell a start lies decides where the route begins. */
    const fs_move_graph *graph = &search->terrain->graph;
    return graph->zones[fs_node_of(graph, asked->from)] != FS_INFLATION_ZONE;
}

bool fs_search_ask(fs_search *search, const fs_request *request)
{
    const bool is_new = !is_present_request(search, request);
    search->request = *request;
    if (!is_new)
        return false;
    if (request->kind == FS_FIELD_REQUEST)
        fs_flow_field_clear_goals(&search->field);
    const bool is_running = search->stage == FS_SEARCH_RUNNING;
    if (is_running && request->kind == FS_TRIP_REQUEST &&
        search->round_request.kind == FS_TRIP_REQUEST &&
        fs_trip_follow_start(&search->trip, request)) {
        search->is_asked_anew = false;
        return true;
    }
    search->is_asked_anew = true;
    if (!is_running || !search->has_abandoned || request->kind != search->round_request.kind)
        search->stage = FS_SEARCH_IDLE;
    search->has_abandoned |= is_running;
    return true;
}

void fs_search_forget_answer(fs_search *search)
{
    search->answer.request.kind = FS_NO_REQUEST;
    search->is_asked_anew = true;
    search->has_abandoned = false;
    search->stage = FS_SEARCH_IDLE;
    fs_flow_field_lose_labels(&search->field);
}

void fs_search_forget(fs_search *search)
{
    search->request.kind = FS_NO_REQUEST;
    fs_search_forget_answer(search);
}

void fs_search_drop_outdated_round(fs_search *search)
{
    if (search->is_asked_anew)
        search->stage = FS_SEARCH_IDLE;
}

static void spoil_spare(fs_search *search)
{
    search->dijkstra.written = (fs_span){0, search->terrain->graph.node_count};
}

void *fs_search_borrow_scratch(fs_search *search)
{
    FS_ASSERT(!fs_search_has_answer(search) ||
              search->answer.labels.values != search->spare.values);
    spoil_spare(search);
    return search->spare.values;
}

static void begin_running(fs_search *search)
{
    search->stage = FS_SEARCH_RUNNING;
    search->is_asked_anew = false;
    search->round_request = search->request;
    search->round_revision = search->terrain->revision;
    if (search->request.kind == FS_FIELD_REQUEST) {
        fs_flow_field_begin(&search->field);
        return;
    }
    fs_flow_field_lose_labels(&search->field);
    fs_trip_begin(&search->trip, search->terrain, &search->dijkstra, &search->request);
}

static void begin_round(fs_search *search, bool may_be_interrupted)
{
    fs_labels *working = &search->dijkstra.labels;
    const bool is_in_the_way = may_be_interrupted && fs_search_has_answer(search) &&
                               search->answer.labels.values == working->values;
    const bool needs_labels =
        search->request.kind == FS_FIELD_REQUEST && search->field.restart != FS_RESTART_ALL;
    if (is_in_the_way && needs_labels) {
        search->stage = FS_SEARCH_COPYING;
        return;
    }
    if (is_in_the_way) {
        const fs_labels answered = *working;
        *working = search->spare;
        search->spare = answered;
    }
    begin_running(search);
}

static void copy_answer_aside(fs_search *search, int64_t *budget)
{
    fs_span *written = &search->dijkstra.written;
    const fs_span part = fs_span_take_front(written, budget);
    memcpy(search->spare.values + part.first, search->dijkstra.labels.values + part.first,
           (part.end - part.first) * sizeof(fs_label));
    if (written->first < written->end)
        return;
    search->spare.is_lazy = false;
    search->answer.labels = search->spare;
    begin_running(search);
}

static fs_answer answer_of_field(const fs_search *search)
{
    return (fs_answer){.request = search->round_request,
                       .graph = &search->terrain->graph,
                       .labels = search->dijkstra.labels,
                       .verdict = fs_flow_field_verdict(&search->field)};
}

bool fs_search_run_round(fs_search *search, int64_t *budget, bool may_be_interrupted)
{
    FS_ASSERT(search->request.kind != FS_NO_REQUEST && search->terrain->is_searchable);
    if (search->stage == FS_SEARCH_IDLE)
        begin_round(search, may_be_interrupted);
    if (search->stage == FS_SEARCH_COPYING && *budget > 0)
        copy_answer_aside(search, budget);
    if (search->stage == FS_SEARCH_COPYING)
        return false;

    const bool is_field = search->round_request.kind == FS_FIELD_REQUEST;
    search->dijkstra.is_torn =
        search->round_revision != search->terrain->revision || search->terrain->is_in_round;
    if (is_field ? !fs_flow_field_run(&search->field, budget) : !fs_trip_run(&search->trip, budget))
        return false;
    search->answer = is_field ? answer_of_field(search) : search->trip.answer;
    search->has_abandoned = false;
    search->stage = FS_SEARCH_IDLE;
    return true;
}
