#ifndef DRIVER_DEMO_LANES_H
#define DRIVER_DEMO_LANES_H

#include "options.h"
#include "output.h"

/* Learn from drives in one building, and plan in it and in another. Returns the scores. */
json_t *show_lanes(foresim_context *context, options o, const char *folder);

#endif
