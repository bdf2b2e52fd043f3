/*
 * The PPO trainer. A rollout goes through three stages, each in a file of its own:
 *
 *     ppo_acting.c    agents act, as deployed ones do, and fill the rollout buffer
 *     ppo_estimate.c  the scaling is updated; the critic gives values, and those give advantages
 *     ppo_update.c    epochs of minibatches, each with a gradient of the clipped loss
 */
#ifndef FS_TRAIN_POLICY_PPO_H
#define FS_TRAIN_POLICY_PPO_H

#include "policy/agents.h"
#include "train/policy/clipped_loss.h"
#include "train/policy/learner.h"

/* A fixed share of the slots and of each minibatch, so that threads cannot reorder any sum. */
typedef struct fs_ppo_shard {
    size_t first_slot, slot_count;
    fs_agent_worker worker;
    fs_staging staging;
    fs_minibatch minibatch;
    real *gradient;
    fs_clipped_sums sums;
} fs_ppo_shard;

/* The running size of the returns, by which rewards are divided. A checkpoint keeps it. */
enum {
    FS_RETURNS_RMS,
    FS_RETURNS_COUNT,
    FS_RETURNS_LENGTH
};

typedef struct fs_ppo {
    fs_learner learner;
    foresim_ppo_config config; /* With every 0 that means a choice replaced by that choice. */
    foresim_agents *agents;
    fs_rollout_buffer buffer;
    fs_ppo_shard *shards;

    fs_tensors returns_tensors;
    real *returns;
    double *statistics; /* The latest rollout's own. */

    size_t updates_left, rollout_actions;
    size_t *share_starts; /* [minibatches * shards + 1], among the buffer's segments. */
    fs_random shuffling, replay_seeds;
} fs_ppo;

bool fs_is_ppo(const foresim_trainer *trainer);

/* Refuse a trainer of another method, or one that expects another call. */
foresim_status fs_ppo_expect(const foresim_trainer *trainer, fs_next_call call);

/* The slot's next observation begins an episode. */
void fs_ppo_forget_episode(fs_ppo *self, size_t slot);

foresim_status fs_ppo_act(fs_ppo *self, const fs_act_arrays *arrays, uint32_t *running);
void fs_ppo_record(fs_ppo *self, const float *rewards, const uint8_t *outcomes);
foresim_status fs_ppo_collect(fs_ppo *self, foresim_env *env);
foresim_status fs_ppo_backward(fs_ppo *self);

#endif
