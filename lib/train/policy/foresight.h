/*
 * Training an imagination module on the states of a host's own agent. The attention learns through
 * a linear critic that belongs to the trainer, from the loss of each reviewed episode:
 *
 *     sum over steps of  (V(s*) - R)^2 / 2
 *
 * s* is the state plus its attention. The discounted return R counts as a constant.
 */
#ifndef FS_TRAIN_POLICY_FORESIGHT_H
#define FS_TRAIN_POLICY_FORESIGHT_H

#include "imagine/imagination.h"
#include "imagine/replay.h"
#include "train/trainer.h"

typedef struct fs_review_sums {
    double loss, reward;
    size_t episodes, steps, successes;
} fs_review_sums;

typedef struct fs_foresight {
    foresim_trainer trainer; /* While a batch is under way, its gradient is the episodes' sum. */
    foresim_imagination *imagination;
    foresim_foresight_config config;
    real *transposed; /* Of the imagination's weights. */

    fs_dense critic;
    fs_tensors critic_tensors;
    real *critic_weights;

    real *states, *attended, *d_states; /* [max_steps][state_size] */
    real *values, *errors;              /* [max_steps] */
    fs_attention_memory attention;
    fs_review_sums sums;

    fs_replay replay;
    fs_imaginer_memory imaginer;
    real *subgoals; /* [replay_batch][state_size] */
} fs_foresight;

/* False for NULL. */
bool fs_is_foresight(const foresim_trainer *trainer);

foresim_status fs_foresight_backward(fs_foresight *self);

#endif
