/*
 * A curve on even ground, by geometry. It begins as the shortest path through the open cells.
 *
 * A small body keeps a margin from the walls, and rounds each corner by as much of that as it can
 * spare. A large one follows tangents and arcs of its own radius about the corners of the walls.
 * It finds no curve for a body between the two, or where the arcs do not fit.
 */
#ifndef FS_TERRAIN_TAUT_CURVE_H
#define FS_TERRAIN_TAUT_CURVE_H

#include "terrain/path.h"

static inline bool fs_taut_curve_applies(const fs_terrain *terrain)
{
    return fs_terrain_is_even(terrain) && fs_terrain_is_current(terrain);
}

/*
 * `path` is a route's cells or turns, between the points that join it to its exact ends. Returns
 * false if it finds no curve, and leaves the path as it was or only pulled taut.
 */
bool fs_taut_curve_fit(const fs_terrain *terrain, fs_path *path, size_t most_points);

#endif
