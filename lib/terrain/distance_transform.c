#include "terrain/distance_transform.h"

enum {
    LANES = (FS_PATCH + 7) / 8 * 8 /* Whole vectors are faster than the exact width. */
};

static size_t window_side(int32_t range)
{
    return FS_PATCH + 2 * (size_t)range;
}

void fs_distance_transform_lay_out(fs_distance_transform *survey, fs_arena *arena, int32_t max_range)
{
    FS_TAKE(arena, survey->open, window_side(max_range), window_side(max_range));
    FS_TAKE(arena, survey->runs, window_side(max_range) * window_side(max_range) + LANES, 1);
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

static void measure_runs(const fs_distance_transform *survey, size_t width, size_t height)
{
    const size_t stride = survey->stride;
    const size_t range = (size_t)survey->range;
    const uint8_t *restrict open = survey->open;
    uint8_t *restrict runs = survey->runs;
    for (size_t i = 0; i < height * stride; i++)
        runs[i] = open[i] ? (uint8_t)(range + 1) : 0;
    for (size_t y = 1; y < height - range; y++)
        limit_runs(runs + y * stride, runs + (y - 1) * stride, width);
    for (size_t y = height - 1; y > range; y--)
        limit_runs(runs + (y - 1) * stride, runs + y * stride, width);
}

void fs_distance_transform_load(fs_distance_transform *survey, const fs_layers *layers, fs_box tile, int32_t range,
                    bool wall_off_the_map)
{
    survey->tile = tile;
    survey->range = range;
    survey->stride = window_side(range);
    const fs_box window = fs_box_grown(tile, range + 1);
    const fs_box known = fs_box_overlap(window, layers->bounds);
    memset(survey->open, !wall_off_the_map, fs_box_height(window) * survey->stride);
    for (int32_t y = known.top; y < known.bottom; y++)
        mark_open(survey->open + (size_t)(y - window.top) * survey->stride +
                      (size_t)(known.left - window.left),
                  layers->cells + fs_layers_index(layers, (fs_cell){known.left, y}),
                  fs_box_width(known));
    measure_runs(survey, fs_box_width(window), fs_box_height(window));
}

/* The exact Euclidean transform, by columns and then by rows. */
void fs_survey_clearance(const fs_distance_transform *survey, uint16_t squares[FS_PATCH][FS_PATCH])
{
    const size_t range = (size_t)survey->range;
    const size_t width = fs_box_width(survey->tile) + 2 * range + 2;
    const size_t rows = fs_box_height(survey->tile) + 2;

    uint16_t vertical[LANES + 2 * FS_MAX_RADIUS] = {0};
    for (size_t y = 0; y < rows; y++) {
        const uint8_t *runs = survey->runs + (y + range) * survey->stride;
        for (size_t x = 0; x < width; x++)
            vertical[x] = (uint16_t)(runs[x] * runs[x]);
        uint16_t least[LANES];
        memcpy(least, vertical + range, sizeof least);
        for (size_t shift = 0; shift <= 2 * range; shift++) {
            const uint16_t across = (uint16_t)((shift - range) * (shift - range));
            for (size_t x = 0; x < LANES; x++) {
                const uint16_t square = (uint16_t)(vertical[x + shift] + across);
                least[x] = square < least[x] ? square : least[x];
            }
        }
        memcpy(squares[y], least, sizeof squares[y]);
    }
}

/*
 * Mark the cells that have a wall within `radius`, where a wall that is n cells away along an axis
 * counts as n - `inset` away. Each column of the window is near up to a length of its run.
 */
static void mark_near(const fs_distance_transform *survey, double radius, double inset,
                      uint8_t near[FS_PATCH][FS_PATCH])
{
    const size_t range = (size_t)survey->range;
    uint8_t least_clear_runs[FS_MAX_RADIUS + 1];
    for (size_t columns = 0; columns <= range; columns++) {
        const double across = columns > 0 ? (double)columns - inset : 0;
        const double room = radius * radius - across * across;
        least_clear_runs[columns] = room > 0 ? (uint8_t)ceil(sqrt(room) + inset) : 0;
    }
    for (size_t y = 0; y < fs_box_height(survey->tile) + 2; y++) {
        uint8_t row[LANES] = {0};
        for (size_t shift = 0; shift <= 2 * range; shift++) {
            const uint8_t *runs = survey->runs + (y + range) * survey->stride + shift;
            const uint8_t least = least_clear_runs[shift > range ? shift - range : range - shift];
            for (size_t x = 0; x < LANES; x++)
                row[x] |= runs[x] < least;
        }
        memcpy(near[y], row, sizeof near[y]);
    }
}

void fs_survey_near_centres(const fs_distance_transform *survey, double radius,
                            uint8_t near[FS_PATCH][FS_PATCH])
{
    mark_near(survey, radius, 0.5, near);
}

/* A corner is as far from a wall's square as the nearest of its four centres is from the wall's. */
void fs_survey_near_corners(const fs_distance_transform *survey, double radius,
                            uint8_t near[FS_PATCH][FS_PATCH])
{
    uint8_t centres[FS_PATCH][FS_PATCH];
    mark_near(survey, radius, 0, centres);
    for (size_t y = 0; y < fs_box_height(survey->tile) + 1; y++)
        for (size_t x = 0; x < FS_PATCH - 1; x++)
            near[y][x] =
                centres[y][x] | centres[y][x + 1] | centres[y + 1][x] | centres[y + 1][x + 1];
}

void fs_distance_transform_rays(const fs_distance_transform *survey, size_t move, uint8_t rays[FS_TILE][FS_TILE])
{
    const size_t margin = (size_t)survey->range + 1;
    const fs_cell step = fs_cell_after((fs_cell){0, 0}, move);
    const ptrdiff_t offset = step.y * (ptrdiff_t)survey->stride + step.x;
    for (size_t y = 0; y < fs_box_height(survey->tile); y++) {
        const uint8_t *open = survey->open + (y + margin) * survey->stride + margin;
        uint8_t alive[FS_TILE];
        uint8_t lengths[FS_TILE] = {0};
        memset(alive, 1, sizeof alive);
        for (int32_t travelled = 0; travelled < survey->range; travelled++) {
            open += offset;
            for (size_t x = 0; x < FS_TILE; x++) {
                alive[x] &= open[x];
                lengths[x] = (uint8_t)(lengths[x] + alive[x]);
            }
        }
        memcpy(rays[y], lengths, sizeof lengths);
    }
}
