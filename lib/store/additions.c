#include "store/additions.h"

#include "base/invariant.h"

#include <string.h>

void fs_additions_add_runs(fs_additions *additions, fs_addition addition)
{
    FS_ASSERT(additions->count < FS_MAX_ADDITIONS && addition.width <= addition.stride);
    additions->list[additions->count++] = addition;
}

void fs_additions_add(fs_additions *additions, const char *tensor, size_t axis, size_t first,
                      size_t width)
{
    fs_additions_add_runs(additions, (fs_addition){tensor, axis, first, width, width, 1});
}

static fs_additions additions_to(const fs_additions *all, const fs_tensor *tensor)
{
    fs_additions own = {0};
    for (size_t i = 0; i < all->count; i++)
        if (strcmp(all->list[i].tensor, tensor->name) == 0)
            own.list[own.count++] = all->list[i];
    return own;
}

fs_tensor fs_tensor_without(const fs_additions *additions, const fs_tensor *tensor)
{
    const fs_additions own = additions_to(additions, tensor);
    fs_tensor earlier = *tensor;
    for (const fs_addition *a = own.list; a < own.list + own.count; a++) {
        earlier.count /= earlier.shape[a->axis];
        earlier.shape[a->axis] -= a->width * a->repeats;
        earlier.count *= earlier.shape[a->axis];
    }
    return earlier;
}

static bool covers(const fs_addition *a, const fs_tensor *tensor, size_t index)
{
    for (size_t axis = a->axis + 1; axis < tensor->rank; axis++)
        index /= tensor->shape[axis];
    index %= tensor->shape[a->axis];
    return index >= a->first && (index - a->first) / a->stride < a->repeats &&
           (index - a->first) % a->stride < a->width;
}

void fs_tensor_fill(const fs_additions *additions, const fs_tensor *tensor, const void *floats,
                    real *values)
{
    const fs_additions own = additions_to(additions, tensor);
    const char *next = floats;
    for (size_t i = 0; i < tensor->count; i++) {
        bool is_added = false;
        for (size_t j = 0; j < own.count; j++)
            is_added = is_added || covers(&own.list[j], tensor, i);
        float value = 0;
        if (!is_added) {
            memcpy(&value, next, sizeof value);
            next += sizeof value;
        }
        values[fs_tensor_position(tensor, i)] = (real)value;
    }
}
