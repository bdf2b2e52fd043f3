/* The sizes of a stack of convolutions: their checks, and their text in a model's metadata. */
#ifndef FS_NN_CONVNET_SHAPE_H
#define FS_NN_CONVNET_SHAPE_H

#include <foresim/base.h>
#include <stdbool.h>

enum {
    FS_MAX_CONVOLUTIONS = 8,
    FS_LAYERS_TEXT_SIZE = FS_MAX_CONVOLUTIONS * sizeof "512,64,64,16"
};

typedef struct fs_convnet_shape {
    uint32_t count;
    uint32_t padded;
    uint32_t filters[FS_MAX_CONVOLUTIONS], kernels[FS_MAX_CONVOLUTIONS];
    uint32_t strides[FS_MAX_CONVOLUTIONS], pools[FS_MAX_CONVOLUTIONS];
} fs_convnet_shape;

/* The zeros on each side of a layer's input. */
static inline size_t fs_convnet_padding(const fs_convnet_shape *shape, size_t layer)
{
    return shape->padded ? (shape->kernels[layer] - 1) / 2 : 0;
}

/* Check the layers on an image whose shorter side is `side`. Zeroes the unused entries. */
foresim_status fs_convnet_shape_settle(fs_convnet_shape *shape, size_t side);

/* As "filters,kernel,stride;...", with a fourth number for a layer that pools. */
void fs_convnet_shape_write(const fs_convnet_shape *shape, char text[FS_LAYERS_TEXT_SIZE]);

/* From the metadata `key`. Leaves `padded` alone. */
foresim_status fs_convnet_shape_read(fs_convnet_shape *shape, const char *key, const char *text);

#endif
