/*
 * The map that an agent builds as it walks, from ranges and odometry.
 *
 * It is square, with the start in the middle. Headings run clockwise from +y, and +x is to their
 * right. Lengths are in cells and angles in radians.
 */
#ifndef FS_MAPPER_OCCUPANCY_GRID_H
#define FS_MAPPER_OCCUPANCY_GRID_H

#include "geometry/box.h"

enum {
    FS_CHART_HEADINGS = 8,
    FS_CHART_BORDER = 4 /* Cells at the edge that no reading reaches. */
};

#define FS_EIGHTH_TURN 0.7853981633974483

/* The bits of a cell. With none of the first three it is unseen. */
enum {
    FS_OPEN = 1,     /* It can be walked on, or lies between two rays that could. */
    FS_MEASURED = 2, /* A ray has met it. */
    FS_BLOCKED = 4,
    FS_VIEWED = 8,    /* It has been in the camera's view. */
    FS_FRONTIER = 16, /* Open, and beside unseen ground that no obstacle explains. */
    FS_ON_ROUTE = 32
};

typedef struct fs_chart_cell {
    uint8_t bits;
    uint8_t faced; /* A bit for each heading that the agent has had here. */
    uint8_t heat;  /* The imagined chance of success, in 255ths. */
    uint8_t reserved;
    uint32_t found; /* The step at which it was first open. */
} fs_chart_cell;

typedef struct fs_chart_sensors {
    size_t side;
    size_t ray_count; /* Evenly spread, from left to right. */
    double ray_spread, view, range;
} fs_chart_sensors;

/* All zero at the start. */
typedef struct fs_chart_state {
    double x, y, heading; /* From the middle. */
    fs_box known;         /* Every cell outside it is zero. */
    uint32_t step, wiped_at;
    uint64_t is_thorough; /* Nonzero once every gap in a wall counts as a frontier. */
} fs_chart_state;

typedef struct fs_chart {
    const fs_chart_sensors *sensors;
    fs_chart_state *state;
    fs_chart_cell *cells; /* [side][side] */
} fs_chart;

static inline size_t fs_chart_index(const fs_chart *chart, fs_cell cell)
{
    return (size_t)cell.y * chart->sensors->side + (size_t)cell.x;
}

static inline ptrdiff_t fs_chart_step(const fs_chart *chart, size_t heading)
{
    static const int8_t sines[FS_CHART_HEADINGS] = {0, 1, 1, 1, 0, -1, -1, -1};
    return sines[(heading + 2) % FS_CHART_HEADINGS] * (ptrdiff_t)chart->sensors->side +
           sines[heading];
}

fs_cell fs_chart_cell_at(const fs_chart *chart, double x, double y);

/* The nearest of the eight. */
size_t fs_nearest_heading(double angle);

/* Forget every cell, but not the pose. */
void fs_chart_wipe(const fs_chart *chart);

/* Until a wipe, no obstacle explains the unseen cells beside it. */
void fs_chart_be_thorough(const fs_chart *chart);

/* Whether the agent stands far enough from the edge to read its ranges. */
bool fs_chart_has_room(const fs_chart *chart);

/* `ranges`, [ray_count], times `scale` say how far the agent could walk along each ray. */
void fs_chart_scan(const fs_chart *chart, const real *ranges, double scale);

/*
 * Before the first scan. In a world of tiles the rays end on cells' centres if the chart lies
 * square to them, so turn it by 45 degrees if they clearly do only then.
 */
void fs_chart_align(const fs_chart *chart, const real *ranges, double scale);

/* Whether bytes from outside keep what the functions above rely on. */
bool fs_chart_is_sound(const fs_chart *chart);

#endif
