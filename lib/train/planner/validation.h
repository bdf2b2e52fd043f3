/*
 * Cross-validation of a cost model. The trips are dealt into as many folds as the ensemble has
 * networks, and each member of the ensemble learns from all folds but its own. So every trip both
 * teaches and tests. A member's routes are found as a host's would be, at several strengths.
 */
#ifndef FS_TRAIN_PLANNER_VALIDATION_H
#define FS_TRAIN_PLANNER_VALIDATION_H

#include "planner/planner.h"
#include "train/planner/demos.h"

enum {
    FS_MOST_TESTED_TRIPS = 160, /* Of one site. */
    FS_MOST_STRENGTHS = 5
};

/* The place of each trip in a fixed shuffle decides its fold, and whether it is tested. */
typedef struct fs_folds {
    size_t count;    /* 0 if there are too few trips to hold any out. */
    uint32_t *order; /* [trips] */
} fs_folds;

void fs_folds_deal(fs_folds *folds, size_t trips, size_t members, uint64_t seed);

static inline bool fs_folds_hold_out(const fs_folds *folds, size_t place, size_t member)
{
    return folds->count > 0 && place % folds->count == member;
}

/* A planner that stands for one member at one strength, with a plan on a site's model grid. */
typedef struct fs_probe {
    foresim_planner *planner;
    foresim_plan *plan;
} fs_probe;

/* Destroy it even if this fails. */
foresim_status fs_probe_create(fs_probe *probe, const foresim_planner *original,
                               const foresim_demos *demos);
void fs_probe_destroy(const fs_probe *probe);

/* `site` is the member's, or NULL for none. */
void fs_probe_set(const fs_probe *probe, const foresim_planner *original, size_t member,
                  double look_strength, const fs_site *site);

/* Measure the member's held-out trips into `distances`, [FS_MOST_TESTED_TRIPS]; -1 for no route. */
void fs_probe_measure(const fs_probe *probe, foresim_demos *demos, const fs_folds *folds,
                      size_t member, real *distances);

typedef struct fs_verdict {
    double strength;
    size_t trips;
    double at_none, at_strength; /* Summed distances. */
    bool is_clear;               /* Whether the best strength beats none by two standard errors. */
} fs_verdict;

/*
 * Choose a strength from `distances`, [sites][FS_MOST_STRENGTHS][FS_MOST_TESTED_TRIPS]. The first
 * of `strengths` is 0. With no trip tested, the strength is 1.
 */
fs_verdict fs_choose_strength(const double *strengths, size_t count, const real *distances,
                              size_t sites);

#endif
