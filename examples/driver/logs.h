/* The pose logs of --demos, as trips on a map. */
#ifndef DRIVER_LOGS_H
#define DRIVER_LOGS_H

#include "options.h"

#include <foresim/foresim.h>

/*
 * Exits, naming the files and the cause, if the logs together do not fit the plan's map. If they
 * do, a log that would be refused alone is left out, with a notice.
 */
foresim_demos *read_demos(const foresim_plan *plan, const options *o);

/* A trip's points, [count][2], which the caller frees. */
double *points_of_trip(const foresim_demos *demos, size_t index, size_t *count);

#endif
