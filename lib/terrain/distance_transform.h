/* How far the walls are from the cells of one tile. */
#ifndef FS_TERRAIN_DISTANCE_TRANSFORM_H
#define FS_TERRAIN_DISTANCE_TRANSFORM_H

#include "base/object.h"
#include "terrain/layers.h"

enum {
    FS_PATCH = FS_TILE + 2 /* A tile, and the cells that touch it. */
};

typedef struct fs_distance_transform {
    fs_box tile;
    int32_t range; /* Walls are seen this far from each cell of the patch. */
    size_t stride; /* Of the two windows. */
    uint8_t *open; /* 0 on walls, else 1; from `range` + 1 cells before the tile. */
    uint8_t *runs; /* The distance to a wall in the same column. */
} fs_distance_transform;

void fs_distance_transform_lay_out(fs_distance_transform *survey, fs_arena *arena, int32_t max_range);

void fs_distance_transform_load(fs_distance_transform *survey, const fs_layers *layers, fs_box tile, int32_t range,
                    bool wall_off_the_map);

/*
 * The squared distance from each centre to the nearest wall's centre, or (range + 1)^2 if that is
 * less. [1][1] is the tile's first cell.
 */
void fs_survey_clearance(const fs_distance_transform *survey, uint16_t squares[FS_PATCH][FS_PATCH]);

/* Set `near` to 1 where a centre is less than `radius` from a wall's square, and to 0 elsewhere. */
void fs_survey_near_centres(const fs_distance_transform *survey, double radius,
                            uint8_t near[FS_PATCH][FS_PATCH]);

/* The same for the corner that each cell shares with the next in both axes. */
void fs_survey_near_corners(const fs_distance_transform *survey, double radius,
                            uint8_t near[FS_PATCH][FS_PATCH]);

/* How often a move can be repeated before it meets a wall, up to the range. */
void fs_distance_transform_rays(const fs_distance_transform *survey, size_t move, uint8_t rays[FS_TILE][FS_TILE]);

#endif
