/* Lines through a list of points. */
#ifndef FS_GEOMETRY_POLYLINE_H
#define FS_GEOMETRY_POLYLINE_H

#include "geometry/frame.h"

double fs_polyline_length(const fs_point *points, size_t count);

/*
 * How far apart two lines lie: the mean distance from the points along each to the other line,
 * averaged over the two.
 */
double fs_mean_distance(const fs_point *a, size_t a_count, const fs_point *b, size_t b_count);

#endif
