#include "base/tensor.h"

#include "base/invariant.h"
#include "base/size.h"

#include <stdio.h>
#include <string.h>

fs_tensor *fs_tensors_add(fs_tensors *tensors, const char *name, const char *suffix,
                          const size_t shape[4])
{
    FS_ASSERT(tensors->count < FS_MAX_TENSORS);
    FS_ASSERT(strlen(name) + strlen(suffix) < sizeof tensors->entries[0].name);
    fs_tensor *tensor = &tensors->entries[tensors->count++];
    *tensor = (fs_tensor){.offset = tensors->length, .count = 1};
    (void)snprintf(tensor->name, sizeof tensor->name, "%s%s", name, suffix);
    for (; tensor->rank < FS_COUNT(tensor->shape) && shape[tensor->rank] != 0; tensor->rank++) {
        tensor->shape[tensor->rank] = shape[tensor->rank];
        tensor->count = fs_size_multiply(tensor->count, shape[tensor->rank]);
    }
    tensors->length = fs_size_add(tensors->length, tensor->count);
    return tensor;
}
