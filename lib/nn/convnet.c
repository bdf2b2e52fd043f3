#include "nn/convnet.h"

#include "base/invariant.h"

#include <stdio.h>

fs_convnet fs_convnet_declare(fs_tensors *tensors, const char *name, const fs_convnet_shape *shape,
                              fs_image_shape input, size_t goal_size)
{
    FS_ASSERT(shape->count <= FS_MAX_CONVOLUTIONS);
    const size_t goal_pitch = input.pitch;
    fs_convnet net = {.layer_count = shape->count};
    for (size_t i = 0; i < net.layer_count; i++) {
        fs_convnet_layer *layer = &net.layers[i];
        *layer = (fs_convnet_layer){
            .input = input, .padding = fs_convnet_padding(shape, i), .pool = shape->pools[i]};
        if (layer->padding > 0)
            input = fs_image_of(input.height + 2 * layer->padding, input.width + 2 * layer->padding,
                                input.channels);
        char numbered[24];
        (void)snprintf(numbered, sizeof numbered, "%s%c", name, (char)('0' + i));
        layer->convolution =
            fs_convolution_declare(tensors, numbered, input, shape->filters[i], shape->kernels[i],
                                   shape->strides[i], goal_size);
        layer->convolution.goal.pitch = goal_pitch;
        const fs_image_shape *convolved = &layer->convolution.output;
        input = layer->output = fs_image_of(convolved->height / layer->pool,
                                            convolved->width / layer->pool, convolved->channels);
    }
    return net;
}

void fs_convnet_randomise(const fs_convnet *net, real *weights, fs_random *random)
{
    for (size_t i = 0; i < net->layer_count; i++)
        fs_convolution_randomise(&net->layers[i].convolution, weights, random);
}

void fs_convnet_lay_out(const fs_convnet *net, fs_convnet_rows *rows, fs_arena *arena, size_t count)
{
    const size_t group = fs_min(count, FS_CONVNET_GROUP);
    size_t unpooled = 0;
    *rows = (fs_convnet_rows){0};
    for (size_t i = 0; i < net->layer_count; i++) {
        const fs_convnet_layer *layer = &net->layers[i];
        FS_TAKE(arena, rows->maps[i], count, layer->output.pitch);
        FS_TAKE(arena, rows->active[i], count, layer->output.pitch);
        if (layer->padding > 0)
            FS_TAKE(arena, rows->padded[i], group, layer->convolution.input.pitch);
        if (layer->pool > 1) {
            FS_TAKE(arena, rows->winners[i], count, layer->output.pitch);
            unpooled = fs_max(unpooled, layer->convolution.output.pitch);
        }
    }
    FS_TAKE(arena, rows->unpooled, group, unpooled);
}

void fs_convnet_lay_out_scratch(const fs_convnet *net, fs_convnet_scratch *scratch, fs_arena *arena,
                                size_t count)
{
    size_t padded = 0;
    for (size_t i = 0; i < net->layer_count; i++) {
        FS_TAKE(arena, scratch->d_maps[i], count, net->layers[i].output.pitch);
        if (i > 0 && net->layers[i].padding > 0)
            padded = fs_max(padded, net->layers[i].convolution.input.pitch);
    }
    FS_TAKE(arena, scratch->d_padded, count, padded);
}

fs_convnet_rows fs_convnet_from(const fs_convnet *net, const fs_convnet_rows *rows, size_t first)
{
    fs_convnet_rows later = *rows;
    for (size_t i = 0; i < net->layer_count; i++) {
        const size_t skipped = first * net->layers[i].output.pitch;
        later.maps[i] += skipped;
        later.active[i] += skipped;
        if (later.winners[i])
            later.winners[i] += skipped;
    }
    return later;
}

/* Where a line of a row's image begins, inside its padding. */
static size_t padded_line(const fs_convnet_layer *layer, size_t row, size_t y)
{
    const fs_image_shape *padded = &layer->convolution.input;
    return row * padded->pitch +
           ((y + layer->padding) * padded->width + layer->padding) * padded->channels;
}

/* What layer `index` convolves. The padding stays as it was allocated: zero. */
static const real *input_of(const fs_convnet *net, size_t index, const real *images,
                            const fs_convnet_rows *rows, size_t count)
{
    const fs_convnet_layer *layer = &net->layers[index];
    const real *x = index > 0 ? rows->maps[index - 1] : images;
    if (layer->padding == 0)
        return x;
    const size_t line = layer->input.width * layer->input.channels;
    for (size_t row = 0; row < count; row++)
        for (size_t y = 0; y < layer->input.height; y++)
            fs_copy(rows->padded[index] + padded_line(layer, row, y),
                    x + row * layer->input.pitch + y * line, line);
    return rows->padded[index];
}

static fs_pooling pooling_of(const fs_convnet_layer *layer)
{
    const size_t channels = layer->output.channels;
    return (fs_pooling){
        .count = layer->output.width,
        .side = layer->pool,
        .channels = channels,
        .line = layer->convolution.output.width * channels,
    };
}

/* Where the windows of a line of the pooled maps begin. Lines are counted across rows. */
static size_t windows_of(const fs_convnet_layer *layer, size_t line)
{
    return line / layer->output.height * layer->convolution.output.pitch +
           line % layer->output.height * layer->pool * pooling_of(layer).line;
}

static void take_winners(const fs_pooling *p, const real *input, real *output,
                         const uint8_t *winners)
{
    for (size_t i = 0; i < p->count * p->channels; i++)
        output[i] = input[fs_pooled_from(p, i, winners[i])];
}

static void pool(const fs_convnet_layer *layer, const fs_pass *pass, const real *unpooled,
                 real *maps, uint8_t *winners, size_t count)
{
    const fs_pooling p = pooling_of(layer);
    for (size_t line = 0; line < count * layer->output.height; line++) {
        const real *windows = unpooled + windows_of(layer, line);
        const size_t at = line * p.count * p.channels;
        if (pass->replay)
            take_winners(&p, windows, maps + at, winners + at);
        else
            pass->kernels->pool(&p, windows, maps + at, winners + at);
    }
}

static void unpool(const fs_convnet_layer *layer, const fs_pass *pass, const real *d_maps,
                   const uint8_t *winners, real *d_unpooled, size_t count)
{
    const fs_pooling p = pooling_of(layer);
    const size_t size = layer->convolution.output.pitch;
    if (layer->output.pitch * p.side * p.side < size) /* No window covers the far edges. */
        fs_zero(d_unpooled, count * size);
    for (size_t line = 0; line < count * layer->output.height; line++) {
        const size_t at = line * p.count * p.channels;
        pass->kernels->unpool(&p, d_maps + at, winners + at, d_unpooled + windows_of(layer, line));
    }
}

/* The ReLU and the pool commute, so the ReLU goes last, where it has less to do. */
void fs_convnet_forward(const fs_convnet *net, const fs_pass *pass, const real *images,
                        const real *goals, const fs_convnet_rows *rows, size_t count)
{
    for (size_t i = 0; i < net->layer_count; i++) {
        const fs_convnet_layer *layer = &net->layers[i];
        fs_convolution_forward(&layer->convolution, pass, input_of(net, i, images, rows, count),
                               goals, layer->pool > 1 ? rows->unpooled : rows->maps[i], count);
        if (layer->pool > 1)
            pool(layer, pass, rows->unpooled, rows->maps[i], rows->winners[i], count);
        fs_relu_forward(pass, rows->maps[i], rows->active[i], count * layer->output.pitch);
    }
}

/* Sets `d_input`. */
static void input_backward(const fs_convnet_layer *layer, const fs_pass *pass, const real *d_y,
                           real *d_padded, real *d_input, size_t count)
{
    real *d_x = layer->padding > 0 ? d_padded : d_input;
    fs_zero(d_x, count * layer->convolution.input.pitch);
    fs_convolution_input_gradient(&layer->convolution, pass, d_y, d_x, count);
    const size_t line = layer->input.width * layer->input.channels;
    for (size_t row = 0; layer->padding > 0 && row < count; row++)
        for (size_t y = 0; y < layer->input.height; y++)
            fs_copy(d_input + row * layer->input.pitch + y * line,
                    d_padded + padded_line(layer, row, y), line);
}

void fs_convnet_backward(const fs_convnet *net, const fs_pass *pass, const real *images,
                         const real *goals, const fs_convnet_rows *rows,
                         const fs_convnet_scratch *scratch, size_t count)
{
    for (size_t i = net->layer_count; i-- > 0;) {
        const fs_convnet_layer *layer = &net->layers[i];
        const fs_convolution *convolution = &layer->convolution;
        real *d_y = scratch->d_maps[i];
        fs_relu_backward(pass, d_y, rows->active[i], count * layer->output.pitch);
        fs_convolution_bias_gradient(convolution, pass, goals, d_y,
                                     layer->output.height * layer->output.width, count);
        if (layer->pool > 1) {
            unpool(layer, pass, d_y, rows->winners[i], rows->unpooled, count);
            d_y = rows->unpooled;
        }
        fs_convolution_weight_gradient(convolution, pass, input_of(net, i, images, rows, count),
                                       d_y, count);
        if (i > 0)
            input_backward(layer, pass, d_y, scratch->d_padded, scratch->d_maps[i - 1], count);
    }
}
