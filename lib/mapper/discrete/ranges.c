#include "mapper/discrete/ranges.h"

#define SLACK 0.05       /* Of a cell: a range may be rounded down by this much. */
#define FILL_DENSITY 1.5 /* Rays put between two measured ones, for each cell of their gap. */
#define VIEW_SLACK 1e-6  /* Radians: a ray along the edge of the view is inside it. */

/*
 * A ray steps as the agent does, diagonally too. The latest reading wins, so the map near the agent
 * stays right while its odometry drifts.
 */
static void cast_ray(const fs_occupancy_grid *grid, const fs_range_sensor *sensor, double bearing,
                     double range, bool is_measured)
{
    const fs_point from = fs_occupancy_centre(grid, fs_occupancy_here(grid));
    const double x = sin(grid->state->heading + bearing);
    const double y = cos(grid->state->heading + bearing);
    const double stride = 1 / fmax(fabs(x), fabs(y));
    /* The detector's range has no limit, so any view is as good as the closest. */
    const uint8_t closeness = fabs(bearing) <= sensor->view / 2 + VIEW_SLACK ? UINT8_MAX : 0;
    for (int step = 1;; step++) {
        const double distance = step * stride;
        const fs_cell at = fs_occupancy_cell_at(grid, from.x + distance * x, from.y + distance * y);
        fs_occupancy_cell *cell = fs_occupancy_at(grid, at);
        if (distance > range + SLACK) {
            if (is_measured && range < grid->shape->range - SLACK)
                fs_occupancy_block(grid, fs_occupancy_centre(grid, at));
            return;
        }
        if (!(cell->bits & FS_BLOCKED))
            fs_occupancy_open(grid, cell);
        else if (is_measured)
            fs_occupancy_clear(grid, at);
        else
            return;
        fs_occupancy_view(cell, closeness);
    }
}

static double cells_of(const fs_occupancy_grid *grid, real range, double scale)
{
    return fmin(fmax(scale * (double)range, 0), grid->shape->range);
}

void fs_ranges_observe(const fs_occupancy_grid *grid, const fs_range_sensor *sensor,
                       const real *ranges, double scale)
{
    fs_occupancy_expect(grid, cells_of(grid, ranges[fs_argmax(ranges, sensor->ray_count)], scale));
    fs_occupancy_stand(grid);
    const double gap = sensor->spread / (double)(sensor->ray_count - 1);
    double before = 0;
    for (size_t ray = 0; ray < sensor->ray_count; ray++) {
        const double bearing = (double)ray * gap - sensor->spread / 2;
        const double range = cells_of(grid, ranges[ray], scale);
        cast_ray(grid, sensor, bearing, range, true);

        /* Between two rays the ground is taken to be open as far as the shorter goes. */
        const double shared = fmin(range, before);
        const int between = (int)(FILL_DENSITY * gap * shared);
        for (int i = 1; i <= between; i++)
            cast_ray(grid, sensor, bearing - gap * i / (between + 1), shared, false);
        before = range;
    }
}
