/*
 * SAVN's self-supervised loss: the L2 norm of two causal 1-D convolutions, each with a leaky ReLU.
 * They slide along the features of a few steps, and the steps are the channels.
 */
#ifndef FS_NN_LEARNED_LOSS_H
#define FS_NN_LEARNED_LOSS_H

#include "base/object.h"
#include "base/random.h"
#include "base/tensor.h"
#include "nn/pass.h"

enum {
    FS_LOSS_LAYERS = 2
};

typedef struct fs_loss_layer {
    size_t inputs, outputs, dilation;
    size_t weight; /* Held as [outputs][inputs][taps], as in PyTorch. */
    size_t bias;
} fs_loss_layer;

typedef struct fs_learned_loss {
    size_t features;
    fs_loss_layer layers[FS_LOSS_LAYERS];
} fs_learned_loss;

/* Each is [channels][features]. The first values are the input. */
typedef struct fs_learned_loss_memory {
    real *values[FS_LOSS_LAYERS + 1], *d_values[FS_LOSS_LAYERS + 1];
    real *slopes[FS_LOSS_LAYERS]; /* Of the leaky ReLUs. */
} fs_learned_loss_memory;

fs_learned_loss fs_learned_loss_declare(fs_tensors *tensors, size_t steps, size_t features);
void fs_learned_loss_randomise(const fs_learned_loss *loss, real *weights, fs_random *random);
void fs_learned_loss_lay_out(const fs_learned_loss *loss, fs_learned_loss_memory *memory,
                             fs_arena *arena);

real fs_learned_loss_forward(const fs_learned_loss *loss, const fs_pass *pass,
                             const fs_learned_loss_memory *memory);

/* For `scale` times the loss: sets d_values[0], and adds to the gradient unless that is NULL. */
void fs_learned_loss_backward(const fs_learned_loss *loss, const fs_pass *pass,
                              const fs_learned_loss_memory *memory, real scale);

#endif
