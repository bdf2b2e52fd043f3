/* The allocator of a context that is given none. */
#ifndef FS_BASE_HEAP_H
#define FS_BASE_HEAP_H

#include <stddef.h>

void *fs_heap_allocate(void *user, size_t size);
void fs_heap_release(void *user, void *memory);

#endif
