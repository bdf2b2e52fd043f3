/*
 * An elastic band: points that slide to where the lines between them cost least, in the cost
 * field, and bend little. A point moves only if the body can drive both of its legs afterwards.
 */
#ifndef FS_TERRAIN_BAND_H
#define FS_TERRAIN_BAND_H

#include "terrain/path.h"

/* The ends stay. Stops once no point would move by more than `tolerance` cells. */
void fs_band_relax(const fs_terrain *terrain, const fs_path *path, double tolerance);

#endif
