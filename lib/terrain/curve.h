/* Turning a route into the curve nearby that costs least. */
#ifndef FS_TERRAIN_CURVE_H
#define FS_TERRAIN_CURVE_H

#include "terrain/path.h"

/* Whether the curve of a route from `first` needs only its turns, and not every cell. */
bool fs_curve_needs_only_turns(const fs_terrain *terrain, fs_cell first);

/*
 * The path's buffer has room for `most_points`. Its ends stay, and so does the way out from a start
 * that is too near a wall.
 */
void fs_curve_fit(const fs_terrain *terrain, fs_path *path, size_t most_points);

#endif
