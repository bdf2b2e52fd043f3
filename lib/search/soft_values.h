/*
 * Soft value iteration, for maximum-entropy inverse reinforcement learning:
 *
 *     S(s) = -T log of the sum over moves of exp(-(c(s, m) + S(s')) / T)
 *
 * Only the moves to a cell that Dijkstra's algorithm finds nearer to the goal count. Those form no
 * cycle, so one pass in that order gives the fixed point, and one pass back gives how often each
 * move is expected to be used.
 *
 * With eight moves, a route at another angle than theirs is up to 8% too long. A knight's move cuts
 * that to 3%. It is priced as the straight and the diagonal move that make it up, taken in both
 * orders, so the graph needs no costs for it.
 */
#ifndef FS_SEARCH_SOFT_VALUES_H
#define FS_SEARCH_SOFT_VALUES_H

#include "search/dijkstra.h"

typedef struct fs_soft_values {
    fs_dijkstra hard;
    bool has_knights_moves;

    uint32_t *order, *spare; /* [count]: the nodes, nearest to the goal first. */
    size_t count;
    float *ranks; /* [nodes]: the hard cost to go; infinite for a node that is not in `order`. */
    real *values; /* [nodes]: S. */
    real *flows;  /* [nodes]: the chance that a route passes through. */
} fs_soft_values;

/* The graph must have a cost for each move. */
void fs_soft_values_lay_out(fs_soft_values *soft, fs_arena *arena, const fs_move_graph *graph);

/* Find the hard cost from `start` to `goal`, which is infinite if there is no route. */
double fs_soft_values_order(fs_soft_values *soft, double least_rate, size_t start, size_t goal);

/* After that, find S at the start. */
double fs_soft_values_solve(const fs_soft_values *soft, real temperature);

/*
 * After that, add `scale` times what each of the graph's moves is expected to cost a route to
 * `spent`, [nodes][FS_MAX_MOVES]. Returns the expected cost of the whole route.
 */
double fs_soft_values_spend(const fs_soft_values *soft, real temperature, real scale, real *spent);

#endif
