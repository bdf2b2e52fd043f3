/*
 * A label for each node of a graph.
 *
 * A flow field clears them all before it begins. A trip must not take time in proportion to the map
 * or to the trip before, so it clears them lazily: a block at a time, just before it first needs
 * one.
 */
#ifndef FS_SEARCH_LABELS_H
#define FS_SEARCH_LABELS_H

#include "search/label.h"
#include "terrain/move_graph.h"

enum {
    FS_BLOCK_NODES = 32
};

typedef struct fs_labels {
    fs_label *values; /* [nodes], rounded up to whole blocks. */
    size_t block_count;
    bool is_lazy;

    /*
     * A block's stamp is `epoch` once it is cleared, and `epoch` + 1 once the blocks with all of
     * its cells' neighbours are too. With a lower stamp, its values are left from an earlier
     * search.
     */
    uint32_t *stamps;
    uint32_t epoch;
    uint32_t *cleared; /* [cleared_count]: the blocks of this epoch. */
    size_t cleared_count;
} fs_labels;

/* With every node unreached. */
void fs_labels_lay_out(fs_labels *labels, fs_arena *arena, size_t nodes);

/* Make every node unreached at once, by beginning a new epoch. */
void fs_labels_clear_lazily(fs_labels *labels);

void fs_labels_clear_around(fs_labels *labels, const fs_move_graph *graph, size_t block);

/* Call this before using `values` at a node or at its neighbours. */
static inline void fs_labels_prepare(fs_labels *labels, const fs_move_graph *graph, size_t node)
{
    if (labels->is_lazy && labels->stamps[node / FS_BLOCK_NODES] <= labels->epoch)
        fs_labels_clear_around(labels, graph, node / FS_BLOCK_NODES);
}

/* This needs no preparing. */
static inline fs_label fs_label_at(const fs_labels *labels, size_t node)
{
    const bool is_left_over =
        labels->is_lazy && labels->stamps[node / FS_BLOCK_NODES] < labels->epoch;
    return is_left_over ? FS_UNREACHED : labels->values[node];
}

#endif
