/*
 * The graph that a map and its rules make: which moves each cell has, and what they cost.
 *
 * A cell is open, a wall, or in the band that the radius adds to walls. Open cells lead only to
 * open ones. The band leads anywhere but into walls, at a cost of plain length.
 */
#ifndef FS_TERRAIN_MOVE_GRAPH_H
#define FS_TERRAIN_MOVE_GRAPH_H

#include "terrain/distance_transform.h"

enum {
    FS_OPEN_ZONE,
    FS_INFLATION_ZONE,
    FS_WALL_ZONE
};

/* The least that a unit of length may cost. Below it, a sum could swallow a step. */
#define FS_LEAST_RATE 1e-3

/* Arrays are indexed by node: a cell's place in rows of `stride`, after a margin. */
typedef struct fs_move_graph {
    fs_box bounds; /* The part of the map that it covers. No move crosses them. */
    size_t stride, node_count;
    ptrdiff_t steps[FS_MAX_MOVES];
    uint32_t moves;
    bool cuts_corners;
    bool per_move; /* Whether a cell has a cost for each move into it, or one rate for all. */

    uint8_t *zones;
    uint8_t *exits;    /* A bit for each move out of the cell. */
    uint8_t *arrivals; /* A bit for each move into it from its own zone. NULL if `per_move`. */
    real *costs;       /* [nodes], or [nodes][FS_MAX_MOVES] and infinite where no move arrives. */
} fs_move_graph;

/* For boxes of up to `width` by `height` cells. */
void fs_move_graph_lay_out(fs_move_graph *terrain, fs_arena *arena, size_t width, size_t height,
                        bool per_move);

/* Cover `bounds` of a map. Each of its tiles must then be prepared. */
void fs_move_graph_place(fs_move_graph *terrain, const fs_layers *layers, fs_box bounds);

/* `survey` must have room for the radius. */
void fs_move_graph_prepare(const fs_move_graph *terrain, const fs_layers *layers, fs_distance_transform *survey,
                        fs_box tile);

/* The least cost of a unit of length in a prepared tile; infinite if nothing can move there. */
double fs_move_graph_least_rate(const fs_move_graph *terrain, fs_box tile);

/* The margin lets a search look past the first and last rows. */
static inline size_t fs_move_graph_margin(const fs_move_graph *terrain)
{
    return terrain->stride + 1;
}

static inline size_t fs_node_of(const fs_move_graph *terrain, fs_cell cell)
{
    return fs_move_graph_margin(terrain) + (size_t)(cell.y - terrain->bounds.top) * terrain->stride +
           (size_t)(cell.x - terrain->bounds.left);
}

static inline fs_cell fs_cell_of(const fs_move_graph *terrain, size_t node)
{
    const uint32_t place = (uint32_t)(node - fs_move_graph_margin(terrain));
    const uint32_t stride = (uint32_t)terrain->stride;
    return (fs_cell){terrain->bounds.left + (int32_t)(place % stride),
                     terrain->bounds.top + (int32_t)(place / stride)};
}

static inline size_t fs_node_after(const fs_move_graph *terrain, size_t node, size_t move)
{
    return node + (size_t)terrain->steps[move];
}

static inline size_t fs_node_before(const fs_move_graph *terrain, size_t node, size_t move)
{
    return node - (size_t)terrain->steps[move];
}

static inline bool fs_move_is_allowed(const fs_move_graph *terrain, size_t node, size_t move)
{
    return terrain->exits[node] >> move & 1;
}

/* Of an allowed move out of `node`. */
static inline real fs_move_cost(const fs_move_graph *terrain, size_t node, size_t move)
{
    const size_t entered = fs_node_after(terrain, node, move);
    if (terrain->zones[node] == FS_INFLATION_ZONE)
        return fs_move_length(move);
    return terrain->per_move ? terrain->costs[entered * FS_MAX_MOVES + move]
                             : terrain->costs[entered] * fs_move_length(move);
}

#endif
