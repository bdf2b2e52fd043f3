#include "policy/inner_loop.h"

#include "base/invariant.h"
#include "nn/parameters.h"
#include "nn/softmax.h"

void fs_inner_loop_lay_out(fs_inner_loop *inner, const foresim_policy *policy, fs_arena *arena)
{
    const foresim_policy_config *config = &policy->config;
    *inner = (fs_inner_loop){.policy = policy};
    if (!policy->kind.adapts)
        return;
    const size_t steps = config->adaptation_steps;
    fs_activations_lay_out(&policy->network, &inner->rows, arena, steps);
    FS_TAKE(arena, inner->allowed, steps, config->action_count);
    fs_learned_loss_lay_out(&policy->adaptation.loss, &inner->loss, arena);
    FS_TAKE(arena, inner->d_logits, steps, config->action_count);
    FS_TAKE(arena, inner->d_head, steps, config->head_size);
    FS_TAKE(arena, inner->d_hidden, steps, config->state_size);
    FS_TAKE(arena, inner->d_encoded, steps, config->encoder_size);
    FS_TAKE(arena, inner->d_cell, 1, config->state_size);
    fs_convnet_lay_out_scratch(&policy->network.vision.net, &inner->vision, arena,
                               FS_CONVNET_GROUP);
    FS_TAKE(arena, inner->transposed, policy->adaptation.length, 1);
    FS_TAKE(arena, inner->gradient, policy->adaptation.length, 1);
}

/* Always with acting's kernels: BLIS would allocate, and sum in another order. */
static fs_pass pass_on(const fs_inner_loop *inner, const real *weights, real *gradient, bool replay)
{
    return (fs_pass){.kernels = fs_kernels_for(inner->policy->object.context),
                     .weights = weights,
                     .transposed = inner->transposed,
                     .gradient = gradient,
                     .replay = replay};
}

static void perceive(const fs_inner_loop *inner, const fs_pass *pass, size_t steps)
{
    const fs_network *network = &inner->policy->adaptation.network;
    const size_t state = network->lstm.size;
    for (size_t step = 0; step < steps; step++) {
        const fs_activations row = fs_activations_from(network, &inner->rows, step);
        if (step > 0) {
            fs_copy(row.lstm.previous_hidden, row.lstm.hidden - state, state);
            fs_copy(row.lstm.previous_cell, row.lstm.cell - state, state);
        }
        fs_network_perceive(network, pass, &row, 1);
    }
}

static void perceive_backward(const fs_inner_loop *inner, const fs_pass *pass, size_t steps)
{
    const fs_network *network = &inner->policy->adaptation.network;
    const size_t state = network->lstm.size;
    for (size_t step = steps; step-- > 0;) {
        const fs_activations row = fs_activations_from(network, &inner->rows, step);
        real *d_hidden = inner->d_hidden + step * state;
        fs_lstm_backward_step(&network->lstm, pass, &row.lstm, d_hidden, inner->d_cell, 1);
        if (step > 0)
            pass->kernels->add_scaled(d_hidden - state, 1, d_hidden, state);
    }
    fs_network_perceive_backward(network, pass, &inner->rows, inner->d_hidden, inner->d_encoded,
                                 &inner->vision, steps);
}

void fs_inner_loop_forward(const fs_inner_loop *inner, const real *adapted, size_t steps,
                           bool replay)
{
    const foresim_policy *policy = inner->policy;
    const fs_network *network = &policy->adaptation.network;
    const fs_pass pass = pass_on(inner, adapted, NULL, replay);
    const size_t head = policy->config.head_size;
    const size_t choices = policy->config.action_count;
    FS_ASSERT(steps >= 1 && steps <= policy->config.adaptation_steps);
    if (policy->config.adaptation == FORESIM_ADAPT_ALL)
        perceive(inner, &pass, steps);
    fs_network_prime(network, &pass, &inner->rows, 1);
    for (size_t step = 1; step < steps; step++)
        fs_copy(inner->rows.head + step * head, inner->rows.head, head);
    fs_network_decide(network, &pass, &inner->rows, steps);
    for (size_t step = 0; step < steps; step++)
        fs_softmax(pass.kernels, inner->rows.logits + step * choices,
                   inner->allowed + step * choices, choices);
}

void fs_inner_loop_backward(const fs_inner_loop *inner, const real *adapted, size_t steps,
                            real *gradient)
{
    const foresim_policy *policy = inner->policy;
    const fs_pass pass = pass_on(inner, adapted, gradient, false);
    fs_parameters_transpose(&policy->adaptation.matrices, adapted, inner->transposed);
    fs_network_decide_backward(&policy->adaptation.network, &pass, &inner->rows, inner->d_logits,
                               inner->d_head, inner->d_hidden, steps);
    if (policy->config.adaptation == FORESIM_ADAPT_ALL)
        perceive_backward(inner, &pass, steps);
}

void fs_inner_loop_loss(const fs_inner_loop *inner, const real *weights, bool replay)
{
    const foresim_policy *policy = inner->policy;
    const size_t state = policy->config.state_size;
    const size_t choices = policy->config.action_count;
    /* features[steps][state + choices] = [hidden state, action probabilities] */
    for (size_t step = 0; step < policy->config.adaptation_steps; step++) {
        real *features = inner->loss.values[0] + step * (state + choices);
        fs_copy(features, inner->rows.lstm.hidden + step * state, state);
        fs_copy(features + state, inner->rows.logits + step * choices, choices);
    }
    const fs_pass pass = pass_on(inner, weights, NULL, replay);
    fs_learned_loss_forward(&policy->adaptation.loss, &pass, &inner->loss);
}

void fs_inner_loop_loss_backward(const fs_inner_loop *inner, const real *weights, real scale,
                                 real *d_weights)
{
    const foresim_policy *policy = inner->policy;
    const size_t state = policy->config.state_size;
    const size_t choices = policy->config.action_count;
    const fs_pass pass = pass_on(inner, weights, d_weights, false);
    fs_learned_loss_backward(&policy->adaptation.loss, &pass, &inner->loss, scale);
    for (size_t step = 0; step < policy->config.adaptation_steps; step++) {
        const real *d_features = inner->loss.d_values[0] + step * (state + choices);
        const real *probabilities = inner->rows.logits + step * choices;
        const real mean = pass.kernels->dot(probabilities, d_features + state, choices);
        fs_copy(inner->d_hidden + step * state, d_features, state);
        /* Back through the softmax: d_logit[i] = p[i] (d_p[i] - p . d_p) */
        for (size_t i = 0; i < choices; i++)
            inner->d_logits[step * choices + i] = probabilities[i] * (d_features[state + i] - mean);
    }
    fs_zero(inner->d_cell, state);
}

void fs_inner_loop_adapt(const fs_inner_loop *inner, const real *weights, const real *from,
                         real *to)
{
    const foresim_policy *policy = inner->policy;
    const fs_adaptation *adaptation = &policy->adaptation;
    const size_t steps = policy->config.adaptation_steps;
    fs_inner_loop_forward(inner, from, steps, false);
    fs_inner_loop_loss(inner, weights, false);
    fs_inner_loop_loss_backward(inner, weights, 1, NULL);
    fs_zero(inner->gradient, adaptation->length);
    fs_inner_loop_backward(inner, from, steps, inner->gradient);
    if (to != from)
        fs_copy(to, from, adaptation->length);
    fs_kernels_for(policy->object.context)
        ->add_scaled(to, -*adaptation->rate, inner->gradient, adaptation->length);
}
