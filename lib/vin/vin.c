#include "vin/vin.h"

#include "base/invariant.h"
#include "nn/parameters.h"

#define QUARTER ((real)0.25) /* A coarse cell is the mean of four fine ones. */
#define FIRST_DEVIATION 0.01 /* Of the initial weights, as in the paper. */

void fs_vin_declare(fs_vin *vin, fs_tensors *tensors)
{
    fs_level_declare(&vin->fine, tensors, "");
    if (vin->fine.has_guide)
        fs_level_declare(&vin->coarse, tensors, "coarse.");
    vin->fc_weight =
        fs_tensors_add(tensors, "fc", ".weight", (size_t[4]){vin->moves, vin->fine.channels})
            ->offset;
}

void fs_vin_randomise(const fs_vin *vin, real *weights, fs_random *random)
{
    fs_randomise(weights, fs_vin_weight_count(vin), FIRST_DEVIATION, random);
    /* Noise in u could add up to a gain above 1, which K iterations would raise to a power. */
    if (vin->fine.has_transitions)
        fs_zero(weights + vin->fine.u, vin->fine.channels * FS_TAPS * FS_TAPS);
}

void fs_vin_add_move_prior(const fs_vin *vin, real *weights)
{
    fs_level_add_move_prior(&vin->fine, weights, vin->moves);
    if (vin->fine.has_guide)
        fs_level_add_move_prior(&vin->coarse, weights, vin->moves);
    for (size_t move = 0; move < fs_min(vin->moves, vin->fine.channels); move++)
        weights[vin->fc_weight + move * vin->fine.channels + move] += 1;
}

void fs_vin_lay_out(const fs_vin *vin, fs_vin_memory *memory, fs_arena *arena, size_t width,
                    size_t height, bool training)
{
    fs_level_lay_out(&vin->fine, &memory->fine, arena, width, height, training);
    if (vin->fine.has_guide)
        fs_level_lay_out(&vin->coarse, &memory->coarse, arena, (width + 1) / 2, (height + 1) / 2,
                         training);
    memory->logits = fs_planes_take(&memory->fine.planes, arena, vin->moves);
}

fs_vin_rewards fs_vin_fold(const fs_vin *vin, const real *weights)
{
    fs_vin_rewards rewards = {.fine = fs_level_fold(&vin->fine, weights)};
    if (vin->fine.has_guide)
        rewards.coarse = fs_level_fold(&vin->coarse, weights);
    return rewards;
}

void fs_vin_unfold(const fs_vin *vin, const fs_pass *pass, const fs_vin_rewards *d_rewards)
{
    fs_level_unfold(&vin->fine, pass, &d_rewards->fine);
    if (vin->fine.has_guide)
        fs_level_unfold(&vin->coarse, pass, &d_rewards->coarse);
}

static void shift_offsets(fs_vin_level *level, size_t by)
{
    level->q_weight -= by;
    level->w -= by;
    level->guide -= level->has_guide ? by : 0;
    level->u -= level->has_transitions ? by : 0;
}

fs_vin fs_vin_on_unfolded(const fs_vin *vin)
{
    const size_t first = fs_vin_first_unfolded(vin);
    fs_vin shifted = *vin;
    shift_offsets(&shifted.fine, first);
    if (vin->fine.has_guide)
        shift_offsets(&shifted.coarse, first);
    shifted.fc_weight -= first;
    return shifted;
}

void fs_vin_set_map(const fs_vin_memory *memory, const uint8_t *obstacles)
{
    const size_t stride = memory->fine.planes.stride;
    const size_t width = stride - 1;
    real *restrict plane = memory->fine.inputs;
    for (size_t y = 0; y < memory->fine.planes.height; y++)
        for (size_t x = 0; x < width; x++)
            plane[y * stride + x] = (real)(obstacles[y * width + x] != 0);
}

void fs_vin_clear_goals(const fs_vin_memory *memory)
{
    fs_zero(memory->fine.inputs + memory->fine.planes.pitch, memory->fine.planes.span);
}

void fs_vin_add_goal(const fs_vin_memory *memory, size_t x, size_t y)
{
    const fs_planes *planes = &memory->fine.planes;
    FS_ASSERT(x < planes->stride - 1 && y < planes->height);
    memory->fine.inputs[planes->pitch + y * planes->stride + x] = FS_VIN_GOAL_REWARD;
}

/* Set each coarse cell to `scale` times the sum of its fine ones. */
static void shrink(const fs_vin_memory *memory, const real *fine, real scale, real *coarse)
{
    const fs_planes *from = &memory->fine.planes;
    const fs_planes *to = &memory->coarse.planes;
    fs_zero(coarse, to->span);
    for (size_t y = 0; y < from->height; y++)
        for (size_t x = 0; x + 1 < from->stride; x++)
            coarse[y / 2 * to->stride + x / 2] += scale * fine[y * from->stride + x];
}

/* Add `scale` times each coarse cell to its fine ones. */
static void spread(const fs_vin_memory *memory, const real *coarse, real scale, real *fine)
{
    const fs_planes *from = &memory->coarse.planes;
    const fs_planes *to = &memory->fine.planes;
    for (size_t y = 0; y < to->height; y++)
        for (size_t x = 0; x + 1 < to->stride; x++)
            fine[y * to->stride + x] += scale * coarse[y / 2 * from->stride + x / 2];
}

static void find_guide(const fs_vin *vin, const fs_pass *pass, const fs_vin_reward *reward,
                       const fs_vin_memory *memory)
{
    const fs_level_memory *fine = &memory->fine;
    const fs_level_memory *coarse = &memory->coarse;
    for (size_t input = 0; input < FS_VIN_INPUTS; input++)
        shrink(memory, fine->inputs + input * fine->planes.pitch, QUARTER,
               coarse->inputs + input * coarse->planes.pitch);
    fs_level_forward(&vin->coarse, pass, reward, coarse);
    fs_zero(fine->guide, fine->planes.span);
    spread(memory, fs_level_value(&vin->coarse, coarse), 1, fine->guide);
}

void fs_vin_forward(const fs_vin *vin, const fs_pass *pass, const fs_vin_rewards *rewards,
                    const fs_vin_memory *memory)
{
    const fs_planes *planes = &memory->fine.planes;
    const size_t channels = vin->fine.channels;
    if (vin->fine.has_guide)
        find_guide(vin, pass, &rewards->coarse, memory);
    fs_level_forward(&vin->fine, pass, &rewards->fine, &memory->fine);
    fs_level_look_ahead(&vin->fine, pass, &memory->fine);

    fs_zero(memory->logits, vin->moves * planes->pitch);
    /* logits[moves][span] += fc[moves][channels] Q[channels][span] */
    const fs_product product = {
        .m = vin->moves,
        .n = planes->span,
        .k = channels,
        .a = pass->weights + vin->fc_weight,
        .a_row = channels,
        .a_column = 1,
        .b = memory->fine.q,
        .b_row = planes->pitch,
        .c = memory->logits,
        .c_row = planes->pitch,
    };
    pass->kernels->multiply(&product);
}

/* From the logits' gradient to that of the last Q. */
static void head_backward(const fs_vin *vin, const fs_pass *pass, const fs_vin_memory *memory)
{
    const fs_level_memory *fine = &memory->fine;
    const fs_planes *planes = &fine->planes;
    const size_t channels = vin->fine.channels;
    for (size_t move = 0; move < vin->moves; move++)
        for (size_t channel = 0; channel < channels; channel++)
            pass->gradient[vin->fc_weight + move * channels + channel] +=
                pass->kernels->dot(memory->logits + move * planes->pitch,
                                   fine->q + channel * planes->pitch, planes->span);

    fs_zero(fine->d_q, channels * planes->pitch);
    /* d_Q[channels][span] += fc'[channels][moves] d_logits[moves][span] */
    const fs_product product = {
        .m = channels,
        .n = planes->span,
        .k = vin->moves,
        .a = pass->weights + vin->fc_weight,
        .a_row = 1,
        .a_column = channels,
        .b = memory->logits,
        .b_row = planes->pitch,
        .c = fine->d_q,
        .c_row = planes->pitch,
    };
    pass->kernels->multiply(&product);
}

void fs_vin_backward(const fs_vin *vin, const fs_pass *pass, const fs_vin_memory *memory,
                     fs_vin_rewards *d_rewards)
{
    head_backward(vin, pass, memory);
    fs_level_backward(&vin->fine, pass, &memory->fine, true, &d_rewards->fine);
    if (!vin->fine.has_guide)
        return;
    shrink(memory, memory->fine.d_value, 1, memory->coarse.d_value);
    fs_level_backward(&vin->coarse, pass, &memory->coarse, false, &d_rewards->coarse);
}

const real *fs_vin_input_gradient(const fs_vin *vin, const fs_pass *pass,
                                  const fs_vin_rewards *rewards, const fs_vin_memory *memory,
                                  size_t input)
{
    real *d_input = fs_level_input_gradient(&vin->fine, pass, &rewards->fine, &memory->fine, input);
    if (vin->fine.has_guide)
        spread(
            memory,
            fs_level_input_gradient(&vin->coarse, pass, &rewards->coarse, &memory->coarse, input),
            QUARTER, d_input);
    return d_input;
}
