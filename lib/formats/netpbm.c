/* PBM, PGM and PPM, as text (P1, P2, P3) or as bytes (P4, P5, P6). */
#include "formats/image_file.h"
#include "formats/map.h"
#include "formats/report.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct raster {
    const uint8_t *next, *end;
    bool is_text, is_bitmap;
    size_t channels;
    uint32_t largest;
} raster;

static bool is_space(uint8_t c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static void skip_comment(raster *r)
{
    if (r->next < r->end && *r->next == '#')
        while (r->next < r->end && *r->next != '\n' && *r->next != '\r')
            r->next++;
}

static void skip_blanks(raster *r)
{
    for (skip_comment(r); r->next < r->end && is_space(*r->next); skip_comment(r))
        r->next++;
}

static bool take_number(raster *r, uint32_t *number)
{
    skip_blanks(r);
    const uint8_t *start = r->next;
    uint64_t value = 0;
    while (r->next < r->end && *r->next >= '0' && *r->next <= '9' && value <= UINT32_MAX)
        value = value * 10 + (uint64_t)(*r->next++ - '0');
    *number = (uint32_t)value;
    const bool ended = r->next == r->end || is_space(*r->next) || *r->next == '#';
    return r->next > start && ended && value <= UINT32_MAX;
}

/* In text, bits need no space between them. */
static bool take_text_bit(raster *r, uint32_t *bit)
{
    skip_blanks(r);
    if (r->next == r->end || (*r->next != '0' && *r->next != '1'))
        return false;
    *bit = *r->next++ == '1';
    return true;
}

static bool take_text(raster *r, uint32_t *value)
{
    return r->is_bitmap ? take_text_bit(r, value) : take_number(r, value);
}

static size_t sample_bytes(const raster *r)
{
    return r->largest > UINT8_MAX ? 2 : 1;
}

static uint32_t take_binary(raster *r, size_t x, size_t width)
{
    uint32_t value = 0;
    if (r->is_bitmap) {
        value = (uint32_t)*r->next >> (7 - x % 8) & 1;
        r->next += x % 8 == 7 || x + 1 == width; /* Each row begins a new byte. */
        return value;
    }
    for (size_t i = 0; i < sample_bytes(r); i++)
        value = value << 8 | *r->next++;
    return value;
}

/* Scaled to 0 to 255. In a bitmap, 1 is black. */
static bool take_sample(raster *r, size_t x, size_t width, uint32_t *sample)
{
    uint32_t value = r->is_text ? 0 : take_binary(r, x, width);
    if (r->is_text && !take_text(r, &value))
        return false;
    *sample = ((r->is_bitmap ? !value : value) * 255 + r->largest / 2) / r->largest;
    return value <= r->largest;
}

/* Without colour, only the first sample counts. */
static void store_pixel(const ff_image_file *image, size_t index, const uint32_t rgb[3],
                        bool colour)
{
    uint8_t *pixel = image->pixels + image->channels * index;
    if (image->channels == FF_RGB_CHANNELS) {
        for (size_t channel = 0; channel < FF_RGB_CHANNELS; channel++)
            pixel[channel] = (uint8_t)rgb[colour ? channel : 0];
        return;
    }
    /* The weights of BT.601, rounded as stb_image has them, so that the format is no matter. */
    pixel[0] = (uint8_t)(colour ? (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2]) >> 8 : rgb[0]);
    pixel[1] = UINT8_MAX;
}

static foresim_status read_pixels(raster *r, const ff_image_file *image)
{
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        uint32_t rgb[3] = {0};
        for (size_t channel = 0; channel < r->channels; channel++)
            if (!take_sample(r, i % image->width, image->width, &rgb[channel]))
                return FF_MALFORMED("is cut short, or pixel %zu is not a number from 0 to %" PRIu32,
                                    i, r->largest);
        store_pixel(image, i, rgb, r->channels > 1);
    }
    /* A width that is too small would shear the map. */
    uint32_t extra;
    if (r->is_text && take_text(r, &extra))
        return FF_MALFORMED("has more than the %" PRIu32 "x%" PRIu32 " pixels that it claims",
                            image->width, image->height);
    return FORESIM_OK;
}

/* The fewest bytes that can hold the pixels. */
static size_t raster_size(const raster *r, size_t width, size_t height)
{
    if (r->is_bitmap)
        return (r->is_text ? width : (width + 7) / 8) * height;
    return width * height * r->channels * (r->is_text ? 2 : sample_bytes(r));
}

foresim_status ff_netpbm_decode(const uint8_t *bytes, size_t size, ff_image_file *image)
{
    raster r = {.next = bytes + 2,
                .end = bytes + size,
                .is_text = bytes[1] <= '3',
                .is_bitmap = bytes[1] == '1' || bytes[1] == '4',
                .channels = bytes[1] == '3' || bytes[1] == '6' ? 3 : 1,
                .largest = 1};
    if (!take_number(&r, &image->width) || !take_number(&r, &image->height))
        return FF_MALFORMED("its header needs a width and a height");
    if (!r.is_bitmap && (!take_number(&r, &r.largest) || r.largest == 0 || r.largest > UINT16_MAX))
        return FF_MALFORMED("its header needs a largest value from 1 to 65535");
    FF_TRY(ff_check_map_size(image->width, image->height));

    const size_t needed = raster_size(&r, image->width, image->height);
    if (!r.is_text) {
        skip_comment(&r);
        /* One space ends the header. A CRLF shows in its first line, or by one byte too many. */
        const size_t left = (size_t)(r.end - r.next);
        const bool crlf = left >= 2 && memcmp(r.next, "\r\n", 2) == 0 &&
                          (memcmp(bytes + 2, "\r\n", 2) == 0 || left == needed + 2);
        r.next += (r.next < r.end) + crlf;
    }
    if ((size_t)(r.end - r.next) < needed)
        return FF_CANNOT_HOLD(image->width, image->height);

    image->release = free;
    image->pixels = calloc((size_t)image->width * image->height, image->channels);
    return image->pixels ? read_pixels(&r, image) : FF_OUT_OF_MEMORY();
}
