#include "kernels/vector_kernels.h"

const fs_kernels TIERED(kernels) = {
    .multiply = vector_multiply,
    .multiply_indexed = vector_multiply_indexed,
    .rectify = vector_rectify,
    .keep_active = vector_keep_active,
    .pool = vector_pool,
    .unpool = vector_unpool,
    .dot = vector_dot,
    .add_scaled = vector_add_scaled,
    .add_rectified = vector_add_rectified,
    .exp = vector_exp,
    .adam = vector_adam,
    .lstm_forward = vector_lstm_forward,
    .lstm_backward = vector_lstm_backward,
    .stencil_forward = vector_stencil_forward,
    .stencil_max = vector_stencil_max,
    .stencil_route = vector_stencil_route,
    .stencil_weight_gradient = vector_stencil_weight_gradient,
    .stencil_input_gradient = vector_stencil_input_gradient,
    .choose = vector_choose,
};
