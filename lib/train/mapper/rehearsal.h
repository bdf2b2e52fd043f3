/* The trainer of a predictor. Practice in simulated houses extends it. */
#ifndef FS_TRAIN_MAPPER_REHEARSAL_H
#define FS_TRAIN_MAPPER_REHEARSAL_H

#include "train/mapper/place_replay.h"
#include "train/trainer.h"

#include <foresim/hindsight.h>

typedef struct fs_rehearsal {
    foresim_trainer trainer;
    foresim_predictor *predictor;
    foresim_hindsight_config config;
    fs_place_replay replay;

    /* Of the weights that depend on the target. At work it is 0, or absent classes would fade. */
    real decay;

    fs_tensors range_tensors;
    real
        *seen_ranges; /* [targets]: a running quantile of log(metres) at which objects were seen. */

    fs_spatial_scratch head;
    uint8_t *shown; /* [classes] */
} fs_rehearsal;

/* A draft for fs_object_create. `config` may be NULL. */
foresim_status fs_rehearsal_draft(fs_rehearsal *draft, const fs_method *method,
                                  foresim_predictor *predictor,
                                  const foresim_hindsight_config *config);
void fs_rehearsal_lay_out(void *handle, fs_arena *arena);
fs_model fs_rehearsal_describe(const foresim_trainer *trainer);
void fs_rehearsal_refresh(foresim_trainer *trainer);

/* Call once the handle is made. */
void fs_rehearsal_begin(fs_rehearsal *self);

/* Move a mapper's labelled notes into the replay, and learn how far its detector sees. */
void fs_rehearsal_store(fs_rehearsal *self, foresim_mapper *mapper);

/* Compute the gradient. */
void fs_rehearse(fs_rehearsal *self);

#endif
