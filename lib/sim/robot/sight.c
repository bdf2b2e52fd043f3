#include "sim/robot/sight.h"

#include "sim/rooms/visibility.h"

/*
 * A point on an object's surface is in sight if the point this far inside is, in metres. So an
 * object does not hide itself, and one that touches a wall does not show through it.
 */
#define INSET 0.03

enum {
    MOST_POINTS = 12
};

/* Offsets from the eye. */
typedef struct points {
    fs_xy offsets[MOST_POINTS];
    double squares[MOST_POINTS];
    size_t count;
} points;

static double inner_half(double half)
{
    return half > INSET ? half - INSET : 0;
}

static bool behind_wall(fs_eye *eye, fs_xy offset)
{
    const size_t count = eye->room->contents.wall_count;
    size_t wall = eye->suspect_wall;
    for (size_t tried = 0; tried < count; tried++) {
        if (fs_wall_crossing(eye->room->walls + 4 * wall, eye->place.x, eye->place.y, offset.x,
                             offset.y) < 1 - 1e-9) {
            eye->suspect_wall = wall;
            return true;
        }
        wall = wall + 1 < count ? wall + 1 : 0;
    }
    return false;
}

/* Whether the item shows above this point of its footprint: at its top, its middle or its foot. */
static bool shows(fs_eye *eye, const fs_item *item, fs_xy offset)
{
    const fs_xy centre = fs_xy_between(eye->place, item->centre);
    const fs_xy inner = {centre.x + fs_within(offset.x - centre.x, inner_half(item->half.x)),
                         centre.y + fs_within(offset.y - centre.y, inner_half(item->half.y))};
    if (behind_wall(eye, inner))
        return false;

    const double height = eye->room->contents.camera_height;
    const fs_camera camera = {.room = eye->room, .position = {eye->place.x, height, eye->place.y}};
    const double rise = inner_half(item->half_height);
    for (int level = 1; level >= (rise > 0 ? -1 : 1); level--) {
        const double ray[FS_AXES] = {inner.x, item->middle_height + level * rise - height, inner.y};
        if (!fs_behind_furniture(&camera, ray, &eye->suspect_furniture))
            return true;
    }
    return false;
}

/* The view is 90 degrees wide. */
static bool in_view(const fs_eye *eye, fs_xy offset)
{
    const fs_xy seen = fs_xy_into(eye->facing, offset);
    return fabs(seen.y) <= seen.x + 1e-9;
}

static void consider(points *list, const fs_eye *eye, fs_xy offset, double range)
{
    const double square = fs_xy_dot(offset, offset);
    list->offsets[list->count] = offset;
    list->squares[list->count] = square;
    list->count += square <= range * range && in_view(eye, offset);
}

/* When an item's nearest point is out of view, the nearest in view is on one of the view's edges.
 */
static void consider_view_edges(points *list, const fs_eye *eye, const fs_item *item, double range)
{
    const fs_obstacle footprint = {.centre = item->centre, .axis = {1, 0}, .half = item->half};
    for (int side = -1; side <= 1; side += 2) {
        const fs_xy edge = fs_xy_out_of(eye->facing, (fs_xy){sqrt(0.5), side * sqrt(0.5)});
        const double distance = fs_obstacle_sweep(&footprint, eye->place, edge, 0);
        if (distance <= range)
            consider(list, eye, fs_xy_along((fs_xy){0, 0}, edge, distance), range);
    }
}

static fs_xy take_nearest(points *list)
{
    size_t nearest = 0;
    for (size_t i = 1; i < list->count; i++)
        nearest = list->squares[i] < list->squares[nearest] ? i : nearest;
    const fs_xy offset = list->offsets[nearest];
    list->count--;
    list->offsets[nearest] = list->offsets[list->count];
    list->squares[nearest] = list->squares[list->count];
    return offset;
}

bool fs_eye_find(fs_eye *eye, const fs_item *item, double range, fs_xy *offset)
{
    const fs_xy gap = fs_item_gap(item, eye->place);
    if (fs_xy_dot(gap, gap) > range * range)
        return false;
    *offset = fs_xy_between(gap, (fs_xy){0, 0});
    points list;
    list.count = 0;
    if (!in_view(eye, *offset))
        consider_view_edges(&list, eye, item, range);
    else if (shows(eye, item, *offset))
        return true;

    const fs_xy centre = fs_xy_between(eye->place, item->centre);
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            consider(&list, eye, (fs_xy){centre.x + x * item->half.x, centre.y + y * item->half.y},
                     range);
    while (list.count > 0) {
        *offset = take_nearest(&list);
        if (shows(eye, item, *offset))
            return true;
    }
    return false;
}
