/*
 * Making a hierarchy from a dissected graph. It goes through the blocks three times:
 *
 *     BOUNDING     Find each one's boundary and parent, from its neighbours and its children.
 *     FILLING      Give it the graph's edges as its first arcs.
 *     ELIMINATING  Add the arcs that pass through it, to itself and to its ancestors.
 */
#ifndef FS_ROUTING_CONTRACTION_H
#define FS_ROUTING_CONTRACTION_H

#include "routing/dissection.h"
#include "routing/hierarchy.h"

typedef enum fs_contraction_phase {
    FS_CONTRACTION_BOUNDING,
    FS_CONTRACTION_FILLING,
    FS_CONTRACTION_ELIMINATING,
    FS_CONTRACTION_DONE
} fs_contraction_phase;

typedef struct fs_contraction {
    fs_hierarchy *hierarchy;
    const fs_route_graph *graph;
    const uint32_t *order;
    fs_contraction_phase phase;
    uint32_t block, column; /* How far the phase has come. */
    size_t arc_count;

    uint32_t *ranks; /* [vertices] */
    uint32_t *notes; /* [ranks]: the last block to list it; and later its column in a front. */
    uint32_t *first_children, *next_siblings; /* [blocks] */
} fs_contraction;

/* This takes a pass over the vertices. */
void fs_contraction_begin(fs_contraction *contraction, fs_hierarchy *hierarchy,
                          const fs_dissection *dissection, fs_room *room);

/* Work until `*budget` is spent or the room is full. Returns whether the hierarchy is whole. */
bool fs_contraction_run(fs_contraction *contraction, fs_room *room, int64_t *budget);

#endif
