#include "picture_poses.h"

#include "map_view.h"
#include "output.h"

#include <math.h>
#include <stdlib.h>

#define WHOLE_TURN 6.28318530717958647692

/* Lengths are pixels. */
enum {
    BODY_SIZE = 88, /* Unless the picture would then be too large. */
    LONGEST_SIDE = 1400,
    LEAST_SIDE = 640, /* Also of the key. */
    LEAST_APART = 32, /* The bodies along a route. */
    ARROW = 12,       /* On a body too small to hold it; others have half or more. */
    SWEEP_STEP = 2,
    FRAME = 0xc8ccd4,
    FORWARD = 0x1c7ed6,
    BACKWARD = 0xf0740f
};

typedef struct drawing {
    canvas canvas;
    view view;
    outline body;
    point least, most; /* The box round the body, in its own frame. */
    double reach;      /* From its origin to its furthest corner. */
    double scale;      /* Pixels to a unit of length. */
    point *corners;    /* Room for the body's, on the canvas. */
} drawing;

static void measure_body(drawing *d)
{
    d->least = d->most = (point){d->body.corners[0], d->body.corners[1]};
    for (size_t i = 0; i < d->body.count; i++) {
        const point corner = {d->body.corners[2 * i], d->body.corners[2 * i + 1]};
        const double reach = hypot(corner.x, corner.y);
        extend_box(&d->least, &d->most, corner);
        d->reach = reach > d->reach ? reach : d->reach;
    }
}

static double size_of_body(const drawing *d)
{
    return hypot(d->most.x - d->least.x, d->most.y - d->least.y);
}

static bool is_small(const drawing *d)
{
    return size_of_body(d) * d->scale < LEAST_APART;
}

/* ---- What to show ---- */

static void include(const site *s, point *least, point *most, const double *position)
{
    const point cell = cell_of(s, position);
    if (is_on_map(s, cell))
        extend_box(least, most, cell);
}

/* Widen a range of cells by `border`, and to `least` in all, as far as the map's `size` allows. */
static void widen(double low, double high, double border, double least, uint32_t size,
                  int32_t *first, int32_t *end)
{
    const double span = fmin(ceil(fmax(high - low + 2 * border, least)), size);
    *first = (int32_t)fmin(fmax(round((low + high - span) / 2), 0), size - span);
    *end = *first + (int32_t)span;
}

/* The trip's own surroundings, since a body is a speck on the whole of a large map. */
static view view_of_trip(const drawing *d, const site *s, const pose_route *r)
{
    const options *o = s->options;
    view v = view_of(s, LONGEST_SIDE);
    point least = {HUGE_VAL, HUGE_VAL};
    point most = {-HUGE_VAL, -HUGE_VAL};
    include(s, &least, &most, o->from);
    include(s, &least, &most, o->to);
    for (size_t i = 0; i < o->via_count; i++)
        include(s, &least, &most, o->vias + 2 * i);
    for (size_t i = 0; i < r->count; i++)
        include(s, &least, &most, r->poses[i].position);

    const double body = fmax(size_of_body(d), d->reach) / s->contents->resolution;
    const double zoom = fmin(BODY_SIZE / body, MOST_ZOOM);
    const bool is_cause_anywhere = r->summary.status == FORESIM_NO_ROUTE;
    if (least.x <= most.x && !is_cause_anywhere) {
        const double border = 1.5 * body + 0.08 * fmax(most.x - least.x, most.y - least.y);
        widen(least.x, most.x, border, LEAST_SIDE / zoom, s->contents->width, &v.left, &v.right);
        widen(least.y, most.y, border, LEAST_SIDE / zoom / 2, s->contents->height, &v.top,
              &v.bottom);
    }
    zoom_view(&v, fmin(zoom, LONGEST_SIDE / fmax(v.right - v.left, v.bottom - v.top)));
    return v;
}

/* ---- The body ---- */

/* `part` is in the body's frame. It may hang over the map's edge. */
static point place_of_part(const drawing *d, const driven_pose *pose, point part)
{
    const double position[2] = {
        pose->position[0] + part.x * cos(pose->yaw) - part.y * sin(pose->yaw),
        pose->position[1] + part.x * sin(pose->yaw) + part.y * cos(pose->yaw)};
    const point cell = cell_of(d->view.site, position);
    return place_of_cell(&d->view, cell.x, cell.y);
}

static void fill_body(const drawing *d, const driven_pose *pose, colour fill, double opacity)
{
    for (size_t i = 0; i < d->body.count; i++)
        d->corners[i] =
            place_of_part(d, pose, (point){d->body.corners[2 * i], d->body.corners[2 * i + 1]});
    fill_polygon(&d->canvas, d->corners, d->body.count, fill, opacity);
}

static void draw_outline(const drawing *d, const point *corners, size_t count, double thickness,
                         colour ink)
{
    for (size_t i = 0; i < count; i++)
        draw_line(&d->canvas, corners[i], corners[(i + 1) % count], thickness, ink);
}

/* An arrowhead just behind the front, which shows even if the body is too small to. */
static void draw_front(const drawing *d, const driven_pose *pose, colour ink)
{
    const point size = {d->most.x - d->least.x, d->most.y - d->least.y};
    const double least = size.x * d->scale < ARROW ? ARROW : ARROW / 2.0;
    const double length = fmax(fmin(0.4 * size.x, 0.5 * size.y), least / d->scale);
    const point tip = {d->most.x - 0.08 * size.x, d->least.y + size.y / 2};
    const point corners[4] = {
        place_of_part(d, pose, tip),
        place_of_part(d, pose, (point){tip.x - length, tip.y + 0.38 * length}),
        place_of_part(d, pose, (point){tip.x - 0.72 * length, tip.y}),
        place_of_part(d, pose, (point){tip.x - length, tip.y - 0.38 * length})};
    fill_polygon(&d->canvas, corners, 4, ink, 1);
    draw_outline(d, corners, 4, 1, ink);
}

static void draw_body(const drawing *d, const driven_pose *pose, colour fill, double opacity,
                      colour ink)
{
    fill_body(d, pose, fill, opacity);
    draw_outline(d, d->corners, d->body.count, is_small(d) ? 1 : 1.6, ink);
    draw_front(d, pose, ink);
}

/* ---- The route ---- */

static colour colour_of(const driven_pose *pose)
{
    return pose->direction < 0 ? BACKWARD : FORWARD;
}

static double turn_to(const driven_pose *pose)
{
    return remainder(pose->yaw - pose[-1].yaw, WHOLE_TURN);
}

/* About how many pixels the body moves from the pose before. */
static double travel_to(const drawing *d, const driven_pose *pose)
{
    const double *from = pose[-1].position;
    const double length = hypot(pose->position[0] - from[0], pose->position[1] - from[1]);
    return fmax(length, fabs(turn_to(pose)) * d->reach) * d->scale;
}

static void draw_swept_ground(const drawing *d, const pose_route *r)
{
    for (const driven_pose *to = r->poses + 1; to < r->poses + r->count; to++) {
        const double *from = to[-1].position;
        const int steps = 1 + (int)(travel_to(d, to) / SWEEP_STEP);
        for (int step = 0; step < steps; step++) {
            const double share = (double)step / steps;
            const driven_pose pose = {{from[0] + share * (to->position[0] - from[0]),
                                       from[1] + share * (to->position[1] - from[1])},
                                      to[-1].yaw + share * turn_to(to),
                                      0};
            fill_body(d, &pose, mix_colours(PAPER, colour_of(to), 0.13), 1);
        }
    }
}

/* Evenly from `first` to `last`, which are left out, and far enough apart not to overlap. */
static void draw_bodies_between(const drawing *d, const driven_pose *first, const driven_pose *last)
{
    double whole = 0;
    for (const driven_pose *pose = first + 1; pose <= last; pose++)
        whole += travel_to(d, pose);
    const double gaps = floor(whole / fmax(1.1 * size_of_body(d) * d->scale, LEAST_APART));
    double travel = 0;
    int drawn = 0;
    for (const driven_pose *pose = first + 1; pose < last && drawn + 1 < gaps; pose++) {
        travel += travel_to(d, pose);
        if (travel >= (drawn + 1) * whole / gaps) {
            draw_body(d, pose, colour_of(pose), 0.14, colour_of(pose));
            drawn++;
        }
    }
}

/* With one wherever it starts or stops reversing, in the colour that it leaves with. */
static void draw_bodies(const drawing *d, const pose_route *r)
{
    const driven_pose *first = r->poses;
    const driven_pose *last = r->poses + r->count - 1;
    for (const driven_pose *pose = first + 1; pose < last; pose++)
        if (colour_of(pose) != colour_of(pose + 1)) {
            draw_bodies_between(d, first, pose);
            draw_body(d, pose, colour_of(pose + 1), 0.14, colour_of(pose + 1));
            first = pose;
        }
    draw_bodies_between(d, first, last);
}

static void draw_track(const drawing *d, const pose_route *r)
{
    const double thickness = is_small(d) ? 1.3 : 2;
    for (const driven_pose *to = r->poses + 1; to < r->poses + r->count; to++)
        draw_line(&d->canvas, place_of(&d->view, to[-1].position), place_of(&d->view, to->position),
                  thickness, colour_of(to));
}

static void draw_end(const drawing *d, const double *position, double yaw, colour fill)
{
    const site *s = d->view.site;
    if (!isnan(yaw) && is_on_map(s, cell_of(s, position)))
        draw_body(d, &(driven_pose){{position[0], position[1]}, yaw, 0}, fill, 0.8, INK);
}

static void draw_frame(const drawing *d)
{
    const view *v = &d->view;
    const point near = place_of_cell(v, v->left, v->top);
    const point far = place_of_cell(v, v->right, v->bottom);
    draw_box(&d->canvas, (point){near.x - 1, near.y - 1}, (point){far.x + 1, far.y + 1}, FRAME);
}

static char *title_of(const site *s, const pose_route *r)
{
    if (r->reason)
        return text_of("No route: %s", r->reason);
    return text_of("A route of %.1f %s; arrowheads mark the front", r->summary.length,
                   site_unit(s));
}

void draw_poses(const site *s, outline body, const pose_route *r, const char *path)
{
    const options *o = s->options;
    char *title = title_of(s, r);
    drawing d = {.body = body, .corners = allocate(body.count, sizeof(point))};
    measure_body(&d);
    d.view = view_of_trip(&d, s, r);
    d.view.width = (int)fmax(d.view.width, fmax(text_width(title), LEAST_SIDE));
    d.scale = d.view.zoom / s->contents->resolution;
    d.canvas = canvas_for(&d.view, 1, 1);

    draw_frame(&d);
    draw_cells(&d.canvas, &d.view, NULL);
    if (r->count > 0) {
        draw_swept_ground(&d, r);
        draw_bodies(&d, r);
    }
    draw_end(&d, o->from, r->start_yaw, START);
    draw_end(&d, o->to, r->count ? r->poses[r->count - 1].yaw : o->to[2],
             mix_colours(PAPER, GOAL, 0.4));
    if (r->count > 0)
        draw_track(&d, r);
    draw_stops(&d.canvas, &d.view);

    draw_text(&d.canvas, (point){MARGIN, 20}, title, INK);
    const point key = draw_key(&d.canvas, draw_stops_key(&d.canvas, &d.view), FORWARD, "forward");
    draw_key(&d.canvas, key, BACKWARD, "reversing");
    canvas_save(&d.canvas, path);
    free(d.corners);
    free(title);
}
