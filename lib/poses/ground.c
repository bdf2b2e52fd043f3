#include "poses/ground.h"

#include "terrain/cost_field.h"

/* A move that a mask forbids at one cell may still be allowed at another of the block. */
#define FORBIDDEN_FACTOR 100

enum {
    CELLS_AN_UPDATE = 8
};

static size_t planes_of(const fs_ground *ground)
{
    return ground->terrain->graph.per_move ? FS_MAX_MOVES : 1;
}

void fs_ground_lay_out(fs_ground *ground, fs_arena *arena, const fs_terrain *terrain, int32_t shift,
                       int64_t *work)
{
    ground->terrain = terrain;
    ground->work = work;
    fs_block_grid_lay_out(&ground->grid, arena, terrain->layers.bounds, shift);
    FS_TAKE(arena, ground->rates, fs_box_area(ground->grid.bounds), planes_of(ground));
}

static float mean_rate(const fs_terrain *terrain, fs_box box)
{
    real sum = 0;
    real count = 0;
    for (int32_t y = box.top; y < box.bottom; y++) {
        const size_t first = fs_node_of(&terrain->graph, (fs_cell){box.left, y});
        for (size_t node = first; node < first + fs_box_width(box); node++)
            if (fs_is_open(&terrain->graph, node)) {
                sum += terrain->graph.costs[node];
                count++;
            }
    }
    return count > 0 ? (float)(sum / count) : (float)terrain->rates.whole.usual;
}

/* A move that arrives nowhere in the block takes the rate of the dearest that does. */
static void find_least_rates(const fs_terrain *terrain, fs_box box, float rates[FS_MAX_MOVES])
{
    const fs_move_graph *graph = &terrain->graph;
    real least[FS_MAX_MOVES];
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        least[move] = (real)INFINITY;
    for (int32_t y = box.top; y < box.bottom; y++) {
        const size_t first = fs_node_of(graph, (fs_cell){box.left, y});
        for (size_t node = first; node < first + fs_box_width(box); node++) {
            const real *costs = graph->costs + node * FS_MAX_MOVES;
            for (size_t move = 0; fs_is_open(graph, node) && move < FS_MAX_MOVES; move++)
                least[move] = costs[move] < least[move] ? costs[move] : least[move];
        }
    }
    float dearest = (float)terrain->rates.whole.usual;
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        rates[move] = (float)(least[move] / fs_move_length(move));
        dearest = isfinite(rates[move]) && rates[move] > dearest ? rates[move] : dearest;
    }
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        rates[move] = isinf(rates[move]) ? dearest : rates[move];
}

static void price_tile(const fs_ground *ground, fs_box tile)
{
    const fs_box blocks = fs_blocks_of(tile, ground->grid.shift);
    for (fs_cell block = {0, blocks.top}; block.y < blocks.bottom; block.y++)
        for (block.x = blocks.left; block.x < blocks.right; block.x++) {
            float *rates =
                ground->rates + fs_index_of_block(&ground->grid, block) * planes_of(ground);
            const fs_box cells = fs_cells_of_block(&ground->grid, block);
            if (ground->terrain->graph.per_move)
                find_least_rates(ground->terrain, cells, rates);
            else
                *rates = mean_rate(ground->terrain, cells);
        }
    *ground->work += (int64_t)fs_box_area(tile) / CELLS_AN_UPDATE;
}

static const float *rates_of(const fs_ground *ground, fs_cell block)
{
    fs_box tile;
    if (fs_block_grid_claim(&ground->grid, block, &tile))
        price_tile(ground, tile);
    return ground->rates + fs_index_of_block(&ground->grid, block) * planes_of(ground);
}

void fs_ground_block_rates(const fs_ground *ground, fs_cell block, float rates[FS_MAX_MOVES])
{
    const fs_layers *layers = &ground->terrain->layers;
    const float *kept = ground->terrain->rates.whole.is_uneven ? rates_of(ground, block) : NULL;
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        rates[move] = kept ? kept[move & (planes_of(ground) - 1)] : 1;
    if (!layers->allowed)
        return;
    const fs_box cells = fs_cells_of_block(&ground->grid, block);
    const fs_cell middle = {(cells.left + cells.right) / 2, (cells.top + cells.bottom) / 2};
    for (size_t move = 0; move < layers->moves; move++)
        rates[move] *=
            layers->allowed[fs_layers_index(layers, middle)] >> move & 1 ? 1 : FORBIDDEN_FACTOR;
}

/* Of the four blocks nearest to a point, and of two moves. */
static float least_near(const fs_ground *ground, fs_point at, const size_t moves[2])
{
    const double half = (1 << ground->grid.shift) / 2.0;
    float least = INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        const fs_point near = {at.x + (corner % 2 ? half : -half),
                               at.y + (corner / 2 ? half : -half)};
        const float *rates = rates_of(ground, fs_block_under(&ground->grid, near));
        const float lesser = rates[moves[0]] < rates[moves[1]] ? rates[moves[0]] : rates[moves[1]];
        least = lesser < least ? lesser : least;
    }
    return least;
}

static double tolerate(const fs_ground *ground, fs_point from, fs_point to, double rate)
{
    if (!ground->terrain->graph.per_move)
        return rate;
    const fs_cell none = {0, 0};
    const fs_cell slant = {to.x < from.x ? -1 : 1, to.y < from.y ? -1 : 1};
    const bool is_level = fabs(to.x - from.x) > fabs(to.y - from.y);
    const size_t moves[2] = {
        fs_move_between(none, slant),
        fs_move_between(none, is_level ? (fs_cell){slant.x, 0} : (fs_cell){0, slant.y})};
    const double least = (double)(least_near(ground, fs_point_between(from, to, 0.25), moves) +
                                  least_near(ground, fs_point_between(from, to, 0.75), moves)) /
                         2;
    return rate > least ? least * (1 + log(rate / least)) : rate;
}

static bool is_priced(const fs_ground *ground, fs_point from, fs_point to)
{
    return ground->terrain->rates.whole.is_uneven && (from.x != to.x || from.y != to.y);
}

double fs_ground_estimate(const fs_ground *ground, fs_point from, fs_point to)
{
    if (!is_priced(ground, from, to))
        return 1;
    const double cost = fs_cost_field_estimate(&ground->terrain->graph, from, to, 2);
    return isinf(cost) ? fs_ground_rate(ground, from, to)
                       : tolerate(ground, from, to, cost / fs_distance(from, to));
}

/* Ground that the terrain's radius or a costmap's inflation closes has no cost, and is dearest. */
double fs_ground_rate(const fs_ground *ground, fs_point from, fs_point to)
{
    const fs_move_graph *graph = &ground->terrain->graph;
    double rate = 1;
    if (is_priced(ground, from, to)) {
        rate = tolerate(ground, from, to, fs_cost_field_along(ground->terrain, from, to).rate);
        *ground->work += 2 + (int64_t)fs_distance(from, to);
    }
    const bool is_open = fs_is_open(graph, fs_node_of(graph, fs_cell_under(to, graph->bounds)));
    return is_open ? rate : rate * (2 + (double)ground->terrain->layers.graded_weight);
}
