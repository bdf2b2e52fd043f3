/*
 * A radix heap of cells, for keys that never fall below the last one taken.
 *
 * Near keys have a bucket each, and further ones share buckets that double in width. An entry is
 * only a cell: its owner works the key out again when a wide bucket must be split.
 */
#ifndef FS_SEARCH_QUEUE_H
#define FS_SEARCH_QUEUE_H

#include "base/object.h"

#include <stdbool.h>

enum {
    FS_NEAR_BITS = 6,
    FS_NEAR_BUCKETS = 1 << FS_NEAR_BITS,
    FS_BUCKETS = FS_NEAR_BUCKETS + 64 - FS_NEAR_BITS,
    FS_CHUNK_CELLS = 62
};

typedef struct fs_chunk {
    uint32_t next; /* In its bucket, or among the spare ones; 0 for none. */
    uint32_t count;
    uint32_t cells[FS_CHUNK_CELLS];
} fs_chunk;

typedef struct fs_queue {
    fs_chunk *chunks; /* Chunk 0 is always full, and stands at the end of every bucket. */
    uint32_t capacity, used, spare;
    uint32_t heads[FS_BUCKETS];
    uint64_t filled[2]; /* A bit for each bucket that has an entry. */
    uint64_t key;       /* No entry has a lower one. */
    bool overflowed;    /* An entry was dropped for want of room. */
} fs_queue;

/* In chunks. Each bucket may end in one that is nearly empty. */
static inline uint32_t fs_queue_capacity_for(size_t entries)
{
    return (uint32_t)(entries / FS_CHUNK_CELLS + FS_BUCKETS + 3);
}

/* With room for every cell once, and for a quarter of them again. */
void fs_queue_lay_out(fs_queue *queue, fs_arena *arena, size_t cells);
void fs_queue_clear(fs_queue *queue);

/* Give a bucket an empty chunk. Returns NULL if none is left. */
fs_chunk *fs_queue_extend(fs_queue *queue, size_t bucket);

static inline void fs_queue_push(fs_queue *queue, uint32_t cell, uint64_t key)
{
    key = key > queue->key ? key : queue->key;
    const uint64_t differing = key ^ queue->key;
    const size_t bucket = differing < FS_NEAR_BUCKETS
                              ? (size_t)(key % FS_NEAR_BUCKETS)
                              : (size_t)(FS_BUCKETS - 1 - __builtin_clzll(differing));
    fs_chunk *chunk = queue->chunks + queue->heads[bucket];
    if (chunk->count == FS_CHUNK_CELLS && !(chunk = fs_queue_extend(queue, bucket)))
        return;
    chunk->cells[chunk->count++] = cell;
}

/* The lowest bucket that has an entry, or FS_BUCKETS. Raises `key` to that bucket's least. */
static inline size_t fs_queue_advance(fs_queue *queue)
{
    if (queue->filled[0]) {
        const size_t bucket = (size_t)__builtin_ctzll(queue->filled[0]);
        queue->key = queue->key - queue->key % FS_NEAR_BUCKETS + bucket;
        return bucket;
    }
    if (!queue->filled[1])
        return FS_BUCKETS;
    const int level = __builtin_ctzll(queue->filled[1]);
    const int bit = level + FS_NEAR_BITS;
    queue->key = (queue->key >> bit | 1) << bit;
    return (size_t)level + FS_NEAR_BUCKETS;
}

/* Take one chunk from a bucket that has an entry. It is the caller's until it is recycled. */
static inline fs_chunk *fs_queue_take(fs_queue *queue, size_t bucket)
{
    fs_chunk *chunk = queue->chunks + queue->heads[bucket];
    queue->heads[bucket] = chunk->next;
    if (!chunk->next)
        queue->filled[bucket / 64] &= ~((uint64_t)1 << bucket % 64);
    return chunk;
}

static inline void fs_queue_recycle(fs_queue *queue, fs_chunk *chunk)
{
    chunk->next = queue->spare;
    queue->spare = (uint32_t)(chunk - queue->chunks);
}

/* Take the newest entry from a bucket that has one. */
static inline uint32_t fs_queue_pop(fs_queue *queue, size_t bucket)
{
    fs_chunk *chunk = queue->chunks + queue->heads[bucket];
    const uint32_t entry = chunk->cells[--chunk->count];
    if (chunk->count == 0)
        fs_queue_recycle(queue, fs_queue_take(queue, bucket));
    return entry;
}

#endif
