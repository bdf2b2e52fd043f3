#include "ground.h"

#include "output.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    COLOURS = 3,
    LABEL_GROUP = 4,
    MOST_LABELS = 60, /* A network takes 64 channels. */
    NO_LABEL = 255
};

#define SHAPE_TOLERANCE 0.02

typedef struct raster {
    const char *path;
    uint32_t width, height;
    size_t channels; /* 1 for labels. */
    uint8_t *pixels;
} raster;

static raster read_raster(const char *path, size_t channels)
{
    foresim_status (*const reader)(const char *, uint8_t *, size_t, uint32_t *, uint32_t *) =
        channels == COLOURS ? foresim_image_read : foresim_image_read_labels;
    raster r = {.path = path, .channels = channels};
    must(reader(path, NULL, 0, &r.width, &r.height));
    const size_t length = (size_t)r.width * r.height * channels;
    r.pixels = allocate(length, 1);
    must(reader(path, r.pixels, length, &r.width, &r.height));
    return r;
}

/* One more than the highest label. */
static uint32_t count_labels(const raster *labels)
{
    uint32_t count = 1;
    for (size_t i = 0; i < (size_t)labels->width * labels->height; i++)
        if (labels->pixels[i] != NO_LABEL && labels->pixels[i] >= count)
            count = labels->pixels[i] + 1U;
    if (count > MOST_LABELS)
        fail("%s: has the label %" PRIu32 ", expected 0 to %d, or %d for none", labels->path,
             count - 1, MOST_LABELS - 1, NO_LABEL);
    return count;
}

uint32_t ground_channels(const options *first)
{
    const uint32_t colours = first->image ? COLOURS : 0;
    uint32_t planes = 0;
    for (const options *o = first; o && o->labels; o = o->next_map) {
        const raster labels = read_raster(o->labels, 1);
        for (const uint32_t count = count_labels(&labels); planes < count;)
            planes += LABEL_GROUP;
        free(labels.pixels);
    }
    return planes + colours;
}

static void check_given(const char *model, const char *option, bool is_needed, bool is_given)
{
    if (is_needed && !is_given)
        fail("%s: was trained with --%s, so it needs this map's too", model, option);
    if (is_given && !is_needed)
        fail("%s: was trained without --%s, so it takes none", model, option);
}

void ground_check_model(const options *o, uint32_t channels, const char *model)
{
    const uint32_t colours = channels % LABEL_GROUP;
    if (colours != 0 && colours != COLOURS)
        fail("%s: needs %" PRIu32 " feature channels that are not those of --labels or --image",
             model, channels);
    check_given(model, "labels", channels > colours, o->labels);
    check_given(model, "image", colours > 0, o->image);
}

/* An image of another shape is of another place, or is turned or cropped. */
static void check_shape(const raster *r, const foresim_map_contents *map)
{
    const double across = (double)r->width / map->width;
    const double down = (double)r->height / map->height;
    const double rounding = 1.0 / map->width + 1.0 / map->height; /* A pixel on each side. */
    if (fabs(across - down) > SHAPE_TOLERANCE * across + rounding)
        fail("%s: is %" PRIu32 "x%" PRIu32 " pixels, expected the shape of the map, which is "
             "%" PRIu32 "x%" PRIu32 " cells; the image must cover just the map",
             r->path, r->width, r->height, map->width, map->height);
}

typedef struct span {
    size_t first, end;
} span;

/* The pixels along one axis that a cell covers; if it is smaller, the one under its middle. */
static span pixels_of(size_t cell, size_t cells, size_t pixels)
{
    if (pixels >= cells)
        return (span){(size_t)((uint64_t)cell * pixels / cells),
                      (size_t)((uint64_t)(cell + 1) * pixels / cells)};
    const size_t under = (size_t)((2 * (uint64_t)cell + 1) * pixels / (2 * cells));
    return (span){under, under + 1};
}

/* Each label's share of the pixels, or their mean colour from -1 to 1. */
static void average_cell(const raster *r, span rows, span columns, float *cell, size_t planes,
                         size_t area)
{
    const float share = 1 / (float)((rows.end - rows.first) * (columns.end - columns.first));
    for (size_t y = rows.first; y < rows.end; y++)
        for (size_t x = columns.first; x < columns.end; x++) {
            const uint8_t *pixel = r->pixels + (y * r->width + x) * r->channels;
            if (r->channels == 1 && *pixel < planes)
                cell[*pixel * area] += share;
            for (size_t colour = 0; r->channels == COLOURS && colour < COLOURS; colour++)
                cell[colour * area] += share * ((float)pixel[colour] / 127.5F - 1);
        }
}

static void resample(const raster *r, const foresim_map_contents *map, float *features,
                     size_t planes)
{
    check_shape(r, map);
    const size_t area = (size_t)map->width * map->height;
    for (size_t y = 0; y < map->height; y++) {
        const size_t row = map->in_metres ? map->height - 1 - y : y;
        for (size_t x = 0; x < map->width; x++)
            average_cell(r, pixels_of(y, map->height, r->height),
                         pixels_of(x, map->width, r->width), features + row * map->width + x,
                         planes, area);
    }
}

float *ground_features(const options *o, const foresim_map_contents *map, uint32_t channels)
{
    const size_t area = (size_t)map->width * map->height;
    const uint32_t label_planes = channels - channels % LABEL_GROUP;
    float *features = allocate(area, channels * sizeof *features);
    if (o->labels) {
        const raster labels = read_raster(o->labels, 1);
        if (count_labels(&labels) > label_planes)
            note("%s: has labels over %" PRIu32 ", which the model never saw; they count as none",
                 o->labels, label_planes - 1);
        resample(&labels, map, features, label_planes);
        free(labels.pixels);
    }
    if (o->image) {
        const raster image = read_raster(o->image, COLOURS);
        resample(&image, map, features + label_planes * area, COLOURS);
        free(image.pixels);
    }
    return features;
}
