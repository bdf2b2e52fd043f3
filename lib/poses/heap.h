/*
 * A heap with the least key first. An entry's key is fixed, so an item may be in it twice.
 *
 * Each place has four children. A pop waits for one level before it can read the next, so it is
 * quicker with half as many.
 */
#ifndef FS_POSES_HEAP_H
#define FS_POSES_HEAP_H

#include "base/object.h"

#include <string.h>

/* A key's bits and then an item. Floats from 0 up order as their bits do, which is quicker. */
typedef uint64_t fs_keyed;

static inline fs_keyed fs_keyed_of(float key, uint32_t item)
{
    uint32_t bits = 0;
    if (key > 0)
        memcpy(&bits, &key, sizeof bits);
    return (uint64_t)bits << 32 | item;
}

static inline float fs_key_of(fs_keyed entry)
{
    const uint32_t bits = (uint32_t)(entry >> 32);
    float key;
    memcpy(&key, &bits, sizeof key);
    return key;
}

static inline uint32_t fs_item_of(fs_keyed entry)
{
    return (uint32_t)entry;
}

typedef struct fs_keyed_heap {
    fs_keyed *entries;
    size_t count, capacity;
    bool has_dropped; /* Whether an entry has been lost for want of room. */
} fs_keyed_heap;

static inline void fs_keyed_heap_lay_out(fs_keyed_heap *heap, fs_arena *arena, size_t capacity)
{
    heap->capacity = capacity;
    FS_TAKE(arena, heap->entries, capacity + 2, 1); /* A pop pads the last four. */
}

static inline void fs_keyed_heap_clear(fs_keyed_heap *heap)
{
    heap->count = 0;
    heap->has_dropped = false;
}

static inline void fs_keyed_heap_raise(fs_keyed_heap *heap, size_t place, fs_keyed entry)
{
    for (; place > 0 && entry < heap->entries[(place - 1) / 4]; place = (place - 1) / 4)
        heap->entries[place] = heap->entries[(place - 1) / 4];
    heap->entries[place] = entry;
}

/* When it is full, the new entry takes the place of the last leaf. */
static inline void fs_keyed_heap_push(fs_keyed_heap *heap, float key, uint32_t item)
{
    if (heap->count == heap->capacity) {
        heap->has_dropped = true;
        heap->count--;
    }
    fs_keyed_heap_raise(heap, heap->count++, fs_keyed_of(key, item));
}

static inline size_t fs_least_of_four(const fs_keyed four[4])
{
    const size_t first = four[1] < four[0];
    const size_t second = 2 + (size_t)(four[3] < four[2]);
    const fs_keyed of_first = four[1] < four[0] ? four[1] : four[0];
    const fs_keyed of_second = four[3] < four[2] ? four[3] : four[2];
    return first ^ ((first ^ second) & -(size_t)(of_second < of_first));
}

/* The hole sinks to a leaf with no branch to mispredict, and the last entry then rises from it. */
static inline fs_keyed fs_keyed_heap_pop(fs_keyed_heap *heap)
{
    fs_keyed *entries = heap->entries;
    const fs_keyed least = entries[0];
    const size_t count = --heap->count;
    const fs_keyed last = entries[count];
    size_t place = 0;
    for (size_t beyond = 0; beyond < 3; beyond++)
        entries[count + beyond] = UINT64_MAX;
    for (size_t child = 1; child < count; place = child, child = 4 * child + 1) {
        child += fs_least_of_four(entries + child);
        entries[place] = entries[child];
    }
    fs_keyed_heap_raise(heap, place, last);
    return least;
}

#endif
