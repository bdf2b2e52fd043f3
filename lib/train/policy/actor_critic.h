/* The actor-critic trainer: a synchronous A3C, with ForeSIM's replay beside it. */
#ifndef FS_TRAIN_POLICY_ACTOR_CRITIC_H
#define FS_TRAIN_POLICY_ACTOR_CRITIC_H

#include "train/policy/episode_loss.h"
#include "train/policy/learner.h"

/* A fixed share of the slots, with its own gradient, so that threads cannot reorder any sum. */
typedef struct fs_shard {
    size_t first_slot;
    fs_rollout rollout;
    fs_actor_critic_loss loss;
    real *gradient; /* The network's and the attention's. */
    size_t acting;  /* How many slots got an action in the latest step. */
    fs_staging staging;
} fs_shard;

typedef struct fs_actor_critic {
    fs_learner learner;
    foresim_actor_critic_config config; /* With no more shards than slots. */
    uint64_t revision;                  /* The policy's, as the batch under way began. */
    bool has_attention;                 /* The latest backward pass's is still there. */
    fs_shard *shards;
} fs_actor_critic;

/* Refuse a trainer of another method, or one that expects another call. */
foresim_status fs_actor_critic_expect(const foresim_trainer *trainer, fs_next_call call);

const fs_shard *fs_shard_of(const fs_actor_critic *self, size_t slot);

bool fs_actor_critic_is_acting(const fs_actor_critic *self, size_t slot);

void fs_actor_critic_begin_batch(fs_actor_critic *self);

/* After a step: if any shard's rollout overflowed, discard the batch and give the error. */
foresim_status fs_actor_critic_check_overflow(fs_actor_critic *self);

/* The public calls, once their arguments have been checked. */
foresim_status fs_actor_critic_act(fs_actor_critic *self, const fs_act_arrays *arrays,
                                   uint32_t *running);
void fs_actor_critic_record(const fs_actor_critic *self, const float *rewards,
                            const uint8_t *outcomes);
foresim_status fs_actor_critic_collect(fs_actor_critic *self, foresim_env *env);
void fs_actor_critic_backward(fs_actor_critic *self);

#endif
