/* A directed graph and its plan. Values are doubles, since floats drift over long routes. */
#ifndef FS_GRAPH_PLAN_H
#define FS_GRAPH_PLAN_H

#include "base/object.h"
#include "graph/heap.h"

#include <foresim/graph.h>
#include <math.h>
#include <stdbool.h>

/* In place of an edge: stop here. */
#define FS_STOP UINT32_MAX

/* So that the longest walk's sum fits a float. */
#define FS_MOST_REWARD 1e20F

static inline bool fs_is_reward(float reward, float most)
{
    return reward <= most && (reward >= -FS_MOST_REWARD || isinf(reward));
}

foresim_status fs_refuse_reward(const char *name, size_t index, float reward, float most);

typedef struct fs_in_edge {
    uint32_t edge, source;
} fs_in_edge;

struct foresim_graph {
    fs_object object;
    size_t node_count, edge_count;
    uint32_t *starts, *targets;

    /* The same edges, listed by target. */
    uint32_t *in_starts;
    fs_in_edge *in_edges;
};

struct foresim_graph_plan {
    fs_object object;
    const foresim_graph *graph;
    foresim_graph_plan_config config;
    bool solved;
    double *values;      /* [iterations + 1][nodes]. With iterations, row 0 holds the rewards. */
    float *edge_rewards; /* [edges]; kept only for iterations. */
    double *d_values;    /* [2][nodes]: gradients of values. */

    /* For the fixed point; each is [nodes]. */
    uint32_t *choices; /* An edge, or FS_STOP. */
    fs_node_heap open; /* On `values`. */
    uint32_t *order;   /* The `settled` nodes, in the order in which their values became final. */
    size_t settled;
};

/* Where a backward pass adds. `edges` may be NULL. */
typedef struct fs_reward_gradients {
    float *nodes, *edges;
} fs_reward_gradients;

/*
 * The two ways to solve. Each solve starts from the node rewards in `values`, and each backward
 * pass from the gradient in `d_values`.
 */
void fs_graph_settle(foresim_graph_plan *plan, const float *edge_rewards);
void fs_graph_settle_backward(const foresim_graph_plan *plan, fs_reward_gradients d);
void fs_graph_iterate(const foresim_graph_plan *plan);
void fs_graph_iterate_backward(const foresim_graph_plan *plan, fs_reward_gradients d);

/* The best choice for a walk that may take `left` more edges. */
uint32_t fs_graph_choose(const foresim_graph_plan *plan, size_t node, size_t left);

#endif
