/*
 * The acting step: from observations to actions, for a batch of agents of any kind of policy.
 * Deployed agents and a trainer's rollouts both act through it, and so get the same bits.
 */
#ifndef FS_POLICY_STEP_H
#define FS_POLICY_STEP_H

#include "policy/savn_state.h"

enum {
    FS_SAMPLED_PLACES = 4 /* How many of a mapper's places a trainer keeps from each step. */
};

/* What an agent carries from step to step, as views into one array. A snapshot has this order. */
typedef struct fs_agent_memory {
    real *hidden, *cell; /* [state_size] each: the LSTM's state. */
    real *subgoal;       /* [state_size]: what ForeSIM has imagined. */
    real *primed_head;   /* [head_size]: see fs_network_prime. */
    real *logits;        /* [action_count]: the latest, before masks and temperature. */
    real *plan;          /* [fs_kept_plan_size]: the VIN's map, and its plan on that map. */
    real *savn;          /* [fs_savn_state_length] */
} fs_agent_memory;

size_t fs_agent_memory_length(const foresim_policy *policy);

static inline fs_agent_memory fs_agent_memory_at(const foresim_policy *policy, real *values)
{
    fs_agent_memory memory = {.hidden = values};
    memory.cell = memory.hidden + policy->config.state_size;
    memory.subgoal = memory.cell + policy->config.state_size;
    memory.primed_head = memory.subgoal + policy->config.state_size;
    memory.logits = memory.primed_head + policy->config.head_size;
    memory.plan = memory.logits + policy->config.action_count;
    memory.savn = memory.plan + fs_kept_plan_size(&policy->network.planning);
    return memory;
}

/* One agent's part in one step. */
typedef struct fs_step_agent {
    fs_agent_memory memory;
    fs_adviser_memory *map;
    fs_random *random;
    const uint8_t *allowed; /* [action_count], or NULL to allow every action. */
    uint64_t steps;         /* How many it has taken in this episode. */
    uint64_t shuffle;       /* The seed of a mapper's ablation, or 0. */

    /* Its primed head and its plan must be derived anew: it has just begun, or weights changed. */
    bool is_stale;

    /* The state to imagine a sub-goal from in this step, or NULL to keep the one in memory. */
    const real *first_state;

    bool wants_action;

    /* The step's results. An agent that overflowed has no action, and its memory is spoilt. */
    int32_t
        *action; /* One for each branch: FORESIM_NO_ACTION if none was drawn; 0 if continuous. */
    bool overflowed;
} fs_step_agent;

/* One thread's working space. Each part is empty unless the policy's kind needs it. */
typedef struct fs_step_scratch {
    fs_inner_loop inner;
    fs_level_memory planning;
    fs_adviser_scratch adviser;
} fs_step_scratch;

/* With `training`, the VIN also gets room for a backward pass. */
void fs_step_lay_out(fs_step_scratch *scratch, const foresim_policy *policy, fs_arena *arena,
                     bool training);

typedef struct fs_step {
    const foresim_policy *policy;
    fs_step_scratch *scratch;
    size_t count;
    fs_step_agent *agents; /* [count] */

    /*
     * A row for each agent. The caller fills in the observations, and the step fills in the rest.
     * A policy with a scaling scales them in place. At a temperature above 0, discrete logits are
     * left as probabilities.
     */
    const fs_activations *rows;
    real temperature;
    real *controls; /* [count][action_count]: in the network's units. May be the rows' logits. */

    /* A draw of each mapper's places, for its success predictor to learn from. NULL for none. */
    real *sampled_places;    /* [count][FS_SAMPLED_PLACES][fs_place_size] */
    uint32_t *sampled_cells; /* [count][FS_SAMPLED_PLACES]; 0 if the agent has no place. */

    /* The rows hold an earlier run of this step. Its ReLU masks and mapper's advice are reused. */
    bool is_rerun;
} fs_step;

void fs_policy_step(const fs_step *step);

#endif
