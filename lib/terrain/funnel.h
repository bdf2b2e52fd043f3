/*
 * The shortest path that goes the same way round every wall as a route of cells does, by the funnel
 * algorithm. The route crosses a row from one run of open cells into the next, and where two runs
 * overlap is a portal. Closed cells are grown by a margin, which the path then keeps from them.
 */
#ifndef FS_TERRAIN_FUNNEL_H
#define FS_TERRAIN_FUNNEL_H

#include "terrain/terrain.h"

/*
 * `route` is centres of open cells, each in a straight or diagonal line from the last, and `margin`
 * is under half a cell. Writes the path's corners and ends, and returns how many; or 0 if there is
 * no room for them, or the route cuts corners and squeezes between two closed cells.
 */
size_t fs_funnel(const fs_terrain *terrain, const fs_point *route, size_t count, double margin,
                 fs_point *corners, size_t capacity);

#endif
