#include "policy/image_config.h"

#include "base/status.h"
#include "nn/convolution.h"
#include "store/model.h"

#include <inttypes.h>

enum {
    MAX_SIDE = 4096,
    MAX_CHANNELS = 1024,
    MAX_CONTEXT = 1024,

    /* The shorter side from which an image gets the large or the medium default layers. */
    LARGE_SIDE = 48,
    MEDIUM_SIDE = 16,

    /* The rooms' own view. Each layer doubles the filters, and halves the side that is left. */
    ROOM_LAYERS = 2,
    ROOM_FIRST_FILTERS = 16,
    ROOM_FIRST_POOLED_SIDE = 8,
    LARGEST_POOL = 16
};

typedef struct default_layer {
    uint32_t filters, kernel, stride;
    uint32_t least_side; /* The layer is left out if its input has a shorter side. */
} default_layer;

/* A target may be two pixels anywhere in view: judge each pixel alone, and keep the strongest. */
static void choose_layers_for_rooms(foresim_policy_config *config, size_t side)
{
    config->convolution_count = ROOM_LAYERS;
    for (size_t i = 0; i < ROOM_LAYERS; i++) {
        config->filters[i] = (uint32_t)ROOM_FIRST_FILTERS << i;
        config->kernels[i] = config->strides[i] = 1;
        config->pools[i] =
            (uint32_t)fs_min(fs_max(side / ((size_t)ROOM_FIRST_POOLED_SIDE >> i), 1), LARGEST_POOL);
        side /= config->pools[i];
    }
}

static void choose_layers(foresim_policy_config *config)
{
    static const default_layer large[FS_MAX_CONVOLUTIONS] = {
        {16, 4, 4, 4}, {32, 4, 2, 4}, {32, 3, 2, 3}, {32, 3, 2, 7}};
    static const default_layer medium[FS_MAX_CONVOLUTIONS] = {
        {16, 4, 2, 4}, {32, 3, 2, 3}, {32, 3, 2, 3}};
    static const default_layer small[FS_MAX_CONVOLUTIONS] = {
        {32, 1, 1, 1}, {32, 3, 1, 3}, {32, 3, 2, 3}};

    size_t side = fs_min(config->image_width, config->image_height);
    if (strcmp(config->layout, "rgb/1") == 0) {
        choose_layers_for_rooms(config, side);
        return;
    }
    const default_layer *layers = side >= LARGE_SIDE ? large : side >= MEDIUM_SIDE ? medium : small;
    for (size_t i = 0; i < FS_MAX_CONVOLUTIONS; i++) {
        if (layers[i].filters == 0 || side < layers[i].least_side)
            return;
        config->filters[i] = layers[i].filters;
        config->kernels[i] = layers[i].kernel;
        config->strides[i] = layers[i].stride;
        config->convolution_count++;
        side = fs_convolved_side(side, layers[i].kernel, layers[i].stride);
    }
}

fs_convnet_shape fs_image_config_layers(const foresim_policy_config *config)
{
    fs_convnet_shape shape = {.count = config->convolution_count, .padded = config->padded};
    memcpy(shape.filters, config->filters, sizeof shape.filters);
    memcpy(shape.kernels, config->kernels, sizeof shape.kernels);
    memcpy(shape.strides, config->strides, sizeof shape.strides);
    memcpy(shape.pools, config->pools, sizeof shape.pools);
    return shape;
}

static void set_layers(foresim_policy_config *config, const fs_convnet_shape *shape)
{
    config->convolution_count = shape->count;
    config->padded = shape->padded;
    memcpy(config->filters, shape->filters, sizeof shape->filters);
    memcpy(config->kernels, shape->kernels, sizeof shape->kernels);
    memcpy(config->strides, shape->strides, sizeof shape->strides);
    memcpy(config->pools, shape->pools, sizeof shape->pools);
}

static foresim_status check_image(const foresim_policy_config *config)
{
    FS_REQUIRE_FIELD(config, image_width, 1, MAX_SIDE);
    FS_REQUIRE_FIELD(config, image_height, 1, MAX_SIDE);
    FS_REQUIRE_FIELD(config, image_channels, 1, MAX_CHANNELS);
    FS_REQUIRE_FIELD(config, context_size, 0, MAX_CONTEXT);
    const uint64_t needed =
        (uint64_t)config->image_width * config->image_height * config->image_channels +
        config->context_size + config->goal_size;
    if (config->observation_size < needed)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "observation_size is %" PRIu32 ", expected at least %" PRIu64
                       " to hold the image%s and the goal",
                       config->observation_size, needed,
                       config->context_size > 0 ? ", the context" : "");
    return FORESIM_OK;
}

foresim_status fs_image_config_settle(foresim_policy_config *config, const fs_policy_kind *kind)
{
    if (kind->has_image) {
        FS_TRY(check_image(config));
        if (config->convolution_count == 0 && !kind->has_vin)
            choose_layers(config);
    } else if (config->convolution_count > 0) {
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "convolution_count is %" PRIu32 ", expected 0 without an image",
                       config->convolution_count);
    } else if (config->context_size > 0) {
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "context_size is %" PRIu32 ", expected 0 without an image",
                       config->context_size);
    }
    fs_convnet_shape shape = fs_image_config_layers(config);
    FS_TRY(fs_convnet_shape_settle(&shape, fs_min(config->image_width, config->image_height)));
    set_layers(config, &shape);
    return FORESIM_OK;
}

foresim_status fs_image_config_read(const foresim_archive *archive, foresim_policy_config *config)
{
    if (!foresim_archive_value(archive, "image_width"))
        return FORESIM_OK;
    FS_TRY(fs_model_read_size(archive, "image_width", &config->image_width));
    FS_TRY(fs_model_read_size(archive, "image_height", &config->image_height));
    FS_TRY(fs_model_read_size(archive, "image_channels", &config->image_channels));
    FS_TRY(fs_model_read_optional(archive, "context_size", &config->context_size));
    fs_convnet_shape shape = {0};
    FS_TRY(fs_model_read_optional(archive, "padded", &shape.padded));
    const char *text = foresim_archive_value(archive, "convolutions");
    if (text)
        FS_TRY(fs_convnet_shape_read(&shape, "convolutions", text));
    set_layers(config, &shape);
    return FORESIM_OK;
}
