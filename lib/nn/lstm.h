/* One step of PyTorch's LSTM, for a batch of rows. */
#ifndef FS_NN_LSTM_H
#define FS_NN_LSTM_H

#include "nn/dense.h"

typedef struct fs_lstm {
    size_t size;
    fs_dense input, recurrent;
} fs_lstm;

typedef struct fs_lstm_rows {
    real *previous_hidden, *previous_cell; /* [rows][size] */
    real *gates;                           /* [rows][4 * size]; after backward, their gradient. */
    real *hidden, *cell;                   /* [rows][size] */
} fs_lstm_rows;

fs_lstm fs_lstm_declare(fs_tensors *tensors, const char *name, size_t inputs, size_t size);
void fs_lstm_randomise(const fs_lstm *lstm, real *weights, fs_random *random);

void fs_lstm_forward(const fs_lstm *lstm, const fs_pass *pass, const real *x,
                     const fs_lstm_rows *rows, size_t count);

/* One step back in time: `d_hidden` and `d_cell` become the gradient of the incoming state. */
void fs_lstm_backward_step(const fs_lstm *lstm, const fs_pass *pass, const fs_lstm_rows *rows,
                           real *d_hidden, real *d_cell, size_t count);

/* After every step has gone back: add the weights' gradient and `d_x`, for all steps at once. */
void fs_lstm_backward_weights(const fs_lstm *lstm, const fs_pass *pass, const real *x,
                              const fs_lstm_rows *rows, real *d_x, size_t count);

#endif
