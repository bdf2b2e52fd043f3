/*
 * Inverse reinforcement learning on whole sets of logs, from the first update to a tested model.
 *
 * A study is a fixed sequence of steps, so the count of batches says where it stands:
 *
 *     learn the look        The network alone, on every site. Were the sites learned with it, they
 *                           would explain the trips first, and nothing would carry over.
 *     test the look         At several strengths; then scale the network to the one chosen.
 *     for each site:
 *         learn the site    Its fields, on top of the network.
 *         test the fields   At several strengths.
 *         test the tracks   In place of more and more of the fields. They are used only if they
 *                           clearly help. Then store the ensemble's mean, as it was chosen.
 */
#ifndef FS_TRAIN_PLANNER_STUDY_H
#define FS_TRAIN_PLANNER_STUDY_H

#include "train/planner/inverse_rl.h"
#include "train/planner/site_learning.h"
#include "train/planner/validation.h"

enum {
    FS_TRIPS_A_BATCH = 4 /* For each member. */
};

/* What the tests have found so far. */
enum {
    FS_FIELD_STRENGTH, /* Of the site whose turn it is. */
    FS_TESTED_TRIPS,
    FS_OUR_DISTANCE, /* This and the next are sums over the tested trips. */
    FS_SHORTEST_DISTANCE,
    FS_FINDINGS
};

typedef struct fs_study_source {
    foresim_demos *demos;
    fs_folds folds;
    fs_probe probe;
} fs_study_source;

typedef struct fs_study {
    fs_irl_trainer irl;
    foresim_study_config config;
    foresim_demos *const *given; /* Only while the handle is being made. */
    size_t count, trips, members, updates;
    fs_study_source *sources;
    double evidence; /* The length of all trips, in cells. */

    size_t most_cells;         /* Of any site. */
    fs_site_learner *learners; /* [members], for the site whose turn it is. */
    real *trial;  /* [most_cells][FS_SITE_CHANNELS]: the version of it that is being tested. */
    real *visits; /* [most_cells][FS_MAX_MOVES], for its tracks. */

    fs_tensors state; /* The three below, as a checkpoint names them. */
    real *findings;   /* [FS_FINDINGS] */
    real *distances;  /* [count][FS_MOST_STRENGTHS][FS_MOST_TESTED_TRIPS] */
    real *fields;     /* [members][most_cells][FS_SITE_CHANNELS] */
} fs_study;

/* The look's part of the sequence, and each site's: how many steps it has, and taking one. */
size_t fs_study_look_steps(const fs_study *self);
void fs_study_look(fs_study *self, size_t step);
size_t fs_study_site_steps(const fs_study *self);
void fs_study_site(fs_study *self, size_t site, size_t step);

/* Add a random trip that the member may learn from. */
static inline void fs_study_draw_trip(const fs_study_source *s, size_t member, fs_irl_loss *irl)
{
    size_t place;
    do
        place = fs_random_below(&irl->random, s->demos->count);
    while (fs_folds_hold_out(&s->folds, place, member));
    const size_t trip = s->folds.order[place];
    fs_irl_loss_add(irl, &s->demos->grid, 1, s->demos->points + s->demos->firsts[trip],
                    fs_demos_trip_size(s->demos, trip));
}

static inline real *fs_study_distances(const fs_study *self, size_t site, size_t strength)
{
    return self->distances + (site * FS_MOST_STRENGTHS + strength) * FS_MOST_TESTED_TRIPS;
}

#endif
