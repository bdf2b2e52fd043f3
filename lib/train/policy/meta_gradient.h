/*
 * The way back through an agent's adaptations, w' = w - rate dL/dw, with L the learned loss.
 *
 * If v is the gradient of w', whatever L depends on, x, gets -rate d/dx (v . dL/dw). That is the
 * slope of dL/dx as w moves along v, so one central difference gives it for every x at once: the
 * weights, the loss's own weights, and the states that enter the window.
 */
#ifndef FS_TRAIN_POLICY_META_GRADIENT_H
#define FS_TRAIN_POLICY_META_GRADIENT_H

#include "train/policy/rollout.h"

/* Each array is as long as an agent's adapted weights. */
typedef struct fs_meta_gradient {
    real *history; /* One episode's, between its first and its last: found again to save memory. */
    real *d_adapted;
    real *probes[2];  /* A little way along v, and against it. */
    size_t *ends;     /* The last row of each of that episode's windows. */
    bool first_order; /* Leaves out the differences, so that a check can show what they add. */
} fs_meta_gradient;

/* The first three have a row for each of the rollout's. */
typedef struct fs_rollout_gradients {
    const real *d_logits;
    real *d_hidden, *d_cell;
    real *d_weights;
} fs_rollout_gradients;

void fs_meta_gradient_lay_out(fs_meta_gradient *meta, const fs_rollout *rollout, fs_arena *arena);

/*
 * Go back through every adaptation, and through the adapted layers in the steps after the first.
 * What is left ran on the policy's own weights; this adds to the gradients of its states.
 */
void fs_meta_gradient_backward(const fs_meta_gradient *meta, const fs_rollout *rollout,
                               const fs_rollout_gradients *gradients);

#endif
