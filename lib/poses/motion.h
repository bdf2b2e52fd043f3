/* Poses in the plane, and the arcs that join them. Lengths count cells. */
#ifndef FS_POSES_MOTION_H
#define FS_POSES_MOTION_H

#include "geometry/angle.h"
#include "geometry/frame.h"

typedef struct fs_se2 {
    fs_point at;
    double heading;  /* Not wrapped. */
    fs_point facing; /* Its cosine and sine. */
} fs_se2;

/* An arc. With no turn it is a straight line, and with no length a turn on the spot. */
typedef struct fs_motion {
    double length; /* Negative when the body backs. */
    double turn;   /* What the heading gains. */
} fs_motion;

static inline fs_se2 fs_se2_at(fs_point at, double heading)
{
    return (fs_se2){at, heading, {cos(heading), sin(heading)}};
}

/* Where a point of the body lies on the map. */
static inline fs_point fs_se2_to_map(const fs_se2 *pose, fs_point on_body)
{
    return (fs_point){pose->at.x + pose->facing.x * on_body.x - pose->facing.y * on_body.y,
                      pose->at.y + pose->facing.y * on_body.x + pose->facing.x * on_body.y};
}

static inline fs_point fs_se2_to_body(const fs_se2 *pose, fs_point on_map)
{
    const fs_point way = {on_map.x - pose->at.x, on_map.y - pose->at.y};
    return (fs_point){pose->facing.x * way.x + pose->facing.y * way.y,
                      pose->facing.x * way.y - pose->facing.y * way.x};
}

/* `step` is a pose in the frame of the body. */
static inline fs_se2 fs_se2_compose(const fs_se2 *pose, const fs_se2 *step)
{
    return (fs_se2){fs_se2_to_map(pose, step->at),
                    pose->heading + step->heading,
                    {pose->facing.x * step->facing.x - pose->facing.y * step->facing.y,
                     pose->facing.y * step->facing.x + pose->facing.x * step->facing.y}};
}

/* Where a motion ends, in the frame of the body at its start. */
static inline fs_se2 fs_motion_step(fs_motion motion)
{
    if (motion.turn == 0)
        return (fs_se2){{motion.length, 0}, 0, {1, 0}};
    const fs_point half = {cos(motion.turn / 2), sin(motion.turn / 2)};
    const double chord = 2 * half.y * motion.length / motion.turn;
    return (fs_se2){{chord * half.x, chord * half.y},
                    motion.turn,
                    {1 - 2 * half.y * half.y, 2 * half.x * half.y}};
}

static inline fs_se2 fs_se2_after(const fs_se2 *pose, fs_motion motion)
{
    const fs_se2 step = fs_motion_step(motion);
    return fs_se2_compose(pose, &step);
}

/* A share of -1 undoes the motion. */
static inline fs_motion fs_motion_part(fs_motion motion, double share)
{
    return (fs_motion){motion.length * share, motion.turn * share};
}

/* 1 forward, -1 backward, and 0 on the spot. */
static inline int fs_motion_direction(fs_motion motion)
{
    return (motion.length > 0) - (motion.length < 0);
}

static inline bool fs_motion_is_none(fs_motion motion)
{
    return motion.length == 0 && motion.turn == 0;
}

/* Whether `next` goes on along the same arc. */
static inline bool fs_motion_continues(fs_motion motion, fs_motion next)
{
    const double along = motion.length * next.length + motion.turn * next.turn;
    return fabs(motion.length * next.turn - motion.turn * next.length) < 1e-9 * along;
}

#endif
