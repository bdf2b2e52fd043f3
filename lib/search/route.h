/* Following a search's last answer on the present map, which may have changed since. */
#ifndef FS_SEARCH_ROUTE_H
#define FS_SEARCH_ROUTE_H

#include "search/search.h"

/* Whether the present walls, radius and one-way masks let the answer's routes take this move. */
bool fs_route_allows(const fs_search *search, fs_cell cell, size_t move);

/*
 * The answer's verdict on its goals. It is FORESIM_IN_PROGRESS if the answer is for other goals, or
 * is a failure that a change to the map may have ended.
 */
foresim_status fs_route_verdict(const fs_search *search);

/* Why the answer has no route from a cell that is no wall. FORESIM_ERROR_STATE means off a trip. */
foresim_status fs_route_explain(const fs_search *search, fs_cell start);

/* As foresim_plan_path, for a start on the map; but only the first cell, and how many there are. */
foresim_status fs_route_walk(const fs_search *search, fs_point start, fs_cell *first,
                             size_t *count);

#endif
