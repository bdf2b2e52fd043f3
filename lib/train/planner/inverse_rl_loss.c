#include "train/planner/inverse_rl_loss.h"

enum {
    MARGIN = 10 /* Cells around the demonstration in which a better route may lie. */
};

/* The chance that a step says nothing about the habit: noise, or a change of mind. */
#define STRAY_CHANCE 0.02

/* Holds z near 0 on demonstrated steps. Costs have no scale of their own. */
#define ANCHOR 0.05

#define FIRST_SHARPNESS 4.0

void fs_irl_loss_lay_out(fs_irl_loss *irl, fs_arena *arena, const fs_cost_network *network,
                         size_t window)
{
    const size_t side = window + 2 * (size_t)MARGIN;
    fs_cost_memory_lay_out(&irl->memory, network, arena);
    fs_distance_transform_lay_out(&irl->transform, arena, FS_MAX_RADIUS);
    fs_move_graph_lay_out(&irl->graph, arena, side, side, true, 0);
    fs_dijkstra_lay_out(&irl->search, arena, &irl->graph);
    const size_t nodes = irl->graph.node_count;
    FS_TAKE(arena, irl->flows, nodes, 1);
    FS_TAKE(arena, irl->log_costs, nodes, FS_MAX_MOVES);
    FS_TAKE(arena, irl->d_log_costs, nodes, FS_MAX_MOVES);
    FS_TAKE(arena, irl->cells, window, 1);
}

/* Prepare the move graph around the demonstration. Returns its least rate. */
static double price_moves(fs_irl_loss *irl, const fs_layers *layers, size_t count)
{
    fs_move_graph *graph = &irl->graph;
    fs_box box = {0};
    for (size_t i = 0; i < count; i++)
        box = fs_box_union(box, fs_box_of(irl->cells[i]));
    box = fs_box_overlap(fs_box_grown(box, MARGIN), layers->bounds);
    fs_move_graph_place(graph, layers, box);

    double least_rate = 1;
    for (size_t i = 0; i < fs_box_tile_count(box); i++) {
        const fs_box tile = fs_box_tile(box, i);
        fs_move_graph_prepare(graph, layers, &irl->transform, tile);
        fs_cost_network_forward(&irl->network, &irl->pass, &irl->memory, layers, graph, tile,
                                irl->log_costs);
        least_rate = fmin(least_rate, fs_move_graph_least_rate(graph, tile));
    }
    return least_rate;
}

static void solve(fs_dijkstra *search, double least_rate, size_t goal)
{
    fs_dijkstra_clear(search, search->reached, true);
    search->reached = (fs_span){0};
    fs_dijkstra_begin(search, least_rate);
    fs_dijkstra_offer(search, goal, FS_GOAL_LABEL);
    fs_dijkstra_spread(search, &(int64_t){INT64_MAX});
}

static size_t edge_of(const fs_move_graph *graph, size_t node, size_t move)
{
    return fs_node_after(graph, node, move) * FS_MAX_MOVES + move;
}

/* Q for each move, less the least; infinite for a move that is barred or leads nowhere. */
static void weigh_moves(const fs_dijkstra *search, size_t node, double regrets[FS_MAX_MOVES])
{
    const fs_move_graph *graph = search->graph;
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        const fs_label next = search->labels.values[fs_node_after(graph, node, move)];
        regrets[move] = HUGE_VAL;
        if (fs_move_is_allowed(graph, node, move) && fs_label_is_reached(next))
            regrets[move] = fs_label_cost(next) + (double)fs_move_cost(graph, node, move) -
                            fs_label_cost(search->labels.values[node]);
    }
}

/* Two runs over one cell are two pieces of evidence, but one run studied twice is not. */
static size_t slot_of(const fs_irl_loss *irl, size_t node)
{
    const fs_cell cell = fs_cell_of(&irl->graph, node);
    const uint64_t place = (uint64_t)cell.y << 32 | (uint64_t)cell.x;
    return (size_t)(foresim_seed(irl->run_name, place) % FS_EVIDENCE_SLOTS);
}

static void learn_step(fs_irl_loss *irl, size_t node, size_t taken)
{
    const fs_move_graph *graph = &irl->graph;
    double regrets[FS_MAX_MOVES];
    weigh_moves(&irl->search, node, regrets);
    if (isinf(regrets[taken]))
        return;

    const size_t at = irl->network.sharpness;
    const double sharpness = FIRST_SHARPNESS * exp((double)irl->pass.weights[at]);
    double chances[FS_MAX_MOVES];
    double sum = 0;
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        sum += chances[move] = exp(-sharpness * regrets[move]);
    const double explained = (1 - STRAY_CHANCE) * chances[taken] / sum;
    const double likelihood = explained + STRAY_CHANCE / FS_MAX_MOVES;

    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        if (isinf(regrets[move]))
            continue;
        const double d_q =
            explained / likelihood * sharpness * ((move == taken) - chances[move] / sum);
        const size_t edge = edge_of(graph, node, move);
        irl->d_log_costs[edge] += (real)d_q * graph->costs[edge];
        irl->flows[fs_node_after(graph, node, move)] += d_q;
        irl->pass.gradient[at] += (real)(d_q * regrets[move]);
    }

    const size_t edge = edge_of(graph, node, taken);
    const double z = (double)irl->log_costs[edge];
    irl->d_log_costs[edge] += (real)(2 * ANCHOR * z);
    irl->totals.loss += ANCHOR * z * z - log(likelihood);
    irl->totals.steps++;
    irl->totals.seen[slot_of(irl, node)] = true;
    irl->totals.correct += regrets[taken] < 1e-6;
}

/* Press the cost of each move into a cell upward. Only demonstrations hold it down. */
static void apply_caution(fs_irl_loss *irl, size_t node)
{
    const fs_move_graph *graph = &irl->graph;
    const double pressure = irl->caution / graph->moves;
    if (graph->zones[node] != FS_OPEN_ZONE)
        return;
    for (size_t edge = node * FS_MAX_MOVES; edge < (node + 1) * FS_MAX_MOVES; edge++)
        if (isfinite(graph->costs[edge])) {
            irl->totals.loss += pressure * (double)((real)FS_MOST_LOG_COST - irl->log_costs[edge]);
            irl->d_log_costs[edge] -= (real)pressure;
        }
}

static size_t random_node(fs_irl_loss *irl)
{
    const fs_box box = irl->graph.bounds;
    const int32_t x = (int32_t)fs_random_below(&irl->random, fs_box_width(box));
    const int32_t y = (int32_t)fs_random_below(&irl->random, fs_box_height(box));
    return fs_node_of(&irl->graph, (fs_cell){box.left + x, box.top + y});
}

static void run_backward(fs_irl_loss *irl, const fs_layers *layers, size_t goal)
{
    const fs_dijkstra *search = &irl->search;
    const fs_move_graph *graph = search->graph;
    fs_dijkstra_gather(search, goal, irl->flows);
    for (size_t node = search->reached.first; node < search->reached.end; node++) {
        if (irl->flows[node] == 0 || node == goal)
            continue;
        const size_t edge = edge_of(graph, node, fs_label_move(search->labels.values[node]));
        irl->d_log_costs[edge] += (real)irl->flows[node] * graph->costs[edge];
    }
    for (size_t i = 0; i < fs_box_tile_count(graph->bounds); i++)
        fs_cost_network_backward(&irl->network, &irl->pass, &irl->memory, layers, graph,
                                 fs_box_tile(graph->bounds, i), irl->d_log_costs);
}

void fs_irl_loss_add(fs_irl_loss *irl, const fs_layers *layers, size_t count)
{
    const fs_move_graph *graph = &irl->graph;
    const fs_cell *cells = irl->cells;
    const double least_rate = price_moves(irl, layers, count);
    while (count > 1 && graph->zones[fs_node_of(graph, cells[count - 1])] != FS_OPEN_ZONE)
        count--;
    if (count < 2)
        return;
    const size_t goal = fs_node_of(graph, cells[count - 1]);
    solve(&irl->search, least_rate, goal);

    const size_t nodes = fs_move_graph_margin(graph) + fs_box_height(graph->bounds) * graph->stride;
    memset(irl->flows, 0, graph->node_count * sizeof *irl->flows);
    fs_zero(irl->d_log_costs, nodes * FS_MAX_MOVES);
    for (size_t i = 0; i + 1 < count; i++) {
        const size_t node = fs_node_of(graph, cells[i]);
        if (fs_label_is_reached(irl->search.labels.values[node]))
            learn_step(irl, node, fs_move_between(cells[i], cells[i + 1]));
        if (irl->caution > 0)
            apply_caution(irl, random_node(irl));
    }
    run_backward(irl, layers, goal);
}
