/*
 * The actor-critic loss of a rollout, and its gradient (ForeSIM's equations 4 and 5):
 *
 *     sum over steps of  -A log p(a) - entropy_weight H(p) + value_weight (V(s*) - R)^2 / 2
 *
 * s* is the state plus its attention, or the state alone without ForeSIM. The advantage A and the
 * return R come from generalised advantage estimation, and count as constants. In a step that
 * is taught, -log p(the teacher's action) replaces the first two terms.
 */
#ifndef FS_TRAIN_POLICY_LOSS_H
#define FS_TRAIN_POLICY_LOSS_H

#include "train/policy/meta_gradient.h"

#include <foresim/train.h>

typedef struct fs_loss_sums {
    double loss, entropy, reward;
    size_t steps, successes;
} fs_loss_sums;

/* The critic's arrays are in order of episode, as attention needs; the rest follow the rollout. */
typedef struct fs_actor_critic_loss {
    size_t *starts; /* [episodes + 1]: where each episode begins in the critic's order. */
    real *states;   /* [rows][state_size] */
    real *attended; /* s*; the same array as `states` without ForeSIM. */
    real *d_states; /* [rows][state_size] */
    real *values, *d_values, *advantages, *returns; /* [rows] */
    fs_attention_memory attention;
    real *last_attention; /* [episodes][max_steps]: alpha at each episode's last action. */

    real *d_logits, *d_head, *d_hidden, *d_cell, *d_encoded, *d_attended;
    fs_convnet_scratch vision;
    fs_meta_gradient meta;
    fs_loss_sums sums;
} fs_actor_critic_loss;

/* The passes of the policy's network and of its imagination. */
typedef struct fs_policy_passes {
    fs_pass network, imagination;
} fs_policy_passes;

void fs_loss_lay_out(fs_actor_critic_loss *loss, const fs_rollout *rollout, fs_arena *arena);

/* The three stages, in order: the critic's values; advantages and returns; the gradient. */
void fs_loss_estimate_values(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                             const fs_policy_passes *passes);
void fs_loss_set_targets(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                         const foresim_actor_critic_config *config);
void fs_loss_backward(fs_actor_critic_loss *loss, const fs_rollout *rollout,
                      const foresim_actor_critic_config *config, const fs_policy_passes *passes);

#endif
