/*
 * The loss of inverse reinforcement learning, for one window of a demonstration.
 *
 * Any part of a best route is a best route, so the window's last cell serves as the goal, and only
 * the map around it is solved. With Q(s, m) = c(s, m) + V(s'), the loss is the cross-entropy of
 * softmax(-sharpness Q) at each demonstrated step.
 */
#ifndef FS_TRAIN_PLANNER_INVERSE_RL_LOSS_H
#define FS_TRAIN_PLANNER_INVERSE_RL_LOSS_H

#include "planner/planner.h"
#include "search/dijkstra.h"

enum {
    FS_EVIDENCE_SLOTS = 4096
};

typedef struct fs_irl_totals {
    double loss; /* Summed over the steps. */
    size_t steps, correct;
    bool seen[FS_EVIDENCE_SLOTS]; /* Each step sets the slot that it hashes to. */
} fs_irl_totals;

typedef struct fs_irl_loss {
    fs_cost_memory memory;
    fs_distance_transform transform;
    fs_move_graph graph;
    fs_dijkstra search;
    double *flows;     /* [nodes] */
    real *log_costs;   /* [nodes][FS_MAX_MOVES], as the graph's costs. */
    real *d_log_costs; /* Likewise. */
    fs_cell *cells;    /* [window]: the demonstration. */

    /* For the caller to set. */
    fs_cost_network network; /* The one network of the ensemble that learns. */
    fs_pass pass;
    double caution;
    uint64_t run_name; /* Tells the run that the cells come from apart from others. */
    fs_random random;
    fs_irl_totals totals;
} fs_irl_loss;

void fs_irl_loss_lay_out(fs_irl_loss *irl, fs_arena *arena, const fs_cost_network *network,
                         size_t window);

/* Add to the pass's gradient and to the totals, for the first `count` of `irl->cells`. */
void fs_irl_loss_add(fs_irl_loss *irl, const fs_layers *layers, size_t count);

#endif
