#include "vin/level.h"

#include "base/invariant.h"
#include "geometry/grid.h"

#define PRIOR_DISCOUNT ((real)0.95)

enum {
    KERNEL_SIZE = FS_VIN_INPUTS * FS_TAPS
};

void fs_level_declare(fs_vin_level *level, fs_tensors *tensors, const char *prefix)
{
    const size_t features = level->features;
    const size_t stencils[4] = {level->channels, 1, 3, 3};
    level->h_weight =
        fs_tensors_add(tensors, prefix, "h.weight", (size_t[4]){features, FS_VIN_INPUTS, 3, 3})
            ->offset;
    level->h_bias = fs_tensors_add(tensors, prefix, "h.bias", (size_t[4]){features})->offset;
    level->r_weight =
        fs_tensors_add(tensors, prefix, "r.weight", (size_t[4]){1, features, 1, 1})->offset;
    level->q_weight = fs_tensors_add(tensors, prefix, "q.weight", stencils)->offset;
    level->w = fs_tensors_add(tensors, prefix, "w", stencils)->offset;
    if (level->has_guide)
        level->guide = fs_tensors_add(tensors, prefix, "guide.weight", stencils)->offset;
    if (level->has_transitions)
        level->u = fs_tensors_add(tensors, prefix, "u.weight",
                                  (size_t[4]){level->channels * FS_TAPS, 1, 3, 3})
                       ->offset;
}

/*
 * Channel m starts as Q(s, m) = R(s') + discount V(s'), where move m leads to s'. From noise,
 * channels end up shared between moves, and training stalls there. The reward starts as noise
 * either way.
 */
void fs_level_add_move_prior(const fs_vin_level *level, real *weights, size_t moves)
{
    for (size_t move = 0; move < fs_min(moves, level->channels); move++) {
        const fs_cell next = fs_cell_after((fs_cell){1, 1}, move);
        const size_t tap = move * FS_TAPS + (size_t)(3 * next.y + next.x);
        weights[level->q_weight + tap] += 1;
        weights[level->w + tap] += PRIOR_DISCOUNT;
    }
}

void fs_level_lay_out(const fs_vin_level *level, fs_level_memory *memory, fs_arena *arena,
                      size_t width, size_t height, bool training)
{
    const fs_planes *planes = &memory->planes;
    const size_t transitions = level->has_transitions ? level->channels * FS_TAPS : 0;
    fs_planes_lay_out(&memory->planes, arena, width, height);
    memory->inputs = fs_planes_take(planes, arena, FS_VIN_INPUTS);
    memory->guide = fs_planes_take(planes, arena, level->has_guide);
    memory->reward = fs_planes_take(planes, arena, 1);
    memory->transitions = fs_planes_take(planes, arena, transitions);
    memory->first_q = fs_planes_take(planes, arena, level->channels);
    memory->values = fs_planes_take(planes, arena, training ? level->iterations : 2);
    memory->q = fs_planes_take(planes, arena, level->channels);
    if (!training)
        return;
    memory->choices = fs_planes_take(planes, arena, level->iterations);
    memory->d_q = fs_planes_take(planes, arena, level->channels);
    memory->d_value = fs_planes_take(planes, arena, 1);
    memory->d_first_q = fs_planes_take(planes, arena, level->channels);
    memory->d_transitions = fs_planes_take(planes, arena, transitions);
    memory->d_reward = fs_planes_take(planes, arena, 1);
    memory->scratch = fs_planes_take(planes, arena, FS_TAPS);
}

/* kernel = the sum over features f of r[f] h[f], and bias = the sum of r[f] h_bias[f]. */
fs_vin_reward fs_level_fold(const fs_vin_level *level, const real *weights)
{
    fs_vin_reward reward = {0};
    for (size_t feature = 0; feature < level->features; feature++) {
        const real r = weights[level->r_weight + feature];
        const real *h = weights + level->h_weight + feature * KERNEL_SIZE;
        for (size_t input = 0; input < FS_VIN_INPUTS; input++)
            for (size_t tap = 0; tap < FS_TAPS; tap++)
                reward.kernel[input][tap] += r * h[input * FS_TAPS + tap];
        reward.bias += r * weights[level->h_bias + feature];
    }
    return reward;
}

void fs_level_unfold(const fs_vin_level *level, const fs_pass *pass, const fs_vin_reward *d_reward)
{
    for (size_t feature = 0; feature < level->features; feature++) {
        const size_t h = level->h_weight + feature * KERNEL_SIZE;
        const real r = pass->weights[level->r_weight + feature];
        real d_r = d_reward->bias * pass->weights[level->h_bias + feature];
        for (size_t i = 0; i < KERNEL_SIZE; i++) {
            const real d = d_reward->kernel[i / FS_TAPS][i % FS_TAPS];
            pass->gradient[h + i] += d * r;
            d_r += d * pass->weights[h + i];
        }
        pass->gradient[level->h_bias + feature] += d_reward->bias * r;
        pass->gradient[level->r_weight + feature] += d_r;
    }
}

static real *value_plane(const fs_level_memory *memory, size_t iteration)
{
    return memory->values + (memory->choices ? iteration : iteration % 2) * memory->planes.pitch;
}

const real *fs_level_value(const fs_vin_level *level, const fs_level_memory *memory)
{
    return value_plane(memory, level->iterations - 1);
}

static fs_stencil stencil_of(const fs_vin_level *level, const fs_pass *pass,
                             const fs_level_memory *memory, const real *input, size_t offset)
{
    return (fs_stencil){
        .planes = &memory->planes,
        .input = input,
        .weights = pass->weights + offset,
        .channels = level->channels,
    };
}

static fs_stencil transition_stencil(const fs_vin_level *level, const fs_pass *pass,
                                     const fs_level_memory *memory)
{
    return (fs_stencil){
        .planes = &memory->planes,
        .input = memory->inputs,
        .weights = pass->weights + level->u,
        .channels = level->channels * FS_TAPS,
    };
}

static void compute_reward(const fs_kernels *kernels, const fs_vin_reward *reward,
                           const fs_level_memory *memory)
{
    const fs_planes *planes = &memory->planes;
    for (size_t input = 0; input < FS_VIN_INPUTS; input++) {
        const fs_stencil stencil = {
            .planes = planes,
            .input = memory->inputs + input * planes->pitch,
            .weights = reward->kernel[input],
            .channels = 1,
        };
        kernels->stencil_forward(&stencil, input ? memory->reward : NULL, memory->reward);
    }
    const real bias = reward->bias;
    real *restrict plane = memory->reward;
    for (size_t cell = 0; cell < planes->span; cell++)
        plane[cell] = (plane[cell] + bias) * planes->inside[cell];
}

/* The value of one iteration: the largest channel of base + stencil. */
static void iterate(const fs_pass *pass, const fs_stencil *stencil, const real *base,
                    const fs_level_memory *memory, size_t iteration)
{
    const fs_planes *planes = &memory->planes;
    real *value = value_plane(memory, iteration);
    real *choice = memory->choices ? memory->choices + iteration * planes->pitch : NULL;
    if (!choice || !pass->replay) {
        pass->kernels->stencil_max(stencil, base, value, choice);
        return;
    }
    pass->kernels->stencil_forward(stencil, base, memory->q);
    for (size_t cell = 0; cell < planes->height * planes->stride; cell++)
        value[cell] = memory->q[(size_t)choice[cell] * planes->pitch + cell] * planes->inside[cell];
}

/* All of Q but w * V. */
static const real *base_for(const fs_vin_level *level, const fs_pass *pass,
                            const fs_level_memory *memory, const real *value)
{
    if (!level->has_transitions)
        return memory->first_q;
    const fs_stencil local = {
        .planes = &memory->planes,
        .input = value,
        .weights = memory->transitions,
        .channels = level->channels,
    };
    pass->kernels->local_forward(&local, memory->first_q, memory->q);
    return memory->q;
}

void fs_level_forward(const fs_vin_level *level, const fs_pass *pass, const fs_vin_reward *reward,
                      const fs_level_memory *memory)
{
    const fs_kernels *kernels = pass->kernels;
    compute_reward(kernels, reward, memory);
    if (level->has_transitions) {
        const fs_stencil stencil = transition_stencil(level, pass, memory);
        kernels->stencil_forward(&stencil, NULL, memory->transitions);
    }
    if (level->has_guide) {
        const fs_stencil stencil = stencil_of(level, pass, memory, memory->guide, level->guide);
        kernels->stencil_forward(&stencil, NULL, memory->first_q);
    }

    /* Q0 = q * R + guide * G, and the first V is its largest channel. */
    const real *guidance = level->has_guide ? memory->first_q : NULL;
    fs_stencil stencil = stencil_of(level, pass, memory, memory->reward, level->q_weight);
    kernels->stencil_forward(&stencil, guidance, memory->first_q);
    stencil.input = NULL; /* Nothing is added to Q0. */
    iterate(pass, &stencil, memory->first_q, memory, 0);

    /* V = the largest channel of Q0 + (w + u * obstacles) * V */
    for (size_t iteration = 1; iteration < level->iterations; iteration++) {
        stencil = stencil_of(level, pass, memory, value_plane(memory, iteration - 1), level->w);
        iterate(pass, &stencil, base_for(level, pass, memory, stencil.input), memory, iteration);
    }
}

void fs_level_look_ahead(const fs_vin_level *level, const fs_pass *pass,
                         const fs_level_memory *memory)
{
    const real *value = fs_level_value(level, memory);
    const fs_stencil stencil = stencil_of(level, pass, memory, value, level->w);
    pass->kernels->stencil_forward(&stencil, base_for(level, pass, memory, value), memory->q);
}

/* Adds to the gradient at `offset`, and sets `d_input`. */
static void stencil_backward(const fs_vin_level *level, const fs_pass *pass,
                             const fs_level_memory *memory, const real *input, size_t offset,
                             const real *d_output, real *d_input)
{
    const fs_stencil stencil = stencil_of(level, pass, memory, input, offset);
    pass->kernels->stencil_weight_gradient(&stencil, d_output, pass->gradient + offset);
    pass->kernels->stencil_input_gradient(&stencil, d_output, d_input, memory->scratch);
}

/* From `d_q` to the gradient of the value that it was made from. */
static void step_back(const fs_vin_level *level, const fs_pass *pass, const fs_level_memory *memory,
                      const real *value)
{
    stencil_backward(level, pass, memory, value, level->w, memory->d_q, memory->d_value);
    if (!level->has_transitions)
        return;
    const fs_stencil local = {
        .planes = &memory->planes,
        .input = value,
        .weights = memory->transitions,
        .channels = level->channels,
    };
    pass->kernels->local_backward(&local, memory->d_q, memory->d_transitions, memory->d_value);
}

void fs_level_backward(const fs_vin_level *level, const fs_pass *pass,
                       const fs_level_memory *memory, bool looked_ahead, fs_vin_reward *d_reward)
{
    const fs_kernels *kernels = pass->kernels;
    const fs_planes *planes = &memory->planes;
    FS_ASSERT(memory->choices); /* The memory was laid out for training. */
    const size_t q_size = level->channels * planes->pitch;
    if (level->has_transitions)
        fs_zero(memory->d_transitions, FS_TAPS * q_size);
    if (looked_ahead)
        fs_copy(memory->d_first_q, memory->d_q, q_size);
    else
        fs_zero(memory->d_first_q, q_size);

    fs_stencil stencil = {
        .planes = planes,
        .channels = level->channels,
    };
    /* Back through the iterations. Each d_V goes to the channel that won, and so to Q0 as well. */
    for (size_t iteration = level->iterations; iteration-- > 0;) {
        if (looked_ahead || iteration + 1 < level->iterations)
            step_back(level, pass, memory, value_plane(memory, iteration));
        kernels->stencil_route(&stencil, memory->choices + iteration * planes->pitch,
                               memory->d_value, memory->d_q, memory->d_first_q);
    }

    stencil_backward(level, pass, memory, memory->reward, level->q_weight, memory->d_first_q,
                     memory->d_reward);
    if (level->has_guide)
        stencil_backward(level, pass, memory, memory->guide, level->guide, memory->d_first_q,
                         memory->d_value);
    if (level->has_transitions) {
        stencil = transition_stencil(level, pass, memory);
        kernels->stencil_weight_gradient(&stencil, memory->d_transitions,
                                         pass->gradient + level->u);
    }
    for (size_t input = 0; input < FS_VIN_INPUTS; input++) {
        stencil = (fs_stencil){
            .planes = planes,
            .input = memory->inputs + input * planes->pitch,
            .channels = 1,
        };
        kernels->stencil_weight_gradient(&stencil, memory->d_reward, d_reward->kernel[input]);
    }
    d_reward->bias += kernels->dot(memory->d_reward, planes->inside, planes->span);
}

/* Uses `d_q` and `d_value` as scratch, since the backward pass has finished with them. */
real *fs_level_input_gradient(const fs_vin_level *level, const fs_pass *pass,
                              const fs_vin_reward *reward, const fs_level_memory *memory,
                              size_t input)
{
    const fs_kernels *kernels = pass->kernels;
    fs_stencil stencil = {
        .planes = &memory->planes,
        .weights = reward->kernel[input],
        .channels = 1,
    };
    kernels->stencil_input_gradient(&stencil, memory->d_reward, memory->d_q, memory->scratch);
    if (level->has_transitions && input == 0) {
        stencil = transition_stencil(level, pass, memory);
        kernels->stencil_input_gradient(&stencil, memory->d_transitions, memory->d_value,
                                        memory->scratch);
        kernels->add_scaled(memory->d_q, 1, memory->d_value, memory->planes.span);
    }
    return memory->d_q;
}
