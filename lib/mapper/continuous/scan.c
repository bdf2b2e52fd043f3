#include "mapper/continuous/scan.h"

#include "mapper/ray.h"

/* In cells. */
#define RAY_SPACING 0.9  /* Between neighbouring rays at their ends, so that no cell is missed. */
#define SEEN_THROUGH 1.5 /* Beams must pass an obstacle by this to show that it has gone. */
#define POINT_ERROR 0.25 /* Of an obstacle's place on the map. */

/* Beams whose lengths differ by more than SEEN_THROUGH and this share meet different surfaces. */
#define SAME_SURFACE_SHARE 0.2

void fs_scan_read(fs_scan *scan, const foresim_senses *senses, double cell_size, double longest)
{
    scan->count = senses->beam_count;
    scan->angle_min = senses->angle_min;
    scan->angle_increment = senses->angle_increment;
    const fs_transform increment = {{0, 0}, cos(scan->angle_increment), sin(scan->angle_increment)};
    const float limit = (float)fmin(senses->range_max, longest * cell_size);
    const float scale = (float)(1 / cell_size);
    fs_point direction = {cos(scan->angle_min), sin(scan->angle_min)};
    for (size_t i = 0; i < scan->count; i++) {
        const float range = senses->ranges[i];
        const bool is_valid = range > 0;
        scan->beams[i] = (fs_beam){.x = (float)direction.x,
                                   .y = (float)direction.y,
                                   .length = is_valid ? scale * (range < limit ? range : limit) : 0,
                                   .is_hit = is_valid && range < limit};
        direction = fs_turned(&increment, direction);
    }
}

static bool sees_all_round(const fs_scan *scan)
{
    return fabs(scan->angle_increment) * ((double)scan->count + 0.5) >= FS_FULL_TURN;
}

typedef struct span {
    double shortest, longest;
} span;

/* Of the beams on both sides of a bearing. */
static span lengths_at(const fs_scan *scan, double bearing)
{
    if (scan->count < 2)
        return (span){0, 0};
    const double sign = scan->angle_increment < 0 ? -1 : 1;
    const double turns = sign * (bearing - scan->angle_min) / FS_FULL_TURN;
    const double index = (turns - floor(turns)) * FS_FULL_TURN / fabs(scan->angle_increment);
    const double last = (double)(scan->count - 1);
    if (!(index < last) && !sees_all_round(scan))
        return (span){0, 0};
    const size_t before = (size_t)fmin(index, last);
    const double one = (double)scan->beams[before].length;
    const double other = (double)scan->beams[(before + 1) % scan->count].length;
    return one < other ? (span){one, other} : (span){other, one};
}

double fs_scan_length_at(const fs_scan *scan, double bearing)
{
    return lengths_at(scan, bearing).shortest;
}

typedef struct drawing {
    const fs_scan *scan;
    const fs_occupancy_grid *grid;
    fs_transform robot;
    fs_point laser; /* On the grid. */
    uint8_t stamp;
} drawing;

static void expect_beams(const drawing *d)
{
    fs_point low = {fmin(d->laser.x, d->robot.origin.x), fmin(d->laser.y, d->robot.origin.y)};
    fs_point high = {fmax(d->laser.x, d->robot.origin.x), fmax(d->laser.y, d->robot.origin.y)};
    /* Rays between two beams bulge beyond the line that joins their ends. */
    const double bulge = 1 - cos(fmin(fabs(d->scan->angle_increment), FS_HALF_TURN) / 2);
    double longest = 0;
    for (const fs_beam *beam = d->scan->beams; beam < d->scan->beams + d->scan->count; beam++) {
        const fs_point end = fs_placed(&d->robot, fs_beam_end(d->scan, beam));
        low = (fs_point){end.x < low.x ? end.x : low.x, end.y < low.y ? end.y : low.y};
        high = (fs_point){end.x > high.x ? end.x : high.x, end.y > high.y ? end.y : high.y};
        longest = (double)beam->length > longest ? (double)beam->length : longest;
    }
    const double margin = bulge * longest;
    const fs_point laser = d->laser;
    fs_occupancy_expect_box(d->grid,
                            (fs_point){fmax(low.x - margin, fmin(low.x, laser.x - longest)),
                                       fmax(low.y - margin, fmin(low.y, laser.y - longest))},
                            (fs_point){fmin(high.x + margin, fmax(high.x, laser.x + longest)),
                                       fmin(high.y + margin, fmax(high.y, laser.y + longest))});
}

static void mark_hits(const drawing *d)
{
    for (const fs_beam *beam = d->scan->beams; beam < d->scan->beams + d->scan->count; beam++) {
        if (!beam->is_hit)
            continue;
        fs_occupancy_cell *cell =
            fs_occupancy_block(d->grid, fs_placed(&d->robot, fs_beam_end(d->scan, beam)));
        if (cell->hits == 0 || (cell->touched != d->stamp && cell->hits < FS_MOST_HITS))
            cell->hits++;
        cell->touched = d->stamp;
    }
}

/* A thin wall that points straight at the laser falls between its beams. */
static bool is_end_of_wall(const fs_occupancy_grid *grid, fs_point point, fs_point away)
{
    const double scale = SEEN_THROUGH / (fmax(fabs(away.x), fabs(away.y)) + 1e-9);
    const fs_cell behind =
        fs_occupancy_cell_at(grid, point.x + scale * away.x, point.y + scale * away.y);
    return fs_occupancy_at(grid, behind)->bits & FS_BLOCKED;
}

/*
 * A ray that grazes a wall crosses the wall's cells too. So a blocked cell is worn down only if the
 * beams on both sides of its obstacle pass well beyond it, to one surface. The tip of a wall that
 * is seen nearly edge-on has two behind it: the wall's own side, and whatever is farther.
 */
static void doubt(const drawing *d, fs_occupancy_cell *cell)
{
    cell->touched = d->stamp;
    const fs_cell at = fs_occupancy_cell_of(d->grid, (size_t)(cell - d->grid->cells));
    const fs_point point = fs_occupancy_point(d->grid, at);
    const fs_point offset = {point.x - d->laser.x, point.y - d->laser.y};
    const double distance = sqrt(offset.x * offset.x + offset.y * offset.y);
    if (cell->bits & FS_FELT || is_end_of_wall(d->grid, point, offset))
        return;
    const double bearing = atan2(offset.y, offset.x) - fs_yaw_of(d->grid->state);
    const double spread = POINT_ERROR / (distance + POINT_ERROR);
    span all = {HUGE_VAL, 0};
    for (int side = -1; side <= 1; side++) {
        const span beams = lengths_at(d->scan, bearing + side * spread);
        if (beams.shortest < distance + SEEN_THROUGH)
            return;
        all = (span){fmin(all.shortest, beams.shortest), fmax(all.longest, beams.longest)};
    }
    if (all.longest > (1 + SAME_SURFACE_SHARE) * all.shortest + SEEN_THROUGH)
        return;
    if (cell->hits <= 1)
        fs_occupancy_clear(d->grid, at);
    else
        cell->hits--;
}

/* A ray that was not measured, but lies between two that were, ends at any obstacle. */
static void cast(const drawing *d, fs_point direction, float length, bool is_measured)
{
    fs_ray ray = fs_ray_from(d->grid, d->laser, fs_turned(&d->robot, direction));
    while (fs_ray_advance(&ray, length)) {
        if (ray.cell->bits & FS_OPEN)
            continue;
        if (!(ray.cell->bits & FS_BLOCKED))
            fs_occupancy_open(d->grid, ray.cell);
        else if (!is_measured)
            return;
        else if (ray.cell->touched != d->stamp)
            doubt(d, ray.cell);
    }
}

/* Between two beams the ground is taken to be open as far as the shorter goes. */
static void fill_gap(const drawing *d, const fs_beam *beam, const fs_beam *next)
{
    const double gap = d->scan->angle_increment;
    const float shared = beam->length < next->length ? beam->length : next->length;
    const int between =
        fabs(gap) < FS_EIGHTH_TURN ? (int)(fabs(gap) * (double)shared / RAY_SPACING) : 0;
    for (int i = 1; i <= between; i++) {
        const double angle = gap * i / (between + 1);
        const fs_transform turn = {{0, 0}, cos(angle), sin(angle)};
        cast(d, fs_turned(&turn, (fs_point){(double)beam->x, (double)beam->y}), shared, false);
    }
}

void fs_scan_draw(const fs_scan *scan, const fs_occupancy_grid *grid)
{
    drawing d = {scan, grid, fs_robot_frame(grid->state), .stamp = (uint8_t)grid->state->step};
    d.laser = fs_placed(&d.robot, scan->laser);
    expect_beams(&d);
    mark_hits(&d);
    fs_occupancy_stand(grid);

    /* Near the laser many beams cross the same cells, so a beam is cast only where it adds some. */
    const double gap = fabs(scan->angle_increment);
    double uncovered = FS_FULL_TURN;
    for (size_t i = 0; i < scan->count; i++) {
        const fs_beam *beam = &scan->beams[i];
        uncovered += gap;
        if (uncovered * (double)beam->length > RAY_SPACING) {
            cast(&d, (fs_point){(double)beam->x, (double)beam->y}, beam->length, true);
            uncovered = gap;
        }
        if (i + 1 < scan->count || sees_all_round(scan))
            fill_gap(&d, beam, i + 1 < scan->count ? beam + 1 : scan->beams);
    }
}
