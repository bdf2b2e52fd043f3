/* The nearest cell of some kind, by looking outward in square rings. */
#ifndef FS_GEOMETRY_NEAREST_H
#define FS_GEOMETRY_NEAREST_H

#include "geometry/frame.h"

/* The distance from `at` to some point of the cell, or HUGE_VAL if the cell is not of the kind. */
typedef double (*fs_cell_distance)(const void *subject, fs_point at, fs_cell cell);

/* The nearest cell of `bounds` within `range`, or FS_NO_CELL. `at` may lie outside the bounds. */
fs_cell fs_nearest_cell(fs_box bounds, fs_point at, double range, fs_cell_distance distance,
                        const void *subject);

#endif
