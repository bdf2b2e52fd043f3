/* A map cut into square blocks, whose facts are worked out a tile at a time, when first asked for.
 */
#ifndef FS_POSES_BLOCK_GRID_H
#define FS_POSES_BLOCK_GRID_H

#include "base/object.h"
#include "geometry/frame.h"

typedef struct fs_block_grid {
    fs_box cells;
    int32_t shift;  /* A block's side is 2 to this power, and at most a tile's. */
    fs_box bounds;  /* In blocks. */
    uint64_t era;   /* Raise it when the map may have changed. */
    uint64_t *eras; /* [tiles]: when each was worked out. */
} fs_block_grid;

static inline fs_box fs_blocks_of(fs_box cells, int32_t shift)
{
    return (fs_box){cells.left >> shift, cells.top >> shift, ((cells.right - 1) >> shift) + 1,
                    ((cells.bottom - 1) >> shift) + 1};
}

static inline void fs_block_grid_lay_out(fs_block_grid *grid, fs_arena *arena, fs_box cells,
                                         int32_t shift)
{
    *grid = (fs_block_grid){cells, shift, fs_blocks_of(cells, shift), 1, NULL};
    FS_TAKE(arena, grid->eras, fs_box_tile_count(cells), 1);
}

static inline size_t fs_index_of_block(const fs_block_grid *grid, fs_cell block)
{
    return (size_t)block.y * (size_t)grid->bounds.right + (size_t)block.x;
}

static inline fs_box fs_cells_of_block(const fs_block_grid *grid, fs_cell block)
{
    const fs_box whole = {block.x << grid->shift, block.y << grid->shift,
                          (block.x + 1) << grid->shift, (block.y + 1) << grid->shift};
    return fs_box_overlap(whole, grid->cells);
}

/* The block under a point, or the nearest if the point is off the map. */
static inline fs_cell fs_block_under(const fs_block_grid *grid, fs_point at)
{
    const fs_cell cell = fs_box_nearest_cell(grid->cells, (fs_cell){(int32_t)at.x, (int32_t)at.y});
    return (fs_cell){cell.x >> grid->shift, cell.y >> grid->shift};
}

/* Returns whether the caller must now work out the block's tile, whose cells are then `*tile`. */
static inline bool fs_block_grid_claim(const fs_block_grid *grid, fs_cell block, fs_box *tile)
{
    const size_t index =
        fs_box_tile_of(grid->cells, (fs_cell){block.x << grid->shift, block.y << grid->shift});
    if (grid->eras[index] == grid->era)
        return false;
    grid->eras[index] = grid->era;
    *tile = fs_box_tile(grid->cells, index);
    return true;
}

#endif
