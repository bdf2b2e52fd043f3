/*
 * Value iteration at one resolution, with * a 3x3 convolution:
 *
 *     R = r (h * [obstacles, goal] + bias);  Q0 = q * R + guide * G
 *     K times: V = max over channels of Q;  Q = Q0 + (w + u * obstacles) * V
 *
 * G, a coarser level's value, and u, which gives each cell transitions of its own, are optional.
 */
#ifndef FS_VIN_LEVEL_H
#define FS_VIN_LEVEL_H

#include "base/random.h"
#include "base/tensor.h"
#include "kernels/planes.h"
#include "nn/pass.h"

enum {
    FS_VIN_INPUTS = 2
};

typedef struct fs_vin_level {
    size_t features, channels, iterations;
    bool has_guide, has_transitions;
    size_t h_weight, h_bias, r_weight, q_weight, w, guide, u; /* Offsets. */
} fs_vin_level;

/* No nonlinearity stands between h and r, so they fold into one small kernel. */
typedef struct fs_vin_reward {
    real kernel[FS_VIN_INPUTS][FS_TAPS];
    real bias;
} fs_vin_reward;

/* One map's activations. Counts are of planes. */
typedef struct fs_level_memory {
    fs_planes planes;
    real *inputs;      /* [FS_VIN_INPUTS] */
    real *guide;       /* [1] */
    real *reward;      /* [1] */
    real *transitions; /* [channels][FS_TAPS]: u * obstacles. */
    real *first_q;     /* [channels] */
    real *values;      /* [iterations] for training, else [2] that alternate. */
    real *q;           /* [channels] */

    /* For training only; else NULL. */
    real *choices;       /* [iterations]: the channel that each value came from. */
    real *d_q;           /* [channels] */
    real *d_value;       /* [1] */
    real *d_first_q;     /* [channels] */
    real *d_transitions; /* [channels][FS_TAPS] */
    real *d_reward;      /* [1] */
    real *scratch;       /* [FS_TAPS] */
} fs_level_memory;

/* Fill in the offsets of `level`, whose sizes are set. Each tensor's name begins with `prefix`. */
void fs_level_declare(fs_vin_level *level, fs_tensors *tensors, const char *prefix);
void fs_level_add_move_prior(const fs_vin_level *level, real *weights, size_t moves);
void fs_level_lay_out(const fs_vin_level *level, fs_level_memory *memory, fs_arena *arena,
                      size_t width, size_t height, bool training);

fs_vin_reward fs_level_fold(const fs_vin_level *level, const real *weights);

/* Add the gradient of a folded kernel to those of h and r. */
void fs_level_unfold(const fs_vin_level *level, const fs_pass *pass, const fs_vin_reward *d_reward);

/* From the inputs and the guide to the last V. */
void fs_level_forward(const fs_vin_level *level, const fs_pass *pass, const fs_vin_reward *reward,
                      const fs_level_memory *memory);
const real *fs_level_value(const fs_vin_level *level, const fs_level_memory *memory);

/* From the last V to `q`. */
void fs_level_look_ahead(const fs_vin_level *level, const fs_pass *pass,
                         const fs_level_memory *memory);

/*
 * Starts from `d_q` after a look ahead, or else from `d_value`; either must be zero on padding.
 * Adds to `d_reward` and to the pass's gradient, and leaves the guide's gradient in `d_value`.
 */
void fs_level_backward(const fs_vin_level *level, const fs_pass *pass,
                       const fs_level_memory *memory, bool looked_ahead, fs_vin_reward *d_reward);

/* After the backward pass: the gradient of one input plane. It lasts until the next call. */
real *fs_level_input_gradient(const fs_vin_level *level, const fs_pass *pass,
                              const fs_vin_reward *reward, const fs_level_memory *memory,
                              size_t input);

#endif
