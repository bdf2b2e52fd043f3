#include "sim/rooms/visibility.h"

#include "base/invariant.h"

#include <math.h>

#define REACH 1.5    /* Metres, along the floor. */
#define SAMPLE 0.45  /* Of the size: how far the outer points lie from the centre. */
#define NEAREST 1e-3 /* Metres; whatever is nearer the lens is clipped. */
#define ROOT_HALF 0.7071067811865476

enum {
    BLOCK = 16 /* Boxes that a ray is tried against at once. */
};

fs_camera fs_camera_at(const foresim_room *room, fs_pose pose)
{
    static const double sines[FS_HEADINGS] = {0, ROOT_HALF,  1,  ROOT_HALF,
                                              0, -ROOT_HALF, -1, -ROOT_HALF};
    FS_ASSERT(pose.heading < FS_HEADINGS && pose.pitch <= 1);
    return (fs_camera){
        .room = room,
        .position = {fs_room_x(room, pose.cell), room->contents.camera_height,
                     fs_room_z(room, pose.cell)},
        .yaw_sin = sines[pose.heading],
        .yaw_cos = sines[(pose.heading + 2) % FS_HEADINGS],
        .pitch_sin = pose.pitch ? 0.5 : 0,
        .pitch_cos = pose.pitch ? 0.8660254037844386 : 1,
    };
}

/* `offset` is from the camera, along the room's axes. */
static fs_view_point to_view(const fs_camera *camera, const double offset[FS_AXES])
{
    const double ahead = offset[FS_X] * camera->yaw_sin + offset[FS_Z] * camera->yaw_cos;
    return (fs_view_point){
        .right = offset[FS_X] * camera->yaw_cos - offset[FS_Z] * camera->yaw_sin,
        .up = ahead * camera->pitch_sin + offset[FS_Y] * camera->pitch_cos,
        .depth = ahead * camera->pitch_cos - offset[FS_Y] * camera->pitch_sin,
    };
}

double fs_depth_of(const fs_camera *camera, const double position[FS_AXES])
{
    double offset[FS_AXES];
    for (size_t axis = 0; axis < FS_AXES; axis++)
        offset[axis] = position[axis] - camera->position[axis];
    return to_view(camera, offset).depth;
}

static bool in_view(const fs_camera *camera, const double offset[FS_AXES])
{
    const fs_view_point point = to_view(camera, offset);
    return point.depth > 0 && fabs(point.right) <= point.depth && fabs(point.up) <= point.depth;
}

/* Of the three samples along an axis, the centre comes first: it is the likeliest to settle it. */
static double sample(const fs_camera *camera, const fs_thing *thing, size_t axis, size_t index)
{
    static const double shares[3] = {0, SAMPLE, -SAMPLE};
    return thing->centre[axis] + shares[index] * thing->size[axis] - camera->position[axis];
}

static bool behind_wall(const fs_camera *camera, const double offset[FS_AXES])
{
    /* A point on a wall is not behind it. */
    return fs_room_first_wall(camera->room, camera->position[FS_X], camera->position[FS_Z],
                              offset[FS_X], offset[FS_Z]) < 1 - 1e-9;
}

typedef struct ray {
    float origin[FS_AXES], inverse[FS_AXES];
} ray;

/* A box that holds the ray's end does not hide it: a sink lies within its counter's box. */
static bool passes_through(const fs_furniture *furniture, size_t first, size_t end, ray r)
{
    int hidden = 0;
    for (size_t i = first; i < end; i++) {
        float enter = -INFINITY;
        float leave = INFINITY;
        for (size_t axis = 0; axis < FS_AXES; axis++) {
            const float a = (furniture->low[axis][i] - r.origin[axis]) * r.inverse[axis];
            const float b = (furniture->high[axis][i] - r.origin[axis]) * r.inverse[axis];
            const float near = a < b ? a : b;
            const float far = a > b ? a : b;
            enter = near > enter ? near : enter;
            leave = far < leave ? far : leave;
        }
        hidden |= (enter > 0) & (enter < leave) & (leave < 1);
    }
    return hidden;
}

bool fs_behind_furniture(const fs_camera *camera, const double offset[FS_AXES], size_t *suspect)
{
    const fs_furniture *furniture = &camera->room->furniture;
    ray r;
    for (size_t axis = 0; axis < FS_AXES; axis++) {
        r.origin[axis] = (float)camera->position[axis];
        r.inverse[axis] = fabs(offset[axis]) > 1e-9 ? (float)(1 / offset[axis]) : 1e9F;
    }
    for (size_t tried = 0; tried < furniture->count; tried += BLOCK) {
        const size_t end = fs_min(*suspect + BLOCK, furniture->count);
        if (passes_through(furniture, *suspect, end, r))
            return true;
        *suspect = end < furniture->count ? end : 0;
    }
    return false;
}

bool fs_is_near(const foresim_room *room, int32_t cell, const fs_thing *thing)
{
    return fabs(thing->centre[FS_X] - fs_room_x(room, cell)) <= REACH + thing->size[FS_X] / 2 &&
           fabs(thing->centre[FS_Z] - fs_room_z(room, cell)) <= REACH + thing->size[FS_Z] / 2;
}

/* Whether some point is in view and before all walls, and either within reach or not occluded. */
static bool find_point(const fs_camera *camera, const fs_thing *thing, bool at_any_distance,
                       fs_view_point *point)
{
    size_t suspect = 0;
    for (size_t column = 0; column < 9; column++) {
        double offset[FS_AXES] = {sample(camera, thing, FS_X, column % 3), 0,
                                  sample(camera, thing, FS_Z, column / 3)};
        const bool within_reach =
            offset[FS_X] * offset[FS_X] + offset[FS_Z] * offset[FS_Z] <= REACH * REACH;
        if (!within_reach && !at_any_distance)
            continue;
        for (size_t level = 0; level < 3; level++) {
            offset[FS_Y] = sample(camera, thing, FS_Y, level);
            if (!in_view(camera, offset))
                continue;
            if (behind_wall(camera, offset))
                break;
            if (within_reach || !fs_behind_furniture(camera, offset, &suspect)) {
                *point = to_view(camera, offset);
                return true;
            }
        }
    }
    return false;
}

bool fs_reaches(const fs_camera *camera, const fs_thing *thing)
{
    return find_point(camera, thing, false, &(fs_view_point){0});
}

bool fs_find_reached_point(const fs_camera *camera, const fs_thing *thing, fs_view_point *point)
{
    return find_point(camera, thing, false, point);
}

bool fs_senses(const fs_camera *camera, const fs_thing *thing)
{
    return find_point(camera, thing, true, &(fs_view_point){0});
}

static void include_point(fs_view_box *box, fs_view_point point)
{
    const double x = point.right / point.depth;
    const double y = point.up / point.depth;
    box->left = x < box->left ? x : box->left;
    box->right = x > box->right ? x : box->right;
    box->bottom = y < box->bottom ? y : box->bottom;
    box->top = y > box->top ? y : box->top;
}

/* Where the edge from a corner before the lens to one behind it is cut. */
static fs_view_point clip_edge(fs_view_point before, fs_view_point behind)
{
    const double share = (before.depth - NEAREST) / (before.depth - behind.depth);
    return (fs_view_point){before.right + share * (behind.right - before.right),
                           before.up + share * (behind.up - before.up), NEAREST};
}

static double clamp_to_view(double value)
{
    if (value < -1)
        return -1;
    return value > 1 ? 1 : value;
}

/* Most things are behind or beside the camera, which a ball around them shows cheaply. */
static bool is_clearly_outside(const fs_camera *camera, const fs_thing *thing)
{
    double offset[FS_AXES];
    for (size_t axis = 0; axis < FS_AXES; axis++)
        offset[axis] = thing->centre[axis] - camera->position[axis];
    const fs_view_point centre = to_view(camera, offset);
    const double margin = ROOT_HALF * (thing->size[FS_X] + thing->size[FS_Y] + thing->size[FS_Z]);
    return fabs(centre.right) > centre.depth + margin || fabs(centre.up) > centre.depth + margin;
}

bool fs_project(const fs_camera *camera, const fs_thing *thing, fs_view_box *box)
{
    if (is_clearly_outside(camera, thing))
        return false;

    fs_view_point corners[8];
    for (size_t corner = 0; corner < 8; corner++) {
        double offset[FS_AXES];
        for (size_t axis = 0; axis < FS_AXES; axis++)
            offset[axis] = thing->centre[axis] - camera->position[axis] +
                           (corner >> axis & 1 ? 0.5 : -0.5) * thing->size[axis];
        corners[corner] = to_view(camera, offset);
    }

    fs_view_box bounds = {HUGE_VAL, -HUGE_VAL, HUGE_VAL, -HUGE_VAL};
    for (size_t corner = 0; corner < 8; corner++) {
        if (corners[corner].depth < NEAREST)
            continue;
        include_point(&bounds, corners[corner]);
        for (size_t axis = 0; axis < FS_AXES; axis++) {
            const fs_view_point other = corners[corner ^ (size_t)1 << axis];
            if (other.depth < NEAREST)
                include_point(&bounds, clip_edge(corners[corner], other));
        }
    }
    *box = (fs_view_box){clamp_to_view(bounds.left), clamp_to_view(bounds.right),
                         clamp_to_view(bounds.bottom), clamp_to_view(bounds.top)};
    return bounds.left <= 1 && bounds.right >= -1 && bounds.bottom <= 1 && bounds.top >= -1;
}
