/* Distances to a map's walls by brute force, sharing no code with the library. All in cells. */
#ifndef TESTS_GEOMETRY_H
#define TESTS_GEOMETRY_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct xy {
    double x, y;
} xy;

/* Cell (x, y) covers x - 0.5 to x + 0.5, and likewise in y. */
typedef struct wall_map {
    const uint8_t *cells;
    int width, height;
    uint8_t code;   /* Of a wall. */
    bool is_fenced; /* Whether the outside of the map is a wall. */
} wall_map;

static inline double point_to_segment(xy p, xy a, xy b)
{
    const double length = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
    const double along = (p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y);
    const double share = length > 0 ? fmin(1, fmax(0, along / length)) : 0;
    return hypot(a.x + share * (b.x - a.x) - p.x, a.y + share * (b.y - a.y) - p.y);
}

static inline double point_to_square(xy p, int x, int y)
{
    return hypot(fmax(0, fabs(p.x - x) - 0.5), fmax(0, fabs(p.y - y) - 0.5));
}

static inline double segment_to_square(xy a, xy b, int x, int y)
{
    double least = fmin(point_to_square(a, x, y), point_to_square(b, x, y));
    int on_the_left = 0;
    for (int i = 0; i < 4; i++) {
        const xy corner = {x + (i & 1 ? 0.5 : -0.5), y + (i & 2 ? 0.5 : -0.5)};
        least = fmin(least, point_to_segment(corner, a, b));
        on_the_left += (b.x - a.x) * (corner.y - a.y) > (b.y - a.y) * (corner.x - a.x);
    }
    const bool boxes_overlap = fmin(a.x, b.x) < x + 0.5 && fmax(a.x, b.x) > x - 0.5 &&
                               fmin(a.y, b.y) < y + 0.5 && fmax(a.y, b.y) > y - 0.5;
    return boxes_overlap && on_the_left % 4 != 0 ? 0 : least;
}

/* The least distance from a segment to any wall, or `range` if that is less. */
static inline double clearance(const wall_map *w, xy a, xy b, double range)
{
    double least = range;
    for (int y = (int)floor(fmin(a.y, b.y) - range); y <= ceil(fmax(a.y, b.y) + range); y++)
        for (int x = (int)floor(fmin(a.x, b.x) - range); x <= ceil(fmax(a.x, b.x) + range); x++) {
            const bool is_outside = x < 0 || y < 0 || x >= w->width || y >= w->height;
            if (is_outside ? w->is_fenced : w->cells[y * w->width + x] == w->code)
                least = fmin(least, segment_to_square(a, b, x, y));
        }
    return least;
}

#endif
