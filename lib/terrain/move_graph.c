#include "terrain/move_graph.h"

/* A tile and the cells that touch it; [1][1] is the tile's first. */
typedef struct patch {
    uint8_t marked[FS_PATCH][FS_PATCH]; /* The zones as the map gives them, before the radius. */
    uint8_t zones[FS_PATCH][FS_PATCH];
    uint8_t tight[FS_PATCH][FS_PATCH]; /* Whether the cell's last corner is too near a wall. */
    uint8_t allowed[FS_PATCH][FS_PATCH];
    fs_clearance clearances[FS_PATCH][FS_PATCH];
    fs_clearance room[FS_PATCH][FS_PATCH]; /* The clearance, up to a cell less than the radius. */
    bool has_radius;                       /* If not, `tight` and `room` are not set. */
} patch;

/* Rows that lie nearly a power of two apart evict one another from the cache. */
static size_t stride_for(size_t width)
{
    const size_t past = (width + 7) % 256;
    return width > 128 && past < 15 ? width + 15 - past : width;
}

void fs_move_graph_lay_out(fs_move_graph *graph, fs_arena *arena, size_t width, size_t height,
                           bool per_move, int32_t clearance_range)
{
    graph->clearance_range = clearance_range;
    graph->per_move = per_move;
    graph->stride = stride_for(width);
    graph->reciprocal = ((uint64_t)1 << FS_RECIPROCAL_BITS) / graph->stride + 1;
    graph->node_count = height * graph->stride + 2 * fs_move_graph_margin(graph);
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        const fs_cell step = fs_cell_after((fs_cell){0, 0}, move);
        graph->steps[move] = step.y * (ptrdiff_t)graph->stride + step.x;
    }
    FS_TAKE(arena, graph->zones, graph->node_count, 1);
    FS_TAKE(arena, graph->exits, graph->node_count, 1);
    if (!per_move)
        FS_TAKE(arena, graph->arrivals, graph->node_count, 1);
    FS_TAKE(arena, graph->costs, graph->node_count, per_move ? FS_MAX_MOVES : 1);
    FS_TAKE(arena, graph->clearances, graph->node_count, clearance_range > 0);
}

void fs_move_graph_place(fs_move_graph *graph, const fs_layers *layers, fs_box bounds)
{
    graph->bounds = bounds;
    graph->moves = layers->moves;
    graph->cuts_corners = layers->corners == FORESIM_CORNERS_ALLOW;
}

static void sort_into_zones(uint8_t *restrict zones, const uint8_t *restrict cells, size_t count)
{
    for (size_t x = 0; x < count; x++)
        zones[x] = (uint8_t)((cells[x] >= FS_INFLATED) + (cells[x] == FS_WALL));
}

/*
 * The nearest that a move comes to any wall is at one of its ends or, for a diagonal, at the corner
 * half way. So those points are all that the radius has to be checked at.
 */
static void inflate(patch *p, const fs_distance_transform *transform, double radius)
{
    const size_t rows = fs_box_height(transform->tile) + 2;
    const fs_clearance least = fs_least_clearance(radius);
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < FS_PATCH; x++)
            p->zones[y][x] |= (p->zones[y][x] == FS_OPEN_ZONE) & (p->clearances[y][x] < least);

    const fs_clearance snug = fs_least_clearance(fmax(radius - 1, 0));
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < FS_PATCH; x++)
            p->room[y][x] = p->clearances[y][x] < snug ? p->clearances[y][x] : snug;

    /* A corner is as near to a wall's square as one of its four cells is, centre to centre. */
    uint16_t squares[FS_PATCH][FS_PATCH];
    fs_distances_to_centres(transform, (int32_t)radius, squares);
    const uint16_t least_square = (uint16_t)ceil(radius * radius);
    for (size_t y = 0; y + 1 < rows; y++)
        for (size_t x = 0; x + 1 < FS_PATCH; x++)
            p->tight[y][x] = (squares[y][x] < least_square) | (squares[y][x + 1] < least_square) |
                             (squares[y + 1][x] < least_square) |
                             (squares[y + 1][x + 1] < least_square);
}

static void find_zones(patch *p, const fs_move_graph *graph, const fs_layers *layers,
                       fs_distance_transform *transform, fs_box tile)
{
    memcpy(p->zones, p->marked, sizeof p->zones);
    p->has_radius = fs_layers_least_clearance(layers) > 0;
    const int32_t range = fs_max_int(graph->clearance_range, fs_layers_radius_range(layers));
    if (range == 0)
        return;
    fs_distance_transform_load(transform, layers, tile, range, layers->edge_is_wall);
    fs_distances_to_squares(transform, p->clearances);
    if (p->has_radius)
        inflate(p, transform, fs_layers_least_clearance(layers));
}

static void load_patch(patch *p, const fs_move_graph *graph, const fs_layers *layers, fs_box tile)
{
    memset(p->marked, FS_WALL_ZONE, sizeof p->marked);
    memset(p->allowed, UINT8_MAX, sizeof p->allowed);
    const fs_box known = fs_box_overlap(fs_box_grown(tile, 1), graph->bounds);
    const int32_t column = known.left - tile.left + 1;
    for (int32_t y = known.top; y < known.bottom; y++) {
        const size_t first = fs_layers_index(layers, (fs_cell){known.left, y});
        const int32_t row = y - tile.top + 1;
        sort_into_zones(&p->marked[row][column], layers->cells + first, fs_box_width(known));
        if (layers->allowed)
            memcpy(&p->allowed[row][column], layers->allowed + first, fs_box_width(known));
    }
}

/*
 * Set a move's bit for each of a row of cells, from `start` in the patch, that can make it. With
 * `same_zone`, leaving the inflation zone does not count.
 */
static void mark_move(const patch *p, const fs_move_graph *graph, fs_cell start, size_t move,
                      bool same_zone, uint8_t *restrict masks)
{
    const fs_cell end = fs_cell_after(start, move);
    const uint8_t *from = &p->zones[start.y][start.x];
    const uint8_t *to = &p->zones[end.y][end.x];
    const uint8_t *left = graph->cuts_corners ? to : &p->marked[start.y][end.x];
    const uint8_t *right = graph->cuts_corners ? to : &p->marked[end.y][start.x];
    const uint8_t *lowest = same_zone ? from : to;
    const uint8_t *allowed = &p->allowed[start.y][start.x];
    const uint8_t bit = (uint8_t)(1U << move);
    for (size_t x = 0; x < FS_TILE; x++) {
        const uint8_t sides = left[x] > right[x] ? left[x] : right[x];
        const uint8_t worst = to[x] > sides ? to[x] : sides;
        const int passes = (from[x] != FS_WALL_ZONE) & (worst <= from[x]) & (to[x] >= lowest[x]);
        masks[x] |= allowed[x] & bit & (uint8_t)-passes;
    }
    if (!p->has_radius)
        return;
    const fs_clearance *room_before = &p->room[start.y][start.x];
    const fs_clearance *room_after = &p->room[end.y][end.x];
    for (size_t x = 0; x < FS_TILE; x++)
        masks[x] &= room_after[x] < room_before[x] ? (uint8_t)~bit : UINT8_MAX;
    if (move < FS_STRAIGHT_MOVES)
        return;
    const uint8_t *tight = &p->tight[fs_min_int(start.y, end.y)][fs_min_int(start.x, end.x)];
    for (size_t x = 0; x < FS_TILE; x++)
        masks[x] &= tight[x] > from[x] ? (uint8_t)~bit : UINT8_MAX; /* An escape may pass. */
}

/* Whether a row of the patch, and those above and below it, are open from end to end. */
static bool is_in_the_open(const patch *p, int32_t row)
{
    static const uint8_t open[3][FS_PATCH] = {{FS_OPEN_ZONE}};
    return memcmp(p->zones + row - 1, open, sizeof open) == 0;
}

/* The cost of a unit of length in each of a row's cells, before any factor for the move. */
static void rate_cells(const fs_layers *layers, fs_cell first, const uint8_t *restrict zones,
                       size_t count, real *restrict rates)
{
    const size_t index = fs_layers_index(layers, first);
    const uint8_t *restrict cells = layers->cells + index;
    const real weight = layers->graded_weight / FS_MOST_GRADED;
    for (size_t x = 0; x < count; x++)
        rates[x] = 1 + weight * (real)cells[x];
    if (layers->factor_planes == 1)
        for (size_t x = 0; x < count; x++)
            rates[x] *= (real)layers->factors[index + x];
    for (size_t x = 0; x < count; x++) {
        const real closed = zones[x] == FS_INFLATION_ZONE ? 1 : (real)INFINITY;
        rates[x] = zones[x] == FS_OPEN_ZONE ? rates[x] : closed;
    }
}

static void price_moves(const fs_layers *layers, fs_cell entered, uint8_t arrivals, real rate,
                        bool open, real *costs)
{
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        costs[move] = rate * fs_move_length(move);
    for (unsigned barred = (uint8_t)~arrivals; barred; barred &= barred - 1)
        costs[__builtin_ctz(barred)] = (real)INFINITY;
    if (layers->factor_planes <= 1 || !open)
        return;
    for (size_t move = 0; move < layers->moves; move++)
        if (arrivals >> move & 1) {
            const size_t left = fs_layers_index(layers, fs_cell_before(entered, move));
            costs[move] *= (real)layers->factors[move * fs_box_area(layers->bounds) + left];
        }
}

void fs_move_graph_prepare(const fs_move_graph *graph, const fs_layers *layers,
                           fs_distance_transform *transform, fs_box tile)
{
    patch p;
    load_patch(&p, graph, layers, tile);
    find_zones(&p, graph, layers, transform, tile);

    const size_t width = fs_box_width(tile);
    for (int32_t y = tile.top; y < tile.bottom; y++) {
        const fs_cell in_patch = {1, y - tile.top + 1};
        const bool has_all = !layers->allowed && is_in_the_open(&p, in_patch.y);
        uint8_t exits[FS_TILE];
        uint8_t arrivals[FS_TILE];
        memset(exits, has_all ? (1 << graph->moves) - 1 : 0, sizeof exits);
        memcpy(arrivals, exits, sizeof arrivals);
        for (size_t move = 0; !has_all && move < graph->moves; move++) {
            mark_move(&p, graph, in_patch, move, false, exits);
            mark_move(&p, graph, fs_cell_before(in_patch, move), move, true, arrivals);
        }

        const size_t node = fs_node_of(graph, (fs_cell){tile.left, y});
        const uint8_t *zones = &p.zones[in_patch.y][in_patch.x];
        real rates[FS_TILE];
        rate_cells(layers, (fs_cell){tile.left, y}, zones, width, rates);
        memcpy(graph->zones + node, zones, width);
        memcpy(graph->exits + node, exits, width);
        if (graph->clearance_range > 0)
            memcpy(graph->clearances + node, &p.clearances[in_patch.y][in_patch.x],
                   width * sizeof(fs_clearance));
        if (!graph->per_move) {
            memcpy(graph->arrivals + node, arrivals, width);
            fs_copy(graph->costs + node, rates, width);
            continue;
        }
        for (size_t x = 0; x < width; x++)
            price_moves(layers, (fs_cell){tile.left + (int32_t)x, y}, arrivals[x], rates[x],
                        zones[x] == FS_OPEN_ZONE, graph->costs + (node + x) * FS_MAX_MOVES);
    }
}

double fs_move_graph_least_rate(const fs_move_graph *graph, fs_box tile)
{
    const size_t planes = graph->per_move ? FS_MAX_MOVES : 1;
    const size_t count = fs_box_width(tile) * planes;
    real least[FS_TILE * FS_MAX_MOVES];
    for (size_t i = 0; i < count; i++)
        least[i] = (real)INFINITY;
    for (int32_t y = tile.top; y < tile.bottom; y++) {
        const real *costs = graph->costs + fs_node_of(graph, (fs_cell){tile.left, y}) * planes;
        for (size_t i = 0; i < count; i++)
            least[i] = costs[i] < least[i] ? costs[i] : least[i];
    }
    double least_rate = HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        const double rate = (double)(least[i] / fs_move_length(i & (planes - 1)));
        least_rate = rate < least_rate ? rate : least_rate;
    }
    return least_rate;
}
