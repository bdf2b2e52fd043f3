/* What both trainers of a policy have: the paper's actor-critic, and PPO. */
#ifndef FS_TRAIN_POLICY_LEARNER_H
#define FS_TRAIN_POLICY_LEARNER_H

#include "imagine/replay.h"
#include "train/policy/hindsight.h"
#include "train/policy/loss.h"
#include "train/trainer.h"

typedef enum fs_next_call {
    FS_CALL_ACT,
    FS_CALL_RECORD,
    FS_CALL_BACKWARD,
    FS_CALL_ESTIMATE
} fs_next_call;

typedef struct fs_learner {
    foresim_trainer trainer;
    foresim_policy *policy;
    size_t slots;
    fs_next_call next_call; /* While a batch is under way. */

    size_t shard_gradient_length; /* The network's and the attention's. */
    real *transposed;             /* Of the policy's weights, then the imagination's. */

    fs_replay replay;
    size_t replay_batch;
    fs_imaginer_memory imaginer;
    real *subgoals; /* [replay_batch][state_size] */
    fs_hindsight hindsight;
    uint64_t earlier_successes; /* As trainer.successes was before the latest gradient's entered. */
    fs_random replay_random;    /* As the latest gradient's draws from the replay began. */
} fs_learner;

/* The arrays of an act call. Either `actions` or `controls` is NULL. */
typedef struct fs_act_arrays {
    const float *observations;
    const uint8_t *masks;
    int32_t *actions;
    float *controls;
} fs_act_arrays;

/* Room for some slots' arrays, on their way to and from a built-in environment. */
typedef struct fs_staging {
    float *observations, *controls, *rewards;
    uint8_t *masks, *outcomes;
    int32_t *actions;
} fs_staging;

/* Fill in a draft whose trainer, policy, slots and replay batch are set. */
void fs_learner_declare(fs_learner *draft, size_t replay_size);
void fs_learner_lay_out(fs_learner *self, fs_arena *arena);
void fs_staging_lay_out(fs_staging *staging, const foresim_policy *policy, fs_arena *arena,
                        size_t slots);

/* The method's `refresh`. */
void fs_learner_refresh(foresim_trainer *trainer);

/* Refuse a call that is not the next. */
foresim_status fs_learner_expect(const fs_learner *self, fs_next_call call);

/* The seed of all draws in the batch under way, from the config's. */
uint64_t fs_learner_batch_seed(const fs_learner *self, uint64_t seed);

/* The same arrays, from slot `first` on. */
fs_act_arrays fs_act_arrays_from(const fs_act_arrays *arrays, const foresim_policy *policy,
                                 size_t first);

/* Before backward passes, once the weights have changed. */
void fs_learner_transpose(const fs_learner *self);

/* The passes that add to `gradient`, which has the layout of the trainer's. */
fs_policy_passes fs_learner_passes(const fs_learner *self, real *gradient);

#endif
