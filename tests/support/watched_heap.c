#include "watched_heap.h"

#include <errno.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void __libc_free(void *memory);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

volatile heap_counts process_heap;

void *unwatched_malloc(size_t size)
{
    return __libc_malloc(size);
}

void unwatched_free(void *memory)
{
    __libc_free(memory);
}

static bool grants(bool is_new)
{
    if (++process_heap.allocations == process_heap.fail_at) {
        errno = ENOMEM;
        return false;
    }
    process_heap.live += is_new;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size)
{
    return grants(true) ? __libc_malloc(size) : NULL;
}

void *calloc(size_t count, size_t size)
{
    return grants(true) ? __libc_calloc(count, size) : NULL;
}

void *realloc(void *memory, size_t size)
{
    return grants(!memory) ? __libc_realloc(memory, size) : NULL;
}

void free(void *memory)
{
    process_heap.live -= memory != NULL;
    __libc_free(memory);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
