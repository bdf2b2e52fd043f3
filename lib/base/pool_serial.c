/* The pool where there are no threads. Results do not depend on their number, so none change. */
#include "base/pool.h"

size_t fs_pool_size(size_t workers)
{
    (void)workers;
    return 0;
}

foresim_status fs_pool_start(fs_pool *pool, size_t workers)
{
    (void)pool;
    (void)workers;
    return FORESIM_OK;
}

void fs_pool_stop(fs_pool *pool)
{
    (void)pool;
}

void fs_pool_run(fs_pool *pool, foresim_task task, void *argument, size_t count)
{
    (void)pool;
    for (size_t i = 0; i < count; i++)
        task(argument, i);
}
