/*
 * The blocks of an occupancy grid as a graph, for distances that go round walls.
 *
 * Each block with any open cell has a node, and neighbouring nodes are linked if they can see each
 * other. A distance is kept as a closeness, in one byte, so that a vector instruction spreads many
 * of them at once: one lane for each class of object, say.
 */
#ifndef FS_MAPPER_BLOCK_GRAPH_H
#define FS_MAPPER_BLOCK_GRAPH_H

#include "base/object.h"
#include "mapper/landmarks.h"

enum {
    FS_LANE_GROUP = 32 /* The lanes come in whole groups of this many. */
};

typedef struct fs_block_graph {
    fs_box blocks; /* Those that cover the known cells. The arrays are row by row over this box. */
    size_t lanes;
    uint32_t *nodes;    /* [blocks]: a cell's index, or 0 for none. */
    uint8_t *links;     /* [blocks]: a bit for each of the four neighbours that come earlier. */
    uint8_t *closeness; /* [blocks][lanes] */
} fs_block_graph;

/* The most blocks along a side of the grid. */
static inline size_t fs_blocks_across(const fs_occupancy_shape *shape)
{
    return shape->side / (size_t)shape->block + 1;
}

static inline size_t fs_block_index(const fs_block_graph *graph, fs_cell block)
{
    return (size_t)(block.y - graph->blocks.top) * fs_box_width(graph->blocks) +
           (size_t)(block.x - graph->blocks.left);
}

static inline fs_cell fs_block_of(const fs_occupancy_grid *grid, fs_cell cell)
{
    return (fs_cell){cell.x / grid->shape->block, cell.y / grid->shape->block};
}

/* The known cells of a block. */
static inline fs_box fs_block_cells(const fs_occupancy_grid *grid, fs_cell block)
{
    const int32_t side = grid->shape->block;
    const fs_box all = {side * block.x, side * block.y, side * (block.x + 1), side * (block.y + 1)};
    return fs_box_overlap(all, grid->state->known);
}

/* The closeness in each lane, of the block that holds a known cell. */
static inline const uint8_t *fs_block_closeness(const fs_block_graph *graph,
                                                const fs_occupancy_grid *grid, size_t cell)
{
    const fs_cell block = fs_block_of(grid, fs_occupancy_cell_of(grid, cell));
    return graph->closeness + fs_block_index(graph, block) * graph->lanes;
}

void fs_block_graph_lay_out(fs_block_graph *graph, fs_arena *arena, const fs_occupancy_shape *shape,
                            size_t lanes);

/* Cover the known cells. The caller then chooses the nodes. */
void fs_block_graph_cover(fs_block_graph *graph, const fs_occupancy_grid *grid);

/* The usual node of a block: the index of its most central open cell, or 0. */
uint32_t fs_central_cell(const fs_occupancy_grid *grid, fs_cell block);

/* Cover the known cells, and give each block its usual node. */
void fs_block_graph_begin(fs_block_graph *graph, const fs_occupancy_grid *grid);

/* Link the nodes, which may have been moved since they were chosen. */
void fs_block_graph_link(const fs_block_graph *graph, const fs_occupancy_grid *grid);

void fs_block_graph_clear(const fs_block_graph *graph);

/* Find the open ground in front of a landmark, which itself often lies on furniture. */
bool fs_find_anchor(const fs_occupancy_grid *grid, const fs_landmark *l, fs_point *anchor);

/* Set one lane's closeness to a landmark at the nodes around its anchor. */
void fs_block_graph_seed(const fs_block_graph *graph, const fs_occupancy_grid *grid,
                         const fs_landmark *landmark, size_t lane);

/* Spread the closeness along the links. Each round lets a route double back once more. */
void fs_block_graph_spread(const fs_block_graph *graph, size_t rounds);

#endif
