/* The demo's pictures of models at work. */
#ifndef DRIVER_PICTURES_H
#define DRIVER_PICTURES_H

#include "eval_agent.h"
#include "eval_vin.h"

/* The values and the route on the problem with the longest detour. */
void draw_value_map(vin_test *test, const char *path);

/* The first long search that succeeds, from above. The test must have one slot. */
void draw_search(const agent_test *test, const char *path);

/* A mapper's map, imagination and plan during such a search. Likewise. */
void draw_mapping(const agent_test *test, const char *path);

#endif
