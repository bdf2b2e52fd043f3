#include "nn/dense.h"

#include "nn/parameters.h"

fs_matrix fs_matrix_declare(fs_tensors *tensors, const char *name, const char *suffix,
                            size_t inputs, size_t outputs)
{
    if (inputs == 0)
        return (fs_matrix){.outputs = outputs};
    fs_tensor *tensor = fs_tensors_add(tensors, name, suffix, (size_t[4]){outputs, inputs});
    tensor->transposed = true;
    return (fs_matrix){
        .inputs = inputs,
        .outputs = outputs,
        .offset = tensor->offset,
        .pitch = inputs,
    };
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
    /* y[rows][out] += x[rows][in] W[in][out] */
    const fs_product product = {
        .m = rows,
        .n = out,
        .k = in,
        .a = x,
        .a_row = matrix->pitch,
        .a_column = 1,
        .b = pass->weights + matrix->offset,
        .b_row = out,
        .c = y,
        .c_row = out,
    };
    fs_multiply(pass->kernels, &product);
}

void fs_matrix_input_gradient(const fs_matrix *matrix, const fs_pass *pass, const real *d_y,
                              real *d_x, size_t rows)
{
    const size_t in = matrix->inputs;
    const size_t out = matrix->outputs;
    /* d_x[rows][in] += d_y[rows][out] W'[out][in] */
    const fs_product product = {
        .m = rows,
        .n = in,
        .k = out,
        .a = d_y,
        .a_row = out,
        .a_column = 1,
        .b = pass->transposed + matrix->offset,
        .b_row = in,
        .c = d_x,
        .c_row = matrix->pitch,
    };
    fs_multiply(pass->kernels, &product);
}

void fs_matrix_weight_gradient(const fs_matrix *matrix, const fs_pass *pass, const real *x,
                               const real *d_y, size_t rows)
{
    const size_t in = matrix->inputs;
    const size_t out = matrix->outputs;
    /* d_W[in][out] += x'[in][rows] d_y[rows][out] */
    const fs_product product = {
        .m = in,
        .n = out,
        .k = rows,
        .a = x,
        .a_row = 1,
        .a_column = matrix->pitch,
        .b = d_y,
        .b_row = out,
        .c = pass->gradient + matrix->offset,
        .c_row = out,
    };
    fs_multiply(pass->kernels, &product);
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

void fs_activate(fs_activation activation, const fs_pass *pass, real *values, uint8_t *active,
                 size_t count)
{
    if (activation == FS_TANH)
        pass->kernels->tanh(values, count);
    else
        fs_relu_forward(pass, values, active, count);
}

void fs_activate_backward(fs_activation activation, const fs_pass *pass, const real *outputs,
                          const uint8_t *active, real *d_values, size_t count)
{
    if (activation == FS_TANH)
        pass->kernels->tanh_backward(outputs, d_values, count);
    else
        fs_relu_backward(pass, d_values, active, count);
}
