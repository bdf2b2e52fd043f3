/* A stack of convolutions, each with a ReLU, optional zero padding and an optional max-pool. */
#ifndef FS_NN_CONVNET_H
#define FS_NN_CONVNET_H

#include "base/object.h"
#include "nn/convnet_shape.h"
#include "nn/convolution.h"

enum {
    FS_CONVNET_GROUP = 4 /* Rows that go through all the layers together, while in the cache. */
};

typedef struct fs_convnet_layer {
    fs_image_shape input; /* Before padding. */
    size_t padding;
    fs_convolution convolution;
    size_t pool;
    fs_image_shape output; /* After pooling. */
} fs_convnet_layer;

typedef struct fs_convnet {
    size_t layer_count;
    fs_convnet_layer layers[FS_MAX_CONVOLUTIONS];
} fs_convnet;

typedef struct fs_convnet_rows {
    /* Each is [rows][its layer's output]. */
    real *maps[FS_MAX_CONVOLUTIONS];
    uint8_t *active[FS_MAX_CONVOLUTIONS];
    uint8_t *winners[FS_MAX_CONVOLUTIONS];

    /* Scratch for one group of rows. */
    real *padded[FS_MAX_CONVOLUTIONS];
    real *unpooled;
} fs_convnet_rows;

/* For a backward pass over one group of rows. */
typedef struct fs_convnet_scratch {
    real *d_maps[FS_MAX_CONVOLUTIONS];
    real *d_padded;
} fs_convnet_scratch;

/* The layers are named `name`0, `name`1 and so on. Goals lie `input.pitch` apart, as images do. */
fs_convnet fs_convnet_declare(fs_tensors *tensors, const char *name, const fs_convnet_shape *shape,
                              fs_image_shape input, size_t goal_size);
void fs_convnet_randomise(const fs_convnet *net, real *weights, fs_random *random);

static inline fs_image_shape fs_convnet_output(const fs_convnet *net)
{
    return net->layers[net->layer_count - 1].output;
}

void fs_convnet_lay_out(const fs_convnet *net, fs_convnet_rows *rows, fs_arena *arena,
                        size_t count);

/* For groups of at most `count` rows. */
void fs_convnet_lay_out_scratch(const fs_convnet *net, fs_convnet_scratch *scratch, fs_arena *arena,
                                size_t count);

/* The same arrays, from row `first` on. */
fs_convnet_rows fs_convnet_from(const fs_convnet *net, const fs_convnet_rows *rows, size_t first);

/* Both take one group of rows. `goals` is NULL if empty. */
void fs_convnet_forward(const fs_convnet *net, const fs_pass *pass, const real *images,
                        const real *goals, const fs_convnet_rows *rows, size_t count);

/* Starts from the last layer's gradient, which the caller has put in `scratch`. */
void fs_convnet_backward(const fs_convnet *net, const fs_pass *pass, const real *images,
                         const real *goals, const fs_convnet_rows *rows,
                         const fs_convnet_scratch *scratch, size_t count);

#endif
