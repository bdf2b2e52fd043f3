#include "terrain/components.h"

#include "geometry/bits.h"

enum {
    TRIES_A_DRAW = 256,
    MOST_RUNS = FS_TILE_CELLS / 2,
    JOINING_PASSES = 3,
    STEPS_AN_UPDATE = 4 /* Of the budget. A step reads a tile's roots, or a cell's label. */
};

void fs_components_lay_out(fs_components *components, fs_arena *arena, const fs_move_graph *graph)
{
    components->graph = graph;
    FS_TAKE(arena, components->pieces, graph->node_count, 1);
    FS_TAKE(arena, components->links, fs_box_tile_count(graph->bounds), 1);
    FS_TAKE(arena, components->roots, fs_box_tile_count(graph->bounds), FS_BORDER_PIECES);
}

/* A parent has a lower index than its children. */
static uint32_t find_root(uint32_t *parents, uint32_t index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

static void unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = find_root(parents, a);
    b = find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}

static bool is_open_cell(const fs_move_graph *graph, fs_cell cell)
{
    return fs_box_contains(graph->bounds, cell) && fs_is_open(graph, fs_node_of(graph, cell));
}

/* Whether a diagonal move, either way, joins two open cells. */
static bool joins_diagonally(const fs_move_graph *graph, fs_cell a, fs_cell b)
{
    return fs_move_is_allowed(graph, fs_node_of(graph, a), fs_move_between(a, b)) ||
           fs_move_is_allowed(graph, fs_node_of(graph, b), fs_move_between(b, a));
}

/* ---- Labelling a tile ---- */

/* A stretch of open cells in one row. */
typedef struct run {
    int32_t y, left, right;
} run;

typedef struct tile_runs {
    size_t count;
    run runs[MOST_RUNS];
    uint32_t parents[MOST_RUNS];
} tile_runs;

static void add_runs_of_row(tile_runs *t, const fs_move_graph *graph, fs_box tile, int32_t y)
{
    const uint8_t *zones = graph->zones + fs_node_of(graph, (fs_cell){tile.left, y});
    uint8_t is_open[FS_TILE] = {0};
    for (size_t x = 0; x < fs_box_width(tile); x++)
        is_open[x] = zones[x] == FS_OPEN_ZONE;
    const uint64_t open = fs_gather_bits(is_open, 0);
    for (uint64_t edges = open ^ open << 1; edges; t->count++) {
        const int32_t left = tile.left + __builtin_ctzll(edges);
        edges &= edges - 1;
        t->runs[t->count] = (run){y, left, tile.left + __builtin_ctzll(edges)};
        edges &= edges - 1;
        t->parents[t->count] = (uint32_t)t->count;
    }
}

static bool runs_meet(const fs_move_graph *graph, run a, run b)
{
    if (a.right == b.left)
        return joins_diagonally(graph, (fs_cell){a.right - 1, a.y}, (fs_cell){b.left, b.y});
    if (b.right == a.left)
        return joins_diagonally(graph, (fs_cell){b.right - 1, b.y}, (fs_cell){a.left, a.y});
    return a.left < b.right && b.left < a.right;
}

static void find_runs(tile_runs *t, const fs_move_graph *graph, fs_box tile)
{
    t->count = 0;
    size_t row_above = 0;
    for (int32_t y = tile.top; y < tile.bottom; y++) {
        const size_t row = t->count;
        add_runs_of_row(t, graph, tile, y);
        for (size_t above = row_above, below = row; above < row && below < t->count;) {
            if (runs_meet(graph, t->runs[above], t->runs[below]))
                unite(t->parents, (uint32_t)above, (uint32_t)below);
            *(t->runs[above].right < t->runs[below].right ? &above : &below) += 1;
        }
        row_above = row;
    }
}

static bool is_on_border(run r, fs_box tile)
{
    return r.y == tile.top || r.y == tile.bottom - 1 || r.left == tile.left ||
           r.right == tile.right;
}

/* Returns the last label of a piece on the border. */
static uint32_t write_pieces(const fs_components *components, fs_box tile)
{
    const fs_move_graph *graph = components->graph;
    tile_runs t;
    find_runs(&t, graph, tile);
    uint8_t labels[MOST_RUNS] = {0};
    uint8_t last_on_border = 0;
    for (uint32_t i = 0; i < t.count; i++)
        if (is_on_border(t.runs[i], tile) && !labels[find_root(t.parents, i)])
            labels[find_root(t.parents, i)] = ++last_on_border;
    FS_ASSERT(last_on_border < FS_BORDER_PIECES);

    for (int32_t y = tile.top; y < tile.bottom; y++)
        memset(components->pieces + fs_node_of(graph, (fs_cell){tile.left, y}), 0,
               fs_box_width(tile));
    uint8_t last_inside = FS_BORDER_PIECES;
    for (uint32_t i = 0; i < t.count; i++) {
        const run r = t.runs[i];
        uint8_t *label = labels + find_root(t.parents, i);
        if (!*label)
            *label = last_inside < UINT8_MAX ? ++last_inside : UINT8_MAX;
        memset(components->pieces + fs_node_of(graph, (fs_cell){r.left, r.y}), *label,
               (size_t)(r.right - r.left));
    }
    return last_on_border;
}

static void add_crossing(const fs_components *components, fs_tile_links *links, fs_cell from,
                         fs_cell to)
{
    FS_ASSERT(links->count < FS_MOST_CROSSINGS);
    links->crossings[links->count++] =
        (fs_crossing){(uint8_t)(from.x % FS_TILE), (uint8_t)(from.y % FS_TILE),
                      (uint8_t)fs_move_between(from, to),
                      components->pieces[fs_node_of(components->graph, from)]};
}

/* A diagonal matters only between two closed cells, since straight moves go round it otherwise. */
static void list_crossings(const fs_components *components, fs_tile_links *links, fs_cell first,
                           size_t length, size_t along, size_t out)
{
    const fs_move_graph *graph = components->graph;
    bool was_crossing = false;
    for (fs_cell cell = first; length-- > 0; cell = fs_cell_after(cell, along)) {
        const fs_cell beyond = fs_cell_after(cell, out);
        const bool is_open = is_open_cell(graph, cell);
        const bool is_crossing = is_open && is_open_cell(graph, beyond);
        if (is_crossing && !was_crossing)
            add_crossing(components, links, cell, beyond);
        was_crossing = is_crossing;
        if (is_crossing || !is_open)
            continue;
        const fs_cell sides[2] = {fs_cell_before(cell, along), fs_cell_after(cell, along)};
        for (size_t i = 0; i < 2; i++) {
            const fs_cell across = fs_cell_after(sides[i], out);
            if (!is_open_cell(graph, sides[i]) && is_open_cell(graph, across) &&
                joins_diagonally(graph, cell, across))
                add_crossing(components, links, cell, across);
        }
    }
}

static void copy_border(const fs_components *components, fs_box tile, uint8_t border[4][FS_TILE])
{
    const fs_move_graph *graph = components->graph;
    const uint8_t *first = components->pieces + fs_node_of(graph, (fs_cell){tile.left, tile.top});
    const size_t width = fs_box_width(tile);
    memcpy(border[0], first, width);
    memcpy(border[1], first + (fs_box_height(tile) - 1) * graph->stride, width);
    for (size_t y = 0; y < fs_box_height(tile); y++) {
        border[2][y] = first[y * graph->stride];
        border[3][y] = first[y * graph->stride + width - 1];
    }
}

void fs_components_label(fs_components *components, size_t tile)
{
    const fs_box box = fs_box_tile(components->graph->bounds, tile);
    uint8_t borders[2][4][FS_TILE] = {0};
    copy_border(components, box, borders[0]);
    fs_tile_links links = {.last_border_piece = write_pieces(components, box)};
    copy_border(components, box, borders[1]);
    list_crossings(components, &links, (fs_cell){box.right - 1, box.top}, fs_box_height(box),
                   FS_MOVE_DOWN, FS_MOVE_RIGHT);
    list_crossings(components, &links, (fs_cell){box.left, box.bottom - 1}, fs_box_width(box),
                   FS_MOVE_RIGHT, FS_MOVE_DOWN);
    if (memcmp(borders[0], borders[1], sizeof borders[0]) != 0 ||
        memcmp(&links, components->links + tile, sizeof links) != 0)
        components->steps_left = JOINING_PASSES * fs_box_tile_count(components->graph->bounds);
    components->links[tile] = links;
}

/* ---- Joining the tiles ---- */

static void unite_across(const fs_components *components, size_t tile)
{
    const fs_move_graph *graph = components->graph;
    const fs_box box = fs_box_tile(graph->bounds, tile);
    const fs_tile_links *links = components->links + tile;
    for (const fs_crossing *c = links->crossings; c < links->crossings + links->count; c++) {
        const fs_cell to = fs_cell_after((fs_cell){box.left + c->x, box.top + c->y}, c->move);
        unite(components->roots, (uint32_t)(tile * FS_BORDER_PIECES + c->piece),
              (uint32_t)(fs_box_tile_of(graph->bounds, to) * FS_BORDER_PIECES +
                         components->pieces[fs_node_of(graph, to)]));
    }
}

/* The passes make each piece its own root, unite them, and point each straight at its root. */
bool fs_components_join(fs_components *components, int64_t *budget)
{
    const size_t tiles = fs_box_tile_count(components->graph->bounds);
    uint32_t *roots = components->roots;
    for (; components->steps_left > 0 && *budget > 0; components->steps_left--) {
        const size_t step = JOINING_PASSES * tiles - components->steps_left;
        const size_t tile = step % tiles;
        const fs_tile_links *links = components->links + tile;
        const uint32_t first = (uint32_t)(tile * FS_BORDER_PIECES);
        if (step / tiles == 1) {
            unite_across(components, tile);
            *budget -= 1 + links->count;
            continue;
        }
        for (uint32_t i = first + 1; i <= first + links->last_border_piece; i++)
            roots[i] = step < tiles ? i : roots[roots[i]];
        *budget -= step % STEPS_AN_UPDATE == 0;
    }
    return components->steps_left == 0;
}

/* ---- Questions ---- */

/* A piece inside its tile is a component of its own. */
static uint64_t component_of(const fs_components *components, size_t tile, uint8_t piece)
{
    return piece < FS_BORDER_PIECES ? components->roots[tile * FS_BORDER_PIECES + piece]
                                    : (uint64_t)piece << 32 | tile;
}

static uint64_t component_at(const fs_components *components, fs_cell cell)
{
    const fs_move_graph *graph = components->graph;
    return component_of(components, fs_box_tile_of(graph->bounds, cell),
                        components->pieces[fs_node_of(graph, cell)]);
}

bool fs_components_connect(const fs_components *components, fs_cell from, fs_cell to)
{
    return components->pieces[fs_node_of(components->graph, to)] != 0 &&
           component_at(components, from) == component_at(components, to);
}

typedef struct nearest_search {
    const fs_components *components;
    uint64_t component;
    fs_cell from, wanted, nearest;
    int64_t least; /* The squared distance of `nearest`. */
    size_t steps;
} nearest_search;

/* From `cell` along its row by `step`, to the first of the component or until it is too far. */
static void search_row(nearest_search *s, size_t tile, fs_cell cell, int32_t step, int32_t end)
{
    const uint8_t *row =
        s->components->pieces + fs_node_of(s->components->graph, (fs_cell){0, cell.y});
    for (; cell.x != end && fs_squared_distance(cell, s->wanted) <= s->least;
         cell.x += step, s->steps++)
        if (row[cell.x] && component_of(s->components, tile, row[cell.x]) == s->component) {
            if (fs_is_better_substitute(cell, s->nearest, s->wanted, s->from))
                s->nearest = cell;
            s->least = fs_squared_distance(s->nearest, s->wanted);
            return;
        }
}

static bool tile_has_component(const nearest_search *s, size_t tile, fs_box box)
{
    bool has = fs_box_contains(box, s->from);
    for (uint32_t piece = 1; piece <= s->components->links[tile].last_border_piece; piece++)
        has |= component_of(s->components, tile, (uint8_t)piece) == s->component;
    return has;
}

static void search_tile(nearest_search *s, fs_cell corner)
{
    const fs_box bounds = s->components->graph->bounds;
    const fs_box box = fs_box_overlap(
        bounds, (fs_box){corner.x, corner.y, corner.x + FS_TILE, corner.y + FS_TILE});
    const size_t tile = fs_box_tile_of(bounds, corner);
    const fs_cell closest = fs_box_nearest_cell(box, s->wanted);
    s->steps++;
    if (fs_squared_distance(closest, s->wanted) > s->least || !tile_has_component(s, tile, box))
        return;
    for (int32_t turn = 0; turn < 2 * FS_TILE; turn++) {
        const fs_cell cell = {closest.x, closest.y + (turn % 2 ? -(turn + 1) / 2 : turn / 2)};
        if (!fs_box_contains(box, cell))
            continue;
        search_row(s, tile, cell, 1, box.right);
        search_row(s, tile, cell, -1, box.left - 1);
    }
}

/* The tiles whose first cells lie on the edge of `square`. */
static void search_ring(nearest_search *s, fs_box square)
{
    const fs_box part = fs_box_overlap(square, s->components->graph->bounds);
    for (int32_t y = part.top; y < part.bottom; y += FS_TILE) {
        const bool is_whole_row = y == square.top || y == square.bottom - 1;
        const int32_t step = is_whole_row ? FS_TILE : square.right - 1 - square.left;
        for (int32_t x = is_whole_row ? part.left : square.left; x < part.right; x += step)
            if (x >= part.left)
                search_tile(s, (fs_cell){x, y});
    }
}

/* Through square rings of tiles, until a ring is further off than the nearest cell so far. */
fs_cell fs_components_nearest(const fs_components *components, fs_cell from, fs_cell wanted,
                              int64_t *budget)
{
    nearest_search s = {components, component_at(components, from),    from, wanted,
                        from,       fs_squared_distance(from, wanted), 0};
    const fs_cell middle = {wanted.x / FS_TILE * FS_TILE, wanted.y / FS_TILE * FS_TILE};
    search_tile(&s, middle);
    for (int32_t ring = 0; (int64_t)ring * ring < s.least; ring += FS_TILE)
        search_ring(&s, fs_box_grown(fs_box_of(middle), ring + FS_TILE));
    *budget -= (int64_t)(s.steps / STEPS_AN_UPDATE);
    return s.nearest;
}

fs_cell fs_components_draw(const fs_components *components, uint64_t seed, fs_cell from)
{
    const fs_box bounds = components->graph->bounds;
    for (uint64_t i = 0; i < TRIES_A_DRAW; i++) {
        const uint64_t bits = foresim_seed(seed, i);
        const fs_cell cell = {(int32_t)((bits & UINT32_MAX) * fs_box_width(bounds) >> 32),
                              (int32_t)((bits >> 32) * fs_box_height(bounds) >> 32)};
        if (fs_components_connect(components, from.x < 0 ? cell : from, cell))
            return cell;
    }
    return FS_NO_CELL;
}
