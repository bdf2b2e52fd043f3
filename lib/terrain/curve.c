/*
 * The route is thinned to legs of a few cells, and relaxed as an elastic band. Where costs vary, a
 * rival way may then take over. The band is refined only where its corners still cost something.
 * Arcs round the rest for far less work, and the band returns to those where no arc fits.
 */
#include "terrain/curve.h"

#include "terrain/band.h"
#include "terrain/clearance.h"
#include "terrain/cost_field.h"
#include "terrain/lattice.h"
#include "terrain/taut_curve.h"

/* Lengths are in cells, and turns in radians. */
#define LONGEST_LEG 10.0
#define FINEST_LEG 0.4 /* One that is no longer is not split. */
#define SHORTEST_ARC_LEG 0.15
#define SHORTEST_LEG 0.1
#define NUDGE 0.01
#define SHARPEST_ARC 1.0
#define GENTLE_TURN 0.12
#define NO_TURN 0.004

/* A leg's length times the square of its turn: about 24 times what it loses against a curve. */
#define COSTLY_BEND 0.5

#define LEAST_LAXITY 0.1
#define MOST_ARC_RISE 0.1      /* Of the rate, from a corner to its arc. */
#define LATTICE_ROUGHNESS 1.04 /* How much dearer a way may be on the lattice than as a curve. */

enum {
    THINNED_STEPS = 6,    /* Of the route, in each of the band's first legs. */
    MOST_ROUNDS = 8,      /* Of splitting legs. */
    MOST_ARC_POINTS = 10, /* As the sharpest arc has. */
    FEW_POINTS = 40,
    RIVAL_POINTS = 128
};

/* A path whose buffer has room for `most_points`. */
typedef struct curve {
    const fs_terrain *terrain;
    fs_path *path;
    size_t most_points;
} curve;

/* On the map. */
typedef struct leg {
    fs_point from, to, tangent;
    double length;
} leg;

static fs_point point_of(const curve *c, const fs_path *path, size_t index)
{
    return fs_frame_on_map(&c->terrain->layers.frame, fs_point_at(path->points + 2 * index));
}

static leg leg_between(fs_point from, fs_point to)
{
    const double length = fs_distance(from, to);
    const double scale = length > 0 ? 1 / length : 0;
    return (leg){from, to, {(to.x - from.x) * scale, (to.y - from.y) * scale}, length};
}

/* Twice the sine of half the turn, which is nearly the angle of a small one. */
static double turn_between(const leg *in, const leg *out)
{
    return fs_distance(in->tangent, out->tangent);
}

/* ---- Writing a path anew ---- */

/* The old points move to the buffer's end, and the new path grows from its start. */
static fs_path begin_again(const curve *c)
{
    const fs_path old = {c->path->points + 2 * (c->most_points - c->path->count), c->path->count};
    memmove(old.points, c->path->points, 2 * old.count * sizeof *old.points);
    c->path->count = 1;
    return old;
}

static void keep_point(const curve *c, const fs_path *old, size_t index)
{
    fs_path_append(c->path, fs_point_at(old->points + 2 * index));
}

/*
 * Add points on the map, on the way to the old point `next`, if there is room and the body can
 * drive there. Each is tested where the host's position for it lies, which rounding may shift.
 */
static bool add_points(const curve *c, const fs_point *points, size_t count, const fs_path *old,
                       size_t next)
{
    double *end = c->path->points + 2 * c->path->count;
    if (end + 2 * (count + 2) > old->points + 2 * next)
        return false;
    const fs_frame *frame = &c->terrain->layers.frame;
    fs_point last = point_of(c, c->path, c->path->count - 1);
    for (size_t i = 0; i < count; i++) {
        fs_point_write(fs_frame_position(frame, points[i]), end + 2 * i);
        const fs_point at = point_of(c, c->path, c->path->count + i);
        if (!fs_path_allows_leg(c->terrain, last, at))
            return false;
        last = at;
    }
    if (!fs_path_allows_leg(c->terrain, last, point_of(c, old, next)))
        return false;
    c->path->count += count;
    return true;
}

/* ---- Splitting legs ---- */

typedef struct splitting {
    double longest;    /* A longer leg is split, */
    double least_bend; /* and so is one with more bend, unless it is fine or turns gently. */
    size_t reach;      /* How many points relax on each side of a new one. With 0, none does. */
} splitting;

static const splitting long_legs = {LONGEST_LEG, HUGE_VAL, 0};
static const splitting costly_bends = {HUGE_VAL, COSTLY_BEND, 1};
static const splitting sharp_turns = {HUGE_VAL, 0, 3};

static bool needs_split(splitting rule, double length, double turn)
{
    return length > rule.longest ||
           (length > FINEST_LEG && turn > GENTLE_TURN && length * turn * turn > rule.least_bend);
}

/* A diagonal that cuts a corner touches the wall, as no curve may, so its middle is nudged. */
static bool add_middle(const curve *c, const leg *l, const fs_path *old, size_t next)
{
    static const double nudges[] = {0, NUDGE, -NUDGE};
    for (size_t i = 0; i < FS_COUNT(nudges); i++) {
        const fs_point middle = {(l->from.x + l->to.x) / 2 - nudges[i] * l->tangent.y,
                                 (l->from.y + l->to.y) / 2 + nudges[i] * l->tangent.x};
        if (add_points(c, &middle, 1, old, next))
            return true;
    }
    return false;
}

/* The first and the last of some new points that lie near one another; 0 if there are none. */
typedef struct cluster {
    size_t first, last;
} cluster;

static void relax_around(const curve *c, cluster *added, size_t reach, double laxity)
{
    if (added->last > 0 && reach > 0)
        fs_band_relax(c->terrain, c->path, added->first - fs_min(added->first, reach),
                      added->last + 1 + reach, laxity);
    *added = (cluster){0};
}

/* Halve the legs that need it, while there is room. Returns whether any was. */
static bool split_legs(const curve *c, splitting rule, double laxity)
{
    const fs_path old = begin_again(c);
    cluster added = {0};
    leg next = leg_between(point_of(c, &old, 0), point_of(c, &old, 1));
    double turn = 0;
    for (size_t i = 1; i < old.count; i++) {
        if (added.last > 0 && c->path->count > added.last + 2 * rule.reach + FS_BAND_HELD)
            relax_around(c, &added, rule.reach, laxity);
        const leg l = next;
        const double before = turn;
        if (i + 1 < old.count)
            next = leg_between(l.to, point_of(c, &old, i + 1));
        turn = turn_between(&l, &next);
        if (needs_split(rule, l.length, turn > before ? turn : before) &&
            add_middle(c, &l, &old, i)) {
            added.last = c->path->count - 1;
            added.first = added.first > 0 ? added.first : added.last;
        }
        keep_point(c, &old, i);
    }
    relax_around(c, &added, rule.reach, laxity);
    return c->path->count > old.count;
}

/* ---- Dropping points ---- */

/*
 * How many points from `first` on come too soon, or turn by less than `least_turn`. `in` leads to
 * the first, and then leads on from the point that ends the count.
 */
static size_t count_needless(const curve *c, const fs_path *old, size_t first, leg *in,
                             double least_turn)
{
    size_t i = first;
    for (; i + 1 < old->count; i++) {
        const leg out = leg_between(in->to, point_of(c, old, i + 1));
        if (in->length >= SHORTEST_LEG && (i + 2 < old->count || out.length >= SHORTEST_LEG) &&
            (least_turn == 0 || turn_between(in, &out) >= least_turn)) {
            *in = out;
            break;
        }
        *in = leg_between(in->from, out.to);
    }
    return i - first;
}

static void drop_points(const curve *c, double least_turn)
{
    const fs_path old = *c->path;
    c->path->count = 1;
    leg in = leg_between(point_of(c, &old, 0), point_of(c, &old, 1));
    for (size_t i = 1; i < old.count; i++) {
        const fs_point from = in.from;
        const size_t needless = count_needless(c, &old, i, &in, least_turn);
        size_t dropped = needless;
        while (dropped > 0 && !fs_path_allows_leg(c->terrain, from, point_of(c, &old, i + dropped)))
            dropped /= 2;
        i += dropped;
        if (dropped < needless)
            in = leg_between(point_of(c, &old, i), point_of(c, &old, i + 1));
        keep_point(c, &old, i);
    }
}

/* ---- Rounding corners ---- */

/* The corners of a polygon of tangents to a parabola that touches each leg at `reach`. */
static void trace_arc(const leg *in, const leg *out, double reach, fs_point *points, size_t count)
{
    const double scale = reach / (double)(count * count);
    for (size_t i = 0; i < count; i++) {
        const double back = scale * (double)((count - i) * (count - i - 1));
        const double on = scale * (double)(i * (i + 1));
        points[i] = (fs_point){in->to.x - back * in->tangent.x + on * out->tangent.x,
                               in->to.y - back * in->tangent.y + on * out->tangent.y};
    }
}

/* Whether the rate climbs steeply from a corner to a chord across it. */
static bool cuts_into_dear_ground(const fs_terrain *terrain, fs_point corner, fs_point from,
                                  fs_point to)
{
    const fs_field_line chord = fs_cost_field_along(terrain, from, to);
    return (chord.by_start.x + chord.by_end.x) * ((from.x + to.x) / 2 - corner.x) +
               (chord.by_start.y + chord.by_end.y) * ((from.y + to.y) / 2 - corner.y) >
           MOST_ARC_RISE * chord.rate;
}

static bool add_arc(const curve *c, const leg *in, const leg *out, const fs_path *old, size_t next)
{
    const double turn = turn_between(in, out);
    if (turn <= GENTLE_TURN || turn > SHARPEST_ARC)
        return false;
    const size_t count = 1 + (size_t)(turn / sqrt(1 - turn * turn / 4) / GENTLE_TURN);
    const double shorter = in->length < out->length ? in->length : out->length;
    if (shorter < SHORTEST_ARC_LEG * (double)count)
        return false;
    fs_point points[MOST_ARC_POINTS];
    trace_arc(in, out, shorter / 2, points, count);
    return !cuts_into_dear_ground(c->terrain, in->to, points[0], points[count - 1]) &&
           add_points(c, points, count, old, next);
}

static void round_corners(const curve *c)
{
    const fs_path old = begin_again(c);
    leg out = leg_between(point_of(c, &old, 0), point_of(c, &old, 1));
    for (size_t i = 1; i + 1 < old.count; i++) {
        const leg in = out;
        out = leg_between(in.to, point_of(c, &old, i + 1));
        if (!add_arc(c, &in, &out, &old, i + 1))
            keep_point(c, &old, i);
    }
    keep_point(c, &old, old.count - 1);
}

/* ---- The stages ---- */

/* A path of few points has time to spare, and spends it on precision. */
static double laxity_of(const fs_path *path)
{
    const double share = (double)path->count / FEW_POINTS;
    return fmin(fmax(share * share, LEAST_LAXITY), 1);
}

static void relax_coarsely(const curve *c)
{
    while (split_legs(c, long_legs, 1))
        continue;
    fs_band_relax(c->terrain, c->path, 0, c->path->count, laxity_of(c->path));
    drop_points(c, 0);
}

static void refine(const curve *c, splitting rule)
{
    for (size_t round = 0; round < MOST_ROUNDS; round++) {
        const double laxity = laxity_of(c->path);
        const splitting scaled = {rule.longest, rule.least_bend * laxity * laxity,
                                  (size_t)((double)rule.reach / laxity)};
        if (!split_legs(c, scaled, laxity))
            return;
        drop_points(c, 0);
    }
}

static double cost_of(const curve *c)
{
    double cost = 0;
    for (size_t i = 1; i < c->path->count; i++)
        cost +=
            fs_cost_field_cost(c->terrain, point_of(c, c->path, i - 1), point_of(c, c->path, i));
    return cost;
}

/* Replace a path that has been relaxed coarsely by another way, if one costs less. */
static void try_rival(const curve *c)
{
    double points[2 * RIVAL_POINTS];
    const curve rival = {c->terrain, &(fs_path){.points = points},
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

static void fit(const curve *c)
{
    if (fs_distance(point_of(c, c->path, 0), point_of(c, c->path, c->path->count - 1)) == 0) {
        const fs_path old = begin_again(c);
        keep_point(c, &old, old.count - 1);
        return;
    }
    fs_path_thin(c->terrain, c->path, THINNED_STEPS);
    drop_points(c, 0);
    relax_coarsely(c);
    if (c->terrain->rates.whole.is_uneven)
        try_rival(c);
    refine(c, costly_bends);
    /* Where room for points may run out, as in a maze, splitting shares it more evenly. */
    if (3 * c->path->count <= c->most_points)
        round_corners(c);
    refine(c, sharp_turns);
    drop_points(c, NO_TURN);
}

bool fs_curve_needs_only_turns(const fs_terrain *terrain, fs_cell first)
{
    return fs_taut_curve_applies(terrain) && fs_terrain_is_open(terrain, first);
}

void fs_curve_fit(const fs_terrain *terrain, fs_path *path, size_t most_points)
{
    const curve whole = {terrain, path, most_points};
    size_t way_out = 0;
    while (way_out < path->count && !fs_has_room(&terrain->layers, point_of(&whole, path, way_out)))
        way_out++;
    if (way_out + 2 > path->count)
        return;
    fs_path rest = {path->points + 2 * way_out, path->count - way_out};
    if (!fs_taut_curve_applies(terrain) ||
        !fs_taut_curve_fit(terrain, &rest, most_points - way_out))
        fit(&(curve){terrain, &rest, most_points - way_out});
    path->count = way_out + rest.count;
}
