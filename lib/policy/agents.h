#ifndef FS_POLICY_AGENTS_H
#define FS_POLICY_AGENTS_H

#include "policy/diary.h"

enum {
    FS_AGENT_CHUNK = 48 /* Slots that act together: whole tiles, and scratch that stays in cache. */
};

/*
 * A slot's memory is this, then [hidden, cell, imagined, primed head, logits, plan, diary, first
 * state, goal]. The imagined state, the primed head and the plan are derived from the weights.
 */
typedef struct fs_agent {
    fs_random random;
    uint64_t steps;
    uint64_t was_told; /* Nonzero if the host has set its sub-goal. */
    uint64_t shuffle;  /* Its seed for that control, or 0. */
} fs_agent;

/* One thread's scratch for a chunk. */
typedef struct fs_agent_worker {
    fs_activations rows;
    fs_window window;
    fs_level_memory planning;
    fs_mapper_scratch mapper;
    float *observations; /* These three stage an environment's arrays during an evaluation. */
    uint8_t *masks;
    float *controls;
} fs_agent_worker;

struct foresim_agents {
    fs_object object;
    const foresim_policy *policy;
    foresim_agents_config config;
    fs_agent *slots;
    uint64_t *revisions; /* [slots]: of the weights behind each one's derived values, or 0. */
    size_t vector_size;
    real *vectors;       /* [slots][vector_size] */
    unsigned char *maps; /* [slots][fs_mapper_memory_size], and a spare to check a snapshot in. */
    size_t chunk_count, worker_count;
    fs_agent_worker *workers;
};

/*
 * Act for the `count` slots from `first`, at most a chunk. The arrays begin at that slot. A
 * continuous policy writes `controls`, and an action of 0.
 */
void fs_agents_act_chunk(foresim_agents *agents, fs_agent_worker *worker, size_t first,
                         size_t count, const float *observations, const uint8_t *masks,
                         int32_t *actions, float *controls);

#endif
