/* A map read from a file, and plans on it. Positions are metres on a ROS map, and else cells. */
#ifndef DRIVER_SITE_H
#define DRIVER_SITE_H

#include "options.h"

#include <foresim/foresim.h>
#include <foresim/formats.h>

enum {
    SITE_WALL = 100
};

typedef struct site {
    const char *path;
    const options *options; /* Those that it was opened with. */
    foresim_map *map;
    foresim_map_contents *contents; /* The file's, but with every wall raised to SITE_WALL. */
    size_t area;
    foresim_plan_config config; /* The map's shape and frame, with the command line's rules. */
    float *features;            /* What a model with channels sees of the ground, or NULL. */
} site;

/* Passes the file's notices on to the user, and refuses outputs that would replace the map. */
site site_open(const char *path, const options *o);
void site_close(site *s);

/* Refuse any output of `o` that would replace this map or its images. */
void site_check_outputs(const site *s, const options *o);

/* "m" or "cells". */
const char *site_unit(const site *s);

/* A planner of plain lengths. With 0 moves it has the default. Its plans carry the channels. */
foresim_planner *create_shortest(foresim_context *context, uint32_t moves, uint32_t channels);

/* For a planner with channels, the site must have its features. */
foresim_plan *site_plan(const site *s, foresim_planner *planner);

/* The same for the file `model`: it reads the features, and notes a map that is not its site. */
foresim_plan *site_plan_with_model(site *s, foresim_planner *planner, const char *model);

/* Likewise a terrain for pose plans, with no radius, and a plan that can answer for its frame. */
foresim_terrain *site_terrain_with_model(site *s, foresim_planner *planner, const char *model,
                                         foresim_plan **plan);

/* The centre of a free cell, drawn by `seed`. The map must have one. */
void site_draw_place(const site *s, const foresim_plan *plan, uint64_t seed, double position[2]);

typedef struct route {
    bool is_smooth; /* The caller's choice: a curve between the exact ends, or else cells. */
    foresim_status status;
    double *points; /* [count][2] */
    size_t count, capacity;
} route;

/* Follow a solved plan. The caller zeroes `r` first, and frees its points last. */
void route_follow(route *r, const foresim_plan *plan, const double from[2]);

/* Find one route, whose trip replaces the goals. */
void route_plan(route *r, foresim_plan *plan, const double from[2], const double to[2]);

/* What the planner charges for each cell, whatever the heading, as a ROS map. */
void write_costmap(const site *s, foresim_planner *planner, const char *path);

#endif
