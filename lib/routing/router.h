/*
 * One route, by the fastest method that the terrain allows: its index if that is current, jump
 * point search on even ground, and otherwise A*. They all find a cheapest route, but break ties in
 * their own ways.
 */
#ifndef FS_ROUTING_ROUTER_H
#define FS_ROUTING_ROUTER_H

#include "routing/index.h"
#include "search/search.h"

typedef struct fs_found_route {
    foresim_status status; /* As of foresim_plan_path. */
    fs_turns turns;        /* None if there is no path. They last until the search's next round. */
    double cost;           /* In cells. */
} fs_found_route;

/* For the search's request, a trip from a start on the map. It has no answer before or after. */
fs_found_route fs_find_route(fs_search *search, const fs_index *index);

#endif
