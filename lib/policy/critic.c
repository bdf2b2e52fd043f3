#include "policy/critic.h"

fs_critic fs_critic_declare(fs_tensors *tensors, size_t inputs, size_t size,
                            fs_activation activation)
{
    fs_critic critic = {.activation = activation};
    if (size > 0) {
        critic.layers[0] = fs_dense_declare(tensors, "critic.first", inputs, size);
        critic.layers[1] = fs_dense_declare(tensors, "critic.second", size, size);
    }
    critic.output = fs_dense_declare(tensors, "critic", size > 0 ? size : inputs, 1);
    return critic;
}

void fs_critic_randomise(const fs_critic *critic, real *weights, fs_random *random)
{
    for (size_t i = 0; i < FS_CRITIC_LAYERS; i++)
        fs_matrix_randomise(&critic->layers[i].matrix, weights,
                            fs_activation_gain(critic->activation), random);
    fs_matrix_randomise(&critic->output.matrix, weights, 1, random);
}

void fs_critic_lay_out(const fs_critic *critic, fs_critic_rows *rows, fs_arena *arena, size_t count)
{
    for (size_t i = 0; i < FS_CRITIC_LAYERS; i++) {
        const size_t size = critic->layers[i].matrix.outputs;
        FS_TAKE(arena, rows->hidden[i], count, size);
        FS_TAKE(arena, rows->d_hidden[i], count, size);
        FS_TAKE(arena, rows->active[i], count, size);
    }
}

void fs_critic_forward(const fs_critic *critic, const fs_pass *pass, const real *observations,
                       const fs_critic_rows *rows, real *values, size_t count)
{
    const real *inputs = observations;
    for (size_t i = 0; i < FS_CRITIC_LAYERS; inputs = rows->hidden[i++]) {
        fs_dense_forward(&critic->layers[i], pass, inputs, rows->hidden[i], count);
        fs_activate(critic->activation, pass, rows->hidden[i], rows->active[i],
                    count * critic->layers[i].matrix.outputs);
    }
    fs_dense_forward(&critic->output, pass, inputs, values, count);
}

void fs_critic_backward(const fs_critic *critic, const fs_pass *pass, const real *observations,
                        const fs_critic_rows *rows, const real *d_values, size_t count)
{
    const fs_dense *above = &critic->output;
    const real *d_outputs = d_values;
    for (size_t i = FS_CRITIC_LAYERS; i-- > 0; above = &critic->layers[i]) {
        const size_t length = count * critic->layers[i].matrix.outputs;
        fs_zero(rows->d_hidden[i], length);
        fs_dense_backward(above, pass, rows->hidden[i], d_outputs, rows->d_hidden[i], count);
        fs_activate_backward(critic->activation, pass, rows->hidden[i], rows->active[i],
                             rows->d_hidden[i], length);
        d_outputs = rows->d_hidden[i];
    }
    fs_dense_backward(above, pass, observations, d_outputs, NULL, count);
}
