/* The VIN paper's random maps: a border, discs and rectangles, and a goal. */
#ifndef FS_SIM_GRID_GRID_MAPS_H
#define FS_SIM_GRID_GRID_MAPS_H

#include "base/random.h"
#include "geometry/grid.h"

enum {
    FS_MAP_CHANNELS = 3,
    FS_SMALLEST_DRAWN_SIDE = 4, /* A border around two by two cells. */
    FS_MAX_OBSTACLES = FS_MAX_GRID_SIDE * FS_MAX_GRID_SIDE
};

size_t fs_usual_obstacles(size_t area);

/* Fill `blocked`, which `grid` reads. Returns the goal; some cell has a move to it. */
fs_cell fs_draw_map(const fs_grid *grid, uint8_t *blocked, size_t max_obstacles, fs_random *random);

/* Draw obstacles, goal and agent in `image`, [height][width][3], which is zero. Returns its end. */
float *fs_picture_map(const fs_grid *grid, fs_cell goal, fs_cell agent, float *image);

#endif
