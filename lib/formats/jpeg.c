/*
 * JPEG, through libjpeg as in Nav2. Another decoder would round differently, which could move a
 * grey across a threshold.
 */
#include "formats/image_file.h"
#include "formats/map.h"
#include "formats/report.h"

#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jerror.h>
#include <jpeglib.h>

enum {
    EXIF_MARKER = JPEG_APP0 + 1,
    EXIF_ENTRY_SIZE = 12,
    ORIENTATION_TAG = 0x112,
    MOST_PIXELS_PER_BYTE = 1024 /* A block of 8x8 takes at least a bit, and may be subsampled. */
};

typedef struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf on_error;
} decoder;

static void give_up(j_common_ptr jpeg)
{
    longjmp(((decoder *)jpeg)->on_error, 1);
}

/* After a warning libjpeg would make up the pixels that it could not read. */
static void give_up_if_warning(j_common_ptr jpeg, int level)
{
    if (level < 0)
        give_up(jpeg);
}

static foresim_status explain_error(decoder *d)
{
    if (d->errors.msg_code == JERR_OUT_OF_MEMORY)
        return FF_OUT_OF_MEMORY();
    if (d->errors.msg_code == JWRN_JPEG_EOF)
        return FF_MALFORMED("is cut short");
    char message[JMSG_LENGTH_MAX];
    d->errors.format_message((j_common_ptr)&d->jpeg, message);
    return FF_MALFORMED("is a damaged or unsupported JPEG: %s", message);
}

static foresim_status check_header(const struct jpeg_decompress_struct *jpeg, size_t size)
{
    FF_TRY(ff_check_map_size(jpeg->image_width, jpeg->image_height));
    if (jpeg->arith_code || jpeg->out_color_space == JCS_CMYK)
        return FF_MALFORMED("is a CMYK or arithmetic-coded JPEG; save it as a grey or RGB one");
    if ((size_t)jpeg->image_width * jpeg->image_height / MOST_PIXELS_PER_BYTE > size)
        return FF_CANNOT_HOLD(jpeg->image_width, jpeg->image_height);
    return FORESIM_OK;
}

static size_t exif_number(const uint8_t *tiff, size_t at, size_t bytes)
{
    size_t value = 0;
    for (size_t i = 0; i < bytes; i++)
        value = value << 8 | tiff[at + (tiff[0] == 'I' ? bytes - 1 - i : i)];
    return value;
}

/* Whether an EXIF segment tells viewers to turn or mirror the pixels. */
static bool is_turned(const struct jpeg_marker_struct *segment)
{
    static const char name[] = "Exif\0";
    if (segment->data_length < sizeof name + 8 || memcmp(segment->data, name, sizeof name) != 0)
        return false;
    const uint8_t *tiff = segment->data + sizeof name;
    const size_t size = segment->data_length - sizeof name;
    const size_t directory = exif_number(tiff, 4, 4);
    size_t entries = directory <= size - 2 ? exif_number(tiff, directory, 2) : 0;
    for (size_t at = directory + 2; entries-- > 0 && at + EXIF_ENTRY_SIZE <= size;
         at += EXIF_ENTRY_SIZE)
        if (exif_number(tiff, at, 2) == ORIENTATION_TAG)
            return exif_number(tiff, at + 8, 2) > 1;
    return false;
}

static foresim_status check_upright(const struct jpeg_decompress_struct *jpeg)
{
    for (jpeg_saved_marker_ptr segment = jpeg->marker_list; segment; segment = segment->next)
        if (is_turned(segment))
            return FF_MALFORMED("has an EXIF tag that turns or mirrors it, so it is unclear which "
                                "way up it lies; save it as a PNG");
    return FORESIM_OK;
}

/* Widen a row of greys in place, from its end, to opaque pixels. */
static void add_alpha(uint8_t *row, size_t width)
{
    for (size_t x = width; x-- > 0;) {
        row[FF_GREY_CHANNELS * x] = row[x];
        row[FF_GREY_CHANNELS * x + 1] = UINT8_MAX;
    }
}

static foresim_status decode(decoder *d, const uint8_t *bytes, size_t size, ff_image_file *image)
{
    struct jpeg_decompress_struct *jpeg = &d->jpeg;
    if (setjmp(d->on_error))
        return explain_error(d);
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, bytes, size);
    const bool is_grey = image->channels == FF_GREY_CHANNELS;
    if (!is_grey) /* A map's pixels count as they are stored, since its YAML places them. */
        jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    (void)jpeg_read_header(jpeg, TRUE);
    FF_TRY(check_header(jpeg, size));
    FF_TRY(check_upright(jpeg));

    image->width = jpeg->image_width;
    image->height = jpeg->image_height;
    image->release = free;
    image->pixels = calloc((size_t)image->width * image->height, image->channels);
    if (!image->pixels)
        return FF_OUT_OF_MEMORY();
    jpeg->out_color_space = is_grey ? JCS_GRAYSCALE : JCS_RGB;
    (void)jpeg_start_decompress(jpeg);
    for (size_t y = 0; y < image->height; y++) {
        uint8_t *row = image->pixels + y * image->width * image->channels;
        (void)jpeg_read_scanlines(jpeg, &row, 1);
        if (is_grey)
            add_alpha(row, image->width);
    }
    (void)jpeg_finish_decompress(jpeg);
    return FORESIM_OK;
}

foresim_status ff_jpeg_decode(const uint8_t *bytes, size_t size, ff_image_file *image)
{
    decoder d = {0};
    d.jpeg.err = jpeg_std_error(&d.errors);
    d.errors.error_exit = give_up;
    d.errors.emit_message = give_up_if_warning;
    const foresim_status status = decode(&d, bytes, size, image);
    jpeg_destroy_decompress(&d.jpeg);
    return status;
}
