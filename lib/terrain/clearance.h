/*
 * Exact tests of a round body against the squares of a map's cells. Points count cells from the
 * map's corner, so centres lie at halves.
 */
#ifndef FS_TERRAIN_CLEARANCE_H
#define FS_TERRAIN_CLEARANCE_H

#include "terrain/layers.h"

/* Whether no point of the line is nearer to a wall than `gap`, which is above 0. */
bool fs_keeps_gap(const fs_layers *layers, fs_point from, fs_point to, double gap);

/* The same for the radius. Always so for a radius of 0. */
bool fs_keeps_radius(const fs_layers *layers, fs_point from, fs_point to);

/* Whether the line itself touches no wall, and no cell that a costmap marks as inflated. */
bool fs_touches_only_free_cells(const fs_layers *layers, fs_point from, fs_point to);

/* Whether the body may stand at a point. */
bool fs_has_room(const fs_layers *layers, fs_point at);

/* Whether the body may make a move without ever being too near a wall. */
bool fs_has_room_to_move(const fs_layers *layers, fs_cell from, size_t move);

/*
 * The distance from a point on the map to the nearest wall's square, or `most` if that is less. The
 * caller knows that no wall is nearer than `least`.
 */
double fs_wall_distance(const fs_layers *layers, fs_point at, double least, double most);

/* The cell nearest to `at` that is no wall, up to `range` cells away; or FS_NO_CELL. */
fs_cell fs_nearest_free_cell(const fs_layers *layers, fs_point at, int32_t range);

/*
 * Find the corner of a wall cell that is nearest to a line and abreast of it, or to a point. It
 * must be within `range`, and lie `toward` some side of `from`, which may be 0 for any.
 */
bool fs_nearest_wall_corner(const fs_layers *layers, fs_point from, fs_point to, double range,
                            fs_point toward, fs_point *corner);

#endif
