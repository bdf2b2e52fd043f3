/*
 * Drawing a picture one tile at a time. A tile fits on the stack, so any thread may draw any slot.
 *
 * Distance is kept as inverse depth, called nearness. On a plane it is linear along a row of
 * pixels.
 */
#ifndef FS_SIM_RENDER_TILE_H
#define FS_SIM_RENDER_TILE_H

#include "sim/render/render.h"
#include "sim/rooms/materials.h"

enum {
    FS_PIXEL_TILE = 64,
    FS_LANES = 4 /* Rows are drawn in whole vectors. */
};

typedef struct fs_view {
    fs_viewpoint viewpoint;
    fs_camera camera;
    fs_decor decor;
    int width, height; /* Of the whole picture. */
} fs_view;

/* A pixel's ray, with a depth of 1, is its row's part plus its column's, along the room's axes. */
typedef struct fs_tile {
    int left, top, width, height;
    float row_rays[FS_PIXEL_TILE][FS_AXES];
    float column_x[FS_PIXEL_TILE], column_z[FS_PIXEL_TILE];

    uint32_t colours[FS_PIXEL_TILE][FS_PIXEL_TILE]; /* As from fs_lit. */
    int32_t labels[FS_PIXEL_TILE][FS_PIXEL_TILE];
    float nearness[FS_PIXEL_TILE][FS_PIXEL_TILE];
    float limits[FS_PIXEL_TILE][FS_PIXEL_TILE]; /* Whatever is no nearer than this is hidden. */
} fs_tile;

/* The floor, the ceiling and the walls. Sets every pixel. */
void fs_draw_shell(const fs_view *view, fs_tile *tile);

void fs_draw_objects(const fs_view *view, fs_tile *tile);

static inline int fs_whole_lanes(int pixels)
{
    return (pixels + FS_LANES - 1) & -FS_LANES;
}

static inline float fs_min_float(float a, float b)
{
    return a < b ? a : b;
}

static inline float fs_max_float(float a, float b)
{
    return a > b ? a : b;
}

#endif
