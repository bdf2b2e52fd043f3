#include "formats/report.h"
#include "formats/temporary_file.h"

#include <foresim/formats.h>
#include <inttypes.h>
#include <png.h> /* stb_image_write crashes or leaks when memory runs out. */

enum {
    MAX_SIDE = 16384,
    CHANNELS = 3
};

typedef struct picture {
    const uint8_t *rgb;
    uint32_t width, height;
} picture;

static foresim_status write_png(FILE *file, const void *argument)
{
    const picture *p = argument;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = p->width,
                       .height = p->height,
                       .format = PNG_FORMAT_RGB};
    /* A full disk is reported by the caller, which checks the stream. */
    return png_image_write_to_stdio(&image, file, 0, p->rgb, 0, NULL) ? FORESIM_OK
                                                                      : FF_OUT_OF_MEMORY();
}

foresim_status foresim_image_write_png(const char *path, const uint8_t *rgb, size_t length,
                                       uint32_t width, uint32_t height)
{
    FF_REQUIRE(path);
    FF_REQUIRE(rgb);
    if (width == 0 || height == 0 || width > MAX_SIDE || height > MAX_SIDE)
        return FF_FAIL(FORESIM_ERROR_ARGUMENT,
                       "the image is %" PRIu32 "x%" PRIu32 ", expected sides of 1 to %d", width,
                       height, MAX_SIDE);
    const size_t expected = (size_t)width * height * CHANNELS;
    if (length != expected)
        return FF_FAIL(FORESIM_ERROR_ARGUMENT, "rgb has length %zu, expected %zu", length,
                       expected);
    const picture p = {rgb, width, height};
    ff_temporary_file temporary = {0};
    foresim_status status = ff_temporary_write(&temporary, path, write_png, &p);
    if (status == FORESIM_OK)
        status = ff_temporary_commit(&temporary);
    ff_temporary_discard(&temporary);
    return ff_blame_file(status, path);
}
