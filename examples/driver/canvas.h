/* Just enough drawing for the command's pictures. Coordinates are pixels from the top left. */
#ifndef DRIVER_CANVAS_H
#define DRIVER_CANVAS_H

#include <stddef.h>
#include <stdint.h>

typedef struct point {
    double x, y;
} point;

/* Move a box's two corners so that it holds `p`. */
void extend_box(point *least, point *most, point p);

typedef uint32_t colour; /* 0xRRGGBB */

enum {
    INK = 0x1f2430,
    PAPER = 0xffffff,
    TEXT_HEIGHT = 16
};

typedef struct canvas {
    int width, height;
    uint8_t *rgb;
} canvas;

canvas canvas_create(int width, int height);

/* Write the picture as a PNG file, and free it. */
void canvas_save(canvas *c, const char *path);

typedef struct picture_size {
    uint32_t width, height;
} picture_size;

/* Refuse a path that holds anything but a PNG. Returns that PNG's size, or zeros. NULL is allowed.
 */
picture_size check_may_draw_to(const char *path);

colour mix_colours(colour from, colour to, double share);

void draw_box(const canvas *c, point corner, point opposite, colour fill);
void draw_line(const canvas *c, point from, point to, double thickness, colour stroke);
void draw_dot(const canvas *c, point centre, double radius, colour fill);

/* `opacity` is from 0 to 1. The edge is not smoothed. */
void fill_polygon(const canvas *c, const point *corners, size_t count, colour fill, double opacity);

/* `at` is the top left. Returns where the text ends. */
double draw_text(const canvas *c, point at, const char *text, colour ink);
double text_width(const char *text);

/* One entry of a legend: a dot and its meaning. Returns where the next can begin. */
point draw_key(const canvas *c, point at, colour fill, const char *meaning);

/* From 0, the lowest value, to 1; and the legend for that. */
colour colour_of_value(double share);
void draw_value_key(const canvas *c, point at);

#endif
