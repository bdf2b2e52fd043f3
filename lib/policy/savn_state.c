#include "policy/savn_state.h"

#include "base/invariant.h"

/* Views into the part of the state that follows the weights. */
typedef struct window {
    real *hidden, *cell; /* [state_size] each: the LSTM's state as the window began. */
    real *allowed;       /* [steps][action_count]: each step's mask, as 0 and 1. */
    real *inputs;        /* [steps][input_size]: what enters the first layer that adapts. */
} window;

static size_t input_size(const foresim_policy_config *config)
{
    return config->adaptation == FORESIM_ADAPT_ALL ? config->observation_size : config->state_size;
}

static real *inputs_in(const foresim_policy_config *config, const fs_activations *rows)
{
    return config->adaptation == FORESIM_ADAPT_ALL ? rows->observations : rows->lstm.hidden;
}

static window window_in(const foresim_policy *policy, real *state)
{
    const foresim_policy_config *config = &policy->config;
    window own = {.hidden = state + policy->adaptation.length};
    own.cell = own.hidden + config->state_size;
    own.allowed = own.cell + config->state_size;
    own.inputs = own.allowed + (size_t)config->adaptation_steps * config->action_count;
    return own;
}

size_t fs_savn_state_length(const foresim_policy *policy)
{
    const foresim_policy_config *config = &policy->config;
    if (!policy->kind.adapts)
        return 0;
    return policy->adaptation.length + (size_t)2 * config->state_size +
           config->adaptation_steps * (config->action_count + input_size(config));
}

void fs_savn_record(const foresim_policy *policy, real *state, uint64_t step,
                    const fs_activations *rows, size_t row, const uint8_t *allowed)
{
    const foresim_policy_config *config = &policy->config;
    if (fs_adaptations_at(config, step) == config->adaptation_count)
        return;
    const window own = window_in(policy, state);
    const size_t size = config->state_size;
    const size_t inputs = input_size(config);
    const size_t index = (size_t)(step % config->adaptation_steps);
    if (index == 0) {
        fs_copy(own.hidden, rows->lstm.previous_hidden + row * size, size);
        fs_copy(own.cell, rows->lstm.previous_cell + row * size, size);
    }
    for (size_t i = 0; i < config->action_count; i++)
        own.allowed[index * config->action_count + i] = !allowed || allowed[i] ? 1 : 0;
    fs_copy(own.inputs + index * inputs, inputs_in(config, rows) + row * inputs, inputs);
}

void fs_savn_adapt(const fs_inner_loop *inner, real *state, uint64_t step, const real *subgoal)
{
    const foresim_policy *policy = inner->policy;
    const foresim_policy_config *config = &policy->config;
    FS_ASSERT(fs_adapts_before(config, step));
    const fs_activations *rows = &inner->rows;
    const size_t steps = config->adaptation_steps;
    const size_t size = config->state_size;
    const window own = window_in(policy, state);
    fs_copy(rows->lstm.previous_hidden, own.hidden, size);
    fs_copy(rows->lstm.previous_cell, own.cell, size);
    for (size_t i = 0; i < steps * config->action_count; i++)
        inner->allowed[i] = own.allowed[i] != 0;
    fs_copy(inputs_in(config, rows), own.inputs, steps * input_size(config));
    for (size_t row = 0; policy->kind.has_foresim && row < steps; row++)
        fs_policy_foresight(policy, subgoal, rows->foresight + row * size);

    real *weights = fs_savn_weights(state);
    const bool is_first = fs_adaptations_at(config, step) == 1;
    fs_inner_loop_adapt(inner, policy->weights,
                        is_first ? policy->weights + policy->adaptation.start : weights, weights);
}
