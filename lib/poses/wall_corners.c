#include "poses/wall_corners.h"

#include "geometry/bits.h"

void fs_wall_corners_lay_out(fs_wall_corners *corners, fs_arena *arena, const fs_layers *layers)
{
    corners->layers = layers;
    corners->points = (fs_box){0, 0, layers->bounds.right + 1, layers->bounds.bottom + 1};
    corners->era = 1;
    FS_TAKE(arena, corners->tiles, fs_box_tile_count(corners->points), 1);
}

/* A bit for each wall from the cell before `left` to the end of that tile. */
static uint64_t walls_of_row(const fs_layers *layers, int32_t left, int32_t y)
{
    uint8_t is_wall[FS_TILE + 1];
    memset(is_wall, layers->edge_is_wall, sizeof is_wall);
    if (y >= 0 && y < layers->bounds.bottom) {
        const uint8_t *cells = layers->cells + fs_layers_index(layers, (fs_cell){0, y});
        const int32_t end = fs_min_int(left + FS_TILE, layers->bounds.right);
        for (int32_t x = fs_max_int(left - 1, 0); x < end; x++)
            is_wall[x - left + 1] = cells[x] == FS_WALL;
    }
    return (uint64_t)fs_gather_bits(is_wall + 1, 0) << 1 | is_wall[0];
}

/* A corner is convex where exactly one of its four cells is a wall. */
static void find_corners(fs_corner_tile *tile, const fs_layers *layers, fs_cell first)
{
    uint64_t above = walls_of_row(layers, first.x, first.y - 1);
    tile->filled_rows = 0;
    for (int32_t y = 0; y < FS_TILE; y++) {
        const uint64_t below = walls_of_row(layers, first.x, first.y + y);
        const uint64_t one = above ^ below;
        const uint64_t both = above & below;
        tile->rows[y] = (uint32_t)((one ^ one >> 1) & ~(both | both >> 1));
        tile->filled_rows |= (uint32_t)(tile->rows[y] != 0) << y;
        above = below;
    }
}

static const fs_corner_tile *tile_at(fs_wall_corners *corners, fs_cell first)
{
    fs_corner_tile *tile = corners->tiles + fs_box_tile_of(corners->points, first);
    if (tile->era != corners->era) {
        find_corners(tile, corners->layers, first);
        tile->era = corners->era;
    }
    return tile;
}

/* Those of a tile's bits that lie from `first` up to `end`. */
static uint32_t bits_between(int32_t first, int32_t end)
{
    return UINT32_MAX << fs_max_int(first, 0) & UINT32_MAX >> fs_max_int(FS_TILE - end, 0);
}

bool fs_wall_corners_any(fs_wall_corners *corners, fs_box box,
                         bool (*test)(const void *subject, fs_point corner), const void *subject)
{
    box = fs_box_overlap(box, corners->points);
    if (fs_box_is_empty(box))
        return false;
    for (int32_t top = box.top / FS_TILE * FS_TILE; top < box.bottom; top += FS_TILE)
        for (int32_t left = box.left / FS_TILE * FS_TILE; left < box.right; left += FS_TILE) {
            const fs_corner_tile *tile = tile_at(corners, (fs_cell){left, top});
            const uint32_t columns = bits_between(box.left - left, box.right - left);
            uint32_t rows = tile->filled_rows & bits_between(box.top - top, box.bottom - top);
            for (; rows; rows &= rows - 1) {
                const int y = __builtin_ctz(rows);
                for (uint32_t row = tile->rows[y] & columns; row; row &= row - 1)
                    if (test(subject, (fs_point){left + __builtin_ctz(row), top + y}))
                        return true;
            }
        }
    return false;
}
