/* The Euclidean distance transform of one tile: how far the walls are from each of its cells. */
#ifndef FS_TERRAIN_DISTANCE_TRANSFORM_H
#define FS_TERRAIN_DISTANCE_TRANSFORM_H

#include "base/object.h"
#include "terrain/layers.h"

enum {
    FS_PATCH = FS_TILE + 2 /* A tile, and the cells that touch it. [1][1] is the tile's first. */
};

typedef struct fs_distance_transform {
    fs_box tile;
    int32_t range; /* Walls are seen this far from each cell of the patch. */
    size_t stride; /* Of the two windows. */
    uint8_t *open; /* 0 on walls, else 1; from `range` + 1 cells before the tile. */
    uint8_t *runs; /* The distance to a wall in the same column. */
} fs_distance_transform;

void fs_distance_transform_lay_out(fs_distance_transform *transform, fs_arena *arena,
                                   int32_t max_range);

/* Read the walls around a tile. The calls below are about the tile that was loaded last. */
void fs_distance_transform_load(fs_distance_transform *transform, const fs_layers *layers,
                                fs_box tile, int32_t range, bool edge_is_wall);

/* The squared distance from each centre to the nearest wall's centre. Exact under (range + 1)^2. */
void fs_distances_to_centres(const fs_distance_transform *transform, int32_t range,
                             uint16_t squares[FS_PATCH][FS_PATCH]);

/*
 * A cell's clearance: the distance from its centre to the nearest wall's square, held exactly in 16
 * bits. A wall n > 0 cells off along an axis is n - 1/2 away, and adds n (n - 1) + 1 to the code.
 * Codes order as the distances do.
 */
typedef uint16_t fs_clearance;

/* At most that of a wall range + 1 cells off. */
void fs_distances_to_squares(const fs_distance_transform *transform,
                             fs_clearance clearances[FS_PATCH][FS_PATCH]);

/* In cells. The code is odd if the nearest wall is straight along an axis, and else even. */
static inline double fs_clearance_distance(fs_clearance code)
{
    return code == 0 ? 0 : sqrt(code - (code % 2 ? 0.75 : 1.5));
}

/* The least code whose distance is `distance` or more. */
fs_clearance fs_least_clearance(double distance);

/* How often a move can be repeated from each cell before it meets a wall, up to the range. */
void fs_distances_along(const fs_distance_transform *transform, size_t move,
                        uint8_t rays[FS_TILE][FS_TILE]);

#endif
