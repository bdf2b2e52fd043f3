/*
 * What one window of a demonstration teaches a cost planner.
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

typedef struct fs_lesson_totals {
    double loss; /* Summed over the steps. */
    size_t steps, correct;
    bool seen[FS_EVIDENCE_SLOTS]; /* Each step sets the slot that it hashes to. */
} fs_lesson_totals;

typedef struct fs_lesson {
    fs_cost_memory memory;
    fs_distance_transform transform;
    fs_move_graph graph;
    fs_dijkstra search;
    double *flows;     /* [nodes] */
    real *log_costs;   /* [nodes][FS_MAX_MOVES], as the terrain's costs. */
    real *d_log_costs; /* Likewise. */
    fs_cell *cells;    /* [window]: the demonstration. */

    /* For the caller to set. */
    fs_cost_network network; /* The member that learns. */
    fs_pass pass;
    double caution;
    uint64_t run_name; /* Tells the run that the cells come from apart from others. */
    fs_random random;
    fs_lesson_totals totals;
} fs_lesson;

void fs_lesson_lay_out(fs_lesson *lesson, fs_arena *arena, const fs_cost_network *network,
                       size_t window);

/* Add to the pass's gradient and to the totals, for the first `count` of the lesson's cells. */
void fs_lesson_learn(fs_lesson *lesson, const fs_layers *layers, size_t count);

#endif
