#ifndef DRIVER_DEMO_LANES_H
#define DRIVER_DEMO_LANES_H

#include "options.h"
#include "output.h"

/* Learn to keep right from drives in one building, and plan in another. Returns the scores. */
json_t *show_lanes(foresim_context *context, options o, const char *folder);

#endif
