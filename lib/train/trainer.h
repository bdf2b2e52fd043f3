/* What every trainer has: a gradient, an optimiser, counters and checkpoints. */
#ifndef FS_TRAIN_TRAINER_H
#define FS_TRAIN_TRAINER_H

#include "base/object.h"
#include "nn/adam.h"
#include "store/model.h"

#include <foresim/train.h>

/* How a kind of trainer differs. Its handle begins with a foresim_trainer. */
typedef struct fs_method {
    const char *name;

    /* The model, and the settings and tensors that a checkpoint must share with this trainer. */
    fs_model (*describe)(const foresim_trainer *trainer);

    /* Bring whatever is derived from the weights up to date, or mark it stale. */
    void (*refresh)(foresim_trainer *trainer);

    /* In place of fs_trainer_restore, for a method that has more to do around it; or NULL. */
    foresim_status (*restore)(foresim_trainer *trainer, const foresim_archive *checkpoint);
} fs_method;

struct foresim_trainer {
    fs_object object;
    const fs_method *method;
    fs_kernels kernels; /* For backward passes. */

    size_t weight_count;
    real *gradient;
    bool has_gradient;
    bool has_successes; /* From a policy's backward pass until its apply. */
    bool batch_under_way;

    fs_adam adam;
    fs_tensors moments; /* Adam's mean and variance, as a checkpoint names them. */

    foresim_progress progress; /* Its `updates` is kept by Adam. */
    uint64_t successes;        /* How many have entered the replay. */
};

/* For a method's draft, before fs_object_create. `held` is the model's handle. */
foresim_trainer fs_trainer_draft(const fs_method *method, fs_object *held, size_t weight_count,
                                 float clip);

void fs_trainer_lay_out(foresim_trainer *trainer, fs_arena *arena);

foresim_status fs_trainer_restore(foresim_trainer *trainer, const foresim_archive *checkpoint);

foresim_status fs_check_learning_rate(float learning_rate);

/* Refuse NULL, or a trainer of another method. */
foresim_status fs_trainer_check_method(const foresim_trainer *trainer, const fs_method *method);

#endif
