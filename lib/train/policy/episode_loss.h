/*
 * The paper's loss on a rollout of whole episodes, and its gradient (ForeSIM's equations 4 and 5):
 *
 *     sum over steps of  -A log p(a) - entropy_weight H(p) + value_weight (V(s*) - R)^2 / 2
 *
 * s* is the state plus its attention, or the state alone without ForeSIM. The advantage A and the
 * return R come from generalised advantage estimation, and count as constants. In a step that
 * is taught, -log p(the teacher's action) replaces the first two terms.
 */
#ifndef FS_TRAIN_POLICY_EPISODE_LOSS_H
#define FS_TRAIN_POLICY_EPISODE_LOSS_H

#include "train/policy/loss.h"

#include <foresim/train.h>

/* After fs_loss_estimate_values, in this order: advantages and returns; the gradient. */
void fs_loss_set_targets(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                         const foresim_actor_critic_config *config);
void fs_loss_backward(fs_actor_critic_loss *loss, const fs_rollout *rollout,
                      const foresim_actor_critic_config *config, const fs_policy_passes *passes);

#endif
