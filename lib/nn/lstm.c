#include "nn/lstm.h"

#define RECURRENT_GAIN 0.5

fs_lstm fs_lstm_declare(fs_tensors *tensors, const char *name, size_t inputs, size_t size)
{
    const size_t gates[4] = {4 * size};
    fs_lstm lstm = {.size = size};
    lstm.input.matrix = fs_matrix_declare(tensors, name, ".weight_ih_l0", inputs, 4 * size);
    lstm.recurrent.matrix = fs_matrix_declare(tensors, name, ".weight_hh_l0", size, 4 * size);
    lstm.input.bias = fs_tensors_add(tensors, name, ".bias_ih_l0", gates)->offset;
    lstm.recurrent.bias = fs_tensors_add(tensors, name, ".bias_hh_l0", gates)->offset;
    return lstm;
}

void fs_lstm_randomise(const fs_lstm *lstm, real *weights, fs_random *random)
{
    fs_matrix_randomise(&lstm->input.matrix, weights, 1, random);
    fs_matrix_randomise(&lstm->recurrent.matrix, weights, RECURRENT_GAIN, random);
}

void fs_lstm_forward(const fs_lstm *lstm, const fs_pass *pass, const real *x,
                     const fs_lstm_rows *rows, size_t count)
{
    const size_t size = lstm->size;
    /*
     * [i, f, g, o] = x W_ih + b_ih + previous_hidden W_hh + b_hh, which is [count][4 size]
     * cell = sigmoid(f) previous_cell + sigmoid(i) tanh(g);  hidden = sigmoid(o) tanh(cell)
     */
    fs_dense_forward(&lstm->input, pass, x, rows->gates, count);
    fs_matrix_forward(&lstm->recurrent.matrix, pass, rows->previous_hidden, rows->gates, count);
    for (size_t row = 0; row < count; row++) {
        real *gates = rows->gates + row * 4 * size;
        pass->kernels->add_scaled(gates, 1, pass->weights + lstm->recurrent.bias, 4 * size);
        pass->kernels->lstm_forward(gates, rows->previous_cell + row * size,
                                    rows->cell + row * size, rows->hidden + row * size, size);
    }
}

void fs_lstm_backward_step(const fs_lstm *lstm, const fs_pass *pass, const fs_lstm_rows *rows,
                           real *d_hidden, real *d_cell, size_t count)
{
    const size_t size = lstm->size;
    for (size_t row = 0; row < count; row++)
        pass->kernels->lstm_backward(rows->gates + row * 4 * size, rows->previous_cell + row * size,
                                     rows->cell + row * size, d_hidden + row * size,
                                     d_cell + row * size, size);
    fs_zero(d_hidden, count * size);
    fs_matrix_input_gradient(&lstm->recurrent.matrix, pass, rows->gates, d_hidden, count);
}

void fs_lstm_backward_weights(const fs_lstm *lstm, const fs_pass *pass, const real *x,
                              const fs_lstm_rows *rows, real *d_x, size_t count)
{
    fs_dense_backward(&lstm->input, pass, x, rows->gates, d_x, count);
    fs_dense_backward(&lstm->recurrent, pass, rows->previous_hidden, rows->gates, NULL, count);
}
