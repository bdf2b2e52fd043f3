/*
 * Learning one site's fields. The prior is a Gaussian process: the gradient is blurred at several
 * widths, so what one trip shows holds for the ground around it, and the fields decay toward 0 as
 * strongly as the trips are few.
 */
#ifndef FS_TRAIN_PLANNER_SITE_LEARNING_H
#define FS_TRAIN_PLANNER_SITE_LEARNING_H

#include "base/object.h"
#include "costs/site.h"

typedef struct fs_site_learner {
    fs_site site;
    real *gradient; /* [cells][FS_HARMONICS] */
    real *spare;    /* Likewise. */
} fs_site_learner;

/* For sites of up to `cells`. The caller provides the site's values. */
void fs_site_learner_lay_out(fs_site_learner *learner, fs_arena *arena, size_t cells);

/* Let the site make the ground near a trip cheaper. The points count the site's cells. */
void fs_site_learner_visit(const fs_site_learner *learner, const fs_point *points, size_t count);

/*
 * Take a step with the gradient, and empty it. `share` is the length of the trips that it came
 * from, as a share of all the distinct trips'. `rate` is 1 at most.
 */
void fs_site_learner_step(const fs_site_learner *learner, double length, double evidence,
                          double rate);

#endif
