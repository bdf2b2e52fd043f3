/* What moves and paths cost, and how straight a path can be made. */
#include "base/status.h"
#include "terrain/clearance.h"
#include "terrain/line.h"
#include "planner/plan.h"

/* Two ways through cells of one learned lane seldom cost exactly the same. */
#define SMOOTHING_SLACK 1.01

enum {
    BEND_TRIES = 16, /* On each side of a line. */
    ADDED_POINTS = 4 /* A path gains two exact ends, each with a bend at most. */
};

static foresim_status check_priced(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_planner_check_kind(plan->planner, false));
    if (!fs_cost_plan_is_prepared(&plan->costs))
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan is not solved for its present map");
    return FORESIM_OK;
}

foresim_status foresim_plan_costs(const foresim_plan *plan, float *costs, size_t length)
{
    FS_TRY(check_priced(plan));
    const fs_move_graph *terrain = &plan->costs.field.terrain;
    FS_REQUIRE_BUFFER(costs, length, terrain->moves * fs_box_area(terrain->bounds));
    for (size_t move = 0; move < terrain->moves; move++)
        for (fs_cell cell = {0, 0}; cell.y < terrain->bounds.bottom; cell.y++)
            for (cell.x = 0; cell.x < terrain->bounds.right; cell.x++) {
                const size_t node = fs_node_of(terrain, cell);
                const double cost = fs_move_is_allowed(terrain, node, move)
                                        ? (double)fs_move_cost(terrain, node, move)
                                        : HUGE_VAL;
                *costs++ = (float)(cost * plan->layers.frame.resolution);
            }
    return FORESIM_OK;
}

static foresim_status check_path(const foresim_plan *plan, const double *points, size_t length)
{
    FS_TRY(check_priced(plan));
    FS_TRY(fs_check_points("points", points, length));
    if (length == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "points is empty, expected one or more");
    return FORESIM_OK;
}

/* Of the moves that follow a line, in cells. */
static fs_line_price measure(const foresim_plan *plan, const double *from, const double *to)
{
    const fs_cell ends[2] = {fs_plan_locate(plan, from), fs_plan_locate(plan, to)};
    if (fs_layers_is_wall(&plan->layers, ends[0]) || fs_layers_is_wall(&plan->layers, ends[1]))
        return (fs_line_price){HUGE_VAL, 1};
    return fs_line_measure(&plan->costs.field.terrain, ends[0], ends[1]);
}

/*
 * A leg between neighbours is a move, which the terrain has judged; so is a leg within one cell.
 * Only the radius is then left to check, and not even that on the way out from a start.
 */
static bool is_leg_clear(const fs_layers *layers, fs_point from, fs_point to, bool is_way_out)
{
    const fs_line line =
        fs_line_between(fs_cell_under(from, layers->bounds), fs_cell_under(to, layers->bounds));
    if (line.across > 1 || line.down > 1)
        return fs_line_is_clear(layers, from, to);
    return is_way_out || fs_keeps_radius(layers, from, to);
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
static fs_line_price measure_path(const foresim_plan *plan, const double *points, size_t count)
{
    const fs_layers *layers = &plan->layers;
    fs_line_price total = {measure(plan, points, points).cost, 0};
    double rate = 1;
    double unpriced = 0; /* A leg with no move takes the rate of the next, or else of the last. */
    bool is_way_out = true;
    for (const double *to = points + 2; to < points + 2 * count; to += 2) {
        const fs_point a = fs_plan_on_map(plan, to - 2);
        const fs_point b = fs_plan_on_map(plan, to);
        total.length += fs_distance(a, b);
        unpriced += fs_distance(a, b);
        if (isinf(total.cost))
            continue;
        const fs_line_price moves = measure(plan, to - 2, to);
        is_way_out = is_way_out && !fs_has_room(layers, a);
        if (isinf(moves.cost) ? to + 2 < points + 2 * count || !is_step_to_goal(layers, a, b)
                              : !is_leg_clear(layers, a, b, is_way_out)) {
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

foresim_status foresim_plan_path_cost(const foresim_plan *plan, const double *points, size_t length,
                                      double *cost, double *distance)
{
    FS_TRY(check_path(plan, points, length));
    FS_REQUIRE(cost);
    FS_REQUIRE(distance);
    const fs_line_price total = measure_path(plan, points, length / 2);
    *cost = total.cost * plan->layers.frame.resolution;
    *distance = total.length * plan->layers.frame.resolution;
    return isfinite(total.cost) ? FORESIM_OK : FORESIM_NO_ROUTE;
}

static bool can_skip(const foresim_plan *plan, const double *points, size_t steps)
{
    double cost = 0;
    for (size_t i = 0; i < steps; i++)
        cost += measure(plan, points + 2 * i, points + 2 * i + 2).cost;
    const double *end = points + 2 * steps;
    const double straight = measure(plan, points, end).cost;
    return isfinite(straight) && straight <= cost * SMOOTHING_SLACK &&
           fs_line_is_clear(&plan->layers, fs_plan_on_map(plan, points), fs_plan_on_map(plan, end));
}

/* By doubling and then halving, so that a long straight takes no quadratic time. */
static size_t furthest_skip(const foresim_plan *plan, const double *points, size_t steps)
{
    size_t good = 1;
    size_t bad = 2;
    for (; bad <= steps && can_skip(plan, points, bad); bad *= 2)
        good = bad;
    if (bad > steps && can_skip(plan, points, steps))
        return steps;
    for (bad = fs_min(bad, steps); bad > good + 1;) {
        const size_t middle = good + (bad - good) / 2;
        *(can_skip(plan, points, middle) ? &good : &bad) = middle;
    }
    return good;
}

/* Returns how many points are left. */
static size_t straighten(const foresim_plan *plan, double *points, size_t count)
{
    size_t kept = 1;
    for (size_t at = 0; at + 1 < count; kept++) {
        at += furthest_skip(plan, points + 2 * at, count - 1 - at);
        memmove(points + 2 * kept, points + 2 * at, 2 * sizeof *points);
    }
    return kept;
}

foresim_status foresim_plan_smooth(const foresim_plan *plan, double *points, size_t length,
                                   size_t *count)
{
    FS_TRY(check_path(plan, points, length));
    FS_REQUIRE(count);
    *count = length / 2;
    if (isinf(measure_path(plan, points, *count).cost))
        return FORESIM_NO_ROUTE;
    *count = straighten(plan, points, *count);
    return FORESIM_OK;
}

static void append(double *points, size_t *count, fs_point position)
{
    double *last = points + 2 * *count;
    if (*count > 0 && last[-2] == position.x && last[-1] == position.y)
        return;
    last[0] = position.x;
    last[1] = position.y;
    ++*count;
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

/* Extend a path to a position in the cell where it ends. Returns false, adding none, if too tight.
 */
static bool extend_in_cell(const foresim_plan *plan, double *points, size_t *count, fs_point to)
{
    const fs_layers *layers = &plan->layers;
    const fs_point a = fs_plan_on_map(plan, points + 2 * *count - 2);
    const fs_point b = fs_frame_on_map(&layers->frame, to);
    fs_point bend;
    if (!fs_keeps_radius(layers, a, b)) {
        if (!find_bend(layers, a, b, &bend))
            return false;
        append(points, count, fs_frame_position(&layers->frame, bend));
    }
    append(points, count, to);
    return true;
}

/* Returns the status of the whole path, given that of its cells. */
static foresim_status end_at_goal(const foresim_plan *plan, foresim_status status, double *points,
                                  size_t *count)
{
    const fs_layers *layers = &plan->layers;
    if (!plan->has_exact_goal)
        return status;
    if (status == FORESIM_OK)
        return extend_in_cell(plan, points, count, plan->exact_goal) ? FORESIM_OK
                                                                     : FORESIM_GOAL_BLOCKED;
    if (status != FORESIM_GOAL_BLOCKED ||
        !is_step_to_goal(layers, fs_plan_on_map(plan, points + 2 * *count - 2),
                         fs_frame_on_map(&layers->frame, plan->exact_goal)))
        return status;
    append(points, count, plan->exact_goal);
    return FORESIM_OK;
}

foresim_status foresim_plan_smooth_path(const foresim_plan *plan, double x, double y,
                                        double *points, size_t capacity, size_t *count)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_planner_check_kind(plan->planner, false));
    FS_REQUIRE(count);
    if (capacity > 0)
        FS_REQUIRE(points);
    size_t cells;
    const foresim_status status = foresim_plan_path(plan, x, y, NULL, 0, &cells);
    if (status < 0)
        return status;
    if (cells == 0 || !points) {
        *count = cells > 0 ? cells + ADDED_POINTS : 0;
        return status;
    }
    FS_TRY(fs_check_capacity("points", capacity, 2 * (cells + ADDED_POINTS)));

    /* The centres are written after room for the start and its bend, and then closed up. */
    const double *centres = points + ADDED_POINTS;
    foresim_plan_path(plan, x, y, points + ADDED_POINTS, 2 * cells, &cells);
    size_t written = 0;
    append(points, &written, (fs_point){x, y});
    const fs_point first = {centres[0], centres[1]};
    if (fs_has_room(&plan->layers, fs_plan_on_map(plan, points)) &&
        !extend_in_cell(plan, points, &written, first)) {
        *count = 0;
        return FORESIM_START_BLOCKED;
    }
    for (size_t i = 0; i < cells; i++)
        append(points, &written, (fs_point){centres[2 * i], centres[2 * i + 1]});
    const foresim_status reached = end_at_goal(plan, status, points, &written);
    *count = straighten(plan, points, written);
    return reached;
}
