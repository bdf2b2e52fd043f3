#include "policy/diary.h"

/* These follow the weights. */
typedef struct notes {
    real *hidden, *cell; /* As the window began. */
    real *allowed;       /* [steps][action_count] */
    real *inputs;        /* [steps][input_size]: what enters the first layer that adapts. */
} notes;

static size_t input_size(const foresim_policy_config *config)
{
    return config->adaptation == FORESIM_ADAPT_ALL ? config->observation_size : config->state_size;
}

static real *inputs_in(const foresim_policy_config *config, const fs_activations *rows)
{
    return config->adaptation == FORESIM_ADAPT_ALL ? rows->observations : rows->lstm.hidden;
}

static notes notes_in(const foresim_policy *policy, real *diary)
{
    const foresim_policy_config *config = &policy->config;
    notes own = {.hidden = diary + policy->adaptation.length};
    own.cell = own.hidden + config->state_size;
    own.allowed = own.cell + config->state_size;
    own.inputs = own.allowed + (size_t)config->adaptation_steps * config->action_count;
    return own;
}

size_t fs_diary_length(const foresim_policy *policy)
{
    const foresim_policy_config *config = &policy->config;
    if (config->adaptation == FORESIM_ADAPT_NONE)
        return 0;
    return policy->adaptation.length + (size_t)2 * config->state_size +
           config->adaptation_steps * (config->action_count + input_size(config));
}

fs_pass fs_diary_pass(const foresim_policy *policy, const real *diary, uint64_t step)
{
    fs_pass pass = fs_policy_pass(policy);
    pass.weights = fs_adaptations_at(&policy->config, step) > 0
                       ? diary
                       : policy->weights + policy->adaptation.start;
    return pass;
}

void fs_diary_write(const foresim_policy *policy, real *diary, uint64_t step,
                    const fs_activations *row, const uint8_t *allowed)
{
    const foresim_policy_config *config = &policy->config;
    if (fs_adaptations_at(config, step) == config->adaptation_count)
        return;
    const notes own = notes_in(policy, diary);
    const size_t place = (size_t)(step % config->adaptation_steps);
    if (place == 0) {
        fs_copy(own.hidden, row->lstm.previous_hidden, config->state_size);
        fs_copy(own.cell, row->lstm.previous_cell, config->state_size);
    }
    for (size_t i = 0; i < config->action_count; i++)
        own.allowed[place * config->action_count + i] = !allowed || allowed[i] ? 1 : 0;
    fs_copy(own.inputs + place * input_size(config), inputs_in(config, row), input_size(config));
}

void fs_diary_adapt(const fs_window *window, real *diary, uint64_t step, const real *imagined,
                    real *primed_head)
{
    const foresim_policy *policy = window->policy;
    const foresim_policy_config *config = &policy->config;
    const fs_activations *rows = &window->rows;
    const size_t steps = config->adaptation_steps;
    const size_t state = config->state_size;
    const notes own = notes_in(policy, diary);
    fs_copy(rows->lstm.previous_hidden, own.hidden, state);
    fs_copy(rows->lstm.previous_cell, own.cell, state);
    for (size_t i = 0; i < steps * config->action_count; i++)
        window->allowed[i] = own.allowed[i] != 0;
    fs_copy(inputs_in(config, rows), own.inputs, steps * input_size(config));
    for (size_t place = 0; policy->imagination && place < steps; place++)
        for (size_t i = 0; i < state; i++)
            rows->foresight[place * state + i] = *policy->scale * imagined[i];

    fs_window_adapt(window, policy->weights, fs_diary_pass(policy, diary, step - 1).weights, diary);
    fs_window_prime(window, diary, primed_head);
}
