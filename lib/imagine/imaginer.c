#include "imagine/imaginer.h"

enum {
    LAST = FS_IMAGINER_LAYERS - 1,
    BOTTLENECK = 1
};

/* The bottleneck is linear: a dead unit there would lose one of its few dimensions for good. */
static bool has_relu(size_t layer)
{
    return layer != BOTTLENECK && layer != LAST;
}

fs_imaginer fs_imaginer_declare(fs_tensors *tensors, size_t state_size, size_t goal_size,
                                size_t layer_size, size_t bottleneck_size)
{
    static const char *const names[] = {"imaginer.encode", "imaginer.bottleneck", "imaginer.decode",
                                        "imaginer.output"};
    const size_t sizes[] = {state_size + goal_size, layer_size, bottleneck_size, layer_size,
                            state_size};
    fs_imaginer imaginer;
    for (size_t i = 0; i < FS_IMAGINER_LAYERS; i++)
        imaginer.layers[i] = fs_dense_declare(tensors, names[i], sizes[i], sizes[i + 1]);
    return imaginer;
}

void fs_imaginer_randomise(const fs_imaginer *imaginer, real *weights, fs_random *random)
{
    for (size_t i = 0; i < FS_IMAGINER_LAYERS; i++)
        fs_matrix_randomise(&imaginer->layers[i].matrix, weights, has_relu(i) ? FS_RELU_GAIN : 1,
                            random);
}

void fs_imaginer_lay_out(const fs_imaginer *imaginer, fs_imaginer_memory *memory, fs_arena *arena,
                         size_t rows)
{
    FS_TAKE(arena, memory->values[0], rows, imaginer->layers[0].matrix.inputs);
    for (size_t i = 0; i < FS_IMAGINER_LAYERS; i++) {
        const size_t outputs = imaginer->layers[i].matrix.outputs;
        FS_TAKE(arena, memory->values[i + 1], rows, outputs);
        FS_TAKE(arena, memory->d_values[i + 1], rows, outputs);
        FS_TAKE(arena, memory->active[i + 1], rows, outputs);
    }
}

static void forward(const fs_imaginer *imaginer, const fs_pass *pass,
                    const fs_imaginer_memory *memory, size_t rows)
{
    for (size_t i = 0; i < FS_IMAGINER_LAYERS; i++) {
        const fs_dense *layer = &imaginer->layers[i];
        fs_dense_forward(layer, pass, memory->values[i], memory->values[i + 1], rows);
        if (has_relu(i))
            fs_relu_forward(pass, memory->values[i + 1], memory->active[i + 1],
                            rows * layer->matrix.outputs);
    }
}

void fs_imaginer_predict(const fs_imaginer *imaginer, const fs_pass *pass, const real *first_state,
                         const real *goal, real *imagined)
{
    const size_t state_size = imaginer->layers[LAST].matrix.outputs;
    real input[FS_MAX_STATE_SIZE + FS_MAX_GOAL_SIZE];
    real wide[FS_MAX_IMAGINER_LAYER];
    real narrow[FS_MAX_IMAGINER_LAYER];
    uint8_t active[FS_MAX_IMAGINER_LAYER];
    fs_copy(input, first_state, state_size);
    fs_copy(input + state_size, goal, imaginer->layers[0].matrix.inputs - state_size);
    const fs_imaginer_memory memory = {
        .values = {input, wide, narrow, wide, imagined},
        .active = {NULL, active, NULL, active, NULL},
    };
    forward(imaginer, pass, &memory, 1);
}

double fs_imaginer_loss(const fs_imaginer *imaginer, const fs_pass *pass,
                        const fs_imaginer_memory *memory, const real *subgoals, size_t rows)
{
    forward(imaginer, pass, memory, rows);

    /* loss = mean |imagined - subgoals|, over [rows][state_size] */
    const size_t count = rows * imaginer->layers[LAST].matrix.outputs;
    const real share = 1 / (real)count;
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        const real error = memory->values[LAST + 1][i] - subgoals[i];
        loss += (double)fs_abs(error);
        memory->d_values[LAST + 1][i] = share * (real)((error > 0) - (error < 0));
    }

    for (size_t i = FS_IMAGINER_LAYERS; i-- > 0;) {
        const fs_dense *layer = &imaginer->layers[i];
        if (has_relu(i))
            fs_relu_backward(pass, memory->d_values[i + 1], memory->active[i + 1],
                             rows * layer->matrix.outputs);
        if (i > 0)
            fs_zero(memory->d_values[i], rows * layer->matrix.inputs);
        fs_dense_backward(layer, pass, memory->values[i], memory->d_values[i + 1],
                          i > 0 ? memory->d_values[i] : NULL, rows);
    }
    return loss / (double)count;
}
