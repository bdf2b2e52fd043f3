#include "costs/pricing.h"

#include "geometry/bilinear.h"

void fs_pricer_lay_out(fs_pricer *pricer, fs_arena *arena, const fs_layers *map)
{
    pricer->side = fs_block_side(map, pricer->network.cell_size);
    pricer->grid = fs_model_grid_over(map, pricer->side, fs_blocks_over(map->bounds, pricer->side));
    if (pricer->side > 1)
        fs_model_grid_lay_out(&pricer->grid, arena, fs_box_area(pricer->grid.bounds));
    fs_cost_memory_lay_out(&pricer->memory, &pricer->network, arena);
    FS_TAKE(arena, pricer->tile, 1, 1);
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
static void find_factors(fs_pricer *pricer, const fs_layers *grid)
{
    fs_log_costs *tile = pricer->tile;
    fs_cost_network_forward(&pricer->network, &pricer->pass, &pricer->memory, grid, tile);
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

/* Every block is priced, walls too, since a block that holds a wall may hold open cells as well. */
static void apply_by_blocks(fs_pricer *pricer, const fs_move_graph *graph, fs_box box)
{
    fs_log_costs *tile = pricer->tile;
    const fs_box blocks =
        fs_box_overlap(fs_box_grown(fs_blocks_over(box, pricer->side), 1), pricer->grid.bounds);
    tile->box = blocks;
    tile->count = 0;
    for (fs_cell block = {0, blocks.top}; block.y < blocks.bottom; block.y++)
        for (block.x = blocks.left; block.x < blocks.right; block.x++)
            tile->cells[tile->count++] = block;
    find_factors(pricer, &pricer->grid);

    for (fs_cell cell = {0, box.top}; cell.y < box.bottom; cell.y++)
        for (cell.x = box.left; cell.x < box.right; cell.x++) {
            const size_t node = fs_node_of(graph, cell);
            if (!fs_is_open(graph, node))
                continue;
            const fs_bilinear around = fs_bilinear_at(
                (fs_point){(cell.x + 0.5) / pricer->side, (cell.y + 0.5) / pricer->side}, blocks);
            real factors[FS_MAX_MOVES] = {0};
            for (size_t corner = 0; corner < 4; corner++) {
                const fs_cell block = around.cells[corner];
                const real *known = tile->z[(size_t)(block.y - blocks.top) * fs_box_width(blocks) +
                                            (size_t)(block.x - blocks.left)];
                for (size_t move = 0; move < FS_MAX_MOVES; move++)
                    factors[move] += around.weights[corner] * known[move];
            }
            multiply(graph->costs + node * FS_MAX_MOVES, factors);
        }
}

void fs_pricer_apply(fs_pricer *pricer, const fs_layers *map, const fs_move_graph *graph,
                     fs_box box)
{
    fs_log_costs *tile = pricer->tile;
    list_open_cells(tile, graph, box);
    if (tile->count == 0)
        return;
    if (pricer->side > 1) {
        apply_by_blocks(pricer, graph, box);
        return;
    }
    find_factors(pricer, map);
    for (size_t i = 0; i < tile->count; i++)
        multiply(graph->costs + fs_node_of(graph, tile->cells[i]) * FS_MAX_MOVES, tile->z[i]);
}
