/*
 * The record of one shard's episodes: every activation of acting, kept for the backward pass.
 *
 * Rows are in order of time, and hold only the episodes that were still going, so no arithmetic
 * is spent on padding. An episode that times out gets one more row, with no action, whose value
 * stands in for the reward that it missed.
 */
#ifndef FS_TRAIN_POLICY_ROLLOUT_H
#define FS_TRAIN_POLICY_ROLLOUT_H

#include "policy/window.h"

enum {
    FS_NOTED_PLACES = 4
};

typedef enum fs_episode_phase {
    FS_EPISODE_ACTING,
    FS_EPISODE_AWAITING_LAST_VIEW,
    FS_EPISODE_OVER
} fs_episode_phase;

typedef struct fs_taped_episode {
    fs_episode_phase phase;
    uint32_t outcome;
    size_t steps; /* Actions taken. */
    size_t rows;
    size_t last_row;
    fs_random random;
} fs_taped_episode;

typedef struct fs_taped_row {
    size_t episode, step;
    size_t previous; /* The episode's row before this; unset at step 0. */
    int32_t action;  /* FORESIM_NO_ACTION in the row after a time-out. */
    real reward;
    bool is_taught;
} fs_taped_row;

typedef struct fs_tape {
    const foresim_policy *policy;
    size_t episode_count, max_steps;
    real haste;
    fs_taped_episode *episodes;

    size_t step_count;
    size_t *step_starts; /* [step_count + 1]: the first row of each step. */
    fs_taped_row *rows;
    fs_activations activations; /* Discrete logits are turned into probabilities. */
    uint8_t *allowed;           /* [rows][action_count] */
    uint8_t *accepted;          /* Likewise, in the rows that are taught. */
    real *controls; /* Likewise, if continuous: the teacher's action, or else the one drawn. */

    real *plans; /* [episodes][fs_kept_plan_size] */
    fs_level_memory planning;

    /* If the policy is a mapper. */
    unsigned char *maps; /* [episodes][fs_mapper_memory_size] */
    fs_mapper_scratch mapper;
    real *noted_places;    /* [rows][FS_NOTED_PLACES][fs_place_size] */
    uint32_t *noted_cells; /* [rows][FS_NOTED_PLACES]; 0 for none. */

    /* If the policy adapts: each episode's latest weights, and its head as they prime it. */
    real *adapted, *primed_heads;
    fs_window window;
} fs_tape;

static inline size_t fs_tape_capacity(const fs_tape *tape)
{
    return fs_size_multiply(tape->episode_count, tape->max_steps + 1);
}

static inline size_t fs_tape_row_count(const fs_tape *tape)
{
    return tape->step_starts[tape->step_count];
}

static inline real *fs_tape_adapted(const fs_tape *tape, size_t episode)
{
    return tape->adapted + episode * tape->policy->adaptation.length;
}

static inline fs_mapper_memory *fs_tape_map(const fs_tape *tape, size_t episode)
{
    return (fs_mapper_memory *)(tape->maps +
                                episode * fs_mapper_memory_size(&tape->policy->mapper));
}

/* The policy, episode count and step limit must be set. */
void fs_tape_lay_out(fs_tape *tape, fs_arena *arena);

/* Begin new episodes; the `i`th draws its actions from stream `first_stream` + i of `seed`. */
void fs_tape_begin(fs_tape *tape, uint64_t seed, size_t first_stream);

/*
 * Add a step. The arrays have an entry for each episode. Returns how many got an action. A
 * continuous policy writes `controls`, and an action of 0.
 */
size_t fs_tape_act(fs_tape *tape, const float *observations, const uint8_t *masks, int32_t *actions,
                   float *controls);

void fs_tape_record(fs_tape *tape, const float *rewards, const uint8_t *outcomes);

/* Fill the window with the steps of one that ends at `row`. Returns how many they are. */
size_t fs_tape_fill_window(const fs_tape *tape, size_t row);

/* Run the tape again on other weights, with its observations, foresight, advice, masks and actions.
 */
void fs_tape_replay(const fs_tape *tape, const real *weights);

#endif
