/*
 * PPO's rollout buffer: what each slot saw, did and earned, but none of the activations, since
 * every epoch computes those anew.
 *
 * Each slot has its own run of rows, in order of time. A row with no action holds the observation
 * after a time-out or at the rollout's end; its value stands in for the rewards that would follow.
 * The rows are cut into segments, which never cross the end of an episode. A segment's first row
 * keeps the agent's memory, so segments can be run again in any order.
 */
#ifndef FS_TRAIN_POLICY_ROLLOUT_BUFFER_H
#define FS_TRAIN_POLICY_ROLLOUT_BUFFER_H

#include "policy/policy.h"

typedef struct fs_transition {
    real reward, log_probability;
    real value, target, advantage; /* Estimated once the rollout is complete. */
    uint8_t outcome;
    bool has_action, begins_segment;
} fs_transition;

typedef struct fs_segment {
    size_t first, rows;
} fs_segment;

/* Sums over one rollout. */
typedef struct fs_rollout_tally {
    size_t steps, episodes, successes;
    double rewards;         /* Of the episodes that ended. */
    double squared_returns; /* Of the discounted sum of the rewards so far, at each step. */
} fs_rollout_tally;

typedef struct fs_buffer_slot {
    size_t rows, rows_in_segment;
    fs_rollout_tally tally;

    /* These outlast a rollout. */
    bool has_ended; /* Its next observation is the last of an episode. */
    double reward, discounted_reward;
} fs_buffer_slot;

/* What a segment's first row keeps, each [state_size]. */
typedef enum fs_kept_state {
    FS_KEPT_HIDDEN,
    FS_KEPT_CELL,
    FS_KEPT_SUBGOAL,     /* As imagined. */
    FS_KEPT_FIRST_STATE, /* Of the episode. */
    FS_KEPT_ATTENDED,    /* The sub-goal in hindsight, if the segment ends in success. */
    FS_KEPT_STATES
} fs_kept_state;

typedef struct fs_rollout_buffer {
    const foresim_policy *policy;
    size_t slot_count, steps;
    size_t window; /* A segment's most rows. */
    fs_buffer_slot *slots;

    /* Each has steps + 1 rows for each slot. */
    fs_transition *transitions;
    real *observations;         /* As given, until the rollout is complete; then scaled. */
    uint8_t *allowed;           /* [rows][action_count], if discrete. */
    int32_t *choices;           /* [rows][branches], if discrete. */
    real *controls;             /* [rows][action_count] in the network's units, if continuous. */
    real *kept[FS_KEPT_STATES]; /* [rows][state_size]; NULL where the policy has no use for it. */

    fs_segment *segments;
    size_t segment_count;
} fs_rollout_buffer;

static inline size_t fs_buffer_first_row(const fs_rollout_buffer *buffer, size_t slot)
{
    return slot * (buffer->steps + 1);
}

static inline real *fs_buffer_kept(const fs_rollout_buffer *buffer, fs_kept_state what, size_t row)
{
    return buffer->kept[what] + row * buffer->policy->config.state_size;
}

/* The policy, slot count, steps and window must be set. */
void fs_buffer_lay_out(fs_rollout_buffer *buffer, fs_arena *arena);

/* Drop the rows. The episodes go on. */
void fs_buffer_clear(fs_rollout_buffer *buffer);

/* Whether a slot's latest row needs the observation that came after it. */
bool fs_buffer_awaits_observation(const fs_rollout_buffer *buffer, size_t slot);

/* Add a row with no action yet, for an agent whose LSTM holds this state. Returns the row. */
size_t fs_buffer_append(const fs_rollout_buffer *buffer, size_t slot, const float *observation,
                        const real *hidden, const real *cell);

/* What the slot's latest action led to. */
void fs_buffer_record(const fs_rollout_buffer *buffer, size_t slot, float reward, uint8_t outcome,
                      double discount);

/* The slot's next row begins an episode. */
void fs_buffer_restart(const fs_rollout_buffer *buffer, size_t slot);

fs_rollout_tally fs_buffer_tally(const fs_rollout_buffer *buffer);

/* List the segments, slot by slot. */
void fs_buffer_list_segments(fs_rollout_buffer *buffer);

/* Leave the rows that have no action out of the list. */
void fs_buffer_keep_actions(fs_rollout_buffer *buffer);

void fs_buffer_shuffle(const fs_rollout_buffer *buffer, fs_random *random);

/* Deal the segments out in `count` shares of about equal rows. Share i begins at `starts[i]`. */
void fs_buffer_deal(const fs_rollout_buffer *buffer, size_t count, size_t *starts);

#endif
