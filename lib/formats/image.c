#include "formats/draft.h"
#include "formats/report.h"

#include <foresim/formats.h>
#include <inttypes.h>
#include <stdio.h>

/* A private copy, which no setting of the host's can reach. */
#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBIW_ASSERT(condition) ((void)0)
#include <stb_image_write.h>

enum {
    MAX_SIDE = 16384,
    CHANNELS = 3
};

typedef struct picture {
    const uint8_t *rgb;
    int width, height;
} picture;

/* stb's own file writer does not notice a full disk. */
static void write_bytes(void *file, void *bytes, int size)
{
    (void)fwrite(bytes, 1, (size_t)size, file);
}

static foresim_status write_png(FILE *file, const void *argument)
{
    const picture *p = argument;
    if (!stbi_write_png_to_func(write_bytes, file, p->width, p->height, CHANNELS, p->rgb, 0))
        return FF_OUT_OF_MEMORY();
    return FORESIM_OK;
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
    const picture p = {rgb, (int)width, (int)height};
    ff_draft draft = {0};
    foresim_status status = ff_draft_write(&draft, path, write_png, &p);
    if (status == FORESIM_OK)
        status = ff_draft_commit(&draft);
    ff_draft_discard(&draft);
    return ff_blame_file(status, path);
}
