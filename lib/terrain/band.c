/*
 * The band descends by damped Newton steps. Its tension and its stiffness make a pentadiagonal
 * matrix, so one step can carry a long stretch far. What that matrix lacks, each point learns as
 * its own damping: a point is damped when it runs into a wall, or into the side of a cheap lane.
 */
#include "terrain/band.h"

#include "terrain/cost_field.h"

/* In square cells. A corner is rounded over about its root. */
#define STIFFNESS 2.0

#define SHORTEST_LEG 1e-3 /* In cells. */

enum {
    WINDOW = 128, /* How many points relax at once, on the stack. */
    MOST_STEPS = 24,
    DAMPED_TRIES = 5, /* After these, a point that still meets a wall is pinned for the step. */
    MOST_TRIES = 16
};

/* A point of the band, with the leg that leaves it. */
typedef struct knot {
    fs_point position; /* The host's. */
    fs_point at;       /* On the map. */
    fs_point gradient; /* Of the energy. */
    fs_point uphill;   /* The part of that which comes from the slope of the field. */
    fs_point tangent;
    double length, tension;
} knot;

/* What belongs to a point wherever it moves. */
typedef struct hold {
    double stiffness, damping;
    bool is_pinned;
} hold;

typedef struct band {
    const fs_terrain *terrain;
    size_t count;
    size_t first, end; /* The points that may move. */
    knot *now, *trial;
    hold holds[WINDOW];
} band;

static fs_point plus(fs_point a, double times, fs_point b)
{
    return (fs_point){a.x + times * b.x, a.y + times * b.y};
}

static double dot(fs_point a, fs_point b)
{
    return a.x * b.x + a.y * b.y;
}

static fs_point normal_to(fs_point a)
{
    return (fs_point){-a.y, a.x};
}

static double larger(double a, double b)
{
    return a > b ? a : b;
}

/* Add a gradient with respect to the vector of the leg that leaves `k`. */
static void pull_leg(knot *k, double times, fs_point way)
{
    k[0].gradient = plus(k[0].gradient, -times, way);
    k[1].gradient = plus(k[1].gradient, times, way);
}

static double price_leg(const fs_move_graph *graph, knot *k)
{
    const fs_field_line line = fs_cost_field_along(graph, k[0].at, k[1].at);
    k->length = fs_distance(k[0].at, k[1].at);
    k->tangent = plus((fs_point){0, 0}, 1 / k->length, plus(k[1].at, -1, k[0].at));
    k->tension = line.rate + larger(line.by_turn_2, 0);
    k[0].uphill = plus(k[0].uphill, k->length, line.by_start);
    k[1].uphill = plus(k[1].uphill, k->length, line.by_end);
    pull_leg(k, line.rate, k->tangent);
    pull_leg(k, line.by_turn, normal_to(k->tangent));
    return line.rate * k->length;
}

static double price_bend(knot *k, double stiffness)
{
    const double torque = stiffness * dot(normal_to(k[-1].tangent), k->tangent);
    pull_leg(k - 1, -torque / k[-1].length, normal_to(k[-1].tangent));
    pull_leg(k, torque / k->length, normal_to(k->tangent));
    return stiffness * (1 - dot(k[-1].tangent, k->tangent));
}

static double price_legs(const band *b, knot *knots)
{
    for (size_t i = 0; i < b->count; i++)
        knots[i].gradient = knots[i].uphill = (fs_point){0, 0};
    double cost = 0;
    for (size_t i = 0; i + 1 < b->count; i++)
        cost += price_leg(&b->terrain->graph, knots + i);
    for (size_t i = 0; i < b->count; i++)
        knots[i].gradient = plus(knots[i].gradient, 1, knots[i].uphill);
    return cost;
}

static double price_bends(const band *b, knot *knots)
{
    double energy = 0;
    for (size_t i = 1; i + 1 < b->count; i++)
        energy += price_bend(knots + i, b->holds[i].stiffness);
    return energy;
}

/* A row of a symmetric pentadiagonal system, from the diagonal on. */
typedef struct row {
    double entries[3];
    fs_point side;
} row;

static void fill_rows(const band *b, row *rows)
{
    const knot *k = b->now;
    for (size_t i = 0; i < b->count; i++)
        rows[i] = (row){{b->holds[i].damping}, k[i].gradient};
    for (size_t i = 0; i + 1 < b->count; i++) {
        const double spring = k[i].tension / k[i].length;
        rows[i].entries[0] += spring;
        rows[i].entries[1] -= spring;
        rows[i + 1].entries[0] += spring;
    }
    for (size_t i = 1; i + 1 < b->count; i++) {
        const double before = 1 / k[i - 1].length;
        const double after = 1 / k[i].length;
        const double turn[3] = {before, -before - after, after};
        for (size_t r = 0; r < 3; r++)
            for (size_t c = r; c < 3; c++)
                rows[i - 1 + r].entries[c - r] += b->holds[i].stiffness * turn[r] * turn[c];
    }
}

/* By Gaussian elimination. Each row's side becomes its unknown, which is 0 for a pinned point. */
static void solve_rows(const band *b, row *rows)
{
    for (size_t i = 0; i < b->count; i++) {
        const row r = rows[i];
        const double scale = b->holds[i].is_pinned ? 0 : 1 / r.entries[0];
        rows[i] = (row){{1, scale * r.entries[1], scale * r.entries[2]},
                        {scale * r.side.x, scale * r.side.y}};
        for (size_t below = 1; below < 3 && i + below < b->count; below++) {
            for (size_t c = below; c < 3; c++)
                rows[i + below].entries[c - below] -= r.entries[below] * rows[i].entries[c];
            rows[i + below].side = plus(rows[i + below].side, -r.entries[below], rows[i].side);
        }
    }
    for (size_t i = b->count; i-- > 0;)
        for (size_t c = 1; c < 3 && i + c < b->count; c++)
            rows[i].side = plus(rows[i].side, -rows[i].entries[c], rows[i + c].side);
}

/* A point is tested where the host's position for it lies, which rounding may have shifted. */
static void propose(const band *b, double stride)
{
    row rows[WINDOW];
    fill_rows(b, rows);
    solve_rows(b, rows);
    const fs_frame *frame = &b->terrain->layers.frame;
    for (size_t i = 0; i < b->count; i++) {
        b->trial[i].position =
            b->holds[i].is_pinned
                ? b->now[i].position
                : fs_frame_position(frame, plus(b->now[i].at, -stride, rows[i].side));
        b->trial[i].at = fs_frame_on_map(frame, b->trial[i].position);
    }
}

static bool can_drive(const band *b, const knot *from, const knot *to)
{
    return fs_distance(from->at, to->at) >= SHORTEST_LEG &&
           fs_path_allows_leg(b->terrain, from->at, to->at);
}

/* Mark the ends that are to blame for each leg that is blocked. Returns whether there is none. */
static bool test_trial(const band *b, bool *is_to_blame)
{
    bool is_clear = true;
    memset(is_to_blame, 0, b->count * sizeof *is_to_blame);
    for (size_t i = 0; i + 1 < b->count; i++) {
        const hold *h = b->holds + i;
        if ((h[0].is_pinned && h[1].is_pinned) || can_drive(b, b->trial + i, b->trial + i + 1))
            continue;
        const bool first = !h[0].is_pinned && !can_drive(b, b->trial + i, b->now + i + 1);
        const bool second = !h[1].is_pinned && !can_drive(b, b->now + i, b->trial + i + 1);
        is_to_blame[i] |= first || !second;
        is_to_blame[i + 1] |= second || !first;
        is_clear = false;
    }
    return is_clear;
}

/* Find a step that the walls and the masks allow. Returns false if there is none. */
static bool find_step(band *b, double stride)
{
    for (size_t i = 0; i < b->count; i++)
        b->holds[i].is_pinned = i < b->first || i >= b->end;
    for (size_t tries = 0; tries < MOST_TRIES; tries++) {
        bool is_to_blame[WINDOW];
        propose(b, stride);
        if (test_trial(b, is_to_blame))
            return true;
        for (size_t i = b->first; i < b->end; i++) {
            hold *h = b->holds + i;
            if (!is_to_blame[i] || h->is_pinned)
                continue;
            const double moved = fs_distance(b->now[i].at, b->trial[i].at);
            h->is_pinned = tries >= DAMPED_TRIES || moved < SHORTEST_LEG;
            if (!h->is_pinned)
                h->damping = larger(8 * h->damping, 0.1 * b->now[i].tension / moved);
        }
    }
    return false;
}

/* Each point's damping follows the curvature of the field that its last move met, across the band.
 */
static void adapt_damping(band *b, double decay)
{
    for (size_t i = b->first; i < b->end; i++) {
        const knot *from = b->now + i;
        const knot *to = b->trial + i;
        const fs_point across = normal_to(from->tangent);
        const fs_point move = plus(to->at, -1, from->at);
        const double rise = dot(plus(to->uphill, -1, from->uphill), across) * dot(move, across);
        const double curvature = rise / (dot(move, move) + SHORTEST_LEG * SHORTEST_LEG);
        b->holds[i].damping = larger(decay * b->holds[i].damping, curvature);
    }
}

static double longest_move(const band *b)
{
    double longest = 0;
    for (size_t i = b->first; i < b->end; i++)
        longest =
            larger(longest,
                   fabs(dot(plus(b->trial[i].at, -1, b->now[i].at), normal_to(b->now[i].tangent))));
    return longest;
}

static void descend(band *b, double tolerance)
{
    double energy = price_legs(b, b->now);
    /* A turn is spread over its legs as they are now, or it would gain by stretching them. */
    for (size_t i = 1; i + 1 < b->count; i++)
        b->holds[i].stiffness = 2 * STIFFNESS * fmin(b->now[i - 1].tension, b->now[i].tension) /
                                (b->now[i - 1].length + b->now[i].length);
    energy += price_bends(b, b->now);

    double stride = 1;
    for (size_t step = 0; step < MOST_STEPS && find_step(b, stride); step++) {
        if (longest_move(b) < tolerance)
            return;
        const double cost = price_legs(b, b->trial);
        const double trial_energy = cost + price_bends(b, b->trial);
        const bool is_better = trial_energy < energy;
        adapt_damping(b, is_better ? 0.25 : 1);
        stride = is_better ? fmin(2 * stride, 1) : stride / 2;
        if (is_better) {
            knot *const left = b->now;
            b->now = b->trial;
            b->trial = left;
            energy = trial_energy;
        }
    }
}

/* Where a window ends within the path, two points stay, so that the heading does too. */
static void relax_window(const fs_terrain *terrain, const fs_path *path, size_t start,
                         double tolerance)
{
    knot knots[2][WINDOW];
    const size_t count = fs_min(WINDOW, path->count - start);
    band b = {.terrain = terrain,
              .count = count,
              .first = start > 0 ? 2 : 1,
              .end = count - (start + count < path->count ? 2 : 1),
              .now = knots[0],
              .trial = knots[1]};
    double *points = path->points + 2 * start;
    for (size_t i = 0; i < count; i++) {
        b.now[i].position = fs_point_at(points + 2 * i);
        b.now[i].at = fs_frame_on_map(&terrain->layers.frame, b.now[i].position);
        if (i > 0 && fs_distance(b.now[i - 1].at, b.now[i].at) == 0)
            return;
    }
    descend(&b, tolerance);
    for (size_t i = 0; i < count; i++)
        fs_point_write(b.now[i].position, points + 2 * i);
}

void fs_band_relax(const fs_terrain *terrain, const fs_path *path, double tolerance)
{
    for (size_t start = 0; start + 2 < path->count; start += WINDOW * 3 / 4) {
        relax_window(terrain, path, start, tolerance);
        if (start + WINDOW >= path->count)
            break;
    }
}
