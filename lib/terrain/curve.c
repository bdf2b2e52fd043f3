/*
 * The route is thinned to legs of a few cells, and relaxed as an elastic band. Where costs vary, a
 * rival way may then take over. The band is refined only where its corners still cost something.
 * Arcs round the rest for far less work, and the band returns to those where no arc fits.
 */
#include "terrain/curve.h"

#include "terrain/band.h"
#include "terrain/clearance.h"
#include "terrain/cost_field.h"
#include "terrain/curve_edits.h"
#include "terrain/lattice.h"
#include "terrain/taut_curve.h"

#define LONGEST_LEG 10.0 /* In cells. */
#define COSTLY_BEND 0.5  /* A leg loses about a 24th of its bend against a true curve. */
#define LEAST_LAXITY 0.1
#define LATTICE_ROUGHNESS 1.04 /* How much dearer a way may be on the lattice than as a curve. */

enum {
    THINNED_STEPS = 6, /* Of the route, in each of the band's first legs. */
    MOST_ROUNDS = 8,   /* Of splitting legs. */
    BEND_REACH = 1,
    TURN_REACH = 3, /* Longer, since the legs there are short, and a turn must spread over them. */
    FEW_POINTS = 40,
    RIVAL_POINTS = 128
};

/* A path of few points has time to spare, and spends it on precision. */
static double laxity_of(const fs_path *path)
{
    const double share = (double)path->count / FEW_POINTS;
    return fmin(fmax(share * share, LEAST_LAXITY), 1);
}

static void relax_coarsely(const fs_curve *c)
{
    while (fs_curve_split_legs(c, (fs_splitting){.longest = LONGEST_LEG, .least_bend = HUGE_VAL}))
        continue;
    fs_band_relax(c->terrain, c->path, 0, c->path->count, laxity_of(c->path));
    fs_curve_drop_points(c, false);
}

static void refine(const fs_curve *c, double least_bend, size_t reach)
{
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        const double laxity = laxity_of(c->path);
        const fs_splitting rule = {.longest = HUGE_VAL,
                                   .least_bend = least_bend * laxity * laxity,
                                   .reach = (size_t)((double)reach / laxity),
                                   .laxity = laxity};
        if (!fs_curve_split_legs(c, rule))
            return;
        fs_curve_drop_points(c, false);
    }
}

static double cost_of(const fs_curve *c)
{
    double cost = 0;
    for (size_t i = 1; i < c->path->count; i++)
        cost += fs_cost_field_cost(c->terrain, fs_path_point(c->terrain, c->path, i - 1),
                                   fs_path_point(c->terrain, c->path, i));
    return cost;
}

/* Replace a path that has been relaxed coarsely by another way, if one costs less. */
static void try_rival(const fs_curve *c)
{
    double points[2 * RIVAL_POINTS];
    const fs_curve rival = {c->terrain, &(fs_path){.points = points},
                            fs_min(RIVAL_POINTS, c->most_points)};
    if (!fs_lattice_find_rival(c->terrain, c->path, rival.path))
        return;
    const double cost = cost_of(c);
    if (cost_of(&rival) > LATTICE_ROUGHNESS * cost)
        return;
    relax_coarsely(&rival);
    if (cost_of(&rival) < cost) {
        c->path->count = rival.path->count;
        memcpy(c->path->points, points, 2 * c->path->count * sizeof *points);
    }
}

static void fit(const fs_curve *c)
{
    const size_t last = c->path->count - 1;
    if (fs_distance(fs_path_point(c->terrain, c->path, 0),
                    fs_path_point(c->terrain, c->path, last)) == 0) {
        c->path->count = 1;
        fs_path_append(c->path, fs_point_at(c->path->points + 2 * last));
        return;
    }
    fs_path_thin(c->terrain, c->path, THINNED_STEPS);
    fs_curve_drop_points(c, false);
    relax_coarsely(c);
    if (c->terrain->rates.whole.is_uneven)
        try_rival(c);
    refine(c, COSTLY_BEND, BEND_REACH);
    /* Where room for points may run out, as in a maze, splitting shares it more evenly. */
    if (3 * c->path->count <= c->most_points)
        fs_curve_round_corners(c);
    refine(c, 0, TURN_REACH);
    fs_curve_drop_points(c, true);
}

bool fs_curve_needs_only_turns(const fs_terrain *terrain, fs_cell first)
{
    return fs_taut_curve_applies(terrain) && fs_terrain_is_open(terrain, first);
}

void fs_curve_fit(const fs_terrain *terrain, fs_path *path, size_t most_points)
{
    size_t way_out = 0;
    while (way_out < path->count &&
           !fs_has_room(&terrain->layers, fs_path_point(terrain, path, way_out)))
        way_out++;
    if (way_out + 2 > path->count)
        return;
    fs_path rest = {path->points + 2 * way_out, path->count - way_out};
    if (!fs_taut_curve_applies(terrain) ||
        !fs_taut_curve_fit(terrain, &rest, most_points - way_out))
        fit(&(fs_curve){terrain, &rest, most_points - way_out});
    path->count = way_out + rest.count;
}
