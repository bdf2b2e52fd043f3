#include "terrain/path.h"

#include "terrain/clearance.h"

/* Two ways through cells of one learned lane seldom cost exactly the same. */
#define SMOOTHING_SLACK 1.01

enum {
    BEND_TRIES = 16 /* On each side of a line. */
};

static fs_point on_map(const fs_layers *layers, const double *point)
{
    return fs_frame_on_map(&layers->frame, fs_point_at(point));
}

/* Of the moves that follow a line, in cells. */
static fs_line_price measure(const fs_terrain *terrain, const double *from, const double *to)
{
    const fs_cell ends[2] = {fs_layers_locate(&terrain->layers, fs_point_at(from)),
                             fs_layers_locate(&terrain->layers, fs_point_at(to))};
    if (fs_layers_is_wall(&terrain->layers, ends[0]) ||
        fs_layers_is_wall(&terrain->layers, ends[1]))
        return (fs_line_price){HUGE_VAL, 1};
    return fs_line_measure(&terrain->graph, ends[0], ends[1]);
}

/*
 * A leg between neighbours is a move, which the graph has judged; so is a leg within one cell.
 * Only the radius is then left to check, and not even that while a start that is too near a wall
 * escapes.
 */
static bool is_leg_clear(const fs_layers *layers, fs_point from, fs_point to, bool is_escaping)
{
    const fs_line line =
        fs_line_between(fs_cell_under(from, layers->bounds), fs_cell_under(to, layers->bounds));
    if (line.across > 1 || line.down > 1)
        return fs_line_is_clear(layers, from, to);
    return is_escaping || fs_keeps_radius(layers, from, to);
}

/* A goal may have room for the body although the centre of its cell has none. */
static bool is_step_to_goal(const fs_layers *layers, fs_point from, fs_point goal)
{
    const fs_line line =
        fs_line_between(fs_cell_under(from, layers->bounds), fs_cell_under(goal, layers->bounds));
    return line.end.x >= 0 && line.across <= 1 && line.down <= 1 &&
           fs_line_is_clear(layers, from, goal);
}

/* Each leg costs, for a unit of its length, what the moves that follow it do. */
fs_line_price fs_path_measure(const fs_terrain *terrain, const double *points, size_t count)
{
    const fs_layers *layers = &terrain->layers;
    fs_line_price total = {measure(terrain, points, points).cost, 0};
    double rate = 1;
    double unpriced = 0; /* A leg with no move takes the rate of the next, or else of the last. */
    bool is_escaping = true;
    for (const double *to = points + 2; to < points + 2 * count; to += 2) {
        const fs_point a = on_map(layers, to - 2);
        const fs_point b = on_map(layers, to);
        total.length += fs_distance(a, b);
        unpriced += fs_distance(a, b);
        if (isinf(total.cost))
            continue;
        const fs_line_price moves = measure(terrain, to - 2, to);
        is_escaping = is_escaping && !fs_has_room(layers, a);
        if (isinf(moves.cost) ? to + 2 < points + 2 * count || !is_step_to_goal(layers, a, b)
                              : !is_leg_clear(layers, a, b, is_escaping)) {
            total.cost = HUGE_VAL;
        } else if (isfinite(moves.cost) && moves.length > 0) {
            rate = moves.cost / moves.length;
            total.cost += rate * unpriced;
            unpriced = 0;
        }
    }
    total.cost += rate * unpriced;
    return total;
}

static bool can_skip(const fs_terrain *terrain, const double *points, size_t steps)
{
    double cost = 0;
    for (size_t i = 0; i < steps; i++)
        cost += measure(terrain, points + 2 * i, points + 2 * i + 2).cost;
    const double *end = points + 2 * steps;
    const double straight = measure(terrain, points, end).cost;
    return isfinite(straight) && straight <= cost * SMOOTHING_SLACK &&
           fs_line_is_clear(&terrain->layers, on_map(&terrain->layers, points),
                            on_map(&terrain->layers, end));
}

/* By doubling and then halving, so that a long straight takes no quadratic time. */
static size_t furthest_skip(const fs_terrain *terrain, const double *points, size_t steps)
{
    size_t good = 1;
    size_t bad = 2;
    for (; bad <= steps && can_skip(terrain, points, bad); bad *= 2)
        good = bad;
    if (bad > steps && can_skip(terrain, points, steps))
        return steps;
    for (bad = fs_min(bad, steps); bad > good + 1;) {
        const size_t middle = good + (bad - good) / 2;
        *(can_skip(terrain, points, middle) ? &good : &bad) = middle;
    }
    return good;
}

size_t fs_path_straighten(const fs_terrain *terrain, double *points, size_t count)
{
    size_t kept = 1;
    for (size_t at = 0; at + 1 < count; kept++) {
        at += furthest_skip(terrain, points + 2 * at, count - 1 - at);
        memmove(points + 2 * kept, points + 2 * at, 2 * sizeof *points);
    }
    return kept;
}

void fs_path_append(fs_path *path, fs_point position)
{
    double *end = path->points + 2 * path->count;
    if (path->count > 0 && end[-2] == position.x && end[-1] == position.y)
        return;
    fs_point_write(position, end);
    path->count++;
}

/*
 * Two points of one cell may both have room for the body, while a wall's corner comes too near the
 * line between them. Find where to bend that line. Returns false if no bend helps.
 */
static bool find_bend(const fs_layers *layers, fs_point a, fs_point b, fs_point *bend)
{
    const fs_cell cell = fs_cell_under(a, layers->bounds);
    for (int32_t attempt = 2; attempt < 2 * BEND_TRIES + 2; attempt++) {
        const int32_t step = attempt % 2 ? -attempt / 2 : attempt / 2;
        const double share = 0.5 * step / BEND_TRIES;
        *bend = (fs_point){(a.x + b.x) / 2 + share * (b.y - a.y),
                           (a.y + b.y) / 2 - share * (b.x - a.x)};
        if (fs_same_cell(fs_cell_under(*bend, layers->bounds), cell) &&
            fs_keeps_radius(layers, a, *bend) && fs_keeps_radius(layers, *bend, b))
            return true;
    }
    return false;
}

static fs_point end_of(const fs_layers *layers, const fs_path *path)
{
    FS_ASSERT(path->count > 0);
    return on_map(layers, path->points + 2 * path->count - 2);
}

bool fs_path_extend_in_cell(const fs_layers *layers, fs_path *path, fs_point position)
{
    const fs_point to = fs_frame_on_map(&layers->frame, position);
    fs_point bend;
    if (!fs_keeps_radius(layers, end_of(layers, path), to)) {
        if (!find_bend(layers, end_of(layers, path), to, &bend))
            return false;
        fs_path_append(path, fs_frame_position(&layers->frame, bend));
    }
    fs_path_append(path, position);
    return true;
}

bool fs_path_step_to(const fs_layers *layers, fs_path *path, fs_point position)
{
    if (!is_step_to_goal(layers, end_of(layers, path), fs_frame_on_map(&layers->frame, position)))
        return false;
    fs_path_append(path, position);
    return true;
}
