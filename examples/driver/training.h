/* What the training loops do around their updates: schedule, progress, checkpoints and Ctrl-C. */
#ifndef DRIVER_TRAINING_H
#define DRIVER_TRAINING_H

#include "options.h"
#include "output.h"
#include "worlds.h"

#include <foresim/demos.h>
#include <foresim/recipe.h>

typedef struct training {
    const char *title;
    foresim_trainer *trainer;
    uint64_t total_steps; /* 0 for a trainer that keeps its own schedule. */
    bool is_ppo;          /* An update learns from a whole rollout. */
    double peak_rate;
    const char *settings; /* A resumed run must have the same. */
    bool is_unscored;     /* Its batches have no accuracy or success to show. */

    /* Kept up to date by the functions below. */
    foresim_progress progress;
    char *checkpoint; /* NULL in the demo, which is too short to need one. */
    double started, drawn, saved, seconds;
    double done, first_done; /* Shares of the whole run: now, and at this command's first batch. */
    uint64_t first_step;
    double score; /* Success or accuracy, smoothed. */
    int tenths_reported;
} training;

/* Where the command keeps its checkpoint. The caller frees the text. */
char *checkpoint_path(const options *o);

/* Fail now, not after the work, if the model cannot be written; restore if asked to resume. */
void training_begin(training *t, foresim_context *context, const options *o);

/* Whether another batch is due. After Ctrl-C it saves a checkpoint and does not return. */
bool training_continues(training *t);

/* Apply the waiting gradient at the scheduled rate. */
void training_update(training *t);

/* Read the trainer's progress, after a batch that gave no gradient. */
void training_refresh(training *t);

/* Take the next step of a trainer that keeps its own schedule: a study, or practice. */
void training_step(training *t, foresim_status (*step)(foresim_trainer *trainer, double *done));

/* Call once the model is saved: it removes the checkpoint. */
void training_end(training *t);

/* Print the summary, except in the demo. Its JSON takes over `score`, and calls it `key`. */
void training_report(const training *t, const options *o, const char *key, json_t *score);

/* Fold bytes into a digest, by which `settings` can tell one data set from another. */
uint64_t digest_of(uint64_t digest, const void *bytes, size_t size);
uint64_t digest_of_rooms(const rooms *r);

#endif
