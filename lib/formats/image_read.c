/* Pictures and label images, for a host to turn into a plan's features. */
#include "formats/image_file.h"
#include "formats/map.h"
#include "formats/report.h"
#include "formats/text.h"

#include <foresim/formats.h>
#include <png.h> /* stb_image gives a palette's colours, and not its indexes. */
#include <stdlib.h>
#include <string.h>

enum {
    PNG_SIGNATURE_SIZE = 8,
    MOST_PALETTE_BYTES = 256 * 4
};

typedef foresim_status (*image_reader)(const char *path, ff_image_file *image);

static foresim_status decode_labels(const uint8_t *bytes, size_t size, png_image *png,
                                    ff_image_file *image)
{
    if (size < PNG_SIGNATURE_SIZE || png_sig_cmp(bytes, 0, PNG_SIGNATURE_SIZE) != 0)
        return FF_MALFORMED("is not a PNG, expected labels as a palette or grey PNG");
    FF_TRY(ff_png_check(bytes, size));
    if (!png_image_begin_read_from_memory(png, bytes, size))
        return FF_MALFORMED("is a damaged PNG: %s", png->message);
    if (!(png->format & PNG_FORMAT_FLAG_COLORMAP) && png->format != PNG_FORMAT_GRAY)
        return FF_MALFORMED("has colours, transparency or 16 bits, expected labels as a palette "
                            "PNG or a grey one of up to 8 bits");
    FF_TRY(ff_check_map_size(png->width, png->height));

    *image = (ff_image_file){1, png->width, png->height, calloc(png->width, png->height), free};
    if (!image->pixels)
        return FF_OUT_OF_MEMORY();
    /* With a colour map, libpng leaves each index or grey as it was stored. */
    uint8_t palette[MOST_PALETTE_BYTES];
    png->format = PNG_FORMAT_RGBA_COLORMAP;
    if (!png_image_finish_read(png, NULL, image->pixels, 0, palette))
        return FF_MALFORMED("is a damaged PNG: %s", png->message);
    return FORESIM_OK;
}

static foresim_status read_labels(const char *path, ff_image_file *image)
{
    char *bytes;
    size_t size;
    FF_TRY(ff_file_read(path, FF_MAX_IMAGE_MEBIBYTES, &bytes, &size));
    png_image png = {.version = PNG_IMAGE_VERSION};
    const foresim_status status = decode_labels((const uint8_t *)bytes, size, &png, image);
    png_image_free(&png);
    free(bytes);
    return status;
}

static foresim_status copy_out(const ff_image_file *image, uint8_t *pixels, size_t capacity)
{
    const size_t length = (size_t)image->width * image->height * image->channels;
    if (capacity < length)
        return FF_FAIL(FORESIM_ERROR_ARGUMENT, "capacity is %zu, expected at least %zu", capacity,
                       length);
    memcpy(pixels, image->pixels, length);
    return FORESIM_OK;
}

static foresim_status read_with(image_reader reader, const char *path, uint8_t *pixels,
                                size_t capacity, uint32_t *width, uint32_t *height)
{
    FF_REQUIRE(path);
    FF_REQUIRE(width);
    FF_REQUIRE(height);
    if (capacity > 0)
        FF_REQUIRE(pixels);
    ff_image_file image = {.channels = FF_RGB_CHANNELS};
    foresim_status status = reader(path, &image);
    if (status != FORESIM_OK)
        status = ff_blame_file(status, path);
    else if (pixels)
        status = copy_out(&image, pixels, capacity);
    if (status == FORESIM_OK) {
        *width = image.width;
        *height = image.height;
    }
    ff_image_file_close(&image);
    return status;
}

foresim_status foresim_image_read(const char *path, uint8_t *pixels, size_t capacity,
                                  uint32_t *width, uint32_t *height)
{
    return read_with(ff_image_file_read, path, pixels, capacity, width, height);
}

foresim_status foresim_image_read_labels(const char *path, uint8_t *pixels, size_t capacity,
                                         uint32_t *width, uint32_t *height)
{
    return read_with(read_labels, path, pixels, capacity, width, height);
}
