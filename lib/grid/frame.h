/* Between the host's positions and a map's cells. */
#ifndef FS_GRID_FRAME_H
#define FS_GRID_FRAME_H

#include "grid/box.h"

typedef struct fs_point {
    double x, y;
} fs_point;

typedef struct fs_frame {
    double resolution;
    fs_point origin; /* The outer corner of cell (0, 0). */
    double cosine, sine;
} fs_frame;

/* A position counted in cells from the origin, so that centres lie at halves. */
static inline fs_point fs_frame_on_map(const fs_frame *frame, fs_point position)
{
    const double x = position.x - frame->origin.x;
    const double y = position.y - frame->origin.y;
    return (fs_point){(frame->cosine * x + frame->sine * y) / frame->resolution,
                      (frame->cosine * y - frame->sine * x) / frame->resolution};
}

/* The cell under a point of the map, or (-1, -1) if it lies outside `bounds`, which begin at 0. */
static inline fs_cell fs_cell_under(fs_point on_map, fs_box bounds)
{
    if (on_map.x >= 0 && on_map.y >= 0 && on_map.x < bounds.right && on_map.y < bounds.bottom)
        return (fs_cell){(int32_t)on_map.x, (int32_t)on_map.y};
    return (fs_cell){-1, -1};
}

static inline fs_point fs_frame_centre(const fs_frame *frame, fs_cell cell)
{
    const double x = (cell.x + 0.5) * frame->resolution;
    const double y = (cell.y + 0.5) * frame->resolution;
    return (fs_point){frame->origin.x + (frame->cosine * x - frame->sine * y),
                      frame->origin.y + (frame->sine * x + frame->cosine * y)};
}

#endif
