/*
 * An elastic band: points that slide to where the lines between them cost least, in the cost
 * field, and bend little. A point moves only if the body can drive both of its legs afterwards.
 */
#ifndef FS_TERRAIN_BAND_H
#define FS_TERRAIN_BAND_H

#include "terrain/path.h"

/* How many points beyond each end of a stretch are read. They stay, so the heading does too. */
enum {
    FS_BAND_HELD = 2
};

/*
 * The points from `first` up to `end` may move, but for the path's ends. A `laxity` of 1 forgoes
 * about a thousandth of the cost, and a lower one goes on to smaller moves.
 */
void fs_band_relax(const fs_terrain *terrain, const fs_path *path, size_t first, size_t end,
                   double laxity);

#endif
