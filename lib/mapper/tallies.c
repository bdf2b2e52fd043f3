#include "mapper/tallies.h"

#include "base/invariant.h"

void fs_cell_tallies_lay_out(fs_cell_tallies *tallies, fs_arena *arena,
                             const fs_occupancy_shape *shape)
{
    const size_t corners = fs_blocks_across(shape) + 1;
    FS_TAKE(arena, tallies->sums, corners, corners);
}

/* Bit i of `kinds` becomes byte i, so that one addition counts a cell under all of its kinds. */
static uint64_t bytes_of(unsigned kinds)
{
    const uint64_t ones = 0x0101010101010101;
    return ((kinds * ones & 0x8040201008040201) + 0x7F * ones) >> 7 & ones;
}

static void add_block(const fs_occupancy_grid *grid, fs_cell block, fs_inspection inspection,
                      fs_cell_tally *tally)
{
    const fs_box box = fs_block_cells(grid, block);
    FS_ASSERT(fs_box_area(box) <= UINT8_MAX);
    uint64_t counts = 0;
    for (int32_t y = box.top; y < box.bottom; y++) {
        const fs_occupancy_cell *row = fs_occupancy_at(grid, (fs_cell){box.left, y});
        for (size_t x = 0; x < fs_box_width(box); x++)
            if (row[x].bits)
                counts += bytes_of(fs_kinds_of(&row[x], inspection));
    }
    if (counts == 0)
        return;
    for (size_t i = 0; i < FS_TALLY_KINDS; i++)
        tally->of[i] += (uint8_t)(counts >> 8 * i);
}

void fs_cell_tallies_count(fs_cell_tallies *tallies, const fs_occupancy_grid *grid,
                           const fs_block_graph *graph, fs_inspection inspection)
{
    const fs_box blocks = tallies->blocks = graph->blocks;
    memset(tallies->sums, 0, (fs_box_width(blocks) + 1) * sizeof *tallies->sums);
    for (fs_cell block = {0, blocks.top}; block.y < blocks.bottom; block.y++) {
        fs_cell_tally row = {{0}};
        *fs_tally_corner(tallies, blocks.left, block.y + 1) = row;
        for (block.x = blocks.left; block.x < blocks.right; block.x++) {
            add_block(grid, block, inspection, &row);
            const fs_cell_tally *above = fs_tally_corner(tallies, block.x + 1, block.y);
            fs_cell_tally *sums = fs_tally_corner(tallies, block.x + 1, block.y + 1);
            for (size_t i = 0; i < FS_TALLY_KINDS; i++)
                sums->of[i] = above->of[i] + row.of[i];
        }
    }
}
