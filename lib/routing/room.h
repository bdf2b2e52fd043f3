/*
 * The memory that a host gave an index. How much each array needs is learned only while building,
 * so they are taken as it goes: those that stay from the top, and the others from the bottom.
 */
#ifndef FS_ROUTING_ROOM_H
#define FS_ROUTING_ROOM_H

#include "base/size.h"

#include <stdbool.h>

enum {
    FS_ROOM_ALIGNMENT = 16
};

typedef struct fs_room {
    unsigned char *low, *high; /* What is free lies between. */
    bool is_full;              /* Whether anything has been refused. */
} fs_room;

static inline size_t fs_room_left(const fs_room *room)
{
    return (size_t)(room->high - room->low);
}

/* Not zeroed. NULL if there is no room. */
static inline void *fs_room_take(fs_room *room, size_t count, size_t size, bool stays)
{
    const size_t bytes = fs_round_up(fs_size_multiply(count, size), FS_ROOM_ALIGNMENT);
    room->is_full |= bytes > fs_room_left(room);
    if (room->is_full)
        return NULL;
    if (stays)
        return room->high -= bytes;
    room->low += bytes;
    return room->low - bytes;
}

#define FS_KEEP(room, array, count) ((array) = fs_room_take(room, count, sizeof *(array), true))
#define FS_BORROW(room, array, count) ((array) = fs_room_take(room, count, sizeof *(array), false))

#endif
