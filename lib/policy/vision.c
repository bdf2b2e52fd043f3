#include "policy/vision.h"

/* Rows that go through all the layers together, while their maps are in the cache. */
#define GROUP ((size_t)6)

fs_vision fs_vision_declare(fs_tensors *tensors, const foresim_policy_config *config)
{
    static const char *const names[FS_MAX_CONVOLUTIONS] = {"convolution0", "convolution1",
                                                           "convolution2", "convolution3"};
    if (config->convolution_count == 0)
        return (fs_vision){0};
    fs_image_shape shape = {config->image_height, config->image_width, config->image_channels,
                            config->observation_size};
    fs_vision vision = {.image_size = shape.height * shape.width * shape.channels,
                        .layer_count = config->convolution_count};
    /* The context lies just before the goal, so the layers take both as one longer goal. */
    const size_t shift_size = (size_t)config->context_size + config->goal_size;
    for (size_t i = 0; i < vision.layer_count; i++) {
        fs_convolution *layer = &vision.layers[i];
        *layer = fs_convolution_declare(tensors, names[i], shape, config->filters[i],
                                        config->kernels[i], config->strides[i], shift_size);
        layer->goal.pitch = config->observation_size;
        shape = layer->output;
    }
    vision.projection =
        fs_matrix_declare(tensors, "encoder", ".image", shape.pitch, config->encoder_size);
    return vision;
}

void fs_vision_randomise(const fs_vision *vision, real *weights, fs_random *random)
{
    for (size_t i = 0; i < vision->layer_count; i++)
        fs_convolution_randomise(&vision->layers[i], weights, random);
    fs_matrix_randomise(&vision->projection, weights, FS_RELU_GAIN, random);
}

void fs_vision_lay_out(const fs_vision *vision, fs_vision_rows *rows, fs_arena *arena, size_t count)
{
    *rows = (fs_vision_rows){0};
    for (size_t i = 0; i < vision->layer_count; i++) {
        FS_TAKE(arena, rows->maps[i], count, vision->layers[i].output.pitch);
        FS_TAKE(arena, rows->active[i], count, vision->layers[i].output.pitch);
    }
}

void fs_vision_lay_out_scratch(const fs_vision *vision, fs_vision_scratch *scratch, fs_arena *arena)
{
    for (size_t i = 0; i < vision->layer_count; i++)
        FS_TAKE(arena, scratch->d_maps[i], GROUP, vision->layers[i].output.pitch);
}

fs_vision_rows fs_vision_from(const fs_vision *vision, const fs_vision_rows *rows, size_t first)
{
    fs_vision_rows later = {0};
    for (size_t i = 0; i < vision->layer_count; i++) {
        later.maps[i] = rows->maps[i] + first * vision->layers[i].output.pitch;
        later.active[i] = rows->active[i] + first * vision->layers[i].output.pitch;
    }
    return later;
}

static const real *goals_in(const fs_vision *vision, const real *observations)
{
    const fs_matrix *goal = &vision->layers[0].goal;
    return goal->inputs > 0 ? observations + goal->pitch - goal->inputs : NULL;
}

static void group_forward(const fs_vision *vision, const fs_pass *pass, const real *observations,
                          const fs_vision_rows *rows, size_t count)
{
    for (size_t i = 0; i < vision->layer_count; i++) {
        const fs_convolution *layer = &vision->layers[i];
        fs_convolution_forward(layer, pass, i > 0 ? rows->maps[i - 1] : observations,
                               goals_in(vision, observations), rows->maps[i], count);
        fs_relu_forward(pass, rows->maps[i], rows->active[i], count * layer->output.pitch);
    }
}

/* From the last layer's gradient in `scratch`. */
static void group_backward(const fs_vision *vision, const fs_pass *pass, const real *observations,
                           const fs_vision_rows *rows, const fs_vision_scratch *scratch,
                           size_t count)
{
    for (size_t i = vision->layer_count; i-- > 0;) {
        const fs_convolution *layer = &vision->layers[i];
        real *d_input = i > 0 ? scratch->d_maps[i - 1] : NULL;
        if (d_input)
            fs_zero(d_input, count * layer->input.pitch);
        fs_relu_backward(scratch->d_maps[i], rows->active[i], count * layer->output.pitch);
        fs_convolution_backward(layer, pass, i > 0 ? rows->maps[i - 1] : observations,
                                goals_in(vision, observations), scratch->d_maps[i], d_input, count);
    }
}

void fs_vision_forward(const fs_vision *vision, const fs_pass *pass, const real *observations,
                       const fs_vision_rows *rows, real *encoded, size_t count)
{
    if (vision->layer_count == 0)
        return;
    for (size_t first = 0; first < count; first += GROUP) {
        const fs_vision_rows group = fs_vision_from(vision, rows, first);
        group_forward(vision, pass, observations + first * vision->layers[0].input.pitch, &group,
                      fs_min(GROUP, count - first));
    }
    fs_matrix_forward(&vision->projection, pass, rows->maps[vision->layer_count - 1], encoded,
                      count);
}

void fs_vision_backward(const fs_vision *vision, const fs_pass *pass, const real *observations,
                        const fs_vision_rows *rows, const real *d_encoded,
                        const fs_vision_scratch *scratch, size_t count)
{
    if (vision->layer_count == 0)
        return;
    const size_t last = vision->layer_count - 1;
    const fs_matrix *projection = &vision->projection;
    fs_matrix_weight_gradient(projection, pass, rows->maps[last], d_encoded, count);
    for (size_t first = 0; first < count; first += GROUP) {
        const size_t size = fs_min(GROUP, count - first);
        const fs_vision_rows group = fs_vision_from(vision, rows, first);
        fs_zero(scratch->d_maps[last], size * projection->inputs);
        fs_matrix_input_gradient(projection, pass, d_encoded + first * projection->outputs,
                                 scratch->d_maps[last], size);
        group_backward(vision, pass, observations + first * vision->layers[0].input.pitch, &group,
                       scratch, size);
    }
}
