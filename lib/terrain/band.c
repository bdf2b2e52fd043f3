/*
 * The band descends by Newton steps, in which each point moves along its normal. Tension and
 * stiffness make a pentadiagonal matrix, so one step can carry a long stretch far. The rest, each
 * point learns as it goes: its room from the legs that were blocked, and its damping from the
 * changes in the field's slope. Only the stretches that are restless take another step.
 */
#include "terrain/band.h"

#include "terrain/cost_field.h"
#include "terrain/pentadiagonal.h"

/* In square cells. A corner is rounded over about its root. */
#define STIFFNESS 2.0

/* In cells. */
#define SHORTEST_LEG 1e-3
#define LEAST_ROOM 0.03 /* A point with less rests on the wall. */
#define SLOPE_WIDTH 1.5 /* A slope is first taken to level out over this distance. */

/*
 * At a laxity of 1. A point stays restless if its move saves a notable length of travel, or is a
 * notable share of its legs. Below the least share it stays put, so that its legs need no work.
 */
#define NOTABLE_GAIN 0.2
#define NOTABLE_MOVE 0.06
#define LEAST_MOVE 0.016

#define MOST_RATE_RISE 2.0 /* Of one leg in one step, as a factor. */

enum {
    WINDOW = 96, /* How many points relax at once, on the stack. */
    OVERLAP = 8, /* Of windows. */
    MOST_STEPS = 12,
    MOST_TRIES = 12 /* To find a step that is not blocked. */
};

/* A point of the band, with the leg that leaves it. */
typedef struct knot {
    fs_point position; /* The host's. */
    fs_point at;       /* On the map. */
    fs_point tangent;
    double length, per_length;
    fs_field_line field;
} knot;

/* What belongs to a point wherever it moves. */
typedef struct hold {
    double stiffness, damping;
    double scale; /* Of its moves: its mean leg, times the laxity. */
    fs_point normal;
    double room[2];   /* How far it may move in a step: against its normal, and along it. */
    bool was_blocked; /* In this step. */
    bool is_restless;
} hold;

/* Some points of the band, of which those from `first` up to `end` may move. */
typedef struct stretch {
    const fs_terrain *terrain;
    double laxity;
    size_t count, first, end;
    knot *now, *trial;
    hold *holds;
    fs_unknown *moves;
} stretch;

static fs_point plus(fs_point a, double times, fs_point b)
{
    return (fs_point){a.x + times * b.x, a.y + times * b.y};
}

static fs_point scaled(double times, fs_point a)
{
    return (fs_point){times * a.x, times * a.y};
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

static double smaller(double a, double b)
{
    return a < b ? a : b;
}

/* ---- The energy ---- */

static void price_leg(const fs_terrain *terrain, knot *k)
{
    k->length = fs_distance(k[0].at, k[1].at);
    k->per_length = 1 / k->length;
    k->tangent = scaled(k->per_length, plus(k[1].at, -1, k[0].at));
    k->field = fs_cost_field_along(terrain, k[0].at, k[1].at);
}

static double tension_of(const knot *k)
{
    return k->field.rate + larger(k->field.by_turn_2, 0);
}

/* The part of the energy's gradient that comes from the slope of the field. */
static fs_point uphill_at(const knot *k)
{
    return plus(scaled(k[-1].length, k[-1].field.by_end), k->length, k->field.by_start);
}

static double energy_of(const stretch *s, const knot *k)
{
    double energy = k[0].field.rate * k[0].length;
    for (size_t i = 1; i + 1 < s->count; i++)
        energy += k[i].field.rate * k[i].length +
                  s->holds[i].stiffness * (1 - dot(k[i - 1].tangent, k[i].tangent));
    return energy;
}

/* A turn is spread over its legs as they are now, or it would gain by stretching them. */
static void orient_hold(const knot *k, double laxity, hold *h)
{
    const fs_point sum = plus(k[-1].tangent, 1, k->tangent);
    const double length = sqrt(dot(sum, sum));
    h->normal = length > 0 ? normal_to(scaled(1 / length, sum)) : k->tangent;
    const double mean_leg = (k[-1].length + k->length) / 2;
    h->scale = laxity * mean_leg;
    h->stiffness = STIFFNESS * smaller(tension_of(k - 1), tension_of(k)) / mean_leg;
}

/* `u` begins at the point before. Returns the energy's derivative by the turn. */
static double model_bend(const knot *k, double stiffness, fs_unknown *u)
{
    const double turn[3] = {k[-1].per_length, -k[-1].per_length - k->per_length, k->per_length};
    for (size_t r = 0; r < 3; r++)
        for (size_t c = r; c < 3; c++)
            u[r].row[c - r] += stiffness * turn[r] * turn[c];
    return stiffness * dot(normal_to(k[-1].tangent), k->tangent);
}

/* `torque` is the derivative by the leg's heading of the bends at its ends. */
static void model_leg(const knot *k, const hold *h, double torque, fs_unknown *u)
{
    const fs_point pull = plus(scaled(k->field.rate, k->tangent),
                               k->field.by_turn + torque * k->per_length, normal_to(k->tangent));
    u[0].gradient += dot(plus(scaled(-1, pull), k->length, k->field.by_start), h[0].normal);
    u[1].gradient += dot(plus(pull, k->length, k->field.by_end), h[1].normal);
    const double spring = tension_of(k) * k->per_length;
    u[0].row[0] += spring;
    u[0].row[1] -= spring * dot(h[0].normal, h[1].normal);
    u[1].row[0] += spring;
}

/* The energy near the present points, as a quadratic in their moves. */
static void model_energy(const stretch *s)
{
    for (size_t i = 0; i < s->count; i++) {
        const hold *h = s->holds + i;
        s->moves[i] = (fs_unknown){.row = {h->damping},
                                   .least = -h->room[0],
                                   .most = h->room[1],
                                   .is_at_bound = h->room[0] == 0 || h->room[1] == 0};
    }
    double before = 0;
    for (size_t i = 1; i < s->count; i++) {
        double after = 0;
        if (i + 1 < s->count) {
            orient_hold(s->now + i, s->laxity, s->holds + i);
            after = model_bend(s->now + i, s->holds[i].stiffness, s->moves + i - 1);
        }
        model_leg(s->now + i - 1, s->holds + i - 1, before - after, s->moves + i - 1);
        before = after;
    }
}

/* ---- A step that the walls and the masks allow ---- */

/* A point is tested where the host's position for it lies, which rounding may have shifted. */
static void propose(const stretch *s)
{
    fs_pentadiagonal_minimise(s->moves + s->first, s->end - s->first);
    const fs_frame frame = s->terrain->layers.frame;
    for (size_t i = 0; i < s->count; i++) {
        double *move = &s->moves[i].value;
        knot *k = s->trial + i;
        if (fabs(*move) <= LEAST_MOVE * s->holds[i].scale) {
            *move = 0;
            k->position = s->now[i].position;
            k->at = s->now[i].at;
        } else {
            k->position = fs_frame_position(&frame, plus(s->now[i].at, *move, s->holds[i].normal));
            k->at = fs_frame_on_map(&frame, k->position);
        }
    }
}

static bool can_drive(const stretch *s, const knot *from, const knot *to)
{
    const fs_point leg = plus(to->at, -1, from->at);
    return dot(leg, leg) >= SHORTEST_LEG * SHORTEST_LEG &&
           fs_path_allows_leg(s->terrain, from->at, to->at);
}

static bool moves_leg(const stretch *s, size_t i)
{
    return s->moves[i].value != 0 || s->moves[i + 1].value != 0;
}

/* Mark the ends that are to blame for each leg that is blocked. Returns whether there is none. */
static bool test_trial(const stretch *s, bool *is_to_blame)
{
    bool is_clear = true;
    memset(is_to_blame, 0, s->count * sizeof *is_to_blame);
    for (size_t i = 0; i + 1 < s->count; i++) {
        if (!moves_leg(s, i) || can_drive(s, s->trial + i, s->trial + i + 1))
            continue;
        is_clear = false;
        const double first = s->moves[i].value;
        const double second = s->moves[i + 1].value;
        if (first * second < 0) { /* Only one of them moves toward the wall. */
            is_to_blame[can_drive(s, s->trial + i, s->now + i + 1) ? i + 1 : i] = true;
        } else {
            is_to_blame[i] |= first != 0;
            is_to_blame[i + 1] |= second != 0;
        }
    }
    return is_clear;
}

/* A point that is blocked twice in a step waits for the next. */
static void take_room(hold *h, fs_unknown *move)
{
    double *room = &h->room[move->value > 0];
    const double third = fabs(move->value) / 3;
    *room = third < LEAST_ROOM ? 0 : third;
    if (move->value > 0)
        move->most = h->was_blocked ? 0 : *room;
    else
        move->least = h->was_blocked ? 0 : -*room;
    move->is_at_bound = true;
    h->is_restless |= h->was_blocked && *room > NOTABLE_MOVE * h->scale;
    h->was_blocked = true;
}

static bool find_step(const stretch *s)
{
    for (size_t tries = 0; tries < MOST_TRIES; tries++) {
        bool is_to_blame[WINDOW];
        propose(s);
        if (test_trial(s, is_to_blame))
            return true;
        for (size_t i = s->first; i < s->end; i++)
            if (is_to_blame[i])
                take_room(s->holds + i, s->moves + i);
    }
    return false;
}

/* ---- Descending ---- */

/* The damping follows the curvature of the field that the point's move met. */
static void adapt_hold(const stretch *s, size_t i, bool is_better)
{
    hold *h = s->holds + i;
    const double move = s->moves[i].value;
    const double rise = dot(plus(uphill_at(s->trial + i), -1, uphill_at(s->now + i)), h->normal);
    const double curvature = rise * move / (move * move + SHORTEST_LEG * SHORTEST_LEG);
    h->damping = larger(is_better ? h->damping / 4 : h->damping, curvature);

    const bool is_notable =
        fabs(move) > NOTABLE_MOVE * h->scale ||
        -move * s->moves[i].gradient > NOTABLE_GAIN * s->laxity * s->now[i].field.rate;
    h->is_restless |= is_notable;
    double *room = &h->room[move > 0];
    if (!is_better && is_notable)
        *room = fabs(move) / 2;
    else if (!h->was_blocked && fabs(move) == *room)
        *room *= 2;
}

/* A step that leaves very dear ground in one place must not pay for entering it in another. */
static bool is_trial_better(const stretch *s)
{
    for (size_t i = 0; i + 1 < s->count; i++)
        if (s->trial[i].field.rate > MOST_RATE_RISE * s->now[i].field.rate)
            return false;
    return energy_of(s, s->trial) <= energy_of(s, s->now);
}

static void take_step(const stretch *s)
{
    for (size_t i = s->first; i < s->end; i++)
        s->holds[i].was_blocked = s->holds[i].is_restless = false;
    model_energy(s);
    if (!find_step(s))
        return;
    for (size_t i = 0; i + 1 < s->count; i++)
        if (moves_leg(s, i))
            price_leg(s->terrain, s->trial + i);
        else
            s->trial[i] = s->now[i];
    const bool is_better = is_trial_better(s);
    for (size_t i = s->first; i < s->end; i++)
        adapt_hold(s, i, is_better);
    if (is_better)
        memcpy(s->now, s->trial, (s->count - 1) * sizeof *s->now);
}

/* The points from `first` up to `end`, with those that hold them. */
static stretch part_of(const stretch *s, size_t first, size_t end)
{
    const size_t start = first - fs_min(first, FS_BAND_HELD);
    return (stretch){.terrain = s->terrain,
                     .laxity = s->laxity,
                     .count = fs_min(end + FS_BAND_HELD, s->count) - start,
                     .first = first - start,
                     .end = end - start,
                     .now = s->now + start,
                     .trial = s->trial + start,
                     .holds = s->holds + start,
                     .moves = s->moves + start};
}

/* A run goes on across gaps that are too short to hold two stretches apart. */
static size_t last_of_run(const stretch *s, size_t first, size_t margin)
{
    size_t last = first;
    for (size_t i = first + 1; i < s->end && i <= last + 2 * margin + FS_BAND_HELD; i++)
        last = s->holds[i].is_restless ? i : last;
    return last;
}

/* Step each run of restless points, with a margin at each end. Returns whether there was any. */
static bool step_restless(const stretch *s)
{
    const size_t margin = (size_t)(1 / s->laxity);
    bool has_stepped = false;
    for (size_t i = s->first; i < s->end; i++) {
        if (!s->holds[i].is_restless)
            continue;
        const size_t last = last_of_run(s, i, margin);
        const stretch part =
            part_of(s, fs_max(i, s->first + margin) - margin, fs_min(last + 1 + margin, s->end));
        take_step(&part);
        has_stepped = true;
        i = last + margin;
    }
    return has_stepped;
}

static hold first_hold(const knot *k)
{
    const double room = k[-1].length + k->length;
    return (hold){.damping = sqrt(dot(uphill_at(k), uphill_at(k))) / SLOPE_WIDTH,
                  .room = {room, room},
                  .is_restless = true};
}

static void relax_window(const fs_terrain *terrain, const fs_path *path, size_t first, size_t end,
                         double laxity)
{
    knot knots[2][WINDOW];
    hold holds[WINDOW];
    fs_unknown moves[WINDOW];
    const size_t start = first - fs_min(first, FS_BAND_HELD);
    const stretch window = {terrain, laxity, path->count - start, 0, 0, knots[0], knots[1],
                            holds,   moves};
    const stretch s = part_of(&window, first - start, end - start);
    FS_ASSERT(s.count > 2 && s.first > 0 && s.end < s.count);
    double *points = path->points + 2 * start;
    for (size_t i = 0; i < s.count; i++) {
        s.now[i].position = fs_point_at(points + 2 * i);
        s.now[i].at = fs_frame_on_map(&terrain->layers.frame, s.now[i].position);
        if (i > 0 && s.now[i - 1].at.x == s.now[i].at.x && s.now[i - 1].at.y == s.now[i].at.y)
            return;
    }
    for (size_t i = 0; i + 1 < s.count; i++)
        price_leg(terrain, s.now + i);
    for (size_t i = 0; i < s.count; i++)
        holds[i] = i >= s.first && i < s.end ? first_hold(s.now + i) : (hold){0};
    for (size_t step = 0; step < MOST_STEPS && step_restless(&s);)
        step++;
    for (size_t i = s.first; i < s.end; i++)
        fs_point_write(s.now[i].position, points + 2 * i);
}

void fs_band_relax(const fs_terrain *terrain, const fs_path *path, size_t first, size_t end,
                   double laxity)
{
    const size_t most = WINDOW - 2 * FS_BAND_HELD;
    first = fs_max(first, 1);
    end = fs_min(end, path->count - 1);
    for (; first + most < end; first += most - OVERLAP)
        relax_window(terrain, path, first, first + most, laxity);
    if (first < end)
        relax_window(terrain, path, first, end, laxity);
}
