#include "poses/coarse_map.h"

#include "geometry/bits.h"

/* A move that a mask forbids at one cell may still be allowed at another of the block. */
#define FORBIDDEN_FACTOR 100

#define NARROW_FACTOR 2

enum {
    MOST_BLOCKS = 1 << 20,
    MOST_SHIFT = 5, /* A block is at most a tile. */
    CELLS_AN_UPDATE = 8
};

static fs_box blocks_of(fs_box cells, int32_t shift)
{
    return (fs_box){0, 0, ((cells.right - 1) >> shift) + 1, ((cells.bottom - 1) >> shift) + 1};
}

void fs_coarse_map_lay_out(fs_coarse_map *map, fs_arena *arena, fs_vehicle *vehicle)
{
    const fs_box cells = vehicle->sweep.terrain->layers.bounds;
    const double radius = fmin(vehicle->footprint.core_radius, FS_MAX_RADIUS - 1);
    const double roomy = fmin(radius + fmax(vehicle->rules.margin, FS_LEAST_GAP), FS_MAX_RADIUS);
    map->terrain = vehicle->sweep.terrain;
    map->work = &vehicle->sweep.work;
    map->era = 1;

    /* In a block no wider than the circle's radius, no wall can part two places where it fits. */
    map->shift = 0;
    while (map->shift < MOST_SHIFT &&
           (2 << map->shift <= radius || fs_box_area(blocks_of(cells, map->shift)) > MOST_BLOCKS))
        map->shift++;
    map->bounds = blocks_of(cells, map->shift);
    map->range = (int32_t)ceil(roomy);
    map->possible = fs_least_clearance(fmax(radius - FS_HALF_DIAGONAL, 0.5));
    map->certain = fs_least_clearance(radius + FS_LEAST_GAP);
    map->roomy = fs_least_clearance(roomy);
    fs_distance_transform_lay_out(&map->transform, arena, map->range);
    FS_TAKE(arena, map->eras, fs_box_tile_count(cells), 1);
    FS_TAKE(arena, map->blocks, fs_box_area(map->bounds), 1);
}

/* A tile and the cells that touch it, as in the distance transform. */
typedef struct patch {
    fs_clearance clearances[FS_PATCH][FS_PATCH];
    uint64_t possible[FS_PATCH], certain[FS_PATCH]; /* A bit for each cell with that clearance. */
} patch;

static uint64_t bits_from(const fs_clearance clearances[FS_PATCH], fs_clearance least)
{
    uint8_t has[FS_PATCH];
    for (size_t x = 0; x < FS_PATCH; x++)
        has[x] = clearances[x] >= least;
    return ((uint64_t)has[FS_TILE + 1] << FS_TILE | fs_gather_bits(has + 1, 0)) << 1 | has[0];
}

static uint64_t columns_of(fs_box box)
{
    return ((uint64_t)1 << box.right) - ((uint64_t)1 << box.left);
}

static void load_patch(fs_coarse_map *map, fs_box tile, patch *p)
{
    const fs_layers *layers = &map->terrain->layers;
    fs_distance_transform_load(&map->transform, layers, tile, map->range, layers->edge_is_wall);
    fs_distances_to_squares(&map->transform, p->clearances);
    memset(p->possible, 0, sizeof p->possible);
    memset(p->certain, 0, sizeof p->certain);
    const fs_box on_map = fs_box_overlap(fs_box_grown(tile, 1), layers->bounds);
    const fs_box known = {on_map.left - tile.left + 1, on_map.top - tile.top + 1,
                          on_map.right - tile.left + 1, on_map.bottom - tile.top + 1};
    for (int32_t y = known.top; y < known.bottom; y++) {
        p->possible[y] = bits_from(p->clearances[y], map->possible) & columns_of(known);
        p->certain[y] = bits_from(p->clearances[y], map->certain) & columns_of(known);
    }
}

/* The circle's centre passes from cell to cell by their sides, or exactly through a corner. */
static uint8_t exits_of(const uint64_t rows[FS_PATCH], fs_box box)
{
    uint64_t across = 0;
    for (int32_t y = box.top; y < box.bottom; y++)
        across |= rows[y] & rows[y] >> 1;
    const uint64_t up = (rows[box.top] & rows[box.top - 1] & columns_of(box)) != 0;
    const uint64_t down = (rows[box.bottom - 1] & rows[box.bottom] & columns_of(box)) != 0;
    const uint64_t right = across >> (box.right - 1) & 1;
    const uint64_t left = across >> (box.left - 1) & 1;
    return (uint8_t)(up << FS_MOVE_UP | down << FS_MOVE_DOWN | right << FS_MOVE_RIGHT |
                     left << FS_MOVE_LEFT);
}

/* Whether a flood from `seed` reaches all the cells of `box` that have their bits set. */
static bool is_one_piece(const uint64_t rows[FS_PATCH], fs_box box, fs_cell seed)
{
    uint64_t reached[FS_PATCH];
    for (int32_t y = box.top - 1; y <= box.bottom; y++)
        reached[y] = y == seed.y ? (uint64_t)1 << seed.x : 0;
    uint64_t gained = 1;
    uint64_t missed = 1;
    while (gained && missed) {
        gained = missed = 0;
        for (int32_t y = box.top; y < box.bottom; y++) {
            const uint64_t left = rows[y] & columns_of(box) & ~reached[y];
            const uint64_t beside =
                reached[y] << 1 | reached[y] >> 1 | reached[y - 1] | reached[y + 1];
            reached[y] |= left & beside;
            gained |= left & beside;
            missed |= left & ~beside;
        }
    }
    return !missed;
}

static bool is_full(const uint64_t rows[FS_PATCH], fs_box box)
{
    uint64_t missing = 0;
    for (int32_t y = box.top; y < box.bottom; y++)
        missing |= ~rows[y];
    return !(missing & columns_of(box));
}

/* `box` is the block's cells in the patch. */
static fs_coarse_block summarise(const fs_coarse_map *map, const patch *p, fs_box box)
{
    fs_cell best = {(box.left + box.right) / 2, (box.top + box.bottom) / 2};
    fs_clearance most = p->clearances[best.y][best.x];
    for (int32_t y = box.top; y < box.bottom && most < map->roomy; y++)
        for (int32_t x = box.left; x < box.right; x++)
            if (p->clearances[y][x] > most) {
                most = p->clearances[y][x];
                best = (fs_cell){x, y};
            }
    fs_block_room room = most < map->roomy ? FS_NARROW_ROOM : FS_AMPLE_ROOM;
    if (most < map->certain)
        room = most < map->possible ? FS_NO_ROOM : FS_DOUBTFUL_ROOM;
    else if (!is_full(p->certain, box) && !is_one_piece(p->certain, box, best))
        room = FS_SPLIT_ROOM;
    return (fs_coarse_block){(uint8_t)room, exits_of(p->possible, box),
                             room >= FS_NARROW_ROOM ? exits_of(p->certain, box) : 0,
                             (uint8_t)(best.x - box.left), (uint8_t)(best.y - box.top)};
}

void fs_coarse_map_prepare(fs_coarse_map *map, size_t tile)
{
    const fs_box cells = fs_box_tile(map->terrain->layers.bounds, tile);
    const fs_box inner = {1, 1, 1 + cells.right - cells.left, 1 + cells.bottom - cells.top};
    const int32_t side = 1 << map->shift;
    patch p;
    load_patch(map, cells, &p);
    for (int32_t y = 1; y < inner.bottom; y += side)
        for (int32_t x = 1; x < inner.right; x += side) {
            const fs_cell block = {(cells.left + x - 1) >> map->shift,
                                   (cells.top + y - 1) >> map->shift};
            map->blocks[fs_coarse_index(map, block)] =
                summarise(map, &p, fs_box_overlap((fs_box){x, y, x + side, y + side}, inner));
        }
    map->eras[tile] = map->era;
    *map->work += (int64_t)fs_box_area(fs_box_grown(cells, map->range)) / CELLS_AN_UPDATE;
}

void fs_coarse_rates(const fs_coarse_map *map, fs_cell place, fs_coarse_block block,
                     float rates[FS_MAX_MOVES])
{
    const fs_terrain *terrain = map->terrain;
    const fs_move_graph *graph = &terrain->graph;
    const fs_cell corner = fs_coarse_corner(map, place);
    const fs_cell cell = {corner.x + block.x, corner.y + block.y};
    const real *costs =
        graph->costs + fs_node_of(graph, cell) * (graph->per_move ? FS_MAX_MOVES : 1);
    const uint8_t *masks = terrain->layers.allowed;
    const uint8_t allowed = masks ? masks[fs_layers_index(&terrain->layers, cell)] : UINT8_MAX;
    float dearest = 0;
    for (size_t move = 0; move < FS_MAX_MOVES; move++) {
        rates[move] = 1;
        if (terrain->rates.whole.is_uneven)
            rates[move] = (float)(graph->per_move ? costs[move] / fs_move_length(move) : costs[0]);
        dearest = rates[move] > dearest && isfinite(rates[move]) ? rates[move] : dearest;
    }
    const float factor = block.room == FS_AMPLE_ROOM ? 1 : NARROW_FACTOR;
    const float unpriced = dearest > 0 ? dearest : (float)terrain->rates.whole.usual;
    for (size_t move = 0; move < FS_MAX_MOVES; move++)
        rates[move] = (isinf(rates[move]) ? unpriced : rates[move]) * factor *
                      (allowed >> move & 1 ? 1 : FORBIDDEN_FACTOR);
}
