/* Training a planner's front end on images: from demonstrations, or from the true obstacles. */
#ifndef FS_TRAIN_PLANNER_FRONT_END_H
#define FS_TRAIN_PLANNER_FRONT_END_H

#include "nn/softmax.h"
#include "planner/planner.h"
#include "train/trainer.h"

/* A fixed share of each batch, with its own sums, so that threads cannot change their order. */
typedef struct fs_front_end_shard {
    fs_front_memory front;
    real *d_hazards; /* [height][width] */
    real *gradient;
    fs_choice_loss total;

    /* For a VIN. */
    fs_vin_memory vin;
    uint8_t *labels;

    /* For a cost planner. */
    foresim_plan *plan;
    float *factors, *move_scores; /* [height][width], and [moves][height][width]. */
    real *logits;                 /* [2][moves][height][width] */
} fs_front_end_shard;

typedef struct fs_front_end_trainer {
    foresim_trainer trainer;
    foresim_planner *planner;
    foresim_imitation_config config;
    fs_front_end_shard *shards;
    real *transposed;
    bool replay; /* As in fs_pass; meaningful with one image to a shard. */
} fs_front_end_trainer;

/* One image's labels: a goal and move sets, or else only obstacles. */
typedef struct fs_image_labels {
    fs_cell goal;
    const uint8_t
        *cells; /* [height][width]: a move set for each cell, or whether it is an obstacle. */
    real scale; /* Of the gradient. */
} fs_image_labels;

/* Each reads the shard's hazards, writes their gradient to `d_hazards`, and returns the loss. */
typedef fs_choice_loss fs_hazard_loss(const fs_front_end_trainer *self,
                                      const fs_front_end_shard *shard, const fs_pass *pass,
                                      const fs_image_labels *labels);
fs_hazard_loss fs_hazards_through_vin, fs_hazards_through_costs, fs_hazards_against_obstacles;

#endif
