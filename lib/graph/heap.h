/* A binary heap of nodes, with the highest value first, in which a node's value can rise. */
#ifndef FS_GRAPH_HEAP_H
#define FS_GRAPH_HEAP_H

#include <stddef.h>
#include <stdint.h>

#define FS_NOT_IN_HEAP UINT32_MAX

/* Each array is [nodes]. */
typedef struct fs_node_heap {
    double *values;
    uint32_t *places; /* The owner sets FS_NOT_IN_HEAP before a node first enters. */
    uint32_t *nodes;
    size_t count;
} fs_node_heap;

static inline void fs_heap_put(const fs_node_heap *heap, size_t place, uint32_t node)
{
    heap->nodes[place] = node;
    heap->places[node] = (uint32_t)place;
}

/* Add a node, or move it up now that its value has risen. It must not have been taken. */
static inline void fs_heap_raise(fs_node_heap *heap, uint32_t node)
{
    size_t place = heap->places[node] == FS_NOT_IN_HEAP ? heap->count++ : heap->places[node];
    for (; place > 0 && heap->values[heap->nodes[(place - 1) / 2]] < heap->values[node];
         place = (place - 1) / 2)
        fs_heap_put(heap, place, heap->nodes[(place - 1) / 2]);
    fs_heap_put(heap, place, node);
}

/* The top is filled again from the heap's end. */
static inline uint32_t fs_heap_take(fs_node_heap *heap)
{
    const uint32_t *nodes = heap->nodes;
    const double *values = heap->values;
    const uint32_t best = nodes[0];
    const size_t count = --heap->count;
    const uint32_t last = nodes[count];
    size_t place = 0;
    for (size_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && values[nodes[child + 1]] > values[nodes[child]];
        if (values[nodes[child]] <= values[last])
            break;
        fs_heap_put(heap, place, nodes[child]);
    }
    fs_heap_put(heap, place, last);
    return best;
}

#endif
