/* Rows of cells as bits, so that one machine word tests many. The first cell is the lowest bit. */
#ifndef FS_GEOMETRY_BITS_H
#define FS_GEOMETRY_BITS_H

#include "geometry/box.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read at any byte");
_Static_assert(FS_TILE == 32, "a row of a tile is one uint32_t");

static inline uint64_t fs_word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* One bit of each byte. The product moves the lowest bits of eight bytes into the top byte. */
static inline uint32_t fs_gather_bits(const uint8_t bytes[FS_TILE], unsigned bit)
{
    uint32_t row = 0;
    for (size_t x = 0; x < FS_TILE; x += 8) {
        const uint64_t lowest = fs_word_at(bytes + x) >> bit & UINT64_C(0x0101010101010101);
        row |= (uint32_t)(lowest * UINT64_C(0x0102040810204080) >> 56) << x;
    }
    return row;
}

#endif
