/*
 * The network that prices ground by its look, which carries over to other maps.
 *
 * It sees the cell and a ring of eight directions, counted clockwise from the move's own: how far
 * the walls are, and the host's features. One hidden layer serves every move, so what is learned
 * heading north holds heading east, while left and right stay distinct.
 *
 * The hidden units form an ensemble of small networks. Each is trained alone, and z is their mean,
 * which is far steadier on unfamiliar maps than one network of that size.
 */
#ifndef FS_COSTS_NETWORK_H
#define FS_COSTS_NETWORK_H

#include "base/random.h"
#include "base/tensor.h"
#include "costs/log_costs.h"
#include "nn/pass.h"
#include "terrain/distance_transform.h"

#include <foresim/planner.h>

enum {
    FS_COST_BATCH = 64 /* Cells that go through the network together. */
};

typedef struct fs_cost_network {
    size_t hidden, reach, channels;
    double cell_size; /* In metres. With 0, it counts the cells of whatever map it is given. */
    size_t headings;  /* Biases of the hidden layer: 2 (straight, diagonal) or 8. */
    size_t centre_size, ring_size; /* Inputs for the cell, and for each direction. */
    size_t members;
    size_t first_member, member_count; /* The networks of the ensemble that are used. */
    size_t centre, ring, heading, out, out_bias, sharpness; /* Offsets. */
} fs_cost_network;

/* One tile's walls, and one batch of its cells. Planes are FS_COST_BATCH long. */
typedef struct fs_cost_memory {
    fs_distance_transform transform;
    uint16_t squares[FS_PATCH][FS_PATCH];
    uint8_t rays[FS_MAX_MOVES][FS_TILE][FS_TILE]; /* In the ring's order. */

    fs_cell cells[FS_COST_BATCH];
    size_t count;
    real *centre;   /* [centre_size] planes */
    real *ring;     /* [2][8][ring_size] planes: twice round, so that each move's is one run. */
    real *shared;   /* [hidden] planes: what the centre gives every move. */
    real *hidden;   /* [hidden] planes, for one move. */
    real *d_hidden; /* [FS_COST_BATCH][hidden] */
} fs_cost_memory;

fs_cost_network fs_cost_network_declare(const foresim_costs_config *config, fs_tensors *tensors);

/* The same network, with only the member that `choice` falls on. */
fs_cost_network fs_cost_network_member(const fs_cost_network *network, size_t choice);

/* Multiply one network's z by `factor`. */
void fs_cost_network_scale_member(const fs_cost_network *network, real *weights, size_t member,
                                  double factor);

void fs_cost_network_randomise(const fs_cost_network *network, real *weights, fs_random *random);
void fs_cost_memory_lay_out(fs_cost_memory *memory, const fs_cost_network *network,
                            fs_arena *arena);

/* The size of a grid's cells, in the network's own. */
static inline double fs_cost_network_scale(const fs_cost_network *network, const fs_layers *grid)
{
    return network->cell_size > 0 && grid->in_metres ? grid->frame.resolution / network->cell_size
                                                     : 1;
}

/* The range on any grid is at most this, as no block is under two thirds of the network's cell. */
static inline int32_t fs_cost_network_most_range(const fs_cost_network *network)
{
    return fs_min_int((3 * (int32_t)network->reach + 1) / 2, FS_MAX_RADIUS);
}

/* How many of a grid's cells away the network sees walls. */
static inline int32_t fs_cost_network_range(const fs_cost_network *n, const fs_layers *grid)
{
    const double cells = ceil(((double)n->reach + 0.5) / fs_cost_network_scale(n, grid) - 0.5);
    return (int32_t)fmin(fmax(cells, 1), fs_cost_network_most_range(n));
}

/* The least z that the network's output counts for. */
real fs_cost_network_floor(const fs_cost_network *network);

/* Set the tile's z, for cells of a model grid. */
void fs_cost_network_forward(const fs_cost_network *network, const fs_pass *pass,
                             fs_cost_memory *memory, const fs_layers *grid, fs_log_costs *tile);

/*
 * Add to the pass's gradient, for one network of the ensemble, from the gradient in the tile's z.
 */
void fs_cost_network_backward(const fs_cost_network *network, const fs_pass *pass,
                              fs_cost_memory *memory, const fs_layers *grid,
                              const fs_log_costs *tile);

#endif
