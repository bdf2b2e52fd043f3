/* foresim train agent: reinforcement learning on batches of whole episodes. */
#include "commands.h"
#include "output.h"
#include "training.h"
#include "worlds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HEAD_ADAPTATION_RATE 0.1F

static const struct {
    uint64_t steps;
    double peak_rate;
    uint32_t slots;
} schedules[SENSOR_COUNT] = {
    [FORESIM_SENSOR_DETECTOR] = {3000000, 0.006, 128},
    [FORESIM_SENSOR_NOISY] = {6000000, 0.006, 128},
    [FORESIM_SENSOR_RGB] = {8000000, 0.005, 64},
};

static uint64_t digest_of_rooms(const rooms *r)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < r->count; i++) {
        foresim_room_contents c;
        must(foresim_room_get_contents(r->list[i], &c, sizeof c));
        digest = digest_of(digest, c.cells, sizeof *c.cells * 2 * c.cell_count);
        digest = digest_of(digest, c.object_boxes, sizeof *c.object_boxes * 6 * c.object_count);
        digest = digest_of(digest, c.object_flags, sizeof *c.object_flags * c.object_count);
        digest = digest_of(digest, c.walls, sizeof *c.walls * 4 * c.wall_count);
        const double settings[] = {c.kind, c.grid_step, c.camera_height};
        digest = digest_of(digest, settings, sizeof settings);
        for (size_t object = 0; object < c.object_count; object++)
            digest = digest_of(digest, c.object_types[object], strlen(c.object_types[object]) + 1);
    }
    return digest;
}

static foresim_env *create_env(foresim_context *context, const options *o, const rooms *r,
                               const foresim_actor_critic_config *batch)
{
    foresim_objectnav_config config;
    must(foresim_objectnav_config_init(&config, sizeof config));
    config.slots = batch->slots;
    config.max_steps = batch->max_steps;
    config.mirror = 1;
    config.rearrange = 1;
    config.sensor = o->sensor;
    foresim_env *env;
    must(foresim_env_create_objectnav(context, &config, r->list, r->count, &env));
    if (foresim_env_reset(env, FORESIM_ALL_SLOTS, o->seed) != FORESIM_OK)
        fail("%s: %s", o->rooms, foresim_last_error());
    return env;
}

static foresim_policy *create_policy(foresim_context *context, const options *o,
                                     const foresim_env *env)
{
    foresim_env_shape shape;
    must(foresim_env_get_shape(env, &shape, sizeof shape));
    foresim_policy_config config;
    must(foresim_policy_config_init(&config, sizeof config));
    config.observation_size = shape.observation_size;
    config.layout = shape.layout;
    config.image_width = shape.image_width;
    config.image_height = shape.image_height;
    config.image_channels = shape.image_channels;
    config.imagine = o->imagine;
    config.seed = o->seed;
    if (o->agent == AGENT_SAVN) {
        config.adaptation = FORESIM_ADAPT_HEAD;
        config.adaptation_rate = HEAD_ADAPTATION_RATE;
    }
    if (o->agent == AGENT_ORG) {
        config.detection_count = shape.detection_count;
        config.detection_size = shape.detection_size;
        config.appearance_size = shape.appearance_size;
    }
    foresim_policy *policy;
    must(foresim_policy_create(context, &config, &policy));
    return policy;
}

int run_train_agent(foresim_context *context, const options *o)
{
    foresim_actor_critic_config batch;
    must(foresim_actor_critic_config_init(&batch, sizeof batch));
    batch.seed = o->seed;
    batch.slots = schedules[o->sensor].slots;
    rooms r = rooms_open(context, o, FOR_TRAINING);
    foresim_env *env = create_env(context, o, &r, &batch);

    foresim_policy *policy = create_policy(context, o, env);

    training t = {.title = "agent",
                  .total_steps = o->steps ? o->steps : schedules[o->sensor].steps,
                  .peak_rate = schedules[o->sensor].peak_rate};
    char *settings =
        text_of("--steps %" PRIu64 " --seed %" PRIu64 " --imagine %s, rooms %" PRIx64,
                t.total_steps, o->seed, o->imagine ? "on" : "off", digest_of_rooms(&r));
    t.settings = settings;
    must(foresim_trainer_create_actor_critic(policy, &batch, &t.trainer));

    training_begin(&t, context, o);
    while (training_continues(&t)) {
        must(foresim_env_reset(env, FORESIM_ALL_SLOTS, foresim_seed(o->seed, t.progress.batches)));
        must(foresim_trainer_collect(t.trainer, env));
        must(foresim_trainer_backward(t.trainer));
        training_update(&t);
    }
    must(foresim_policy_save_file(policy, o->out));
    training_end(&t, o);

    foresim_trainer_destroy(t.trainer);
    foresim_policy_destroy(policy);
    foresim_env_destroy(env);
    free(settings);
    rooms_close(&r);
    return EXIT_SUCCESS;
}
