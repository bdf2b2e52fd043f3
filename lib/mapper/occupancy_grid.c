#include "mapper/occupancy_grid.h"

#include "base/invariant.h"

#define SLACK 0.05 /* Of a cell: a range may be rounded down by this much. */
#define FILL_DENSITY                                                                               \
    1.5 /* Rays interpolated between two measured ones, for each cell of their gap. */

enum {
    SCAN_OVERREACH = 2, /* Cells that a scan may write beyond its longest range. */
    EDGE_MARGIN = 4     /* Covers the overreach, and the rounding of the agent's position. */
};

static int32_t rounded(double value)
{
    return (int32_t)floor(value + 0.5);
}

fs_cell fs_occupancy_cell_at(const fs_occupancy_grid *grid, double x, double y)
{
    const int32_t middle = (int32_t)grid->sensors->side / 2;
    return (fs_cell){middle + rounded(x), middle + rounded(y)};
}

size_t fs_nearest_heading(double angle)
{
    return (size_t)rounded(angle / FS_EIGHTH_TURN) % FS_OCCUPANCY_HEADINGS;
}

void fs_occupancy_wipe(const fs_occupancy_grid *grid)
{
    const fs_box known = grid->state->known;
    for (int32_t y = known.top; y < known.bottom; y++)
        memset(&grid->cells[fs_occupancy_index(grid, (fs_cell){known.left, y})], 0,
               fs_box_width(known) * sizeof *grid->cells);
    grid->state->known = (fs_box){0};
    grid->state->is_thorough = false;
    grid->state->wiped_at = grid->state->step;
}

bool fs_occupancy_has_room(const fs_occupancy_grid *grid)
{
    const double room =
        (double)grid->sensors->side / 2 - grid->sensors->range - FS_OCCUPANCY_BORDER - EDGE_MARGIN;
    return fabs(grid->state->x) < room && fabs(grid->state->y) < room;
}

static void mark_open(const fs_occupancy_grid *grid, fs_occupancy_cell *cell, unsigned more)
{
    if (!(cell->bits & FS_OPEN))
        cell->found = grid->state->step;
    cell->bits = (uint8_t)((cell->bits & ~(unsigned)FS_BLOCKED) | FS_OPEN | more);
}

/* The latest reading wins, so the map near the agent stays right while its odometry drifts. */
static void cast_ray(const fs_occupancy_grid *grid, fs_cell from, double bearing, double range,
                     bool measured)
{
    const double x = sin(grid->state->heading + bearing);
    const double y = cos(grid->state->heading + bearing);
    const double stride = 1 / fmax(fabs(x), fabs(y));
    const unsigned viewed = fabs(bearing) <= grid->sensors->view / 2 + 1e-6 ? FS_VIEWED : 0;
    for (int step = 1;; step++) {
        const double distance = step * stride;
        const fs_cell at = {from.x + rounded(distance * x), from.y + rounded(distance * y)};
        fs_occupancy_cell *cell = &grid->cells[fs_occupancy_index(grid, at)];
        if (distance > range + SLACK) {
            if (measured && range < grid->sensors->range - SLACK)
                cell->bits = FS_BLOCKED | FS_MEASURED;
            return;
        }
        if (!measured && cell->bits & FS_BLOCKED)
            return;
        mark_open(grid, cell, viewed | (measured ? FS_MEASURED : 0));
    }
}

/* Whether a cell is unseen, and not just the inside of an obstacle that was hit beside it. */
static bool is_unexplained(const fs_occupancy_grid *grid, const fs_occupancy_cell *cell)
{
    const ptrdiff_t side = (ptrdiff_t)grid->sensors->side;
    const unsigned around = cell[-1].bits | cell[1].bits | cell[-side].bits | cell[side].bits;
    return !(cell->bits & (FS_OPEN | FS_BLOCKED)) &&
           (grid->state->is_thorough || !(around & FS_BLOCKED));
}

static void find_frontiers(const fs_occupancy_grid *grid, fs_box box)
{
    const ptrdiff_t side = (ptrdiff_t)grid->sensors->side;
    for (int32_t y = box.top; y < box.bottom; y++) {
        fs_occupancy_cell *cell = &grid->cells[fs_occupancy_index(grid, (fs_cell){box.left, y})];
        for (int32_t x = box.left; x < box.right; x++, cell++) {
            cell->bits &= (uint8_t)~FS_FRONTIER;
            if (cell->bits & FS_OPEN &&
                (is_unexplained(grid, cell - 1) || is_unexplained(grid, cell + 1) ||
                 is_unexplained(grid, cell - side) || is_unexplained(grid, cell + side)))
                cell->bits |= FS_FRONTIER;
        }
    }
}

void fs_occupancy_be_thorough(const fs_occupancy_grid *grid)
{
    grid->state->is_thorough = true;
    find_frontiers(grid, grid->state->known);
}

void fs_occupancy_scan(const fs_occupancy_grid *grid, const real *ranges, double scale)
{
    const fs_occupancy_sensors *sensors = grid->sensors;
    fs_occupancy_state *state = grid->state;
    FS_ASSERT(fs_occupancy_has_room(grid));
    const fs_cell here = fs_occupancy_cell_at(grid, state->x, state->y);
    fs_occupancy_cell *own = &grid->cells[fs_occupancy_index(grid, here)];
    mark_open(grid, own, FS_MEASURED | FS_VIEWED);
    own->faced |= (uint8_t)(1U << fs_nearest_heading(state->heading));

    const double gap = sensors->ray_spread / (double)(sensors->ray_count - 1);
    double longest = 0;
    double before = 0;
    for (size_t ray = 0; ray < sensors->ray_count; ray++) {
        const double bearing = (double)ray * gap - sensors->ray_spread / 2;
        const double range = fmin(fmax(scale * (double)ranges[ray], 0), sensors->range);
        cast_ray(grid, here, bearing, range, true);

        /* Between two rays the ground is taken to be open as far as the shorter goes. */
        const double shared = fmin(range, before);
        const int between = (int)(FILL_DENSITY * gap * shared);
        for (int i = 1; i <= between; i++)
            cast_ray(grid, here, bearing - gap * i / (between + 1), shared, false);
        before = range;
        longest = fmax(longest, range);
    }
    const fs_box reached = fs_box_grown(fs_box_of(here), (int32_t)longest + SCAN_OVERREACH);
    state->known = fs_box_union(state->known, reached);
    find_frontiers(grid, fs_box_grown(reached, 1));
}

/* How far the rays that hit something end from cells' centres, summed, in cells. */
static double misfit(const fs_occupancy_sensors *sensors, const real *ranges, double scale,
                     double heading)
{
    const double gap = sensors->ray_spread / (double)(sensors->ray_count - 1);
    double sum = 0;
    for (size_t ray = 0; ray < sensors->ray_count; ray++) {
        const double angle = heading + (double)ray * gap - sensors->ray_spread / 2;
        const double range = scale * (double)ranges[ray];
        if (range < sensors->range - SLACK)
            sum += fabs(remainder(range * fmax(fabs(sin(angle)), fabs(cos(angle))), 1));
    }
    return sum;
}

void fs_occupancy_align(const fs_occupancy_grid *grid, const real *ranges, double scale)
{
    const double heading = grid->state->heading;
    if (misfit(grid->sensors, ranges, scale, heading + FS_EIGHTH_TURN) + SLACK <
        misfit(grid->sensors, ranges, scale, heading) / 2)
        grid->state->heading += FS_EIGHTH_TURN;
}

bool fs_occupancy_is_sound(const fs_occupancy_grid *grid)
{
    const int32_t side = (int32_t)grid->sensors->side;
    const fs_box inner = fs_box_grown((fs_box){0, 0, side, side}, -FS_OCCUPANCY_BORDER);
    const fs_box known = grid->state->known;
    const bool fits = known.left >= inner.left && known.top >= inner.top &&
                      known.right <= inner.right && known.bottom <= inner.bottom &&
                      !fs_box_is_empty(known);
    bool sound = (fits || !(known.left | known.top | known.right | known.bottom)) &&
                 fs_occupancy_has_room(grid) && fabs(grid->state->heading) <= 8 * FS_EIGHTH_TURN;
    for (fs_cell at = {0, 0}; at.y < side; at.y++)
        for (at.x = 0; at.x < side; at.x++) {
            const fs_occupancy_cell *cell = &grid->cells[fs_occupancy_index(grid, at)];
            sound = sound && (fs_box_contains(known, at) || !(cell->bits | cell->faced));
        }
    return sound;
}
