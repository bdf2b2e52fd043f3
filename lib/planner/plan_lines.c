/* What moves and paths cost, and how straight a path can be made. */
#include "base/status.h"
#include "grid/line.h"
#include "planner/plan.h"

/* Two ways through cells of one learned lane seldom cost exactly the same. */
#define SMOOTHING_SLACK 1.01

#define ON_CENTRE 1e-6 /* In cells. */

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
    const fs_terrain *terrain = &plan->costs.field.terrain;
    FS_REQUIRE_BUFFER(costs, length, terrain->moves * fs_box_area(terrain->bounds));
    for (size_t move = 0; move < terrain->moves; move++)
        for (fs_cell cell = {0, 0}; cell.y < terrain->bounds.bottom; cell.y++)
            for (cell.x = 0; cell.x < terrain->bounds.right; cell.x++) {
                const size_t node = fs_terrain_node(terrain, cell);
                const double cost = fs_terrain_allows(terrain, node, move)
                                        ? (double)fs_terrain_cost(terrain, node, move)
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

/* A line is shorter than the moves that follow it, and costs what they do for each unit of length.
 */
static fs_line_price measure_path(const foresim_plan *plan, const double *points, size_t count)
{
    fs_line_price total = {measure(plan, points, points).cost, 0};
    for (const double *to = points + 2; to < points + 2 * count; to += 2) {
        const fs_line_price moves = measure(plan, to - 2, to);
        const fs_line line =
            fs_line_between(fs_plan_locate(plan, to - 2), fs_plan_locate(plan, to));
        const double length = sqrt((double)(line.across * line.across + line.down * line.down));
        total.length += length;
        total.cost +=
            isfinite(moves.cost) && length > 0 ? moves.cost / moves.length * length : moves.cost;
    }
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

static bool is_centre(fs_point on_map)
{
    return fabs(on_map.x - floor(on_map.x) - 0.5) + fabs(on_map.y - floor(on_map.y) - 0.5) <
           ON_CENTRE;
}

/* Lines are priced between centres, but a host's path often begins where its robot stands. */
static bool is_open_as_drawn(const foresim_plan *plan, const double *from, const double *to)
{
    const fs_point a = fs_frame_on_map(&plan->layers.frame, (fs_point){from[0], from[1]});
    const fs_point b = fs_frame_on_map(&plan->layers.frame, (fs_point){to[0], to[1]});
    return (is_centre(a) && is_centre(b)) || fs_line_is_open(&plan->costs.field.terrain, a, b);
}

static bool can_skip(const foresim_plan *plan, const double *points, size_t steps)
{
    double cost = 0;
    for (size_t i = 0; i < steps; i++)
        cost += measure(plan, points + 2 * i, points + 2 * i + 2).cost;
    return measure(plan, points, points + 2 * steps).cost <= cost * SMOOTHING_SLACK &&
           is_open_as_drawn(plan, points, points + 2 * steps);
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

foresim_status foresim_plan_smooth(const foresim_plan *plan, double *points, size_t length,
                                   size_t *count)
{
    FS_TRY(check_path(plan, points, length));
    FS_REQUIRE(count);
    const size_t given = length / 2;
    *count = given;
    if (isinf(measure_path(plan, points, given).cost))
        return FORESIM_NO_ROUTE;
    size_t kept = 1;
    for (size_t at = 0; at + 1 < given; kept++) {
        at += furthest_skip(plan, points + 2 * at, given - 1 - at);
        memmove(points + 2 * kept, points + 2 * at, 2 * sizeof *points);
    }
    *count = kept;
    return FORESIM_OK;
}
