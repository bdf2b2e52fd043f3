/* What the training loops do around their updates: schedule, progress, checkpoints and Ctrl-C. */
#ifndef DRIVER_TRAINING_H
#define DRIVER_TRAINING_H

#include "options.h"

#include <foresim/recipe.h>

typedef struct training {
    const char *title;
    foresim_trainer *trainer;
    uint64_t total_steps;
    double peak_rate;
    const char *settings; /* A resumed run must have the same. */

    /* Kept up to date by the functions below. */
    foresim_progress progress;
    char *checkpoint; /* NULL in the demo, which is too short to need one. */
    double started, drawn, saved, seconds;
    uint64_t first_step;
    double score; /* Success or accuracy, smoothed. */
    int tenths_reported;
} training;

/* Fail now, not after the work, if the model cannot be written; restore if asked to resume. */
void training_begin(training *t, foresim_context *context, const options *o);

/* Whether another batch is due. After Ctrl-C it saves a checkpoint and does not return. */
bool training_continues(training *t);

/* Apply the waiting gradient at the scheduled rate. */
void training_update(training *t);

/* Call once the model is saved: it removes the checkpoint. */
void training_end(training *t, const options *o);

/* Fold bytes into a digest, by which `settings` can tell one data set from another. */
uint64_t digest_of(uint64_t digest, const void *bytes, size_t size);

#endif
