/* Deciding whether an index of routes pays for a list of trips. */
#ifndef DRIVER_ROUTE_INDEX_H
#define DRIVER_ROUTE_INDEX_H

#include "site.h"

/*
 * Give a cost planner's plan an index, if that should save time on `trips`, [count][from, to][2].
 * An index that does not fit in memory is left out, and the routes are found without it.
 */
void build_index_if_it_pays(const site *s, const foresim_planner *planner, foresim_plan *plan,
                            const double *trips, size_t count);

#endif
