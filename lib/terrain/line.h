/* Straight lines between the centres of cells. */
#ifndef FS_TERRAIN_LINE_H
#define FS_TERRAIN_LINE_H

#include "terrain/move_graph.h"

typedef struct fs_line {
    fs_cell at, end;
    fs_cell sign;
    int64_t across, down; /* The whole line's extent. */
    int64_t error;
} fs_line;

fs_line fs_line_between(fs_cell from, fs_cell to);

/* Step along the moves, of a planner with `moves`, that keep nearest to it. Returns the move. */
size_t fs_line_step(fs_line *line, uint32_t moves);

/* What those moves cost and how long they are. The cost is infinite if one is not allowed. */
typedef struct fs_line_price {
    double cost, length;
} fs_line_price;

fs_line_price fs_line_measure(const fs_move_graph *graph, fs_cell from, fs_cell to);

/* Whether the one-way masks allow those moves. */
bool fs_line_obeys_masks(const fs_layers *layers, fs_line line);

/* Whether a point on the map is the centre of its cell, but for rounding. */
bool fs_is_centre(fs_point point);

/* Whether the body can drive straight between two points on the map, centres or not. */
bool fs_line_is_clear(const fs_layers *layers, fs_point from, fs_point to);

#endif
