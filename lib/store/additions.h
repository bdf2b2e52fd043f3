/*
 * Tensors that have grown since version 1.0. A model lists the slices that it has added to them. A
 * file that lacks those slices still fills the model, and they are then 0.
 */
#ifndef FS_STORE_ADDITIONS_H
#define FS_STORE_ADDITIONS_H

#include "base/real.h"
#include "base/tensor.h"

enum {
    FS_MAX_ADDITIONS = 8
};

/* Along one axis: `repeats` runs of `width` indices, which begin `stride` apart from `first` on. */
typedef struct fs_addition {
    const char *tensor;
    size_t axis;
    size_t first, width;
    size_t stride, repeats;
} fs_addition;

typedef struct fs_additions {
    fs_addition list[FS_MAX_ADDITIONS];
    size_t count;
} fs_additions;

void fs_additions_add_runs(fs_additions *additions, fs_addition addition);

/* Add a single run. */
void fs_additions_add(fs_additions *additions, const char *tensor, size_t axis, size_t first,
                      size_t width);

/* The tensor with the shape and the count that it had without the additions. */
fs_tensor fs_tensor_without(const fs_additions *additions, const fs_tensor *tensor);

/* Fill a tensor in `values` from `floats`, which lack the additions and need not be aligned. */
void fs_tensor_fill(const fs_additions *additions, const fs_tensor *tensor, const void *floats,
                    real *values);

#endif
