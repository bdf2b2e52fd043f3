#include "train/planner/inverse_rl_loss.h"

#include "geometry/bilinear.h"
#include "geometry/polyline.h"

enum {
    MOST_SPAN = 512,
    MARGIN = 24 /* Cells around a trip in which a better route may lie. */
};

/*
 * As shares of what one cell of the trip costs. Costs grow steeper to offset the temperature, and
 * on other maps a steep look makes needless detours, so the look is learned colder.
 */
#define SITE_TEMPERATURE 0.25
#define LOOK_TEMPERATURE 0.15

/* Routes are sought in an ellipse about the trip's ends, this much larger than the trip needs. */
#define DETOUR_SHARE 1.08
#define DETOUR_CELLS 10.0

/* Costs have no scale of their own. These hold the cheapest ground that trips use near z = 0. */
#define ANCHOR_BELOW 1.0
#define ANCHOR_ABOVE 0.03

/*
 * A trip is left out if it runs through walls for more than this share, or is a shortcut through
 * one.
 */
#define LEAST_LEGAL_SHARE 0.7
#define MOST_DETOUR 1.15

void fs_irl_loss_lay_out(fs_irl_loss *irl, fs_arena *arena, const fs_cost_network *network,
                         size_t window, bool needs_blocks)
{
    irl->span = (int32_t)fs_min(FS_SPAN_A_WINDOW * window, MOST_SPAN);
    const size_t side = (size_t)irl->span + 2 * (size_t)MARGIN + 1;
    fs_cost_memory_lay_out(&irl->memory, network, arena);
    FS_TAKE(arena, irl->tile, 1, 1);
    if (needs_blocks) {
        const size_t seen = side + 2 * (size_t)fs_cost_network_most_range(network) + 2;
        irl->blocks.channels = network->channels;
        fs_model_grid_lay_out(&irl->blocks, arena, seen * seen);
    }
    fs_move_graph_lay_out(&irl->graph, arena, side, side, true, 0);
    fs_soft_values_lay_out(&irl->soft, arena, &irl->graph);
    FS_TAKE(arena, irl->look, irl->graph.node_count, FS_MAX_MOVES);
    FS_TAKE(arena, irl->d_z, irl->graph.node_count, FS_MAX_MOVES);
}

/* A trip that fits the graph, on a model grid. */
typedef struct piece {
    fs_layers grid;
    const fs_point *points;
    size_t count;
    fs_cell shift; /* From the grid's cells to the points'. */
    fs_point start, goal;
    double ellipse; /* The greatest sum of a cell's distances to those two. */
} piece;

static fs_point point_of(const piece *p, size_t index)
{
    return (fs_point){p->points[index].x - p->shift.x, p->points[index].y - p->shift.y};
}

static double way_through(const piece *p, fs_point point)
{
    return fs_distance(p->start, point) + fs_distance(point, p->goal);
}

static void bar_cell(const fs_move_graph *graph, size_t node)
{
    graph->zones[node] = FS_WALL_ZONE;
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        graph->costs[node * FS_MAX_MOVES + move] = (real)INFINITY;
}

/* List the box's open cells that lie in the ellipse, and bar the others. */
static void list_cells(const fs_irl_loss *irl, const piece *p, fs_box box)
{
    const fs_move_graph *graph = &irl->graph;
    fs_log_costs *tile = irl->tile;
    const fs_point middle = {(box.left + box.right) / 2.0, (box.top + box.bottom) / 2.0};
    const bool is_near =
        way_through(p, middle) - fs_distance(middle, (fs_point){box.left, box.top}) * 2 <
        p->ellipse;
    if (is_near)
        fs_move_graph_prepare(graph, &p->grid, NULL, box);
    tile->box = box;
    tile->count = 0;
    for (fs_cell cell = {0, box.top}; cell.y < box.bottom; cell.y++)
        for (cell.x = box.left; cell.x < box.right; cell.x++) {
            const size_t node = fs_node_of(graph, cell);
            if (is_near && fs_is_open(graph, node) &&
                way_through(p, fs_centre_of(cell)) <= p->ellipse) {
                tile->cells[tile->count++] = cell;
                fs_zero(irl->d_z + node * FS_MAX_MOVES, FS_MAX_MOVES);
            } else {
                bar_cell(graph, node);
            }
        }
}

/* Returns the least rate among the tile's cells. */
static double price_tile(fs_irl_loss *irl, const piece *p)
{
    fs_log_costs *tile = irl->tile;
    if (irl->network.hidden > 0)
        fs_cost_network_forward(&irl->network, &irl->pass, &irl->memory, &p->grid, tile);
    else
        fs_zero((real *)tile->z, tile->count * FS_MAX_MOVES);
    for (size_t i = 0; irl->pass.gradient && i < tile->count; i++)
        fs_copy(irl->look + fs_node_of(&irl->graph, tile->cells[i]) * FS_MAX_MOVES, tile->z[i],
                FS_MAX_MOVES);
    if (irl->site) {
        fs_log_costs_clamp(tile, fs_cost_network_floor(&irl->network));
        fs_site_add(irl->site, &p->grid.frame, tile);
    }
    fs_log_costs_clamp(tile, (real)FS_LEAST_LOG_COST);
    irl->pass.kernels->exp((real *)tile->z, tile->count * FS_MAX_MOVES);
    for (size_t i = 0; i < tile->count; i++) {
        real *costs = irl->graph.costs + fs_node_of(&irl->graph, tile->cells[i]) * FS_MAX_MOVES;
        for (size_t move = 0; move < FS_MAX_MOVES; move++)
            costs[move] *= tile->z[i][move];
    }
    return fs_move_graph_least_rate(&irl->graph, tile->box);
}

/* Returns the least rate. */
static double price_ground(fs_irl_loss *irl, const piece *p, fs_box box)
{
    fs_move_graph_place(&irl->graph, &p->grid, box);
    double least_rate = 1;
    for (size_t i = 0; i < fs_box_tile_count(box); i++) {
        list_cells(irl, p, fs_box_tile(box, i));
        if (irl->tile->count > 0)
            least_rate = fmin(least_rate, price_tile(irl, p));
    }
    return least_rate;
}

/* What is done with each of the graph's moves that a trip's line is made of. */
typedef struct line_sums {
    double cost, length, anchor_loss;
    real d_cost;   /* If not 0, this times each cost is added to the gradient... */
    real d_anchor; /* ...and this times the anchor's gradient. */
} line_sums;

static void add_edge(const fs_irl_loss *irl, size_t node, size_t move, real times, line_sums *sums)
{
    const size_t edge = node * FS_MAX_MOVES + move;
    const real cost = times * irl->graph.costs[edge];
    if (times <= 0 || !isfinite(cost))
        return;
    const real length = times * fs_move_length(move);
    sums->cost += (double)cost;
    sums->length += (double)length;
    irl->d_z[edge] += sums->d_cost * cost;
    if (sums->d_anchor == 0)
        return;
    const real z = irl->look[edge];
    const real pull = sums->d_anchor * length * (real)(z < 0 ? ANCHOR_BELOW : ANCHOR_ABOVE) * z;
    sums->anchor_loss += (double)(pull * z);
    irl->d_z[edge] += 2 * pull;
}

/*
 * A leg at any angle is so many straight moves and so many diagonal ones, shortened to its length.
 */
static void add_leg(const fs_irl_loss *irl, fs_point from, fs_point to, line_sums *sums)
{
    const fs_move_graph *graph = &irl->graph;
    const double across = fabs(to.x - from.x);
    const double down = fabs(to.y - from.y);
    const fs_cell sign = {to.x < from.x ? -1 : 1, to.y < from.y ? -1 : 1};
    const bool has_diagonals = graph->moves == FS_MAX_MOVES;
    const double diagonals = has_diagonals ? fmin(across, down) : 0;
    const double counts[3] = {across - diagonals, down - diagonals, diagonals};
    const fs_cell steps[3] = {{sign.x, 0}, {0, sign.y}, sign};
    const double shortening =
        irl->soft.has_knights_moves && across + down > 0
            ? fs_distance(from, to) / (across + down - (2 - sqrt(2)) * diagonals)
            : 1;
    for (size_t i = 0; i < 3; i++) {
        /* A move's cost is kept in the cell where it ends. */
        const fs_point end = {(from.x + to.x + steps[i].x) / 2, (from.y + to.y + steps[i].y) / 2};
        const fs_bilinear around = fs_bilinear_at(end, graph->bounds);
        for (size_t corner = 0; corner < 4 && counts[i] > 0; corner++)
            add_edge(irl, fs_node_of(graph, around.cells[corner]),
                     fs_move_between((fs_cell){0, 0}, steps[i]),
                     around.weights[corner] * (real)(counts[i] * shortening), sums);
    }
}

/* The line runs between the centres of the cells that the plan runs between. */
static line_sums sum_line(const fs_irl_loss *irl, const piece *p, real d_cost, real d_anchor)
{
    line_sums sums = {.d_cost = d_cost, .d_anchor = d_anchor};
    for (size_t i = 1; i < p->count; i++)
        add_leg(irl, i == 1 ? p->start : point_of(p, i - 1),
                i + 1 == p->count ? p->goal : point_of(p, i), &sums);
    return sums;
}

/* Press the cost of each move into some cells upward. Only trips hold it down. */
static void apply_caution(fs_irl_loss *irl, size_t cells)
{
    const fs_move_graph *graph = &irl->graph;
    const double pressure = irl->caution / graph->moves;
    for (size_t i = 0; i < cells; i++) {
        const int32_t x = (int32_t)fs_random_below(&irl->random, fs_box_width(graph->bounds));
        const int32_t y = (int32_t)fs_random_below(&irl->random, fs_box_height(graph->bounds));
        const size_t node =
            fs_node_of(graph, (fs_cell){graph->bounds.left + x, graph->bounds.top + y});
        for (size_t edge = node * FS_MAX_MOVES; edge < (node + 1) * FS_MAX_MOVES; edge++)
            if (isfinite(graph->costs[edge])) {
                irl->totals.loss += pressure * (double)((real)FS_MOST_LOG_COST - irl->look[edge]);
                irl->d_z[edge] -= (real)pressure;
            }
    }
}

/* Put the gradient of the box's cells that have one into the tile. */
static void gather_gradient(const fs_irl_loss *irl, fs_box box)
{
    fs_log_costs *tile = irl->tile;
    tile->box = box;
    tile->count = 0;
    for (fs_cell cell = {0, box.top}; cell.y < box.bottom; cell.y++)
        for (cell.x = box.left; cell.x < box.right; cell.x++) {
            const size_t node = fs_node_of(&irl->graph, cell);
            bool any = false;
            for (size_t move = 0; move < FS_MAX_MOVES && fs_is_open(&irl->graph, node); move++)
                any |= irl->d_z[node * FS_MAX_MOVES + move] != 0;
            if (!any)
                continue;
            fs_copy(tile->z[tile->count], irl->d_z + node * FS_MAX_MOVES, FS_MAX_MOVES);
            tile->cells[tile->count++] = cell;
        }
}

/* Where z is clamped, only a gradient that would bring it back is passed on. */
static void learn_look(fs_irl_loss *irl, const piece *p)
{
    fs_log_costs *tile = irl->tile;
    for (size_t i = 0; i < tile->count; i++) {
        const real *z = irl->look + fs_node_of(&irl->graph, tile->cells[i]) * FS_MAX_MOVES;
        for (size_t move = 0; move < FS_MAX_MOVES; move++) {
            real *d_z = &tile->z[i][move];
            if (*d_z < 0 ? z[move] > (real)FS_MOST_LOG_COST : z[move] < (real)FS_LEAST_LOG_COST)
                *d_z = 0;
        }
    }
    fs_cost_network_backward(&irl->network, &irl->pass, &irl->memory, &p->grid, tile);
}

static void learn_site(const fs_irl_loss *irl, const piece *p)
{
    const fs_log_costs *tile = irl->tile;
    real harmonics[FS_HARMONICS][FS_MAX_MOVES];
    fs_site_harmonics(irl->site, &p->grid.frame, harmonics);
    for (size_t i = 0; i < tile->count; i++) {
        real *d_fields = irl->d_site + fs_layers_index(&p->grid, tile->cells[i]) * FS_HARMONICS;
        for (size_t term = 0; term < FS_HARMONICS; term++)
            for (size_t move = 0; move < FS_MAX_MOVES; move++)
                d_fields[term] += harmonics[term][move] * tile->z[i][move];
    }
}

static void learn_piece(fs_irl_loss *irl, const piece *p, fs_box box)
{
    const fs_move_graph *graph = &irl->graph;
    const double least_rate = price_ground(irl, p, box);
    const line_sums line = sum_line(irl, p, 0, 0);
    const double length = fs_polyline_length(p->points, p->count);
    if (line.length < LEAST_LEGAL_SHARE * length)
        return;
    const double cost =
        line.cost * fmax(1, length / line.length); /* Walls cost what the rest does. */
    const double best = fs_soft_values_order(
        &irl->soft, least_rate, fs_node_of(graph, fs_cell_under(p->start, p->grid.bounds)),
        fs_node_of(graph, fs_cell_under(p->goal, p->grid.bounds)));
    if (best > MOST_DETOUR * cost * (1 + 1 / length))
        return;

    const double share = irl->site ? SITE_TEMPERATURE : LOOK_TEMPERATURE;
    const real temperature = (real)(share * cost / length);
    const double value = fs_soft_values_solve(&irl->soft, temperature);
    if (!isfinite(value))
        return;
    const double weight = length / share;
    const double expected =
        fs_soft_values_spend(&irl->soft, temperature, (real)(-weight / cost), irl->d_z);
    const real d_cost = (real)(weight / cost * expected / line.cost);
    irl->totals.loss += weight * (1 - value / cost) +
                        sum_line(irl, p, d_cost, irl->pass.gradient ? 1 : 0).anchor_loss;
    irl->totals.length += length;
    if (irl->caution > 0 && irl->pass.gradient)
        apply_caution(irl, p->count);

    for (size_t i = 0; i < fs_box_tile_count(box); i++) {
        gather_gradient(irl, fs_box_tile(box, i));
        if (irl->site)
            learn_site(irl, p);
        if (irl->pass.gradient)
            learn_look(irl, p);
    }
}

/* The model grid around `box`, which then counts that grid's cells. */
static void find_grid(const fs_irl_loss *irl, const fs_layers *map, int32_t side, piece *p,
                      fs_box *box)
{
    p->grid = *map;
    p->grid.radius = 0; /* A robot's size says nothing of where the logged mover could go. */
    if (side == 1)
        return;
    const int32_t range = fs_cost_network_most_range(&irl->network) + 1;
    const fs_box seen =
        fs_box_overlap(fs_box_grown(*box, range), fs_blocks_over(map->bounds, side));
    p->shift = (fs_cell){seen.left, seen.top};
    p->grid = fs_model_grid_over(map, side, seen);
    p->grid.cells = irl->blocks.cells;
    p->grid.features = irl->blocks.features;
    fs_model_grid_fill(&p->grid, p->shift, map, side, seen);
    *box = (fs_box){box->left - seen.left, box->top - seen.top, box->right - seen.left,
                    box->bottom - seen.top};
}

static fs_cell cell_at(const piece *p, size_t index)
{
    return fs_cell_under(point_of(p, index), p->grid.bounds);
}

static void add_piece(fs_irl_loss *irl, const fs_layers *map, int32_t side, piece p, fs_box box)
{
    box = fs_box_overlap(fs_box_grown(box, MARGIN), fs_blocks_over(map->bounds, side));
    find_grid(irl, map, side, &p, &box);
    for (; p.count > 0 && !fs_layers_is_free(&p.grid, cell_at(&p, 0)); p.count--)
        p.points++;
    while (p.count > 0 && !fs_layers_is_free(&p.grid, cell_at(&p, p.count - 1)))
        p.count--;
    if (p.count < 2 || fs_same_cell(cell_at(&p, 0), cell_at(&p, p.count - 1)))
        return;
    p.start = fs_centre_of(cell_at(&p, 0));
    p.goal = fs_centre_of(cell_at(&p, p.count - 1));
    for (size_t i = 0; i < p.count; i++)
        p.ellipse = fmax(p.ellipse, DETOUR_SHARE * way_through(&p, point_of(&p, i)) + DETOUR_CELLS);
    irl->soft.has_knights_moves = map->in_metres && map->moves == FS_MAX_MOVES;
    learn_piece(irl, &p, box);
}

/* How many of the points fit in a square of `span` cells, and the box that they lie in. */
static size_t count_fitting(const fs_point *points, size_t count, int32_t span, fs_box *box)
{
    *box = (fs_box){0};
    for (size_t i = 0; i < count; i++) {
        const fs_box wider =
            fs_box_union(*box, fs_box_of((fs_cell){(int32_t)points[i].x, (int32_t)points[i].y}));
        if (wider.right - wider.left > span || wider.bottom - wider.top > span)
            return i;
        *box = wider;
    }
    return count;
}

/*
 * Any part of a best route is a best route. The first cut is at random, so no cell is always an
 * end.
 */
void fs_irl_loss_add(fs_irl_loss *irl, const fs_layers *map, int32_t side, const fs_point *points,
                     size_t count)
{
    fs_box box;
    int32_t span = irl->span;
    if (count_fitting(points, count, span, &box) < count)
        span -= (int32_t)fs_random_below(&irl->random, (size_t)span / 2);
    for (; count > 1; span = irl->span) {
        const size_t taken = count_fitting(points, count, span, &box);
        FS_ASSERT(taken > 1); /* Points lie under two cells apart. */
        add_piece(irl, map, side, (piece){.points = points, .count = taken}, box);
        points += taken - 1;
        count -= taken - 1;
    }
}
