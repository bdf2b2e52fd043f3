#include "sim/robot/shortest.h"

#include "sim/robot/rules.h"
#include "sim/robot/sight.h"

#define LATTICE_STEP 0.04 /* Metres; wider for a target that the lattice could not span. */
#define SLACK 1e-6        /* Metres, so that rounding does not block a leg that only grazes. */

/* The bends of a corner are 30 degrees apart, on a polygon that just holds its arc. */
#define COS_15 0.9659258262890683
#define SIN_15 0.25881904510252074
#define ROOT_HALF 0.7071067811865476

/* A leg that is taut leaves a bend within 15 degrees of the tangent. This sine allows a bit more.
 */
#define MOST_SKEW 0.35

enum {
    BENDS_PER_CORNER = 3,
    BENDS_PER_OBSTACLE = 4 * BENDS_PER_CORNER,
    LATTICE_SIDE = 128,
    BISECTIONS = 7
};

struct fs_bend {
    fs_xy place;
    fs_xy normal;    /* Away from its corner; (0, 0) for the start. */
    double driven;   /* By the best way yet found. */
    double estimate; /* The least that can be left to drive. */
};

/* A search for one target. */
typedef struct attempt {
    fs_drive_search *search;
    const fs_drive_query *query;
    const fs_item *target;
    fs_eye eye;
    size_t open_count; /* The bends that are not yet settled come first. */
    size_t rim_count;
    size_t suspect; /* The obstacle that blocked the last leg. */
    double best;
} attempt;

void fs_drive_search_lay_out(fs_drive_search *search, fs_arena *arena, size_t most_obstacles,
                             size_t most_items)
{
    FS_TAKE(arena, search->bends, most_obstacles + 1, BENDS_PER_OBSTACLE);
    FS_TAKE(arena, search->near.items, most_obstacles, 1);
    FS_TAKE(arena, search->succeeds, LATTICE_SIDE, LATTICE_SIDE);
    FS_TAKE(arena, search->rim, LATTICE_SIDE, LATTICE_SIDE);
    FS_TAKE(arena, search->gaps, most_items, 1);
}

static bool spend(attempt *a, size_t effort)
{
    a->search->effort_left -= (int64_t)effort;
    return a->search->effort_left > 0;
}

static double least_left(const fs_drive_query *query, const fs_item *target, fs_xy place)
{
    const double left = fs_xy_length(fs_item_gap(target, place)) - query->reach;
    return left > 0 ? left : 0;
}

static bool sees_target(attempt *a, fs_xy place)
{
    fs_xy offset;
    a->eye.place = place;
    return spend(a, a->eye.room->contents.wall_count + a->eye.room->furniture.count) &&
           fs_eye_find(&a->eye, a->target, a->query->reach, &offset);
}

static bool succeeds_at(attempt *a, fs_xy place)
{
    return least_left(a->query, a->target, place) == 0 && spend(a, a->search->near.count) &&
           fs_obstacles_admit(a->search->near, place, a->query->radius) && sees_target(a, place);
}

/* List the lattice's points that succeed and have a neighbour that does not. */
static void find_rim(attempt *a)
{
    fs_drive_search *search = a->search;
    const fs_xy centre = a->target->centre;
    const fs_xy half = {a->target->half.x + a->query->reach, a->target->half.y + a->query->reach};
    const double radius = a->query->radius;
    fs_obstacles_gather(a->query->plan->obstacles, centre,
                        (fs_xy){half.x + radius, half.y + radius}, &search->near);

    /* The outermost points are out of reach, and fail. */
    const size_t rows = fs_min((size_t)(2 * half.x / LATTICE_STEP) + 3, LATTICE_SIDE);
    const size_t columns = fs_min((size_t)(2 * half.y / LATTICE_STEP) + 3, LATTICE_SIDE);
    const fs_xy step = {2 * half.x / (double)(rows - 2), 2 * half.y / (double)(columns - 2)};
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            const fs_xy place = {centre.x - half.x + ((double)row - 0.5) * step.x,
                                 centre.y - half.y + ((double)column - 0.5) * step.y};
            search->rim[row * columns + column] = place;
            search->succeeds[row * columns + column] = succeeds_at(a, place);
        }
    }
    for (size_t i = columns; i < (rows - 1) * columns; i++) {
        const bool *here = search->succeeds + i;
        if (*here && !(here[-1] && here[1] && *(here - columns) && here[columns]))
            search->rim[a->rim_count++] = search->rim[i];
    }
}

static void add_bend(attempt *a, fs_xy place, fs_xy normal, double driven)
{
    const double estimate = least_left(a->query, a->target, place);
    if (fs_xy_length(fs_xy_between(a->query->start, place)) + estimate < a->best)
        a->search->bends[a->open_count++] = (fs_bend){place, normal, driven, estimate};
}

static void list_bends(attempt *a)
{
    static const fs_xy normals[BENDS_PER_CORNER] = {
        {COS_15, SIN_15}, {ROOT_HALF, ROOT_HALF}, {SIN_15, COS_15}};
    const fs_obstacles obstacles = a->query->plan->obstacles;
    const double distance = a->query->radius / COS_15;
    add_bend(a, a->query->start, (fs_xy){0, 0}, 0);
    for (const fs_obstacle *o = obstacles.items; o < obstacles.items + obstacles.count; o++) {
        for (size_t i = 0; i < BENDS_PER_OBSTACLE; i++) {
            const fs_xy signs = fs_corner_signs(i / BENDS_PER_CORNER);
            const fs_xy outward = normals[i % BENDS_PER_CORNER];
            const fs_xy corner =
                fs_xy_out_of(o->axis, (fs_xy){signs.x * o->half.x, signs.y * o->half.y});
            const fs_xy normal =
                fs_xy_out_of(o->axis, (fs_xy){signs.x * outward.x, signs.y * outward.y});
            add_bend(a, fs_xy_along(fs_xy_along(o->centre, corner, 1), normal, distance), normal,
                     HUGE_VAL);
        }
    }
    spend(a, obstacles.count * BENDS_PER_OBSTACLE);
}

static bool is_taut(const fs_bend *bend, fs_xy leg)
{
    const double outward = fs_xy_dot(bend->normal, leg);
    return outward * outward <= MOST_SKEW * MOST_SKEW * fs_xy_dot(leg, leg);
}

static bool is_clear(attempt *a, fs_xy from, fs_xy leg, double length)
{
    const fs_obstacles obstacles = a->query->plan->obstacles;
    if (length < SLACK)
        return true;
    const fs_xy direction = {leg.x / length, leg.y / length};
    return spend(a, obstacles.count) && !fs_obstacles_block(obstacles, from, direction, length,
                                                            a->query->radius - SLACK, &a->suspect);
}

/* A leg that ends where the target is seen may have come in sight of it up to `early` before. */
static void try_last_leg(attempt *a, const fs_bend *from, fs_xy to, double early)
{
    const fs_xy leg = fs_xy_between(from->place, to);
    if (!is_taut(from, leg))
        return;
    double length = fs_xy_length(leg);
    double too_short = fmax(length - early, from->estimate);
    if (from->driven + too_short >= a->best || !is_clear(a, from->place, leg, length))
        return;
    const double whole = length;
    for (int i = 0; i < BISECTIONS && whole > 0 && from->driven + too_short < a->best; i++) {
        const double middle = (too_short + length) / 2;
        if (sees_target(a, fs_xy_along(from->place, leg, middle / whole)))
            length = middle;
        else
            too_short = middle;
    }
    a->best = fmin(a->best, from->driven + length);
}

static void try_to_finish(attempt *a, const fs_bend *from)
{
    /* Straight toward the target is best, if that succeeds. */
    const fs_xy gap = fs_item_gap(a->target, from->place);
    const double length = from->estimate > 0 ? from->estimate + SLACK : 0;
    const double share = length / (from->estimate + a->query->reach);
    const fs_xy leg = {-share * gap.x, -share * gap.y};
    if (is_clear(a, from->place, leg, length) && sees_target(a, fs_xy_along(from->place, leg, 1))) {
        a->best = fmin(a->best, from->driven + length);
        return;
    }
    for (size_t i = 0; i < a->rim_count; i++)
        try_last_leg(a, from, a->search->rim[i], 2 * LATTICE_STEP);
}

/* Relax the legs from a settled bend. Returns the open bend that promises most. */
static size_t relax(attempt *a, const fs_bend *from)
{
    size_t next = 0;
    double least = HUGE_VAL;
    for (size_t i = 0; i < a->open_count; i++) {
        fs_bend *to = &a->search->bends[i];
        const fs_xy leg = fs_xy_between(from->place, to->place);
        if (is_taut(from, leg) && is_taut(to, leg)) {
            const double length = fs_xy_length(leg);
            const double driven = from->driven + length;
            if (to->estimate == 0 && sees_target(a, to->place))
                try_last_leg(a, from, to->place, length);
            if (driven < to->driven && driven + to->estimate < a->best &&
                is_clear(a, from->place, leg, length))
                to->driven = driven;
        }
        if (to->driven + to->estimate < least) {
            least = to->driven + to->estimate;
            next = i;
        }
    }
    return next;
}

/* The lesser of `best` and the shortest drive to this target. */
static double improve(fs_drive_search *search, const fs_drive_query *query, const fs_item *target,
                      double best)
{
    attempt a = {.search = search, .query = query, .target = target, .best = best};
    a.eye.room = query->plan->room;
    find_rim(&a);
    list_bends(&a);
    size_t next = 0;
    while (a.open_count > 0 && spend(&a, a.open_count + a.rim_count)) {
        const fs_bend from = search->bends[next];
        if (from.driven + from.estimate >= a.best)
            break;
        search->bends[next] = search->bends[--a.open_count];
        try_to_finish(&a, &from);
        if (a.rim_count == 0 || (query->any && a.best < best))
            break;
        next = relax(&a, &from);
    }
    return a.best;
}

double fs_shortest_drive(fs_drive_search *search, const fs_drive_query *query)
{
    const fs_floor_plan *plan = query->plan;
    search->effort_left -= (int64_t)(plan->obstacles.count + plan->item_count);
    if (plan->item_count == 0 || !fs_obstacles_admit(plan->obstacles, query->start, query->radius))
        return HUGE_VAL;
    for (size_t i = 0; i < plan->item_count; i++)
        search->gaps[i] = plan->items[i].class_index == query->target
                              ? least_left(query, &plan->items[i], query->start)
                              : HUGE_VAL;

    /* The nearest target first, since its drive rules out most of the others. */
    double best = FS_LONGEST_DRIVE;
    while (search->effort_left > 0) {
        size_t nearest = 0;
        for (size_t i = 1; i < plan->item_count; i++)
            nearest = search->gaps[i] < search->gaps[nearest] ? i : nearest;
        if (search->gaps[nearest] >= best || (query->any && best < FS_LONGEST_DRIVE))
            return best < FS_LONGEST_DRIVE ? best : HUGE_VAL;
        search->gaps[nearest] = HUGE_VAL;
        search->effort_left -= (int64_t)plan->item_count;
        best = improve(search, query, &plan->items[nearest], best);
    }
    return HUGE_VAL;
}
