#include "base/pool.h"

#include "base/status.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <unistd.h>

struct fs_pool {
    pid_t process;
    pthread_mutex_t lock; /* Guards all below. Tasks are coarse, so it is seldom contended. */
    pthread_cond_t posted;
    pthread_cond_t finished;
    foresim_task task; /* NULL while the pool is free. */
    void *argument;
    size_t count, taken, done;
    bool stopping;
    size_t workers;
    pthread_t threads[];
};

size_t fs_pool_size(size_t workers)
{
    return sizeof(fs_pool) + workers * sizeof(pthread_t);
}

/* Called, and returns, with the lock held. */
static void take_tasks(fs_pool *pool)
{
    while (pool->taken < pool->count) {
        const foresim_task task = pool->task;
        void *argument = pool->argument;
        const size_t index = pool->taken++;
        pthread_mutex_unlock(&pool->lock);
        task(argument, index);
        pthread_mutex_lock(&pool->lock);
        if (++pool->done == pool->count)
            pthread_cond_signal(&pool->finished);
    }
}

static void *work(void *argument)
{
    fs_pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    for (take_tasks(pool); !pool->stopping; take_tasks(pool))
        pthread_cond_wait(&pool->posted, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

foresim_status fs_pool_start(fs_pool *pool, size_t workers)
{
    pool->process = getpid();
    pool->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    pool->posted = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    pool->finished = (pthread_cond_t)PTHREAD_COND_INITIALIZER;

    /* Workers inherit this mask, so the host's signal handlers never run on them. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool->workers < workers &&
           pthread_create(&pool->threads[pool->workers], NULL, work, pool) == 0)
        pool->workers++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (pool->workers == workers)
        return FORESIM_OK;
    fs_pool_stop(pool);
    return FS_FAIL(FORESIM_ERROR_MEMORY, "the system started only %zu of %zu threads",
                   pool->workers, workers);
}

/* A child of fork() has the pool but none of its threads, and maybe its lock held for ever. */
static bool is_orphaned(const fs_pool *pool)
{
    return pool->process != getpid();
}

void fs_pool_stop(fs_pool *pool)
{
    if (is_orphaned(pool))
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->workers; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->finished);
    pthread_cond_destroy(&pool->posted);
    pthread_mutex_destroy(&pool->lock);
}

/* Returns whether the pool is free for a job, and then holds its lock. */
static bool claim(fs_pool *pool)
{
    if (is_orphaned(pool))
        return false;
    pthread_mutex_lock(&pool->lock);
    if (!pool->task)
        return true;
    pthread_mutex_unlock(&pool->lock);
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
    pthread_cond_broadcast(&pool->posted);
    take_tasks(pool);
    while (pool->done < count)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pool->task = NULL;
    pthread_mutex_unlock(&pool->lock);
}
