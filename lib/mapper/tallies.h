/* How many cells of each kind lie in any box of blocks, from a summed-area table. */
#ifndef FS_MAPPER_TALLIES_H
#define FS_MAPPER_TALLIES_H

#include "mapper/block_graph.h"

/*
 * The kinds of cell. A cell is unviewed until the camera has had it within the detector's range. It
 * is then glimpsed, until the camera has had it within FS_THOROUGH_SHARE of that range.
 */
enum {
    FS_TALLY_FRONTIER,
    FS_TALLY_UNVIEWED,
    FS_TALLY_UNVIEWED_EDGE,
    FS_TALLY_GLIMPSED,
    FS_TALLY_GLIMPSED_EDGE,
    FS_TALLY_OPEN,
    FS_TALLY_BLOCKED,
    FS_TALLY_WALKED,
    FS_TALLY_KINDS
};

#define FS_THOROUGH_SHARE 0.55

/* The least closeness at which a cell counts as glimpsed, and as inspected. */
typedef struct fs_inspection {
    uint8_t glimpsed, inspected;
} fs_inspection;

/* For a detector that finds the target within `range` cells, which may be infinite. */
static inline fs_inspection fs_inspection_for(const fs_occupancy_shape *shape, double range)
{
    return (fs_inspection){fs_closeness(shape, range),
                           fs_closeness(shape, FS_THOROUGH_SHARE * range)};
}

/* A bit for each kind that the cell is of. */
static inline unsigned fs_kinds_of(const fs_occupancy_cell *cell, fs_inspection inspection)
{
    if (!(cell->bits & FS_OPEN))
        return cell->bits & FS_BLOCKED ? 1U << FS_TALLY_BLOCKED : 0;
    unsigned kinds = 1U << FS_TALLY_OPEN | (cell->faced ? 1U << FS_TALLY_WALKED : 0);
    if (cell->bits & FS_DISMISSED)
        return kinds;
    const unsigned with_edge =
        cell->bits & FS_EDGE ? 3 : 1; /* An edge's kind follows the floor's. */
    if (cell->closeness < inspection.inspected)
        kinds |= with_edge << (cell->closeness < inspection.glimpsed ? FS_TALLY_UNVIEWED
                                                                     : FS_TALLY_GLIMPSED);
    return kinds | (cell->bits & FS_FRONTIER ? 1U << FS_TALLY_FRONTIER : 0);
}

typedef struct fs_cell_tally {
    int32_t of[FS_TALLY_KINDS];
} fs_cell_tally;

typedef struct fs_cell_tallies {
    fs_box blocks;
    fs_cell_tally *sums; /* At each corner of a block: the cells above it and to its left. */
} fs_cell_tallies;

void fs_cell_tallies_lay_out(fs_cell_tallies *tallies, fs_arena *arena,
                             const fs_occupancy_shape *shape);

/* Count the cells in the blocks of `graph`. */
void fs_cell_tallies_count(fs_cell_tallies *tallies, const fs_occupancy_grid *grid,
                           const fs_block_graph *graph, fs_inspection inspection);

static inline fs_cell_tally *fs_tally_corner(const fs_cell_tallies *tallies, int32_t x, int32_t y)
{
    const fs_box blocks = tallies->blocks;
    return &tallies->sums[(size_t)(y - blocks.top) * (fs_box_width(blocks) + 1) +
                          (size_t)(x - blocks.left)];
}

/* `box` is in blocks, and overlaps those that were counted. */
static inline fs_cell_tally fs_tally_in(const fs_cell_tallies *tallies, fs_box box)
{
    box = fs_box_overlap(box, tallies->blocks);
    const fs_cell_tally *corners[4] = {fs_tally_corner(tallies, box.left, box.top),
                                       fs_tally_corner(tallies, box.right, box.top),
                                       fs_tally_corner(tallies, box.left, box.bottom),
                                       fs_tally_corner(tallies, box.right, box.bottom)};
    fs_cell_tally t;
    for (size_t i = 0; i < FS_TALLY_KINDS; i++)
        t.of[i] = corners[0]->of[i] - corners[1]->of[i] - corners[2]->of[i] + corners[3]->of[i];
    return t;
}

/* Most blocks have none, so this is worth asking first. */
static inline bool fs_has_open_cell(const fs_cell_tallies *tallies, fs_cell block)
{
    const fs_cell_tally *top = fs_tally_corner(tallies, block.x, block.y);
    const fs_cell_tally *bottom = fs_tally_corner(tallies, block.x, block.y + 1);
    return bottom[1].of[FS_TALLY_OPEN] - bottom[0].of[FS_TALLY_OPEN] >
           top[1].of[FS_TALLY_OPEN] - top[0].of[FS_TALLY_OPEN];
}

#endif
