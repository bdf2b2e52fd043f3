#include "formats/array.h"

#include <stdint.h>
#include <stdlib.h>

void *ff_array_append(ff_array *array, size_t item_size)
{
    if (array->count == array->capacity) {
        const size_t capacity = 2 * array->capacity + 64;
        void *grown =
            capacity > SIZE_MAX / item_size ? NULL : realloc(array->items, capacity * item_size);
        if (!grown)
            return NULL;
        array->items = grown;
        array->capacity = capacity;
    }
    return (char *)array->items + array->count++ * item_size;
}
