#include "formats/image_file.h"

#include "formats/map.h"
#include "formats/report.h"
#include "formats/text.h"

#include <stdlib.h>
#include <string.h>

/* A private copy: a host's stbi_set_flip_vertically_on_load would turn a shared one's maps over. */
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_ASSERT(condition) ((void)0)
#pragma GCC diagnostic ignored "-Wunused-function" /* It declares what it then leaves out. */
#pragma GCC diagnostic push
#ifndef __clang__
/* GCC 14 raises this warning in system headers too. */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <stb_image.h>
#pragma GCC diagnostic pop

#define PNG_SIGNATURE "\x89PNG"
#define JPEG_SIGNATURE "\xff\xd8\xff"

enum {
    BMP_HEADERS_SIZE = 30
};

static uint64_t little_endian(const uint8_t *bytes, size_t count)
{
    uint64_t value = 0;
    while (count > 0)
        value = value << 8 | bytes[--count];
    return value;
}

/* stb_image would fill what is missing with black, which is a wall. */
static bool is_whole_bmp(const uint8_t *bytes, size_t size, uint64_t width, uint64_t height)
{
    if (size < BMP_HEADERS_SIZE)
        return false;
    const bool oldest_header = little_endian(bytes + 14, 4) == 12;
    const uint64_t bits = little_endian(bytes + (oldest_header ? 24 : 28), 2);
    return bits > 0 && little_endian(bytes + 10, 4) + (width * bits + 31) / 32 * 4 * height <= size;
}

static foresim_status decode_with_stb(const uint8_t *bytes, size_t size, ff_image_file *image)
{
    const bool bmp = bytes[0] == 'B';
    if (!bmp)
        FF_TRY(ff_png_check(bytes, size));
    int width;
    int height;
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, NULL))
        return FF_MALFORMED(
            "is cut short, too large, or compressed in a way that is not supported");
    const int64_t rows = llabs(height); /* Negative in a BMP that is stored from the top. */
    FF_TRY(ff_check_map_size(width, (double)rows));
    if (bmp && !is_whole_bmp(bytes, size, (uint64_t)width, (uint64_t)rows))
        return FF_CANNOT_HOLD(width, rows);

    image->release = stbi_image_free;
    image->pixels =
        stbi_load_from_memory(bytes, (int)size, &width, &height, NULL, (int)image->channels);
    if (!image->pixels)
        return FF_MALFORMED("is cut short or damaged");
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    return FORESIM_OK;
}

foresim_status ff_image_file_read(const char *path, ff_image_file *image)
{
    char *bytes;
    size_t size;
    FF_TRY(ff_file_read(path, FF_MAX_IMAGE_MEBIBYTES, &bytes, &size));
    foresim_status status;
    if (bytes[0] == 'P' && bytes[1] && strchr("123456", bytes[1]))
        status = ff_netpbm_decode((const uint8_t *)bytes, size, image);
    else if (strncmp(bytes, PNG_SIGNATURE, strlen(PNG_SIGNATURE)) == 0 ||
             strncmp(bytes, "BM", 2) == 0)
        status = decode_with_stb((const uint8_t *)bytes, size, image);
    else if (strncmp(bytes, JPEG_SIGNATURE, strlen(JPEG_SIGNATURE)) == 0)
        status = ff_jpeg_decode((const uint8_t *)bytes, size, image);
    else
        status = FF_MALFORMED("is not a PGM, PBM, PPM, PNG, BMP or JPEG image");
    free(bytes);
    return status;
}

void ff_image_file_close(const ff_image_file *image)
{
    if (image->pixels)
        image->release(image->pixels);
}
