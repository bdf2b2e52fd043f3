/*
 * A rollout: the episodes of one shard, with every activation of acting kept for the backward pass.
 *
 * Rows are in order of time, and hold only the episodes that were still running, so no arithmetic
 * is spent on padding. An episode that times out gets one more row, with no action. The critic's
 * value of that row stands in for the reward that the episode missed, which is called
 * bootstrapping.
 */
#ifndef FS_TRAIN_POLICY_ROLLOUT_H
#define FS_TRAIN_POLICY_ROLLOUT_H

#include "policy/step.h"
#include "policy/step_checks.h"

typedef enum fs_episode_phase {
    FS_EPISODE_ACTING,
    FS_EPISODE_BOOTSTRAPPING, /* It has timed out, and waits for its last observation. */
    FS_EPISODE_OVER
} fs_episode_phase;

typedef struct fs_rollout_episode {
    fs_episode_phase phase;
    uint32_t outcome;
    size_t steps; /* Actions taken. */
    size_t rows;
    size_t last_row;
    fs_random random;
} fs_rollout_episode;

typedef struct fs_rollout_row {
    size_t episode, step;
    size_t previous; /* The episode's row before this; unset at step 0. */
    int32_t action;  /* FORESIM_NO_ACTION in the row after a time-out. */
    real reward;
    bool is_taught; /* A teacher has said what the action should have been. */
} fs_rollout_row;

typedef struct fs_rollout {
    const foresim_policy *policy;
    size_t episode_count, max_steps;
    real haste; /* As in foresim_actor_critic_config. */
    fs_rollout_episode *episodes;

    size_t capacity; /* In rows. */
    size_t step_count;
    size_t *step_starts; /* [step_count + 1]: the first row of each step. */
    fs_rollout_row *rows;
    fs_activations activations; /* Discrete logits are turned into probabilities. */
    uint8_t *allowed;           /* [rows][action_count] */
    uint8_t *accepted;          /* [rows][action_count]: a teacher's discrete actions. */
    real *controls; /* [rows][action_count]: the teacher's or as drawn, in the network's units. */

    /* If the policy has a success predictor; else NULL. */
    real *sampled_places;    /* [rows][FS_SAMPLED_PLACES][fs_place_size] */
    uint32_t *sampled_cells; /* [rows][FS_SAMPLED_PLACES]; 0 for none. */

    /* Each episode's agent, as its latest step left it. */
    size_t memory_length;
    real *memories;      /* [episodes][memory_length] */
    unsigned char *maps; /* [episodes][fs_adviser_memory_size] */

    fs_step_agent *agents; /* [episodes]: those of the latest step, in the order of its rows. */
    fs_step_scratch scratch;
    size_t overflowed; /* The first episode whose latest step overflowed, or FS_NO_SLOT. */
} fs_rollout;

static inline size_t fs_rollout_row_count(const fs_rollout *rollout)
{
    return rollout->step_starts[rollout->step_count];
}

static inline fs_agent_memory fs_rollout_memory(const fs_rollout *rollout, size_t episode)
{
    return fs_agent_memory_at(rollout->policy,
                              rollout->memories + episode * rollout->memory_length);
}

static inline fs_adviser_memory *fs_rollout_map(const fs_rollout *rollout, size_t episode)
{
    return (fs_adviser_memory *)(rollout->maps +
                                 episode * fs_adviser_memory_size(&rollout->policy->adviser));
}

/* The policy, episode count and step limit must be set. */
void fs_rollout_lay_out(fs_rollout *rollout, fs_arena *arena);

/* Only the episodes, the rows and their activations, for a caller that fills those in itself. */
void fs_rollout_lay_out_rows(fs_rollout *rollout, fs_arena *arena, size_t capacity);

/* Begin new episodes; the `i`th draws its actions from stream `first_stream` + i of `seed`. */
void fs_rollout_begin(fs_rollout *rollout, uint64_t seed, size_t first_stream);

/*
 * Add a step. The arrays have an entry for each episode. Returns how many got an action. A
 * continuous policy writes `controls`, and an action of 0. If the step sets `overflowed`, the
 * rollout is of no use until it is begun again.
 */
size_t fs_rollout_act(fs_rollout *rollout, const float *observations, const uint8_t *masks,
                      int32_t *actions, float *controls);

void fs_rollout_record(fs_rollout *rollout, const float *rewards, const uint8_t *outcomes);

/* Give SAVN's inner loop the window that ends at `row`. Returns the number of its steps. */
size_t fs_rollout_fill_window(const fs_rollout *rollout, size_t row);

/*
 * Run every step again on the policy's present weights, as finite differences need. The
 * observations, sub-goals, mapper's advice, ReLU masks and actions stay as they were.
 */
void fs_rollout_rerun(fs_rollout *rollout);

#endif
