#include "picture_map.h"

#include "canvas.h"
#include "logs.h"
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
    MOST_TRIPS = 150, /* More would hide each other. */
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

static canvas canvas_for(const view *v, int columns, int rows)
{
    return canvas_create(MARGIN + columns * (v->width + MARGIN),
                         rows * (MAP_TOP + v->height) + 2 * MARGIN + TEXT_HEIGHT);
}

static point place_of_cell(const view *v, double column, double row)
{
    return (point){v->corner.x + (column - v->left) * v->zoom,
                   v->corner.y + (row - v->top) * v->zoom};
}

/* Far off the canvas if the position is off the map. */
static point place_of(const view *v, const double *position)
{
    const foresim_map_contents *map = v->site->contents;
    point cell = {position[0] + 0.5, position[1] + 0.5};
    if (map->in_metres) {
        const double x = (position[0] - map->origin_x) / map->resolution;
        const double y = (position[1] - map->origin_y) / map->resolution;
        cell = (point){x * cos(map->origin_yaw) + y * sin(map->origin_yaw),
                       map->height + x * sin(map->origin_yaw) - y * cos(map->origin_yaw)};
    }
    if (!(cell.x >= -1 && cell.y >= -1 && cell.x <= map->width + 1 && cell.y <= map->height + 1))
        return (point){-1000, -1000};
    return place_of_cell(v, cell.x, cell.y);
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

static void draw_path(const canvas *c, const view *v, const route *r, double thickness,
                      colour stroke)
{
    for (size_t i = 1; i < r->count; i++)
        draw_line(c, place_of(v, r->points + 2 * i - 2), place_of(v, r->points + 2 * i), thickness,
                  stroke);
}

void draw_route(const site *s, foresim_plan *plan, const route *r, const double from[2],
                const double to[2], const char *path)
{
    float *values = allocate(s->area, sizeof *values);
    must(foresim_plan_set_goals(plan, r->count ? r->points + 2 * r->count - 2 : to, 2));
    must(foresim_plan_solve(plan, 0));
    must(foresim_plan_values(plan, values, s->area));

    const view v = view_of(s, 1200);
    canvas c = canvas_for(&v, 1, 1);
    draw_text(&c, (point){MARGIN, 20},
              r->status == FORESIM_OK ? "Values and the route" : "No route", INK);
    draw_cells(&c, &v, values);
    draw_path(&c, &v, r, 5, INK);
    draw_path(&c, &v, r, 3, PAPER);
    draw_dot(&c, place_of(&v, from), 6, START);
    draw_dot(&c, place_of(&v, to), 6, GOAL);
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

static void draw_by_heading(const canvas *c, const view *v, const double *points, size_t count)
{
    for (size_t step = 1; step < count; step++) {
        const point from = place_of(v, points + 2 * step - 2);
        const point to = place_of(v, points + 2 * step);
        draw_line(c, from, to, 1.5, colour_of_heading(from, to));
    }
}

/* Move the view to a panel of the canvas, and draw its title and the map there. */
static void begin_panel(const canvas *c, view *v, int column, int row, const char *title)
{
    v->corner =
        (point){MARGIN + column * (v->width + MARGIN), MAP_TOP + row * (MAP_TOP + v->height)};
    draw_text(c, (point){v->corner.x, v->corner.y - MAP_TOP + 20}, title, INK);
    draw_cells(c, v, NULL);
}

static void save_with_headings(canvas *c, const char *path)
{
    point key = {MARGIN, c->height - MARGIN - TEXT_HEIGHT};
    key.x = draw_text(c, key, "heading", INK) + MARGIN;
    for (size_t i = 0; i < 4; i++)
        key = draw_key(c, key, headings[i], heading_names[i]);
    canvas_save(c, path);
}

static void draw_traffic(const canvas *c, const view *v, foresim_plan *plan, uint64_t seed,
                         bool is_smooth)
{
    const site *s = v->site;
    route r = {.is_smooth = is_smooth};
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
        draw_by_heading(c, v, r.points, r.count);
    }
    free(r.points);
}

void draw_lanes(const site *s, foresim_plan *plan, uint64_t seed, const char *path)
{
    view v = view_of(s, 1200);
    canvas c = canvas_for(&v, 1, 1);
    begin_panel(&c, &v, 0, 0, "Routes between random places");
    draw_traffic(&c, &v, plan, seed, false);
    save_with_headings(&c, path);
}

void draw_lanes_compared(const site *s, foresim_plan *const plans[2], const char *const titles[2],
                         uint64_t seed, const char *path)
{
    view v = view_of(s, 600);
    canvas c = canvas_for(&v, 2, 1);
    for (int panel = 0; panel < 2; panel++) {
        begin_panel(&c, &v, panel, 0, titles[panel]);
        draw_traffic(&c, &v, plans[panel], seed, true);
    }
    save_with_headings(&c, path);
}

void draw_routes_compared(const site *s, foresim_plan *const plans[2], const char *const titles[2],
                          const double *ends, size_t count, const char *path)
{
    view v = view_of(s, 600);
    canvas c = canvas_for(&v, 2, 1);
    route r = {.is_smooth = true};
    for (int panel = 0; panel < 2; panel++) {
        begin_panel(&c, &v, panel, 0, titles[panel]);
        for (size_t i = 0; i < count; i++) {
            route_plan(&r, plans[panel], ends + 4 * i, ends + 4 * i + 2);
            draw_by_heading(&c, &v, r.points, r.count);
        }
    }
    free(r.points);
    save_with_headings(&c, path);
}

/* The trips themselves, or with a plan its routes between their ends. */
static void draw_some_trips(const canvas *c, const view *v, const foresim_demos *demos,
                            foresim_plan *plan)
{
    const size_t trips = foresim_demos_count(demos);
    const size_t drawn = trips < MOST_TRIPS ? trips : MOST_TRIPS;
    route r = {.is_smooth = true};
    for (size_t i = 0; i < drawn; i++) {
        size_t count;
        double *points = points_of_trip(demos, i * trips / drawn, &count);
        if (plan)
            route_plan(&r, plan, points, points + 2 * count - 2);
        draw_by_heading(c, v, plan ? r.points : points, plan ? r.count : count);
        free(points);
    }
    free(r.points);
}

void draw_trips(const site *s, const foresim_demos *demos, foresim_plan *learned,
                foresim_plan *shortest, const char *path)
{
    static const char *const titles[3] = {"Logged trips", "Learned routes between their ends",
                                          "Smoothed shortest routes"};
    foresim_plan *const plans[3] = {NULL, learned, shortest};
    view v = view_of(s, 1200);
    const bool is_wide = v.width > 1.5 * v.height;
    if (!is_wide)
        v = view_of(s, 720);
    canvas c = is_wide ? canvas_for(&v, 1, 3) : canvas_for(&v, 3, 1);
    for (int panel = 0; panel < 3; panel++) {
        begin_panel(&c, &v, is_wide ? 0 : panel, is_wide ? panel : 0, titles[panel]);
        draw_some_trips(&c, &v, demos, plans[panel]);
    }
    save_with_headings(&c, path);
}
