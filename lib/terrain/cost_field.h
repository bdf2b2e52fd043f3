/*
 * A move graph's costs as a field that is continuous in position and in heading.
 *
 * The rate, or cost of a unit of length, is bilinear between the centres of open cells, and cubic
 * between the headings of the moves. So equal rates stay equal at any angle. A line's heading
 * blends the moves' mean rates along it.
 */
#ifndef FS_TERRAIN_COST_FIELD_H
#define FS_TERRAIN_COST_FIELD_H

#include "terrain/terrain.h"

/* The field along a straight line. The line costs `rate` times its length. */
typedef struct fs_field_line {
    double rate;               /* The mean. */
    double by_turn, by_turn_2; /* Its first two derivatives by the heading, in radians. */
    fs_point by_start, by_end; /* Nearly its gradients by the two ends, at a fixed heading. */
} fs_field_line;

/* For two different points on the map. Where no open cell is near, the rate is 1. */
fs_field_line fs_cost_field_along(const fs_terrain *terrain, fs_point from, fs_point to);

/* The line's cost alone. Its ends may be the same. */
double fs_cost_field_cost(const fs_terrain *terrain, fs_point from, fs_point to);

/* A line's rough cost, from a few cells under it. Infinite if one of those is not open. */
double fs_cost_field_estimate(const fs_move_graph *graph, fs_point from, fs_point to, int samples);

#endif
