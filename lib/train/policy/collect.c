/* Collecting a batch in a built-in environment. Each thread runs its own slots to their end. */
#include "base/status.h"
#include "sim/env/env.h"
#include "train/policy/actor_critic.h"

typedef struct collection {
    const fs_actor_critic *self;
    foresim_env *env;
} collection;

static void collect_shard(void *argument, size_t index)
{
    const collection *c = argument;
    fs_shard *shard = &c->self->shards[index];
    fs_rollout *rollout = &shard->rollout;
    const fs_staging *staged = &shard->staging;
    const foresim_env_shape *shape = &c->env->shape;
    for (;;) {
        for (size_t i = 0; i < rollout->episode_count; i++)
            if (rollout->episodes[i].phase != FS_EPISODE_OVER)
                fs_env_observe(c->env, shard->first_slot + i,
                               staged->observations + i * shape->observation_size,
                               staged->masks + i * shape->action_count);
        const size_t acting = fs_rollout_act(rollout, staged->observations, staged->masks,
                                             staged->actions, staged->controls);
        if (acting == 0 || rollout->overflowed != FS_NO_SLOT)
            break;
        for (size_t i = 0; i < rollout->episode_count; i++)
            staged->outcomes[i] =
                fs_env_step(c->env, shard->first_slot + i, staged->actions[i],
                            staged->controls + i * shape->action_count, &staged->rewards[i]);
        fs_rollout_record(rollout, staged->rewards, staged->outcomes);
    }
    /* Episodes that met the trainer's limit first would else be missing from the env's score. */
    for (size_t i = 0; i < rollout->episode_count; i++)
        fs_env_time_out(c->env, shard->first_slot + i);
}

foresim_status fs_actor_critic_collect(fs_actor_critic *self, foresim_env *env)
{
    for (size_t slot = 0; slot < self->config.slots; slot++)
        if (!fs_env_is_running(env, slot) || env->slots[slot].steps > 0)
            return FS_FAIL(FORESIM_ERROR_STATE,
                           "slot %zu of env is not at the start of an episode: reset it", slot);

    fs_actor_critic_begin_batch(self);
    fs_parallel_for(self->learner.trainer.object.context, collect_shard, &(collection){self, env},
                    self->config.shards);
    self->learner.next_call = FS_CALL_BACKWARD;
    return fs_actor_critic_check_overflow(self);
}
