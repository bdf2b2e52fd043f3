/*
 * The curve of a small body on even ground, with no search: the shortest path that keeps a margin
 * from the walls, with each corner rounded by as much of that margin as the body can spare.
 */
#ifndef FS_TERRAIN_TAUT_CURVE_H
#define FS_TERRAIN_TAUT_CURVE_H

#include "terrain/path.h"

/* A larger body needs a margin of over half a cell, which would close gaps that it fits. */
#define FS_LARGEST_TAUT_RADIUS 0.41

/* To a route that begins in the cell `first`. */
static inline bool fs_taut_curve_applies(const fs_terrain *terrain, fs_cell first)
{
    return fs_terrain_is_even(terrain) && fs_terrain_is_current(terrain) &&
           terrain->layers.radius <= FS_LARGEST_TAUT_RADIUS && fs_terrain_is_open(terrain, first);
}

/*
 * `path` is a route's turns, between the points that join it to its exact ends.
 * Returns false, and leaves it as it was, if it has no such curve.
 */
bool fs_taut_curve_fit(const fs_terrain *terrain, fs_path *path, size_t most_points);

#endif
