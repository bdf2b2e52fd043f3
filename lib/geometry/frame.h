/* Between the host's positions and a map's cells. */
#ifndef FS_GEOMETRY_FRAME_H
#define FS_GEOMETRY_FRAME_H

#include "geometry/box.h"

typedef struct fs_point {
    double x, y;
} fs_point;

typedef struct fs_frame {
    double resolution;
    fs_point origin; /* The outer corner of cell (0, 0). */
    double cosine, sine;
} fs_frame;

/* Check a host's array of (x, y): not NULL, of even length, and finite. */
foresim_status fs_check_points(const char *name, const double *points, size_t length);

static inline fs_point fs_point_at(const double *point)
{
    return (fs_point){point[0], point[1]};
}

static inline void fs_point_write(fs_point point, double *to)
{
    to[0] = point.x;
    to[1] = point.y;
}

/* A position counted in cells from the origin, so that centres lie at halves. */
static inline fs_point fs_frame_on_map(const fs_frame *frame, fs_point position)
{
    const double x = position.x - frame->origin.x;
    const double y = position.y - frame->origin.y;
    return (fs_point){(frame->cosine * x + frame->sine * y) / frame->resolution,
                      (frame->cosine * y - frame->sine * x) / frame->resolution};
}

static inline fs_point fs_frame_position(const fs_frame *frame, fs_point on_map)
{
    const double x = on_map.x * frame->resolution;
    const double y = on_map.y * frame->resolution;
    return (fs_point){frame->origin.x + (frame->cosine * x - frame->sine * y),
                      frame->origin.y + (frame->sine * x + frame->cosine * y)};
}

/* The cell under a point, or FS_NO_CELL if that lies outside `bounds`, which begin at 0. */
static inline fs_cell fs_cell_under(fs_point on_map, fs_box bounds)
{
    if (on_map.x >= 0 && on_map.y >= 0 && on_map.x < bounds.right && on_map.y < bounds.bottom)
        return (fs_cell){(int32_t)on_map.x, (int32_t)on_map.y};
    return FS_NO_CELL;
}

static inline fs_point fs_centre_of(fs_cell cell)
{
    return (fs_point){cell.x + 0.5, cell.y + 0.5};
}

static inline fs_point fs_point_between(fs_point from, fs_point to, double share)
{
    return (fs_point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}

static inline double fs_distance(fs_point a, fs_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

#endif
