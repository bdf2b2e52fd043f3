#include "search/flow_field.h"

enum {
    CHECKS_AN_UPDATE = 4, /* Of the budget. */
    WORD_BITS = 64
};

void fs_flow_field_lay_out(fs_flow_field *field, fs_arena *arena, const fs_terrain *terrain,
                           fs_dijkstra *search)
{
    *field = (fs_flow_field){.terrain = terrain, .search = search, .restart = FS_RESTART_ALL};
    FS_TAKE(arena, field->goals, terrain->graph.node_count, 1);
    FS_TAKE(arena, field->new_goals, terrain->graph.node_count / WORD_BITS + 1, 1);
    fs_region_lay_out(&field->changed, arena, terrain->layers.bounds);
    fs_repair_lay_out(&field->repair, arena, fs_box_area(terrain->layers.bounds), field->goals);
}

static void enter(fs_flow_field *field, fs_field_phase phase)
{
    field->phase = phase;
    field->cursor = 0;
}

static void restart(fs_flow_field *field, fs_restart which)
{
    field->restart = which > field->restart ? which : field->restart;
}

void fs_flow_field_clear_goals(fs_flow_field *field)
{
    const fs_span span = field->new_goal_span;
    memset(field->new_goals + span.first, 0, (span.end - span.first) * sizeof *field->new_goals);
    field->new_goal_span = (fs_span){0};
    field->has_new_goals = true;
}

void fs_flow_field_add_goal(fs_flow_field *field, fs_cell goal)
{
    const size_t node = fs_node_of(&field->terrain->graph, goal);
    const size_t word = node / WORD_BITS;
    field->new_goals[word] |= UINT64_C(1) << node % WORD_BITS;
    field->new_goal_span = fs_span_union(field->new_goal_span, (fs_span){word, word + 1});
}

static void adopt_goals(fs_flow_field *field)
{
    const fs_span span = field->goal_span;
    memset(field->goals + span.first, 0, span.end - span.first);
    field->goal_span = (fs_span){0};
    for (size_t word = field->new_goal_span.first; word < field->new_goal_span.end; word++)
        for (uint64_t bits = field->new_goals[word]; bits; bits &= bits - 1) {
            const size_t node = word * WORD_BITS + (size_t)__builtin_ctzll(bits);
            field->goals[node] = 1;
            field->goal_span = fs_span_union(field->goal_span, (fs_span){node, node + 1});
        }
    field->has_new_goals = false;
    const bool escapes_are_half_repaired = field->changed.count > 0;
    restart(field, escapes_are_half_repaired ? FS_RESTART_ALL : FS_RESTART_OPEN);
}

void fs_flow_field_begin(fs_flow_field *field)
{
    if (field->has_new_goals)
        adopt_goals(field);
    fs_terrain_list_changes(field->terrain, field->revision, &field->changed);
    field->revision = field->terrain->revision;
    if (field->changed.area > fs_box_area(field->changed.bounds) / 2)
        restart(field, FS_RESTART_ALL);
    enter(field, FS_FIELD_CLEARING);
}

fs_span fs_span_take_front(fs_span *span, int64_t *budget)
{
    FS_ASSERT(*budget > 0 && span->first <= span->end);
    const uint64_t affordable = (uint64_t)*budget * FS_COPIES_AN_UPDATE;
    const size_t length = span->end - span->first;
    const fs_span front = {span->first,
                           span->first + (affordable < length ? (size_t)affordable : length)};
    *budget -= (int64_t)((front.end - front.first) / FS_COPIES_AN_UPDATE);
    span->first = front.end;
    return front;
}

static void clear(fs_flow_field *field, int64_t *budget)
{
    fs_dijkstra *search = field->search;
    const bool all = field->restart == FS_RESTART_ALL;
    if (all && field->cursor++ == 0) {
        search->labels.is_lazy = false;
        search->reached = (fs_span){0, search->graph->node_count};
        fs_region_add(&field->changed, field->changed.bounds);
    }
    if (field->restart != FS_RESTART_NONE) {
        fs_dijkstra_clear(search, fs_span_take_front(&search->reached, budget), all);
        if (search->reached.first < search->reached.end)
            return;
    }
    fs_repair_begin(&field->repair);
    fs_dijkstra_begin(search, field->terrain->rates.whole.least);
    enter(field, all ? FS_FIELD_SEEDING : FS_FIELD_CHECKING);
}

/* Returns false once the phase has been through all changed boxes, or the budget is spent. */
static bool take_box(fs_flow_field *field, int64_t budget, fs_box *box)
{
    if (budget <= 0 || field->cursor == field->changed.count)
        return false;
    *box = fs_region_box(&field->changed, field->cursor++);
    return true;
}

static void check(fs_flow_field *field, int64_t *budget)
{
    for (fs_box box; take_box(field, *budget, &box);) {
        fs_repair_check(&field->repair, field->search, box);
        *budget -= (int64_t)fs_box_area(box) / CHECKS_AN_UPDATE;
    }
    if (field->cursor < field->changed.count ||
        !fs_repair_trace(&field->repair, field->search, budget))
        return;
    if (field->repair.overflowed)
        restart(field, FS_RESTART_ALL);
    enter(field, field->repair.overflowed ? FS_FIELD_CLEARING : FS_FIELD_SEEDING);
}

static void seed(fs_flow_field *field, int64_t *budget)
{
    const bool afresh = field->restart != FS_RESTART_NONE;
    for (fs_box box; take_box(field, *budget, &box);)
        *budget -= (int64_t)(fs_box_area(box) / FS_COPIES_AN_UPDATE +
                             fs_repair_seed(&field->repair, field->search, box, afresh));
    if (field->cursor == field->changed.count &&
        fs_repair_seed_lost(&field->repair, field->search, budget))
        enter(field, afresh ? FS_FIELD_SEEDING_GOALS : FS_FIELD_SPREADING);
}

/* The first goal at or after `node`, or the end of the goals' span. */
static size_t next_goal(const fs_flow_field *field, size_t node)
{
    const size_t end = field->goal_span.end;
    node = fs_max(node, field->goal_span.first);
    const uint8_t *goal = node < end ? memchr(field->goals + node, 1, end - node) : NULL;
    return goal ? (size_t)(goal - field->goals) : end;
}

static void seed_goals(fs_flow_field *field, int64_t *budget)
{
    for (; *budget > 0; --*budget) {
        const size_t goal = next_goal(field, field->cursor);
        if (goal == field->goal_span.end) {
            enter(field, FS_FIELD_SPREADING);
            return;
        }
        if (fs_is_open(field->search->graph, goal))
            fs_dijkstra_offer(field->search, goal, FS_GOAL_LABEL);
        field->cursor = goal + 1;
    }
}

static void spread(fs_flow_field *field, int64_t *budget)
{
    if (!fs_dijkstra_spread(field->search, budget))
        return;
    fs_region_clear(&field->changed);
    field->restart = FS_RESTART_NONE;
    enter(field, FS_FIELD_DONE);
}

bool fs_flow_field_run(fs_flow_field *field, int64_t *budget)
{
    static void (*const phases[])(fs_flow_field *, int64_t *) = {
        [FS_FIELD_CLEARING] = clear,   [FS_FIELD_CHECKING] = check,
        [FS_FIELD_SEEDING] = seed,     [FS_FIELD_SEEDING_GOALS] = seed_goals,
        [FS_FIELD_SPREADING] = spread,
    };
    while (field->phase != FS_FIELD_DONE && *budget > 0)
        phases[field->phase](field, budget);
    return field->phase == FS_FIELD_DONE;
}

foresim_status fs_flow_field_verdict(const fs_flow_field *field)
{
    const size_t end = field->goal_span.end;
    for (size_t goal = next_goal(field, 0); goal < end; goal = next_goal(field, goal + 1))
        if (fs_terrain_is_open(field->terrain, fs_cell_of(&field->terrain->graph, goal)))
            return FORESIM_OK;
    return end > 0 ? FORESIM_GOAL_BLOCKED : FORESIM_GOAL_OUTSIDE;
}
