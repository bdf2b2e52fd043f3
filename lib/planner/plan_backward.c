/* The solver's backward pass, for a host whose own network makes the costs. */
#include "base/status.h"
#include "planner/plan.h"

typedef struct backward {
    const fs_answer *answer;
    const fs_layers *layers;
    const fs_dijkstra *search;
    const float *d_values, *d_logits;
    double *flows; /* [nodes]: the gradient of each open cell's cost to go. */
    float *d_factors;
} backward;

/* Cost is linear in its factor. In the inflation zone it has none. */
static void add_to_factor(const backward *b, fs_cell cell, size_t move, double d_cost)
{
    const fs_layers *layers = b->layers;
    const fs_move_graph *graph = b->answer->graph;
    const size_t node = fs_node_of(graph, cell);
    if (graph->zones[node] != FS_OPEN_ZONE)
        return;
    const size_t index = layers->factor_planes == 1
                             ? fs_layers_index(layers, fs_cell_after(cell, move))
                             : move * fs_box_area(layers->bounds) + fs_layers_index(layers, cell);
    const double cost = (double)fs_move_cost(graph, node, move);
    b->d_factors[index] += (float)(d_cost * cost / (double)layers->factors[index]);
}

static bool has_route(const backward *b, size_t node)
{
    return !isinf(fs_answer_cost_to_go(b->answer, node));
}

/* Returns false, having added nothing, if the node has no route. */
static bool add_to_flow(const backward *b, size_t node, double d_cost)
{
    if (d_cost == 0 || !has_route(b, node))
        return false;
    b->flows[fs_answer_escape(b->answer, node)] += d_cost;
    return true;
}

static void take_gradients(const backward *b, fs_cell cell)
{
    const fs_layers *layers = b->layers;
    const fs_move_graph *graph = b->answer->graph;
    const size_t node = fs_node_of(graph, cell);
    const size_t index = fs_layers_index(layers, cell);
    const double scale = -layers->frame.resolution;
    if (b->d_values)
        add_to_flow(b, node, scale * (double)b->d_values[index]);
    for (size_t move = 0; b->d_logits && move < layers->moves; move++) {
        const double d_cost =
            scale * (double)b->d_logits[move * fs_box_area(layers->bounds) + index];
        if (fs_move_is_allowed(graph, node, move) &&
            add_to_flow(b, fs_node_after(graph, node, move), d_cost))
            add_to_factor(b, cell, move, d_cost);
    }
}

static void gather_flows(const backward *b, fs_cell cell)
{
    const size_t node = fs_node_of(b->answer->graph, cell);
    if (fs_label_is_goal(fs_label_at(&b->answer->labels, node)))
        fs_dijkstra_gather(b->search, node, b->flows);
}

static void give_gradients(const backward *b, fs_cell cell)
{
    const size_t move = fs_answer_move(b->answer, cell);
    if (move != FORESIM_NO_MOVE)
        add_to_factor(b, cell, move, b->flows[fs_node_of(b->answer->graph, cell)]);
}

static void for_each_cell(const backward *b, void (*step)(const backward *, fs_cell))
{
    const fs_box bounds = b->layers->bounds;
    for (fs_cell cell = {0, 0}; cell.y < bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < bounds.right; cell.x++)
            step(b, cell);
}

static foresim_status check_optional(const char *name, const float *values, size_t length,
                                     size_t expected)
{
    if (!values)
        return length ? FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is NULL", name) : FORESIM_OK;
    return fs_check_length(name, length, expected);
}

/* An entry whose value or logit is -infinity may hold anything. */
static foresim_status check_cell(const backward *b, fs_cell cell)
{
    const fs_layers *layers = b->layers;
    const fs_move_graph *graph = b->answer->graph;
    const size_t node = fs_node_of(graph, cell);
    size_t index = fs_layers_index(layers, cell);
    if (b->d_values && !isfinite(b->d_values[index]) && has_route(b, node))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "d_values[%zu] is NaN or infinite", index);
    for (size_t move = 0; b->d_logits && move < layers->moves; move++) {
        if (!isfinite(b->d_logits[index]) && fs_move_is_allowed(graph, node, move) &&
            has_route(b, fs_node_after(graph, node, move)))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "d_logits[%zu] is NaN or infinite", index);
        index += fs_box_area(layers->bounds);
    }
    return FORESIM_OK;
}

static foresim_status check_gradients(const backward *b)
{
    const fs_box bounds = b->layers->bounds;
    for (fs_cell cell = {0, 0}; cell.y < bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < bounds.right; cell.x++)
            FS_TRY(check_cell(b, cell));
    return FORESIM_OK;
}

foresim_status foresim_plan_backward(foresim_plan *plan, const float *d_values,
                                     size_t d_values_length, const float *d_logits,
                                     size_t d_logits_length, float *d_factors,
                                     size_t d_factors_length)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_planner_check_kind(plan->terrain->planner, false));
    const fs_layers *layers = fs_plan_layers(plan);
    const size_t area = fs_box_area(layers->bounds);
    if (layers->factor_planes == 0)
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan was made with no cost_planes");
    FS_TRY(check_optional("d_values", d_values, d_values_length, area));
    FS_TRY(check_optional("d_logits", d_logits, d_logits_length, layers->moves * area));
    FS_REQUIRE_BUFFER(d_factors, d_factors_length, layers->factor_planes * area);
    FS_TRY(fs_plan_check_current(plan));

    fs_search *search = &plan->search;
    const backward b = {.answer = &search->answer,
                        .layers = layers,
                        .search = &search->dijkstra,
                        .d_values = d_values,
                        .d_logits = d_logits,
                        .flows = fs_search_borrow_scratch(search),
                        .d_factors = d_factors};
    FS_TRY(check_gradients(&b));
    const size_t nodes = search->answer.graph->node_count;
    for (size_t node = 0; node < nodes; node++)
        b.flows[node] = 0;
    memset(d_factors, 0, d_factors_length * sizeof *d_factors);
    for_each_cell(&b, take_gradients);
    for_each_cell(&b, gather_flows);
    for_each_cell(&b, give_gradients);
    return FORESIM_OK;
}
