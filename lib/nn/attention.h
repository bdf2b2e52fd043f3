/*
 * Causal self-attention with a residual, as in ForeSIM's equations 1 and 2:
 *
 *     out_t = s_t + sum over j <= t of alpha_j v(s_j)
 *     alpha = softmax over j of q(s_t) k(s_j) / sqrt(t + 1)
 */
#ifndef FS_NN_ATTENTION_H
#define FS_NN_ATTENTION_H

#include "base/object.h"
#include "nn/dense.h"

enum {
    FS_MAX_KEY_SIZE = 256
};

typedef struct fs_attention {
    fs_dense query, value;
    fs_matrix key; /* A bias here would shift all scores alike, and so do nothing. */
} fs_attention;

/* Sequences that lie one after another: the `i`th has the rows from starts[i] to starts[i + 1]. */
typedef struct fs_sequences {
    const real *states; /* [rows][state_size] */
    const size_t *starts;
    size_t count;
} fs_sequences;

/* The backward pass recomputes alpha, so memory grows with the steps and not with their square. */
typedef struct fs_attention_memory {
    real *queries, *keys, *d_queries, *d_keys; /* [rows][key_size] */
    real *values, *d_values;                   /* [rows][state_size] */
    real *weights, *d_weights;                 /* [longest sequence] */
} fs_attention_memory;

fs_attention fs_attention_declare(fs_tensors *tensors, size_t state_size, size_t key_size);
void fs_attention_randomise(const fs_attention *attention, real *weights, fs_random *random);
void fs_attention_lay_out(const fs_attention *attention, fs_attention_memory *memory,
                          fs_arena *arena, size_t rows, size_t longest);

void fs_attention_forward(const fs_attention *attention, const fs_pass *pass,
                          const fs_sequences *sequences, const fs_attention_memory *memory,
                          real *out);

/* After forward: alpha, [step + 1], at one step of the sequence that begins at row `start`. */
void fs_attention_weights(const fs_attention *attention, const fs_kernels *kernels,
                          const fs_attention_memory *memory, size_t start, size_t step,
                          real *weights);

/* Turns `d_states` from the gradient of `out` into that of the states. */
void fs_attention_backward(const fs_attention *attention, const fs_pass *pass,
                           const fs_sequences *sequences, const fs_attention_memory *memory,
                           real *d_states);

static inline real fs_attention_scale(size_t step)
{
    return 1 / fs_sqrt((real)(step + 1));
}

#endif
