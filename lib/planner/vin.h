/*
 * The Value Iteration Network, with * a 3x3 convolution:
 *
 *     R = r (h * [obstacles, goal] + bias);  Q0 = q * R
 *     K times: V = max over channels of Q;  Q = Q0 + w * V
 *     logits = fc Q
 */
#ifndef FS_PLANNER_VIN_H
#define FS_PLANNER_VIN_H

#include "base/random.h"
#include "base/tensor.h"
#include "kernels/planes.h"
#include "nn/pass.h"

enum {
    FS_VIN_INPUTS = 2,
    FS_VIN_GOAL_REWARD = 10
};

typedef struct fs_vin {
    size_t features, channels, moves, iterations;
    size_t h_weight, h_bias, r_weight, q_weight, w, fc_weight; /* Offsets. */
} fs_vin;

/* Nothing stands between h and r, so they multiply out to one small kernel. */
typedef struct fs_vin_reward {
    real kernel[FS_VIN_INPUTS][FS_TAPS];
    real bias;
} fs_vin_reward;

/* One map's activations. Counts are of planes. */
typedef struct fs_vin_memory {
    fs_planes planes;
    real *inputs;  /* [FS_VIN_INPUTS] */
    real *reward;  /* [1] */
    real *first_q; /* [channels] */
    real *values;  /* [iterations] for training, else [2] in turn. */
    real *last_q;  /* [channels] */
    real *logits;  /* [moves] */

    /* For training only; else NULL. */
    real *choices;   /* [iterations]: the channel that each value came from. */
    real *d_q;       /* [channels] */
    real *d_first_q; /* [channels] */
    real *d_plane;   /* [1] */
    real *scratch;   /* [FS_TAPS] */
} fs_vin_memory;

/* Fill in the offsets of `vin`, whose sizes are set. */
void fs_vin_declare(fs_vin *vin, fs_tensors *tensors);
void fs_vin_randomise(const fs_vin *vin, real *weights, fs_random *random);
void fs_vin_add_move_prior(const fs_vin *vin, real *weights);
void fs_vin_lay_out(const fs_vin *vin, fs_vin_memory *memory, fs_arena *arena, size_t width,
                    size_t height, bool training);

fs_vin_reward fs_vin_fold(const fs_vin *vin, const real *weights);

/* Add the gradient of a folded kernel to those of h and r. */
void fs_vin_unfold(const fs_vin *vin, const fs_pass *pass, const fs_vin_reward *d_reward);

/* Load the inputs from a map, [height][width], and the goals inside it. */
void fs_vin_set_map(const fs_vin_memory *memory, const uint8_t *obstacles, size_t height);
void fs_vin_clear_goals(const fs_vin_memory *memory);
void fs_vin_add_goal(const fs_vin_memory *memory, size_t x, size_t y);

/* Copy `count` planes from and to the caller's layout, [count][height][width]. Padding gets 0. */
void fs_vin_load_planes(const fs_vin_memory *memory, real *planes, const float *cells, size_t count,
                        size_t height);
void fs_vin_store_planes(const fs_vin_memory *memory, float *cells, const real *planes,
                         size_t count, size_t height);

void fs_vin_forward(const fs_vin *vin, const fs_pass *pass, const fs_vin_reward *reward,
                    const fs_vin_memory *memory);

/* `memory->logits` holds their gradient, zero on padding. Adds to `d_reward` and the pass's. */
void fs_vin_backward(const fs_vin *vin, const fs_pass *pass, const fs_vin_memory *memory,
                     fs_vin_reward *d_reward);

/* After the backward pass: the gradient of one input plane. It lasts until the next call. */
const real *fs_vin_input_gradient(const fs_pass *pass, const fs_vin_reward *reward,
                                  const fs_vin_memory *memory, size_t input);

#endif
