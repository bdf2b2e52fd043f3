/* Unpadded square convolutions. An image is [height][width][channels], and a row is one image. */
#ifndef FS_NN_CONVOLUTION_H
#define FS_NN_CONVOLUTION_H

#include "base/size.h"
#include "nn/dense.h"

enum {
    FS_MAX_FILTERS = 512
};

typedef struct fs_image_shape {
    size_t height, width, channels;
    size_t pitch; /* From one row's image to the next. */
} fs_image_shape;

/* With no gap between rows. */
static inline fs_image_shape fs_image_of(size_t height, size_t width, size_t channels)
{
    return (fs_image_shape){
        .height = height,
        .width = width,
        .channels = channels,
        .pitch = fs_size_multiply(height * width, channels),
    };
}

typedef struct fs_convolution {
    fs_image_shape input, output; /* The output's channels are the filters; its rows have no gap. */
    size_t kernel, stride;
    size_t weight; /* Held as [kernel][kernel][channels][filters]. */
    size_t bias;
    fs_matrix goal; /* Adds to the bias, row by row. It may have no inputs. */
} fs_convolution;

/* How many places a kernel takes along a side that is at least as long as itself. */
static inline size_t fs_convolved_side(size_t side, size_t kernel, size_t stride)
{
    return (side - kernel) / stride + 1;
}

fs_convolution fs_convolution_declare(fs_tensors *tensors, const char *name, fs_image_shape input,
                                      size_t filters, size_t kernel, size_t stride,
                                      size_t goal_size);

/* For a layer that a ReLU follows. */
void fs_convolution_randomise(const fs_convolution *layer, real *weights, fs_random *random);

/* y = W * x + b + goal G, with the same bits for a row in any batch. `goals` is NULL if empty. */
void fs_convolution_forward(const fs_convolution *layer, const fs_pass *pass, const real *x,
                            const real *goals, real *y, size_t rows);

/* The gradient of b and G. It needs only sums, so `d_y`, [rows][cells][filters], may be pooled. */
void fs_convolution_bias_gradient(const fs_convolution *layer, const fs_pass *pass,
                                  const real *goals, const real *d_y, size_t cells, size_t rows);

void fs_convolution_weight_gradient(const fs_convolution *layer, const fs_pass *pass, const real *x,
                                    const real *d_y, size_t rows);

/* Adds to `d_x`, which is laid out as `x`. */
void fs_convolution_input_gradient(const fs_convolution *layer, const fs_pass *pass,
                                   const real *d_y, real *d_x, size_t rows);

#endif
