/* The process's own malloc, counted and made to fail. It stands in front of glibc's. */
#ifndef TESTS_WATCHED_HEAP_H
#define TESTS_WATCHED_HEAP_H

#include "support.h"

/* Volatile, since compilers take malloc to touch no variable. */
extern volatile heap_counts process_heap;

void *unwatched_malloc(size_t size);
void unwatched_free(void *memory);

#endif
