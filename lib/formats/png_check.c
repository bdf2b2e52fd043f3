/* What stb_image leaves unchecked in a PNG file. */
#include "formats/image_file.h"
#include "formats/map.h"
#include "formats/report.h"

#include <string.h>

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_OVERHEAD = 12, /* The length and the type before the data, and the checksum after it. */
    HEADER_DATA_AT = 16,
    HEADER_END = 33,
    BEST_DEFLATE_RATIO = 1032
};

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static uint32_t crc32_of(const uint8_t *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < size; i++) {
        crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1) * 0xedb88320U;
    }
    return ~crc;
}

static foresim_status check_claim(const uint8_t *header, size_t file_size)
{
    static const uint8_t channels_by_colour_type[8] = {1, 0, 3, 1, 2, 0, 4, 0};
    const uint32_t width = big_endian(header);
    const uint32_t height = big_endian(header + 4);
    FF_TRY(ff_check_map_size(width, height));
    const uint64_t bits = (uint64_t)header[8] * channels_by_colour_type[header[9] % 8];
    if (bits * width * height / 8 / BEST_DEFLATE_RATIO > file_size)
        return FF_CANNOT_HOLD(width, height);
    return FORESIM_OK;
}

foresim_status ff_png_check(const uint8_t *bytes, size_t size)
{
    if (size < HEADER_END || memcmp(bytes + HEADER_DATA_AT - 4, "IHDR", 4) != 0)
        return FF_MALFORMED("is cut short or damaged: it lacks a PNG's header");
    FF_TRY(check_claim(bytes + HEADER_DATA_AT, size));
    for (size_t at = SIGNATURE_SIZE; size - at >= CHUNK_OVERHEAD;) {
        const size_t length = big_endian(bytes + at);
        const uint8_t *type = bytes + at + 4;
        if (length > size - at - CHUNK_OVERHEAD)
            break;
        if (memcmp(type, "IEND", 4) == 0)
            return FORESIM_OK;
        /* As in libpng, a fault in an optional chunk, whose type begins in lower case, passes. */
        if (type[0] < 'a' && crc32_of(type, 4 + length) != big_endian(type + 4 + length))
            return FF_MALFORMED("is damaged: the chunk at byte %zu fails its checksum", at);
        at += CHUNK_OVERHEAD + length;
    }
    return FF_MALFORMED("is cut short");
}
