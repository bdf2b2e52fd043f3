/*
 * Each side of an obstacle that faces the laser is drawn onto the beams that it spans, as into a
 * depth buffer. While a scan is drawn, `ranges` holds the reciprocals, which need no division.
 */
#include "sim/robot/laser.h"

#include "sim/robot/rules.h"

#include <string.h>

#define ROUGH_ANGLE_ERROR 0.005 /* Radians. */

void fs_laser_lay_out(fs_laser *laser, fs_arena *arena)
{
    FS_TAKE(arena, laser->ahead, laser->beam_count, 1);
    FS_TAKE(arena, laser->left, laser->beam_count, 1);
    FS_TAKE(arena, laser->ranges, laser->beam_count, 1);
}

void fs_laser_aim(fs_laser *laser)
{
    for (size_t beam = 0; beam < laser->beam_count; beam++) {
        const double share = (double)beam / (double)laser->beam_count;
        const fs_xy direction = fs_xy_facing((2 * share - 1) * FS_HALF_CIRCLE);
        laser->ahead[beam] = (float)direction.x;
        laser->left[beam] = (float)direction.y;
    }
}

/* The angle from beam 0, from 0 to 2 pi, to within ROUGH_ANGLE_ERROR. */
static double rough_angle(fs_xy point)
{
    const double slope = (fabs(point.y) - fabs(point.x)) / (fabs(point.y) + fabs(point.x));
    const double in_quadrant =
        FS_HALF_CIRCLE / 4 + slope * (FS_HALF_CIRCLE / 4 + 0.273 * (1 - fabs(slope)));
    const double from_ahead =
        FS_HALF_CIRCLE / 2 + copysign(FS_HALF_CIRCLE / 2 - in_quadrant, -point.x);
    return FS_HALF_CIRCLE + copysign(from_ahead, point.y);
}

/* Two sides that share a corner test it with the same numbers, so no beam slips between them. */
static void draw_beams(fs_laser *laser, size_t first, size_t end, fs_xy from, fs_xy to)
{
    const double scale = 1 / fs_xy_cross(from, to);
    const float per_ahead = (float)((to.y - from.y) * scale);
    const float per_left = (float)((from.x - to.x) * scale);
    const float from_x = (float)from.x;
    const float from_y = (float)from.y;
    const float to_x = (float)to.x;
    const float to_y = (float)to.y;
    const float *restrict ahead = laser->ahead;
    const float *restrict left = laser->left;
    float *restrict nearest = laser->ranges;
    for (size_t i = first; i < end; i++) {
        const float nearness = per_ahead * ahead[i] + per_left * left[i];
        const int meets = (from_x * left[i] >= from_y * ahead[i]) &
                          (to_x * left[i] <= to_y * ahead[i]) & (nearness > nearest[i]);
        nearest[i] = meets ? nearness : nearest[i];
    }
}

/* The side runs counterclockwise, as the laser sees it. */
static void draw_side(fs_laser *laser, fs_xy from, fs_xy to)
{
    const size_t beams = laser->beam_count;
    const double per_radian = (double)beams / (2 * FS_HALF_CIRCLE);
    const double low = rough_angle(from) - ROUGH_ANGLE_ERROR;
    double high = rough_angle(to) + ROUGH_ANGLE_ERROR;
    high += high < low ? 2 * FS_HALF_CIRCLE : 0;

    /* Counted from a whole turn earlier, so that both are positive. */
    size_t first = (size_t)(int32_t)(low * per_radian + (double)beams) + 1;
    size_t end = (size_t)(int32_t)(high * per_radian + (double)beams) + 1;
    while (first < end) {
        if (first < beams)
            draw_beams(laser, first, fs_min(end, beams), from, to);
        first -= fs_min(first, beams);
        end -= fs_min(end, beams);
    }
}

static void draw_obstacle(fs_laser *laser, const fs_obstacle *obstacle, fs_xy place, fs_xy facing)
{
    const fs_xy half = obstacle->half;
    const fs_xy viewer = fs_xy_into(obstacle->axis, fs_xy_between(obstacle->centre, place));
    const fs_xy gap = fs_xy_beyond(viewer, half);
    if (fs_xy_dot(gap, gap) > FS_LASER_RANGE * FS_LASER_RANGE)
        return;

    /* Mirrored so that the nearest corner is (x, y), which both the visible sides end at. */
    const double x = copysign(half.x, viewer.x);
    const double y = copysign(half.y, viewer.y);
    const fs_xy axis = fs_xy_into(facing, obstacle->axis);
    const fs_xy nearest = fs_xy_out_of(axis, fs_xy_between(viewer, (fs_xy){x, y}));
    const fs_xy far_ends[2] = {{x, -y}, {-x, y}};
    const bool visible[2] = {gap.x != 0, gap.y != 0};
    for (size_t side = 0; side < 2; side++) {
        const fs_xy end = fs_xy_out_of(axis, fs_xy_between(viewer, far_ends[side]));
        const double winding = fs_xy_cross(nearest, end);
        if (visible[side] && fabs(winding) > 1e-9)
            draw_side(laser, winding > 0 ? nearest : end, winding > 0 ? end : nearest);
    }
}

void fs_laser_scan(fs_laser *laser, fs_obstacles obstacles, fs_xy place, fs_xy facing)
{
    float *ranges = laser->ranges;
    memset(ranges, 0, laser->beam_count * sizeof *ranges);
    for (size_t i = 0; i < obstacles.count; i++)
        draw_obstacle(laser, &obstacles.items[i], place, facing);
    const float least = (float)(1 / FS_LASER_RANGE);
    for (size_t i = 0; i < laser->beam_count; i++)
        ranges[i] = ranges[i] > least ? 1 / ranges[i] : INFINITY;
}
