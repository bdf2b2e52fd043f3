#include "poses/shortcuts.h"

#define LEAST_GAIN 1e-4  /* In strides. */
#define LEAST_SHARE 0.05 /* Of a stretch, that a cut may leave. */
#define MOST_NUDGE 1.0   /* In strides, and in radians. */
#define NUDGE_OCTAVES 6.0
#define SPAN_OCTAVES 5.0

/* No controller could follow less, and far from the origin rounding would bend it. */
#define LEAST_LENGTH 0.04 /* In cells. */
#define LEAST_TURN 3e-3

enum {
    LEAST_PASSES = 5,
    MOST_PASSES = 100,
    TRIES = 1000 /* A short route gets about this many. */
};

/* From some way into the stretch at the cursor, to some way into `last`. */
typedef struct span {
    fs_stretch head, tail; /* What is left of those two. Either may have no motion. */
    size_t last;
    fs_motion before, after;
    double cost; /* Of all from the cursor to `last`, with the joints on either side. */
    fs_target end;
    size_t via; /* The stretch within it that ends at a via point, or SIZE_MAX. */
} span;

void fs_shortcuts_begin(fs_shortcuts *work)
{
    const size_t count = work->route->capacity - work->route->first;
    work->random = fs_random_stream(0, 0);
    work->passed = 0;
    work->passes_left = count == 0 ? 0 : fs_min(LEAST_PASSES + TRIES / count, MOST_PASSES);
}

static double draw_octaves(fs_shortcuts *work, double octaves)
{
    return exp2(fs_random_between(&work->random, 0, octaves));
}

/* A cut falls at a stretch's end as often as within it, so that no slivers pile up. */
static double draw_share(fs_shortcuts *work)
{
    const double share = fs_random_between(&work->random, -1, 1 - LEAST_SHARE);
    return share < LEAST_SHARE ? 0 : share;
}

static fs_stretch part_of(const fs_stretch *whole, double begin, double end)
{
    return (fs_stretch){fs_se2_after(&whole->from, fs_motion_part(whole->motion, begin)),
                        fs_motion_part(whole->motion, end - begin), whole->cost * (end - begin),
                        whole->gap, whole->ends_at_via && end == 1};
}

static span draw_span(fs_shortcuts *work)
{
    const fs_pose_route *route = work->route;
    const fs_stretch *list = route->stretches;
    const size_t end =
        fs_min(route->first + 1 + (size_t)draw_octaves(work, SPAN_OCTAVES), route->capacity);
    span s = {.via = SIZE_MAX};
    if (work->passed > 0)
        s.before = list[work->passed - 1].motion;
    fs_motion previous = s.before;
    for (s.last = route->first;; s.last++) {
        const fs_stretch *stretch = list + s.last;
        s.cost += fs_vehicle_joint_cost(work->vehicle, previous, stretch->motion) + stretch->cost;
        previous = stretch->motion;
        if (s.last + 1 == end || (stretch->ends_at_via && s.via != SIZE_MAX))
            break;
        s.via = stretch->ends_at_via ? s.last : s.via;
    }
    const bool is_at_goal = s.last + 1 == route->capacity;
    if (!is_at_goal)
        s.after = list[s.last + 1].motion;
    s.cost += fs_vehicle_joint_cost(work->vehicle, previous, s.after);

    const double kept = s.last == route->first ? 0 : draw_share(work);
    s.head = part_of(list + route->first, 0, draw_share(work));
    s.tail = part_of(list + s.last, 1 - kept, 1);
    s.end = (fs_target){s.tail.from, work->goal_has_heading || !is_at_goal || kept > 0};
    return s;
}

/* A pose near the middle of the span. A via point keeps its place, and only turns. */
static fs_target draw_waypoint(fs_shortcuts *work, const span *s)
{
    const bool is_via = s->via != SIZE_MAX;
    const fs_stretch *list = work->route->stretches;
    const fs_se2 *near = &list[is_via ? s->via + 1 : (work->route->first + s->last + 1) / 2].from;
    const double nudge = MOST_NUDGE / draw_octaves(work, NUDGE_OCTAVES);
    const double reach = is_via ? 0 : nudge * work->vehicle->stride;
    fs_point at = near->at;
    at.x += fs_random_between(&work->random, -reach, reach);
    at.y += fs_random_between(&work->random, -reach, reach);
    return (fs_target){
        fs_se2_at(at, near->heading + fs_random_between(&work->random, -nudge, nudge)), true};
}

/* Mostly the cheapest. A dearer one may pass an obstacle that the cheapest strikes. */
static const fs_manoeuvre *draw_manoeuvre(fs_shortcuts *work, const fs_manoeuvres *found)
{
    const bool is_any = fs_random_chance(&work->random, 0.2);
    return found->list + (is_any ? fs_random_below(&work->random, found->count) : 0);
}

static void add_stretch(fs_draft_path *path, const fs_vehicle *vehicle, const fs_stretch *stretch)
{
    if (fs_motion_is_none(stretch->motion))
        return;
    path->cost += fs_vehicle_joint_cost(vehicle, path->last, stretch->motion) + stretch->cost;
    path->last = stretch->motion;
    path->end = fs_se2_after(&stretch->from, stretch->motion);
    path->stretches[path->count++] = *stretch;
}

/* Drive from the span's head to its tail. Returns whether the whole costs less than `most`. */
static bool bridge(fs_shortcuts *work, const span *s, fs_draft_path *path, double most)
{
    fs_vehicle *vehicle = work->vehicle;
    const fs_motion after = fs_motion_is_none(s->tail.motion) ? s->after : s->tail.motion;
    if (s->via == SIZE_MAX && fs_random_chance(&work->random, 0.5)) {
        const fs_manoeuvres direct =
            fs_manoeuvres_between(vehicle, path->last, &path->end, &s->end, after);
        return direct.count > 0 &&
               fs_draft_path_extend(path, vehicle, draw_manoeuvre(work, &direct), most);
    }
    const fs_target waypoint = draw_waypoint(work, s);
    const fs_motion none = {0, 0};
    const fs_manoeuvres to =
        fs_manoeuvres_between(vehicle, path->last, &path->end, &waypoint, none);
    const fs_manoeuvres on = fs_manoeuvres_between(vehicle, none, &waypoint.pose, &s->end, after);
    if (to.count == 0 || on.count == 0 || to.list[0].count == 0 ||
        !fs_draft_path_extend(path, vehicle, to.list, most - on.list[0].cost))
        return false;
    path->stretches[path->count - 1].ends_at_via = s->via != SIZE_MAX;
    return fs_draft_path_extend(path, vehicle, on.list, most);
}

static bool has_sliver(const fs_draft_path *path)
{
    bool has = false;
    for (size_t i = 0; i < path->count; i++) {
        const fs_motion motion = path->stretches[i].motion;
        has |= fabs(motion.length) < LEAST_LENGTH && fabs(motion.turn) < LEAST_TURN;
    }
    return has;
}

/* A cut stretch was given its share of the cost, but the dear cell or the wall may lie in it. */
static void price_again(fs_vehicle *vehicle, fs_draft_path *path, fs_stretch *cut)
{
    const fs_se2 to = fs_se2_after(&cut->from, cut->motion);
    const fs_stretch priced = fs_vehicle_drive(vehicle, &cut->from, cut->motion, &to, HUGE_VAL);
    path->cost += priced.cost - cut->cost;
    cut->cost = priced.cost;
    cut->gap = priced.gap;
}

static void try_shortcut(fs_shortcuts *work)
{
    fs_vehicle *vehicle = work->vehicle;
    fs_pose_route *route = work->route;
    const span s = draw_span(work);
    const double most = s.cost - LEAST_GAIN * vehicle->stride * fs_vehicle_unit_cost(vehicle);
    fs_draft_path path = {work->draft, 0, work->draft_capacity - 1, s.head.from, s.before, 0};
    add_stretch(&path, vehicle, &s.head);
    const double least_rate = vehicle->sweep.terrain->rates.whole.least;
    const double straight = least_rate * fs_distance(path.end.at, s.end.pose.at);
    if (path.cost + straight + s.tail.cost >= most || !bridge(work, &s, &path, most - s.tail.cost))
        return;
    add_stretch(&path, vehicle, &s.tail);
    if (path.count == 0 || path.count > s.last + 1 - work->passed || has_sliver(&path))
        return;
    if (!fs_motion_is_none(s.head.motion))
        price_again(vehicle, &path, path.stretches);
    if (!fs_motion_is_none(s.tail.motion))
        price_again(vehicle, &path, path.stretches + path.count - 1);
    if (path.cost + fs_vehicle_joint_cost(vehicle, path.last, s.after) >= most)
        return;
    path.stretches[path.count - 1].ends_at_via |= s.tail.ends_at_via;
    route->first = s.last + 1 - path.count;
    memcpy(route->stretches + route->first, path.stretches, path.count * sizeof *path.stretches);
}

/* Returns whether the stretch at the cursor has been joined to the one before it. */
static bool pass_stretch(fs_shortcuts *work)
{
    fs_pose_route *route = work->route;
    const fs_stretch next = route->stretches[route->first++];
    if (work->passed > 0) {
        fs_stretch *last = route->stretches + work->passed - 1;
        const fs_stretch both = {
            last->from,
            {last->motion.length + next.motion.length, last->motion.turn + next.motion.turn},
            last->cost + next.cost,
            next.gap,
            next.ends_at_via};
        if (fs_motion_continues(last->motion, next.motion) && !last->ends_at_via &&
            last->gap == next.gap && fs_vehicle_pieces(work->vehicle, both.motion) == 1 &&
            fs_vehicle_obeys_masks(work->vehicle, &both)) {
            *last = both;
            return true;
        }
    }
    route->stretches[work->passed++] = next;
    return false;
}

bool fs_shortcuts_step(fs_shortcuts *work)
{
    fs_pose_route *route = work->route;
    if (work->passes_left == 0)
        return true;
    try_shortcut(work);
    while (pass_stretch(work) && route->first < route->capacity)
        continue;
    if (route->first < route->capacity)
        return false;
    route->first -= work->passed;
    memmove(route->stretches + route->first, route->stretches,
            work->passed * sizeof *route->stretches);
    work->passed = 0;
    return --work->passes_left == 0;
}
