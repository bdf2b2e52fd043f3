#include "search/queue.h"

#include <string.h>

void fs_queue_lay_out(fs_queue *queue, fs_arena *arena, size_t cells)
{
    queue->capacity = fs_queue_capacity_for(cells + cells / 4);
    if (FS_TAKE(arena, queue->chunks, queue->capacity, 1))
        queue->chunks[0].count = FS_CHUNK_CELLS;
    fs_queue_clear(queue);
}

void fs_queue_clear(fs_queue *queue)
{
    *queue = (fs_queue){.chunks = queue->chunks, .capacity = queue->capacity, .used = 1};
}

fs_chunk *fs_queue_extend(fs_queue *queue, size_t bucket)
{
    if (!queue->spare && queue->used == queue->capacity) {
        queue->overflowed = true;
        return NULL;
    }
    const uint32_t index = queue->spare ? queue->spare : queue->used++;
    fs_chunk *chunk = queue->chunks + index;
    if (queue->spare)
        queue->spare = chunk->next;
    chunk->next = queue->heads[bucket];
    chunk->count = 0;
    queue->heads[bucket] = index;
    queue->filled[bucket / 64] |= (uint64_t)1 << bucket % 64;
    return chunk;
}
