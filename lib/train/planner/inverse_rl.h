/*
 * Inverse reinforcement learning: finding the costs under which logged trips are the cheapest
 * routes. This is the part that the two trainers share, whether the host or the library chooses the
 * trips.
 */
#ifndef FS_TRAIN_PLANNER_INVERSE_RL_H
#define FS_TRAIN_PLANNER_INVERSE_RL_H

#include "planner/planner.h"
#include "train/planner/inverse_rl_loss.h"
#include "train/trainer.h"

typedef struct fs_irl_trainer {
    foresim_trainer trainer;
    foresim_planner *planner;
    foresim_following_config config;

    /* Each shard takes a fixed share of a batch, so threads cannot change the sums. */
    fs_irl_loss *shards;
    real *gradients; /* [shards][weights] */
} fs_irl_trainer;

/* Check the planner and `draft->config`, and fill in the rest of the draft. */
foresim_status fs_irl_trainer_draft(fs_irl_trainer *draft, const fs_method *method,
                                    foresim_planner *planner);
void fs_irl_trainer_lay_out(fs_irl_trainer *self, fs_arena *arena, bool needs_blocks);
void fs_irl_trainer_refresh(foresim_trainer *trainer);

/* Empty a shard's gradient and totals, and give it its random numbers for this update. */
fs_irl_loss *fs_irl_trainer_begin_shard(const fs_irl_trainer *self, size_t index);

/*
 * Make the trainer's gradient from those of the first `shards`, with a prior that is as strong as
 * `evidence` is weak: the length of all the distinct trips, in cells. Returns false if no trip
 * counted.
 */
bool fs_irl_trainer_sum_shards(fs_irl_trainer *self, size_t shards, double evidence);

#endif
