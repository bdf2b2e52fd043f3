/*
 * The loss of maximum-entropy inverse reinforcement learning, for one trip:
 *
 *     (1 - S / C) L / t
 *
 * C is the cost of the trip along its own line, L is its length, and S is the soft value of
 * planning between its ends, at a temperature of t C / L. So the loss falls as the trip becomes a
 * best route. It ignores the scale of the costs, and no one trip can add more than L / t, however
 * far it strays.
 *
 * Only the ground around the trip is priced and solved, so the time does not depend on the map.
 */
#ifndef FS_TRAIN_PLANNER_INVERSE_RL_LOSS_H
#define FS_TRAIN_PLANNER_INVERSE_RL_LOSS_H

#include "costs/model_grid.h"
#include "costs/network.h"
#include "costs/site.h"
#include "search/soft_values.h"

enum {
    FS_LEAST_WINDOW = 4,
    FS_SPAN_A_WINDOW = 3
};

typedef struct fs_irl_totals {
    double loss;
    double length; /* Of the trips that counted, in cells of the model grid. */
} fs_irl_totals;

typedef struct fs_irl_loss {
    int32_t span; /* A trip that is wider or higher than this is taken in pieces. */
    fs_cost_memory memory;
    fs_log_costs *tile;
    fs_layers blocks; /* The model grid around a trip, if the map's own cells are smaller. */
    fs_move_graph graph;
    fs_soft_values soft;
    real *look; /* [nodes][FS_MAX_MOVES]: the network's z. */
    real *d_z;  /* Likewise: the gradient of the whole z. */

    /* For the caller to set. */
    fs_cost_network network; /* One network of the ensemble; with no hidden units, z is 0. */
    fs_pass pass;            /* With no gradient, the network is held as it is. */
    const fs_site *site;     /* On the same grid as the map, or NULL. */
    real *d_site;            /* [cells][FS_HARMONICS]: the gradient of its fields. */
    double caution;
    fs_random random;
    fs_irl_totals totals;
} fs_irl_loss;

/* `window` is that of foresim_following_config. It must not move afterwards. */
void fs_irl_loss_lay_out(fs_irl_loss *irl, fs_arena *arena, const fs_cost_network *network,
                         size_t window, bool needs_blocks);

/*
 * Add to the gradients and the totals. The points count blocks that are `side` of the map's cells.
 */
void fs_irl_loss_add(fs_irl_loss *irl, const fs_layers *map, int32_t side, const fs_point *points,
                     size_t count);

#endif
