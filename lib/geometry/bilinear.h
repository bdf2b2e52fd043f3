/* Bilinear interpolation between the centres of cells. */
#ifndef FS_GEOMETRY_BILINEAR_H
#define FS_GEOMETRY_BILINEAR_H

#include "geometry/frame.h"

typedef struct fs_bilinear {
    fs_cell cells[4];
    real weights[4]; /* They add up to 1. */
} fs_bilinear;

/* Beyond the outermost centres of `bounds`, the nearest of those stand in. */
static inline fs_bilinear fs_bilinear_at(fs_point at, fs_box bounds)
{
    const double x = fmin(fmax(at.x - 0.5, bounds.left), bounds.right - 1);
    const double y = fmin(fmax(at.y - 0.5, bounds.top), bounds.bottom - 1);
    const fs_cell low = {(int32_t)x, (int32_t)y};
    const fs_cell high = {fs_min_int(low.x + 1, bounds.right - 1),
                          fs_min_int(low.y + 1, bounds.bottom - 1)};
    const real across = (real)(x - low.x);
    const real down = (real)(y - low.y);
    return (fs_bilinear){
        .cells = {low, {high.x, low.y}, {low.x, high.y}, high},
        .weights = {(1 - across) * (1 - down), across * (1 - down), (1 - across) * down,
                    across * down},
    };
}

#endif
