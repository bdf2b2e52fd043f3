/* Training a planner to choose the moves that an expert accepts. */
#ifndef FS_TRAIN_IMITATION_H
#define FS_TRAIN_IMITATION_H

#include "nn/softmax.h"
#include "planner/planner.h"
#include "train/trainer.h"

/* A fixed share of each batch, with its own sums, so that threads cannot change their order. */
typedef struct fs_imitation_shard {
    fs_vin_memory memory;
    uint8_t *labels; /* A map's move sets, laid out as a plane. */
    real *gradient;
    fs_vin_reward d_reward;
    fs_choice_loss total;
} fs_imitation_shard;

typedef struct fs_imitation {
    foresim_trainer trainer;
    foresim_planner *planner;
    foresim_imitation_config config;
    fs_imitation_shard *shards;
    bool replay; /* As in fs_pass; meaningful with one map to a shard. */
} fs_imitation;

#endif
