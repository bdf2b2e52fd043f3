/* Value iteration's fixed point on a graph, by Dijkstra's algorithm with a binary heap. */
#include "graph/plan.h"

#include "base/invariant.h"

#include <math.h>

void fs_graph_settle(foresim_graph_plan *plan, const float *edge_rewards)
{
    const foresim_graph *graph = plan->graph;
    double *values = plan->values;
    fs_node_heap open = plan->open;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        plan->choices[node] = FS_STOP;
        open.places[node] = FS_NOT_IN_HEAP;
        if (isfinite(values[node]))
            fs_heap_raise(&open, node);
    }
    /* No edge gains anything, so a node that has left the heap is never improved. */
    for (plan->settled = 0; open.count > 0; plan->settled++) {
        const uint32_t node = plan->order[plan->settled] = fs_heap_take(&open);
        for (size_t i = graph->in_starts[node]; i < graph->in_starts[node + 1]; i++) {
            const fs_in_edge from = graph->in_edges[i];
            const double q = values[node] + (edge_rewards ? (double)edge_rewards[from.edge] : 0);
            if (q <= values[from.source])
                continue;
            FS_ASSERT(q <= values[node]);
            values[from.source] = q;
            plan->choices[from.source] = from.edge;
            fs_heap_raise(&open, from.source);
        }
    }
}

/* Each node passes its gradient along its best edge, from the leaves of that tree to the stops. */
void fs_graph_settle_backward(const foresim_graph_plan *plan, fs_reward_gradients d)
{
    for (size_t i = plan->settled; i-- > 0;) {
        const uint32_t node = plan->order[i];
        const uint32_t edge = plan->choices[node];
        if (edge == FS_STOP) {
            d.nodes[node] = (float)plan->d_values[node];
            continue;
        }
        if (d.edges)
            d.edges[edge] = (float)plan->d_values[node];
        plan->d_values[plan->graph->targets[edge]] += plan->d_values[node];
    }
}
