#include "site.h"

#include "canvas.h"
#include "ground.h"
#include "output.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MOST_GRADED = SITE_WALL - 1
};

static bool is_same_file(const char *path, const char *other)
{
    struct stat a;
    struct stat b;
    return path && other && stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* map.png is a natural name for a picture, and often that of the map's own image. */
static void check_picture_path(const site *s, const char *path)
{
    if (is_same_file(path, s->options->labels) || is_same_file(path, s->options->image))
        fail("%s: shows the ground of %s, so it will not be replaced; choose another name", path,
             s->path);
    const picture_size held = check_may_draw_to(path);
    if (held.width == s->contents->width && held.height == s->contents->height)
        fail("%s: looks like the image of %s, so it will not be replaced; choose another name",
             path, s->path);
}

static void check_costmap_path(const site *s, const char *path)
{
    if (is_same_file(path, s->path))
        fail("%s: is the map itself, so it will not be replaced; choose another name", path);
}

void site_check_outputs(const site *s, const options *o)
{
    check_picture_path(s, o->png);
    check_picture_path(s, o->lanes);
    check_costmap_path(s, o->costmap);
}

/* Done once here, so that pictures, costmaps and checks of logs see the walls that plans see. */
static foresim_map_contents *with_walls_raised(const site *s)
{
    foresim_map_contents *contents = allocate(1, sizeof *contents + s->area);
    int8_t *cells = (int8_t *)(contents + 1);
    *contents = *foresim_map_get_contents(s->map);
    memcpy(cells, contents->occupancy, s->area);
    contents->occupancy = cells;
    for (size_t i = 0; i < s->area; i++)
        if (cells[i] >= (int)s->config.occupied_from && cells[i] < SITE_WALL) {
            cells[i] = SITE_WALL;
            contents->graded--;
            contents->occupied++;
        }
    return contents;
}

site site_open(const char *path, const options *o)
{
    site s = {.path = path, .options = o};
    must(foresim_map_read(path, &s.map));
    for (size_t i = 0; foresim_map_notice(s.map, i); i++)
        note("%s: %s", path, foresim_map_notice(s.map, i));
    must(foresim_map_plan_config(s.map, &s.config, sizeof s.config));
    s.config.radius = o->radius;
    s.config.corners = o->corners;
    s.config.enter_unknown = o->enter_unknown;
    if (o->occupied_from)
        s.config.occupied_from = (uint32_t)o->occupied_from;
    s.area = (size_t)s.config.width * s.config.height;
    s.contents = with_walls_raised(&s);
    site_check_outputs(&s, o);
    return s;
}

void site_close(site *s)
{
    free(s->features);
    free(s->contents);
    foresim_map_destroy(s->map);
}

const char *site_unit(const site *s)
{
    return s->contents->in_metres ? "m" : "cells";
}

foresim_planner *create_shortest(foresim_context *context, uint32_t moves, uint32_t channels)
{
    foresim_costs_config config;
    must(foresim_costs_config_init(&config, sizeof config));
    config.hidden = 0;
    config.channels = channels;
    config.moves = moves ? moves : config.moves;
    foresim_planner *planner;
    must(foresim_planner_create_costs(context, &config, &planner));
    return planner;
}

/* A VIN has none. */
static uint32_t channels_of(const foresim_planner *planner)
{
    foresim_costs_config config;
    const foresim_status status = foresim_planner_get_costs_config(planner, &config, sizeof config);
    return status == FORESIM_OK ? config.channels : 0;
}

foresim_plan *site_plan(const site *s, foresim_planner *planner)
{
    foresim_plan *plan;
    if (foresim_plan_create(planner, &s->config, &plan) != FORESIM_OK)
        fail("%s: %s", s->path, foresim_last_error());
    must(foresim_plan_set_map(plan, NULL, s->contents->occupancy, s->area));
    if (channels_of(planner) > 0)
        must(foresim_plan_set_features(plan, NULL, s->features, channels_of(planner) * s->area));
    return plan;
}

/* Any solve brings the costs up to date. */
static void price_moves(foresim_plan *plan)
{
    must(foresim_plan_set_trip(plan, 0, 0, 0, 0));
    must(foresim_plan_solve(plan, 0));
}

static void read_features(site *s, const foresim_planner *planner, const char *model)
{
    ground_check_model(s->options, channels_of(planner), model);
    if (channels_of(planner) > 0)
        s->features = ground_features(s->options, s->contents, channels_of(planner));
}

/* The plan's costs must be up to date. */
static void note_other_site(const site *s, const foresim_plan *plan, const char *model)
{
    int32_t index;
    must(foresim_plan_site(plan, &index));
    if (index == FORESIM_NO_SITE)
        note("%s: is not a site that %s was trained on, so only what it learned from the look of "
             "the ground applies",
             s->path, model);
}

foresim_plan *site_plan_with_model(site *s, foresim_planner *planner, const char *model)
{
    read_features(s, planner, model);
    foresim_plan *plan = site_plan(s, planner);
    if (foresim_planner_site_count(planner) > 0) {
        price_moves(plan);
        note_other_site(s, plan, model);
    }
    return plan;
}

foresim_terrain *site_terrain_with_model(site *s, foresim_planner *planner, const char *model,
                                         foresim_plan **plan)
{
    read_features(s, planner, model);
    foresim_plan_config config = s->config;
    config.radius = 0;
    foresim_terrain *terrain;
    if (foresim_terrain_create(planner, &config, &terrain) != FORESIM_OK)
        fail("%s: %s", s->path, foresim_last_error());
    must(foresim_terrain_set_map(terrain, NULL, s->contents->occupancy, s->area));
    if (s->features)
        must(foresim_terrain_set_features(terrain, NULL, s->features,
                                          channels_of(planner) * s->area));
    must(foresim_terrain_update(terrain, 0));
    must(foresim_plan_create_on_terrain(terrain, plan));
    if (foresim_planner_site_count(planner) > 0)
        note_other_site(s, *plan, model);
    return terrain;
}

static bool is_passable(int8_t occupancy)
{
    return occupancy >= 0 && occupancy <= MOST_GRADED;
}

void site_draw_place(const site *s, const foresim_plan *plan, uint64_t seed, double position[2])
{
    size_t index;
    uint64_t attempt = 0;
    do
        index = (size_t)(foresim_seed(seed, attempt++) % s->area);
    while (!is_passable(s->contents->occupancy[index]));
    const int32_t cell[2] = {(int32_t)(index % s->contents->width),
                             (int32_t)(index / s->contents->width)};
    must(foresim_plan_to_positions(plan, cell, position, 2));
}

/* For a route that has been counted. */
static void reserve_points(route *r)
{
    if (r->points && 2 * r->count <= r->capacity)
        return;
    free(r->points);
    r->capacity = 4 * r->count;
    r->points = allocate(r->capacity, sizeof *r->points);
}

void route_follow(route *r, const foresim_plan *plan, const double from[2])
{
    foresim_status (*const follow)(const foresim_plan *, double, double, double *, size_t,
                                   size_t *) =
        r->is_smooth ? foresim_plan_smooth_path : foresim_plan_path;
    must(follow(plan, from[0], from[1], NULL, 0, &r->count));
    reserve_points(r);
    must(r->status = follow(plan, from[0], from[1], r->points, r->capacity, &r->count));
}

void route_plan(route *r, foresim_plan *plan, const double from[2], const double to[2])
{
    const uint32_t shape = r->is_smooth ? FORESIM_ROUTE_SMOOTH : FORESIM_ROUTE_CELLS;
    must(foresim_plan_route(plan, from[0], from[1], to[0], to[1], shape, NULL, 0, &r->count));
    reserve_points(r);
    must(r->status = foresim_plan_route(plan, from[0], from[1], to[0], to[1], shape, r->points,
                                        r->capacity, &r->count));
}

/* A grade prices entering its cell. NaN if no move does. */
static float mean_rate_into(const site *s, const float *costs, size_t moves, size_t cell)
{
    const ptrdiff_t row = (ptrdiff_t)s->contents->width;
    const ptrdiff_t steps[8] = {-row, row, 1, -1, 1 - row, -1 - row, 1 + row, row - 1};
    float sum = 0;
    float length = 0;
    for (size_t move = 0; move < moves; move++) {
        const size_t from = cell - (size_t)steps[move]; /* A move past the edge is barred. */
        if (from < s->area && isfinite(costs[move * s->area + from])) {
            sum += costs[move * s->area + from];
            length += move < 4 ? 1 : sqrtf(2);
        }
    }
    return length > 0 ? sum / length : NAN;
}

/* The mean cost of a unit of length in each cell. */
static float *mean_rates(const site *s, foresim_planner *planner)
{
    foresim_costs_config network;
    must(foresim_planner_get_costs_config(planner, &network, sizeof network));
    site uninflated = *s; /* Whoever loads the map inflates it for their own robot. */
    uninflated.config.radius = 0;
    foresim_plan *plan = site_plan(&uninflated, planner);
    price_moves(plan);
    float *costs = allocate(s->area, network.moves * sizeof *costs);
    must(foresim_plan_costs(plan, costs, network.moves * s->area));
    foresim_plan_destroy(plan);

    float *rates = allocate(s->area, sizeof *rates);
    for (size_t cell = 0; cell < s->area; cell++)
        rates[cell] = mean_rate_into(s, costs, network.moves, cell);
    free(costs);
    return rates;
}

void write_costmap(const site *s, foresim_planner *planner, const char *path)
{
    float *rates = mean_rates(s, planner);
    float least = INFINITY;
    for (size_t cell = 0; cell < s->area; cell++)
        least = fminf(least, rates[cell]);

    /* Graded so that planning on the new map, with no model, gives these costs again. */
    int8_t *cells = allocate(s->area, 1);
    for (size_t cell = 0; cell < s->area; cell++) {
        const double grade = 100 * (double)(rates[cell] / least - 1) / s->config.graded_weight;
        cells[cell] = s->contents->occupancy[cell];
        if (is_passable(cells[cell]) && !isnan(grade))
            cells[cell] = (int8_t)lround(fmin(grade, MOST_GRADED));
    }
    foresim_map_contents graded = *s->contents;
    graded.occupancy = cells;
    must(foresim_map_write_costs(path, &graded));
    free(cells);
    free(rates);
}
