/*
 * What the ground under a body costs, as a rate for each unit of length.
 *
 * A learned lane can be one cell wide, with a hundred times its cost on either side. No body with a
 * turning radius could keep to that, and it would shunt to and fro in trying. So where costs depend
 * on the heading, a line pays the least rate that lies within about a block and an eighth of a
 * turn, and only the logarithm of what its own rate is above that. What the host has priced is
 * never lowered so.
 */
#ifndef FS_POSES_GROUND_H
#define FS_POSES_GROUND_H

#include "poses/block_grid.h"
#include "terrain/terrain.h"

typedef struct fs_ground {
    const fs_terrain *terrain;
    fs_block_grid grid;
    float *rates; /* For each block: its cells' mean, or for each move their least. */
    float
        *peaks; /* For each block with rates by move: the dearest that the host has made a cell. */
    int64_t *work;
} fs_ground;

void fs_ground_lay_out(fs_ground *ground, fs_arena *arena, const fs_terrain *terrain, int32_t shift,
                       int64_t *work);

void fs_ground_block_rates(const fs_ground *ground, fs_cell block, float rates[FS_MAX_MOVES]);

/* Along a short line between two points on the map. The first is a quick guess at the second. */
double fs_ground_estimate(const fs_ground *ground, fs_point from, fs_point to);
double fs_ground_rate(const fs_ground *ground, fs_point from, fs_point to);

#endif
