#include "poses/coarse_map.h"

#include "geometry/bits.h"

enum {
    CELLS_AN_UPDATE = 8
};

void fs_coarse_map_lay_out(fs_coarse_map *map, fs_arena *arena, fs_vehicle *vehicle)
{
    const fs_box cells = vehicle->sweep.terrain->layers.bounds;
    const double radius = fmin(vehicle->footprint.core_radius, FS_MAX_RADIUS - 1);
    const double roomy = fmin(radius + fmax(vehicle->rules.margin, FS_LEAST_GAP), FS_MAX_RADIUS);
    map->terrain = vehicle->sweep.terrain;
    map->work = &vehicle->sweep.work;
    map->ground = &vehicle->ground;
    fs_block_grid_lay_out(&map->grid, arena, cells, vehicle->ground.grid.shift);
    map->range = (int32_t)ceil(roomy);
    map->possible = fs_least_clearance(fmax(radius - FS_HALF_DIAGONAL, 0.5));
    map->certain = fs_least_clearance(radius + FS_LEAST_GAP);
    map->roomy = fs_least_clearance(roomy);
    fs_distance_transform_lay_out(&map->transform, arena, map->range);
    FS_TAKE(arena, map->blocks, fs_box_area(map->grid.bounds), 1);
}

/* A tile and the cells that touch it, as in the distance transform. */
typedef struct patch {
    fs_clearance clearances[FS_PATCH][FS_PATCH];
    uint64_t possible[FS_PATCH], certain[FS_PATCH]; /* A bit for each cell with that clearance. */
} patch;

static fs_box in_patch(fs_box cells, fs_box tile)
{
    return (fs_box){cells.left - tile.left + 1, cells.top - tile.top + 1,
                    cells.right - tile.left + 1, cells.bottom - tile.top + 1};
}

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
    const fs_box known = in_patch(fs_box_overlap(fs_box_grown(tile, 1), layers->bounds), tile);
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
                             room >= FS_NARROW_ROOM ? exits_of(p->certain, box) : 0};
}

void fs_coarse_map_prepare(fs_coarse_map *map, fs_box tile)
{
    patch p;
    load_patch(map, tile, &p);
    const fs_box blocks = fs_blocks_of(tile, map->grid.shift);
    for (fs_cell block = {0, blocks.top}; block.y < blocks.bottom; block.y++)
        for (block.x = blocks.left; block.x < blocks.right; block.x++)
            map->blocks[fs_index_of_block(&map->grid, block)] =
                summarise(map, &p, in_patch(fs_cells_of_block(&map->grid, block), tile));
    *map->work += (int64_t)fs_box_area(fs_box_grown(tile, map->range)) / CELLS_AN_UPDATE;
}
