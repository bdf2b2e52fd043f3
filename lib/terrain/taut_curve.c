#include "terrain/taut_curve.h"

#include "terrain/clearance.h"
#include "terrain/string_pulling.h"

/* In cells. */
#define USUAL_SLACK 0.35 /* Of the margin, beyond the radius. */
#define WIDEST_MARGIN 0.49
#define UNUSED_SLACK 0.01
#define LARGEST_SMALL_RADIUS 0.41 /* A larger body leaves too little slack in any margin. */
#define MARGIN_TO_CENTRES (0.5 - 1e-7)
#define PIVOT_RANGE 1.5 /* Beyond the radius, from a corner of the open cells to its wall. */

/* Turns of 12 and of 7 degrees, which are left as they are by a small body and by a large one. */
#define GENTLE_COSINE 0.978
#define GENTLE_ARC_COSINE 0.9925

enum {
    MOST_HALVINGS = 4, /* Of a turn. */
    ROUNDING_TRIES = 4,
    MOST_PIVOTS = 512,
    STEPS_A_PIVOT = 8
};

/* Points on the map. The legs between `first_sure` and `last_sure` keep the whole margin. */
typedef struct polyline {
    fs_point *points;
    size_t count;
    size_t first_sure, last_sure;
} polyline;

/* Directions have length 1. The arc begins `reach` before the corner, and ends as far after it. */
typedef struct corner {
    fs_point at, in, out;
    double reach;
} corner;

static fs_point moved(fs_point point, double distance, fs_point direction)
{
    return (fs_point){point.x + distance * direction.x, point.y + distance * direction.y};
}

static double cosine_of(const corner *c)
{
    return c->in.x * c->out.x + c->in.y * c->out.y;
}

/* A cut along the arc's tangent makes two corners of half the turn. Returns the end of `out`. */
static fs_point *write_rounded(const corner *c, double gentle_cosine, size_t most_points,
                               fs_point *out)
{
    const double cosine = cosine_of(c);
    if (cosine > gentle_cosine || cosine < -GENTLE_COSINE || most_points < 2 || c->reach == 0) {
        *out = c->at;
        return out + 1;
    }
    const double half_cosine = sqrt((1 + cosine) / 2);
    const double cut = c->reach / (1 + half_cosine);
    const double scale = 0.5 / half_cosine;
    const fs_point across = {(c->in.x + c->out.x) * scale, (c->in.y + c->out.y) * scale};
    const corner halves[2] = {{moved(c->at, -cut, c->in), c->in, across, c->reach - cut},
                              {moved(c->at, cut, c->out), across, c->out, c->reach - cut}};
    out = write_rounded(halves, gentle_cosine, most_points / 2, out);
    return write_rounded(halves + 1, gentle_cosine, most_points / 2, out);
}

/* The turns that are left share the room, as they must in a maze. */
static size_t points_for_a_turn(size_t room, size_t turns)
{
    return fs_min(room / turns, 1 << MOST_HALVINGS);
}

static bool allows_legs(const fs_terrain *terrain, const fs_point *first, const fs_point *end)
{
    for (const fs_point *point = first; point + 1 < end; point++)
        if (!fs_path_allows_leg(terrain, point[0], point[1]))
            return false;
    return true;
}

/* ---- A small body: rounding corners within the margin ---- */

/* An arc strays from its legs by its reach times the tangent of a quarter of its turn, nearly. */
static double reach_within(const corner *c, double slack, double shorter_leg)
{
    const double half_cosine = sqrt(fabs(1 + cosine_of(c)) / 2);
    const double half_sine = sqrt(fabs(1 - cosine_of(c)) / 2);
    const double stray = half_cosine * half_sine / (1 + half_cosine);
    return slack < stray * 0.49 * shorter_leg ? slack / stray : 0.49 * shorter_leg;
}

/* `line` lies at the end of the same memory as `out`, which never catches up with it. */
static size_t round_corners(const fs_terrain *terrain, polyline line, double slack, fs_point *out)
{
    fs_point *end = out;
    corner c = {.at = *end++ = line.points[0]};
    double leg = 0;
    for (size_t i = 0; i + 1 < line.count; i++) {
        const fs_point next = line.points[i + 1];
        const double before = leg;
        leg = fs_distance(c.at, next);
        c.in = c.out;
        c.out = (fs_point){(next.x - c.at.x) / leg, (next.y - c.at.y) / leg};
        if (i > 0) {
            const size_t most =
                points_for_a_turn((size_t)(line.points + line.count - 1 - end), line.count - 1 - i);
            const bool is_sure = i > line.first_sure && i < line.last_sure;
            c.reach = reach_within(&c, slack, before < leg ? before : leg);
            fs_point *written = write_rounded(&c, GENTLE_COSINE, most, end);
            for (size_t tries = 1; !is_sure && !allows_legs(terrain, end, written); tries++) {
                c.reach = tries < ROUNDING_TRIES ? c.reach / 2 : 0;
                written = write_rounded(&c, GENTLE_COSINE, most, end);
            }
            end = written;
        }
        c.at = next;
    }
    if (line.count > 1)
        *end++ = c.at;
    return (size_t)(end - out);
}

/* ---- A large body: tangents and arcs about the corners of walls ---- */

/* A corner of a wall that the curve winds round, or one of the curve's ends. */
typedef struct pivot {
    fs_point at;
    double offset; /* Of the curve, along its normal: the radius, either way, or 0 at an end. */
    fs_point out;  /* The direction of the tangent that leaves it. */
} pivot;

/* The first `behind` have been passed, and the rest wait at the array's end, from `next` on. */
typedef struct chain {
    pivot pivots[MOST_PIVOTS];
    size_t behind, next;
} chain;

static fs_point normal_to(fs_point way)
{
    return (fs_point){-way.y, way.x};
}

static fs_point way_between(fs_point from, fs_point to)
{
    return (fs_point){to.x - from.x, to.y - from.y};
}

/* Positive if `b` leads to the side of the normal to `a`. */
static double cross(fs_point a, fs_point b)
{
    return a.x * b.y - a.y * b.x;
}

static pivot pivot_at(fs_point at, double side, double radius)
{
    return (pivot){.at = at, .offset = side > 0 ? -radius : radius};
}

static fs_point tangent_between(const pivot *a, const pivot *b)
{
    const fs_point way = way_between(a->at, b->at);
    const double square = way.x * way.x + way.y * way.y;
    const double across = a->offset - b->offset;
    const double along = square > across * across ? sqrt(square - across * across) : 0;
    return moved(moved((fs_point){0, 0}, along / square, way), -across / square, normal_to(way));
}

/* The first guess is the wall inside each of the polyline's turns. */
static void guess_pivots(const fs_layers *layers, polyline line, chain *c)
{
    c->pivots[0] = (pivot){.at = line.points[0]};
    c->behind = 1;
    c->pivots[c->next = MOST_PIVOTS - 1] = (pivot){.at = line.points[line.count - 1]};
    for (const fs_point *turn = line.points + line.count - 2; turn > line.points; turn--) {
        const fs_point in = way_between(turn[-1], turn[0]);
        const double side = cross(in, way_between(turn[0], turn[1]));
        fs_point wall;
        if (side != 0 && c->next > c->behind &&
            fs_nearest_wall_corner(layers, *turn, *turn, layers->radius + PIVOT_RANGE,
                                   moved((fs_point){0, 0}, side, normal_to(in)), &wall))
            c->pivots[--c->next] = pivot_at(wall, side, layers->radius);
    }
}

/*
 * As in a scan for a convex hull, a pivot goes once the curve turns away from it. A wall that is
 * too near a tangent becomes the next. Returns false if that does not come to an end.
 */
static bool tighten(const fs_terrain *terrain, chain *c)
{
    const fs_layers *layers = &terrain->layers;
    for (size_t steps = STEPS_A_PIVOT * (MOST_PIVOTS + 1 - c->next); c->next < MOST_PIVOTS;
         steps--) {
        if (steps == 0 || c->next == c->behind)
            return false;
        pivot *last = c->pivots + c->behind - 1;
        const pivot *next = c->pivots + c->next;
        if (fs_distance(last->at, next->at) == 0) {
            c->next++;
            continue;
        }
        last->out = tangent_between(last, next);
        if (c->behind > 1 && last->offset * cross(last[-1].out, last->out) >= 0) {
            c->behind--;
            continue;
        }
        const fs_point from = moved(last->at, last->offset, normal_to(last->out));
        const fs_point to = moved(next->at, next->offset, normal_to(last->out));
        fs_point wall;
        if (!fs_path_allows_leg(terrain, from, to) &&
            fs_nearest_wall_corner(layers, from, to, fs_layers_least_clearance(layers),
                                   (fs_point){0, 0}, &wall))
            c->pivots[--c->next] =
                pivot_at(wall, cross(last->out, way_between(from, wall)), layers->radius);
        else
            c->pivots[c->behind++] = c->pivots[c->next++];
    }
    return true;
}

/* Writes from `out` up to the polyline. Returns how many points, or 0 if it finds no such curve. */
static size_t wind_round_walls(const fs_terrain *terrain, polyline line, fs_point *out)
{
    chain c;
    guess_pivots(&terrain->layers, line, &c);
    if (!tighten(terrain, &c))
        return 0;
    fs_point *end = out;
    *end++ = line.points[0];
    const pivot *const goal = c.pivots + c.behind - 1;
    if (line.points - end <= goal - c.pivots)
        return 0;
    for (const pivot *p = c.pivots + 1; p < goal; p++) {
        const size_t most = points_for_a_turn((size_t)(line.points - end) - 1, (size_t)(goal - p));
        corner turn = {.in = p[-1].out, .out = p->out};
        const double scale = p->offset / (1 + cosine_of(&turn));
        turn.at = moved(p->at, scale, normal_to(moved(turn.in, 1, turn.out)));
        turn.reach = fabs(scale * cross(turn.in, turn.out));
        end = write_rounded(&turn, GENTLE_ARC_COSINE, most, end);
    }
    *end++ = line.points[line.count - 1];

    /* Points are tested where the host's positions for them lie, which rounding may shift. */
    const fs_frame *frame = &terrain->layers.frame;
    for (fs_point *point = out; point < end; point++)
        *point = fs_frame_on_map(frame, fs_frame_position(frame, *point));
    return allows_legs(terrain, out, end) ? (size_t)(end - out) : 0;
}

/* ---- Either ---- */

/* Drop the points after the start, and before the goal, that a straight line can skip. */
static void cut_to_ends(const fs_terrain *terrain, polyline *line)
{
    const bool is_off_centre[2] = {line->first_sure > 0, line->last_sure + 1 < line->count};
    while (is_off_centre[0] && line->count > 2 &&
           fs_path_allows_leg(terrain, line->points[0], line->points[2])) {
        line->points[1] = line->points[0];
        line->points++;
        line->count--;
        line->first_sure = fs_max(line->first_sure - 1, 1);
        line->last_sure -= line->last_sure > 0;
    }
    while (
        is_off_centre[1] && line->count > 2 &&
        fs_path_allows_leg(terrain, line->points[line->count - 3], line->points[line->count - 1])) {
        line->points[line->count - 2] = line->points[line->count - 1];
        line->count--;
        line->last_sure = fs_min(line->last_sure, line->count - 2);
    }
}

/* Write the polyline before `route`, which is on the map. Its count is 0 if there is none. */
static polyline pull_taut(const fs_terrain *terrain, const fs_point *route, size_t count,
                          double margin, fs_point *out)
{
    size_t first = 0;
    size_t last = count - 1;
    while (first < last && !fs_is_centre(route[first]))
        first++;
    while (last > first && !fs_is_centre(route[last]))
        last--;
    const fs_cell start = fs_cell_under(route[first], terrain->layers.bounds);
    if (!fs_is_centre(route[first]) || !fs_terrain_is_open(terrain, start) ||
        (size_t)(route - out) < count - (last - first))
        return (polyline){0};
    const size_t after = count - 1 - last;
    const size_t corners = fs_pull_string(terrain, route + first, last + 1 - first, margin,
                                          out + first, (size_t)(route - out) - first - after);
    if (corners == 0)
        return (polyline){0};
    memcpy(out, route, first * sizeof *out);
    memcpy(out + first + corners, route + last + 1, after * sizeof *out);
    return (polyline){out, first + corners + after, first, first + corners - 1};
}

/* Writes from `out`. Returns how many points, or 0 if there is no curve. */
static size_t write_curve(const fs_terrain *terrain, polyline line, double margin, fs_point *out)
{
    const double radius = terrain->layers.radius;
    if (radius <= LARGEST_SMALL_RADIUS || line.count <= 2)
        return round_corners(terrain, line, margin - radius - UNUSED_SLACK, out);
    return wind_round_walls(terrain, line, out);
}

bool fs_taut_curve_fit(const fs_terrain *terrain, fs_path *path, size_t most_points)
{
    const fs_frame frame = terrain->layers.frame;
    const size_t count = path->count;
    fs_point *points = (fs_point *)path->points;
    FS_ASSERT(count > 0 && 2 * count <= most_points);
    const fs_point ends[2] = {points[0], points[count - 1]};
    fs_point *route = points + most_points - count;
    for (size_t i = 0; i < count; i++)
        route[i] = fs_frame_on_map(&frame, points[i]);

    const double radius = terrain->layers.radius;
    const double margin = radius <= LARGEST_SMALL_RADIUS ? fmin(radius + USUAL_SLACK, WIDEST_MARGIN)
                                                         : MARGIN_TO_CENTRES;
    polyline line = pull_taut(terrain, route, count, margin, points);
    size_t written = 0;
    if (line.count > 0) {
        cut_to_ends(terrain, &line);
        if (line.count == 2 && fs_distance(ends[0], ends[1]) == 0)
            line.count = 1;
        line.points =
            memmove(points + most_points - line.count, line.points, line.count * sizeof *points);
        written = write_curve(terrain, line, margin, points);
    } else {
        line = (polyline){.points = route, .count = count};
    }
    path->count = written > 0 ? written : line.count;
    for (size_t i = 0; i < path->count; i++)
        points[i] = fs_frame_position(&frame, written > 0 ? points[i] : line.points[i]);
    points[0] = ends[0];
    points[path->count - 1] = ends[1];
    return written > 0;
}
