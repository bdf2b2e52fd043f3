/* One route through a hierarchy: upward from both ends, and then each arc unpacked into edges. */
#ifndef FS_ROUTING_HIERARCHY_SEARCH_H
#define FS_ROUTING_HIERARCHY_SEARCH_H

#include "routing/hierarchy.h"
#include "routing/scratch.h"
#include "terrain/terrain.h"

/*
 * Extend `turns` to `goal` by a cheapest route, and give the cost of that. Returns false, and adds
 * nothing, if there is none, or the search has too little room or precision.
 */
bool fs_hierarchy_search(const fs_hierarchy *hierarchy, const fs_terrain *terrain,
                         fs_scratch *scratch, fs_cell goal, fs_turns *turns, double *cost);

#endif
