/* The demo's robot: it learns where things are found, and then races frontier search. */
#ifndef DRIVER_DEMO_SEARCH_H
#define DRIVER_DEMO_SEARCH_H

#include "options.h"

#include <jansson.h>

json_t *show_search(foresim_context *context, options o, const char *folder);

#endif
