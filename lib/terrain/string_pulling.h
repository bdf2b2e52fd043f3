/*
 * The shortest path that goes the same way round every wall as a route of cells does. In each row,
 * it keeps to the run of open cells that the route crosses. Closed cells are grown by a margin,
 * which the path then keeps from them.
 */
#ifndef FS_TERRAIN_STRING_PULLING_H
#define FS_TERRAIN_STRING_PULLING_H

#include "terrain/terrain.h"

/*
 * `route` is centres of open cells, each in a straight or diagonal line from the last, and `margin`
 * is a third to half of a cell. Writes the path's corners and ends, and returns how many. Returns 0
 * if there is no room for them; or if the route cuts corners and squeezes between two closed cells,
 * comes back to a run that it has just left, or crosses thousands of rows and columns one way.
 */
size_t fs_pull_string(const fs_terrain *terrain, const fs_point *route, size_t count, double margin,
                      fs_point *corners, size_t capacity);

#endif
