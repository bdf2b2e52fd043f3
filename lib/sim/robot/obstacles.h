/* Rectangles on the floor, and discs that move among them. Here y is the room's z. */
#ifndef FS_SIM_ROBOT_OBSTACLES_H
#define FS_SIM_ROBOT_OBSTACLES_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct fs_xy {
    double x, y;
} fs_xy;

static inline fs_xy fs_xy_between(fs_xy from, fs_xy to)
{
    return (fs_xy){to.x - from.x, to.y - from.y};
}

static inline fs_xy fs_xy_along(fs_xy from, fs_xy direction, double distance)
{
    return (fs_xy){from.x + distance * direction.x, from.y + distance * direction.y};
}

static inline double fs_xy_dot(fs_xy a, fs_xy b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double fs_xy_cross(fs_xy a, fs_xy b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double fs_xy_length(fs_xy a)
{
    return sqrt(fs_xy_dot(a, a));
}

/* Into the frame whose x runs along the unit vector `axis`, and out of it. */
static inline fs_xy fs_xy_into(fs_xy axis, fs_xy a)
{
    return (fs_xy){fs_xy_dot(axis, a), fs_xy_cross(axis, a)};
}

static inline fs_xy fs_xy_out_of(fs_xy axis, fs_xy a)
{
    return fs_xy_into((fs_xy){axis.x, -axis.y}, a);
}

static inline fs_xy fs_xy_facing(double yaw)
{
    return (fs_xy){cos(yaw), sin(yaw)};
}

/* The nearest value from -limit to limit. */
static inline double fs_within(double value, double limit)
{
    const double raised = value > -limit ? value : -limit;
    return raised < limit ? raised : limit;
}

/* To `point` from the nearest point of the rectangle that spans -half to half. */
static inline fs_xy fs_xy_beyond(fs_xy point, fs_xy half)
{
    return (fs_xy){point.x - fs_within(point.x, half.x), point.y - fs_within(point.y, half.y)};
}

typedef struct fs_obstacle {
    fs_xy centre;
    fs_xy axis;   /* A unit vector. */
    fs_xy half;   /* Half of its size, along the axis and across it. */
    fs_xy bounds; /* Half of its size along the room's axes. */
} fs_obstacle;

typedef struct fs_obstacles {
    fs_obstacle *items;
    size_t count;
} fs_obstacles;

/* A wall has a thickness, so that a laser sees it edge-on. */
fs_obstacle fs_obstacle_from_wall(fs_xy from, fs_xy to);

/* The footprint of one of a room's object boxes. */
fs_obstacle fs_obstacle_from_box(const double box[6]);

/* The signs of a rectangle's corners, counterclockwise. */
static inline fs_xy fs_corner_signs(size_t corner)
{
    return (fs_xy){corner == 0 || corner == 3 ? 1 : -1, corner < 2 ? 1 : -1};
}

/*
 * How far a disc can go along a unit vector before it touches the obstacle; infinity if it never
 * does. A disc that touches it already may go any way but nearer.
 */
double fs_obstacle_sweep(const fs_obstacle *obstacle, fs_xy from, fs_xy direction, double radius);

/* The same for all the obstacles, up to `length`. */
double fs_obstacles_sweep(fs_obstacles obstacles, fs_xy from, fs_xy direction, double length,
                          double radius);

/*
 * Whether any of them stops the disc short of `length`. `*suspect` starts at 0, and remembers which
 * one did, to try it first the next time.
 */
bool fs_obstacles_block(fs_obstacles obstacles, fs_xy from, fs_xy direction, double length,
                        double radius, size_t *suspect);

/* Whether a disc at `place` touches nothing. */
bool fs_obstacles_admit(fs_obstacles obstacles, fs_xy place, double radius);

/* Copy those that may come within `half` of `centre`, on both axes, to `near`. */
void fs_obstacles_gather(fs_obstacles obstacles, fs_xy centre, fs_xy half, fs_obstacles *near);

#endif
