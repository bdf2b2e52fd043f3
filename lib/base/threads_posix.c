#include "base/threads.h"

#include <signal.h>
#include <unistd.h>

static void *enter(void *argument)
{
    const fs_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool fs_thread_start(fs_thread *thread)
{
    /* The thread inherits this mask, so the host's signal handlers never run on it. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool began = pthread_create(&thread->id, NULL, enter, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return began;
}

void fs_thread_join(fs_thread *thread)
{
    pthread_join(thread->id, NULL);
}

void fs_lock_take(fs_lock *lock)
{
    pthread_mutex_lock(lock);
}

void fs_lock_give(fs_lock *lock)
{
    pthread_mutex_unlock(lock);
}

void fs_lock_destroy(fs_lock *lock)
{
    pthread_mutex_destroy(lock);
}

void fs_condition_wait(fs_condition *condition, fs_lock *lock)
{
    pthread_cond_wait(condition, lock);
}

void fs_condition_wake_all(fs_condition *condition)
{
    pthread_cond_broadcast(condition);
}

void fs_condition_destroy(fs_condition *condition)
{
    pthread_cond_destroy(condition);
}

int64_t fs_process_id(void)
{
    return getpid();
}
