#include "train/policy/meta_gradient.h"

/* The difference's step, as a share of the weights' norm. It balances rounding and curvature. */
#define PROBE_DISTANCE (sizeof(real) == sizeof(float) ? 1e-3 : 1e-6)

typedef struct episode_pass {
    const fs_meta_gradient *meta;
    const fs_rollout *rollout;
    const fs_rollout_gradients *gradients;
    const fs_kernels *kernels;
    size_t episode, adaptations;
} episode_pass;

void fs_meta_gradient_lay_out(fs_meta_gradient *meta, const fs_rollout *rollout, fs_arena *arena)
{
    const foresim_policy_config *config = &rollout->policy->config;
    const size_t length = rollout->policy->adaptation.length;
    const size_t most = fs_adaptations_at(config, rollout->max_steps);
    if (most == 0)
        return;
    FS_TAKE(arena, meta->history, most - 1, length);
    FS_TAKE(arena, meta->d_adapted, 1, length);
    FS_TAKE(arena, meta->probes[0], 1, length);
    FS_TAKE(arena, meta->probes[1], 1, length);
    FS_TAKE(arena, meta->ends, rollout->max_steps / config->adaptation_steps + 1, 1);
}

/* The weights on which the episode ran its window number `window`. */
static const real *weights_in(const episode_pass *e, size_t window)
{
    const foresim_policy *policy = e->rollout->policy;
    if (window == 0)
        return policy->weights + policy->adaptation.start;
    if (window >= e->adaptations)
        return fs_savn_weights(fs_rollout_memory(e->rollout, e->episode).savn);
    return e->meta->history + (window - 1) * policy->adaptation.length;
}

static void find_windows(const episode_pass *e)
{
    const fs_rollout *rollout = e->rollout;
    const size_t steps = rollout->policy->config.adaptation_steps;
    const fs_rollout_episode *episode = &rollout->episodes[e->episode];
    size_t row = episode->last_row;
    for (size_t step = episode->rows; step-- > 0; row = rollout->rows[row].previous)
        if (step + 1 == episode->rows || (step + 1) % steps == 0)
            e->meta->ends[step / steps] = row;
}

static void recompute_history(const episode_pass *e)
{
    const foresim_policy *policy = e->rollout->policy;
    for (size_t window = 0; window + 1 < e->adaptations; window++) {
        fs_rollout_fill_window(e->rollout, e->meta->ends[window]);
        fs_inner_loop_adapt(&e->rollout->scratch.inner, policy->weights, weights_in(e, window),
                            e->meta->history + window * policy->adaptation.length);
    }
}

/* Give the window the outer loss's gradients. Those of its states are moved, not copied. */
static void take_gradients(const episode_pass *e, size_t row, size_t steps)
{
    const fs_inner_loop *inner = &e->rollout->scratch.inner;
    const size_t state = inner->policy->config.state_size;
    const size_t choices = inner->policy->config.action_count;
    fs_copy(inner->d_cell, e->gradients->d_cell + row * state, state);
    for (size_t step = steps; step-- > 0; row = e->rollout->rows[row].previous) {
        fs_copy(inner->d_logits + step * choices, e->gradients->d_logits + row * choices, choices);
        fs_copy(inner->d_hidden + step * state, e->gradients->d_hidden + row * state, state);
        fs_zero(e->gradients->d_hidden + row * state, state);
    }
}

/* Back through a window, and on to the states of the rollout that entered it. */
static void window_backward(const episode_pass *e, size_t index, size_t steps, const real *adapted)
{
    const fs_inner_loop *inner = &e->rollout->scratch.inner;
    const size_t state = inner->policy->config.state_size;
    fs_inner_loop_backward(inner, adapted, steps, e->meta->d_adapted);
    if (inner->policy->config.adaptation == FORESIM_ADAPT_HEAD) {
        size_t row = e->meta->ends[index];
        for (size_t step = steps; step-- > 0; row = e->rollout->rows[row].previous)
            e->kernels->add_scaled(e->gradients->d_hidden + row * state, 1,
                                   inner->d_hidden + step * state, state);
    } else if (index > 0) {
        const size_t before = e->meta->ends[index - 1] * state;
        e->kernels->add_scaled(e->gradients->d_hidden + before, 1, inner->d_hidden, state);
        e->kernels->add_scaled(e->gradients->d_cell + before, 1, inner->d_cell, state);
    }
}

/* Returns the multiple of v that lies between the weights and each probe; 0 if v is zero. */
static real place_probes(const episode_pass *e, const real *adapted)
{
    const size_t length = e->rollout->policy->adaptation.length;
    const real *v = e->meta->d_adapted;
    const double v_squared = (double)e->kernels->dot(v, v, length);
    if (v_squared == 0)
        return 0;
    const double squared = fmax((double)e->kernels->dot(adapted, adapted, length), 1);
    const real reach = (real)(PROBE_DISTANCE * sqrt(squared / v_squared));
    for (size_t side = 0; side < 2; side++) {
        fs_copy(e->meta->probes[side], adapted, length);
        e->kernels->add_scaled(e->meta->probes[side], side == 0 ? reach : -reach, v, length);
    }
    return reach;
}

/* Both probes replay the masks of the weights between them: a kink would swamp the difference. */
static void add_second_order(const episode_pass *e, size_t index, real reach)
{
    const fs_inner_loop *inner = &e->rollout->scratch.inner;
    const foresim_policy *policy = inner->policy;
    const size_t steps = policy->config.adaptation_steps;
    const real scale = *policy->adaptation.rate / (2 * reach);
    fs_inner_loop_loss(inner, policy->weights, false);
    /* d_x += -rate (dL/dx at w + reach v - dL/dx at w - reach v) / (2 reach) */
    for (size_t side = 0; side < 2; side++) {
        fs_inner_loop_forward(inner, e->meta->probes[side], steps, true);
        fs_inner_loop_loss(inner, policy->weights, true);
        fs_inner_loop_loss_backward(inner, policy->weights, side == 0 ? -scale : scale,
                                    e->gradients->d_weights);
        window_backward(e, index, steps, e->meta->probes[side]);
    }
}

static void episode_backward(const episode_pass *e, size_t window_count)
{
    const fs_meta_gradient *meta = e->meta;
    const fs_adaptation *adaptation = &e->rollout->policy->adaptation;
    find_windows(e);
    recompute_history(e);
    fs_zero(meta->d_adapted, adaptation->length);
    for (size_t index = window_count; index-- > 0;) {
        const real *adapted = weights_in(e, index);
        /* Here d_adapted is still the gradient of the weights that this window led to. */
        const real reach =
            index < e->adaptations && !meta->first_order ? place_probes(e, adapted) : 0;
        const size_t steps = fs_rollout_fill_window(e->rollout, meta->ends[index]);
        fs_inner_loop_forward(&e->rollout->scratch.inner, adapted, steps, false);
        if (index > 0) {
            take_gradients(e, meta->ends[index], steps);
            window_backward(e, index, steps, adapted);
        }
        if (reach != 0)
            add_second_order(e, index, reach);
    }
    e->kernels->add_scaled(e->gradients->d_weights + adaptation->start, 1, meta->d_adapted,
                           adaptation->length);
}

void fs_meta_gradient_backward(const fs_meta_gradient *meta, const fs_rollout *rollout,
                               const fs_rollout_gradients *gradients)
{
    const foresim_policy_config *config = &rollout->policy->config;
    const fs_kernels *kernels = fs_kernels_for(rollout->policy->object.context);
    for (size_t i = 0; i < rollout->episode_count; i++) {
        const size_t last_step = rollout->episodes[i].rows - 1;
        const size_t adaptations = fs_adaptations_at(config, last_step);
        if (adaptations > 0)
            episode_backward(&(episode_pass){meta, rollout, gradients, kernels, i, adaptations},
                             last_step / config->adaptation_steps + 1);
    }
}
