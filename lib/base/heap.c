/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): it declares madvise */
#define _DEFAULT_SOURCE
#include "base/heap.h"

#include <stdint.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#define HUGE_PAGE ((size_t)2 << 20)

void *fs_heap_allocate(void *user, size_t size)
{
    (void)user;
    unsigned char *memory = malloc(size);
#ifdef MADV_HUGEPAGE
    /* A search's front touches a page for each row of the map, more than the TLB holds. */
    const size_t skipped = HUGE_PAGE - (uintptr_t)memory % HUGE_PAGE;
    if (memory && size >= skipped + HUGE_PAGE)
        (void)madvise(memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return memory;
}

void fs_heap_release(void *user, void *memory)
{
    (void)user;
    free(memory);
}
