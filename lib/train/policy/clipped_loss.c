#include "train/policy/clipped_loss.h"

#include "nn/softmax.h"

/* Keeps the ratio of an action that has become far likelier finite. */
#define LARGEST_LOG_RATIO 20

real fs_log_probability(const fs_rollout_buffer *buffer, size_t row, const real *outputs)
{
    const foresim_policy *policy = buffer->policy;
    if (policy->kind.is_continuous) {
        const fs_gaussian gaussian = fs_policy_gaussian(policy, outputs);
        return fs_gaussian_log_density(&gaussian, buffer->controls + row * gaussian.count);
    }
    const fs_branches *branches = &policy->branches;
    const int32_t *choices = buffer->choices + row * branches->count;
    real sum = 0;
    for (size_t i = 0; i < branches->count; i++)
        sum += fs_safe_log(outputs[branches->starts[i] + (size_t)choices[i]]);
    return sum;
}

static void turn_to_probabilities(const fs_rollout_buffer *buffer, const fs_kernels *kernels,
                                  size_t row, real *logits)
{
    const fs_branches *branches = &buffer->policy->branches;
    const uint8_t *allowed = buffer->allowed + row * buffer->policy->config.action_count;
    for (size_t i = 0; i < branches->count; i++)
        fs_softmax(kernels, logits + branches->starts[i], allowed + branches->starts[i],
                   fs_branch_size(branches, i));
}

/* `scale` times the gradient of -weight log p(action) - entropy_weight H(p). Returns H(p). */
static double differentiate_actor(const fs_rollout_buffer *buffer, size_t row, const real *outputs,
                                  real weight, real entropy_weight, real scale, real *d_logits,
                                  real *gradient)
{
    const foresim_policy *policy = buffer->policy;
    if (policy->kind.is_continuous) {
        const fs_gaussian gaussian = fs_policy_gaussian(policy, outputs);
        return fs_gaussian_gradient(&gaussian, buffer->controls + row * gaussian.count, weight,
                                    entropy_weight, scale, d_logits,
                                    gradient + policy->network.log_deviations)
            .entropy;
    }
    const fs_branches *branches = &policy->branches;
    double entropy = 0;
    for (size_t i = 0; i < branches->count; i++)
        entropy += fs_policy_gradient(outputs + branches->starts[i], fs_branch_size(branches, i),
                                      (size_t)buffer->choices[row * branches->count + i], weight,
                                      entropy_weight, scale, d_logits + branches->starts[i])
                       .entropy;
    return entropy;
}

static void differentiate_row(const fs_minibatch *minibatch, size_t row,
                              const foresim_ppo_config *config, const fs_pass *pass, real scale,
                              fs_clipped_sums *sums)
{
    const fs_rollout_buffer *buffer = minibatch->buffer;
    const size_t source = fs_minibatch_source(minibatch, row);
    const fs_transition *step = &buffer->transitions[source];
    const size_t choices = buffer->policy->config.action_count;
    real *outputs = minibatch->rollout.activations.logits + row * choices;
    if (!buffer->policy->kind.is_continuous)
        turn_to_probabilities(buffer, pass->kernels, source, outputs);

    /* d(r A) = r A d(log p), so the paper's policy gradient serves, with r A as its advantage. */
    const real log_ratio = fs_log_probability(buffer, source, outputs) - step->log_probability;
    const real ratio = fs_exp(log_ratio > LARGEST_LOG_RATIO ? LARGEST_LOG_RATIO : log_ratio);
    const real range = (real)config->clip_range;
    const real gain = ratio * step->advantage;
    const real most = (step->advantage > 0 ? 1 + range : 1 - range) * step->advantage;
    const bool is_clipped = gain > most;
    const double entropy = differentiate_actor(
        buffer, source, outputs, is_clipped ? 0 : gain, (real)config->entropy_weight, scale,
        minibatch->loss.d_logits + row * choices, pass->gradient);

    const size_t index = fs_critic_index(&minibatch->loss, &minibatch->rollout, row);
    const real error = minibatch->loss.values[index] - step->target;
    const real value_weight = (real)config->value_weight;
    minibatch->loss.d_values[index] = scale * value_weight * error;

    sums->loss += (double)(value_weight * error * error / 2 - (is_clipped ? most : gain)) -
                  (double)config->entropy_weight * entropy;
    sums->entropy += entropy;
    sums->divergence += (double)(ratio - 1 - log_ratio);
    sums->steps++;
}

void fs_clipped_loss(const fs_minibatch *minibatch, const foresim_ppo_config *config,
                     const fs_policy_passes *passes, real scale, fs_clipped_sums *sums)
{
    fs_minibatch_perceive(minibatch, &passes->network);
    fs_minibatch_decide(minibatch, &passes->network);
    fs_loss_estimate_values(&minibatch->loss, &minibatch->rollout, passes);
    for (size_t row = 0; row < fs_rollout_row_count(&minibatch->rollout); row++)
        differentiate_row(minibatch, row, config, &passes->network, scale, sums);
    fs_loss_propagate(&minibatch->loss, &minibatch->rollout, passes);
}
