/* The kernels of the tier being compiled; fs_kernels says what each does. */
#ifndef FS_KERNELS_VECTOR_KERNELS_H
#define FS_KERNELS_VECTOR_KERNELS_H

#include "kernels/vector.h"

#define vector_multiply TIERED(multiply)
#define vector_multiply_indexed TIERED(multiply_indexed)
#define vector_rectify TIERED(rectify)
#define vector_keep_active TIERED(keep_active)
#define vector_pool TIERED(pool)
#define vector_unpool TIERED(unpool)
#define vector_dot TIERED(dot)
#define vector_add_scaled TIERED(add_scaled)
#define vector_add_rectified TIERED(add_rectified)
#define vector_exp TIERED(exp)
#define vector_tanh TIERED(tanh)
#define vector_tanh_backward TIERED(tanh_backward)
#define vector_adam TIERED(adam)
#define vector_lstm_forward TIERED(lstm_forward)
#define vector_lstm_backward TIERED(lstm_backward)
#define vector_stencil_forward TIERED(stencil_forward)
#define vector_stencil_max TIERED(stencil_max)
#define vector_stencil_route TIERED(stencil_route)
#define vector_stencil_weight_gradient TIERED(stencil_weight_gradient)
#define vector_stencil_input_gradient TIERED(stencil_input_gradient)
#define vector_local_forward TIERED(local_forward)
#define vector_local_backward TIERED(local_backward)
#define vector_choose TIERED(choose)

void vector_multiply(const fs_product *product);

void vector_multiply_indexed(const fs_indexed_product *product);
void vector_rectify(float *values, uint8_t *active, size_t count);
void vector_keep_active(float *values, const uint8_t *active, size_t count);
void vector_pool(const fs_pooling *pooling, const float *input, float *output, uint8_t *winners);
void vector_unpool(const fs_pooling *pooling, const float *d_output, const uint8_t *winners,
                   float *d_input);

float vector_dot(const float *a, const float *b, size_t count);
void vector_add_scaled(float *sum, float scale, const float *values, size_t count);
void vector_add_rectified(float *sum, const float *rows, const float *shifts, const float *scales,
                          size_t height, size_t count);
void vector_exp(float *values, size_t count);
void vector_tanh(float *values, size_t count);
void vector_tanh_backward(const float *outputs, float *d_values, size_t count);
void vector_adam(const fs_adam_step *step, const float *gradient, float *mean, float *variance,
                 float *weights, size_t count);
void vector_lstm_forward(float *gates, const float *previous_cell, float *cell, float *hidden,
                         size_t size);
void vector_lstm_backward(float *gates, const float *previous_cell, const float *cell,
                          const float *d_hidden, float *d_cell, size_t size);

void vector_stencil_forward(const fs_stencil *stencil, const float *base, float *output);
void vector_stencil_max(const fs_stencil *stencil, const float *base, float *value, float *choice);
void vector_stencil_route(const fs_stencil *stencil, const float *choice, const float *d_value,
                          float *d_output, float *d_base);
void vector_stencil_weight_gradient(const fs_stencil *stencil, const float *d_output,
                                    float *d_weights);
void vector_stencil_input_gradient(const fs_stencil *stencil, const float *d_output, float *d_input,
                                   float *scratch);
void vector_local_forward(const fs_stencil *stencil, const float *base, float *output);
void vector_local_backward(const fs_stencil *stencil, const float *d_output, float *d_weights,
                           float *d_input);
bool vector_choose(const fs_planes *planes, const float *scores, size_t count, float *choice);

#endif
