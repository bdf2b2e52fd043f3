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

/* The code of a wall, or else the least of the cells' codes. */
static uint8_t code_of_block(const fs_layers *map, fs_box block)
{
    uint8_t least = FS_WALL;
    uint8_t most = 0;
    for (int32_t y = block.top; y < block.bottom; y++) {
        const uint8_t *cells = map->cells + fs_layers_index(map, (fs_cell){0, y});
        for (int32_t x = block.left; x < block.right; x++) {
            least = cells[x] < least ? cells[x] : least;
            most = cells[x] > most ? cells[x] : most;
        }
    }
    return most == FS_WALL ? FS_WALL : least;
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
    for (int32_t y = blocks.top; y < blocks.bottom; y++)
        for (int32_t x = blocks.left; x < blocks.right; x++) {
            const fs_box block = fs_box_overlap(
                map->bounds, (fs_box){x * side, y * side, (x + 1) * side, (y + 1) * side});
            const size_t index = fs_layers_index(grid, (fs_cell){x - first.x, y - first.y});
            grid->cells[index] = code_of_block(map, block);
            for (size_t channel = 0; channel < map->channels; channel++)
                grid->features[channel * fs_box_area(grid->bounds) + index] =
                    mean_of_block(map, map->features + channel * fs_box_area(map->bounds), block);
        }
}
