/*
 * How much unseen ground a frontier would show. The same few rays are cast from the centre of each
 * frontier, so the cells that they cross are worked out once.
 */
#ifndef FS_MAPPER_SIGHT_LINES_H
#define FS_MAPPER_SIGHT_LINES_H

#include "base/object.h"
#include "mapper/occupancy_grid.h"

typedef struct fs_sight_step {
    int32_t offset; /* From the index of the ray's first cell. */
    float distance;
} fs_sight_step;

typedef struct fs_sight_lines {
    fs_sight_step *steps; /* [rays][length] */
    size_t length;
    bool are_traced;
} fs_sight_lines;

void fs_sight_lines_lay_out(fs_sight_lines *lines, fs_arena *arena,
                            const fs_occupancy_shape *shape);

/* The share of a disc that rays from a cell cover before they meet one that has been seen. */
float fs_unseen_in_sight(fs_sight_lines *lines, const fs_occupancy_grid *grid, fs_cell from);

#endif
