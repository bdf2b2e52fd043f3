/* Whole episodes in a built-in environment. Each thread plays its own slots to their end. */
#include "base/status.h"
#include "policy/agents.h"
#include "sim/env/env.h"
#include "train/policy/actor_critic.h"
#include "train/policy/fit.h"

typedef struct collection {
    const fs_actor_critic *self;
    foresim_env *env;
} collection;

static void collect_shard(void *argument, size_t index)
{
    const collection *c = argument;
    fs_shard *shard = &c->self->shards[index];
    fs_tape *tape = &shard->tape;
    const foresim_env_shape *shape = &c->env->shape;
    for (;;) {
        for (size_t i = 0; i < tape->episode_count; i++)
            if (tape->episodes[i].phase != FS_EPISODE_OVER)
                fs_env_observe(c->env, shard->first_slot + i,
                               shard->observations + i * shape->observation_size,
                               shard->masks + i * shape->action_count);
        if (fs_tape_act(tape, shard->observations, shard->masks, shard->actions, shard->controls) ==
            0)
            break;
        for (size_t i = 0; i < tape->episode_count; i++)
            shard->outcomes[i] =
                fs_env_step(c->env, shard->first_slot + i, shard->actions[i],
                            shard->controls + i * shape->action_count, &shard->rewards[i]);
        fs_tape_record(tape, shard->rewards, shard->outcomes);
    }
    /* Episodes that met the trainer's limit first would else be missing from the env's score. */
    for (size_t i = 0; i < tape->episode_count; i++)
        fs_env_time_out(c->env, shard->first_slot + i);
}

foresim_status foresim_trainer_collect(foresim_trainer *trainer, foresim_env *env)
{
    FS_TRY(fs_actor_critic_expect(trainer, FS_CALL_ACT));
    fs_actor_critic *self = (fs_actor_critic *)trainer;
    FS_TRY(fs_check_fit(self->policy, self->config.slots, env));
    if (trainer->batch_under_way)
        return FS_FAIL(FORESIM_ERROR_STATE, "a batch is under way: finish or discard it");
    for (size_t slot = 0; slot < self->config.slots; slot++)
        if (!fs_env_is_running(env, slot) || env->slots[slot].steps > 0)
            return FS_FAIL(FORESIM_ERROR_STATE,
                           "slot %zu of env is not at the start of an episode: reset it", slot);

    fs_actor_critic_begin_batch(self);
    fs_parallel_for(trainer->object.context, collect_shard, &(collection){self, env},
                    self->config.shards);
    self->next_call = FS_CALL_BACKWARD;
    return FORESIM_OK;
}

typedef struct evaluation {
    foresim_agents *agents;
    foresim_env *env;
} evaluation;

/* Returns whether any of the slots was still running. */
static bool step_chunk(const evaluation *e, fs_agent_worker *worker, size_t first, size_t count)
{
    const foresim_env_shape *shape = &e->env->shape;
    bool running = false;
    memset(worker->masks, 0, count * shape->action_count);
    for (size_t i = 0; i < count; i++)
        if (fs_env_is_running(e->env, first + i)) {
            fs_env_observe(e->env, first + i, worker->observations + i * shape->observation_size,
                           worker->masks + i * shape->action_count);
            running = true;
        }
    int32_t actions[FS_AGENT_CHUNK];
    fs_agents_act_chunk(e->agents, worker, first, count, worker->observations, worker->masks,
                        actions, worker->controls);
    for (size_t i = 0; i < count; i++)
        fs_env_step(e->env, first + i, actions[i], worker->controls + i * shape->action_count,
                    &(float){0});
    return running;
}

static void evaluate_chunks(void *argument, size_t worker)
{
    const evaluation *e = argument;
    const foresim_agents *agents = e->agents;
    for (size_t chunk = worker; chunk < agents->chunk_count; chunk += agents->worker_count) {
        const size_t first = chunk * FS_AGENT_CHUNK;
        const size_t count = fs_min(FS_AGENT_CHUNK, agents->config.slots - first);
        while (step_chunk(e, &agents->workers[worker], first, count)) {
        }
    }
}

foresim_status foresim_evaluate(foresim_agents *agents, foresim_env *env)
{
    FS_REQUIRE(agents);
    FS_TRY(fs_check_fit(agents->policy, agents->config.slots, env));
    fs_parallel_for(agents->object.context, evaluate_chunks, &(evaluation){agents, env},
                    agents->worker_count);
    return FORESIM_OK;
}
