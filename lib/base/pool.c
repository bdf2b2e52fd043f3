#include "base/pool.h"

#include "base/status.h"
#include "base/threads.h"

struct fs_pool {
    int64_t process;
    fs_lock lock; /* Guards all below. Tasks are coarse, so it is seldom contended. */
    fs_condition posted;
    fs_condition finished;
    foresim_task task; /* NULL while the pool is free. */
    void *argument;
    size_t count, taken, done;
    bool stopping;
    size_t workers;
    fs_thread threads[];
};

size_t fs_pool_size(size_t workers)
{
    return sizeof(fs_pool) + workers * sizeof(fs_thread);
}

/* Called, and returns, with the lock held. */
static void take_tasks(fs_pool *pool)
{
    while (pool->taken < pool->count) {
        const foresim_task task = pool->task;
        void *argument = pool->argument;
        const size_t index = pool->taken++;
        fs_lock_give(&pool->lock);
        task(argument, index);
        fs_lock_take(&pool->lock);
        if (++pool->done == pool->count)
            fs_condition_wake_all(&pool->finished);
    }
}

static void work(void *argument)
{
    fs_pool *pool = argument;
    fs_lock_take(&pool->lock);
    for (take_tasks(pool); !pool->stopping; take_tasks(pool))
        fs_condition_wait(&pool->posted, &pool->lock);
    fs_lock_give(&pool->lock);
}

foresim_status fs_pool_start(fs_pool *pool, size_t workers)
{
    pool->process = fs_process_id();
    pool->lock = (fs_lock)FS_LOCK_INITIALISER;
    pool->posted = (fs_condition)FS_CONDITION_INITIALISER;
    pool->finished = (fs_condition)FS_CONDITION_INITIALISER;

    for (; pool->workers < workers; pool->workers++) {
        pool->threads[pool->workers] = (fs_thread){.run = work, .argument = pool};
        if (!fs_thread_start(&pool->threads[pool->workers]))
            break;
    }
    if (pool->workers == workers)
        return FORESIM_OK;
    fs_pool_stop(pool);
    return FS_FAIL(FORESIM_ERROR_MEMORY, "the system started only %zu of %zu threads",
                   pool->workers, workers);
}

/* A child of fork() has the pool but none of its threads, and maybe its lock held for ever. */
static bool is_orphaned(const fs_pool *pool)
{
    return pool->process != fs_process_id();
}

void fs_pool_stop(fs_pool *pool)
{
    if (is_orphaned(pool))
        return;
    fs_lock_take(&pool->lock);
    pool->stopping = true;
    fs_condition_wake_all(&pool->posted);
    fs_lock_give(&pool->lock);
    for (size_t i = 0; i < pool->workers; i++)
        fs_thread_join(&pool->threads[i]);
    fs_condition_destroy(&pool->finished);
    fs_condition_destroy(&pool->posted);
    fs_lock_destroy(&pool->lock);
}

/* Returns whether the pool is free for a job, and then holds its lock. */
static bool claim(fs_pool *pool)
{
    if (is_orphaned(pool))
        return false;
    fs_lock_take(&pool->lock);
    if (!pool->task)
        return true;
    fs_lock_give(&pool->lock);
    return false;
}

void fs_pool_run(fs_pool *pool, foresim_task task, void *argument, size_t count)
{
    if (!claim(pool)) {
        for (size_t i = 0; i < count; i++)
            task(argument, i);
        return;
    }
    pool->task = task;
    pool->argument = argument;
    pool->count = count;
    pool->taken = pool->done = 0;
    fs_condition_wake_all(&pool->posted);
    take_tasks(pool);
    while (pool->done < count)
        fs_condition_wait(&pool->finished, &pool->lock);
    pool->task = NULL;
    fs_lock_give(&pool->lock);
}
