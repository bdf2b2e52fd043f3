#ifndef FS_POLICY_AGENTS_H
#define FS_POLICY_AGENTS_H

#include "policy/step.h"
#include "policy/step_checks.h"

enum {
    FS_AGENT_CHUNK = 48 /* Slots that act together: whole tiles, and scratch that stays in cache. */
};

/* A snapshot is this, then the agent's fs_agent_memory, and then its map. */
typedef struct fs_agent {
    fs_random random;
    uint64_t steps;
    uint64_t has_given_subgoal; /* Nonzero after foresim_agents_set_imagined. */
    uint64_t shuffle;           /* The seed of the ablation that the config names so, or 0. */
} fs_agent;

/* What an agent needs in order to follow a change of weights. No snapshot holds this. */
typedef struct fs_agent_origin {
    uint64_t revision;    /* Of the weights behind its sub-goal, primed head and plan; or 0. */
    bool has_first_state; /* It imagined its sub-goal itself, and can do so again. */
} fs_agent_origin;

/* One thread's scratch for a chunk. */
typedef struct fs_agent_worker {
    fs_activations rows;
    fs_step_scratch scratch;
    fs_step_agent *agents;

    /* In the latest step, the slots that could act got a row, and these were their places in the
     * chunk. */
    size_t row_count;
    size_t index_of_row[FS_AGENT_CHUNK];
    size_t overflowed_slot; /* The lowest whose step overflowed in this call, or FS_NO_SLOT. */

    /* These three stage an environment's arrays during an evaluation. */
    float *observations, *controls;
    uint8_t *masks;
} fs_agent_worker;

struct foresim_agents {
    fs_object object;
    const foresim_policy *policy;
    foresim_agents_config config;
    fs_agent *slots;
    fs_agent_origin *origins; /* [slots] */
    real *first_states;       /* [slots][state_size], with ForeSIM. */
    size_t memory_length;
    real *memories;      /* [slots][memory_length] */
    unsigned char *maps; /* [slots][fs_adviser_memory_size], and a spare to check a snapshot in. */
    size_t chunk_count, worker_count;
    fs_agent_worker *workers;
};

void fs_agent_worker_lay_out(fs_agent_worker *worker, const foresim_policy *policy, fs_arena *arena,
                             size_t slots);

static inline fs_agent_memory fs_agents_memory(const foresim_agents *agents, size_t slot)
{
    return fs_agent_memory_at(agents->policy, agents->memories + slot * agents->memory_length);
}

/* The state that a slot's sub-goal was imagined from, [state_size]. */
static inline real *fs_agents_first_state(const foresim_agents *agents, size_t slot)
{
    return agents->first_states + slot * agents->policy->config.state_size;
}

/* All that a reset does, except to seed the agent. */
void fs_agents_forget_episode(foresim_agents *agents, size_t slot);

/*
 * Act for the `count` slots from `first`, at most a chunk. The arrays begin at that slot. A
 * continuous policy writes `controls`, and an action of 0. Returns false if any agent overflowed.
 *
 * The worker's logits are left as the step left them: probabilities, or else the drawn actions.
 */
bool fs_agents_act_chunk(foresim_agents *agents, fs_agent_worker *worker, size_t first,
                         size_t count, const float *observations, const uint8_t *masks,
                         int32_t *actions, float *controls);

/* Run `task` once for each worker. Gives FORESIM_ERROR_NUMERIC if any agent overflowed. */
foresim_status fs_agents_run(foresim_agents *agents, void (*task)(void *argument, size_t worker),
                             void *argument);

#endif
