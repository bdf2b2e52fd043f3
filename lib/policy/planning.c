#include "policy/planning.h"

#include "base/status.h"
#include "geometry/grid.h"
#include "nn/parameters.h"

#include <inttypes.h>

enum {
    FEATURES = 32, /* They are multiplied out for each plan, so fewer than a planner's 150. */
    POSITION_SIZE = 2,
    MAX_PATCH = 31
};

/* Of the VIN's first random weights, which must not drown the move prior. */
#define FIRST_WEIGHT_SCALE 0.01

foresim_status fs_planning_check(const foresim_policy_config *config, bool is_trained)
{
    FS_REQUIRE_FIELD(config, vin_iterations, 0, 4096);
    FS_REQUIRE_FIELD(config, vin_channels, 1, 256);
    FS_REQUIRE_FIELD(config, patch_size, 0, MAX_PATCH);
    if (config->patch_size % 2 == 0 && config->patch_size > 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "patch_size is %" PRIu32 ", expected 0 or odd",
                       config->patch_size);
    const uint64_t position_end =
        (uint64_t)config->image_width * config->image_height * config->image_channels +
        POSITION_SIZE;
    if (config->image_channels < FS_VIN_INPUTS || config->observation_size < position_end)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "a VIN needs an image of two channels or more, and a position after it");
    const uint64_t needed = position_end + config->goal_size;
    if (config->observation_size < needed && !is_trained)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "observation_size is %" PRIu32 ", expected at least %" PRIu64
                       " to hold the image, the VIN's position and the goal",
                       config->observation_size, needed);
    return FORESIM_OK;
}

void fs_planning_describe(const foresim_policy_config *config, fs_model *model)
{
    fs_model_add_number(model, "vin_iterations", config->vin_iterations);
    fs_model_add_number(model, "vin_channels", config->vin_channels);
    fs_model_add_number(model, "patch_size", config->patch_size);
}

foresim_status fs_planning_read(const foresim_archive *archive, foresim_policy_config *config)
{
    FS_TRY(fs_model_read_optional(archive, "vin_iterations", &config->vin_iterations));
    FS_TRY(fs_model_read_optional(archive, "vin_channels", &config->vin_channels));
    return fs_model_read_optional(archive, "patch_size", &config->patch_size);
}

fs_planning fs_planning_declare(fs_tensors *tensors, const foresim_policy_config *config)
{

    fs_planning planning = {
        .width = config->image_width,
        .height = config->image_height,
        .image_channels = config->image_channels,
        .level = {.features = FEATURES,
                  .channels = config->vin_channels,
                  .iterations = config->vin_iterations},
        .patch = config->patch_size,
    };
    fs_level_declare(&planning.level, tensors, "vin.");
    const size_t attended = planning.patch ? planning.patch * planning.patch : config->vin_channels;
    planning.projection =
        fs_matrix_declare(tensors, "encoder", ".plan", attended, config->encoder_size);
    return planning;
}

void fs_planning_randomise(const fs_planning *planning, real *weights, size_t actions,
                           fs_random *random)
{
    const fs_vin_level *level = &planning->level;
    if (level->iterations == 0)
        return;
    fs_randomise(weights + level->h_weight, planning->projection.offset - level->h_weight,
                 FIRST_WEIGHT_SCALE, random);
    fs_level_add_move_prior(level, weights,
                            planning->patch ? FS_MAX_MOVES : fs_min(actions, FS_MAX_MOVES));
    fs_matrix_randomise(&planning->projection, weights, 1, random);
}

void fs_planning_lay_out(const fs_planning *planning, fs_level_memory *memory, fs_arena *arena,
                         bool training)
{
    *memory = (fs_level_memory){0};
    if (planning->level.iterations > 0)
        fs_level_lay_out(&planning->level, memory, arena, planning->width, planning->height,
                         training);
}

static size_t area_of(const fs_planning *planning)
{
    return planning->width * planning->height;
}

static bool shows_map(const fs_planning *planning, const real *image, const real *map, size_t step)
{
    bool differs = false;
    for (size_t cell = 0; cell < area_of(planning); cell++, map += step) {
        const real *pixel = image + cell * planning->image_channels;
        differs |= (pixel[0] != map[0]) | (pixel[1] != map[1]);
    }
    return !differs;
}

bool fs_same_map(const fs_planning *planning, const real *observation, const real *other)
{
    return shows_map(planning, observation, other, planning->image_channels);
}

static int32_t nearest_cell(real share, size_t side)
{
    return (int32_t)(fmin(fmax((double)share, 0), 1) * (double)(side - 1) + 0.5);
}

static fs_cell agents_cell(const fs_planning *planning, const real *observation)
{
    const real *position = observation + area_of(planning) * planning->image_channels;
    return (fs_cell){nearest_cell(position[0], planning->width),
                     nearest_cell(position[1], planning->height)};
}

/* The cell under an entry of the patch. One that is off the map gives way to the centre. */
static fs_cell patch_cell(const fs_planning *planning, fs_cell centre, size_t entry)
{
    const int32_t side = (int32_t)planning->patch;
    const fs_cell cell = {centre.x + (int32_t)entry % side - side / 2,
                          centre.y + (int32_t)entry / side - side / 2};
    return (size_t)cell.x < planning->width && (size_t)cell.y < planning->height ? cell : centre;
}

static size_t index_of(fs_cell cell, size_t stride)
{
    return (size_t)cell.y * stride + (size_t)cell.x;
}

/*
 * Run value iteration, and return the planes that the policy attends to: V, or else Q. Many maps
 * share `memory`, so it holds no argmaxes that a pass could replay.
 */
static const real *plan(const fs_planning *planning, fs_pass pass, const fs_level_memory *memory,
                        const real *image)
{
    const fs_planes *planes = &memory->planes;
    for (size_t y = 0; y < planning->height; y++)
        for (size_t x = 0; x < planning->width; x++, image += planning->image_channels) {
            memory->inputs[y * planes->stride + x] = image[0];
            memory->inputs[planes->pitch + y * planes->stride + x] = FS_VIN_GOAL_REWARD * image[1];
        }
    pass.replay = false;
    const fs_vin_reward reward = fs_level_fold(&planning->level, pass.weights);
    fs_level_forward(&planning->level, &pass, &reward, memory);
    if (planning->patch)
        return fs_level_value(&planning->level, memory);
    fs_level_look_ahead(&planning->level, &pass, memory);
    return memory->q;
}

static void keep(const fs_planning *planning, const fs_planes *planes, const real *image,
                 const real *planned, real *kept)
{
    for (size_t cell = 0; cell < area_of(planning); cell++, kept += FS_VIN_INPUTS)
        fs_copy(kept, image + cell * planning->image_channels, FS_VIN_INPUTS);
    for (size_t i = 0; i < fs_plan_planes(planning); i++)
        for (size_t y = 0; y < planning->height; y++, kept += planning->width)
            fs_copy(kept, planned + i * planes->pitch + y * planes->stride, planning->width);
}

/*
 * sign(d) log(1 + |d|). Values grow by powers of K as the VIN learns, and would else swamp the
 * encoder's other inputs.
 */
static real squashed(real difference)
{
    return difference < 0 ? -fs_log(1 - difference) : fs_log(1 + difference);
}

void fs_planning_attend(const fs_planning *planning, const fs_pass *pass,
                        const fs_level_memory *memory, const real *observation, bool is_stale,
                        real *kept, real *attended)
{
    if (is_stale || !shows_map(planning, observation, kept, FS_VIN_INPUTS))
        keep(planning, &memory->planes, observation, plan(planning, *pass, memory, observation),
             kept);

    const real *planned = kept + FS_VIN_INPUTS * area_of(planning);
    const fs_cell cell = agents_cell(planning, observation);
    const size_t centre = index_of(cell, planning->width);
    /* attended[i] = squashed(V[cell i of the patch] - V[agent]), or else Q[i][agent] */
    for (size_t i = 0; i < fs_attended_size(planning); i++)
        attended[i] =
            planning->patch
                ? squashed(planned[index_of(patch_cell(planning, cell, i), planning->width)] -
                           planned[centre])
                : planned[i * area_of(planning) + centre];
}

void fs_planning_begin_backward(const fs_planning *planning, const fs_pass *pass,
                                const fs_level_memory *memory, const real *observation)
{
    plan(planning, *pass, memory, observation);
    fs_zero(planning->patch ? memory->d_value : memory->d_q,
            fs_plan_planes(planning) * memory->planes.pitch);
}

void fs_planning_add_gradient(const fs_planning *planning, const fs_level_memory *memory,
                              const real *observation, const real *attended, const real *d_attended)
{
    const fs_planes *planes = &memory->planes;
    const fs_cell cell = agents_cell(planning, observation);
    const size_t centre = index_of(cell, planes->stride);
    for (size_t i = 0; i < fs_attended_size(planning); i++) {
        if (planning->patch) {
            /* The slope of squashed(d) is 1 / (1 + |d|), which is exp(-|attended|). */
            const real d = d_attended[i] * fs_exp(-fs_abs(attended[i]));
            memory->d_value[index_of(patch_cell(planning, cell, i), planes->stride)] += d;
            memory->d_value[centre] -= d;
        } else {
            memory->d_q[i * planes->pitch + centre] += d_attended[i];
        }
    }
}

void fs_planning_end_backward(const fs_planning *planning, const fs_pass *pass,
                              const fs_level_memory *memory)
{
    fs_vin_reward d_reward = {0};
    fs_level_backward(&planning->level, pass, memory, planning->patch == 0, &d_reward);
    fs_level_unfold(&planning->level, pass, &d_reward);
}
