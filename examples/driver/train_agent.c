/* foresim train agent: reinforcement learning on batches of whole episodes. */
#include "commands.h"
#include "output.h"
#include "training.h"
#include "worlds.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define HEAD_ADAPTATION_RATE 0.1F
#define RESIZE 0.4F

/* An agent that cannot yet finish in one room learns nothing from a house. */
#define SHARE_IN_SINGLE_ROOMS 0.15
#define STEPS_TO_LEARN_STOPPING 300000.0

enum {
    MAP_SIZE = 224,
    STEPS_IN_A_ROOM = 30,
    STEPS_IN_A_HOUSE = 250,
    ROOMS_FOR_A_HOUSE = 12 /* Even so, a third of the steps are taken in the houses. */
};

typedef struct schedule {
    uint64_t steps;
    double peak_rate;
    uint32_t slots;
} schedule;

static const schedule room_schedules[SENSOR_COUNT] = {
    [FORESIM_SENSOR_DETECTOR] = {3000000, 0.006, 128},
    [FORESIM_SENSOR_NOISY] = {6000000, 0.006, 128},
    [FORESIM_SENSOR_RGB] = {8000000, 0.005, 64},
};

static schedule schedule_of(const options *o)
{
    if (o->agent == AGENT_MAPPER)
        return (schedule){o->sensor == FORESIM_SENSOR_NOISY ? 6000000 : 4000000, 0.004, 64};
    return o->houses ? (schedule){8000000, 0.004, 64} : room_schedules[o->sensor];
}

static bool searches_long(const options *o)
{
    return o->houses || o->agent == AGENT_MAPPER;
}

static uint64_t digest_of_rooms(const rooms *r)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < r->count; i++) {
        const foresim_room_contents c = contents_of(r->list[i]);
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

static foresim_actor_critic_config batch_config(const options *o, const schedule *plan)
{
    foresim_actor_critic_config batch;
    must(foresim_actor_critic_config_init(&batch, sizeof batch));
    batch.seed = o->seed;
    batch.slots = plan->slots;
    batch.max_steps = searches_long(o) ? STEPS_IN_A_HOUSE : STEPS_IN_A_ROOM;
    if (searches_long(o)) {
        batch.discount = 0.995F;
        batch.trace_decay = 0.8F;
        batch.entropy_weight = 0.01F;
        batch.haste = 0.13F;
    }
    return batch;
}

static foresim_env *create_env(foresim_context *context, const options *o, const rooms *r,
                               uint32_t slots, uint32_t max_steps)
{
    foresim_objectnav_config config;
    must(foresim_objectnav_config_init(&config, sizeof config));
    config.slots = slots;
    config.max_steps = max_steps;
    config.mirror = 1;
    config.rearrange = 1;
    config.resize = searches_long(o) ? RESIZE : 0;
    config.sensor = o->sensor;
    config.for_mapper = o->agent == AGENT_MAPPER;
    config.drift = (float)o->drift;
    foresim_env *env;
    must(foresim_env_create_objectnav(context, &config, r->list, r->count, &env));
    if (foresim_env_reset(env, FORESIM_ALL_SLOTS, o->seed) != FORESIM_OK)
        fail("%s: %s", o->rooms, foresim_last_error());
    return env;
}

/* The rooms and houses of them, each with its usual limit on steps. */
static foresim_env *create_long_env(foresim_context *context, const options *o, const rooms *r,
                                    uint32_t slots)
{
    rooms houses = o->houses ? rooms_join(context, o, FOR_TRAINING, r) : (rooms){0};
    const size_t singles = houses.count > 0 ? ROOMS_FOR_A_HOUSE * houses.count : 1;
    const size_t rounds = (singles + r->count - 1) / r->count;
    const size_t house_count = houses.count > 0 ? rounds * r->count / ROOMS_FOR_A_HOUSE : 0;
    rooms mixed = {.list = allocate(rounds * r->count + house_count, sizeof(foresim_room *))};
    for (size_t i = 0; i < rounds * r->count; i++)
        mixed.list[mixed.count++] = r->list[i % r->count];
    for (size_t i = 0; i < house_count; i++)
        mixed.list[mixed.count++] = houses.list[i % houses.count];
    foresim_env *env = create_env(context, o, &mixed, slots, 0);
    free((void *)mixed.list);
    rooms_close(&houses);
    return env;
}

/* A mapper's cell is one move long. */
static uint32_t cell_millimetres_of(const rooms *r)
{
    const foresim_room_contents first = contents_of(r->list[0]);
    for (size_t i = 1; i < r->count; i++)
        if (contents_of(r->list[i]).grid_step != first.grid_step)
            fail("a mapper needs one grid_step, but '%s' and '%s' differ in theirs", first.name,
                 contents_of(r->list[i]).name);
    return (uint32_t)lround(1000 * first.grid_step);
}

static foresim_policy *create_policy(foresim_context *context, const options *o, const rooms *r,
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
        if (o->graph_depth)
            config.graph_depth = o->graph_depth;
    }
    if (o->agent == AGENT_MAPPER) {
        config.map_size = MAP_SIZE;
        config.cell_millimetres = cell_millimetres_of(r);
    }
    foresim_policy *policy;
    must(foresim_policy_create(context, &config, &policy));
    return policy;
}

static char *settings_of(const options *o, uint64_t steps, const rooms *r)
{
    char *usual = text_of("--steps %" PRIu64 " --seed %" PRIu64 " --imagine %s, rooms %" PRIx64,
                          steps, o->seed, o->imagine ? "on" : "off", digest_of_rooms(r));
    if (!searches_long(o))
        return usual;
    char *settings =
        text_of("--houses %s --drift %g %s", o->houses ? "on" : "off", o->drift, usual);
    free(usual);
    return settings;
}

int run_train_agent(foresim_context *context, const options *o)
{
    const schedule plan = schedule_of(o);
    const foresim_actor_critic_config batch = batch_config(o, &plan);
    rooms r = rooms_open(context, o, FOR_TRAINING);
    foresim_env *short_env = create_env(context, o, &r, plan.slots, STEPS_IN_A_ROOM);
    foresim_policy *policy = create_policy(context, o, &r, short_env);
    foresim_env *long_env = searches_long(o) ? create_long_env(context, o, &r, plan.slots) : NULL;

    training t = {.title = agent_names[o->agent],
                  .total_steps = o->steps ? o->steps : plan.steps,
                  .peak_rate = plan.peak_rate};
    char *settings = settings_of(o, t.total_steps, &r);
    t.settings = settings;
    must(foresim_trainer_create_actor_critic(policy, &batch, &t.trainer));

    const double early_steps =
        fmax(SHARE_IN_SINGLE_ROOMS * (double)t.total_steps, STEPS_TO_LEARN_STOPPING);
    training_begin(&t, context, o);
    while (training_continues(&t)) {
        foresim_env *env =
            long_env && (double)t.progress.steps >= early_steps ? long_env : short_env;
        must(foresim_env_reset(env, FORESIM_ALL_SLOTS, foresim_seed(o->seed, t.progress.batches)));
        must(foresim_trainer_collect(t.trainer, env));
        must(foresim_trainer_backward(t.trainer));
        training_update(&t);
    }
    must(foresim_policy_save_file(policy, o->out));
    training_end(&t, o);

    foresim_trainer_destroy(t.trainer);
    foresim_policy_destroy(policy);
    foresim_env_destroy(short_env);
    foresim_env_destroy(long_env);
    free(settings);
    rooms_close(&r);
    return EXIT_SUCCESS;
}
