#include "picture_map.h"

#include "canvas.h"
#include "output.h"

#include <math.h>
#include <stdlib.h>

enum {
    MARGIN = 24,
    MAP_TOP = 56,
    LEAST_WIDTH = 520, /* Of a panel, so that its text fits. */
    MOST_ZOOM = 40,
    LANE_GOALS = 24,
    LANE_STARTS = 6,
    UNKNOWN = 0xc8ccd4,
    START = 0xffffff,
    GOAL = 0xe5484d
};

/* The part of a map that is known, as it lies on a canvas. */
typedef struct view {
    const site *site;
    int32_t left, top, right, bottom; /* In columns, and rows counted from the top. */
    double zoom;
    point corner;
    int width, height;
} view;

/* Between a row of the map and of its picture, either way. */
static int32_t flipped(const site *s, int32_t row)
{
    return s->contents->in_metres ? (int32_t)s->contents->height - 1 - row : row;
}

static view view_of(const site *s, double longest_side)
{
    const int32_t width = (int32_t)s->contents->width;
    const int32_t height = (int32_t)s->contents->height;
    view v = {s, width, height, 0, 0, .corner = {MARGIN, MAP_TOP}};
    const bool all = s->config.enter_unknown || s->contents->unknown == s->area;
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            if (all ||
                s->contents->occupancy[(size_t)flipped(s, y) * (size_t)width + (size_t)x] >= 0) {
                v.left = x < v.left ? x : v.left;
                v.top = y < v.top ? y : v.top;
                v.right = x >= v.right ? x + 1 : v.right;
                v.bottom = y + 1;
            }
    v.zoom = longest_side / fmax(v.right - v.left, v.bottom - v.top);
    v.zoom = v.zoom > 1 ? fmin(floor(v.zoom), MOST_ZOOM) : v.zoom;
    v.width = (int)fmax(LEAST_WIDTH, ceil((v.right - v.left) * v.zoom));
    v.height = (int)ceil((v.bottom - v.top) * v.zoom);
    return v;
}

static canvas canvas_for(const view *v, int panels)
{
    return canvas_create(MARGIN + panels * (v->width + MARGIN),
                         MAP_TOP + v->height + 2 * MARGIN + TEXT_HEIGHT);
}

static point place_of_cell(const view *v, double column, double row)
{
    return (point){v->corner.x + (column - v->left) * v->zoom,
                   v->corner.y + (row - v->top) * v->zoom};
}

/* Far off the canvas if the position is off the map. */
static point place_of(const view *v, const foresim_plan *plan, const double *position)
{
    int32_t cell[2];
    must(foresim_plan_to_cells(plan, position, cell, 2));
    if (cell[0] < 0)
        return (point){-1000, -1000};
    return place_of_cell(v, cell[0] + 0.5, flipped(v->site, cell[1]) + 0.5);
}

/* `values` may be NULL. */
static void draw_cells(const canvas *c, const view *v, const float *values)
{
    const site *s = v->site;
    float lowest = INFINITY;
    float highest = -INFINITY;
    for (size_t i = 0; values && i < s->area; i++) {
        lowest = isfinite(values[i]) ? fminf(lowest, values[i]) : lowest;
        highest = fmaxf(highest, values[i]);
    }
    for (int32_t y = v->top; y < v->bottom; y++)
        for (int32_t x = v->left; x < v->right; x++) {
            const size_t index = (size_t)flipped(s, y) * s->contents->width + (size_t)x;
            const int8_t occupancy = s->contents->occupancy[index];
            colour fill = occupancy < 0 ? UNKNOWN : mix_colours(PAPER, INK, occupancy / 100.0);
            if (values && isfinite(values[index]) && occupancy < 100)
                fill = colour_of_value((double)((values[index] - lowest) / (highest - lowest)));
            draw_box(c, place_of_cell(v, x, y), place_of_cell(v, x + 1, y + 1), fill);
        }
}

static void draw_path(const canvas *c, const view *v, const foresim_plan *plan, const route *r,
                      double thickness, colour stroke)
{
    for (size_t i = 1; i < r->count; i++)
        draw_line(c, place_of(v, plan, r->points + 2 * i - 2), place_of(v, plan, r->points + 2 * i),
                  thickness, stroke);
}

void draw_route(const site *s, foresim_plan *plan, const route *r, const double from[2],
                const double to[2], const char *path)
{
    float *values = allocate(s->area, sizeof *values);
    must(foresim_plan_set_goals(plan, r->count ? r->points + 2 * r->count - 2 : to, 2));
    must(foresim_plan_solve(plan, 0));
    must(foresim_plan_values(plan, values, s->area));

    const view v = view_of(s, 1200);
    canvas c = canvas_for(&v, 1);
    draw_text(&c, (point){MARGIN, 20},
              r->status == FORESIM_OK ? "Values and the route" : "No route", INK);
    draw_cells(&c, &v, values);
    draw_path(&c, &v, plan, r, 5, INK);
    draw_path(&c, &v, plan, r, 3, PAPER);
    draw_dot(&c, place_of(&v, plan, from), 6, START);
    draw_dot(&c, place_of(&v, plan, to), 6, GOAL);
    const point key = draw_key(&c, (point){MARGIN, MAP_TOP + v.height + MARGIN}, START, "start");
    draw_value_key(&c, draw_key(&c, key, GOAL, "goal"));
    canvas_save(&c, path);
    free(values);
}

static const colour headings[4] = {0xe8590c, 0x9c36b5, 0x1c7ed6, 0x2f9e44};
static const char *const heading_names[4] = {"right", "down", "left", "up"};

static colour colour_of_heading(point from, point to)
{
    const double quarters = 4 + atan2(to.y - from.y, to.x - from.x) / acos(0);
    return mix_colours(headings[(int)quarters % 4], headings[((int)quarters + 1) % 4],
                       quarters - floor(quarters));
}

static void draw_traffic(const canvas *c, const view *v, foresim_plan *plan, uint64_t seed)
{
    const site *s = v->site;
    draw_cells(c, v, NULL);
    route r = {0};
    for (uint64_t i = 0;
         s->contents->free + s->contents->graded > 0 && i < (uint64_t)LANE_GOALS * LANE_STARTS;
         i++) {
        double place[2];
        if (i % LANE_STARTS == 0) {
            site_draw_place(s, plan, foresim_seed(seed, 2 * i), place);
            must(foresim_plan_set_goals(plan, place, 2));
            must(foresim_plan_solve(plan, 0));
        }
        site_draw_place(s, plan, foresim_seed(seed, 2 * i + 1), place);
        route_follow(&r, plan, place);
        for (size_t step = 1; step < r.count; step++) {
            const point from = place_of(v, plan, r.points + 2 * step - 2);
            const point to = place_of(v, plan, r.points + 2 * step);
            draw_line(c, from, to, 1.5, colour_of_heading(from, to));
        }
    }
    free(r.points);
}

static void draw_panels(const site *s, foresim_plan *const *plans, const char *const *titles,
                        int panels, uint64_t seed, const char *path)
{
    view v = view_of(s, 1200.0 / panels);
    canvas c = canvas_for(&v, panels);
    for (int panel = 0; panel < panels; panel++) {
        v.corner.x = MARGIN + panel * (v.width + MARGIN);
        draw_text(&c, (point){v.corner.x, 20}, titles[panel], INK);
        draw_traffic(&c, &v, plans[panel], seed);
    }
    point key = {MARGIN, MAP_TOP + v.height + MARGIN};
    key.x = draw_text(&c, key, "heading", INK) + MARGIN;
    for (size_t i = 0; i < 4; i++)
        key = draw_key(&c, key, headings[i], heading_names[i]);
    canvas_save(&c, path);
}

void draw_lanes(const site *s, foresim_plan *plan, uint64_t seed, const char *path)
{
    draw_panels(s, &plan, (const char *[]){"Routes between random places"}, 1, seed, path);
}

void draw_lanes_compared(const site *s, foresim_plan *const plans[2], const char *const titles[2],
                         uint64_t seed, const char *path)
{
    draw_panels(s, plans, titles, 2, seed, path);
}
