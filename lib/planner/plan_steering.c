/* Steering units that stand anywhere in their cells, and not only at the centres. */
#include "base/status.h"
#include "terrain/clearance.h"
#include "terrain/line.h"
#include "planner/plan.h"

/* In cells. The vector to a nearer target is shortened, so that this step does not overshoot. */
#define LONGEST_STEP 0.5

enum {
    ESCAPE_RANGE = 128, /* How many cells away a unit under a wall looks for free ground. */
    TARGETS_A_MOVE = 8
};

typedef struct steering {
    foresim_status status;
    fs_point way; /* To the target, in cells. */
    float value;
} steering;

static fs_point way_to(fs_point at, fs_cell cell)
{
    return (fs_point){cell.x + 0.5 - at.x, cell.y + 0.5 - at.y};
}

static double cost_to_go(const fs_cost_plan *plan, fs_cell cell)
{
    return fs_cost_plan_cost_to_go(plan, fs_node_of(&plan->field.terrain, cell));
}

static bool is_in_band(const fs_cost_plan *plan, fs_cell cell)
{
    return plan->answer.labels[fs_node_of(&plan->field.terrain, cell)] & FS_ESCAPING;
}

/* Whether a unit in the cell can head straight for the centre of the next. */
static bool has_straight_way(const fs_cost_plan *plan, fs_point at, fs_cell cell, size_t move)
{
    const fs_layers *layers = plan->layers;
    const fs_move_graph *terrain = &plan->field.terrain;
    if (layers->radius == 0)
        return true;
    if (is_in_band(plan, cell))
        return !fs_has_room(layers, at);
    /* Between the centres of eight open neighbours, every point has room. */
    if (terrain->exits[fs_node_of(terrain, cell)] == UINT8_MAX &&
        fs_cost_plan_is_fresh(plan, cell))
        return true;
    return fs_keeps_radius(layers, at, fs_centre_of(fs_cell_after(cell, move))) ||
           !fs_has_room(layers, at);
}

typedef struct target {
    fs_point point;
    double cost; /* To go, from there. */
} target;

/* Improve `best` with the points in sight along the move that the plan makes from a cell. */
static void consider_move(const fs_cost_plan *plan, fs_point at, bool has_room, fs_cell cell,
                          target *best)
{
    const fs_move_graph *terrain = &plan->field.terrain;
    if (has_room) /* It must not be led to where it has none. */
        cell = fs_cell_of(
            terrain, fs_leave_band(terrain, plan->answer.labels, fs_node_of(terrain, cell)));
    const size_t move = fs_cost_plan_move(plan, cell);
    const fs_cell next = move == FORESIM_NO_MOVE || !has_room ? cell : fs_cell_after(cell, move);
    const double cost = cost_to_go(plan, cell);
    if (isinf(cost))
        return;
    for (int step = TARGETS_A_MOVE; step >= 0; step--) {
        const double share = (double)step / TARGETS_A_MOVE;
        const target t = {
            {cell.x + 0.5 + share * (next.x - cell.x), cell.y + 0.5 + share * (next.y - cell.y)},
            cost + share * (cost_to_go(plan, next) - cost)};
        if (t.cost < best->cost && (!has_room || fs_line_is_clear(plan->layers, at, t.point)))
            *best = t;
    }
}

/*
 * For a unit that would graze a wall on the way to its next cell, or whose cell has no route: the
 * point on a neighbouring route that is in sight and nearest to the goal. A target stays in sight
 * while the unit heads for it, so the unit never turns back.
 */
static target find_target(const fs_cost_plan *plan, fs_point at, fs_cell cell)
{
    const bool has_room = fs_has_room(plan->layers, at);
    target best = {at, HUGE_VAL};
    consider_move(plan, at, has_room, cell, &best);
    for (size_t move = 0; move < plan->layers->moves; move++)
        if (fs_cost_plan_allows(plan, cell, move))
            consider_move(plan, at, has_room, fs_cell_after(cell, move), &best);
    return best;
}

/* In a passage where no centre has room, a unit that has room keeps its offset from them. */
static fs_point way_out(const fs_cost_plan *plan, fs_point at, fs_cell cell, size_t move)
{
    const fs_layers *layers = plan->layers;
    const fs_cell next = fs_cell_after(cell, move);
    if (!fs_has_room(layers, at))
        return way_to(at, next);
    const fs_point way = {next.x - cell.x, next.y - cell.y};
    return fs_keeps_radius(layers, at, (fs_point){at.x + way.x, at.y + way.y}) ? way
                                                                               : (fs_point){0, 0};
}

static steering steer_by_costs(const fs_cost_plan *plan, foresim_status verdict, fs_point at,
                               fs_cell cell)
{
    const size_t move = fs_cost_plan_move(plan, cell);
    double cost = cost_to_go(plan, cell);
    steering s = {.status = verdict};
    const bool has_move = move != FORESIM_NO_MOVE;
    if (has_move && !fs_cost_plan_allows(plan, cell, move)) {
        s.status = FORESIM_IN_PROGRESS;
    } else if (has_move && isfinite(cost) && has_straight_way(plan, at, cell, move)) {
        s.way = way_to(at, fs_cell_after(cell, move));
    } else if (cost > 0) {
        const target t = find_target(plan, at, cell);
        s.way = isinf(t.cost) && has_move ? way_out(plan, at, cell, move)
                                          : (fs_point){t.point.x - at.x, t.point.y - at.y};
        cost = isinf(cost) ? t.cost + fs_distance(at, t.point) : cost;
        s.status = s.way.x == 0 && s.way.y == 0 ? FORESIM_START_BLOCKED : s.status;
    }
    if (isinf(cost)) {
        const foresim_status why = fs_cost_plan_explain(plan, cell);
        s.status = why < 0 ? FORESIM_NO_ROUTE : why;
    }
    s.value = (float)(0 - cost * plan->layers->frame.resolution);
    return s;
}

/* A network's move may be any, so a unit learns that it has no route only when it meets a wall. */
static steering steer_by_network(const fs_vin_plan *plan, fs_point at, fs_cell cell)
{
    const size_t move = fs_vin_plan_move(plan, cell);
    steering s = {.value = fs_vin_plan_value(plan, cell)};
    if (!plan->has_free_goal)
        s.status = plan->has_goal_on_map ? FORESIM_GOAL_BLOCKED : FORESIM_GOAL_OUTSIDE;
    else if (move != FORESIM_NO_MOVE && !fs_grid_allows(&plan->grid, cell, move))
        s.status = FORESIM_NO_ROUTE;
    else if (move != FORESIM_NO_MOVE)
        s.way = way_to(at, fs_cell_after(cell, move));
    return s;
}

static steering steer(const foresim_plan *plan, foresim_status verdict, fs_point at)
{
    const fs_cell cell = fs_cell_under(at, plan->layers.bounds);
    if (cell.x < 0)
        return (steering){.status = FORESIM_START_OUTSIDE, .value = -INFINITY};
    if (fs_layers_is_wall(&plan->layers, cell)) {
        const fs_cell outside = fs_nearest_free_cell(&plan->layers, at, ESCAPE_RANGE);
        return (steering){FORESIM_START_BLOCKED,
                          outside.x < 0 ? (fs_point){0, 0} : way_to(at, outside), -INFINITY};
    }
    return plan->planner->is_vin ? steer_by_network(&plan->vin, at, cell)
                                 : steer_by_costs(&plan->costs, verdict, at, cell);
}

static void write_direction(const fs_frame *frame, fs_point way, double *direction)
{
    const double distance = sqrt(way.x * way.x + way.y * way.y);
    const double length = distance > LONGEST_STEP ? distance : LONGEST_STEP;
    direction[0] = (frame->cosine * way.x - frame->sine * way.y) / length;
    direction[1] = (frame->sine * way.x + frame->cosine * way.y) / length;
}

foresim_status foresim_plan_sample(const foresim_plan *plan, const double *positions,
                                   size_t positions_length, double *directions,
                                   size_t directions_length, float *values, size_t values_length)
{
    const foresim_status readiness = fs_plan_check_answer(plan);
    if (readiness < 0)
        return readiness;
    FS_TRY(fs_check_points("positions", positions, positions_length));
    FS_REQUIRE_BUFFER(directions, directions_length, positions_length);
    if (values || values_length > 0)
        FS_REQUIRE_BUFFER(values, values_length, positions_length / 2);

    const foresim_status verdict = readiness != FORESIM_OK || plan->planner->is_vin
                                       ? readiness
                                       : fs_cost_plan_verdict(&plan->costs);
    foresim_status status = verdict;
    for (size_t agent = 0; agent < positions_length / 2; agent++) {
        const steering s = readiness == FORESIM_OK
                               ? steer(plan, verdict, fs_plan_on_map(plan, positions + 2 * agent))
                               : (steering){.value = -INFINITY};
        write_direction(&plan->layers.frame, s.way, directions + 2 * agent);
        if (values)
            values[agent] = s.value;
        status = status == FORESIM_OK ? s.status : status;
    }
    return status;
}
