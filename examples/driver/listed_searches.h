/* The searches that --episodes lists, made ready for the robot. */
#ifndef DRIVER_LISTED_SEARCHES_H
#define DRIVER_LISTED_SEARCHES_H

#include "worlds.h"

#include <foresim/robot.h>

typedef struct listed_search {
    foresim_errand errand;   /* It starts where the robot's body fits. */
    double given_x, given_z; /* The start as the file has it. */
    bool solvable;
} listed_search;

/* Read the rows, up to --searches of them, and try each on `robot`. The caller frees the result. */
listed_search *read_listed_searches(const options *o, const rooms *houses, foresim_robot *robot,
                                    const foresim_mapper *mapper, size_t *count);

bool was_moved(const listed_search *search);

#endif
