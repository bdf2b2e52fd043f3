#include "workers.h"

#include "output.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct job {
    worker_task task;
    const void *argument;
    size_t task_count;
    atomic_size_t next_task, next_worker;
} job;

static void *work(void *shared)
{
    job *j = shared;
    const size_t worker = atomic_fetch_add(&j->next_worker, 1);
    for (size_t index; (index = atomic_fetch_add(&j->next_task, 1)) < j->task_count;)
        j->task(j->argument, worker, index);
    return NULL;
}

void share_tasks(worker_task task, const void *argument, size_t task_count, size_t worker_count)
{
    job j = {.task = task, .argument = argument, .task_count = task_count};
    pthread_t *threads = allocate(worker_count - 1, sizeof(pthread_t));
    for (size_t i = 0; i + 1 < worker_count; i++) {
        const int error = pthread_create(&threads[i], NULL, work, &j);
        if (error)
            fail("cannot start a thread: %s; try fewer --threads", strerror(error));
    }
    work(&j);
    for (size_t i = 0; i + 1 < worker_count; i++)
        (void)pthread_join(threads[i], NULL);
    free(threads);
}
