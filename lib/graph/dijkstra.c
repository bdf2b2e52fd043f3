/* Value iteration's fixed point on a graph, by Dijkstra's algorithm with a binary heap. */
#include "graph/plan.h"

#include "base/invariant.h"

#include <math.h>

#define NOT_IN_HEAP FS_STOP

static void put(const foresim_graph_plan *plan, size_t place, uint32_t node)
{
    plan->heap[place] = node;
    plan->places[node] = (uint32_t)place;
}

static void sift_up(const foresim_graph_plan *plan, size_t place, uint32_t node)
{
    for (; place > 0 && plan->values[plan->heap[(place - 1) / 2]] < plan->values[node];
         place = (place - 1) / 2)
        put(plan, place, plan->heap[(place - 1) / 2]);
    put(plan, place, node);
}

/* Refill the top of a heap that has just shrunk to `count`, with the node that fell off its end. */
static void sift_down(const foresim_graph_plan *plan, size_t count)
{
    const uint32_t *heap = plan->heap;
    const uint32_t node = heap[count];
    size_t place = 0;
    for (size_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && plan->values[heap[child + 1]] > plan->values[heap[child]];
        if (plan->values[heap[child]] <= plan->values[node])
            break;
        put(plan, place, heap[child]);
    }
    put(plan, place, node);
}

void fs_graph_settle(foresim_graph_plan *plan, const float *edge_rewards)
{
    const foresim_graph *graph = plan->graph;
    double *values = plan->values;
    size_t open = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        plan->choices[node] = FS_STOP;
        plan->places[node] = NOT_IN_HEAP;
        if (isfinite(values[node]))
            sift_up(plan, open++, node);
    }
    /* No edge gains anything, so a node that has left the heap is never improved. */
    for (plan->settled = 0; open > 0; plan->settled++) {
        const uint32_t node = plan->order[plan->settled] = plan->heap[0];
        FS_ASSERT(plan->places[node] == 0);
        sift_down(plan, --open);
        for (size_t i = graph->in_starts[node]; i < graph->in_starts[node + 1]; i++) {
            const fs_in_edge from = graph->in_edges[i];
            const double q = values[node] + (edge_rewards ? (double)edge_rewards[from.edge] : 0);
            if (q <= values[from.source])
                continue;
            FS_ASSERT(q <= values[node]);
            values[from.source] = q;
            plan->choices[from.source] = from.edge;
            const uint32_t place = plan->places[from.source];
            sift_up(plan, place == NOT_IN_HEAP ? open++ : place, from.source);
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
