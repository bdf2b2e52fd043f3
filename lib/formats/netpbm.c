/* PGM and PPM, as text (P2, P3) or as bytes (P5, P6). */
#include "formats/grey_image.h"
#include "formats/map.h"
#include "formats/report.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct raster {
    const uint8_t *next, *end;
    uint32_t largest;
    size_t sample_bytes; /* 0 for text. */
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

static bool take_number(raster *r, uint32_t *number)
{
    for (skip_comment(r); r->next < r->end && is_space(*r->next); skip_comment(r))
        r->next++;
    const uint8_t *start = r->next;
    uint64_t value = 0;
    while (r->next < r->end && *r->next >= '0' && *r->next <= '9' && value <= UINT32_MAX)
        value = value * 10 + (uint64_t)(*r->next++ - '0');
    *number = (uint32_t)value;
    const bool ended = r->next == r->end || is_space(*r->next) || *r->next == '#';
    return r->next > start && ended && value <= UINT32_MAX;
}

/* Scaled to 0 to 255. */
static bool take_sample(raster *r, uint32_t *sample)
{
    uint32_t value = 0;
    if (r->sample_bytes == 0 && !take_number(r, &value))
        return false;
    for (size_t i = 0; i < r->sample_bytes; i++)
        value = value << 8 | *r->next++;
    *sample = (value * 255 + r->largest / 2) / r->largest;
    return value <= r->largest;
}

static foresim_status read_pixels(raster *r, bool colour, const ff_grey_image *image)
{
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        uint32_t rgb[3] = {0};
        for (size_t channel = 0; channel < (colour ? 3U : 1U); channel++)
            if (!take_sample(r, &rgb[channel]))
                return FF_MALFORMED("is cut short, or pixel %zu is not a number from 0 to %" PRIu32,
                                    i, r->largest);
        /* The weights of BT.601, rounded as stb_image has them, so that the format is no matter. */
        const uint32_t grey = colour ? (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2]) >> 8 : rgb[0];
        image->pixels[FF_GREY_CHANNELS * i] = (uint8_t)grey;
        image->pixels[FF_GREY_CHANNELS * i + 1] = UINT8_MAX;
    }
    /* A width that is too small would shear the map. */
    uint32_t extra;
    if (r->sample_bytes == 0 && take_number(r, &extra))
        return FF_MALFORMED("has more than the %" PRIu32 "x%" PRIu32 " pixels that it claims",
                            image->width, image->height);
    return FORESIM_OK;
}

foresim_status ff_netpbm_decode(const uint8_t *bytes, size_t size, ff_grey_image *image)
{
    const bool colour = bytes[1] == '3' || bytes[1] == '6';
    raster r = {.next = bytes + 2, .end = bytes + size};
    if (!take_number(&r, &image->width) || !take_number(&r, &image->height) ||
        !take_number(&r, &r.largest) || r.largest == 0 || r.largest > UINT16_MAX)
        return FF_MALFORMED("its header needs a width, a height and a largest value up to 65535");
    FF_TRY(ff_check_map_size(image->width, image->height));

    const size_t pixels = (size_t)image->width * image->height;
    const size_t samples = pixels * (colour ? 3 : 1);
    if (bytes[1] >= '5') {
        r.sample_bytes = r.largest > UINT8_MAX ? 2 : 1;
        skip_comment(&r);
        /* One space ends the header. A CRLF shows in its first line, or by one byte too many. */
        const size_t left = (size_t)(r.end - r.next);
        const bool crlf =
            left >= 2 && memcmp(r.next, "\r\n", 2) == 0 &&
            (memcmp(bytes + 2, "\r\n", 2) == 0 || left == samples * r.sample_bytes + 2);
        r.next += (r.next < r.end) + crlf;
    }
    if ((size_t)(r.end - r.next) < samples * (r.sample_bytes ? r.sample_bytes : 2))
        return FF_MALFORMED("is cut short: it cannot hold the %" PRIu32 "x%" PRIu32
                            " pixels that it claims",
                            image->width, image->height);

    image->release = free;
    image->pixels = calloc(pixels, FF_GREY_CHANNELS);
    return image->pixels ? read_pixels(&r, colour, image) : FF_OUT_OF_MEMORY();
}
