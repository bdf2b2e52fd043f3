/*
 * The band descends by Newton steps, in which each point moves along its normal. Tension and
 * stiffness make a pentadiagonal matrix, so one step can carry a long stretch far. The rest, each
 * point learns as it goes: its room from the legs that were blocked, and its damping from the
 * changes in the field's slope.
 */
#include "terrain/band.h"

#include "terrain/cost_field.h"
#include "terrain/pentadiagonal.h"

/* In square cells. A corner is rounded over about its root. */
#define STIFFNESS 2.0

#define SHORTEST_LEG 1e-3 /* In cells. */
#define LEAST_ROOM 0.03   /* A point with less, in cells, rests on the wall. */

enum {
    WINDOW = 96, /* How many points relax at once, on the stack. */
    MOST_STEPS = 12,
    MOST_TRIES = 12 /* To find a step that is not blocked. */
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
    fs_point normal;
    double room[2];   /* How far it may move in a step: against its normal, and along it. */
    bool was_blocked; /* In this step. */
} hold;

typedef struct band {
    const fs_terrain *terrain;
    size_t count;
    size_t first, end; /* The points that may move. */
    knot *now, *trial;
    hold holds[WINDOW];
    fs_unknown moves[WINDOW];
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

static double price_leg(const fs_terrain *terrain, knot *k)
{
    const fs_field_line line = fs_cost_field_along(terrain, k[0].at, k[1].at);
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
        cost += price_leg(b->terrain, knots + i);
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

static void find_normals(band *b)
{
    for (size_t i = b->first; i < b->end; i++) {
        const fs_point sum = plus(b->now[i - 1].tangent, 1, b->now[i].tangent);
        const double length = sqrt(dot(sum, sum));
        b->holds[i].normal =
            length > 0 ? normal_to(plus((fs_point){0, 0}, 1 / length, sum)) : b->now[i].tangent;
    }
}

/* The energy near the present points, as a quadratic in their moves. */
static void model_energy(band *b, double stride)
{
    const knot *k = b->now;
    const hold *h = b->holds;
    fs_unknown *u = b->moves;
    for (size_t i = 0; i < b->count; i++) {
        u[i].gradient = stride * dot(k[i].gradient, h[i].normal);
        u[i].least = -h[i].room[0];
        u[i].most = h[i].room[1];
        u[i].row[0] = h[i].damping;
        u[i].row[1] = u[i].row[2] = 0;
    }
    for (size_t i = 0; i + 1 < b->count; i++) {
        const double spring = k[i].tension / k[i].length;
        u[i].row[0] += spring;
        u[i].row[1] -= spring * dot(h[i].normal, h[i + 1].normal);
        u[i + 1].row[0] += spring;
    }
    for (size_t i = 1; i + 1 < b->count; i++) {
        const double before = 1 / k[i - 1].length;
        const double after = 1 / k[i].length;
        const double turn[3] = {before, -before - after, after};
        for (size_t r = 0; r < 3; r++)
            for (size_t c = r; c < 3; c++)
                u[i - 1 + r].row[c - r] += h[i].stiffness * turn[r] * turn[c];
    }
}

/* A point is tested where the host's position for it lies, which rounding may have shifted. */
static void propose(band *b)
{
    fs_pentadiagonal_minimise(b->moves, b->count);
    const fs_frame *frame = &b->terrain->layers.frame;
    for (size_t i = 0; i < b->count; i++) {
        const double move = b->moves[i].value;
        b->trial[i].position =
            move == 0 ? b->now[i].position
                      : fs_frame_position(frame, plus(b->now[i].at, move, b->holds[i].normal));
        b->trial[i].at = fs_frame_on_map(frame, b->trial[i].position);
    }
}

static bool can_drive(const band *b, const knot *from, const knot *to)
{
    const fs_point leg = plus(to->at, -1, from->at);
    return dot(leg, leg) >= SHORTEST_LEG * SHORTEST_LEG &&
           fs_path_allows_leg(b->terrain, from->at, to->at);
}

/* Mark the ends that are to blame for each leg that is blocked. Returns whether there is none. */
static bool test_trial(const band *b, bool *is_to_blame)
{
    bool is_clear = true;
    memset(is_to_blame, 0, b->count * sizeof *is_to_blame);
    for (size_t i = 0; i + 1 < b->count; i++) {
        const double first = b->moves[i].value;
        const double second = b->moves[i + 1].value;
        if ((first == 0 && second == 0) || can_drive(b, b->trial + i, b->trial + i + 1))
            continue;
        is_clear = false;
        if (first * second < 0) { /* Only one of them moves toward the wall. */
            is_to_blame[can_drive(b, b->trial + i, b->now + i + 1) ? i + 1 : i] = true;
        } else {
            is_to_blame[i] |= first != 0;
            is_to_blame[i + 1] |= second != 0;
        }
    }
    return is_clear;
}

/* A point that is blocked twice in a step waits for the next. Returns the room that it has left. */
static double take_room(band *b, size_t i)
{
    fs_unknown *move = b->moves + i;
    double *room = &b->holds[i].room[move->value > 0];
    const bool was_blocked = b->holds[i].was_blocked;
    const double third = fabs(move->value) / 3;
    *room = third < LEAST_ROOM ? 0 : third;
    b->holds[i].was_blocked = true;
    if (move->value > 0)
        move->most = was_blocked ? 0 : *room;
    else
        move->least = was_blocked ? 0 : -*room;
    return was_blocked ? *room : 0;
}

/*
 * Find a step that the walls and the masks allow. Returns the longest move that it makes or puts
 * off, or 0 if there is no such step.
 */
static double find_step(band *b)
{
    for (size_t i = 0; i < b->count; i++)
        b->holds[i].was_blocked = false;
    double longest = 0;
    for (size_t tries = 0; tries < MOST_TRIES; tries++) {
        bool is_to_blame[WINDOW];
        propose(b);
        if (test_trial(b, is_to_blame)) {
            for (size_t i = b->first; i < b->end; i++)
                longest = larger(longest, fabs(b->moves[i].value));
            return longest;
        }
        for (size_t i = b->first; i < b->end; i++)
            if (is_to_blame[i])
                longest = larger(longest, take_room(b, i));
    }
    return 0;
}

/* Each point's damping follows the curvature of the field that its last move met. */
static void adapt_holds(band *b, bool is_better)
{
    for (size_t i = b->first; i < b->end; i++) {
        hold *h = b->holds + i;
        const double move = b->moves[i].value;
        const double rise = dot(plus(b->trial[i].uphill, -1, b->now[i].uphill), h->normal);
        const double curvature = rise * move / (move * move + SHORTEST_LEG * SHORTEST_LEG);
        h->damping = larger(is_better ? h->damping / 4 : h->damping, curvature);
        if (is_better && !h->was_blocked && fabs(move) == h->room[move > 0])
            h->room[move > 0] *= 2;
    }
}

static void descend(band *b, double tolerance)
{
    double energy = price_legs(b, b->now);
    /* A turn is spread over its legs as they are now, or it would gain by stretching them. */
    for (size_t i = 1; i + 1 < b->count; i++)
        b->holds[i].stiffness = 2 * STIFFNESS * fmin(b->now[i - 1].tension, b->now[i].tension) /
                                (b->now[i - 1].length + b->now[i].length);
    energy += price_bends(b, b->now);

    for (size_t i = b->first; i < b->end; i++)
        b->holds[i].room[0] = b->holds[i].room[1] = b->now[i - 1].length + b->now[i].length;

    double stride = 1;
    for (size_t step = 0; step < MOST_STEPS; step++) {
        find_normals(b);
        model_energy(b, stride);
        if (find_step(b) < tolerance)
            return;
        const double cost = price_legs(b, b->trial);
        const double trial_energy = cost + price_bends(b, b->trial);
        const bool is_better = trial_energy <= energy;
        adapt_holds(b, is_better);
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
