/* Objects' materials. Each type of object has a style, which every room varies in its own way. */
#ifndef FS_SIM_ROOMS_MATERIALS_H
#define FS_SIM_ROOMS_MATERIALS_H

#include <stdint.h>
#include <string.h>

enum {
    FS_CHANNELS = 3 /* Red, green and blue. */
};

typedef struct fs_colour {
    float channels[FS_CHANNELS]; /* 0 to 1. */
} fs_colour;

/* Where a box has its accent colour. Each measure is 0 at the centre and 1 at the faces. */
typedef struct fs_pattern {
    float half_width, bottom, top; /* A panel on each of the four sides. */
    float lid;                     /* Half the side of a square on the top. */
} fs_pattern;

typedef struct fs_material {
    fs_colour body, accent;
    fs_pattern pattern;
} fs_material;

typedef struct fs_decor {
    fs_colour floor[2], wall, skirting, ceiling;
    float tiles_per_metre[2]; /* Along x and z. */
    float skirting_height;
    fs_colour tint;
    float light[3]; /* What a face gains by looking along each axis, and loses by looking away. */
} fs_decor;

/* Any name has a style. A class's style is its index, and all others are FS_CLASS_COUNT or more. */
uint32_t fs_style_of(const char *type);

/* `seed` is the room's, or the episode's. */
fs_material fs_material_of(uint32_t style, uint64_t seed, uint32_t object_index);
fs_decor fs_decor_of(uint64_t seed);

/* The mean over the sides and the top, in white light. */
fs_colour fs_mean_colour(const fs_material *material);

/* A face's colour in the room's light. In memory its first three bytes are the channels. */
static inline uint32_t fs_lit(const fs_decor *decor, fs_colour colour, float facing_light)
{
    uint8_t bytes[sizeof(uint32_t)] = {0};
    for (size_t i = 0; i < FS_CHANNELS; i++) {
        const float value = colour.channels[i] * decor->tint.channels[i] * (0.85F + facing_light);
        bytes[i] = (uint8_t)(value < 1 ? 255 * value : 255);
    }
    uint32_t packed;
    memcpy(&packed, bytes, sizeof packed);
    return packed;
}

#endif
