/*
 * A customisable contraction hierarchy (Dibbelt, Strasser and Wagner, 2016), in dense blocks.
 *
 * Vertices are ranked by nested dissection. An arc joins two of them, and costs what the cheapest
 * route between them through lower ranks does. Every cheapest route is then some arcs up, followed
 * by some arcs down.
 *
 * All the vertices of a block have arcs to the same higher ones: the rest of the block, and its
 * boundary. Together these are its front. So a block's arcs are a matrix, with a row for each of
 * its vertices and a column for each of its front, and a search adds whole rows with no queue. The
 * boundary lies within the block's ancestors, which are all that a search from it visits.
 */
#ifndef FS_ROUTING_HIERARCHY_H
#define FS_ROUTING_HIERARCHY_H

#include "routing/turns.h"

#define FS_NO_BLOCK UINT32_MAX
#define FS_IS_EDGE (UINT32_C(1) << 31)

enum {
    FS_ROW_LANES = 4, /* Rows begin and end at multiples of this, padded with infinite costs. */
    FS_WIDEST_FRONT = 4096
};

typedef struct fs_block {
    uint32_t first, size; /* Its ranks. */
    uint32_t parent;
    uint32_t first_arc;
    uint32_t boundary_size;
    const uint32_t *boundary; /* Ranks, ascending. */
} fs_block;

/*
 * What an arc stands for: the two arcs from the vertex between to its lower and its higher end. For
 * an edge of the graph, these are the ranks of the ends themselves, and `lower` has FS_IS_EDGE.
 */
typedef struct fs_halves {
    uint32_t lower, higher;
} fs_halves;

enum {
    FS_UPWARD,
    FS_DOWNWARD
};

typedef struct fs_hierarchy {
    uint32_t vertex_count, block_count;
    bool is_of_corners;  /* If so, costs are the same both ways, and the ways share their arrays. */
    uint32_t *ranks;     /* [nodes], set only where there is a vertex. */
    fs_waypoint *cells;  /* [ranks] */
    uint32_t *blocks_of; /* [ranks] */
    fs_block *blocks;    /* In the order of their ranks. */
    float *costs[2];     /* [arcs], upward and downward. */
    fs_halves *halves[2];
} fs_hierarchy;

static inline uint32_t fs_front_size(const fs_block *block)
{
    return block->size + block->boundary_size;
}

static inline uint32_t fs_front_rank(const fs_block *block, uint32_t column)
{
    return column < block->size ? block->first + column : block->boundary[column - block->size];
}

/* A row is stored from about its own column, since arcs lead only to higher ranks. */
static inline size_t fs_first_column(size_t row)
{
    return row / FS_ROW_LANES * FS_ROW_LANES;
}

static inline size_t fs_row_width(const fs_block *block)
{
    return fs_first_column(fs_front_size(block) + FS_ROW_LANES - 1);
}

/* The index that the arc in column 0 of a row would have. */
static inline size_t fs_row_origin(const fs_block *block, size_t row)
{
    const size_t groups = row / FS_ROW_LANES;
    const size_t left_out =
        FS_ROW_LANES * groups * (groups - 1) / 2 + groups * (row % FS_ROW_LANES);
    return block->first_arc + row * fs_row_width(block) - FS_ROW_LANES * left_out -
           fs_first_column(row);
}

#endif
