/*
 * PPO's loss (Schulman et al., 2017), with r the action's probability over what it was when drawn:
 *
 *     sum over steps of  -min(r A, clamp(r, 1 - clip_range, 1 + clip_range) A)
 *                        - entropy_weight H(p) + value_weight (V - R)^2 / 2
 */
#ifndef FS_TRAIN_POLICY_CLIPPED_LOSS_H
#define FS_TRAIN_POLICY_CLIPPED_LOSS_H

#include "train/policy/minibatch.h"

#include <foresim/ppo.h>

typedef struct fs_clipped_sums {
    double loss, entropy, divergence;
    size_t steps;
} fs_clipped_sums;

/* Of the action in a row of the buffer. `outputs` holds probabilities, or else the means. */
real fs_log_probability(const fs_rollout_buffer *buffer, size_t row, const real *outputs);

/* Run a loaded minibatch forward and back. Adds to `sums`, and `scale` times the gradient. */
void fs_clipped_loss(const fs_minibatch *minibatch, const foresim_ppo_config *config,
                     const fs_policy_passes *passes, real scale, fs_clipped_sums *sums);

#endif
