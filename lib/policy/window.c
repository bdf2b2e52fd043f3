#include "policy/window.h"

#include "nn/parameters.h"
#include "nn/softmax.h"

void fs_window_lay_out(fs_window *window, const foresim_policy *policy, fs_arena *arena)
{
    const foresim_policy_config *config = &policy->config;
    *window = (fs_window){.policy = policy};
    if (config->adaptation == FORESIM_ADAPT_NONE)
        return;
    const size_t steps = config->adaptation_steps;
    fs_activations_lay_out(&policy->network, &window->rows, arena, steps);
    FS_TAKE(arena, window->allowed, steps, config->action_count);
    fs_learned_loss_lay_out(&policy->adaptation.loss, &window->loss, arena);
    FS_TAKE(arena, window->d_logits, steps, config->action_count);
    FS_TAKE(arena, window->d_head, steps, config->head_size);
    FS_TAKE(arena, window->d_hidden, steps, config->state_size);
    FS_TAKE(arena, window->d_encoded, steps, config->encoder_size);
    FS_TAKE(arena, window->d_cell, 1, config->state_size);
    fs_convnet_lay_out_scratch(&policy->network.vision.net, &window->vision, arena,
                               FS_CONVNET_GROUP);
    FS_TAKE(arena, window->transposed, policy->adaptation.length, 1);
    FS_TAKE(arena, window->gradient, policy->adaptation.length, 1);
}

/* Always with acting's kernels: BLIS would allocate, and sum in another order. */
static fs_pass pass_on(const fs_window *window, const real *weights, real *gradient, bool replay)
{
    return (fs_pass){fs_kernels_for(window->policy->object.context), weights, window->transposed,
                     gradient, replay};
}

static void perceive(const fs_window *window, const fs_pass *pass, size_t steps)
{
    const fs_network *network = &window->policy->adaptation.network;
    const size_t state = network->lstm.size;
    for (size_t step = 0; step < steps; step++) {
        const fs_activations row = fs_activations_from(network, &window->rows, step);
        if (step > 0) {
            fs_copy(row.lstm.previous_hidden, row.lstm.hidden - state, state);
            fs_copy(row.lstm.previous_cell, row.lstm.cell - state, state);
        }
        fs_network_perceive(network, pass, &row, 1);
    }
}

static void perceive_backward(const fs_window *window, const fs_pass *pass, size_t steps)
{
    const fs_network *network = &window->policy->adaptation.network;
    const size_t state = network->lstm.size;
    for (size_t step = steps; step-- > 0;) {
        const fs_activations row = fs_activations_from(network, &window->rows, step);
        real *d_hidden = window->d_hidden + step * state;
        fs_lstm_backward_step(&network->lstm, pass, &row.lstm, d_hidden, window->d_cell, 1);
        if (step > 0)
            pass->kernels->add_scaled(d_hidden - state, 1, d_hidden, state);
    }
    fs_network_perceive_backward(network, pass, &window->rows, window->d_hidden, window->d_encoded,
                                 &window->vision, steps);
}

void fs_window_forward(const fs_window *window, const real *adapted, size_t steps, bool replay)
{
    const foresim_policy *policy = window->policy;
    const fs_network *network = &policy->adaptation.network;
    const fs_pass pass = pass_on(window, adapted, NULL, replay);
    const size_t head = policy->config.head_size;
    const size_t choices = policy->config.action_count;
    if (policy->config.adaptation == FORESIM_ADAPT_ALL)
        perceive(window, &pass, steps);
    fs_network_prime(network, &pass, &window->rows, 1);
    for (size_t step = 1; step < steps; step++)
        fs_copy(window->rows.head + step * head, window->rows.head, head);
    fs_network_decide(network, &pass, &window->rows, steps);
    for (size_t step = 0; step < steps; step++)
        fs_softmax(pass.kernels, window->rows.logits + step * choices,
                   window->allowed + step * choices, choices);
}

void fs_window_backward(const fs_window *window, const real *adapted, size_t steps, real *gradient)
{
    const foresim_policy *policy = window->policy;
    const fs_pass pass = pass_on(window, adapted, gradient, false);
    fs_parameters_transpose(&policy->adaptation.matrices, adapted, window->transposed);
    fs_network_decide_backward(&policy->adaptation.network, &pass, &window->rows, window->d_logits,
                               window->d_head, window->d_hidden, steps);
    if (policy->config.adaptation == FORESIM_ADAPT_ALL)
        perceive_backward(window, &pass, steps);
}

void fs_window_judge(const fs_window *window, const real *weights, bool replay)
{
    const foresim_policy *policy = window->policy;
    const size_t state = policy->config.state_size;
    const size_t choices = policy->config.action_count;
    for (size_t step = 0; step < policy->config.adaptation_steps; step++) {
        real *features = window->loss.values[0] + step * (state + choices);
        fs_copy(features, window->rows.lstm.hidden + step * state, state);
        fs_copy(features + state, window->rows.logits + step * choices, choices);
    }
    const fs_pass pass = pass_on(window, weights, NULL, replay);
    fs_learned_loss_forward(&policy->adaptation.loss, &pass, &window->loss);
}

void fs_window_judge_backward(const fs_window *window, const real *weights, real scale,
                              real *d_weights)
{
    const foresim_policy *policy = window->policy;
    const size_t state = policy->config.state_size;
    const size_t choices = policy->config.action_count;
    const fs_pass pass = pass_on(window, weights, d_weights, false);
    fs_learned_loss_backward(&policy->adaptation.loss, &pass, &window->loss, scale);
    for (size_t step = 0; step < policy->config.adaptation_steps; step++) {
        const real *d_features = window->loss.d_values[0] + step * (state + choices);
        const real *probabilities = window->rows.logits + step * choices;
        const real mean = pass.kernels->dot(probabilities, d_features + state, choices);
        fs_copy(window->d_hidden + step * state, d_features, state);
        for (size_t i = 0; i < choices; i++)
            window->d_logits[step * choices + i] =
                probabilities[i] * (d_features[state + i] - mean);
    }
    fs_zero(window->d_cell, state);
}

void fs_window_adapt(const fs_window *window, const real *weights, const real *from, real *to)
{
    const foresim_policy *policy = window->policy;
    const fs_adaptation *adaptation = &policy->adaptation;
    const size_t steps = policy->config.adaptation_steps;
    fs_window_forward(window, from, steps, false);
    fs_window_judge(window, weights, false);
    fs_window_judge_backward(window, weights, 1, NULL);
    fs_zero(window->gradient, adaptation->length);
    fs_window_backward(window, from, steps, window->gradient);
    if (to != from)
        fs_copy(to, from, adaptation->length);
    fs_kernels_for(policy->object.context)
        ->add_scaled(to, -*adaptation->rate, window->gradient, adaptation->length);
}

void fs_window_prime(const fs_window *window, const real *adapted, real *primed_head)
{
    const fs_pass pass = pass_on(window, adapted, NULL, false);
    fs_network_prime(&window->policy->adaptation.network, &pass, &window->rows, 1);
    fs_copy(primed_head, window->rows.head, window->policy->config.head_size);
}
