/**
 * Differentiable value iteration on any directed graph: waypoints, a navigation mesh, a web site.
 *
 * A walker at a node may stop there and earn the node's reward, or take an edge, earn the edge's
 * reward, and go on:
 *
 *     V(n) = the best of node_reward(n) and of each Q(e) out of n
 *     Q(e) = edge_reward(e) + discount V(target(e))
 *
 * A reward of -infinity forbids that stop or edge. So for shortest routes, give the goals 0, other
 * nodes -infinity, and each edge minus its length. The host's own model makes the rewards, and the
 * backward pass gives the model their gradient.
 *
 * A graph is constant, and shared by all threads. A graph plan holds the values for one set of
 * rewards, and a trip holds the search for one route. Neither allocates once made.
 */
#ifndef FORESIM_GRAPH_H
#define FORESIM_GRAPH_H

#include <foresim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct foresim_graph foresim_graph;
typedef struct foresim_graph_plan foresim_graph_plan;
typedef struct foresim_graph_trip foresim_graph_trip;

/**
 * Create a graph from compressed sparse rows, as SciPy's `indptr` and `indices`. It may have loops
 * and parallel edges, 1 to 268,435,456 nodes, and up to 1,073,741,824 edges.
 *
 * @param starts [nodes + 1]: node n has the edges from starts[n] up to starts[n + 1].
 * @param targets [edges]: the node that each edge leads to. May be NULL if there are no edges.
 */
FORESIM_API foresim_status foresim_graph_create(foresim_context *context, const uint32_t *starts,
                                                size_t starts_length, const uint32_t *targets,
                                                size_t targets_length, foresim_graph **graph);
FORESIM_API void foresim_graph_destroy(foresim_graph *graph);

typedef struct foresim_graph_plan_config {
    uint32_t struct_size;

    /**
     * K, up to 4096: a walk takes at most this many edges. The default, 0, finds the fixed point
     * exactly; it needs a discount of 1, a temperature of 0 and no edge reward above 0.
     */
    uint32_t iterations;
    float discount; /**< Above 0, up to 1. Default 1. */

    /**
     * T. Above 0, "the best" becomes the soft maximum T log(the sum of exp(x / T)), so that every
     * choice gets a gradient. Default 0.
     */
    float temperature;
} foresim_graph_plan_config;

FORESIM_API foresim_status foresim_graph_plan_config_init(foresim_graph_plan_config *config,
                                                          size_t size);

FORESIM_API foresim_status foresim_graph_plan_create(foresim_graph *graph,
                                                     const foresim_graph_plan_config *config,
                                                     foresim_graph_plan **plan);
FORESIM_API void foresim_graph_plan_destroy(foresim_graph_plan *plan);

/**
 * Find the values for these rewards. Each reward must be -infinity, or from -1e20 to 1e20.
 *
 * @param node_rewards [nodes]
 * @param edge_rewards [edges]; NULL and 0 make them all 0.
 */
FORESIM_API foresim_status foresim_graph_plan_solve(foresim_graph_plan *plan,
                                                    const float *node_rewards,
                                                    size_t node_rewards_length,
                                                    const float *edge_rewards,
                                                    size_t edge_rewards_length);

/** Read V, [nodes]. A node's value is -infinity if no stop can be reached from it. */
FORESIM_API foresim_status foresim_graph_plan_values(const foresim_graph_plan *plan, float *values,
                                                     size_t length);

/**
 * Follow the best choices from `start` until the best choice is to stop. Writes the `*count` nodes
 * visited, both ends included. If `nodes` is NULL and `capacity` is 0, it only counts them.
 *
 * @return FORESIM_NO_ROUTE, with a count of 0, if the start's value is -infinity.
 */
FORESIM_API foresim_status foresim_graph_plan_path(const foresim_graph_plan *plan, uint32_t start,
                                                   uint32_t *nodes, size_t capacity, size_t *count);

/**
 * The backward pass: turn a loss's gradient with respect to the values into its gradient with
 * respect to the rewards. Nodes whose value is -infinity are ignored. `d_edge_rewards` may be NULL
 * and 0.
 */
FORESIM_API foresim_status foresim_graph_plan_backward(
    foresim_graph_plan *plan, const float *d_values, size_t d_values_length, float *d_node_rewards,
    size_t d_node_rewards_length, float *d_edge_rewards, size_t d_edge_rewards_length);

/* ---- One route, with work that depends on its length and not on the graph's size ---- */

FORESIM_API foresim_status foresim_graph_trip_create(foresim_graph *graph,
                                                     foresim_graph_trip **trip);
FORESIM_API void foresim_graph_trip_destroy(foresim_graph_trip *trip);

/** Begin a search for the best walk from one node to another, in place of any earlier one. */
FORESIM_API foresim_status foresim_graph_trip_set_ends(foresim_graph_trip *trip, uint32_t start,
                                                       uint32_t goal);

/**
 * Search until about `budget` edges have been tried; 0 runs to the end.
 *
 * `edge_rewards`, [edges], are each -infinity, or from -1e20 to 0. Only those that the search meets
 * are read and checked. If they change between calls, each counts as it was when it was read.
 *
 * @return FORESIM_OK, FORESIM_NO_ROUTE, or FORESIM_IN_PROGRESS if the budget ran out first.
 */
FORESIM_API foresim_status foresim_graph_trip_solve(foresim_graph_trip *trip,
                                                    const float *edge_rewards,
                                                    size_t edge_rewards_length, uint64_t budget);

/**
 * Write the walk's `*count` nodes, both ends included, and the sum of its rewards. If `nodes` is
 * NULL and `capacity` is 0, it only counts them.
 *
 * @return What the solve did. Unless that is FORESIM_OK, the count is 0 and the reward -infinity.
 */
FORESIM_API foresim_status foresim_graph_trip_path(const foresim_graph_trip *trip, uint32_t *nodes,
                                                   size_t capacity, size_t *count, double *reward);

#ifdef __cplusplus
}
#endif

#endif
