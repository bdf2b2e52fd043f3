/*
 * Drawing a room's objects as boxes, the largest first.
 *
 * As in the rule of sensing, a box hides only what lies beyond its far side. So a smaller box
 * inside it, which is drawn later, shows.
 */
#include "sim/render/tile.h"
#include "sim/rooms/classes.h"

#include <math.h>

#define LEAST_PIXELS 1.5 /* A disc this wide always holds the centre of a pixel. */
#define UNBOUNDED 1e30F

enum {
    DOTS_ACROSS = 32 /* How many of a hidden thing's dots would span the picture. */
};

/* In the tile's pixels; `right` and `bottom` are just outside. */
typedef struct rectangle {
    int left, right, top, bottom;
} rectangle;

/* With a ray's part d along this axis, it is between the two faces while its nearness is at most
 * entry * d + slack, and at least both of exits * d. */
typedef struct slab {
    float entry, slack, exits[2];
    float centre, per_half_size;
} slab;

typedef struct figure {
    slab slabs[FS_AXES];
    uint32_t body[FS_AXES], accent[FS_AXES]; /* For the face towards the camera on each axis. */
    fs_pattern pattern;
    int32_t label;
    bool solid;
} figure;

static int clamp(int value, int low, int high)
{
    if (value < low)
        return low;
    return value > high ? high : value;
}

/* How many pixels of the tile have their centres before `position`, which runs from -1 to 1. */
static int pixels_before(double position, int picture_side, int tile_start, int tile_side)
{
    return clamp((int)((position + 1) * 0.5 * picture_side + 0.5) - tile_start, 0, tile_side);
}

static rectangle cover(const fs_view *view, const fs_tile *tile, fs_view_box box)
{
    const bool mirrored = view->viewpoint.mirrored;
    return (rectangle){
        pixels_before(mirrored ? -box.right : box.left, view->width, tile->left, tile->width),
        pixels_before(mirrored ? -box.left : box.right, view->width, tile->left, tile->width),
        pixels_before(-box.top, view->height, tile->top, tile->height),
        pixels_before(-box.bottom, view->height, tile->top, tile->height),
    };
}

static float away_from_zero(double offset)
{
    return (float)(fabs(offset) > 1e-6 ? offset : 1e-6);
}

static slab slab_of(double centre, double size)
{
    const float low = away_from_zero(centre - size / 2);
    const float high = away_from_zero(centre + size / 2);
    slab result = {.centre = (float)centre, .per_half_size = 2 / away_from_zero(size)};
    if (low < 0 && high > 0) {
        result.slack = UNBOUNDED;
        result.exits[0] = 1 / low;
        result.exits[1] = 1 / high;
    } else {
        result.entry = 1 / (low > 0 ? low : high);
        result.exits[0] = 1 / (low > 0 ? high : low);
    }
    return result;
}

static float entry_of(slab s, float ray)
{
    return s.entry * ray + s.slack;
}

static float exit_of(slab s, float ray)
{
    return fs_max_float(s.exits[0] * ray, s.exits[1] * ray);
}

/* From -1 to 1 across the box. */
static float position_in(slab s, float ray, float depth)
{
    return (ray * depth - s.centre) * s.per_half_size;
}

static uint32_t choose(int32_t mask, uint32_t chosen, uint32_t other)
{
    return other ^ ((other ^ chosen) & (uint32_t)mask);
}

/* Sets `shown` to all ones where the box wins a pixel, and returns whether it wins any. */
static bool claim_row(const figure *restrict f, fs_tile *restrict tile, int y, int left, int right,
                      int32_t *restrict shown)
{
    const float *ray = tile->row_rays[y];
    const float entry_y = entry_of(f->slabs[FS_Y], ray[FS_Y]);
    const float exit_y = exit_of(f->slabs[FS_Y], ray[FS_Y]);
    const float opacity = f->solid;
    const int32_t solid = f->solid;
    int32_t any = 0;
    for (int x = left; x < right; x++) {
        const float ray_x = ray[FS_X] + tile->column_x[x];
        const float ray_z = ray[FS_Z] + tile->column_z[x];
        const float entry = fs_min_float(entry_y, fs_min_float(entry_of(f->slabs[FS_X], ray_x),
                                                               entry_of(f->slabs[FS_Z], ray_z)));
        const float leave = fs_max_float(
            exit_y, fs_max_float(exit_of(f->slabs[FS_X], ray_x), exit_of(f->slabs[FS_Z], ray_z)));
        const float limit = tile->limits[y][x];
        const float before = tile->nearness[y][x];
        const int32_t hit = entry > fs_max_float(leave, limit);

        /* A box that is not solid leaves every other pixel to an object that is already there. */
        const int32_t wins = hit & (solid | (tile->labels[y][x] < 0) | (x ^ y));
        tile->limits[y][x] = fs_max_float(limit, hit ? leave * opacity : 0);
        tile->nearness[y][x] = wins ? entry : before;
        shown[x] = -wins;
        any |= wins;
    }
    return any;
}

static void paint_row(const figure *restrict f, fs_tile *restrict tile, int y, int left, int right,
                      const int32_t *restrict shown)
{
    const float *ray = tile->row_rays[y];
    const float entry_y = entry_of(f->slabs[FS_Y], ray[FS_Y]);
    for (int x = left; x < right; x++) {
        const float ray_x = ray[FS_X] + tile->column_x[x];
        const float ray_z = ray[FS_Z] + tile->column_z[x];
        const float nearness = tile->nearness[y][x];
        const float depth = 1 / nearness;
        const float across_x = fabsf(position_in(f->slabs[FS_X], ray_x, depth));
        const float across_z = fabsf(position_in(f->slabs[FS_Z], ray_z, depth));
        const float height = position_in(f->slabs[FS_Y], ray[FS_Y], depth);

        const int32_t faces_x = -(across_x > across_z);
        const int32_t on_panel = -((fs_min_float(across_x, across_z) < f->pattern.half_width) &
                                   (height > f->pattern.bottom) & (height < f->pattern.top));
        const int32_t on_lid = -(fs_max_float(across_x, across_z) < f->pattern.lid);
        const uint32_t side = choose(on_panel, choose(faces_x, f->accent[FS_X], f->accent[FS_Z]),
                                     choose(faces_x, f->body[FS_X], f->body[FS_Z]));
        const uint32_t top = choose(on_lid, f->accent[FS_Y], f->body[FS_Y]);
        const uint32_t colour = choose(-(entry_y <= nearness), top, side);
        tile->colours[y][x] = choose(shown[x], colour, tile->colours[y][x]);
        tile->labels[y][x] ^= (tile->labels[y][x] ^ f->label) & shown[x];
    }
}

/* The object's box in this episode, grown where it would slip between the pixels. */
static fs_thing box_to_draw(const fs_view *view, size_t index)
{
    const fs_camera *camera = &view->camera;
    const double *given = camera->room->object_boxes + 6 * index;
    const fs_viewpoint *viewpoint = &view->viewpoint;
    const bool is_thing = camera->room->styles[index] < FS_CLASS_COUNT;
    const fs_thing *thing = is_thing ? &viewpoint->scene->things[viewpoint->thing_of[index]] : NULL;
    const double *centre = thing ? thing->centre : given;
    const double *size = thing ? thing->size : given + FS_AXES;
    const int side = view->width < view->height ? view->width : view->height;
    const double least = LEAST_PIXELS * 2 / side * fs_depth_of(camera, centre);
    fs_thing box = {0};
    for (size_t axis = 0; axis < FS_AXES; axis++) {
        box.centre[axis] = centre[axis];
        box.size[axis] = size[axis] > least ? size[axis] : least;
    }
    return box;
}

static void draw_object(const fs_view *view, fs_tile *tile, uint32_t index)
{
    const fs_thing box = box_to_draw(view, index);
    fs_view_box outline;
    if (!fs_project(&view->camera, &box, &outline))
        return;
    const rectangle area = cover(view, tile, outline);
    if (area.left >= area.right || area.top >= area.bottom)
        return;

    const foresim_room *room = view->camera.room;
    const fs_material material =
        fs_material_of(room->styles[index], view->viewpoint.material_seed, index);
    figure f = {
        .pattern = material.pattern,
        .label = (int32_t)index,
        .solid = room->object_flags[index] & FORESIM_OBJECT_SOLID,
    };
    bool holds_camera = true;
    for (size_t axis = 0; axis < FS_AXES; axis++) {
        const double offset = box.centre[axis] - view->camera.position[axis];
        const float light = offset < 0 ? view->decor.light[axis] : -view->decor.light[axis];
        f.slabs[axis] = slab_of(offset, box.size[axis]);
        f.body[axis] = fs_lit(&view->decor, material.body, light);
        f.accent[axis] = fs_lit(&view->decor, material.accent, light);
        holds_camera &= f.slabs[axis].slack > 0;
    }
    if (holds_camera)
        return;

    const int left = area.left & -FS_LANES;
    const int right = fs_whole_lanes(area.right);
    int32_t shown[FS_PIXEL_TILE];
    for (int y = area.top; y < area.bottom; y++)
        if (claim_row(&f, tile, y, left, right, shown))
            paint_row(&f, tile, y, left, right, shown);
}

static bool shows(const fs_tile *tile, int32_t label, rectangle area)
{
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            if (tile->labels[y][x] == label)
                return true;
    return false;
}

/* Done can succeed through furniture, so a thing in reach that got no pixel gets a dot. */
static void reveal(const fs_view *view, fs_tile *tile, const fs_thing *thing)
{
    fs_view_point point;
    fs_view_box outline;
    if (!fs_is_near(view->camera.room, view->viewpoint.pose.cell, thing) ||
        !fs_find_reached_point(&view->camera, thing, &point))
        return;
    const uint32_t index = thing->object_index;
    const fs_thing box = box_to_draw(view, index);
    if (fs_project(&view->camera, &box, &outline) &&
        shows(tile, (int32_t)index, cover(view, tile, outline)))
        return;

    const double x = point.right / point.depth;
    const double y = point.up / point.depth;
    const double radius_x = fmax(1.0 / DOTS_ACROSS, LEAST_PIXELS / view->width);
    const double radius_y = fmax(1.0 / DOTS_ACROSS, LEAST_PIXELS / view->height);
    const rectangle dot =
        cover(view, tile, (fs_view_box){x - radius_x, x + radius_x, y - radius_y, y + radius_y});
    const fs_material material =
        fs_material_of(thing->class_index, view->viewpoint.material_seed, index);
    const uint32_t colour = fs_lit(&view->decor, material.body, 0);
    for (int row = dot.top; row < dot.bottom; row++)
        for (int column = dot.left; column < dot.right; column++) {
            tile->colours[row][column] = colour;
            tile->labels[row][column] = (int32_t)index;
            tile->nearness[row][column] = (float)(1 / point.depth);
        }
}

void fs_draw_objects(const fs_view *view, fs_tile *tile)
{
    const fs_scene *scene = view->viewpoint.scene;
    for (size_t i = 0; i < scene->room->contents.object_count; i++)
        draw_object(view, tile, scene->room->largest_first[i]);
    for (size_t i = 0; i < scene->room->thing_count; i++)
        reveal(view, tile, &scene->things[i]);
}
