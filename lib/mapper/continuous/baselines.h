/* The two fixed rules, which stand in for the predictor. Their chances only rank the places. */
#ifndef FS_MAPPER_CONTINUOUS_BASELINES_H
#define FS_MAPPER_CONTINUOUS_BASELINES_H

#include "mapper/places.h"

/* All places are alike, except that ground that has been glimpsed waits until the last. */
real fs_log_chance_of_nearest(const fs_place *place);

/* In proportion to the new ground that a place would show. */
real fs_log_chance_of_utility(const fs_place *place);

#endif
