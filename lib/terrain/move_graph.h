/*
 * The graph that a map and its rules make: which moves each cell has, and what they cost.
 *
 * A cell is open, a wall, or in the inflation zone: too near a wall for the body. Open cells lead
 * only to open cells. The inflation zone has moves too, at a cost of plain length, so that a body
 * which starts there can escape. They may come nearer to a wall only within a cell of the radius,
 * as along a slanting corridor, so an escape squeezes through no door.
 */
#ifndef FS_TERRAIN_MOVE_GRAPH_H
#define FS_TERRAIN_MOVE_GRAPH_H

#include "base/invariant.h"
#include "terrain/distance_transform.h"

enum {
    FS_OPEN_ZONE,
    FS_INFLATION_ZONE,
    FS_WALL_ZONE
};

/* Makes the quotient exact for any node of the largest map. */
#define FS_RECIPROCAL_BITS 46

/* The least that a unit of length may cost. Below it, a sum could swallow a step. */
#define FS_LEAST_RATE 1e-3

/* Arrays are indexed by node: a cell's place in rows of `stride`, after a margin. */
typedef struct fs_move_graph {
    fs_box bounds; /* The part of the map that it covers. No move crosses them. */
    size_t stride, node_count;
    uint64_t reciprocal; /* Of the stride, in fixed point, since A* finds the row of every node. */
    ptrdiff_t steps[FS_MAX_MOVES];
    uint32_t moves;
    bool cuts_corners;
    bool per_move; /* Whether a cell has a cost for each move into it, or one rate for all. */

    uint8_t *zones;
    uint8_t *exits;    /* A bit for each move out of the cell. */
    uint8_t *arrivals; /* A bit for each move into it from its own zone. NULL if `per_move`. */
    real *costs;       /* [nodes], or [nodes][FS_MAX_MOVES] and infinite where no move arrives. */

    int32_t clearance_range;  /* Clearances are kept up to this many cells; 0 for none. */
    fs_clearance *clearances; /* [nodes] */
} fs_move_graph;

/* For boxes of up to `width` by `height` cells. */
void fs_move_graph_lay_out(fs_move_graph *graph, fs_arena *arena, size_t width, size_t height,
                           bool per_move, int32_t clearance_range);

/* Cover `bounds` of a map. Each of its tiles must then be prepared. */
void fs_move_graph_place(fs_move_graph *graph, const fs_layers *layers, fs_box bounds);

/*
 * Find the zones, moves and costs of a tile. `transform` must have room for the radius and for the
 * graph's `clearance_range`.
 */
void fs_move_graph_prepare(const fs_move_graph *graph, const fs_layers *layers,
                           fs_distance_transform *transform, fs_box tile);

/* The least cost of a unit of length in a prepared tile; infinite if nothing can move there. */
double fs_move_graph_least_rate(const fs_move_graph *graph, fs_box tile);

/* The margin lets a search look past the first and last rows. */
static inline size_t fs_move_graph_margin(const fs_move_graph *graph)
{
    return graph->stride + 1;
}

static inline size_t fs_node_of(const fs_move_graph *graph, fs_cell cell)
{
    FS_ASSERT(fs_box_contains(graph->bounds, cell));
    return fs_move_graph_margin(graph) + (size_t)(cell.y - graph->bounds.top) * graph->stride +
           (size_t)(cell.x - graph->bounds.left);
}

static inline fs_cell fs_cell_of(const fs_move_graph *graph, size_t node)
{
    const uint64_t place = node - fs_move_graph_margin(graph);
    const uint64_t row = place * graph->reciprocal >> FS_RECIPROCAL_BITS;
    return (fs_cell){graph->bounds.left + (int32_t)(place - row * graph->stride),
                     graph->bounds.top + (int32_t)row};
}

static inline size_t fs_node_after(const fs_move_graph *graph, size_t node, size_t move)
{
    return node + (size_t)graph->steps[move];
}

static inline size_t fs_node_before(const fs_move_graph *graph, size_t node, size_t move)
{
    return node - (size_t)graph->steps[move];
}

static inline bool fs_is_open(const fs_move_graph *graph, size_t node)
{
    return graph->zones[node] == FS_OPEN_ZONE;
}

static inline bool fs_move_is_allowed(const fs_move_graph *graph, size_t node, size_t move)
{
    return graph->exits[node] >> move & 1;
}

/* Of an allowed move out of `node`. */
static inline real fs_move_cost(const fs_move_graph *graph, size_t node, size_t move)
{
    const size_t entered = fs_node_after(graph, node, move);
    if (graph->zones[node] == FS_INFLATION_ZONE)
        return fs_move_length(move);
    return graph->per_move ? graph->costs[entered * FS_MAX_MOVES + move]
                           : graph->costs[entered] * fs_move_length(move);
}

#endif
