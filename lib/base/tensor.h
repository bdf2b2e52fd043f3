/* Named views into one flat vector: what a network declares, and what a model file stores. */
#ifndef FS_BASE_TENSOR_H
#define FS_BASE_TENSOR_H

#include <stdbool.h>
#include <stddef.h>

enum {
    FS_MAX_TENSORS = 72
};

typedef struct fs_tensor {
    char name[40];
    size_t rank;
    size_t shape[4]; /* As PyTorch has it. */
    size_t offset;
    size_t count;
    bool transposed; /* Held as [inputs][outputs], or [height][width][inputs][outputs]. */
} fs_tensor;

typedef struct fs_tensors {
    fs_tensor entries[FS_MAX_TENSORS];
    size_t count;
    size_t length; /* Of the flat vector. */
} fs_tensors;

/* Append a tensor; its shape ends at the first 0. */
fs_tensor *fs_tensors_add(fs_tensors *tensors, const char *name, const char *suffix,
                          const size_t shape[4]);

/* Where the `index`th element, in PyTorch's order, lies in the flat vector. */
static inline size_t fs_tensor_position(const fs_tensor *tensor, size_t index)
{
    if (!tensor->transposed)
        return tensor->offset + index;
    const size_t outputs = tensor->shape[0];
    const size_t inputs = tensor->shape[1];
    if (tensor->rank == 2)
        return tensor->offset + index % inputs * outputs + index / inputs;
    const size_t taps = tensor->shape[2] * tensor->shape[3];
    const size_t pair = index / taps;
    return tensor->offset + (index % taps * inputs + pair % inputs) * outputs + pair / inputs;
}

#endif
