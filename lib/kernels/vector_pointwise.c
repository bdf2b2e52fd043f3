/* Kernels that work element by element. */
#include "kernels/vector_kernels.h"

/*
 * exp(x) = 2^n exp(r) with |r| <= ln(2) / 2, where seven Taylor terms err by 2e-7 at most. x stops
 * at `highest`, which must not exceed 88, or the result would overflow.
 */
INLINE vec exponential(vec x, float highest)
{
    /* With x second, the x86 instructions pass NaN on. */
    x = vec_min(vec_splat(highest), vec_max(vec_splat(-87), x));

    /* Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits. */
    const vec shifted = vec_fma(x, vec_splat(1.44269504F), vec_splat(0x1.8p23F));
    const vec n = shifted - 0x1.8p23F;
    const int_vec power = (((int_vec)shifted + 127) & 0xff) << 23;

    /* ln(2) in two parts, the first so short that its product with n is exact. */
    const vec r = vec_fma(n, vec_splat(2.12194440e-4F), vec_fma(n, vec_splat(-0.693359375F), x));
    vec sum = vec_splat(1.0F / 720);
    sum = vec_fma(sum, r, vec_splat(1.0F / 120));
    sum = vec_fma(sum, r, vec_splat(1.0F / 24));
    sum = vec_fma(sum, r, vec_splat(1.0F / 6));
    sum = vec_fma(sum, r, vec_splat(0.5F));
    sum = vec_fma(sum, r, vec_splat(1));
    sum = vec_fma(sum, r, vec_splat(1));
    return sum * (vec)power;
}

INLINE vec sigmoid(vec x)
{
    /* A shut gate stops at 2e-9, or its products would be denormal. */
    return 1.0F / (1.0F + exponential(-x, 20));
}

INLINE vec hyperbolic_tangent(vec x)
{
    return 2.0F * sigmoid(2.0F * x) - 1.0F;
}

float vector_dot(const float *a, const float *b, size_t count)
{
    vec sum = vec_splat(0);
    for (size_t i = 0; i < count; i += LANES)
        sum = vec_fma(vec_load_first(a + i, count - i), vec_load_first(b + i, count - i), sum);
    return vec_sum(sum);
}

void vector_add_scaled(float *sum, float scale, const float *values, size_t count)
{
    for (size_t i = 0; i < count; i += LANES) {
        const size_t left = count - i;
        const vec term = vec_load_first(values + i, left);
        vec_store_first(sum + i, vec_fma(vec_splat(scale), term, vec_load_first(sum + i, left)),
                        left);
    }
}

void vector_add_rectified(float *sum, const float *rows, const float *shifts, const float *scales,
                          size_t height, size_t count)
{
    for (size_t i = 0; i < count; i += LANES) {
        vec total = vec_load_first(sum + i, count - i);
        for (size_t row = 0; row < height; row++) {
            const vec value = vec_load_first(rows + row * count + i, count - i) + shifts[row];
            total = vec_fma(vec_splat(scales[row]), vec_max(vec_splat(0), value), total);
        }
        vec_store_first(sum + i, total, count - i);
    }
}

void vector_exp(float *values, size_t count)
{
    for (size_t i = 0; i < count; i += LANES)
        vec_store_first(values + i, exponential(vec_load_first(values + i, count - i), 88),
                        count - i);
}

void vector_tanh(float *values, size_t count)
{
    for (size_t i = 0; i < count; i += LANES)
        vec_store_first(values + i, hyperbolic_tangent(vec_load_first(values + i, count - i)),
                        count - i);
}

void vector_tanh_backward(const float *outputs, float *d_values, size_t count)
{
    for (size_t i = 0; i < count; i += LANES) {
        const size_t left = count - i;
        const vec y = vec_load_first(outputs + i, left);
        vec_store_first(d_values + i, vec_load_first(d_values + i, left) * (1.0F - y * y), left);
    }
}

void vector_adam(const fs_adam_step *step, const float *gradient, float *mean, float *variance,
                 float *weights, size_t count)
{
    const fs_adam_step s = *step;
    for (size_t i = 0; i < count; i += LANES) {
        const size_t left = count - i;
        const vec g = vec_load_first(gradient + i, left) * s.gradient_scale;
        const vec m = vec_flush(g + s.mean_decay * (vec_load_first(mean + i, left) - g));
        const vec v =
            vec_flush(g * g + s.variance_decay * (vec_load_first(variance + i, left) - g * g));
        const vec change = s.rate * m / ((vec)vec_sqrt(v) + s.epsilon);
        vec_store_first(mean + i, m, left);
        vec_store_first(variance + i, v, left);
        vec_store_first(weights + i, vec_load_first(weights + i, left) - change, left);
    }
}

void vector_lstm_forward(float *gates, const float *previous_cell, float *cell, float *hidden,
                         size_t size)
{
    for (size_t j = 0; j < size; j += LANES) {
        const size_t left = size - j;
        const vec input = sigmoid(vec_load_first(gates + j, left));
        const vec forget = sigmoid(vec_load_first(gates + size + j, left));
        const vec candidate = hyperbolic_tangent(vec_load_first(gates + 2 * size + j, left));
        const vec output = sigmoid(vec_load_first(gates + 3 * size + j, left));
        const vec memory = forget * vec_load_first(previous_cell + j, left) + input * candidate;
        vec_store_first(gates + j, input, left);
        vec_store_first(gates + size + j, forget, left);
        vec_store_first(gates + 2 * size + j, candidate, left);
        vec_store_first(gates + 3 * size + j, output, left);
        vec_store_first(cell + j, memory, left);
    }
    /* Apart, since the CPU cannot look far enough ahead to overlap two exponentials in series. */
    for (size_t j = 0; j < size; j += LANES) {
        const size_t left = size - j;
        const vec output = vec_load_first(gates + 3 * size + j, left);
        vec_store_first(hidden + j, output * hyperbolic_tangent(vec_load_first(cell + j, left)),
                        left);
    }
}

void vector_lstm_backward(float *gates, const float *previous_cell, const float *cell,
                          const float *d_hidden, float *d_cell, size_t size)
{
    for (size_t j = 0; j < size; j += LANES) {
        const size_t left = size - j;
        const vec input = vec_load_first(gates + j, left);
        const vec forget = vec_load_first(gates + size + j, left);
        const vec candidate = vec_load_first(gates + 2 * size + j, left);
        const vec output = vec_load_first(gates + 3 * size + j, left);
        const vec previous = vec_load_first(previous_cell + j, left);
        const vec squashed = hyperbolic_tangent(vec_load_first(cell + j, left));
        const vec d_output = vec_load_first(d_hidden + j, left);
        const vec d =
            vec_load_first(d_cell + j, left) + d_output * output * (1.0F - squashed * squashed);
        vec_store_first(gates + j, d * candidate * input * (1.0F - input), left);
        vec_store_first(gates + size + j, d * previous * forget * (1.0F - forget), left);
        vec_store_first(gates + 2 * size + j, d * input * (1.0F - candidate * candidate), left);
        vec_store_first(gates + 3 * size + j, d_output * squashed * output * (1.0F - output), left);
        vec_store_first(d_cell + j, d * forget, left);
    }
}
