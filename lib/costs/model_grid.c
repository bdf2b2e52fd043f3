#include "costs/model_grid.h"

int32_t fs_block_side(const fs_layers *map, double cell_size)
{
    const double side = map->in_metres ? round(cell_size / map->frame.resolution) : 1;
    return (int32_t)fmin(fmax(side, 1), FS_LARGEST_BLOCK);
}

fs_layers fs_model_grid_over(const fs_layers *map, int32_t side, fs_box blocks)
{
    fs_layers grid = {
        .bounds = {0, 0, blocks.right - blocks.left, blocks.bottom - blocks.top},
        .frame = map->frame,
        .in_metres = map->in_metres,
        .moves = map->moves,
        .corners = map->corners,
        .rows_from_bottom = map->rows_from_bottom,
        .graded_weight = map->graded_weight,
        .channels = map->channels,
    };
    grid.frame.origin =
        fs_frame_position(&map->frame, (fs_point){blocks.left * side, blocks.top * side});
    grid.frame.resolution *= side;
    return grid;
}

void fs_model_grid_lay_out(fs_layers *grid, fs_arena *arena, size_t area)
{
    FS_TAKE(arena, grid->cells, area, 1);
    FS_TAKE(arena, grid->features, grid->channels, area);
}

/* A block's code is that of a wall, or else the least of its cells'. So a wall ranks lowest. */
static uint8_t rank_of_code(uint8_t code)
{
    return (uint8_t)(code - FS_WALL);
}

static void find_least_in_columns(const fs_layers *map, fs_box box, uint8_t *restrict ranks)
{
    memset(ranks, UINT8_MAX, fs_box_width(box));
    for (int32_t y = box.top; y < box.bottom; y++) {
        const uint8_t *cells = map->cells + fs_layers_index(map, (fs_cell){box.left, y});
        for (size_t x = 0; x < fs_box_width(box); x++)
            ranks[x] = rank_of_code(cells[x]) < ranks[x] ? rank_of_code(cells[x]) : ranks[x];
    }
}

/* For a row of blocks, whose cells are `box`. */
static void find_codes(const fs_layers *map, fs_box box, size_t side, uint8_t *codes)
{
    uint8_t ranks[FS_LARGEST_BLOCK];
    find_least_in_columns(map, box, ranks);
    for (size_t x = 0; x < fs_box_width(box);) {
        uint8_t least = UINT8_MAX;
        for (const size_t end = fs_min(x + side, fs_box_width(box)); x < end; x++)
            least = ranks[x] < least ? ranks[x] : least;
        *codes++ = (uint8_t)(least + FS_WALL);
    }
}

static float mean_of_block(const fs_layers *map, const float *plane, fs_box block)
{
    float sum = 0;
    for (fs_cell cell = {0, block.top}; cell.y < block.bottom; cell.y++)
        for (cell.x = block.left; cell.x < block.right; cell.x++)
            sum += plane[fs_layers_index(map, cell)];
    return sum / (float)fs_box_area(block);
}

void fs_model_grid_fill(const fs_layers *grid, fs_cell first, const fs_layers *map, int32_t side,
                        fs_box blocks)
{
    const int32_t at_once = FS_LARGEST_BLOCK / side;
    for (int32_t y = blocks.top; y < blocks.bottom; y++) {
        for (int32_t x = blocks.left; x < blocks.right; x += at_once) {
            const fs_box some = {x, y, fs_min_int(x + at_once, blocks.right), y + 1};
            find_codes(map, fs_box_overlap(map->bounds, fs_cells_under(some, side)), (size_t)side,
                       grid->cells + fs_layers_index(grid, (fs_cell){x - first.x, y - first.y}));
        }
        for (int32_t x = blocks.left; map->channels > 0 && x < blocks.right; x++) {
            const fs_box block =
                fs_box_overlap(map->bounds, fs_cells_under(fs_box_of((fs_cell){x, y}), side));
            const size_t index = fs_layers_index(grid, (fs_cell){x - first.x, y - first.y});
            for (size_t channel = 0; channel < map->channels; channel++)
                grid->features[channel * fs_box_area(grid->bounds) + index] =
                    mean_of_block(map, map->features + channel * fs_box_area(map->bounds), block);
        }
    }
}
