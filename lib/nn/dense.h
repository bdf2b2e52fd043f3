/* Fully connected layers, and the activations between them. Arrays are [rows][features]. */
#ifndef FS_NN_DENSE_H
#define FS_NN_DENSE_H

#include "base/random.h"
#include "base/tensor.h"
#include "nn/pass.h"

/* Held as [inputs][outputs], so that acting reads it in order and can skip zero inputs. */
typedef struct fs_matrix {
    size_t inputs, outputs;
    size_t offset;
    size_t pitch; /* Between rows of x: `inputs`, unless x lies inside wider rows. */
} fs_matrix;

/* A matrix with no inputs gets no tensor, and adds nothing. */
fs_matrix fs_matrix_declare(fs_tensors *tensors, const char *name, const char *suffix,
                            size_t inputs, size_t outputs);

/* With a standard deviation of gain / sqrt(inputs). */
void fs_matrix_randomise(const fs_matrix *matrix, real *weights, double gain, fs_random *random);

/* y += x W */
void fs_matrix_forward(const fs_matrix *matrix, const fs_pass *pass, const real *x, real *y,
                       size_t rows);

/* d_x += d_y W' */
void fs_matrix_input_gradient(const fs_matrix *matrix, const fs_pass *pass, const real *d_y,
                              real *d_x, size_t rows);

/* d_W += x' d_y */
void fs_matrix_weight_gradient(const fs_matrix *matrix, const fs_pass *pass, const real *x,
                               const real *d_y, size_t rows);

typedef struct fs_dense {
    fs_matrix matrix;
    size_t bias;
} fs_dense;

fs_dense fs_dense_declare(fs_tensors *tensors, const char *name, size_t inputs, size_t outputs);

/* y = b */
void fs_dense_start(const fs_dense *layer, const fs_pass *pass, real *y, size_t rows);

/* y = x W + b */
void fs_dense_forward(const fs_dense *layer, const fs_pass *pass, const real *x, real *y,
                      size_t rows);

/* Adds to the gradient, and to `d_x` unless that is NULL. */
void fs_dense_backward(const fs_dense *layer, const fs_pass *pass, const real *x, const real *d_y,
                       real *d_x, size_t rows);

/* Both work in place. `active` records which values passed. */
void fs_relu_forward(const fs_pass *pass, real *values, uint8_t *active, size_t count);
void fs_relu_backward(const fs_pass *pass, real *d_values, const uint8_t *active, size_t count);

/* Keeps the variance of a signal that passes through a ReLU: sqrt(2). */
#define FS_RELU_GAIN 1.4142135623730951

typedef enum fs_activation {
    FS_RELU,
    FS_TANH
} fs_activation;

static inline double fs_activation_gain(fs_activation activation)
{
    return activation == FS_TANH ? 1 : FS_RELU_GAIN;
}

/* Either activation, in place. A ReLU's gradient needs `active`, and a tanh's needs the outputs. */
void fs_activate(fs_activation activation, const fs_pass *pass, real *values, uint8_t *active,
                 size_t count);
void fs_activate_backward(fs_activation activation, const fs_pass *pass, const real *outputs,
                          const uint8_t *active, real *d_values, size_t count);

#endif
