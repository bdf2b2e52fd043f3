/* Arrays that grow as a file's rows are read. */
#ifndef FF_FORMATS_ARRAY_H
#define FF_FORMATS_ARRAY_H

#include <stddef.h>

/* Starts zeroed. The owner frees `items`. */
typedef struct ff_array {
    void *items;
    size_t count, capacity;
} ff_array;

/* A new last item, not yet filled; NULL if memory ran out. */
void *ff_array_append(ff_array *array, size_t item_size);

#endif
