/*
 * The grid that learned costs live on. Its cells are blocks of a map's cells, so that they have
 * about the size that the model was trained at, whatever the map's resolution.
 */
#ifndef FS_COSTS_MODEL_GRID_H
#define FS_COSTS_MODEL_GRID_H

#include "base/object.h"
#include "terrain/layers.h"

#define FS_USUAL_CELL_SIZE 0.2 /* In metres. */

enum {
    FS_LARGEST_BLOCK = 1024
};

/* How many of the map's cells make the side of one block. 1 if either counts cells. */
int32_t fs_block_side(const fs_layers *map, double cell_size);

/* The blocks that hold any of the cells of `box`. */
static inline fs_box fs_blocks_over(fs_box box, int32_t side)
{
    return (fs_box){box.left / side, box.top / side, (box.right + side - 1) / side,
                    (box.bottom + side - 1) / side};
}

/* The cells of some blocks. They may reach beyond the map. */
static inline fs_box fs_cells_under(fs_box blocks, int32_t side)
{
    return (fs_box){blocks.left * side, blocks.top * side, blocks.right * side,
                    blocks.bottom * side};
}

/* The rules and frame of a grid of some of a map's blocks. It has no arrays yet. */
fs_layers fs_model_grid_over(const fs_layers *map, int32_t side, fs_box blocks);

/* Take the arrays for a grid of up to `area` cells, with `channels` planes of features. */
void fs_model_grid_lay_out(fs_layers *grid, fs_arena *arena, size_t area);

/*
 * Fill the grid's cells for `blocks`; its cell (0, 0) is the block `first`. A block that holds any
 * wall is a wall, so that no thin wall is lost. Features are averaged.
 */
void fs_model_grid_fill(const fs_layers *grid, fs_cell first, const fs_layers *map, int32_t side,
                        fs_box blocks);

#endif
