/*
 * The network that prices moves: a move into a cell costs exp(z) times its length.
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
#include "nn/pass.h"
#include "terrain/move_graph.h"

#include <foresim/planner.h>

enum {
    FS_COST_BATCH = 64 /* Cells that go through the network together. */
};

/* z is clamped to these. With the host's least factor, a rate stays above FS_LEAST_RATE. */
#define FS_LEAST_LOG_COST (-2.3F)
#define FS_MOST_LOG_COST 13.0F

typedef struct fs_cost_network {
    size_t hidden, reach, channels;
    size_t headings;               /* Biases of the hidden layer: 2 (straight, diagonal) or 8. */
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
    real log_costs[FS_MAX_MOVES][FS_COST_BATCH];
} fs_cost_memory;

fs_cost_network fs_cost_network_declare(const foresim_costs_config *config, fs_tensors *tensors);

/* The same network, with only the member that `choice` falls on. */
fs_cost_network fs_cost_network_member(const fs_cost_network *network, size_t choice);

void fs_cost_network_randomise(const fs_cost_network *network, real *weights, fs_random *random);
void fs_cost_memory_lay_out(fs_cost_memory *memory, const fs_cost_network *network,
                            fs_arena *arena);

/* Multiply the costs of a tile that has just been prepared. `log_costs`, if not NULL, gets z. */
void fs_cost_network_forward(const fs_cost_network *network, const fs_pass *pass,
                             fs_cost_memory *memory, const fs_layers *layers,
                             const fs_move_graph *graph, fs_box tile, real *log_costs);

/* For one member, from the gradient of z, laid out as the graph's costs and mostly 0. */
void fs_cost_network_backward(const fs_cost_network *network, const fs_pass *pass,
                              fs_cost_memory *memory, const fs_layers *layers,
                              const fs_move_graph *graph, fs_box tile, const real *d_log_costs);

#endif
