#ifndef FS_BASE_CONTEXT_H
#define FS_BASE_CONTEXT_H

#include "base/pool.h"

#include <foresim/base.h>
#include <stdatomic.h>

struct foresim_context {
    atomic_size_t references;
    foresim_context_config config; /* With the allocator and `cpu` resolved. */
    fs_pool *pool;                 /* NULL with one thread or the host's parallel_for. */
};

/* Zeroed memory; or NULL, with the message set. */
void *fs_allocate(const foresim_context *context, size_t size);
void fs_release(const foresim_context *context, void *memory);

void fs_parallel_for(const foresim_context *context, foresim_task task, void *argument,
                     size_t count);

#endif
