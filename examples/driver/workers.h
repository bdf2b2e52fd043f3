/* Sharing numbered tasks among threads. A context's own threads serve only the library. */
#ifndef DRIVER_WORKERS_H
#define DRIVER_WORKERS_H

#include <stddef.h>

/* `worker` tells the threads apart, so that each can keep handles of its own. */
typedef void (*worker_task)(const void *argument, size_t worker, size_t index);

/* Do the task for each index below `task_count`, in any order, and wait for all of them. */
void share_tasks(worker_task task, const void *argument, size_t task_count, size_t worker_count);

#endif
