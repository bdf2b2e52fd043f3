#include "terrain/rates.h"

/* Stands in for the least rate where nothing can move. */
#define MOST_LEAST_RATE 1e6

static const fs_rate_bounds no_moves = {.least = MOST_LEAST_RATE, .usual = MOST_LEAST_RATE};

void fs_rates_lay_out(fs_rates *rates, fs_arena *arena, fs_box bounds)
{
    rates->whole = no_moves;
    if (FS_TAKE(arena, rates->tiles, fs_box_tile_count(bounds), 1))
        for (size_t i = 0; i < fs_box_tile_count(bounds); i++)
            rates->tiles[i] = no_moves;
}

static double lesser(double a, double b)
{
    return a < b ? a : b;
}

static void widen(fs_rate_bounds *bounds, const fs_rate_bounds *by)
{
    bounds->least = lesser(bounds->least, by->least);
    bounds->usual = lesser(bounds->usual, by->usual);
    bounds->discounts += by->discounts;
    bounds->discounted = fs_box_union(bounds->discounted, by->discounted);
    bounds->is_uneven |= by->is_uneven;
}

static bool is_uneven(const fs_move_graph *graph, fs_box tile)
{
    int32_t odd = graph->per_move;
    for (int32_t y = tile.top; y < tile.bottom && !odd; y++) {
        const real *rates = graph->costs + fs_node_of(graph, (fs_cell){tile.left, y});
        for (size_t x = 0; x < fs_box_width(tile); x++)
            odd |= (rates[x] != 1) & (rates[x] < (real)INFINITY);
    }
    return odd;
}

static bool has_discount(const fs_layers *layers, fs_box box)
{
    int32_t any = 0;
    for (size_t plane = 0; plane < layers->factor_planes; plane++)
        for (int32_t y = box.top; y < box.bottom; y++) {
            const float *factors = layers->factors + plane * fs_box_area(layers->bounds) +
                                   fs_layers_index(layers, (fs_cell){box.left, y});
            for (size_t x = 0; x < fs_box_width(box); x++)
                any |= factors[x] < 1;
        }
    return any;
}

static float factor_into(const fs_layers *layers, fs_cell cell, size_t move)
{
    if (layers->factor_planes == 1)
        return layers->factors[fs_layers_index(layers, cell)];
    return layers->factors[move * fs_box_area(layers->bounds) +
                           fs_layers_index(layers, fs_cell_before(cell, move))];
}

static void set_discounts_apart(fs_rate_bounds *bounds, const fs_move_graph *graph,
                                const fs_layers *layers, fs_box tile)
{
    const size_t moves = graph->per_move ? graph->moves : 1;
    bounds->usual = MOST_LEAST_RATE;
    for (fs_cell cell = {0, tile.top}; cell.y < tile.bottom; cell.y++)
        for (cell.x = tile.left; cell.x < tile.right; cell.x++) {
            const real *costs =
                graph->costs + fs_node_of(graph, cell) * (graph->per_move ? FS_MAX_MOVES : 1);
            bool is_discounted = false;
            for (size_t move = 0; move < moves; move++) {
                /* After a move of the origin, a cost may be left for a move from off the map. */
                if (isinf(costs[move]) ||
                    (graph->per_move &&
                     !fs_box_contains(layers->bounds, fs_cell_before(cell, move))))
                    continue;
                if (factor_into(layers, cell, move) < 1)
                    is_discounted = true;
                else
                    bounds->usual =
                        lesser(bounds->usual, (double)(costs[move] / fs_move_length(move)));
            }
            bounds->discounts += is_discounted;
            if (is_discounted)
                bounds->discounted = fs_box_union(bounds->discounted, fs_box_of(cell));
        }
}

fs_rate_bounds fs_rates_measure(const fs_move_graph *graph, const fs_layers *layers, size_t tile)
{
    const fs_box box = fs_box_tile(graph->bounds, tile);
    fs_rate_bounds now = {.least = lesser(fs_move_graph_least_rate(graph, box), MOST_LEAST_RATE),
                          .is_uneven = is_uneven(graph, box)};
    now.usual = now.least;
    if (has_discount(layers, fs_box_overlap(fs_box_grown(box, 1), layers->bounds)))
        set_discounts_apart(&now, graph, layers, box);
    return now;
}

void fs_rates_set(fs_rates *rates, size_t tile, const fs_rate_bounds *now)
{
    const fs_rate_bounds before = rates->tiles[tile];
    rates->is_loose |= (before.least <= rates->whole.least && now->least > before.least) ||
                       (before.usual <= rates->whole.usual && now->usual > before.usual) ||
                       before.discounts > 0 || (before.is_uneven && !now->is_uneven);
    rates->tiles[tile] = *now;
    widen(&rates->whole, now);
}

void fs_rates_tighten(fs_rates *rates, fs_box bounds)
{
    if (!rates->is_loose)
        return;
    rates->whole = no_moves;
    for (size_t i = 0; i < fs_box_tile_count(bounds); i++)
        widen(&rates->whole, rates->tiles + i);
    rates->is_loose = false;
}
