/*
 * What every actor-critic loss does with a rollout: run the critic, and carry a gradient from the
 * logits and the values back to the weights. The losses themselves are in episode_loss.h and
 * clipped_loss.h.
 */
#ifndef FS_TRAIN_POLICY_LOSS_H
#define FS_TRAIN_POLICY_LOSS_H

#include "train/policy/meta_gradient.h"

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

    /* A separate critic's. It follows the rollout's order, so its values pass through `by_row`. */
    fs_critic_rows critic;
    real *by_row;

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

/* A row's index in the critic's arrays. */
static inline size_t fs_critic_index(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                                     size_t row)
{
    return loss->starts[rollout->rows[row].episode] + rollout->rows[row].step;
}

/* Sets `values`. */
void fs_loss_estimate_values(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                             const fs_policy_passes *passes);

/* From `d_logits` and `d_values`. Adds to the passes' gradient. */
void fs_loss_propagate(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                       const fs_policy_passes *passes);

#endif
