/*
 * The connected components of a move graph's open cells, kept up to date tile by tile.
 *
 * Each tile is labelled alone, into pieces. The pieces that touch a tile's border are then joined
 * with union-find. So a change costs one tile's labelling, and a pass over the tiles only if it
 * alters a border.
 *
 * No route leads from one component to another. Within one there may be none either: one-way masks
 * are ignored, and a tile with very many pieces gives the last of them one label.
 */
#ifndef FS_TERRAIN_COMPONENTS_H
#define FS_TERRAIN_COMPONENTS_H

#include "terrain/move_graph.h"

enum {
    FS_BORDER_PIECES = 2 * FS_TILE, /* Labels below this are for pieces on the tile's border. */
    FS_MOST_CROSSINGS = 2 * FS_TILE + 4
};

/* A move out of a tile, from one of its pieces. */
typedef struct fs_crossing {
    uint8_t x, y; /* In the tile. */
    uint8_t move, piece;
} fs_crossing;

typedef struct fs_tile_links {
    uint32_t last_border_piece;
    uint32_t count;
    fs_crossing crossings[FS_MOST_CROSSINGS]; /* One for each gap in its right and bottom sides. */
} fs_tile_links;

typedef struct fs_components {
    const fs_move_graph *graph;
    uint8_t *pieces;      /* [nodes]: from 1 in each tile, and 0 where a cell is not open. */
    fs_tile_links *links; /* [tiles] */
    uint32_t *roots;      /* [tiles][FS_BORDER_PIECES] */
    size_t steps_left;    /* Of the joining. */
} fs_components;

void fs_components_lay_out(fs_components *components, fs_arena *arena, const fs_move_graph *graph);

/* For a tile whose cells, or those beside it, have been prepared anew. */
void fs_components_label(fs_components *components, size_t tile);

/* After the labelling, work until `*budget` is spent. Returns whether the components are whole. */
bool fs_components_join(fs_components *components, int64_t *budget);

/* Whether `to` is open, and in the component of the open cell `from`. */
bool fs_components_connect(const fs_components *components, fs_cell from, fs_cell to);

/* The cell of `from`'s component that is nearest to `wanted`. The work is taken from `*budget`. */
fs_cell fs_components_nearest(const fs_components *components, fs_cell from, fs_cell wanted,
                              int64_t *budget);

/* A random open cell that `from` connects with, or any for FS_NO_CELL. It may find none. */
fs_cell fs_components_draw(const fs_components *components, uint64_t seed, fs_cell from);

/* Of two cells to go to in place of `wanted`, whether `a` is better than `b`. */
static inline bool fs_is_better_substitute(fs_cell a, fs_cell b, fs_cell wanted, fs_cell from)
{
    const int64_t further = fs_squared_distance(a, wanted) - fs_squared_distance(b, wanted);
    if (further != 0)
        return further < 0;
    const int64_t longer = fs_squared_distance(a, from) - fs_squared_distance(b, from);
    return longer != 0 ? longer < 0 : a.y != b.y ? a.y < b.y : a.x < b.x;
}

#endif
