#include "search/labels.h"

static void clear_block(const fs_labels *labels, size_t block)
{
    for (size_t i = 0; i < FS_BLOCK_NODES; i++)
        labels->values[block * FS_BLOCK_NODES + i] = FS_UNREACHED;
}

void fs_labels_lay_out(fs_labels *labels, fs_arena *arena, size_t nodes)
{
    labels->block_count = (nodes + FS_BLOCK_NODES - 1) / FS_BLOCK_NODES;
    FS_TAKE(arena, labels->stamps, labels->block_count, 1);
    FS_TAKE(arena, labels->cleared, labels->block_count, 1);
    if (FS_TAKE(arena, labels->values, labels->block_count, FS_BLOCK_NODES))
        for (size_t block = 0; block < labels->block_count; block++)
            clear_block(labels, block);
}

void fs_labels_clear_lazily(fs_labels *labels)
{
    if (labels->epoch > UINT32_MAX - 3) {
        memset(labels->stamps, 0, labels->block_count * sizeof *labels->stamps);
        labels->epoch = 0;
    }
    labels->epoch += 2;
    labels->cleared_count = 0;
    labels->is_lazy = true;
}

void fs_labels_clear_around(fs_labels *labels, const fs_move_graph *graph, size_t block)
{
    const ptrdiff_t last_node = (ptrdiff_t)(labels->block_count * FS_BLOCK_NODES) - 1;
    for (ptrdiff_t row = -1; row <= 1; row++) {
        const ptrdiff_t start =
            (ptrdiff_t)(block * FS_BLOCK_NODES) + row * (ptrdiff_t)graph->stride;
        const ptrdiff_t first = start > 0 ? start - 1 : 0;
        const ptrdiff_t last =
            start + FS_BLOCK_NODES < last_node ? start + FS_BLOCK_NODES : last_node;
        for (ptrdiff_t other = first / FS_BLOCK_NODES; other * FS_BLOCK_NODES <= last; other++)
            if (labels->stamps[other] < labels->epoch) {
                clear_block(labels, (size_t)other);
                labels->stamps[other] = labels->epoch;
                labels->cleared[labels->cleared_count++] = (uint32_t)other;
            }
    }
    labels->stamps[block] = labels->epoch + 1;
}
