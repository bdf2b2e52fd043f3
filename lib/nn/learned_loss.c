#include "nn/learned_loss.h"

#include "nn/dense.h"
#include "nn/parameters.h"

#define TAPS ((size_t)2)
#define CHANNELS ((size_t)10)
#define LEAK ((real)0.01)

static fs_loss_layer declare_layer(fs_tensors *tensors, const char *name, size_t inputs,
                                   size_t outputs, size_t dilation)
{
    fs_loss_layer layer = {.inputs = inputs, .outputs = outputs, .dilation = dilation};
    layer.weight =
        fs_tensors_add(tensors, name, ".weight", (size_t[4]){outputs, inputs, TAPS})->offset;
    layer.bias = fs_tensors_add(tensors, name, ".bias", (size_t[4]){outputs})->offset;
    return layer;
}

fs_learned_loss fs_learned_loss_declare(fs_tensors *tensors, size_t steps, size_t features)
{
    fs_learned_loss loss = {.features = features};
    loss.layers[0] = declare_layer(tensors, "learned_loss0", steps, CHANNELS, 1);
    loss.layers[1] = declare_layer(tensors, "learned_loss1", CHANNELS, 1, 2);
    return loss;
}

void fs_learned_loss_randomise(const fs_learned_loss *loss, real *weights, fs_random *random)
{
    for (const fs_loss_layer *layer = loss->layers; layer < loss->layers + FS_LOSS_LAYERS; layer++)
        fs_randomise(weights + layer->weight, layer->outputs * layer->inputs * TAPS,
                     FS_RELU_GAIN / sqrt((double)(layer->inputs * TAPS)), random);
}

void fs_learned_loss_lay_out(const fs_learned_loss *loss, fs_learned_loss_memory *memory,
                             fs_arena *arena)
{
    FS_TAKE(arena, memory->values[0], loss->layers[0].inputs, loss->features);
    FS_TAKE(arena, memory->d_values[0], loss->layers[0].inputs, loss->features);
    for (size_t i = 0; i < FS_LOSS_LAYERS; i++) {
        FS_TAKE(arena, memory->values[i + 1], loss->layers[i].outputs, loss->features);
        FS_TAKE(arena, memory->d_values[i + 1], loss->layers[i].outputs, loss->features);
        FS_TAKE(arena, memory->slopes[i], loss->layers[i].outputs, loss->features);
    }
}

/* How many features back a tap reads. Before the first there are zeros. */
static size_t lag_of(const fs_loss_layer *layer, size_t tap)
{
    return (TAPS - 1 - tap) * layer->dilation;
}

static void convolve(const fs_loss_layer *layer, const fs_pass *pass, const real *x, real *y,
                     size_t features)
{
    for (size_t output = 0; output < layer->outputs; output++) {
        const real bias = pass->weights[layer->bias + output];
        for (size_t i = 0; i < features; i++)
            y[output * features + i] = bias;
    }
    for (size_t tap = 0; tap < TAPS; tap++) {
        const size_t lag = lag_of(layer, tap);
        if (lag < features) {
            /* y[outputs][lag...] += W_tap[outputs][inputs] x[inputs][...features - lag] */
            const fs_product product = {
                .m = layer->outputs,
                .n = features - lag,
                .k = layer->inputs,
                .a = pass->weights + layer->weight + tap,
                .a_row = layer->inputs * TAPS,
                .a_column = TAPS,
                .b = x,
                .b_row = features,
                .c = y + lag,
                .c_row = features,
            };
            pass->kernels->multiply(&product);
        }
    }
}

static void input_gradient(const fs_loss_layer *layer, const fs_pass *pass, const real *d_y,
                           real *d_x, size_t features)
{
    fs_zero(d_x, layer->inputs * features);
    for (size_t tap = 0; tap < TAPS; tap++) {
        const size_t lag = lag_of(layer, tap);
        if (lag < features) {
            /* d_x[inputs][...features - lag] += W_tap'[inputs][outputs] d_y[outputs][lag...] */
            const fs_product product = {
                .m = layer->inputs,
                .n = features - lag,
                .k = layer->outputs,
                .a = pass->weights + layer->weight + tap,
                .a_row = TAPS,
                .a_column = layer->inputs * TAPS,
                .b = d_y + lag,
                .b_row = features,
                .c = d_x,
                .c_row = features,
            };
            pass->kernels->multiply(&product);
        }
    }
}

static void weight_gradient(const fs_loss_layer *layer, const fs_pass *pass, const real *x,
                            const real *d_y, size_t features)
{
    real *d_weight = pass->gradient + layer->weight;
    for (size_t output = 0; output < layer->outputs; output++, d_y += features) {
        real d_bias = 0;
        for (size_t i = 0; i < features; i++)
            d_bias += d_y[i];
        pass->gradient[layer->bias + output] += d_bias;
        for (size_t input = 0; input < layer->inputs; input++)
            for (size_t tap = 0; tap < TAPS; tap++) {
                const size_t lag = fs_min(lag_of(layer, tap), features);
                *d_weight++ += pass->kernels->dot(d_y + lag, x + input * features, features - lag);
            }
    }
}

static void choose_slopes(real *restrict slopes, const real *restrict values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        slopes[i] = values[i] > 0 ? 1 : LEAK;
}

static void apply_slopes(real *restrict values, const real *restrict slopes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] *= slopes[i];
}

static real output_norm(const fs_learned_loss *loss, const fs_pass *pass,
                        const fs_learned_loss_memory *memory)
{
    const real *output = memory->values[FS_LOSS_LAYERS];
    return fs_sqrt(pass->kernels->dot(output, output, loss->features));
}

real fs_learned_loss_forward(const fs_learned_loss *loss, const fs_pass *pass,
                             const fs_learned_loss_memory *memory)
{
    for (size_t i = 0; i < FS_LOSS_LAYERS; i++) {
        const size_t count = loss->layers[i].outputs * loss->features;
        convolve(&loss->layers[i], pass, memory->values[i], memory->values[i + 1], loss->features);
        if (!pass->replay)
            choose_slopes(memory->slopes[i], memory->values[i + 1], count);
        apply_slopes(memory->values[i + 1], memory->slopes[i], count);
    }
    return output_norm(loss, pass, memory);
}

void fs_learned_loss_backward(const fs_learned_loss *loss, const fs_pass *pass,
                              const fs_learned_loss_memory *memory, real scale)
{
    /* A norm has no gradient at zero, which is its least value. */
    const real norm = output_norm(loss, pass, memory);
    fs_zero(memory->d_values[FS_LOSS_LAYERS], loss->features);
    if (norm != 0)
        pass->kernels->add_scaled(memory->d_values[FS_LOSS_LAYERS], scale / norm,
                                  memory->values[FS_LOSS_LAYERS], loss->features);
    for (size_t i = FS_LOSS_LAYERS; i-- > 0;) {
        const fs_loss_layer *layer = &loss->layers[i];
        real *d_y = memory->d_values[i + 1];
        apply_slopes(d_y, memory->slopes[i], layer->outputs * loss->features);
        if (pass->gradient)
            weight_gradient(layer, pass, memory->values[i], d_y, loss->features);
        input_gradient(layer, pass, d_y, memory->d_values[i], loss->features);
    }
}
