#include "policy/image_config.h"

#include "base/status.h"
#include "policy/vision.h"
#include "store/model.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_SIDE = 4096,
    MAX_CHANNELS = 1024,
    MAX_KERNEL = 64,
    MAX_STRIDE = 64,
    MAX_CONTEXT = 1024
};

typedef struct default_layer {
    uint32_t filters, kernel, stride;
    uint32_t least_side; /* Of the layer's input; it is left out beneath this. */
} default_layer;

static void choose_layers(foresim_policy_config *config)
{
    static const default_layer large[FS_MAX_CONVOLUTIONS] = {
        {16, 4, 4, 4}, {32, 4, 2, 4}, {32, 3, 2, 3}, {32, 3, 2, 7}};
    static const default_layer medium[FS_MAX_CONVOLUTIONS] = {
        {16, 4, 2, 4}, {32, 3, 2, 3}, {32, 3, 2, 3}};
    static const default_layer small[FS_MAX_CONVOLUTIONS] = {
        {32, 1, 1, 1}, {32, 3, 1, 3}, {32, 3, 2, 3}};

    size_t side = fs_min(config->image_width, config->image_height);
    const default_layer *layers = side >= 48 ? large : side >= 16 ? medium : small;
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

static foresim_status check_entry(const char *field, const uint32_t *values, size_t index,
                                  size_t most)
{
    char name[32];
    (void)snprintf(name, sizeof name, "%s[%zu]", field, index);
    return fs_check_range(name, values[index], 1, (double)most);
}

static foresim_status check_layers(const foresim_policy_config *config)
{
    size_t side = fs_min(config->image_width, config->image_height);
    for (size_t i = 0; i < config->convolution_count; i++) {
        FS_TRY(check_entry("filters", config->filters, i, FS_MAX_FILTERS));
        FS_TRY(check_entry("kernels", config->kernels, i, fs_min(side, MAX_KERNEL)));
        FS_TRY(check_entry("strides", config->strides, i, MAX_STRIDE));
        side = fs_convolved_side(side, config->kernels[i], config->strides[i]);
    }
    return FORESIM_OK;
}

static foresim_status check_image(const foresim_policy_config *config)
{
    FS_REQUIRE_FIELD(config, image_width, 1, MAX_SIDE);
    FS_REQUIRE_FIELD(config, image_height, 1, MAX_SIDE);
    FS_REQUIRE_FIELD(config, image_channels, 1, MAX_CHANNELS);
    FS_REQUIRE_FIELD(config, convolution_count, 0, FS_MAX_CONVOLUTIONS);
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

foresim_status fs_image_config_settle(foresim_policy_config *config)
{
    if (config->image_width > 0 || config->image_height > 0 || config->image_channels > 0) {
        FS_TRY(check_image(config));
        if (config->convolution_count == 0)
            choose_layers(config);
        FS_TRY(check_layers(config));
    } else if (config->convolution_count > 0) {
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "convolution_count is %" PRIu32 ", expected 0 without an image",
                       config->convolution_count);
    } else if (config->context_size > 0) {
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "context_size is %" PRIu32 ", expected 0 without an image",
                       config->context_size);
    }
    for (size_t i = config->convolution_count; i < FS_MAX_CONVOLUTIONS; i++)
        config->filters[i] = config->kernels[i] = config->strides[i] = 0;
    return FORESIM_OK;
}

void fs_image_config_write_layers(const foresim_policy_config *config,
                                  char text[FS_LAYERS_TEXT_SIZE])
{
    size_t length = 0;
    text[0] = '\0';
    for (size_t i = 0; i < config->convolution_count; i++)
        length += (size_t)snprintf(text + length, FS_LAYERS_TEXT_SIZE - length,
                                   "%s%" PRIu32 ",%" PRIu32 ",%" PRIu32, i > 0 ? ";" : "",
                                   config->filters[i], config->kernels[i], config->strides[i]);
}

/* Read a number of at most four digits and the character after it, which is returned; or -1. */
static int read_number(const char **text, uint32_t *number)
{
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9' && *text - start < 4; ++*text)
        *number = 10 * *number + (uint32_t)(**text - '0');
    return *text == start ? -1 : *(*text)++;
}

static bool read_layers(const char *text, foresim_policy_config *config)
{
    for (uint32_t i = 0; i < FS_MAX_CONVOLUTIONS; i++) {
        if (read_number(&text, &config->filters[i]) != ',' ||
            read_number(&text, &config->kernels[i]) != ',')
            return false;
        config->convolution_count = i + 1;
        const int next = read_number(&text, &config->strides[i]);
        if (next != ';')
            return next == '\0';
    }
    return false;
}

foresim_status fs_image_config_read(const foresim_archive *archive, foresim_policy_config *config)
{
    if (!foresim_archive_value(archive, "image_width"))
        return FORESIM_OK;
    const char *text;
    FS_TRY(fs_model_read_size(archive, "image_width", &config->image_width));
    FS_TRY(fs_model_read_size(archive, "image_height", &config->image_height));
    FS_TRY(fs_model_read_size(archive, "image_channels", &config->image_channels));
    if (foresim_archive_value(archive, "context_size"))
        FS_TRY(fs_model_read_size(archive, "context_size", &config->context_size));
    FS_TRY(fs_model_read_text(archive, "convolutions", &text));
    if (!read_layers(text, config))
        return FS_FAIL(FORESIM_ERROR_FORMAT,
                       "the metadata 'convolutions' is '%s', expected 1 to 4 layers such as "
                       "'16,4,4;32,4,2'",
                       text);
    return FORESIM_OK;
}
