#include "picture_map.h"

#include "logs.h"
#include "map_view.h"
#include "output.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH_WITH_VIAS = 600, /* So that the longer key fits. */
    LANE_GOALS = 24,
    LANE_STARTS = 6,
    MOST_TRIPS = 150 /* More would hide each other. */
};

static void draw_path(const canvas *c, const view *v, const route *r, double thickness,
                      colour stroke)
{
    for (size_t i = 1; i < r->count; i++)
        draw_line(c, place_of(v, r->points + 2 * i - 2), place_of(v, r->points + 2 * i), thickness,
                  stroke);
}

void draw_route(const site *s, foresim_plan *plan, const route *r, const char *path)
{
    const options *o = s->options;
    float *values = allocate(s->area, sizeof *values);
    must(foresim_plan_set_goals(plan, r->count ? r->points + 2 * r->count - 2 : o->to, 2));
    must(foresim_plan_solve(plan, 0));
    must(foresim_plan_values(plan, values, s->area));

    view v = view_of(s, 1200);
    if (o->via_count > 0)
        v.width = (int)fmax(v.width, WIDTH_WITH_VIAS);
    canvas c = canvas_for(&v, 1, 1);
    draw_text(&c, (point){MARGIN, 20},
              r->status == FORESIM_OK ? "Values and the route" : "No route", INK);
    draw_cells(&c, &v, values);
    draw_path(&c, &v, r, 5, INK);
    draw_path(&c, &v, r, 3, PAPER);
    draw_stops(&c, &v);
    draw_value_key(&c, draw_stops_key(&c, &v));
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
