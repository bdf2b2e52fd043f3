/* Work done in a child process that any system call kills, with allocations and locks counted. */
#ifndef TESTS_PROMISES_SEALED_PROCESS_H
#define TESTS_PROMISES_SEALED_PROCESS_H

#include <stdbool.h>

typedef enum verdict {
    STEADY,
    FAILED,
    ALLOCATED,
    LOCKED,
    CALLED_THE_SYSTEM,
    UNWATCHED
} verdict;

/* `work` returns whether it succeeded. */
verdict watch(bool (*work)(void *argument), void *argument);

#endif
