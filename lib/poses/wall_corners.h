/*
 * The convex corners of a map's walls, which are all of a wall that can strike a side of the body.
 * They are found a tile at a time, when first asked for.
 */
#ifndef FS_POSES_WALL_CORNERS_H
#define FS_POSES_WALL_CORNERS_H

#include "base/object.h"
#include "terrain/layers.h"

/* Bit x of row y stands for the point (x, y) from the tile's first corner. */
typedef struct fs_corner_tile {
    uint64_t era;
    uint32_t filled_rows;
    uint32_t rows[FS_TILE];
} fs_corner_tile;

typedef struct fs_wall_corners {
    const fs_layers *layers;
    fs_box points; /* One more each way than there are cells. */
    uint64_t era;  /* Raise it when the walls may have changed. */
    fs_corner_tile *tiles;
} fs_wall_corners;

void fs_wall_corners_lay_out(fs_wall_corners *corners, fs_arena *arena, const fs_layers *layers);

/* Whether `test` holds for any corner in `box`. */
bool fs_wall_corners_any(fs_wall_corners *corners, fs_box box,
                         bool (*test)(const void *subject, fs_point corner), const void *subject);

#endif
