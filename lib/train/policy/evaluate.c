/* Evaluating agents in a built-in environment. Each thread runs its own slots to their end. */
#include "base/status.h"
#include "policy/agents.h"
#include "sim/env/env.h"
#include "train/policy/compatibility.h"

#include <foresim/train.h>

typedef struct evaluation {
    foresim_agents *agents;
    foresim_env *env;
} evaluation;

/* Returns whether to go on: some slot was still running, and no agent overflowed. */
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
    const bool are_all_finite =
        fs_agents_act_chunk(e->agents, worker, first, count, worker->observations, worker->masks,
                            actions, worker->controls);
    for (size_t i = 0; i < count; i++)
        fs_env_step(e->env, first + i, actions[i], worker->controls + i * shape->action_count,
                    &(float){0});
    return running && are_all_finite;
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
    FS_TRY(fs_check_compatible(agents->policy, agents->config.slots, env));
    return fs_agents_run(agents, evaluate_chunks, &(evaluation){agents, env});
}
