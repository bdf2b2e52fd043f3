/*
 * Finding, among the cells that a start can reach, the nearest to one that it cannot. From a start
 * in the inflation zone, the flood only looks for a way out.
 */
#ifndef FS_SEARCH_FLOOD_H
#define FS_SEARCH_FLOOD_H

#include "search/dijkstra.h"

typedef struct fs_flood {
    fs_cell start, wanted;
    fs_cell nearest; /* Of those that tie, the nearest to the start. */
    bool has_escaped;
} fs_flood;

/* The flood takes over the search's labels and queue. */
fs_flood fs_flood_begin(fs_dijkstra *search, fs_cell start, fs_cell wanted);

/* Works until `*budget` is spent. Returns whether it has finished. */
bool fs_flood_spread(fs_flood *flood, fs_dijkstra *search, int64_t *budget);

#endif
