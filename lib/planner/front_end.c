#include "planner/front_end.h"

#include "base/status.h"

enum {
    MAX_IMAGE_CHANNELS = 1024,
    MAX_SCALE = 256,
    MAX_PIXELS = 1 << 26
};

/* At first every cell looks nearly free, so that routes begin as the shortest. */
#define FIRST_HAZARD ((real)-2)
#define OUTPUT_GAIN 0.1

static const foresim_front_end_config defaults = {
    .image_channels = 1,
    .convolution_count = 2,
    .filters = {6, 12},
    .kernels = {5, 3},
    .pools = {4, 2},
};

foresim_status foresim_front_end_config_init(foresim_front_end_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static fs_convnet_shape shape_of(const foresim_front_end_config *config)
{
    fs_convnet_shape shape = {.count = config->convolution_count, .padded = 1};
    for (size_t i = 0; i < FS_MAX_CONVOLUTIONS; i++) {
        shape.filters[i] = config->filters[i];
        shape.kernels[i] = config->kernels[i];
        shape.strides[i] = 1;
        shape.pools[i] = config->pools[i];
    }
    return shape;
}

static void set_layers(foresim_front_end_config *config, const fs_convnet_shape *shape)
{
    config->convolution_count = shape->count;
    memcpy(config->filters, shape->filters, sizeof config->filters);
    memcpy(config->kernels, shape->kernels, sizeof config->kernels);
    memcpy(config->pools, shape->pools, sizeof config->pools);
}

/* The weights are the same at every size. */
static void declare(const fs_front_end *front, fs_front_memory *memory, fs_tensors *tensors,
                    size_t width, size_t height)
{
    const fs_convnet_shape shape = shape_of(&front->config);
    const fs_image_shape image =
        fs_image_of(height * front->scale, width * front->scale, front->config.image_channels);
    memory->net = fs_convnet_declare(tensors, "front", &shape, image, 0);
    memory->output =
        fs_dense_declare(tensors, "hazard", fs_convnet_output(&memory->net).channels, 1);
}

foresim_status fs_front_end_declare(fs_front_end *front, const foresim_front_end_config *config,
                                    fs_tensors *tensors)
{
    *front = (fs_front_end){.config = defaults, .scale = 1, .offset = tensors->length};
    FS_TRY(fs_struct_read("config", &front->config, sizeof front->config, config));
    FS_REQUIRE_FIELD(&front->config, image_channels, 1, MAX_IMAGE_CHANNELS);
    FS_REQUIRE_FIELD(&front->config, convolution_count, 1, FS_MAX_CONVOLUTIONS);
    fs_convnet_shape shape = shape_of(&front->config);
    FS_TRY(fs_convnet_shape_settle(&shape, UINT32_MAX));
    for (size_t i = 0; i < shape.count; i++)
        front->scale = fs_size_multiply(front->scale, shape.pools[i]);
    FS_TRY(fs_check_range("the product of the pools", (double)front->scale, 1, MAX_SCALE));
    set_layers(&front->config, &shape);
    fs_convnet_shape_write(&shape, front->layers);
    declare(front, &(fs_front_memory){0}, tensors, 1, 1);
    return FORESIM_OK;
}

void fs_front_end_randomise(const fs_front_end *front, real *weights)
{
    fs_front_memory network;
    declare(front, &network, &(fs_tensors){0}, 1, 1);
    fs_random random = fs_random_stream(front->config.seed, 1);
    weights += front->offset;
    fs_convnet_randomise(&network.net, weights, &random);
    fs_matrix_randomise(&network.output.matrix, weights, OUTPUT_GAIN, &random);
    weights[network.output.bias] = FIRST_HAZARD;
}

void fs_front_end_describe(const fs_front_end *front, fs_model *model)
{
    if (front->scale == 0)
        return;
    fs_model_add_number(model, "image_channels", front->config.image_channels);
    fs_model_add_text(model, "front_end", front->layers);
}

foresim_status fs_front_end_read(const foresim_archive *archive, foresim_front_end_config *config)
{
    *config = (foresim_front_end_config){.struct_size = sizeof *config};
    const char *text = foresim_archive_value(archive, "front_end");
    if (!text)
        return FORESIM_OK;
    fs_convnet_shape shape = {0};
    FS_TRY(fs_convnet_shape_read(&shape, "front_end", text));
    for (size_t i = 0; i < shape.count; i++)
        if (shape.strides[i] != 1)
            return FS_FAIL(FORESIM_ERROR_FORMAT, "front_end is '%s', expected strides of 1", text);
    set_layers(config, &shape);
    return fs_model_read_size(archive, "image_channels", &config->image_channels);
}

foresim_status fs_front_end_check_size(const fs_front_end *front, size_t width, size_t height)
{
    const double pixels = (double)(width * front->scale) * (double)(height * front->scale);
    return fs_check_range("the count of an image's pixels", pixels, 0, MAX_PIXELS);
}

void fs_front_end_lay_out(const fs_front_end *front, fs_front_memory *memory, fs_arena *arena,
                          size_t width, size_t height, bool training)
{
    if (front->scale == 0)
        return;
    declare(front, memory, &(fs_tensors){0}, width, height);
    FS_TAKE(arena, memory->image, fs_front_image_size(memory), 1);
    fs_convnet_lay_out(&memory->net, &memory->rows, arena, 1);
    FS_TAKE(arena, memory->hazards, height, width);
    if (training)
        fs_convnet_lay_out_scratch(&memory->net, &memory->scratch, arena, 1);
}

static size_t cells_of(const fs_front_memory *memory)
{
    const fs_image_shape map = fs_convnet_output(&memory->net);
    return map.height * map.width;
}

void fs_front_end_forward(const fs_front_end *front, const fs_pass *pass,
                          const fs_front_memory *memory, const float *image)
{
    const fs_pass own = {
        .kernels = pass->kernels,
        .weights = pass->weights + front->offset,
        .replay = pass->replay,
    };
    fs_from_floats(memory->image, image, fs_front_image_size(memory));
    fs_convnet_forward(&memory->net, &own, memory->image, NULL, &memory->rows, 1);
    fs_dense_forward(&memory->output, &own, memory->rows.maps[memory->net.layer_count - 1],
                     memory->hazards, cells_of(memory));
}

void fs_front_end_backward(const fs_front_end *front, const fs_pass *pass,
                           const fs_front_memory *memory, const real *d_hazards)
{
    const size_t last = memory->net.layer_count - 1;
    const fs_pass own = {
        .kernels = pass->kernels,
        .weights = pass->weights + front->offset,
        .transposed = pass->transposed + front->offset,
        .gradient = pass->gradient + front->offset,
        .replay = pass->replay,
    };
    fs_zero(memory->scratch.d_maps[last], fs_convnet_output(&memory->net).pitch);
    fs_dense_backward(&memory->output, &own, memory->rows.maps[last], d_hazards,
                      memory->scratch.d_maps[last], cells_of(memory));
    fs_convnet_backward(&memory->net, &own, memory->image, NULL, &memory->rows, &memory->scratch,
                        1);
}
