/*
 * A critic with layers of its own: value = output f(second f(first observation)). Its large early
 * errors then cannot disturb the actor's layers. Only a trainer runs it.
 */
#ifndef FS_POLICY_CRITIC_H
#define FS_POLICY_CRITIC_H

#include "base/object.h"
#include "nn/dense.h"

enum {
    FS_CRITIC_LAYERS = 2
};

typedef struct fs_critic {
    fs_activation activation;
    fs_dense layers[FS_CRITIC_LAYERS], output;
} fs_critic;

/* Each is [rows][the critic's size]. */
typedef struct fs_critic_rows {
    real *hidden[FS_CRITIC_LAYERS], *d_hidden[FS_CRITIC_LAYERS];
    uint8_t *active[FS_CRITIC_LAYERS];
} fs_critic_rows;

/* With a `size` of 0 there is only the output layer, for the caller to run on its own states. */
fs_critic fs_critic_declare(fs_tensors *tensors, size_t inputs, size_t size,
                            fs_activation activation);
void fs_critic_randomise(const fs_critic *critic, real *weights, fs_random *random);
void fs_critic_lay_out(const fs_critic *critic, fs_critic_rows *rows, fs_arena *arena,
                       size_t count);

void fs_critic_forward(const fs_critic *critic, const fs_pass *pass, const real *observations,
                       const fs_critic_rows *rows, real *values, size_t count);
void fs_critic_backward(const fs_critic *critic, const fs_pass *pass, const real *observations,
                        const fs_critic_rows *rows, const real *d_values, size_t count);

#endif
