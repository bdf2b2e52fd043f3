/*
 * The occupancy grid that an agent builds as it walks, from ranges and odometry.
 *
 * The grid is square, with the start in the middle. Headings run clockwise from +y, and +x is to
 * the right of +y. Lengths are in cells and angles in radians.
 */
#ifndef FS_MAPPER_OCCUPANCY_GRID_H
#define FS_MAPPER_OCCUPANCY_GRID_H

#include "geometry/box.h"

enum {
    FS_OCCUPANCY_HEADINGS = 8,
    FS_OCCUPANCY_BORDER = 4 /* Cells at the edge that no reading reaches. */
};

#define FS_EIGHTH_TURN 0.7853981633974483

/* The bits of a cell. With none of the first three it is unseen. */
enum {
    FS_OPEN = 1,     /* It can be walked on, or lies between two rays that could. */
    FS_MEASURED = 2, /* A ray has met it. */
    FS_BLOCKED = 4,
    FS_VIEWED = 8,    /* It has been in the camera's view. */
    FS_FRONTIER = 16, /* Open, and beside an unseen cell that touches no obstacle. */
    FS_ON_ROUTE = 32
};

typedef struct fs_occupancy_cell {
    uint8_t bits;
    uint8_t faced; /* A bit for each heading that the agent has had here. */
    uint8_t heat;  /* The imagined chance of success, in 255ths. */
    uint8_t reserved;
    uint32_t found; /* The step at which it was first open. */
} fs_occupancy_cell;

typedef struct fs_occupancy_sensors {
    size_t side;
    size_t ray_count; /* Evenly spread, from left to right. */
    double ray_spread, view, range;
} fs_occupancy_sensors;

/* All zero at the start. */
typedef struct fs_occupancy_state {
    double x, y, heading; /* From the middle. */
    fs_box known;         /* Every cell outside it is zero. */
    uint32_t step, wiped_at;
    uint64_t is_thorough; /* Nonzero once every gap in a wall counts as a frontier. */
} fs_occupancy_state;

typedef struct fs_occupancy_grid {
    const fs_occupancy_sensors *sensors;
    fs_occupancy_state *state;
    fs_occupancy_cell *cells; /* [side][side] */
} fs_occupancy_grid;

static inline size_t fs_occupancy_index(const fs_occupancy_grid *grid, fs_cell cell)
{
    return (size_t)cell.y * grid->sensors->side + (size_t)cell.x;
}

/* From a cell's index to that of its neighbour along a heading. */
static inline ptrdiff_t fs_occupancy_step(const fs_occupancy_grid *grid, size_t heading)
{
    static const int8_t sines[FS_OCCUPANCY_HEADINGS] = {0, 1, 1, 1, 0, -1, -1, -1};
    return sines[(heading + 2) % FS_OCCUPANCY_HEADINGS] * (ptrdiff_t)grid->sensors->side +
           sines[heading];
}

fs_cell fs_occupancy_cell_at(const fs_occupancy_grid *grid, double x, double y);

/* The nearest of the eight headings. */
size_t fs_nearest_heading(double angle);

/* Forget every cell, but not the pose. */
void fs_occupancy_wipe(const fs_occupancy_grid *grid);

/* Until the next wipe, let unseen cells that touch an obstacle make frontiers too. */
void fs_occupancy_be_thorough(const fs_occupancy_grid *grid);

/* Whether the agent stands far enough from the edge to read its ranges. */
bool fs_occupancy_has_room(const fs_occupancy_grid *grid);

/* `ranges`, [ray_count], times `scale` say how far the agent could walk along each ray. */
void fs_occupancy_scan(const fs_occupancy_grid *grid, const real *ranges, double scale);

/*
 * Call before the first scan. In a world of tiles, rays end on cells' centres only if the grid is
 * aligned with the tiles. If the rays fit clearly better 45 degrees further round, turn the
 * heading.
 */
void fs_occupancy_align(const fs_occupancy_grid *grid, const real *ranges, double scale);

/* Whether a grid from a snapshot is safe for the functions above. */
bool fs_occupancy_is_sound(const fs_occupancy_grid *grid);

#endif
