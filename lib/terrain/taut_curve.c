#include "terrain/taut_curve.h"

#include "terrain/funnel.h"

/* In cells. */
#define USUAL_SLACK 0.35 /* Of the margin, beyond the radius. */
#define WIDEST_MARGIN 0.49
#define UNUSED_SLACK 0.01

#define GENTLE_COSINE 0.978 /* Of a turn of 12 degrees, which is left as it is. */

enum {
    MOST_HALVINGS = 4, /* Of a turn. */
    ROUNDING_TRIES = 4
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
static fs_point *write_rounded(const corner *c, size_t most_points, fs_point *out)
{
    const double cosine = cosine_of(c);
    if (cosine > GENTLE_COSINE || cosine < -GENTLE_COSINE || most_points < 2 || c->reach == 0) {
        *out = c->at;
        return out + 1;
    }
    const double half_cosine = sqrt((1 + cosine) / 2);
    const double cut = c->reach / (1 + half_cosine);
    const double scale = 0.5 / half_cosine;
    const fs_point across = {(c->in.x + c->out.x) * scale, (c->in.y + c->out.y) * scale};
    const corner halves[2] = {{moved(c->at, -cut, c->in), c->in, across, c->reach - cut},
                              {moved(c->at, cut, c->out), across, c->out, c->reach - cut}};
    return write_rounded(halves + 1, most_points / 2, write_rounded(halves, most_points / 2, out));
}

static bool allows_legs(const fs_terrain *terrain, const fs_point *first, const fs_point *end)
{
    for (const fs_point *point = first; point + 1 < end; point++)
        if (!fs_path_allows_leg(terrain, point[0], point[1]))
            return false;
    return true;
}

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
            const size_t spare = (size_t)(line.points + i - end);
            const size_t most = fs_min(1 + spare / (line.count - 1 - i), 1 << MOST_HALVINGS);
            const bool is_sure = i > line.first_sure && i < line.last_sure;
            c.reach = reach_within(&c, slack, before < leg ? before : leg);
            fs_point *written = write_rounded(&c, most, end);
            for (size_t tries = 1; !is_sure && !allows_legs(terrain, end, written); tries++) {
                c.reach = tries < ROUNDING_TRIES ? c.reach / 2 : 0;
                written = write_rounded(&c, most, end);
            }
            end = written;
        }
        c.at = next;
    }
    if (line.count > 1)
        *end++ = c.at;
    return (size_t)(end - out);
}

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
    const size_t corners = fs_funnel(&terrain->jump_points, route + first, last + 1 - first, margin,
                                     out + first, (size_t)(route - out) - first - after);
    if (corners == 0)
        return (polyline){0};
    memcpy(out, route, first * sizeof *out);
    memcpy(out + first + corners, route + last + 1, after * sizeof *out);
    return (polyline){out, first + corners + after, first, first + corners - 1};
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

    const double margin = fmin(terrain->layers.radius + USUAL_SLACK, WIDEST_MARGIN);
    polyline line = pull_taut(terrain, route, count, margin, points + count);
    if (line.count == 0)
        return false;
    cut_to_ends(terrain, &line);
    if (line.count == 2 && fs_distance(ends[0], ends[1]) == 0)
        line.count = 1;
    line.points =
        memmove(points + most_points - line.count, line.points, line.count * sizeof *points);
    path->count =
        round_corners(terrain, line, margin - terrain->layers.radius - UNUSED_SLACK, points);
    for (size_t i = 0; i < path->count; i++)
        points[i] = fs_frame_position(&frame, points[i]);
    points[0] = ends[0];
    points[path->count - 1] = ends[1];
    return true;
}
