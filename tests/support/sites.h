/* Random maps in random frames, with a body that plain geometry can check routes against. */
#ifndef TESTS_SITES_H
#define TESTS_SITES_H

#include "geometry.h"
#include "plans.h"

#define ROUNDING 1e-5 /* In cells. */

typedef struct site {
    foresim_plan_config config;
    foresim_planner *planner;
    uint32_t moves;
    uint8_t *cells, *masks;
    wall_map walls;
    double radius; /* In cells. */
} site;

static inline double uniform(double low, double high)
{
    return low + (high - low) * (noise() + 1) / 2;
}

/* Blocks, and slanting walls that are one cell thin. */
static inline void add_obstacle(const site *s, uint8_t code)
{
    const wall_map *w = &s->walls;
    const xy from = {uniform(0, w->width - 1), uniform(0, w->height - 1)};
    const double angle = uniform(0, 7);
    const int thickness = below(2) ? 1 : 1 + (int)below(5);
    for (size_t step = below(thickness > 1 ? 6 : 40) + 1; step-- > 0;)
        for (int i = 0; i < thickness * thickness; i++) {
            const long x = lround(from.x + 0.5 * (double)step * cos(angle)) + i % thickness;
            const long y = lround(from.y + 0.5 * (double)step * sin(angle)) + i / thickness;
            if (x >= 0 && y >= 0 && x < w->width && y < w->height)
                s->cells[y * w->width + x] = code;
        }
}

static inline site random_site(int seed)
{
    for (int i = 0; i < 89 * seed; i++)
        noise();
    site s = {.config = plan_config(30 + (uint32_t)below(50), 30 + (uint32_t)below(50))};
    const size_t area = (size_t)s.config.width * s.config.height;
    s.radius = below(3) ? uniform(0.05, 4) : 0.5 * (double)(1 + below(6));
    s.config.resolution = (double[]){0.05, 0.25, uniform(0.01, 3)}[below(3)];
    s.config.origin_x = uniform(-100, 100);
    s.config.origin_yaw = below(2) ? 0 : uniform(-3, 3);
    s.config.radius = s.radius * s.config.resolution;
    s.config.corners = (uint32_t)below(2);
    s.config.enter_unknown = below(4) == 0;
    s.moves = below(5) ? 8 : 4;
    s.planner = cost_planner(s.moves, seed % 3 ? 0 : 8, 6, 0, 0.3F);
    s.cells = scratch(area, 1);
    s.walls =
        (wall_map){s.cells, (int)s.config.width, (int)s.config.height, 1, !s.config.enter_unknown};
    for (size_t i = (size_t)((double)area / 60 / (1 + s.radius * s.radius / 2)); i > 0; i--)
        add_obstacle(&s, 1);
    return s;
}

static inline void give_map(const site *s, foresim_plan *plan)
{
    const size_t area = (size_t)s->config.width * s->config.height;
    OK(foresim_plan_set_map(plan, NULL, s->cells, area));
    if (s->masks)
        OK(foresim_plan_set_allowed_moves(plan, NULL, s->masks, area));
}

static inline foresim_plan *plan_on(const site *s)
{
    foresim_plan *plan = NULL;
    OK(foresim_plan_create(s->planner, &s->config, &plan));
    give_map(s, plan);
    return plan;
}

static inline route smooth_route_from(const foresim_plan *plan, xy from)
{
    route r = {0};
    EXPECT(foresim_plan_smooth_path(plan, from.x, from.y, NULL, 0, &r.count) >= 0);
    r.points = scratch(2 * r.count + 1, sizeof *r.points);
    r.status = foresim_plan_smooth_path(plan, from.x, from.y, r.points, 2 * r.count, &r.count);
    return r;
}

static inline route one_call(foresim_plan *plan, xy from, xy to, uint32_t shape)
{
    route r = {0};
    EXPECT(foresim_plan_route(plan, from.x, from.y, to.x, to.y, shape, NULL, 0, &r.count) >= 0);
    r.points = scratch(2 * r.count + 1, sizeof *r.points);
    r.status = foresim_plan_route(plan, from.x, from.y, to.x, to.y, shape, r.points, 2 * r.count,
                                  &r.count);
    return r;
}

static inline xy turned(xy p, double angle)
{
    return (xy){p.x * cos(angle) - p.y * sin(angle), p.x * sin(angle) + p.y * cos(angle)};
}

static inline xy in_metres(const site *s, xy p)
{
    const double size = s->config.resolution;
    p = turned((xy){(p.x + 0.5) * size, (p.y + 0.5) * size}, s->config.origin_yaw);
    return (xy){p.x + s->config.origin_x, p.y};
}

static inline xy in_cells(const site *s, const double *position)
{
    const xy p = turned((xy){position[0] - s->config.origin_x, position[1]}, -s->config.origin_yaw);
    return (xy){p.x / s->config.resolution - 0.5, p.y / s->config.resolution - 0.5};
}

static inline bool fits(const site *s, xy a, xy b)
{
    return clearance(&s->walls, a, b, s->radius) >= s->radius - ROUNDING;
}

/* Mostly with room for the body, and often barely. */
static inline xy random_place(const site *s)
{
    const double most_room = s->radius + (below(2) ? 0.5 : 100);
    for (size_t tries = below(10) ? 200 : 0;; tries--) {
        const xy p = {uniform(-0.5, s->walls.width - 0.5), uniform(-0.5, s->walls.height - 0.5)};
        if (tries == 0 || (fits(s, p, p) && clearance(&s->walls, p, p, s->radius + 1) < most_room))
            return p;
    }
}

/* Only a start that is too near a wall may go on being so, and only until it first has room. */
static inline void expect_clear(const site *s, xy start, const double *points, size_t count)
{
    bool is_way_out = !fits(s, start, start);
    for (size_t i = 0; i < count; i++) {
        const xy a = in_cells(s, points + 2 * i);
        const xy b = in_cells(s, points + 2 * (i + 1 < count ? i + 1 : i));
        is_way_out = is_way_out && (i == 0 || !fits(s, a, a));
        EXPECT((is_way_out && i + 1 < count) || fits(s, a, b));
    }
}

#endif
