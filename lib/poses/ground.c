#include "poses/ground.h"

#include "terrain/cost_field.h"
#include "terrain/line.h"

/* A move that a mask forbids at one cell may still be allowed at another of the block. */
#define FORBIDDEN_FACTOR 100

/* Ground that a radius or a costmap's inflation closes costs this many times the highest grade. */
#define CLOSED_FACTOR 4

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
    FS_TAKE(arena, ground->peaks, fs_box_area(ground->grid.bounds), terrain->graph.per_move);
}

/* What the host's grade and factor make of a move out of a cell. */
static float host_rate(const fs_layers *layers, fs_cell cell, size_t move)
{
    const size_t index = fs_layers_index(layers, cell);
    const float graded =
        1 + (float)layers->graded_weight * (float)layers->cells[index] / FS_MOST_GRADED;
    if (layers->factor_planes == 0)
        return graded;
    const size_t plane = move < layers->factor_planes ? move : 0;
    return graded * layers->factors[plane * fs_box_area(layers->bounds) + index];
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

/* Raise the least rates to the host's means, and return its peak. */
static float keep_host_rates(const fs_terrain *terrain, fs_box box, float rates[FS_MAX_MOVES])
{
    const size_t planes = fs_max(terrain->layers.factor_planes, 1);
    float sums[FS_MAX_MOVES] = {0};
    float peak = 0;
    for (fs_cell cell = {0, box.top}; cell.y < box.bottom; cell.y++)
        for (cell.x = box.left; cell.x < box.right; cell.x++) {
            const bool is_open = fs_is_open(&terrain->graph, fs_node_of(&terrain->graph, cell));
            for (size_t plane = 0; plane < planes; plane++) {
                const float rate = is_open ? host_rate(&terrain->layers, cell, plane) : 1;
                sums[plane] += rate;
                peak = rate > peak ? rate : peak;
            }
        }
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        const float mean = sums[move < planes ? move : 0] / (float)fs_box_area(box);
        rates[move] = mean > 1 && mean > rates[move] ? mean : rates[move];
    }
    return peak > 1 ? peak : 0;
}

static void price_tile(const fs_ground *ground, fs_box tile)
{
    const fs_box blocks = fs_blocks_of(tile, ground->grid.shift);
    for (fs_cell block = {0, blocks.top}; block.y < blocks.bottom; block.y++)
        for (block.x = blocks.left; block.x < blocks.right; block.x++) {
            float *rates =
                ground->rates + fs_index_of_block(&ground->grid, block) * planes_of(ground);
            const fs_box cells = fs_cells_of_block(&ground->grid, block);
            if (ground->terrain->graph.per_move) {
                find_least_rates(ground->terrain, cells, rates);
                ground->peaks[fs_index_of_block(&ground->grid, block)] =
                    keep_host_rates(ground->terrain, cells, rates);
            } else {
                *rates = mean_rate(ground->terrain, cells);
            }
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

/* The least of two moves in the four blocks nearest to a point, or the host's peak there. */
static float least_near(const fs_ground *ground, fs_point at, const size_t moves[2])
{
    const double half = (1 << ground->grid.shift) / 2.0;
    float least = INFINITY;
    float peak = 0;
    for (int corner = 0; corner < 4; corner++) {
        const fs_cell block =
            fs_block_under(&ground->grid, (fs_point){at.x + (corner % 2 ? half : -half),
                                                     at.y + (corner / 2 ? half : -half)});
        const float *rates = rates_of(ground, block);
        const float own_peak = ground->peaks[fs_index_of_block(&ground->grid, block)];
        const float lesser = rates[moves[0]] < rates[moves[1]] ? rates[moves[0]] : rates[moves[1]];
        least = lesser < least ? lesser : least;
        peak = own_peak > peak ? own_peak : peak;
    }
    return peak > least ? peak : least;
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

/* Of the moves into closed cells. A cell counts whole, so that no way of cutting a line saves. */
static double closed_length(const fs_move_graph *graph, fs_point from, fs_point to)
{
    fs_line line =
        fs_line_between(fs_cell_under(from, graph->bounds), fs_cell_under(to, graph->bounds));
    double length = 0;
    while (!fs_same_cell(line.at, line.end)) {
        const size_t move = fs_line_step(&line, FS_MAX_MOVES);
        length += fs_is_open(graph, fs_node_of(graph, line.at)) ? 0 : (double)fs_move_length(move);
    }
    return length;
}

double fs_ground_rate(const fs_ground *ground, fs_point from, fs_point to)
{
    const fs_terrain *terrain = ground->terrain;
    double rate = 1;
    if (is_priced(ground, from, to)) {
        rate = tolerate(ground, from, to, fs_cost_field_along(terrain, from, to).rate);
        *ground->work += 2 + (int64_t)fs_distance(from, to);
    }
    const double closed = closed_length(&terrain->graph, from, to);
    const double dearest = CLOSED_FACTOR * (1 + (double)terrain->layers.graded_weight);
    return closed > 0 ? rate * (1 + (dearest - 1) * closed / fs_distance(from, to)) : rate;
}
