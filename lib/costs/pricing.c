#include "costs/pricing.h"

#include "geometry/bilinear.h"

void fs_pricer_lay_out(fs_pricer *pricer, fs_arena *arena, const fs_layers *map, size_t workers)
{
    pricer->side = fs_block_side(map, pricer->network.cell_size);
    pricer->grid = fs_model_grid_over(map, pricer->side, fs_blocks_over(map->bounds, pricer->side));
    if (pricer->side > 1)
        fs_model_grid_lay_out(&pricer->grid, arena, fs_box_area(pricer->grid.bounds));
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

static void multiply(real *restrict costs, const real *restrict factors)
{
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        costs[move] *= factors[move];
}

/* List the open cells of `box` in the tile. */
static void list_open_cells(fs_log_costs *tile, const fs_move_graph *graph, fs_box box)
{
    tile->box = box;
    tile->count = 0;
    for (fs_cell cell = {0, box.top}; cell.y < box.bottom; cell.y++)
        for (cell.x = box.left; cell.x < box.right; cell.x++)
            if (fs_is_open(graph, fs_node_of(graph, cell)))
                tile->cells[tile->count++] = cell;
}

static inline void multiply_by_blend(real *restrict costs, const fs_log_costs *blocks,
                                     fs_bilinear around)
{
    real factors[FS_MAX_MOVES] = {0};
#pragma GCC unroll 4
    for (size_t corner = 0; corner < 4; corner++) {
        const fs_cell block = around.cells[corner];
        const real *known =
            blocks->z[(size_t)(block.y - blocks->box.top) * fs_box_width(blocks->box) +
                      (size_t)(block.x - blocks->box.left)];
        for (size_t move = 0; move < FS_MAX_MOVES; move++)
            factors[move] += around.weights[corner] * known[move];
    }
    multiply(costs, factors);
}

/* Every block is priced, walls too, since a block that holds a wall may hold open cells as well. */
static void apply_by_blocks(const fs_pricer *pricer, fs_pricing_memory *memory,
                            const fs_move_graph *graph, fs_box box)
{
    fs_log_costs *tile = memory->tile;
    const fs_box blocks =
        fs_box_overlap(fs_box_grown(fs_blocks_over(box, pricer->side), 1), pricer->grid.bounds);
    tile->box = blocks;
    tile->count = 0;
    for (fs_cell block = {0, blocks.top}; block.y < blocks.bottom; block.y++)
        for (block.x = blocks.left; block.x < blocks.right; block.x++)
            tile->cells[tile->count++] = block;
    find_factors(pricer, memory, &pricer->grid);

    fs_between columns[FS_TILE];
    for (int32_t x = box.left; x < box.right; x++)
        columns[x - box.left] = fs_between_at((x + 0.5) / pricer->side, blocks.left, blocks.right);
    for (int32_t y = box.top; y < box.bottom; y++) {
        const fs_between rows = fs_between_at((y + 0.5) / pricer->side, blocks.top, blocks.bottom);
        const size_t first = fs_node_of(graph, (fs_cell){box.left, y});
        for (size_t x = 0; x < fs_box_width(box); x++)
            if (fs_is_open(graph, first + x))
                multiply_by_blend(graph->costs + (first + x) * FS_MAX_MOVES, tile,
                                  fs_bilinear_of(columns[x], rows));
    }
}

void fs_pricer_apply(const fs_pricer *pricer, size_t worker, const fs_layers *map,
                     const fs_move_graph *graph, fs_box box)
{
    fs_pricing_memory *memory = pricer->memories + worker;
    fs_log_costs *tile = memory->tile;
    list_open_cells(tile, graph, box);
    if (tile->count == 0)
        return;
    if (pricer->side > 1) {
        apply_by_blocks(pricer, memory, graph, box);
        return;
    }
    find_factors(pricer, memory, map);
    for (size_t i = 0; i < tile->count; i++)
        multiply(graph->costs + fs_node_of(graph, tile->cells[i]) * FS_MAX_MOVES, tile->z[i]);
}
