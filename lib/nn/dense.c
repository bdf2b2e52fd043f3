#include "nn/dense.h"

#include "nn/parameters.h"

fs_matrix fs_matrix_declare(fs_tensors *tensors, const char *name, const char *suffix,
                            size_t inputs, size_t outputs)
{
    if (inputs == 0)
        return (fs_matrix){.outputs = outputs};
    fs_tensor *tensor = fs_tensors_add(tensors, name, suffix, (size_t[4]){outputs, inputs});
    tensor->transposed = true;
    return (fs_matrix){inputs, outputs, tensor->offset, inputs};
}

void fs_matrix_randomise(const fs_matrix *matrix, real *weights, double gain, fs_random *random)
{
    if (matrix->inputs == 0)
        return;
    fs_randomise(weights + matrix->offset, matrix->inputs * matrix->outputs,
                 gain / sqrt((double)matrix->inputs), random);
}

void fs_matrix_forward(const fs_matrix *matrix, const fs_pass *pass, const real *x, real *y,
                       size_t rows)
{
    const size_t in = matrix->inputs;
    const size_t out = matrix->outputs;
    fs_multiply(pass->kernels, &(fs_product){rows, out, in, x, matrix->pitch, 1,
                                             pass->weights + matrix->offset, out, y, out});
}

void fs_matrix_input_gradient(const fs_matrix *matrix, const fs_pass *pass, const real *d_y,
                              real *d_x, size_t rows)
{
    const size_t in = matrix->inputs;
    const size_t out = matrix->outputs;
    fs_multiply(pass->kernels,
                &(fs_product){rows, in, out, d_y, out, 1, pass->transposed + matrix->offset, in,
                              d_x, matrix->pitch});
}

void fs_matrix_weight_gradient(const fs_matrix *matrix, const fs_pass *pass, const real *x,
                               const real *d_y, size_t rows)
{
    const size_t in = matrix->inputs;
    const size_t out = matrix->outputs;
    fs_multiply(pass->kernels, &(fs_product){in, out, rows, x, 1, matrix->pitch, d_y, out,
                                             pass->gradient + matrix->offset, out});
}

fs_dense fs_dense_declare(fs_tensors *tensors, const char *name, size_t inputs, size_t outputs)
{
    fs_dense layer = {.matrix = fs_matrix_declare(tensors, name, ".weight", inputs, outputs)};
    layer.bias = fs_tensors_add(tensors, name, ".bias", (size_t[4]){outputs})->offset;
    return layer;
}

void fs_dense_start(const fs_dense *layer, const fs_pass *pass, real *y, size_t rows)
{
    const size_t out = layer->matrix.outputs;
    for (size_t row = 0; row < rows; row++)
        fs_copy(y + row * out, pass->weights + layer->bias, out);
}

void fs_dense_forward(const fs_dense *layer, const fs_pass *pass, const real *x, real *y,
                      size_t rows)
{
    fs_dense_start(layer, pass, y, rows);
    fs_matrix_forward(&layer->matrix, pass, x, y, rows);
}

void fs_dense_backward(const fs_dense *layer, const fs_pass *pass, const real *x, const real *d_y,
                       real *d_x, size_t rows)
{
    const size_t out = layer->matrix.outputs;
    for (size_t row = 0; row < rows; row++)
        pass->kernels->add_scaled(pass->gradient + layer->bias, 1, d_y + row * out, out);
    fs_matrix_weight_gradient(&layer->matrix, pass, x, d_y, rows);
    if (d_x)
        fs_matrix_input_gradient(&layer->matrix, pass, d_y, d_x, rows);
}

void fs_relu_forward(const fs_pass *pass, real *values, uint8_t *active, size_t count)
{
    if (pass->replay)
        pass->kernels->keep_active(values, active, count);
    else
        pass->kernels->rectify(values, active, count);
}

void fs_relu_backward(const fs_pass *pass, real *d_values, const uint8_t *active, size_t count)
{
    pass->kernels->keep_active(d_values, active, count);
}
