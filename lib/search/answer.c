#include "search/answer.h"

#include "terrain/clearance.h"
#include "terrain/line.h"

/*
 * The next node of an escape, or `node` itself if it leads nowhere. An escape grows shorter at each
 * step, unless the terrain changed under the search; then it could even run in a circle.
 */
static size_t escape_step(const fs_answer *answer, size_t node)
{
    const fs_label label = fs_label_at(&answer->labels, node);
    if (!(label & FS_ESCAPING))
        return node;
    const size_t next = fs_node_after(answer->graph, node, fs_label_move(label));
    const fs_label onward = fs_label_at(&answer->labels, next);
    return onward & FS_ESCAPING && fs_label_cost(onward) >= fs_label_cost(label) ? node : next;
}

size_t fs_answer_escape(const fs_answer *answer, size_t node)
{
    for (size_t next; (next = escape_step(answer, node)) != node;)
        node = next;
    return node;
}

static bool can_join(const fs_move_graph *graph, const fs_layers *layers, fs_point start,
                     fs_cell to)
{
    return fs_box_contains(layers->bounds, to) && fs_is_open(graph, fs_node_of(graph, to)) &&
           isfinite(fs_line_measure(graph, fs_cell_under(start, layers->bounds), to).cost) &&
           fs_line_is_clear(layers, start, fs_centre_of(to));
}

fs_cell fs_answer_first_cell(const fs_answer *answer, const fs_layers *layers, fs_point start)
{
    const fs_move_graph *graph = answer->graph;
    const fs_cell own = fs_cell_under(start, layers->bounds);
    const size_t node = fs_node_of(graph, own);
    if (graph->zones[node] != FS_INFLATION_ZONE || !fs_has_room(layers, start))
        return own;
    const fs_cell escaped = fs_cell_of(graph, fs_answer_escape(answer, node));
    if (can_join(graph, layers, start, escaped))
        return escaped;
    for (size_t move = 0; move < graph->moves; move++)
        if (can_join(graph, layers, start, fs_cell_after(own, move)))
            return fs_cell_after(own, move);
    return FS_NO_CELL;
}

/* An open cell's label, unless a trip's search ended before settling it. */
static fs_label settled_label(const fs_answer *answer, size_t node)
{
    const fs_label label = fs_label_at(&answer->labels, node);
    if (label & FS_ESCAPING)
        return FS_UNREACHED;
    if (answer->request.kind != FS_TRIP_REQUEST || !fs_label_is_reached(label))
        return label;
    const double before = fs_heuristic_bound(&answer->heuristic, fs_cell_of(answer->graph, node));
    return fs_label_cost(label) + before <= answer->settled_bound ? label : FS_UNREACHED;
}

double fs_answer_cost_to_go(const fs_answer *answer, size_t node)
{
    const size_t open = fs_answer_escape(answer, node);
    const fs_label label = settled_label(answer, open);
    if (!fs_label_is_reached(label))
        return HUGE_VAL;
    return fs_label_cost(label) + (open == node ? 0 : fs_label_cost(answer->labels.values[node]));
}

/* An escape is worth making whether or not a goal can be reached from its end. */
size_t fs_answer_move(const fs_answer *answer, fs_cell cell)
{
    const size_t node = fs_node_of(answer->graph, cell);
    const fs_label label = fs_answer_is_escaping(answer, node) ? answer->labels.values[node]
                                                               : settled_label(answer, node);
    return fs_label_is_reached(label) && !fs_label_is_goal(label) ? fs_label_move(label)
                                                                  : FORESIM_NO_MOVE;
}

static float value_of(const fs_layers *layers, double cost)
{
    return (float)(0 - cost * layers->frame.resolution);
}

/* Escapes join, so each is followed only as far as the first value that is already known. */
static void fill_escape(const fs_answer *answer, const fs_layers *layers, fs_cell start,
                        float *values)
{
    const fs_move_graph *graph = answer->graph;
    const fs_label *labels = answer->labels.values;
    fs_cell known = start;
    while (isnan(values[fs_layers_index(layers, known)])) {
        const size_t node = fs_node_of(graph, known);
        if (escape_step(answer, node) == node)
            values[fs_layers_index(layers, known)] = -INFINITY;
        else
            known = fs_cell_after(known, fs_label_move(labels[node]));
    }
    const fs_label last = fs_label_at(&answer->labels, fs_node_of(graph, known));
    const double counted = last & FS_ESCAPING ? fs_label_cost(last) : 0;
    for (fs_cell cell = start; !fs_same_cell(cell, known);) {
        const fs_label label = labels[fs_node_of(graph, cell)];
        values[fs_layers_index(layers, cell)] = values[fs_layers_index(layers, known)] +
                                                value_of(layers, fs_label_cost(label) - counted);
        cell = fs_cell_after(cell, fs_label_move(label));
    }
}

/* A field's values in open cells, in a loop that vectorises. Returns whether any is escaping. */
static bool read_open_row(const fs_label *labels, size_t count, double resolution, float *values)
{
    fs_label bits = 0;
    for (size_t x = 0; x < count; x++) {
        const double cost = fs_label_cost(labels[x]);
        const double endless = cost < fs_label_cost(FS_UNREACHED) ? 0 : HUGE_VAL;
        values[x] = (float)(0 - (cost + endless) * resolution);
        bits |= labels[x];
    }
    return bits & FS_ESCAPING;
}

/* Leaves NaN in the cells that are escaping. Returns whether there are any. */
static bool read_row(const fs_answer *answer, const fs_layers *layers, int32_t y, float *values)
{
    const size_t first = fs_node_of(answer->graph, (fs_cell){0, y});
    const size_t width = fs_box_width(layers->bounds);
    const bool is_field = answer->request.kind == FS_FIELD_REQUEST;
    if (is_field &&
        !read_open_row(answer->labels.values + first, width, layers->frame.resolution, values))
        return false;
    bool any = false;
    for (size_t x = 0; x < width; x++) {
        const bool is_escaping = fs_answer_is_escaping(answer, first + x);
        if (is_escaping || !is_field)
            values[x] =
                is_escaping ? NAN : value_of(layers, fs_answer_cost_to_go(answer, first + x));
        any |= is_escaping;
    }
    return any;
}

void fs_answer_values(const fs_answer *answer, const fs_layers *layers, float *values)
{
    const fs_box bounds = layers->bounds;
    bool has_escapes = false;
    for (int32_t y = 0; y < bounds.bottom; y++)
        has_escapes |= read_row(answer, layers, y, values + (size_t)y * fs_box_width(bounds));
    for (fs_cell cell = {0, 0}; has_escapes && cell.y < bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < bounds.right; cell.x++)
            if (isnan(values[fs_layers_index(layers, cell)]))
                fill_escape(answer, layers, cell, values);
}

void fs_answer_logits(const fs_answer *answer, const fs_layers *layers, float *logits)
{
    const fs_move_graph *graph = answer->graph;
    const fs_box bounds = layers->bounds;
    const size_t area = fs_box_area(bounds);
    fs_answer_values(answer, layers, logits);
    /* Plane 0 holds the values until its own turn. Move 0 looks up, so rows go from the bottom. */
    for (size_t move = graph->moves; move-- > 0;)
        for (fs_cell cell = {0, bounds.bottom - 1}; cell.y >= 0; cell.y--)
            for (cell.x = 0; cell.x < bounds.right; cell.x++) {
                const size_t node = fs_node_of(graph, cell);
                float logit = -INFINITY;
                if (fs_move_is_allowed(graph, node, move))
                    logit = logits[fs_layers_index(layers, fs_cell_after(cell, move))] +
                            value_of(layers, (double)fs_move_cost(graph, node, move));
                logits[move * area + fs_layers_index(layers, cell)] = logit;
            }
}
