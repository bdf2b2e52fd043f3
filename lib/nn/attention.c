#include "nn/attention.h"

#include "nn/softmax.h"

/* Small, so that the critic starts as the plain one and grows into its attention. */
#define VALUE_GAIN 0.1

/* Sharp attention leaves most weights so small that their products would be denormal. */
#define NEGLIGIBLE_WEIGHT ((real)1e-15)

fs_attention fs_attention_declare(fs_tensors *tensors, size_t state_size, size_t key_size)
{
    fs_attention attention;
    attention.value = fs_dense_declare(tensors, "attention.value", state_size, state_size);
    attention.query = fs_dense_declare(tensors, "attention.query", state_size, key_size);
    attention.key = fs_matrix_declare(tensors, "attention.key", ".weight", state_size, key_size);
    return attention;
}

void fs_attention_randomise(const fs_attention *attention, real *weights, fs_random *random)
{
    fs_matrix_randomise(&attention->query.matrix, weights, 1, random);
    fs_matrix_randomise(&attention->key, weights, 1, random);
    fs_matrix_randomise(&attention->value.matrix, weights, VALUE_GAIN, random);
}

void fs_attention_lay_out(const fs_attention *attention, fs_attention_memory *memory,
                          fs_arena *arena, size_t rows, size_t longest)
{
    FS_TAKE(arena, memory->queries, rows, attention->key.outputs);
    FS_TAKE(arena, memory->keys, rows, attention->key.outputs);
    FS_TAKE(arena, memory->d_queries, rows, attention->key.outputs);
    FS_TAKE(arena, memory->d_keys, rows, attention->key.outputs);
    FS_TAKE(arena, memory->values, rows, attention->key.inputs);
    FS_TAKE(arena, memory->d_values, rows, attention->key.inputs);
    FS_TAKE(arena, memory->weights, longest, 1);
    FS_TAKE(arena, memory->d_weights, longest, 1);
}

void fs_attention_weights(const fs_attention *attention, const fs_kernels *kernels,
                          const fs_attention_memory *memory, size_t start, size_t step,
                          real *weights)
{
    const size_t key_size = attention->key.outputs;
    const real *query = memory->queries + (start + step) * key_size;
    const real scale = fs_attention_scale(step);
    for (size_t j = 0; j <= step; j++)
        weights[j] = scale * kernels->dot(query, memory->keys + (start + j) * key_size, key_size);
    fs_softmax(kernels, weights, NULL, step + 1);
}

void fs_attention_forward(const fs_attention *attention, const fs_pass *pass,
                          const fs_sequences *sequences, const fs_attention_memory *memory,
                          real *out)
{
    const size_t size = attention->key.inputs;
    const size_t rows = sequences->starts[sequences->count];
    fs_dense_forward(&attention->query, pass, sequences->states, memory->queries, rows);
    fs_dense_forward(&attention->value, pass, sequences->states, memory->values, rows);
    fs_zero(memory->keys, rows * attention->key.outputs);
    fs_matrix_forward(&attention->key, pass, sequences->states, memory->keys, rows);

    fs_copy(out, sequences->states, rows * size);
    for (size_t i = 0; i < sequences->count; i++) {
        const size_t start = sequences->starts[i];
        for (size_t step = 0; start + step < sequences->starts[i + 1]; step++) {
            fs_attention_weights(attention, pass->kernels, memory, start, step, memory->weights);
            /* out[1][size] += alpha[1][step + 1] values[step + 1][size] */
            const fs_product product = {
                .m = 1,
                .n = size,
                .k = step + 1,
                .a = memory->weights,
                .a_row = 0,
                .a_column = 1,
                .b = memory->values + start * size,
                .b_row = size,
                .c = out + (start + step) * size,
                .c_row = size,
            };
            pass->kernels->multiply(&product);
        }
    }
}

static void backward_step(const fs_attention *attention, const fs_kernels *kernels,
                          const fs_attention_memory *memory, size_t start, size_t step,
                          const real *d_out)
{
    const size_t size = attention->key.inputs;
    const size_t key_size = attention->key.outputs;
    const real *weights = memory->weights;
    fs_attention_weights(attention, kernels, memory, start, step, memory->weights);

    /* d_alpha_j = d_out v_j;  d_score_j = alpha_j (d_alpha_j - the sum of alpha d_alpha) */
    real expected = 0;
    for (size_t j = 0; j <= step; j++) {
        memory->d_weights[j] = kernels->dot(d_out, memory->values + (start + j) * size, size);
        expected += weights[j] * memory->d_weights[j];
    }
    const size_t query = (start + step) * key_size;
    const real scale = fs_attention_scale(step);
    for (size_t j = 0; j <= step; j++) {
        if (weights[j] < NEGLIGIBLE_WEIGHT)
            continue;
        const size_t key = (start + j) * key_size;
        const real d_score = scale * weights[j] * (memory->d_weights[j] - expected);
        kernels->add_scaled(memory->d_values + (start + j) * size, weights[j], d_out, size);
        kernels->add_scaled(memory->d_queries + query, d_score, memory->keys + key, key_size);
        kernels->add_scaled(memory->d_keys + key, d_score, memory->queries + query, key_size);
    }
}

void fs_attention_backward(const fs_attention *attention, const fs_pass *pass,
                           const fs_sequences *sequences, const fs_attention_memory *memory,
                           real *d_states)
{
    const size_t size = attention->key.inputs;
    const size_t rows = sequences->starts[sequences->count];
    fs_zero(memory->d_queries, rows * attention->key.outputs);
    fs_zero(memory->d_keys, rows * attention->key.outputs);
    fs_zero(memory->d_values, rows * size);
    for (size_t i = 0; i < sequences->count; i++) {
        const size_t start = sequences->starts[i];
        for (size_t row = start; row < sequences->starts[i + 1]; row++)
            backward_step(attention, pass->kernels, memory, start, row - start,
                          d_states + row * size);
    }

    /* The residual's share is already in d_states. */
    const real *states = sequences->states;
    fs_dense_backward(&attention->query, pass, states, memory->d_queries, d_states, rows);
    fs_dense_backward(&attention->value, pass, states, memory->d_values, d_states, rows);
    fs_matrix_weight_gradient(&attention->key, pass, states, memory->d_keys, rows);
    fs_matrix_input_gradient(&attention->key, pass, memory->d_keys, d_states, rows);
}
