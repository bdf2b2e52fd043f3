/* What a recipe means for its environment, its policy and its trainer. */
#include "base/status.h"
#include "sim/objectnav/sensors.h"
#include "train/policy/presets.h"

#include <math.h>
#include <string.h>

/* Without this much resizing, an agent judges distance by sizes that it has learned by heart. */
#define OBJECT_RESIZE 0.4F
#define HEAD_ADAPTATION_RATE 0.1F

enum {
    MAP_SIZE = 224,
    PPO_ENCODER_SIZE = 64,
    PPO_STATE_SIZE = 32,
    PPO_ROLLOUT_STEPS = 64,
    SHORT_EPISODE_STEPS = 30,
    LONG_EPISODE_STEPS = 250
};

foresim_status foresim_recipe_env_config(const foresim_recipe *recipe,
                                         foresim_objectnav_config *config, size_t size)
{
    fs_recipe checked;
    FS_TRY(fs_recipe_read(recipe, &checked));
    foresim_objectnav_config task;
    FS_TRY(foresim_objectnav_config_init(&task, sizeof task));
    task.slots = checked.settings.slots;
    /* Each of PPO's rollouts begins with new episodes, and only its end cuts them short. */
    task.max_steps = checked.agent->uses_ppo ? LONG_EPISODE_STEPS : SHORT_EPISODE_STEPS;
    task.mirror = 1;
    task.rearrange = 1;
    task.resize = fs_recipe_searches_long(&checked) || checked.agent->uses_ppo ? OBJECT_RESIZE : 0;
    task.sensor = checked.settings.sensor;
    task.for_mapper = checked.agent->maps;
    task.drift = checked.settings.drift;
    return fs_struct_write("config", config, size, &task, sizeof task);
}

static const foresim_env_shape empty_shape = {.layout = "custom"};

foresim_status foresim_env_shape_init(foresim_env_shape *shape, size_t size)
{
    return fs_struct_write("shape", shape, size, &empty_shape, sizeof empty_shape);
}

static void fit_to_shape(const foresim_env_shape *shape, foresim_policy_config *network)
{
    network->layout = shape->layout;
    network->observation_size = shape->observation_size;
    network->goal_size = shape->goal_size;
    network->action_count = shape->action_count;
    network->continuous = shape->continuous;
    network->image_width = shape->image_width;
    network->image_height = shape->image_height;
    network->image_channels = shape->image_channels;
}

static foresim_status add_relation_graph(const foresim_env_shape *shape,
                                         foresim_policy_config *network)
{
    if (shape->detection_count == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "ORG needs detections, which the environment does not give");
    network->detection_count = shape->detection_count;
    network->detection_size = shape->detection_size;
    network->appearance_size = shape->appearance_size;
    return FORESIM_OK;
}

/* Only the built-in layouts can be judged; the host answers for its own. */
static bool lacks_odometry(const char *layout)
{
    return strcmp(layout, "detector/1") == 0 || strcmp(layout, "noisy/1") == 0 ||
           strcmp(layout, "rgb/1") == 0;
}

static foresim_status add_map(foresim_room *const *rooms, size_t room_count,
                              foresim_policy_config *network)
{
    if (lacks_odometry(network->layout))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "a mapper needs odometry: make the environment with for_mapper set");
    network->map_size = MAP_SIZE;
    network->has_distances = fs_layout_has_distances(network->layout);
    if (room_count == 0)
        return FORESIM_OK;

    /* A mapper's cell is one move long. */
    FS_REQUIRE(rooms);
    foresim_room_contents first;
    FS_TRY(foresim_room_get_contents(rooms[0], &first, sizeof first));
    for (size_t i = 1; i < room_count; i++) {
        foresim_room_contents other;
        FS_TRY(foresim_room_get_contents(rooms[i], &other, sizeof other));
        if (other.grid_step != first.grid_step)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "a mapper needs one grid_step, but '%s' and '%s' differ in theirs",
                           first.name, other.name);
    }
    network->cell_millimetres = (uint32_t)lround(1000 * first.grid_step);
    return FORESIM_OK;
}

foresim_status foresim_recipe_policy_config(const foresim_recipe *recipe,
                                            const foresim_env_shape *shape,
                                            foresim_room *const *rooms, size_t room_count,
                                            foresim_policy_config *config, size_t size)
{
    fs_recipe checked;
    FS_TRY(fs_recipe_read(recipe, &checked));
    foresim_env_shape sizes = empty_shape;
    FS_TRY(fs_struct_read("shape", &sizes, sizeof sizes, shape));
    if (!sizes.layout)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the shape's layout is NULL");

    foresim_policy_config network;
    FS_TRY(foresim_policy_config_init(&network, sizeof network));
    fit_to_shape(&sizes, &network);
    network.imagine = checked.settings.imagine;
    network.seed = checked.settings.seed;
    if (checked.agent->adapts) {
        network.adaptation = FORESIM_ADAPT_HEAD;
        network.adaptation_rate = HEAD_ADAPTATION_RATE;
    }
    if (checked.agent->uses_ppo) {
        network.encoder_size = PPO_ENCODER_SIZE;
        network.state_size = PPO_STATE_SIZE;
    }
    if (checked.agent->relates_objects)
        FS_TRY(add_relation_graph(&sizes, &network));
    if (checked.agent->maps)
        FS_TRY(add_map(rooms, room_count, &network));
    return fs_struct_write("config", config, size, &network, sizeof network);
}

foresim_status foresim_recipe_actor_critic_config(const foresim_recipe *recipe,
                                                  foresim_actor_critic_config *config, size_t size)
{
    fs_recipe checked;
    FS_TRY(fs_recipe_read(recipe, &checked));
    if (checked.agent->uses_ppo)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the recipe is for PPO, and not the actor-critic");
    foresim_actor_critic_config training;
    FS_TRY(foresim_actor_critic_config_init(&training, sizeof training));
    training.seed = checked.settings.seed;
    training.slots = checked.settings.slots;
    training.max_steps = SHORT_EPISODE_STEPS;
    if (fs_recipe_searches_long(&checked)) {
        training.max_steps = LONG_EPISODE_STEPS;
        training.discount = 0.995F;
        training.trace_decay = 0.8F;
        training.entropy_weight = 0.01F;
        training.haste = 0.13F;
    }
    return fs_struct_write("config", config, size, &training, sizeof training);
}

foresim_status foresim_recipe_ppo_config(const foresim_recipe *recipe, foresim_ppo_config *config,
                                         size_t size)
{
    fs_recipe checked;
    FS_TRY(fs_recipe_read(recipe, &checked));
    if (!checked.agent->uses_ppo)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the recipe is for the actor-critic, and not PPO");
    foresim_ppo_config training;
    FS_TRY(foresim_ppo_config_init(&training, sizeof training));
    training.seed = checked.settings.seed;
    training.slots = checked.settings.slots;

    /* Steps in the rooms cost little, so each is used less. */
    training.rollout_steps = PPO_ROLLOUT_STEPS;
    training.epochs = 2;
    training.minibatches = 4;
    training.shards = 2;
    training.discount = 0.975F;
    training.trace_decay = 0.6F;
    training.entropy_weight = 0.08F;
    return fs_struct_write("config", config, size, &training, sizeof training);
}

foresim_status foresim_trainer_create_from_recipe(foresim_policy *policy,
                                                  const foresim_recipe *recipe,
                                                  foresim_trainer **trainer)
{
    fs_recipe checked;
    FS_TRY(fs_recipe_read(recipe, &checked));
    if (checked.agent->uses_ppo) {
        foresim_ppo_config config;
        FS_TRY(foresim_recipe_ppo_config(recipe, &config, sizeof config));
        return foresim_trainer_create_ppo(policy, &config, trainer);
    }
    foresim_actor_critic_config config;
    FS_TRY(foresim_recipe_actor_critic_config(recipe, &config, sizeof config));
    return foresim_trainer_create_actor_critic(policy, &config, trainer);
}
