/* Training a planner to choose the moves that an expert accepts. */
#ifndef FS_TRAIN_PLANNER_IMITATION_H
#define FS_TRAIN_PLANNER_IMITATION_H

#include "nn/softmax.h"
#include "planner/planner.h"
#include "train/trainer.h"

/* A fixed share of each batch, with its own sums, so that threads cannot change their order. */
typedef struct fs_imitation_shard {
    fs_vin_memory memory;
    uint8_t *labels; /* A map's move sets, laid out as a plane. */
    real *gradient;
    fs_vin_rewards d_rewards;
    fs_choice_loss total;
} fs_imitation_shard;

typedef struct fs_imitation {
    foresim_trainer trainer;
    foresim_planner *planner;
    foresim_imitation_config config;
    fs_imitation_shard *shards;
    bool replay; /* As in fs_pass; meaningful with one map to a shard. */
} fs_imitation;

/* The front end's trainer shares these three. */
foresim_status fs_imitation_read_config(foresim_imitation_config *settings,
                                        const foresim_imitation_config *config);
foresim_trainer fs_imitation_draft(const fs_method *method, foresim_planner *planner, float clip);
fs_model fs_imitation_describe(const foresim_planner *planner,
                               const foresim_imitation_config *config);

/* Refuse NULL, or a trainer of another method. */
foresim_status fs_imitation_check(const foresim_trainer *trainer);

typedef void (*fs_map_visitor)(const void *argument, fs_imitation_shard *shard, const fs_pass *pass,
                               size_t map);

/* Clear the shards' sums, then visit each map of a batch on its shard's thread. */
void fs_imitation_visit(const fs_imitation *self, size_t maps, fs_map_visitor visitor,
                        const void *argument);

/* After a visit: sum the shards' gradients for foresim_trainer_apply. Returns the summed loss. */
fs_choice_loss fs_imitation_finish_batch(fs_imitation *self, size_t maps);

#endif
