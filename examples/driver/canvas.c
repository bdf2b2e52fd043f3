#include "canvas.h"

#include "output.h"

#include <foresim/formats.h>
#include <math.h>
#include <stb_easy_font.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    CHANNELS = 3,
    FONT_SCALE = 2,
    MAX_TEXT = 128
};

canvas canvas_create(int width, int height)
{
    const size_t pixels = (size_t)width * (size_t)height;
    const canvas c = {width, height, allocate(pixels, CHANNELS)};
    memset(c.rgb, 0xff, pixels * CHANNELS);
    return c;
}

void canvas_save(canvas *c, const char *path)
{
    must(foresim_image_write_png(path, c->rgb, (size_t)c->width * (size_t)c->height * CHANNELS,
                                 (uint32_t)c->width, (uint32_t)c->height));
    free(c->rgb);
}

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

picture_size check_may_draw_to(const char *path)
{
    struct stat held;
    if (!path || stat(path, &held) != 0 || !S_ISREG(held.st_mode) || held.st_size == 0)
        return (picture_size){0};
    uint8_t header[24]; /* It ends with the width and the height. */
    FILE *file = fopen(path, "rb");
    const bool is_png =
        file && fread(header, sizeof header, 1, file) == 1 && memcmp(header, "\x89PNG", 4) == 0;
    if (file)
        (void)fclose(file);
    if (!is_png)
        fail("%s: is not a PNG, so it will not be replaced; choose another name", path);
    return (picture_size){big_endian(header + 16), big_endian(header + 20)};
}

colour mix_colours(colour from, colour to, double share)
{
    colour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= (colour)lround((1 - share) * (from >> shift & 0xff) + share * (to >> shift & 0xff))
                 << shift;
    return mixed;
}

static void paint(const canvas *c, long x, long y, colour fill, double cover)
{
    if (x < 0 || y < 0 || x >= c->width || y >= c->height || cover <= 0)
        return;
    uint8_t *pixel = c->rgb + (y * c->width + x) * CHANNELS;
    const colour under = (colour)pixel[0] << 16 | (colour)pixel[1] << 8 | pixel[2];
    const colour mixed = mix_colours(under, fill, fmin(cover, 1));
    for (int channel = 0; channel < CHANNELS; channel++)
        pixel[channel] = (uint8_t)(mixed >> (16 - 8 * channel));
}

void draw_box(const canvas *c, point corner, point opposite, colour fill)
{
    for (long y = lround(fmin(corner.y, opposite.y)); y < lround(fmax(corner.y, opposite.y)); y++)
        for (long x = lround(fmin(corner.x, opposite.x)); x < lround(fmax(corner.x, opposite.x));
             x++)
            paint(c, x, y, fill, 1);
}

static double distance_to_segment(point p, point from, point to)
{
    const point along = {to.x - from.x, to.y - from.y};
    const double squared = along.x * along.x + along.y * along.y;
    const double reach = (p.x - from.x) * along.x + (p.y - from.y) * along.y;
    const double share = squared > 0 ? fmin(1, fmax(0, reach / squared)) : 0;
    return hypot(p.x - from.x - share * along.x, p.y - from.y - share * along.y);
}

void draw_line(const canvas *c, point from, point to, double thickness, colour stroke)
{
    const double margin = thickness / 2 + 1;
    for (long y = lround(fmin(from.y, to.y) - margin); y <= lround(fmax(from.y, to.y) + margin);
         y++)
        for (long x = lround(fmin(from.x, to.x) - margin); x <= lround(fmax(from.x, to.x) + margin);
             x++) {
            const point centre = {(double)x + 0.5, (double)y + 0.5};
            paint(c, x, y, stroke, thickness / 2 + 0.5 - distance_to_segment(centre, from, to));
        }
}

void draw_dot(const canvas *c, point centre, double radius, colour fill)
{
    draw_line(c, centre, centre, 2 * radius + 3, INK);
    draw_line(c, centre, centre, 2 * radius, fill);
}

void extend_box(point *least, point *most, point p)
{
    *least = (point){p.x < least->x ? p.x : least->x, p.y < least->y ? p.y : least->y};
    *most = (point){p.x > most->x ? p.x : most->x, p.y > most->y ? p.y : most->y};
}

static bool is_inside(const point *corners, size_t count, point p)
{
    bool inside = false;
    for (const point *a = corners + count - 1, *b = corners; b < corners + count; a = b++)
        if ((a->y > p.y) != (b->y > p.y))
            inside ^= p.x < a->x + (b->x - a->x) * (p.y - a->y) / (b->y - a->y);
    return inside;
}

void fill_polygon(const canvas *c, const point *corners, size_t count, colour fill, double opacity)
{
    point least = corners[0];
    point most = corners[0];
    for (size_t i = 1; i < count; i++)
        extend_box(&least, &most, corners[i]);
    for (long y = lround(least.y); y < lround(most.y); y++)
        for (long x = lround(least.x); x < lround(most.x); x++)
            if (is_inside(corners, count, (point){(double)x + 0.5, (double)y + 0.5}))
                paint(c, x, y, fill, opacity);
}

/* The font wants text that it could write to. */
typedef struct writable_text {
    char text[MAX_TEXT];
} writable_text;

static writable_text copy_of(const char *text)
{
    writable_text copy;
    (void)snprintf(copy.text, sizeof copy.text, "%s", text);
    return copy;
}

double text_width(const char *text)
{
    writable_text copy = copy_of(text);
    return FONT_SCALE * stb_easy_font_width(copy.text);
}

double draw_text(const canvas *c, point at, const char *text, colour ink)
{
    /* The font draws each stroke as four vertices of x, y, z and a colour. */
    float strokes[8 * MAX_TEXT][4][4];
    writable_text copy = copy_of(text);
    const int count = stb_easy_font_print(0, 0, copy.text, NULL, strokes, (int)sizeof strokes);
    for (int i = 0; i < count; i++) {
        point corners[2];
        for (size_t k = 0; k < 2; k++)
            corners[k] = (point){round(at.x) + FONT_SCALE * (double)strokes[i][2 * k][0],
                                 round(at.y) + FONT_SCALE * (double)strokes[i][2 * k][1]};
        draw_box(c, corners[0], corners[1], ink);
    }
    return at.x + text_width(text);
}

point draw_key(const canvas *c, point at, colour fill, const char *meaning)
{
    draw_dot(c, (point){at.x + 8, at.y + 7}, 6, fill);
    return (point){draw_text(c, (point){at.x + 24, at.y}, meaning, INK) + 24, at.y};
}

colour colour_of_value(double share)
{
    static const colour ramp[] = {0x46327e, 0x31688e, 0x21918c, 0x5ec962, 0xfde725};
    const double place = 4 * fmin(fmax(share, 0), 0.999);
    return mix_colours(ramp[(int)place], ramp[(int)place + 1], place - floor(place));
}

void draw_value_key(const canvas *c, point at)
{
    const double left = draw_text(c, at, "value: low", INK) + 10;
    const int length = 140;
    for (int x = 0; x < length; x++)
        draw_box(c, (point){left + x, at.y}, (point){left + x + 1, at.y + TEXT_HEIGHT},
                 colour_of_value((double)x / length));
    draw_text(c, (point){left + length + 10, at.y}, "high", INK);
}
