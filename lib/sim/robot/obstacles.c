#include "sim/robot/obstacles.h"

#define HALF_THICKNESS 0.01 /* Metres, of a wall. */

fs_obstacle fs_obstacle_from_wall(fs_xy from, fs_xy to)
{
    const fs_xy span = fs_xy_between(from, to);
    const double length = fs_xy_length(span);
    const fs_xy axis = length > 1e-9 ? (fs_xy){span.x / length, span.y / length} : (fs_xy){1, 0};
    const fs_xy half = {length / 2 + HALF_THICKNESS, HALF_THICKNESS};
    return (fs_obstacle){
        .centre = fs_xy_along(from, span, 0.5),
        .axis = axis,
        .half = half,
        .bounds = {fabs(axis.x) * half.x + fabs(axis.y) * half.y,
                   fabs(axis.y) * half.x + fabs(axis.x) * half.y},
    };
}

fs_obstacle fs_obstacle_from_box(const double box[6])
{
    const fs_xy half = {box[3] / 2, box[5] / 2};
    return (fs_obstacle){.centre = {box[0], box[2]}, .axis = {1, 0}, .half = half, .bounds = half};
}

static bool may_overlap(const fs_obstacle *obstacle, fs_xy centre, fs_xy half)
{
    return fabs(obstacle->centre.x - centre.x) <= obstacle->bounds.x + half.x &&
           fabs(obstacle->centre.y - centre.y) <= obstacle->bounds.y + half.y;
}

static fs_xy seen_from(const fs_obstacle *obstacle, fs_xy place)
{
    return fs_xy_into(obstacle->axis, fs_xy_between(obstacle->centre, place));
}

/* Narrow [enter, leave] to where a ray lies between -half and half on one axis. */
static void clip(double start, double rate, double half, double *enter, double *leave)
{
    if (rate == 0) {
        *leave = fabs(start) > half ? -1 : *leave;
        return;
    }
    const double near = (-copysign(half, rate) - start) / rate;
    const double far = (copysign(half, rate) - start) / rate;
    *enter = near > *enter ? near : *enter;
    *leave = far < *leave ? far : *leave;
}

/* The disc's centre is a ray, and the obstacle grows into a rectangle with round corners. */
double fs_obstacle_sweep(const fs_obstacle *obstacle, fs_xy from, fs_xy direction, double radius)
{
    const fs_xy half = obstacle->half;
    const fs_xy start = seen_from(obstacle, from);
    const fs_xy rate = fs_xy_into(obstacle->axis, direction);
    const fs_xy gap = fs_xy_beyond(start, half);
    if (fs_xy_dot(gap, rate) >= 0 && (gap.x != 0 || gap.y != 0))
        return HUGE_VAL;
    if (fs_xy_dot(gap, gap) <= radius * radius)
        return 0;

    double enter = 0;
    double leave = HUGE_VAL;
    clip(start.x, rate.x, half.x + radius, &enter, &leave);
    clip(start.y, rate.y, half.y + radius, &enter, &leave);
    if (enter > leave)
        return HUGE_VAL;
    const fs_xy entry = fs_xy_along(start, rate, enter);
    if (fabs(entry.x) <= half.x || fabs(entry.y) <= half.y || radius == 0)
        return enter;

    const fs_xy corner = {copysign(half.x, entry.x), copysign(half.y, entry.y)};
    const fs_xy to_corner = fs_xy_between(start, corner);
    const double aside = fs_xy_cross(rate, to_corner);
    if (fabs(aside) >= radius)
        return HUGE_VAL;
    return fmax(fs_xy_dot(rate, to_corner) - sqrt(radius * radius - aside * aside), 0);
}

/* Half the size of the box around all that a moving disc covers. */
static fs_xy swept_half(fs_xy direction, double length, double radius)
{
    return (fs_xy){fabs(direction.x) * length / 2 + radius,
                   fabs(direction.y) * length / 2 + radius};
}

double fs_obstacles_sweep(fs_obstacles obstacles, fs_xy from, fs_xy direction, double length,
                          double radius)
{
    const fs_xy middle = fs_xy_along(from, direction, length / 2);
    const fs_xy half = swept_half(direction, length, radius);
    for (size_t i = 0; i < obstacles.count; i++)
        if (may_overlap(&obstacles.items[i], middle, half))
            length = fmin(length, fs_obstacle_sweep(&obstacles.items[i], from, direction, radius));
    return length;
}

bool fs_obstacles_block(fs_obstacles obstacles, fs_xy from, fs_xy direction, double length,
                        double radius, size_t *suspect)
{
    const fs_xy middle = fs_xy_along(from, direction, length / 2);
    const fs_xy half = swept_half(direction, length, radius);
    size_t i = *suspect;
    for (size_t tried = 0; tried < obstacles.count; tried++) {
        if (may_overlap(&obstacles.items[i], middle, half) &&
            fs_obstacle_sweep(&obstacles.items[i], from, direction, radius) < length) {
            *suspect = i;
            return true;
        }
        i = i + 1 < obstacles.count ? i + 1 : 0;
    }
    return false;
}

bool fs_obstacles_admit(fs_obstacles obstacles, fs_xy place, double radius)
{
    for (size_t i = 0; i < obstacles.count; i++) {
        const fs_obstacle *obstacle = &obstacles.items[i];
        if (!may_overlap(obstacle, place, (fs_xy){radius, radius}))
            continue;
        const fs_xy gap = fs_xy_beyond(seen_from(obstacle, place), obstacle->half);
        if (fs_xy_dot(gap, gap) <= radius * radius)
            return false;
    }
    return true;
}

void fs_obstacles_gather(fs_obstacles obstacles, fs_xy centre, fs_xy half, fs_obstacles *near)
{
    near->count = 0;
    for (size_t i = 0; i < obstacles.count; i++)
        if (may_overlap(&obstacles.items[i], centre, half))
            near->items[near->count++] = obstacles.items[i];
}
