/*
 * The curve is found from coarse to fine: split the legs, relax them as an elastic band, and again.
 * Legs are split only where the path turns or the costs vary, so plain ground takes little work.
 * Where costs vary, a rival way may take over while the path is still coarse.
 */
#include "terrain/curve.h"

#include "terrain/band.h"
#include "terrain/clearance.h"
#include "terrain/cost_field.h"
#include "terrain/lattice.h"
#include "terrain/taut_curve.h"

/* Lengths are in cells, and turns in radians. */
#define FINEST_SPACING 0.5
#define FIELD_SPACING 4.0 /* The field alone asks for no shorter legs. */
#define SHORTEST_LEG 0.125
#define NUDGE 0.01
#define TOLERANCE 0.03 /* Of the band, as a share of its spacing. */
#define GENTLE_TURN 0.12
#define NO_TURN 0.004
#define LEVEL_SLOPE 1e-5 /* Relative to the rate. Less than this is rounding. */

enum {
    COARSE_LEGS = 32, /* At least, in the curves that are compared. */
    RIVAL_POINTS = 4 * COARSE_LEGS
};

static fs_point point_of(const fs_terrain *terrain, const double *points, size_t index)
{
    return fs_frame_on_map(&terrain->layers.frame, fs_point_at(points + 2 * index));
}

/* The distance between the unit vectors of two legs, which is nearly the angle of a small turn. */
static double turn_at(fs_point before, fs_point at, fs_point after)
{
    const double in = fs_distance(before, at);
    const double out = fs_distance(at, after);
    return fs_distance((fs_point){(at.x - before.x) / in, (at.y - before.y) / in},
                       (fs_point){(after.x - at.x) / out, (after.y - at.y) / out});
}

static bool is_on_level_ground(const fs_terrain *terrain, fs_point from, fs_point to)
{
    const fs_field_line line = fs_cost_field_along(terrain, from, to);
    return fabs(line.by_start.x) + fabs(line.by_start.y) + fabs(line.by_end.x) +
               fabs(line.by_end.y) <
           LEVEL_SLOPE * line.rate;
}

/* Of the leg that ends at point `end`. */
static bool needs_split(const fs_terrain *terrain, const fs_path *path, size_t end, double spacing)
{
    const fs_point from = point_of(terrain, path->points, end - 1);
    const fs_point to = point_of(terrain, path->points, end);
    const double length = fs_distance(from, to);
    if (length <= spacing)
        return false;
    if (end > 1 && turn_at(point_of(terrain, path->points, end - 2), from, to) > GENTLE_TURN)
        return true;
    if (end + 1 < path->count &&
        turn_at(from, to, point_of(terrain, path->points, end + 1)) > GENTLE_TURN)
        return true;
    return length > FIELD_SPACING && !is_on_level_ground(terrain, from, to);
}

/* A diagonal that cuts a corner touches the wall, as no curve may, so its middle is nudged aside.
 */
static bool find_middle(const fs_terrain *terrain, const double *leg, fs_point *position)
{
    static const double nudges[] = {0, NUDGE, -NUDGE};
    const fs_point from = point_of(terrain, leg, 0);
    const fs_point to = point_of(terrain, leg, 1);
    for (size_t i = 0; i < FS_COUNT(nudges); i++) {
        const double aside = nudges[i] / fs_distance(from, to);
        *position = (fs_point){(leg[0] + leg[2]) / 2 + aside * (leg[1] - leg[3]),
                               (leg[1] + leg[3]) / 2 + aside * (leg[2] - leg[0])};
        const fs_point middle = fs_frame_on_map(&terrain->layers.frame, *position);
        if (fs_path_allows_leg(terrain, from, middle) && fs_path_allows_leg(terrain, middle, to))
            return true;
    }
    return false;
}

/* Halve the legs that need it, while there is room. Returns whether any was. */
static bool split_legs(const fs_terrain *terrain, fs_path *path, size_t most_points, double spacing)
{
    /* The old points move to the buffer's end, and the new path grows from its start. */
    size_t room = most_points - path->count;
    const fs_path old = {path->points + 2 * room, path->count};
    memmove(old.points, path->points, 2 * old.count * sizeof *old.points);
    path->count = 1;
    for (size_t i = 1; i < old.count; i++) {
        const double *leg = old.points + 2 * i - 2;
        fs_point middle;
        if (room > 2 && needs_split(terrain, &old, i, spacing) &&
            find_middle(terrain, leg, &middle)) {
            fs_path_append(path, middle);
            room--;
        }
        fs_path_append(path, fs_point_at(leg + 2));
    }
    return path->count > old.count;
}

/* Drop each point that has a leg under `shortest`, or that turns by less than `least_turn`. */
static void drop_points(const fs_terrain *terrain, fs_path *path, double shortest,
                        double least_turn)
{
    const size_t count = path->count;
    path->count = 1;
    for (size_t i = 1; i + 1 < count; i++) {
        const fs_point before = point_of(terrain, path->points, path->count - 1);
        const fs_point at = point_of(terrain, path->points, i);
        const fs_point after = point_of(terrain, path->points, i + 1);
        const bool is_needless = fs_distance(before, at) < shortest ||
                                 fs_distance(at, after) < shortest ||
                                 turn_at(before, at, after) < least_turn;
        if (!is_needless || !fs_path_allows_leg(terrain, before, after))
            fs_path_append(path, fs_point_at(path->points + 2 * i));
    }
    fs_path_append(path, fs_point_at(path->points + 2 * count - 2));
}

static double longest_leg(const fs_terrain *terrain, const fs_path *path)
{
    double longest = 0;
    for (size_t i = 1; i < path->count; i++)
        longest = fmax(longest, fs_distance(point_of(terrain, path->points, i - 1),
                                            point_of(terrain, path->points, i)));
    return longest;
}

/* Through each spacing from `coarsest` to `finest`, both powers of two. */
static void refine(const fs_terrain *terrain, fs_path *path, size_t most_points, double coarsest,
                   double finest)
{
    double spacing = fmax(coarsest, finest);
    while (spacing >= finest) {
        drop_points(terrain, path, SHORTEST_LEG, 0);
        if (split_legs(terrain, path, most_points, spacing) || spacing == finest)
            fs_band_relax(terrain, path, TOLERANCE * fmax(spacing, 1));
        spacing /= 2;
    }
}

/* The largest spacing under `length`, or the finest. */
static double spacing_under(double length)
{
    double spacing = FINEST_SPACING;
    while (2 * spacing < length)
        spacing *= 2;
    return spacing;
}

static fs_line_price price_of(const fs_terrain *terrain, const fs_path *path)
{
    fs_line_price price = {0, 0};
    for (size_t i = 1; i < path->count; i++) {
        const fs_point from = point_of(terrain, path->points, i - 1);
        const fs_point to = point_of(terrain, path->points, i);
        price.length += fs_distance(from, to);
        price.cost += fs_cost_field_cost(terrain, from, to);
    }
    return price;
}

/* Replace a path that is refined down to `spacing` by another way, if one costs less. */
static void try_rival(const fs_terrain *terrain, fs_path *path, size_t most_points, double spacing)
{
    double points[2 * RIVAL_POINTS];
    fs_path rival = {.points = points};
    const fs_line_price price = price_of(terrain, path);
    if (!fs_lattice_find_rival(terrain, path, price, &rival))
        return;
    refine(terrain, &rival, fs_min(RIVAL_POINTS, most_points),
           spacing_under(longest_leg(terrain, &rival)), spacing);
    if (price_of(terrain, &rival).cost < price.cost) {
        memcpy(path->points, points, 2 * rival.count * sizeof *points);
        path->count = rival.count;
    }
}

static void fit(const fs_terrain *terrain, fs_path *path, size_t most_points)
{
    path->count = fs_path_straighten(terrain, path->points, path->count);
    const fs_line_price price = price_of(terrain, path);
    const bool is_plain = fabs(price.cost - price.length) <= LEVEL_SLOPE * price.length;
    double spacing = spacing_under(longest_leg(terrain, path));
    if (!is_plain && price.length > COARSE_LEGS) {
        const double coarse = spacing_under(2 * price.length / COARSE_LEGS);
        refine(terrain, path, most_points, spacing, coarse);
        try_rival(terrain, path, most_points, coarse);
        spacing = coarse / 2;
    }
    refine(terrain, path, most_points, spacing, FINEST_SPACING);
    drop_points(terrain, path, SHORTEST_LEG, NO_TURN);
}

bool fs_curve_needs_only_turns(const fs_terrain *terrain, fs_cell first)
{
    return fs_taut_curve_applies(terrain) && fs_terrain_is_open(terrain, first);
}

void fs_curve_fit(const fs_terrain *terrain, fs_path *path, size_t most_points)
{
    size_t way_out = 0;
    while (way_out < path->count &&
           !fs_has_room(&terrain->layers, point_of(terrain, path->points, way_out)))
        way_out++;
    if (way_out + 2 > path->count)
        return;
    fs_path rest = {path->points + 2 * way_out, path->count - way_out};
    if (!fs_taut_curve_applies(terrain) ||
        !fs_taut_curve_fit(terrain, &rest, most_points - way_out))
        fit(terrain, &rest, most_points - way_out);
    path->count = way_out + rest.count;
}
