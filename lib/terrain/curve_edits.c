#include "terrain/curve_edits.h"

#include "terrain/band.h"
#include "terrain/cost_field.h"

/* In cells. */
#define FINEST_LEG 0.4 /* One that is no longer is not split. */
#define SHORTEST_ARC_LEG 0.15
#define SHORTEST_LEG 0.1
#define NUDGE 0.01

/* In radians. */
#define SHARPEST_ARC 1.0
#define GENTLE_TURN 0.12
#define NO_TURN 0.004

#define MOST_ARC_RISE 0.1 /* Of the rate, from a corner to its arc. */

enum {
    MOST_ARC_POINTS = 10 /* As the sharpest arc has. */
};

/* On the map. */
typedef struct leg {
    fs_point from, to, tangent;
    double length;
} leg;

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
static fs_path begin_again(const fs_curve *c)
{
    const fs_path old = {c->path->points + 2 * (c->most_points - c->path->count), c->path->count};
    memmove(old.points, c->path->points, 2 * old.count * sizeof *old.points);
    c->path->count = 1;
    return old;
}

static void keep_point(const fs_curve *c, const fs_path *old, size_t index)
{
    fs_path_append(c->path, fs_point_at(old->points + 2 * index));
}

/*
 * Add points on the map, on the way to the old point `next`, if there is room and the body can
 * drive there. Each is tested where the host's position for it lies, which rounding may shift.
 */
static bool add_points(const fs_curve *c, const fs_point *points, size_t count, const fs_path *old,
                       size_t next)
{
    double *end = c->path->points + 2 * c->path->count;
    if (end + 2 * (count + 2) > old->points + 2 * next)
        return false;
    const fs_frame *frame = &c->terrain->layers.frame;
    fs_point last = fs_path_point(c->terrain, c->path, c->path->count - 1);
    for (size_t i = 0; i < count; i++) {
        fs_point_write(fs_frame_position(frame, points[i]), end + 2 * i);
        const fs_point at = fs_path_point(c->terrain, c->path, c->path->count + i);
        if (!fs_path_allows_leg(c->terrain, last, at))
            return false;
        last = at;
    }
    if (!fs_path_allows_leg(c->terrain, last, fs_path_point(c->terrain, old, next)))
        return false;
    c->path->count += count;
    return true;
}

/* ---- Splitting legs ---- */

static bool needs_split(fs_splitting rule, double length, double turn)
{
    return length > rule.longest ||
           (length > FINEST_LEG && turn > GENTLE_TURN && length * turn * turn > rule.least_bend);
}

/* A diagonal that cuts a corner touches the wall, as no curve may, so its middle is nudged. */
static bool add_middle(const fs_curve *c, const leg *l, const fs_path *old, size_t next)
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

static void relax_around(const fs_curve *c, cluster *added, fs_splitting rule)
{
    if (added->last > 0 && rule.reach > 0)
        fs_band_relax(c->terrain, c->path, added->first - fs_min(added->first, rule.reach),
                      added->last + 1 + rule.reach, rule.laxity);
    *added = (cluster){0};
}

bool fs_curve_split_legs(const fs_curve *c, fs_splitting rule)
{
    const fs_path old = begin_again(c);
    cluster added = {0};
    leg next = leg_between(fs_path_point(c->terrain, &old, 0), fs_path_point(c->terrain, &old, 1));
    double turn = 0;
    for (size_t i = 1; i < old.count; i++) {
        if (added.last > 0 && c->path->count > added.last + 2 * rule.reach + FS_BAND_HELD)
            relax_around(c, &added, rule);
        const leg l = next;
        const double before = turn;
        if (i + 1 < old.count)
            next = leg_between(l.to, fs_path_point(c->terrain, &old, i + 1));
        turn = turn_between(&l, &next);
        if (needs_split(rule, l.length, turn > before ? turn : before) &&
            add_middle(c, &l, &old, i)) {
            added.last = c->path->count - 1;
            added.first = added.first > 0 ? added.first : added.last;
        }
        keep_point(c, &old, i);
    }
    relax_around(c, &added, rule);
    return c->path->count > old.count;
}

/* ---- Dropping points ---- */

/*
 * How many points from `first` on come too soon, or lie on a straight. `in` leads to
 * the first, and then leads on from the point that ends the count.
 */
static size_t count_needless(const fs_curve *c, const fs_path *old, size_t first, leg *in,
                             bool drops_straight)
{
    size_t i = first;
    for (; i + 1 < old->count; i++) {
        const leg out = leg_between(in->to, fs_path_point(c->terrain, old, i + 1));
        if (in->length >= SHORTEST_LEG && (i + 2 < old->count || out.length >= SHORTEST_LEG) &&
            (!drops_straight || turn_between(in, &out) >= NO_TURN)) {
            *in = out;
            break;
        }
        *in = leg_between(in->from, out.to);
    }
    return i - first;
}

void fs_curve_drop_points(const fs_curve *c, bool drops_straight)
{
    const fs_path old = *c->path;
    c->path->count = 1;
    leg in = leg_between(fs_path_point(c->terrain, &old, 0), fs_path_point(c->terrain, &old, 1));
    for (size_t i = 1; i < old.count; i++) {
        const fs_point from = in.from;
        const size_t needless = count_needless(c, &old, i, &in, drops_straight);
        size_t dropped = needless;
        while (dropped > 0 &&
               !fs_path_allows_leg(c->terrain, from, fs_path_point(c->terrain, &old, i + dropped)))
            dropped /= 2;
        i += dropped;
        if (dropped < needless)
            in = leg_between(fs_path_point(c->terrain, &old, i),
                             fs_path_point(c->terrain, &old, i + 1));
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

static bool add_arc(const fs_curve *c, const leg *in, const leg *out, const fs_path *old,
                    size_t next)
{
    const double turn = turn_between(in, out);
    if (turn <= GENTLE_TURN || turn > SHARPEST_ARC)
        return false;
    /* A parabola turns fastest at its middle, as if by twice the tangent of half the turn. */
    const size_t count = 1 + (size_t)(turn / sqrt(1 - turn * turn / 4) / GENTLE_TURN);
    const double shorter = in->length < out->length ? in->length : out->length;
    if (shorter < SHORTEST_ARC_LEG * (double)count)
        return false;
    fs_point points[MOST_ARC_POINTS] = {0};
    trace_arc(in, out, shorter / 2, points, count);
    return !cuts_into_dear_ground(c->terrain, in->to, points[0], points[count - 1]) &&
           add_points(c, points, count, old, next);
}

void fs_curve_round_corners(const fs_curve *c)
{
    const fs_path old = begin_again(c);
    leg out = leg_between(fs_path_point(c->terrain, &old, 0), fs_path_point(c->terrain, &old, 1));
    for (size_t i = 1; i + 1 < old.count; i++) {
        const leg in = out;
        out = leg_between(in.to, fs_path_point(c->terrain, &old, i + 1));
        if (!add_arc(c, &in, &out, &old, i + 1))
            keep_point(c, &old, i);
    }
    keep_point(c, &old, old.count - 1);
}
