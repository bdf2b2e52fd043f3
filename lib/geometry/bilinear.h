/* Bilinear interpolation between the centres of cells. */
#ifndef FS_GEOMETRY_BILINEAR_H
#define FS_GEOMETRY_BILINEAR_H

#include "geometry/frame.h"

typedef struct fs_bilinear {
    fs_cell cells[4];
    real weights[4]; /* They add up to 1. */
} fs_bilinear;

/* Along one axis: the centres on either side of a position, and its share of the way between. */
typedef struct fs_between {
    int32_t low, high;
    real share;
} fs_between;

/* For the cells from `first` up to `end`. Beyond the outermost centres, those stand in. */
static inline fs_between fs_between_at(double position, int32_t first, int32_t end)
{
    const double at = fmin(fmax(position - 0.5, first), end - 1);
    const int32_t low = (int32_t)at;
    return (fs_between){low, fs_min_int(low + 1, end - 1), (real)(at - low)};
}

static inline fs_bilinear fs_bilinear_of(fs_between x, fs_between y)
{
    return (fs_bilinear){
        .cells = {{x.low, y.low}, {x.high, y.low}, {x.low, y.high}, {x.high, y.high}},
        .weights = {(1 - x.share) * (1 - y.share), x.share * (1 - y.share), (1 - x.share) * y.share,
                    x.share * y.share},
    };
}

static inline fs_bilinear fs_bilinear_at(fs_point at, fs_box bounds)
{
    return fs_bilinear_of(fs_between_at(at.x, bounds.left, bounds.right),
                          fs_between_at(at.y, bounds.top, bounds.bottom));
}

#endif
