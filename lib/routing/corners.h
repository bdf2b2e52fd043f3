/*
 * The graph of corners on even ground, also called a subgoal graph (Uras, Koenig and Hernandez,
 * 2013). A corner is a jump point for some move. Two cells are in direct reach of each other if
 * every shortest way over open ground between them is free, and passes no corner. Some shortest
 * route between any two cells is a chain of such ways.
 */
#ifndef FS_ROUTING_CORNERS_H
#define FS_ROUTING_CORNERS_H

#include "routing/turns.h"
#include "terrain/terrain.h"

/* List the corners in direct reach. Returns how many there are, even past `capacity`. */
size_t fs_corners_in_reach(const fs_terrain *terrain, fs_cell from, fs_waypoint *corners,
                           size_t capacity);

/* Whether the way that goes diagonally and then straight is free. */
bool fs_is_way_free(const fs_terrain *terrain, fs_cell from, fs_cell to);

#endif
