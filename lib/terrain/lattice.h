/*
 * A coarse search for other ways, at any angle, on both sides of a path.
 *
 * Eight moves overprice some headings by 8%, so the cheapest way may pass a hill or an obstacle on
 * the other side from theirs. An elastic band cannot cross over.
 */
#ifndef FS_TERRAIN_LATTICE_H
#define FS_TERRAIN_LATTICE_H

#include "terrain/path.h"

enum {
    FS_LATTICE_LEGS = 4
};

/*
 * Write a path of FS_LATTICE_LEGS legs between the same ends, which the body can drive. Returns
 * false if the search finds none, or if its cheapest way is much the same as `path`.
 */
bool fs_lattice_find_rival(const fs_terrain *terrain, const fs_path *path, fs_path *rival);

#endif
