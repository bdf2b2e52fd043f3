#include "terrain/distance_transform.h"

#include "base/invariant.h"

enum {
    LANES = (FS_PATCH + 7) / 8 * 8 /* Whole vectors are faster than the exact width. */
};

static size_t window_side(int32_t range)
{
    return FS_PATCH + 2 * (size_t)range;
}

void fs_distance_transform_lay_out(fs_distance_transform *transform, fs_arena *arena,
                                   int32_t max_range)
{
    FS_TAKE(arena, transform->open, window_side(max_range), window_side(max_range));
    FS_TAKE(arena, transform->runs, window_side(max_range), window_side(max_range));
}

static void mark_open(uint8_t *restrict open, const uint8_t *restrict cells, size_t count)
{
    for (size_t x = 0; x < count; x++)
        open[x] = cells[x] != FS_WALL;
}

/* A run is at most one longer than its neighbour's. */
static void limit_runs(uint8_t *restrict runs, const uint8_t *restrict neighbours, size_t count)
{
    for (size_t x = 0; x < count; x++) {
        const uint8_t longest = (uint8_t)(neighbours[x] + 1);
        runs[x] = runs[x] < longest ? runs[x] : longest;
    }
}

static void measure_runs(const fs_distance_transform *transform, size_t width, size_t height)
{
    const size_t stride = transform->stride;
    const size_t range = (size_t)transform->range;
    const uint8_t *restrict open = transform->open;
    uint8_t *restrict runs = transform->runs;
    for (size_t i = 0; i < height * stride; i++)
        runs[i] = open[i] ? (uint8_t)(range + 1) : 0;
    for (size_t y = 1; y < height - range; y++)
        limit_runs(runs + y * stride, runs + (y - 1) * stride, width);
    for (size_t y = height - 1; y > range; y--)
        limit_runs(runs + (y - 1) * stride, runs + y * stride, width);
}

void fs_distance_transform_load(fs_distance_transform *transform, const fs_layers *layers,
                                fs_box tile, int32_t range, bool edge_is_wall)
{
    FS_ASSERT(range <= FS_MAX_RADIUS && fs_box_width(tile) <= FS_TILE &&
              fs_box_height(tile) <= FS_TILE);
    transform->tile = tile;
    transform->range = range;
    transform->stride = window_side(range);
    const fs_box window = fs_box_grown(tile, range + 1);
    const fs_box known = fs_box_overlap(window, layers->bounds);
    memset(transform->open, !edge_is_wall, fs_box_height(window) * transform->stride);
    for (int32_t y = known.top; y < known.bottom; y++)
        mark_open(transform->open + (size_t)(y - window.top) * transform->stride +
                      (size_t)(known.left - window.left),
                  layers->cells + fs_layers_index(layers, (fs_cell){known.left, y}),
                  fs_box_width(known));
    measure_runs(transform, fs_box_width(window), fs_box_height(window));
}

/* What a wall `cells` away along one axis adds to a squared distance, or to a clearance's code. */
static inline uint16_t term_of(uint16_t cells, uint16_t to_squares)
{
    return (uint16_t)(cells * (cells - to_squares) + (to_squares & (cells > 0)));
}

/* SSE2 has a minimum of signed 16-bit numbers only, so sums are kept less this. */
enum {
    BIAS = 1 << 15
};

static inline int16_t lesser(int16_t a, int16_t b)
{
    return (int16_t)(a < b ? a : b);
}

/* Returns the least of the terms. */
static int16_t find_vertical_terms(const uint8_t *restrict runs, size_t count, uint16_t to_squares,
                                   int16_t *restrict terms)
{
    int16_t least = INT16_MAX;
    for (size_t x = 0; x < count; x++) {
        terms[x] = (int16_t)(term_of(runs[x], to_squares) - BIAS);
        least = lesser(least, terms[x]);
    }
    return least;
}

/* The runs are the transform of each column, and this combines them along each row. */
static void combine_columns(const fs_distance_transform *transform, size_t range,
                            uint16_t to_squares, uint16_t sums[FS_PATCH][FS_PATCH])
{
    const size_t margin = (size_t)transform->range;
    const size_t width = fs_box_width(transform->tile) + 2 * range + 2;
    const int32_t most = term_of((uint16_t)(range + 1), to_squares) - BIAS;
    int16_t vertical[LANES + 2 * FS_MAX_RADIUS] = {0};
    const int16_t *own = vertical + range;
    for (size_t y = 0; y < fs_box_height(transform->tile) + 2; y++) {
        const uint8_t *runs = transform->runs + (y + margin) * transform->stride + margin - range;
        const int16_t nearest = find_vertical_terms(runs, width, to_squares, vertical);
        int16_t least[LANES];
        memcpy(least, own, sizeof least);
        for (size_t shift = 1; shift <= range; shift++) {
            const uint16_t term = term_of((uint16_t)shift, to_squares);
            if (nearest + term >= most)
                break;
            for (size_t x = 0; x < LANES; x++)
                least[x] =
                    lesser(least[x], (int16_t)(lesser((own - shift)[x], own[x + shift]) + term));
        }
        for (size_t x = 0; x < FS_PATCH; x++)
            sums[y][x] = (uint16_t)(least[x] + BIAS);
    }
}

void fs_distances_to_centres(const fs_distance_transform *transform, int32_t range,
                             uint16_t squares[FS_PATCH][FS_PATCH])
{
    FS_ASSERT(range <= transform->range);
    combine_columns(transform, (size_t)range, false, squares);
}

void fs_distances_to_squares(const fs_distance_transform *transform,
                             fs_clearance clearances[FS_PATCH][FS_PATCH])
{
    combine_columns(transform, (size_t)transform->range, true, clearances);
}

fs_clearance fs_least_clearance(double distance)
{
    fs_clearance code = (fs_clearance)(distance * distance);
    while (fs_clearance_distance(code) < distance)
        code++;
    return code;
}

void fs_distances_along(const fs_distance_transform *transform, size_t move,
                        uint8_t rays[FS_TILE][FS_TILE])
{
    const size_t margin = (size_t)transform->range + 1;
    const fs_cell step = fs_cell_after((fs_cell){0, 0}, move);
    const ptrdiff_t offset = step.y * (ptrdiff_t)transform->stride + step.x;
    for (size_t y = 0; y < fs_box_height(transform->tile); y++) {
        const uint8_t *open = transform->open + (y + margin) * transform->stride + margin;
        uint8_t alive[FS_TILE];
        uint8_t lengths[FS_TILE] = {0};
        memset(alive, 1, sizeof alive);
        for (int32_t travelled = 0; travelled < transform->range; travelled++) {
            open += offset;
            for (size_t x = 0; x < FS_TILE; x++) {
                alive[x] &= open[x];
                lengths[x] = (uint8_t)(lengths[x] + alive[x]);
            }
        }
        memcpy(rays[y], lengths, sizeof lengths);
    }
}
