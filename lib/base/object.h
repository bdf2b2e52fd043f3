/*
 * What every handle begins with: a reference count, its parents, and one block for its arrays.
 *
 * A handle's arrays are named once, in a layout function that runs twice: first on an empty arena
 * to measure them, then on the block.
 */
#ifndef FS_BASE_OBJECT_H
#define FS_BASE_OBJECT_H

#include "base/context.h"
#include "base/size.h"

typedef struct fs_arena {
    unsigned char *memory; /* NULL while measuring. */
    size_t used;
} fs_arena;

/* Zeroed, and aligned to a cache line; NULL while measuring. */
void *fs_arena_take(fs_arena *arena, size_t count, size_t size);

/* Before memory that an arena may have divided is put to another use. */
void fs_arena_forget(const void *memory, size_t size);

#define FS_TAKE(arena, array, rows, columns)                                                       \
    ((array) = fs_arena_take(arena, fs_size_multiply(rows, columns), sizeof *(array)))

typedef struct fs_object {
    atomic_size_t references;
    foresim_context *context;
    struct fs_object *held;       /* Another handle that this one keeps alive, or NULL. */
    void (*finish)(void *handle); /* Lets go of whatever else it holds, or NULL. */
    void *block;
} fs_object;

typedef void (*fs_layout)(void *handle, fs_arena *arena);

/*
 * Copy `draft`, a handle of `size` bytes with its settings filled in, to the heap, and lay out its
 * arrays. Returns NULL, with the message set, if memory runs out.
 */
void *fs_object_create(foresim_context *context, const void *draft, size_t size, fs_layout layout);

/* Both take any handle. Retain returns it; release accepts NULL. */
void *fs_object_retain(void *handle);
void fs_object_release(void *handle);

#endif
