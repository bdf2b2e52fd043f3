/* Pictures of plans on a map. Each solves the plan anew. */
#ifndef DRIVER_PICTURE_MAP_H
#define DRIVER_PICTURE_MAP_H

#include "site.h"

/* The command line's route, over the values of its goal. */
void draw_route(const site *s, foresim_plan *plan, const route *r, const char *path);

/* Many routes between random places, coloured by heading. */
void draw_lanes(const site *s, foresim_plan *plan, uint64_t seed, const char *path);

/* The same places for two plans, side by side, as curves. */
void draw_lanes_compared(const site *s, foresim_plan *const plans[2], const char *const titles[2],
                         uint64_t seed, const char *path);

/* Likewise, but between given ends, [count][from, to][2]. */
void draw_routes_compared(const site *s, foresim_plan *const plans[2], const char *const titles[2],
                          const double *ends, size_t count, const char *path);

/* Logged trips, beside each plan's routes between their ends. */
void draw_trips(const site *s, const foresim_demos *demos, foresim_plan *learned,
                foresim_plan *shortest, const char *path);

#endif
