#include "costs/pricing.h"

#include "geometry/bilinear.h"

void fs_pricer_lay_out(fs_pricer *pricer, fs_arena *arena, const fs_layers *map, size_t workers)
{
    pricer->side = fs_block_side(map, pricer->network.cell_size);
    pricer->grid = fs_model_grid_over(map, pricer->side, fs_blocks_over(map->bounds, pricer->side));
    if (pricer->side > 1) {
        fs_model_grid_lay_out(&pricer->grid, arena, fs_box_area(pricer->grid.bounds));
        FS_TAKE(arena, pricer->factors, fs_box_area(pricer->grid.bounds), 1);
        fs_region_lay_out(&pricer->unpriced, arena, pricer->grid.bounds);
    }
    FS_TAKE(arena, pricer->memories, workers, 1);
    for (size_t worker = 0; worker < workers; worker++) {
        fs_pricing_memory measured = {0};
        fs_pricing_memory *memory = pricer->memories ? pricer->memories + worker : &measured;
        fs_cost_memory_lay_out(&memory->network, &pricer->network, arena);
        FS_TAKE(arena, memory->tile, 1, 1);
    }
}

int32_t fs_pricer_wall_range(const fs_pricer *pricer, const fs_layers *map)
{
    const int32_t blocks = fs_cost_network_range(&pricer->network, fs_pricer_grid(pricer, map));
    return pricer->side > 1 ? (blocks + 1) * pricer->side + fs_pricer_feature_range(pricer)
                            : blocks;
}

/* A block sees its neighbours, and a cell takes its cost from the blocks around it. */
int32_t fs_pricer_feature_range(const fs_pricer *pricer)
{
    return pricer->side > 1 ? 3 * pricer->side : 1;
}

void fs_pricer_adopt(fs_pricer *pricer, const fs_layers *map, fs_box box)
{
    pricer->grid.frame.origin = map->frame.origin;
    if (pricer->side > 1)
        fs_model_grid_fill(&pricer->grid, (fs_cell){0, 0}, map, pricer->side,
                           fs_blocks_over(box, pricer->side));
}

void fs_pricer_invalidate(fs_pricer *pricer, const fs_region *cells)
{
    for (size_t i = 0; pricer->side > 1 && i < cells->count; i++)
        fs_region_add(&pricer->unpriced,
                      fs_box_grown(fs_blocks_over(fs_region_box(cells, i), pricer->side), 1));
}

/* Turn the tile's cells into factors, which are left in its z. */
static void find_factors(const fs_pricer *pricer, fs_pricing_memory *memory, const fs_layers *grid)
{
    fs_log_costs *tile = memory->tile;
    fs_cost_network_forward(&pricer->network, &pricer->pass, &memory->network, grid, tile);
    fs_log_costs_clamp(tile, fs_cost_network_floor(&pricer->network));
    if (pricer->site) {
        fs_site_add(pricer->site, &grid->frame, tile);
        fs_log_costs_clamp(tile, (real)FS_LEAST_LOG_COST);
    }
    pricer->pass.kernels->exp((real *)tile->z, tile->count * FS_MAX_MOVES);
}

static bool has_ground(const fs_layers *map, fs_box box)
{
    uint8_t least = FS_WALL;
    for (int32_t y = box.top; y < box.bottom && least == FS_WALL; y++) {
        const uint8_t *cells = map->cells + fs_layers_index(map, (fs_cell){box.left, y});
        for (size_t x = 0; x < fs_box_width(box); x++)
            least = cells[x] < least ? cells[x] : least;
    }
    return least < FS_WALL;
}

/* Walls are priced too, since a block that holds a wall may hold open cells as well. */
void fs_pricer_price_blocks(const fs_pricer *pricer, size_t worker, const fs_layers *map,
                            fs_box blocks)
{
    const fs_box served = fs_cells_under(fs_box_grown(blocks, 1), pricer->side);
    if (!has_ground(map, fs_box_overlap(served, map->bounds)))
        return;
    fs_log_costs *tile = pricer->memories[worker].tile;
    tile->box = blocks;
    tile->count = 0;
    for (fs_cell block = {0, blocks.top}; block.y < blocks.bottom; block.y++)
        for (block.x = blocks.left; block.x < blocks.right; block.x++)
            tile->cells[tile->count++] = block;
    find_factors(pricer, pricer->memories + worker, &pricer->grid);
    for (size_t i = 0; i < tile->count; i += fs_box_width(blocks))
        memcpy(pricer->factors + fs_layers_index(&pricer->grid, tile->cells[i]), tile->z + i,
               fs_box_width(blocks) * sizeof *tile->z);
}

static void multiply(real *restrict costs, const real *restrict factors)
{
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        costs[move] *= factors[move];
}

static real blend(real low, real high, real share)
{
    return low + share * (high - low);
}

static void multiply_by_blend(real *restrict costs, const real *restrict low,
                              const real *restrict high, real share)
{
#pragma GCC unroll 1 /* Unrolled first, it would not be vectorised. */
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        costs[move] *= blend(low[move], high[move], share);
}

/* The blocks on either side of a cell's centre, along an axis of `count` blocks. */
static fs_between blocks_around(int32_t cell, int32_t side, int32_t count)
{
    const int32_t halves = fs_max_int(2 * cell + 1 - side, 0);
    const int32_t low = halves / (2 * side);
    return (fs_between){low, fs_min_int(low + 1, count - 1),
                        (real)(halves % (2 * side)) / (real)(2 * side)};
}

/* Bilinearly: between two rows of blocks, and then along the row. */
static void apply_by_blocks(const fs_pricer *pricer, const fs_move_graph *graph, fs_box box)
{
    const fs_box bounds = pricer->grid.bounds;
    const size_t width = fs_box_width(box);
    const fs_box blocks =
        fs_box_overlap(fs_box_grown(fs_blocks_over(box, pricer->side), 1), bounds);
    fs_between columns[FS_TILE];
    for (size_t x = 0; x < width; x++)
        columns[x] = blocks_around(box.left + (int32_t)x, pricer->side, bounds.right);
    for (int32_t y = box.top; y < box.bottom; y++) {
        const fs_between rows = blocks_around(y, pricer->side, bounds.bottom);
        const real *above =
            pricer->factors[fs_layers_index(&pricer->grid, (fs_cell){blocks.left, rows.low})];
        const real *below =
            pricer->factors[fs_layers_index(&pricer->grid, (fs_cell){blocks.left, rows.high})];
        real row[FS_TILE * FS_MAX_MOVES];
        for (size_t i = 0; i < fs_box_width(blocks) * FS_MAX_MOVES; i++)
            row[i] = blend(above[i], below[i], rows.share);
        const size_t first = fs_node_of(graph, (fs_cell){box.left, y});
        for (size_t x = 0; x < width; x++)
            if (fs_is_open(graph, first + x))
                multiply_by_blend(graph->costs + (first + x) * FS_MAX_MOVES,
                                  row + (size_t)(columns[x].low - blocks.left) * FS_MAX_MOVES,
                                  row + (size_t)(columns[x].high - blocks.left) * FS_MAX_MOVES,
                                  columns[x].share);
    }
}

static void apply_by_cells(const fs_pricer *pricer, fs_pricing_memory *memory, const fs_layers *map,
                           const fs_move_graph *graph, fs_box box)
{
    fs_log_costs *tile = memory->tile;
    tile->box = box;
    tile->count = 0;
    for (fs_cell cell = {0, box.top}; cell.y < box.bottom; cell.y++)
        for (cell.x = box.left; cell.x < box.right; cell.x++)
            if (fs_is_open(graph, fs_node_of(graph, cell)))
                tile->cells[tile->count++] = cell;
    if (tile->count > 0)
        find_factors(pricer, memory, map);
    for (size_t i = 0; i < tile->count; i++)
        multiply(graph->costs + fs_node_of(graph, tile->cells[i]) * FS_MAX_MOVES, tile->z[i]);
}

void fs_pricer_apply(const fs_pricer *pricer, size_t worker, const fs_layers *map,
                     const fs_move_graph *graph, fs_box box)
{
    if (pricer->side > 1)
        apply_by_blocks(pricer, graph, box);
    else
        apply_by_cells(pricer, pricer->memories + worker, map, graph, box);
}
