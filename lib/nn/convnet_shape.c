#include "nn/convnet_shape.h"

#include "base/size.h"
#include "base/status.h"
#include "nn/convolution.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_KERNEL = 64,
    MAX_STRIDE = 64,
    MAX_POOL = 16 /* So that a place in its window fits a byte. */
};

static foresim_status check_entry(const char *field, const uint32_t *values, size_t index,
                                  size_t most)
{
    char name[32];
    (void)snprintf(name, sizeof name, "%s[%zu]", field, index);
    return fs_check_range(name, values[index], 1, (double)most);
}

foresim_status fs_convnet_shape_settle(fs_convnet_shape *shape, size_t side)
{
    FS_TRY(fs_check_range("convolution_count", shape->count, 0, FS_MAX_CONVOLUTIONS));
    FS_REQUIRE_FIELD(shape, padded, 0, 1);
    for (size_t i = 0; i < shape->count; i++) {
        FS_TRY(check_entry("filters", shape->filters, i, FS_MAX_FILTERS));
        FS_TRY(check_entry("kernels", shape->kernels, i,
                           shape->padded ? MAX_KERNEL : fs_min(side, MAX_KERNEL)));
        if (shape->padded && shape->kernels[i] % 2 == 0)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "kernels[%zu] is %" PRIu32 ", expected an odd size, as it is padded", i,
                           shape->kernels[i]);
        FS_TRY(check_entry("strides", shape->strides, i, MAX_STRIDE));
        side = fs_convolved_side(side + 2 * fs_convnet_padding(shape, i), shape->kernels[i],
                                 shape->strides[i]);
        shape->pools[i] += shape->pools[i] == 0;
        FS_TRY(check_entry("pools", shape->pools, i, fs_min(side, MAX_POOL)));
        side /= shape->pools[i];
    }
    for (size_t i = shape->count; i < FS_MAX_CONVOLUTIONS; i++)
        shape->filters[i] = shape->kernels[i] = shape->strides[i] = shape->pools[i] = 0;
    return FORESIM_OK;
}

void fs_convnet_shape_write(const fs_convnet_shape *shape, char text[FS_LAYERS_TEXT_SIZE])
{
    size_t length = 0;
    text[0] = '\0';
    for (size_t i = 0; i < shape->count; i++) {
        length += (size_t)snprintf(text + length, FS_LAYERS_TEXT_SIZE - length,
                                   "%s%" PRIu32 ",%" PRIu32 ",%" PRIu32, i > 0 ? ";" : "",
                                   shape->filters[i], shape->kernels[i], shape->strides[i]);
        if (shape->pools[i] > 1)
            length += (size_t)snprintf(text + length, FS_LAYERS_TEXT_SIZE - length, ",%" PRIu32,
                                       shape->pools[i]);
    }
}

/* Read a number of at most four digits and the character after it, which is returned; or -1. */
static int read_number(const char **text, uint32_t *number)
{
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9' && *text - start < 4; ++*text)
        *number = 10 * *number + (uint32_t)(**text - '0');
    return *text == start ? -1 : *(*text)++;
}

static bool read_layers(const char *text, fs_convnet_shape *shape)
{
    for (uint32_t i = 0; i < FS_MAX_CONVOLUTIONS; i++) {
        if (read_number(&text, &shape->filters[i]) != ',' ||
            read_number(&text, &shape->kernels[i]) != ',')
            return false;
        shape->count = i + 1;
        int next = read_number(&text, &shape->strides[i]);
        if (next == ',')
            next = read_number(&text, &shape->pools[i]);
        if (next != ';')
            return next == '\0';
    }
    return false;
}

foresim_status fs_convnet_shape_read(fs_convnet_shape *shape, const char *key, const char *text)
{
    if (!read_layers(text, shape))
        return FS_FAIL(FORESIM_ERROR_FORMAT,
                       "the metadata '%s' is '%s', expected 1 to %d layers such as '16,4,4;32,4,2'",
                       key, text, FS_MAX_CONVOLUTIONS);
    return FORESIM_OK;
}
