#include "train/policy/episode_loss.h"

#include "nn/softmax.h"
#include "train/policy/outcome.h"

void fs_loss_set_targets(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                         const foresim_actor_critic_config *config)
{
    const real discount = (real)config->discount;
    const real decay = discount * (real)config->trace_decay;
    /*
     * A_t = r_t + discount V_t+1 - V_t + discount trace_decay A_t+1, and R_t = V_t + A_t.
     * After an episode's last row, V and A are 0.
     */
    for (size_t row = fs_rollout_row_count(rollout); row-- > 0;) {
        const fs_rollout_row *recorded = &rollout->rows[row];
        const size_t index = fs_critic_index(loss, rollout, row);
        const real value = loss->values[index];
        real advantage = 0;
        if (recorded->action != FORESIM_NO_ACTION) {
            advantage = recorded->reward - value;
            if (recorded->step + 1 < rollout->episodes[recorded->episode].rows)
                advantage +=
                    discount * loss->values[index + 1] + decay * loss->advantages[index + 1];
        }
        loss->advantages[index] = advantage;
        loss->returns[index] = value + advantage;
    }
}

static fs_policy_loss differentiate_actor(const fs_rollout *rollout, size_t row, real advantage,
                                          const foresim_actor_critic_config *config, real *gradient,
                                          real *d_logits)
{
    const foresim_policy *policy = rollout->policy;
    const size_t count = policy->config.action_count;
    const real *logits = rollout->activations.logits + row * count;
    const real scale = 1 / (real)config->slots;
    const bool is_taught = rollout->rows[row].is_taught;
    const real entropy_weight = is_taught ? 0 : (real)config->entropy_weight;
    if (policy->kind.is_continuous) {
        const fs_gaussian gaussian = fs_policy_gaussian(policy, logits);
        return fs_gaussian_gradient(&gaussian, rollout->controls + row * count,
                                    is_taught ? 1 : advantage, entropy_weight, scale, d_logits,
                                    gradient + policy->network.log_deviations);
    }
    if (is_taught)
        return fs_teaching_gradient(logits, count, rollout->accepted + row * count, scale,
                                    d_logits);
    return fs_policy_gradient(logits, count, (size_t)rollout->rows[row].action, advantage,
                              entropy_weight, scale, d_logits);
}

/* The loss, and its gradient at the logits and the values. */
static fs_loss_sums differentiate_loss(const fs_actor_critic_loss *loss, const fs_rollout *rollout,
                                       const foresim_actor_critic_config *config, real *gradient)
{
    const size_t choices = rollout->policy->config.action_count;
    const real scale = 1 / (real)config->slots;
    const real value_weight = (real)config->value_weight;
    fs_loss_sums sums = {0};
    for (size_t row = 0; row < fs_rollout_row_count(rollout); row++) {
        const fs_rollout_row *recorded = &rollout->rows[row];
        const size_t index = fs_critic_index(loss, rollout, row);
        real *d_logits = loss->d_logits + row * choices;
        if (recorded->action == FORESIM_NO_ACTION) {
            fs_zero(d_logits, choices);
            loss->d_values[index] = 0;
            continue;
        }
        const fs_policy_loss actor =
            differentiate_actor(rollout, row, loss->advantages[index], config, gradient, d_logits);
        const real error = loss->values[index] - loss->returns[index];
        loss->d_values[index] = scale * value_weight * error;

        sums.loss += actor.loss + (double)(value_weight * error * error / 2);
        sums.entropy += actor.entropy;
        sums.reward += (double)recorded->reward;
        sums.steps++;
    }
    for (size_t i = 0; i < rollout->episode_count; i++)
        sums.successes += fs_is_success(rollout->episodes[i].outcome);
    return sums;
}

void fs_loss_backward(fs_actor_critic_loss *loss, const fs_rollout *rollout,
                      const foresim_actor_critic_config *config, const fs_policy_passes *passes)
{
    loss->sums = differentiate_loss(loss, rollout, config, passes->network.gradient);
    fs_loss_propagate(loss, rollout, passes);
}
