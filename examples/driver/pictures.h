/* Pictures of models at work. */
#ifndef DRIVER_PICTURES_H
#define DRIVER_PICTURES_H

#include "eval_agent.h"
#include "eval_vin.h"
#include "searches.h"

/* The values and the route on the problem with the longest detour. */
void draw_value_map(vin_test *test, const char *path);

/* The first long search that succeeds, from above. The test must have one slot. */
void draw_search(const agent_test *test, const char *path);

/* A robot's map, drive and imagined chances in search number `index`, by each of `strategies`. */
void draw_mapping(const search_test *test, size_t index, const uint32_t *strategies, int count,
                  const char *path);

#endif
