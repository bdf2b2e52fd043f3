/* The actor-critic trainer: a synchronous A3C, with ForeSIM's replay beside it. */
#ifndef FS_TRAIN_POLICY_ACTOR_CRITIC_H
#define FS_TRAIN_POLICY_ACTOR_CRITIC_H

#include "imagine/replay.h"
#include "train/policy/hindsight.h"
#include "train/policy/loss.h"
#include "train/trainer.h"

/* A fixed share of the slots, with its own gradient, so that threads cannot reorder any sum. */
typedef struct fs_shard {
    size_t first_slot;
    fs_rollout rollout;
    fs_actor_critic_loss loss;
    real *gradient; /* The network's and the attention's. */
    size_t acting;  /* How many slots got an action in the latest step. */

    /* These stage an environment's arrays in foresim_trainer_collect. */
    float *observations, *controls, *rewards;
    uint8_t *masks, *outcomes;
    int32_t *actions;
} fs_shard;

typedef enum fs_next_call {
    FS_CALL_ACT,
    FS_CALL_RECORD,
    FS_CALL_BACKWARD
} fs_next_call;

typedef struct fs_actor_critic {
    foresim_trainer trainer;
    foresim_policy *policy;
    foresim_actor_critic_config config; /* With no more shards than slots. */
    fs_next_call next_call;             /* While a batch is under way. */
    uint64_t revision;                  /* The policy's, as that batch began. */
    bool has_attention;                 /* The latest backward pass's is still there. */

    fs_shard *shards;
    size_t shard_gradient_length;
    real *transposed; /* Of the policy's weights, then the imagination's. */

    fs_replay replay;
    fs_imaginer_memory imaginer;
    real *subgoals; /* [replay_batch][state_size] */
    fs_hindsight hindsight;
    uint64_t earlier_successes; /* As trainer.successes was before the latest backward pass. */
    uint64_t replay_seed;
} fs_actor_critic;

bool fs_is_actor_critic(const foresim_trainer *trainer);

/* Refuse a trainer of another method, or one that expects another call. */
foresim_status fs_actor_critic_expect(const foresim_trainer *trainer, fs_next_call call);

const fs_shard *fs_shard_of(const fs_actor_critic *self, size_t slot);

/* The seed of all draws in the batch under way. */
uint64_t fs_actor_critic_batch_seed(const fs_actor_critic *self);

void fs_actor_critic_begin_batch(fs_actor_critic *self);

/* After a step: if any shard's rollout overflowed, discard the batch and give the error. */
foresim_status fs_actor_critic_check_overflow(fs_actor_critic *self);

/* The passes that add to `gradient`, which has the layout of the trainer's. */
fs_policy_passes fs_actor_critic_passes(const fs_actor_critic *self, real *gradient);

#endif
