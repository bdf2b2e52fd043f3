/* Bringing a cost plan up to date, a phase at a time, so that it can stop between any two steps. */
#include "planner/cost_plan.h"

/* A budget counts cells expanded by the search. Other work is weighed against that. */
enum {
    COPIES_AN_UPDATE = 16,
    NETWORK_UPDATES_A_CELL = 5,
    CHECKS_AN_UPDATE = 4
};

#define NO_BUDGET (INT64_MAX / COPIES_AN_UPDATE)
#define MOST_LEAST_RATE 1e6

void fs_cost_plan_lay_out(fs_cost_plan *plan, fs_arena *arena, const foresim_planner *planner,
                          const fs_layers *layers, bool one_way)
{
    const fs_box bounds = layers->bounds;
    plan->planner = planner;
    plan->layers = layers;
    plan->revision = planner->revision - 1;
    FS_TAKE(arena, plan->weights, planner->tensors.length, 1);
    fs_cost_memory_lay_out(&plan->memory, &planner->network, arena, layers->radius);
    fs_dijkstra_lay_out(&plan->field, arena, fs_box_width(bounds), fs_box_height(bounds),
                     planner->network.hidden > 0 || layers->factor_planes > 1);
    fs_move_graph_place(&plan->field.terrain, layers, bounds);

    const size_t nodes = plan->field.terrain.node_count;
    FS_TAKE(arena, plan->goals, nodes, 1);
    plan->copy = fs_arena_take(arena, nodes, sizeof(fs_label));
    fs_repair_lay_out(&plan->repair, arena, fs_box_area(bounds), plan->goals);
    fs_region_lay_out(&plan->pending, arena, bounds);
    fs_region_lay_out(&plan->unprepared, arena, bounds);
    fs_region_lay_out(&plan->prepared, arena, bounds);
    plan->adopted = *layers;
    FS_TAKE(arena, plan->adopted.cells, fs_box_area(bounds), 1);
    if (one_way && FS_TAKE(arena, plan->adopted.allowed, fs_box_area(bounds), 1))
        memset(plan->adopted.allowed, UINT8_MAX, fs_box_area(bounds));
    if (arena->memory)
        fs_region_add(&plan->unprepared, bounds);
}

static void enter(fs_cost_plan *plan, fs_phase phase)
{
    plan->phase = phase;
    plan->cursor = 0;
}

static void restart(fs_cost_plan *plan, fs_restart which)
{
    plan->restart = which > plan->restart ? which : plan->restart;
}

static bool is_same(const fs_cost_plan *plan, const fs_request *asked)
{
    const fs_request *held = &plan->request;
    const fs_move_graph *terrain = &plan->field.terrain;
    if (held->is_trip != asked->is_trip || held->goals != asked->goals ||
        !fs_same_cell(held->from, asked->from) || !fs_same_cell(held->to, asked->to))
        return false;
    /* Where in the band a start stands decides where its route begins. */
    return !asked->is_trip || asked->from.x < 0 || fs_distance(held->start, asked->start) == 0 ||
           terrain->zones[fs_node_of(terrain, asked->from)] != FS_INFLATION_ZONE;
}

bool fs_cost_plan_ask(fs_cost_plan *plan, fs_request request)
{
    if (is_same(plan, &request)) {
        plan->request.start = request.start;
        return false;
    }
    memset(plan->goals + plan->goal_span.first, 0, plan->goal_span.end - plan->goal_span.first);
    plan->goal_span = (fs_span){0};
    plan->request = request;
    restart(plan, FS_RESTART_OPEN);
    if (plan->phase <= FS_PREPARING)
        return true;
    if (plan->prepared.count > 0)
        restart(plan, FS_RESTART_ALL); /* The band is half repaired. */
    enter(plan, FS_PREPARING);
    return true;
}

void fs_cost_plan_add_goal(fs_cost_plan *plan, fs_cell goal)
{
    const size_t node = fs_node_of(&plan->field.terrain, goal);
    plan->goals[node] = 1;
    plan->goal_span = fs_span_union(plan->goal_span, (fs_span){node, node + 1});
}

/* As much of `span` as the budget pays to copy or clear, which is taken off its front. */
static fs_span take_front(fs_span *span, int64_t *budget)
{
    const uint64_t affordable = (uint64_t)*budget * COPIES_AN_UPDATE;
    const size_t length = span->end - span->first;
    const fs_span front = {span->first,
                           span->first + (affordable < length ? (size_t)affordable : length)};
    *budget -= (int64_t)((front.end - front.first) / COPIES_AN_UPDATE);
    span->first = front.end;
    return front;
}

static void copy(fs_cost_plan *plan, int64_t *budget)
{
    const fs_span part = take_front(&plan->field.changed, budget);
    memcpy((fs_label *)plan->copy + part.first, plan->field.labels + part.first,
           (part.end - part.first) * sizeof(fs_label));
    if (plan->field.changed.first < plan->field.changed.end)
        return;
    plan->answer.labels = plan->copy;
    enter(plan, FS_PREPARING);
}

static void prepare_box(fs_cost_plan *plan, fs_box box, int64_t *budget)
{
    const fs_move_graph *terrain = &plan->field.terrain;
    const fs_cost_network *network = &plan->planner->network;
    fs_move_graph_prepare(terrain, &plan->adopted, &plan->memory.survey, box);
    if (network->hidden > 0) {
        const fs_pass pass = {.kernels = fs_kernels_for(plan->planner->object.context),
                              .weights = plan->weights};
        fs_cost_network_forward(network, &pass, &plan->memory, &plan->adopted, terrain, box, NULL);
    }
    plan->least_rate = fmin(plan->least_rate, fs_move_graph_least_rate(terrain, box));
    fs_region_add(&plan->prepared, fs_box_grown(box, 1)); /* A cost is kept where its move ends. */
    *budget -= (int64_t)fs_box_area(box) * (network->hidden > 0 ? NETWORK_UPDATES_A_CELL : 1);
}

/* All at once, since half of a change could make a terrain that contradicts itself. */
static void adopt_changes(fs_cost_plan *plan, int64_t *budget)
{
    const fs_layers *layers = plan->layers;
    *budget -= (int64_t)(plan->pending.area / COPIES_AN_UPDATE);
    while (plan->pending.count > 0) {
        const fs_box box = fs_region_take(&plan->pending);
        for (int32_t y = box.top; y < box.bottom; y++) {
            const size_t first = fs_layers_index(layers, (fs_cell){box.left, y});
            memcpy(plan->adopted.cells + first, layers->cells + first, fs_box_width(box));
            if (layers->allowed)
                memcpy(plan->adopted.allowed + first, layers->allowed + first, fs_box_width(box));
        }
        fs_region_add(&plan->unprepared, box);
    }
}

static void prepare(fs_cost_plan *plan, int64_t *budget)
{
    const size_t area = fs_box_area(plan->layers->bounds);
    if (plan->cursor++ == 0)
        adopt_changes(plan, budget);
    if (plan->unprepared.area == area)
        plan->least_rate = MOST_LEAST_RATE;
    while (plan->unprepared.count > 0 && *budget > 0)
        prepare_box(plan, fs_region_take(&plan->unprepared), budget);
    if (plan->unprepared.count > 0)
        return;
    if (plan->prepared.area > area / 2)
        restart(plan, FS_RESTART_ALL);
    if (plan->request.is_trip)
        restart(plan, FS_RESTART_OPEN);
    enter(plan, FS_CLEARING);
}

/* Returns whether every open cell is now unreached. */
static bool clear_reached(fs_cost_plan *plan, bool band, int64_t *budget)
{
    fs_dijkstra *field = &plan->field;
    fs_dijkstra_clear(field, take_front(&field->reached, budget), band);
    return field->reached.first == field->reached.end;
}

static void clear(fs_cost_plan *plan, int64_t *budget)
{
    const bool all = plan->restart == FS_RESTART_ALL;
    if (all && plan->cursor++ == 0) {
        plan->field.reached = (fs_span){0, plan->field.terrain.node_count};
        fs_region_add(&plan->prepared, plan->layers->bounds);
    }
    if (plan->restart != FS_RESTART_NONE && !clear_reached(plan, all, budget))
        return;
    fs_repair_begin(&plan->repair);
    fs_dijkstra_begin(&plan->field, plan->least_rate);
    enter(plan, all ? FS_SEEDING : FS_CHECKING);
}

static void check(fs_cost_plan *plan, int64_t *budget)
{
    for (; plan->cursor<plan->prepared.count && * budget> 0; plan->cursor++) {
        const fs_box box = fs_region_box(&plan->prepared, plan->cursor);
        fs_repair_check(&plan->repair, &plan->field, box);
        *budget -= (int64_t)fs_box_area(box) / CHECKS_AN_UPDATE;
    }
    if (plan->cursor < plan->prepared.count ||
        !fs_repair_trace(&plan->repair, &plan->field, budget))
        return;
    if (plan->repair.overflowed)
        restart(plan, FS_RESTART_ALL);
    enter(plan, plan->repair.overflowed ? FS_CLEARING : FS_SEEDING);
}

static void seed(fs_cost_plan *plan, int64_t *budget)
{
    const bool afresh = plan->restart != FS_RESTART_NONE;
    for (; plan->cursor<plan->prepared.count && * budget> 0; plan->cursor++) {
        const fs_box box = fs_region_box(&plan->prepared, plan->cursor);
        *budget -= (int64_t)(fs_box_area(box) / COPIES_AN_UPDATE +
                             fs_repair_seed(&plan->repair, &plan->field, box, afresh));
    }
    if (plan->cursor == plan->prepared.count &&
        fs_repair_seed_lost(&plan->repair, &plan->field, budget))
        enter(plan, afresh ? FS_SEEDING_GOALS : FS_SPREADING);
}

/* The first goal in an open cell at or after `node`, or the end of the goals' span. */
static size_t next_goal(const fs_cost_plan *plan, size_t node)
{
    const size_t end = plan->goal_span.end;
    for (node = fs_max(node, plan->goal_span.first); node < end; node++) {
        const uint8_t *goal = memchr(plan->goals + node, 1, end - node);
        node = goal ? (size_t)(goal - plan->goals) : end;
        if (goal && plan->field.terrain.zones[node] == FS_OPEN_ZONE)
            return node;
    }
    return end;
}

static void seed_goals(fs_cost_plan *plan, int64_t *budget)
{
    for (; *budget > 0; --*budget) {
        const size_t goal = next_goal(plan, plan->cursor);
        if (goal == plan->goal_span.end) {
            enter(plan, FS_SPREADING);
            return;
        }
        fs_dijkstra_offer(&plan->field, goal, fs_label_of(0, 0));
        plan->cursor = goal + 1;
    }
}

static void finish(fs_cost_plan *plan)
{
    plan->answer = plan->draft;
    plan->answer.request = plan->request;
    plan->answer.labels = plan->field.labels;
    plan->restart = FS_RESTART_NONE;
    enter(plan, FS_IDLE);
}

static void begin_search(fs_cost_plan *plan, fs_cell goal)
{
    fs_dijkstra_begin_aimed(&plan->field, plan->least_rate, plan->draft.aim.from);
    plan->draft.aim = plan->field.aim;
    fs_dijkstra_offer(&plan->field, fs_node_of(&plan->field.terrain, goal), fs_label_of(0, 0));
    enter(plan, FS_SEARCHING);
}

static void begin_trip(fs_cost_plan *plan)
{
    const fs_move_graph *terrain = &plan->field.terrain;
    const fs_request *trip = &plan->request;
    plan->draft = (fs_answer){.trip_cost = -1};
    if (trip->to.x < 0)
        plan->draft.verdict = FORESIM_GOAL_OUTSIDE;
    if (trip->from.x < 0 || trip->to.x < 0) {
        finish(plan);
        return;
    }
    const fs_cell first = fs_first_cell(terrain, &plan->adopted, plan->field.labels, trip->start);
    if (first.x < 0) {
        finish(plan);
        return;
    }
    const size_t start =
        fs_leave_band(terrain, plan->field.labels, fs_node_of(terrain, first));
    plan->draft.aim.from = fs_cell_of(terrain, start);
    if (terrain->zones[start] != FS_OPEN_ZONE) {
        finish(plan);
    } else if (terrain->zones[fs_node_of(terrain, trip->to)] == FS_OPEN_ZONE) {
        begin_search(plan, trip->to);
    } else {
        plan->draft.verdict = FORESIM_GOAL_BLOCKED;
        enter(plan, FS_CLEARING_TO_FLOOD);
    }
}

static void spread(fs_cost_plan *plan, int64_t *budget)
{
    if (!fs_dijkstra_spread(&plan->field, budget))
        return;
    while (plan->prepared.count > 0)
        fs_region_take(&plan->prepared);
    if (plan->request.is_trip) {
        plan->restart = FS_RESTART_OPEN;
        plan->field.reached = (fs_span){0}; /* Only the band is, so far. */
        begin_trip(plan);
        return;
    }
    plan->draft = (fs_answer){.verdict = FORESIM_OK};
    if (next_goal(plan, 0) == plan->goal_span.end)
        plan->draft.verdict = plan->goal_span.end > 0 ? FORESIM_GOAL_BLOCKED : FORESIM_GOAL_OUTSIDE;
    finish(plan);
}

static void search(fs_cost_plan *plan, int64_t *budget)
{
    if (!fs_dijkstra_spread(&plan->field, budget))
        return;
    const fs_label start =
        plan->field.labels[fs_node_of(&plan->field.terrain, plan->draft.aim.from)];
    if (fs_label_is_reached(start)) {
        plan->draft.trip_cost = fs_label_cost(start);
        finish(plan);
    } else if (plan->draft.verdict == FORESIM_OK) {
        plan->draft.verdict = FORESIM_NO_ROUTE;
        enter(plan, FS_CLEARING_TO_FLOOD);
    } else {
        finish(plan); /* Even the nearest cell costs more than a label can hold. */
    }
}

static void clear_to_flood(fs_cost_plan *plan, int64_t *budget)
{
    if (!clear_reached(plan, false, budget))
        return;
    plan->flood = fs_flood_begin(&plan->field, plan->draft.aim.from, plan->request.to);
    enter(plan, FS_FLOODING);
}

static void flood(fs_cost_plan *plan, int64_t *budget)
{
    if (fs_flood_spread(&plan->flood, &plan->field, budget))
        enter(plan, FS_CLEARING_TO_SEARCH);
}

static void clear_to_search(fs_cost_plan *plan, int64_t *budget)
{
    if (clear_reached(plan, false, budget))
        begin_search(plan, plan->flood.nearest);
}

static void adopt_weights(fs_cost_plan *plan)
{
    const foresim_planner *planner = plan->planner;
    if (plan->revision == planner->revision || planner->network.hidden == 0)
        return;
    plan->revision = planner->revision;
    fs_copy(plan->weights, planner->weights, planner->tensors.length);
    fs_region_add(&plan->unprepared, plan->layers->bounds);
}

foresim_status fs_cost_plan_solve(fs_cost_plan *plan, uint64_t budget)
{
    static void (*const phases[])(fs_cost_plan *, int64_t *) = {
        [FS_COPYING] = copy,
        [FS_PREPARING] = prepare,
        [FS_CLEARING] = clear,
        [FS_CHECKING] = check,
        [FS_SEEDING] = seed,
        [FS_SEEDING_GOALS] = seed_goals,
        [FS_SPREADING] = spread,
        [FS_SEARCHING] = search,
        [FS_CLEARING_TO_FLOOD] = clear_to_flood,
        [FS_FLOODING] = flood,
        [FS_CLEARING_TO_SEARCH] = clear_to_search,
    };
    const bool sliced = budget > 0 && budget < NO_BUDGET;
    int64_t left = sliced ? (int64_t)budget : NO_BUDGET;
    for (;;) {
        if (plan->phase == FS_IDLE) {
            adopt_weights(plan);
            if (fs_cost_plan_is_current(plan))
                return FORESIM_OK;
            /* Only a solve that may be interrupted needs the last answer kept apart. */
            enter(plan, sliced && plan->answer.labels ? FS_COPYING : FS_PREPARING);
        }
        if (left <= 0)
            return FORESIM_IN_PROGRESS;
        phases[plan->phase](plan, &left);
    }
}
