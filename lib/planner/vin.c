#include "planner/vin.h"

#include "grid/grid.h"
#include "nn/parameters.h"

enum {
    KERNEL_SIZE = FS_VIN_INPUTS * FS_TAPS
};

void fs_vin_declare(fs_vin *vin, fs_tensors *tensors)
{
    const size_t stencils[4] = {vin->channels, 1, 3, 3};
    vin->h_weight =
        fs_tensors_add(tensors, "h", ".weight", (size_t[4]){vin->features, FS_VIN_INPUTS, 3, 3})
            ->offset;
    vin->h_bias = fs_tensors_add(tensors, "h", ".bias", (size_t[4]){vin->features})->offset;
    vin->r_weight =
        fs_tensors_add(tensors, "r", ".weight", (size_t[4]){1, vin->features, 1, 1})->offset;
    vin->q_weight = fs_tensors_add(tensors, "q", ".weight", stencils)->offset;
    vin->w = fs_tensors_add(tensors, "w", "", stencils)->offset;
    vin->fc_weight =
        fs_tensors_add(tensors, "fc", ".weight", (size_t[4]){vin->moves, vin->channels})->offset;
}

void fs_vin_randomise(const fs_vin *vin, real *weights, fs_random *random)
{
    fs_randomise(weights, vin->fc_weight + vin->moves * vin->channels, 0.01, random);
}

/*
 * Channel m starts as Q(s, m) = R(s') + 0.95 V(s'), where move m leads to s'. From noise, channels
 * end up shared between moves, and training stalls there. The reward starts as noise either way.
 */
void fs_vin_add_move_prior(const fs_vin *vin, real *weights)
{
    for (size_t move = 0; move < fs_min(vin->moves, vin->channels); move++) {
        const fs_cell next = fs_cell_after((fs_cell){1, 1}, move);
        const size_t tap = move * FS_TAPS + (size_t)(3 * next.y + next.x);
        weights[vin->q_weight + tap] += 1;
        weights[vin->w + tap] += (real)0.95;
        weights[vin->fc_weight + move * vin->channels + move] += 1;
    }
}

void fs_vin_lay_out(const fs_vin *vin, fs_vin_memory *memory, fs_arena *arena, size_t width,
                    size_t height, bool training)
{
    const fs_planes *planes = &memory->planes;
    fs_planes_lay_out(&memory->planes, arena, width, height);
    memory->inputs = fs_planes_take(planes, arena, FS_VIN_INPUTS);
    memory->reward = fs_planes_take(planes, arena, 1);
    memory->first_q = fs_planes_take(planes, arena, vin->channels);
    memory->values = fs_planes_take(planes, arena, training ? vin->iterations : 2);
    memory->last_q = fs_planes_take(planes, arena, vin->channels);
    memory->logits = fs_planes_take(planes, arena, vin->moves);
    if (!training)
        return;
    memory->choices = fs_planes_take(planes, arena, vin->iterations);
    memory->d_q = fs_planes_take(planes, arena, vin->channels);
    memory->d_first_q = fs_planes_take(planes, arena, vin->channels);
    memory->d_plane = fs_planes_take(planes, arena, 1);
    memory->scratch = fs_planes_take(planes, arena, FS_TAPS);
}

fs_vin_reward fs_vin_fold(const fs_vin *vin, const real *weights)
{
    fs_vin_reward reward = {0};
    for (size_t feature = 0; feature < vin->features; feature++) {
        const real r = weights[vin->r_weight + feature];
        const real *h = weights + vin->h_weight + feature * KERNEL_SIZE;
        for (size_t i = 0; i < KERNEL_SIZE; i++)
            reward.kernel[i / FS_TAPS][i % FS_TAPS] += r * h[i];
        reward.bias += r * weights[vin->h_bias + feature];
    }
    return reward;
}

void fs_vin_unfold(const fs_vin *vin, const fs_pass *pass, const fs_vin_reward *d_reward)
{
    for (size_t feature = 0; feature < vin->features; feature++) {
        const size_t h = vin->h_weight + feature * KERNEL_SIZE;
        const real r = pass->weights[vin->r_weight + feature];
        real d_r = d_reward->bias * pass->weights[vin->h_bias + feature];
        for (size_t i = 0; i < KERNEL_SIZE; i++) {
            const real d = d_reward->kernel[i / FS_TAPS][i % FS_TAPS];
            pass->gradient[h + i] += d * r;
            d_r += d * pass->weights[h + i];
        }
        pass->gradient[vin->h_bias + feature] += d_reward->bias * r;
        pass->gradient[vin->r_weight + feature] += d_r;
    }
}

void fs_vin_set_map(const fs_vin_memory *memory, const uint8_t *obstacles, size_t height)
{
    const size_t stride = memory->planes.stride;
    const size_t width = stride - 1;
    real *restrict plane = memory->inputs;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            plane[y * stride + x] = (real)(obstacles[y * width + x] != 0);
}

void fs_vin_clear_goals(const fs_vin_memory *memory)
{
    fs_zero(memory->inputs + memory->planes.pitch, memory->planes.span);
}

void fs_vin_add_goal(const fs_vin_memory *memory, size_t x, size_t y)
{
    memory->inputs[memory->planes.pitch + y * memory->planes.stride + x] = FS_VIN_GOAL_REWARD;
}

void fs_vin_load_planes(const fs_vin_memory *memory, real *planes, const float *cells, size_t count,
                        size_t height)
{
    const size_t stride = memory->planes.stride;
    const size_t width = stride - 1;
    fs_zero(planes, count * memory->planes.pitch);
    for (size_t i = 0; i < count; i++)
        for (size_t y = 0; y < height; y++)
            fs_from_floats(planes + i * memory->planes.pitch + y * stride,
                           cells + (i * height + y) * width, width);
}

void fs_vin_store_planes(const fs_vin_memory *memory, float *cells, const real *planes,
                         size_t count, size_t height)
{
    const size_t stride = memory->planes.stride;
    const size_t width = stride - 1;
    for (size_t i = 0; i < count; i++)
        for (size_t y = 0; y < height; y++)
            fs_to_floats(cells + (i * height + y) * width,
                         planes + i * memory->planes.pitch + y * stride, width);
}

static real *value_plane(const fs_vin_memory *memory, size_t iteration)
{
    return memory->values + (memory->choices ? iteration : iteration % 2) * memory->planes.pitch;
}

static void compute_reward(const fs_kernels *kernels, const fs_vin_reward *reward,
                           const fs_vin_memory *memory)
{
    const fs_planes *planes = &memory->planes;
    for (size_t input = 0; input < FS_VIN_INPUTS; input++) {
        const fs_stencil stencil = {planes, memory->inputs + input * planes->pitch,
                                    reward->kernel[input], 1};
        kernels->stencil_forward(&stencil, input ? memory->reward : NULL, memory->reward);
    }
    const real bias = reward->bias;
    real *restrict plane = memory->reward;
    for (size_t cell = 0; cell < planes->span; cell++)
        plane[cell] = (plane[cell] + bias) * planes->inside[cell];
}

/* The value of one iteration: the largest channel of base + stencil. */
static void iterate(const fs_pass *pass, const fs_stencil *stencil, const real *base,
                    const fs_vin_memory *memory, size_t iteration)
{
    const fs_planes *planes = &memory->planes;
    real *value = value_plane(memory, iteration);
    real *choice = memory->choices ? memory->choices + iteration * planes->pitch : NULL;
    if (!choice || !pass->replay) {
        pass->kernels->stencil_max(stencil, base, value, choice);
        return;
    }
    pass->kernels->stencil_forward(stencil, base, memory->last_q);
    for (size_t cell = 0; cell < planes->span; cell++)
        value[cell] =
            memory->last_q[(size_t)choice[cell] * planes->pitch + cell] * planes->inside[cell];
}

void fs_vin_forward(const fs_vin *vin, const fs_pass *pass, const fs_vin_reward *reward,
                    const fs_vin_memory *memory)
{
    const fs_kernels *kernels = pass->kernels;
    const fs_planes *planes = &memory->planes;
    compute_reward(kernels, reward, memory);

    fs_stencil stencil = {planes, memory->reward, pass->weights + vin->q_weight, vin->channels};
    kernels->stencil_forward(&stencil, NULL, memory->first_q);
    iterate(pass, &stencil, NULL, memory, 0);

    stencil.weights = pass->weights + vin->w;
    for (size_t iteration = 1; iteration < vin->iterations; iteration++) {
        stencil.input = value_plane(memory, iteration - 1);
        iterate(pass, &stencil, memory->first_q, memory, iteration);
    }
    stencil.input = value_plane(memory, vin->iterations - 1);
    kernels->stencil_forward(&stencil, memory->first_q, memory->last_q);

    fs_zero(memory->logits, vin->moves * planes->pitch);
    kernels->multiply(&(fs_product){vin->moves, planes->span, vin->channels,
                                    pass->weights + vin->fc_weight, vin->channels, 1,
                                    memory->last_q, planes->pitch, memory->logits, planes->pitch});
}

/* From the logits' gradient to that of the last Q. */
static void head_backward(const fs_vin *vin, const fs_pass *pass, const fs_vin_memory *memory)
{
    const fs_planes *planes = &memory->planes;
    for (size_t move = 0; move < vin->moves; move++)
        for (size_t channel = 0; channel < vin->channels; channel++)
            pass->gradient[vin->fc_weight + move * vin->channels + channel] +=
                pass->kernels->dot(memory->logits + move * planes->pitch,
                                   memory->last_q + channel * planes->pitch, planes->span);

    fs_zero(memory->d_q, vin->channels * planes->pitch);
    pass->kernels->multiply(
        &(fs_product){vin->channels, planes->span, vin->moves, pass->weights + vin->fc_weight, 1,
                      vin->channels, memory->logits, planes->pitch, memory->d_q, planes->pitch});
}

void fs_vin_backward(const fs_vin *vin, const fs_pass *pass, const fs_vin_memory *memory,
                     fs_vin_reward *d_reward)
{
    const fs_kernels *kernels = pass->kernels;
    const fs_planes *planes = &memory->planes;
    head_backward(vin, pass, memory);
    fs_copy(memory->d_first_q, memory->d_q, vin->channels * planes->pitch);

    fs_stencil stencil = {planes, NULL, pass->weights + vin->w, vin->channels};
    for (size_t iteration = vin->iterations; iteration-- > 0;) {
        stencil.input = value_plane(memory, iteration);
        kernels->stencil_weight_gradient(&stencil, memory->d_q, pass->gradient + vin->w);
        kernels->stencil_input_gradient(&stencil, memory->d_q, memory->d_plane, memory->scratch);
        kernels->stencil_route(&stencil, memory->choices + iteration * planes->pitch,
                               memory->d_plane, memory->d_q, memory->d_first_q);
    }

    stencil = (fs_stencil){planes, memory->reward, pass->weights + vin->q_weight, vin->channels};
    kernels->stencil_weight_gradient(&stencil, memory->d_first_q, pass->gradient + vin->q_weight);
    kernels->stencil_input_gradient(&stencil, memory->d_first_q, memory->d_plane, memory->scratch);

    for (size_t input = 0; input < FS_VIN_INPUTS; input++) {
        stencil = (fs_stencil){planes, memory->inputs + input * planes->pitch, NULL, 1};
        kernels->stencil_weight_gradient(&stencil, memory->d_plane, d_reward->kernel[input]);
    }
    d_reward->bias += kernels->dot(memory->d_plane, planes->inside, planes->span);
}

const real *fs_vin_input_gradient(const fs_pass *pass, const fs_vin_reward *reward,
                                  const fs_vin_memory *memory, size_t input)
{
    /* The backward pass left the reward's gradient in d_plane, and is done with d_q. */
    const fs_stencil stencil = {&memory->planes, NULL, reward->kernel[input], 1};
    pass->kernels->stencil_input_gradient(&stencil, memory->d_plane, memory->d_q, memory->scratch);
    return memory->d_q;
}
