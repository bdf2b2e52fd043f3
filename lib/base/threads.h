/* The few thread primitives that the pool needs, from POSIX or from Windows. */
#ifndef FS_BASE_THREADS_H
#define FS_BASE_THREADS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef SRWLOCK fs_lock;
typedef CONDITION_VARIABLE fs_condition;
typedef HANDLE fs_thread_id;
#define FS_LOCK_INITIALISER SRWLOCK_INIT
#define FS_CONDITION_INITIALISER CONDITION_VARIABLE_INIT
#else
#include <pthread.h>

typedef pthread_mutex_t fs_lock;
typedef pthread_cond_t fs_condition;
typedef pthread_t fs_thread_id;
#define FS_LOCK_INITIALISER PTHREAD_MUTEX_INITIALIZER
#define FS_CONDITION_INITIALISER PTHREAD_COND_INITIALIZER
#endif

typedef struct fs_thread {
    void (*run)(void *argument);
    void *argument;
    fs_thread_id id;
} fs_thread;

/* Returns whether it began. `thread` must stay in place until it is joined. */
bool fs_thread_start(fs_thread *thread);
void fs_thread_join(fs_thread *thread);

void fs_lock_take(fs_lock *lock);
void fs_lock_give(fs_lock *lock);
void fs_lock_destroy(fs_lock *lock);

void fs_condition_wait(fs_condition *condition, fs_lock *lock);
void fs_condition_wake_all(fs_condition *condition);
void fs_condition_destroy(fs_condition *condition);

int64_t fs_process_id(void);

#endif
