/* foresim train agent: reinforcement learning on batches of whole episodes. */
#include "commands.h"
#include "output.h"
#include "training.h"
#include "worlds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_STEPS = 3000000
};

#define PEAK_RATE 0.006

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
    foresim_env *env;
    must(foresim_env_create_objectnav(context, &config, r->list, r->count, &env));
    if (foresim_env_reset(env, FORESIM_ALL_SLOTS, o->seed) != FORESIM_OK)
        fail("%s: %s", o->rooms, foresim_last_error());
    return env;
}

int run_train_agent(foresim_context *context, const options *o)
{
    foresim_actor_critic_config batch;
    must(foresim_actor_critic_config_init(&batch, sizeof batch));
    batch.seed = o->seed;
    rooms r = rooms_open(context, o, FOR_TRAINING);
    foresim_env *env = create_env(context, o, &r, &batch);

    foresim_policy_config config;
    must(foresim_policy_config_init(&config, sizeof config));
    config.imagine = o->imagine;
    config.seed = o->seed;
    foresim_policy *policy;
    must(foresim_policy_create(context, &config, &policy));

    const uint64_t steps = o->steps ? o->steps : DEFAULT_STEPS;
    char *settings = text_of("--steps %" PRIu64 " --seed %" PRIu64 " --imagine %s, rooms %" PRIx64,
                             steps, o->seed, o->imagine ? "on" : "off", digest_of_rooms(&r));
    training t = {
        .title = "agent", .total_steps = steps, .peak_rate = PEAK_RATE, .settings = settings};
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
