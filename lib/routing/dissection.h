/*
 * Nested dissection: order a graph's vertices so that a small cut comes last, after the parts
 * that it separates, each of which is ordered in the same way. The order is a row of ranges, which
 * are worked on from the left until each is a block: a cut, or a part too small to cut.
 */
#ifndef FS_ROUTING_DISSECTION_H
#define FS_ROUTING_DISSECTION_H

#include "routing/min_cut.h"

typedef enum fs_range_kind {
    FS_RANGE_OF_PARTS,
    FS_RANGE_CONNECTED,
    FS_RANGE_BLOCK
} fs_range_kind;

typedef struct fs_dissection {
    const fs_route_graph *graph;
    uint32_t *order; /* [vertices] */
    uint32_t *ends;  /* [vertices]: at the first place of each range, where it ends. */
    uint8_t *kinds;  /* [vertices]: likewise. */
    uint32_t block_count;

    /* The work on the range that begins at `first`. */
    uint32_t first;
    size_t direction; /* How many have been begun. */
    bool is_flowing;
    double best_score;
    uint8_t *marks; /* [vertices]: those of the best cut so far. */
    fs_min_cut cut;
} fs_dissection;

/* The arrays after `ends` may be given back once it has ended. */
void fs_dissection_begin(fs_dissection *dissection, const fs_route_graph *graph, fs_room *room);

/* Work until `*budget` is spent, or overdrawn by a pass over a range. Returns whether it ended. */
bool fs_dissection_run(fs_dissection *dissection, int64_t *budget);

#endif
