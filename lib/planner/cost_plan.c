/* Reading a cost plan's last finished answer. */
#include "planner/cost_plan.h"

#include "terrain/clearance.h"
#include "terrain/line.h"

size_t fs_leave_band(const fs_move_graph *terrain, const fs_label *labels, size_t node)
{
    while (labels[node] & FS_ESCAPING)
        node = fs_node_after(terrain, node, fs_label_move(labels[node]));
    return node;
}

static bool can_join(const fs_move_graph *terrain, const fs_layers *layers, fs_point start, fs_cell to)
{
    return fs_box_contains(layers->bounds, to) &&
           terrain->zones[fs_node_of(terrain, to)] == FS_OPEN_ZONE &&
           isfinite(fs_line_measure(terrain, fs_cell_under(start, layers->bounds), to).cost) &&
           fs_line_is_clear(layers, start, fs_centre_of(to));
}

fs_cell fs_first_cell(const fs_move_graph *terrain, const fs_layers *layers, const fs_label *labels,
                      fs_point start)
{
    const fs_cell own = fs_cell_under(start, layers->bounds);
    const size_t node = fs_node_of(terrain, own);
    if (terrain->zones[node] != FS_INFLATION_ZONE || !fs_has_room(layers, start))
        return own;
    const fs_cell way_out = fs_cell_of(terrain, fs_leave_band(terrain, labels, node));
    if (can_join(terrain, layers, start, way_out))
        return way_out;
    for (size_t move = 0; move < terrain->moves; move++)
        if (can_join(terrain, layers, start, fs_cell_after(own, move)))
            return fs_cell_after(own, move);
    return FS_NO_CELL;
}

/* The label of a cell that is not in the band, unless a trip's search ended before settling it. */
static fs_label settled_label(const fs_cost_plan *plan, size_t node)
{
    const fs_answer *answer = &plan->answer;
    const fs_label label = answer->labels[node];
    if (!answer->request.is_trip || !fs_label_is_reached(label))
        return label;
    const double before = fs_heuristic_bound(&answer->aim, fs_cell_of(&plan->field.terrain, node));
    return fs_label_cost(label) + before <= answer->trip_cost ? label : FS_UNREACHED;
}

double fs_cost_plan_cost_to_go(const fs_cost_plan *plan, size_t node)
{
    const fs_label *labels = plan->answer.labels;
    const size_t open = fs_leave_band(&plan->field.terrain, labels, node);
    const fs_label label = settled_label(plan, open);
    if (!fs_label_is_reached(label))
        return HUGE_VAL;
    return fs_label_cost(label) + (open == node ? 0 : fs_label_cost(labels[node]));
}

/* The way out of the band is worth taking whether or not a goal can be reached from there. */
size_t fs_cost_plan_move(const fs_cost_plan *plan, fs_cell cell)
{
    const size_t node = fs_node_of(&plan->field.terrain, cell);
    const fs_label held = plan->answer.labels[node];
    const fs_label label = held & FS_ESCAPING ? held : settled_label(plan, node);
    return fs_label_is_reached(label) && !fs_label_is_goal(label) ? fs_label_move(label)
                                                                  : FORESIM_NO_MOVE;
}

bool fs_cost_plan_has_goals(const fs_cost_plan *plan)
{
    const fs_request *answered = &plan->answer.request;
    return answered->goals == plan->request.goals && fs_same_cell(answered->to, plan->request.to);
}

static bool is_open_now(const fs_cost_plan *plan, fs_cell cell)
{
    const fs_move_graph *terrain = &plan->field.terrain;
    return fs_cost_plan_is_fresh(plan, cell)
               ? terrain->zones[fs_node_of(terrain, cell)] == FS_OPEN_ZONE
               : fs_has_room(plan->layers, fs_centre_of(cell));
}

/* A cell that has fallen into the band since the solve must not go on as if it were open. */
bool fs_cost_plan_allows(const fs_cost_plan *plan, fs_cell cell, size_t move)
{
    const fs_move_graph *terrain = &plan->field.terrain;
    const size_t node = fs_node_of(terrain, cell);
    const bool is_way_out = plan->answer.labels[node] & FS_ESCAPING;
    if (fs_cost_plan_is_fresh(plan, cell))
        return fs_move_is_allowed(terrain, node, move) &&
               (is_way_out || terrain->zones[node] == FS_OPEN_ZONE);
    return !fs_layers_is_wall(plan->layers, cell) && fs_layers_permits(plan->layers, cell, move) &&
           (fs_has_room_to_move(plan->layers, cell, move) ||
            (is_way_out && !is_open_now(plan, cell)));
}

static bool has_open_goal_now(const fs_cost_plan *plan)
{
    if (plan->request.is_trip)
        return is_open_now(plan, plan->request.to);
    for (size_t node = plan->goal_span.first; node < plan->goal_span.end; node++)
        if (plan->goals[node] && is_open_now(plan, fs_cell_of(&plan->field.terrain, node)))
            return true;
    return false;
}

foresim_status fs_cost_plan_verdict(const fs_cost_plan *plan)
{
    const foresim_status verdict = plan->answer.verdict;
    if (!fs_cost_plan_has_goals(plan))
        return FORESIM_IN_PROGRESS;
    if (fs_cost_plan_is_current(plan))
        return verdict;
    const bool may_have_passed =
        verdict == FORESIM_NO_ROUTE || (verdict == FORESIM_GOAL_BLOCKED && has_open_goal_now(plan));
    return may_have_passed ? FORESIM_IN_PROGRESS : verdict;
}

foresim_status fs_cost_plan_explain(const fs_cost_plan *plan, fs_cell start)
{
    const fs_move_graph *terrain = &plan->field.terrain;
    const fs_answer *answer = &plan->answer;
    const foresim_status verdict = fs_cost_plan_verdict(plan);
    if (!fs_cost_plan_is_current(plan))
        return verdict == FORESIM_OK ? FORESIM_IN_PROGRESS : verdict;
    const size_t open = fs_leave_band(terrain, answer->labels, fs_node_of(terrain, start));
    if (verdict != FORESIM_GOAL_OUTSIDE && terrain->zones[open] != FS_OPEN_ZONE)
        return FORESIM_START_BLOCKED;
    if (verdict != FORESIM_GOAL_OUTSIDE && answer->request.is_trip &&
        !fs_same_cell(fs_cell_of(terrain, open), answer->aim.from))
        return FORESIM_ERROR_STATE;
    return verdict == FORESIM_OK ? FORESIM_NO_ROUTE : verdict;
}

foresim_status fs_cost_plan_walk(const fs_cost_plan *plan, fs_point start, fs_cell *first,
                                 size_t *count)
{
    const fs_move_graph *terrain = &plan->field.terrain;
    const bool is_current = fs_cost_plan_is_current(plan);
    const foresim_status verdict = fs_cost_plan_verdict(plan);
    *count = 0;
    if (verdict == FORESIM_GOAL_OUTSIDE || verdict == FORESIM_IN_PROGRESS)
        return verdict;
    if (fs_layers_is_wall(plan->layers, fs_cell_under(start, plan->layers->bounds)))
        return FORESIM_START_BLOCKED;
    fs_cell cell = *first = fs_first_cell(terrain, plan->layers, plan->answer.labels, start);
    if (cell.x < 0)
        return is_current ? FORESIM_START_BLOCKED : FORESIM_IN_PROGRESS;
    if (isinf(fs_cost_plan_cost_to_go(plan, fs_node_of(terrain, cell))))
        return fs_cost_plan_explain(plan, cell);
    if (!is_current && !is_open_now(plan, cell) && fs_has_room(plan->layers, start))
        return FORESIM_IN_PROGRESS;

    size_t cells = 1;
    for (size_t move; (move = fs_cost_plan_move(plan, cell)) != FORESIM_NO_MOVE; cells++) {
        if (!is_current && !fs_cost_plan_allows(plan, cell, move))
            return FORESIM_IN_PROGRESS;
        cell = fs_cell_after(cell, move);
    }
    if (!is_open_now(plan, cell))
        return FORESIM_IN_PROGRESS;
    *count = cells;
    return verdict;
}

static float value_of(const fs_cost_plan *plan, double cost)
{
    return (float)(0 - cost * plan->layers->frame.resolution);
}

/* Ways out of the band join, so each is followed only as far as the first value already known. */
static void fill_band(const fs_cost_plan *plan, fs_cell start, float *values)
{
    const fs_move_graph *terrain = &plan->field.terrain;
    const fs_label *labels = plan->answer.labels;
    fs_cell known = start;
    while (isnan(values[fs_layers_index(plan->layers, known)]))
        known = fs_cell_after(known, fs_label_move(labels[fs_node_of(terrain, known)]));
    const fs_label last = labels[fs_node_of(terrain, known)];
    const double counted = last & FS_ESCAPING ? fs_label_cost(last) : 0;
    for (fs_cell cell = start; !fs_same_cell(cell, known);) {
        const fs_label label = labels[fs_node_of(terrain, cell)];
        values[fs_layers_index(plan->layers, cell)] =
            values[fs_layers_index(plan->layers, known)] +
            value_of(plan, fs_label_cost(label) - counted);
        cell = fs_cell_after(cell, fs_label_move(label));
    }
}

/* A field's values outside the band, in a loop that vectorises. Returns the labels' bits together.
 */
static fs_label read_row(const fs_label *labels, size_t count, double resolution, float *values)
{
    fs_label bits = 0;
    for (size_t x = 0; x < count; x++) {
        const double cost = fs_label_cost(labels[x]);
        const double endless = cost < fs_label_cost(FS_UNREACHED) ? 0 : HUGE_VAL;
        values[x] = (float)(0 - (cost + endless) * resolution);
        bits |= labels[x];
    }
    return bits;
}

void fs_cost_plan_values(const fs_cost_plan *plan, float *values)
{
    const fs_box bounds = plan->layers->bounds;
    const size_t width = fs_box_width(bounds);
    fs_label flags = 0;
    for (int32_t y = 0; y < bounds.bottom; y++) {
        const size_t first = fs_node_of(&plan->field.terrain, (fs_cell){0, y});
        float *row = values + (size_t)y * width;
        const fs_label in_row =
            read_row(plan->answer.labels + first, width, plan->layers->frame.resolution, row);
        for (size_t x = 0; (plan->answer.request.is_trip || in_row & FS_ESCAPING) && x < width; x++)
            row[x] = plan->answer.labels[first + x] & FS_ESCAPING
                         ? NAN
                         : value_of(plan, fs_cost_plan_cost_to_go(plan, first + x));
        flags |= in_row;
    }
    for (fs_cell cell = {0, 0}; flags & FS_ESCAPING && cell.y < bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < bounds.right; cell.x++)
            fill_band(plan, cell, values);
}

void fs_cost_plan_logits(const fs_cost_plan *plan, float *logits)
{
    const fs_move_graph *terrain = &plan->field.terrain;
    const fs_box bounds = plan->layers->bounds;
    const size_t area = fs_box_area(bounds);
    fs_cost_plan_values(plan, logits);
    /* Plane 0 holds the values until its own turn. Its move looks up, so it goes from the bottom.
     */
    for (size_t move = terrain->moves; move-- > 0;)
        for (fs_cell cell = {0, bounds.bottom - 1}; cell.y >= 0; cell.y--)
            for (cell.x = 0; cell.x < bounds.right; cell.x++) {
                const size_t node = fs_node_of(terrain, cell);
                float logit = -INFINITY;
                if (fs_move_is_allowed(terrain, node, move))
                    logit = logits[fs_layers_index(plan->layers, fs_cell_after(cell, move))] +
                            value_of(plan, (double)fs_move_cost(terrain, node, move));
                logits[move * area + fs_layers_index(plan->layers, cell)] = logit;
            }
}
