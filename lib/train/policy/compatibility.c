#include "train/policy/compatibility.h"

#include "base/status.h"
#include "policy/policy.h"
#include "sim/objectnav/sensors.h"

#include <inttypes.h>

#define MILLIMETRES_PER_METRE 1000

/* A policy may take an image or a table as a flat vector, but not as one of another shape. */
static foresim_status check_encoders(const foresim_policy *policy, const foresim_env *env)
{
    const foresim_policy_config *config = &policy->config;
    const foresim_env_shape *shape = &env->shape;
    if (policy->kind.has_image &&
        (config->image_width != shape->image_width || config->image_height != shape->image_height ||
         config->image_channels != shape->image_channels))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "the policy reads an image of %" PRIu32 "x%" PRIu32 "x%" PRIu32
                       ", but env gives %" PRIu32 "x%" PRIu32 "x%" PRIu32,
                       config->image_width, config->image_height, config->image_channels,
                       shape->image_width, shape->image_height, shape->image_channels);
    const uint32_t read = config->detection_size + config->appearance_size;
    const uint32_t given = shape->detection_size + shape->appearance_size;
    if (policy->kind.has_graph &&
        (config->detection_count != shape->detection_count || read != given))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "the policy reads %" PRIu32 " detections of %" PRIu32
                       " values, but env gives %" PRIu32 " of %" PRIu32,
                       config->detection_count, read, shape->detection_count, given);
    if (policy->kind.has_vin && !env->task->shows_map)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "the policy's VIN plans on a map, but env is for %s, which shows none",
                       env->task->name);
    return FORESIM_OK;
}

static foresim_status check_cell(uint32_t cell_millimetres, const fs_objectnav *env)
{
    for (size_t i = 0; i < env->room_count; i++) {
        const double step = env->rooms[i]->contents.grid_step;
        if (fabs(MILLIMETRES_PER_METRE * step - cell_millimetres) >= 1)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "cell_millimetres is %" PRIu32
                           ", but room %zu of env has a grid_step of "
                           "%s m: a mapper's cell is one move long",
                           cell_millimetres, i, FS_DECIMAL(step));
    }
    return FORESIM_OK;
}

static foresim_status check_mapper(const foresim_policy_config *config, const foresim_env *env)
{
    foresim_policy_config built_in;
    FS_TRY(foresim_policy_config_init(&built_in, sizeof built_in));
    if (!strstr(env->shape.layout, "-map/"))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "a mapper needs an env that was made for_mapper");
    FS_REQUIRE_FIELD(config, ray_count, built_in.ray_count, built_in.ray_count);
    FS_REQUIRE_FIELD(config, ray_degrees, built_in.ray_degrees, built_in.ray_degrees);
    FS_REQUIRE_FIELD(config, view_degrees, built_in.view_degrees, built_in.view_degrees);
    FS_REQUIRE_FIELD(config, range_millimetres, 0, built_in.range_millimetres);
    FS_REQUIRE_FIELD(config, has_distances, 0, fs_layout_has_distances(env->shape.layout));
    return check_cell(config->cell_millimetres, (const fs_objectnav *)env);
}

foresim_status fs_check_compatible(const foresim_policy *policy, size_t slots,
                                   const foresim_env *env)
{
    FS_REQUIRE(env);
    const foresim_env_shape *shape = &env->shape;
    const foresim_policy_config *config = &policy->config;
    if (strcmp(config->layout, shape->layout) != 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the policy has the layout '%s', but env gives '%s'",
                       config->layout, shape->layout);
    FS_REQUIRE_FIELD(config, observation_size, shape->observation_size, shape->observation_size);
    FS_REQUIRE_FIELD(config, goal_size, shape->goal_size, shape->goal_size);
    FS_REQUIRE_FIELD(config, action_count, shape->action_count, shape->action_count);
    FS_REQUIRE_FIELD(config, continuous, shape->continuous, shape->continuous);
    if (policy->kind.is_multi_discrete)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "the policy's actions are multi-discrete, but env takes one choice");
    if (shape->slots != slots)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "env has %" PRIu32 " slots, expected %zu",
                       shape->slots, slots);
    return policy->kind.is_mapper ? check_mapper(config, env) : check_encoders(policy, env);
}
