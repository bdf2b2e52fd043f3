#include "base/threads.h"

#include <process.h>

static unsigned __stdcall enter(void *argument)
{
    const fs_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool fs_thread_start(fs_thread *thread)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): this is how it returns a handle */
    thread->id = (HANDLE)_beginthreadex(NULL, 0, enter, thread, 0, NULL);
    return thread->id != NULL;
}

void fs_thread_join(fs_thread *thread)
{
    WaitForSingleObject(thread->id, INFINITE);
    CloseHandle(thread->id);
}

void fs_lock_take(fs_lock *lock)
{
    AcquireSRWLockExclusive(lock);
}

void fs_lock_give(fs_lock *lock)
{
    ReleaseSRWLockExclusive(lock);
}

void fs_lock_destroy(fs_lock *lock)
{
    (void)lock;
}

void fs_condition_wait(fs_condition *condition, fs_lock *lock)
{
    SleepConditionVariableSRW(condition, lock, INFINITE, 0);
}

void fs_condition_wake_all(fs_condition *condition)
{
    WakeAllConditionVariable(condition);
}

void fs_condition_destroy(fs_condition *condition)
{
    (void)condition;
}

int64_t fs_process_id(void)
{
    return GetCurrentProcessId();
}
