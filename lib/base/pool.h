/* Worker threads that sleep between jobs. */
#ifndef FS_BASE_POOL_H
#define FS_BASE_POOL_H

#include <foresim/base.h>

typedef struct fs_pool fs_pool;

size_t fs_pool_size(size_t workers);

/* Start `workers` threads in zeroed memory of fs_pool_size(workers) bytes. */
foresim_status fs_pool_start(fs_pool *pool, size_t workers);
void fs_pool_stop(fs_pool *pool);

/* Run every task. The caller takes a share, or all of them if the pool is busy or was forked. */
void fs_pool_run(fs_pool *pool, foresim_task task, void *argument, size_t count);

#endif
