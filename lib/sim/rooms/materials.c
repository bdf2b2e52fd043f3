#include "sim/rooms/materials.h"

#include "base/fingerprint.h"
#include "base/random.h"
#include "sim/rooms/classes.h"

#include <foresim/env.h>

/* How far a room moves a type's colours: all channels together, then each alone. */
#define BRIGHTNESS_SPREAD 0.2F
#define CHANNEL_SPREAD 0.11F
#define PATTERN_SPREAD 0.12F

enum {
    SCREEN,
    BAND,
    RIM,
    HOLLOW,
    STRIPE,
    SHADE,
    BASE,
    PATTERN_COUNT
};

static const fs_pattern patterns[PATTERN_COUNT] = {
    [SCREEN] = {0.7F, -0.6F, 0.7F, 0.6F}, [BAND] = {2, -0.3F, 0.3F, 0},
    [RIM] = {2, 0.5F, 2, 0.7F},           [HOLLOW] = {0, 0, 0, 0.7F},
    [STRIPE] = {0.3F, -2, 2, 0.3F},       [SHADE] = {2, 0.3F, 2, 2},
    [BASE] = {2, -2, -0.3F, 0},
};

typedef struct style {
    uint32_t body, accent; /* 0xRRGGBB */
    uint32_t pattern;
} style;

/* By class. These are vivid and other types are dull, since a target may be only 2 pixels wide. */
static const style class_styles[FS_CLASS_COUNT] = {
    {0xe02828, 0x30f050, SCREEN}, /* AlarmClock */
    {0x2848d8, 0xf0e8c8, STRIPE}, /* Book */
    {0xf08020, 0xf8d890, HOLLOW}, /* Bowl */
    {0x8020c0, 0x30e0f0, SCREEN}, /* CellPhone */
    {0xb05818, 0x582808, BASE},   /* Chair */
    {0x501810, 0xe84030, STRIPE}, /* CoffeeMachine */
    {0x18a060, 0xf8f040, SHADE},  /* DeskLamp */
    {0x303030, 0xf8c050, SHADE},  /* FloorLamp */
    {0xd0f0f8, 0x4080b0, STRIPE}, /* Fridge */
    {0x208828, 0x102810, RIM},    /* GarbageCan */
    {0x10c8b8, 0x104848, BASE},   /* Kettle */
    {0x90a8c8, 0x1080f8, SCREEN}, /* Laptop */
    {0xf8f8a0, 0xe81890, STRIPE}, /* LightSwitch */
    {0xe8e8e8, 0x182018, SCREEN}, /* Microwave */
    {0x202880, 0x6058c8, HOLLOW}, /* Pan */
    {0xf080d0, 0xf8e0f8, HOLLOW}, /* Plate */
    {0xa818a0, 0x481050, RIM},    /* Pot */
    {0x90e018, 0x284010, STRIPE}, /* RemoteControl */
    {0xa0e0f0, 0x2098e0, HOLLOW}, /* Sink */
    {0x181818, 0xf03810, HOLLOW}, /* StoveBurner */
    {0x101018, 0x3030a0, SCREEN}, /* Television */
    {0xf0d018, 0x605010, BAND},   /* Toaster */
};

uint32_t fs_style_of(const char *type)
{
    const int32_t class_index = foresim_class_index(type);
    if (class_index >= 0)
        return (uint32_t)class_index;
    return (uint32_t)fs_fingerprint_add(0, type, strlen(type)) | 1U << 31;
}

/* A grey from 64 to 191, with up to 31 more or 32 less in each channel. */
static uint32_t dull_colour(uint64_t bits)
{
    return (32 + (uint32_t)(bits >> 24 & 127)) * 0x010101U + (uint32_t)(bits & 0x3f3f3f);
}

static style style_from(uint32_t number)
{
    if (number < FS_CLASS_COUNT)
        return class_styles[number];
    const uint64_t bits = foresim_seed(number, 0);
    return (style){dull_colour(bits), dull_colour(bits >> 32), number % PATTERN_COUNT};
}

/* From -1 to 1, for the lowest byte, which it uses up. */
static float take_spread(uint64_t *bits)
{
    const float spread = (float)(*bits & 255) / 127.5F - 1;
    *bits >>= 8;
    return spread;
}

static float clamp_to_unit(float value)
{
    if (value < 0)
        return 0;
    return value > 1 ? 1 : value;
}

static fs_colour vary(uint32_t base, uint64_t *bits)
{
    const float gain = (1 + BRIGHTNESS_SPREAD * take_spread(bits)) / 255;
    fs_colour colour;
    for (size_t i = 0; i < FS_CHANNELS; i++)
        colour.channels[i] = clamp_to_unit(gain * (float)(base >> (16 - 8 * i) & 255) +
                                           CHANNEL_SPREAD * take_spread(bits));
    return colour;
}

fs_material fs_material_of(uint32_t style_number, uint64_t seed, uint32_t object_index)
{
    const style base = style_from(style_number);
    uint64_t colour_bits = foresim_seed(seed, object_index);
    uint64_t pattern_bits = foresim_seed(colour_bits, 0);
    fs_material material = {.pattern = patterns[base.pattern]};
    material.body = vary(base.body, &colour_bits);
    material.accent = vary(base.accent, &colour_bits);
    material.pattern.half_width *= 1 + 2 * PATTERN_SPREAD * take_spread(&pattern_bits);
    material.pattern.lid *= 1 + 2 * PATTERN_SPREAD * take_spread(&pattern_bits);
    material.pattern.bottom += PATTERN_SPREAD * take_spread(&pattern_bits);
    material.pattern.top += PATTERN_SPREAD * take_spread(&pattern_bits);
    return material;
}

fs_colour fs_mean_colour(const fs_material *material)
{
    const fs_pattern *pattern = &material->pattern;
    const float height =
        clamp_to_unit((1 + pattern->top) / 2) - clamp_to_unit((1 + pattern->bottom) / 2);
    const float lid = clamp_to_unit(pattern->lid);
    const float share = (4 * clamp_to_unit(pattern->half_width) * height + lid * lid) / 5;
    fs_colour mean;
    for (size_t i = 0; i < FS_CHANNELS; i++)
        mean.channels[i] =
            (1 - share) * material->body.channels[i] + share * material->accent.channels[i];
    return mean;
}

static float between(fs_random *random, double low, double high)
{
    return (float)fs_random_between(random, low, high);
}

static fs_colour around_grey(fs_random *random, double darkest, double lightest, double spread)
{
    const float grey = between(random, darkest, lightest);
    fs_colour colour;
    for (size_t i = 0; i < FS_CHANNELS; i++)
        colour.channels[i] = grey + between(random, -spread, spread);
    return colour;
}

fs_decor fs_decor_of(uint64_t seed)
{
    fs_random random = fs_random_stream(seed, UINT64_MAX); /* No object has this index. */
    fs_decor decor;
    decor.floor[0] = around_grey(&random, 0.2, 0.7, 0.14);
    const float contrast = between(&random, 0.8, 0.96);
    for (size_t i = 0; i < FS_CHANNELS; i++)
        decor.floor[1].channels[i] = contrast * decor.floor[0].channels[i];
    decor.wall = around_grey(&random, 0.4, 0.85, 0.15);
    decor.skirting = around_grey(&random, 0.25, 0.85, 0.1);
    decor.ceiling = around_grey(&random, 0.7, 0.95, 0.05);
    decor.tiles_per_metre[0] = between(&random, 0.7, 2.5);
    decor.tiles_per_metre[1] = between(&random, 0.7, 2.5);
    decor.skirting_height = between(&random, 0.05, 0.4);
    decor.tint = around_grey(&random, 0.8, 1.15, 0.06);
    decor.light[0] = between(&random, -0.18, 0.18);
    decor.light[1] = between(&random, 0.1, 0.25);
    decor.light[2] = between(&random, -0.18, 0.18);
    return decor;
}
