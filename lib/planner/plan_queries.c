/* Reading a plan of either kind. */
#include "base/status.h"
#include "planner/plan.h"

static foresim_status check_solved(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    if (plan->planner->is_vin && !plan->vin.solved)
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan is not solved for its present map and goals");
    if (!plan->planner->is_vin && !plan->costs.answer.labels)
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan is not solved yet");
    return FORESIM_OK;
}

/* A host on a budget asks for its way from the first frame on. */
static bool is_in_first_solve(const foresim_plan *plan)
{
    return plan && !plan->planner->is_vin && !plan->costs.answer.labels &&
           plan->costs.phase != FS_IDLE;
}

foresim_status foresim_plan_goal_status(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_planner_check_kind(plan->planner, false));
    return plan->costs.is_answered ? plan->costs.answer.verdict : FORESIM_IN_PROGRESS;
}

static size_t move_at(const foresim_plan *plan, fs_cell cell)
{
    return plan->planner->is_vin ? fs_vin_plan_move(&plan->vin, cell)
                                 : fs_cost_plan_move(&plan->costs, cell);
}

static float value_at(const foresim_plan *plan, fs_cell cell)
{
    if (plan->planner->is_vin)
        return fs_vin_plan_value(&plan->vin, cell);
    const size_t node = fs_terrain_node(&plan->costs.field.terrain, cell);
    return (float)(0 - fs_cost_plan_cost_to_go(&plan->costs, node) * plan->layers.frame.resolution);
}

foresim_status foresim_plan_path(const foresim_plan *plan, double x, double y, double *points,
                                 size_t capacity, size_t *count)
{
    const bool waits = is_in_first_solve(plan);
    FS_TRY(waits ? FORESIM_OK : check_solved(plan));
    FS_REQUIRE(count);
    if (capacity > 0)
        FS_REQUIRE(points);
    const double start[2] = {x, y};
    FS_TRY(fs_check_points("the start", start, 2));

    fs_cell cell = fs_plan_locate(plan, start);
    size_t cells = 0;
    foresim_status status = cell.x < 0 ? FORESIM_START_OUTSIDE : FORESIM_IN_PROGRESS;
    if (cell.x >= 0 && !waits)
        status = plan->planner->is_vin ? fs_vin_plan_walk(&plan->vin, cell, &cells)
                                       : fs_cost_plan_walk(&plan->costs, cell, &cells);
    if (status < 0)
        return status;
    if (points)
        FS_TRY(fs_check_capacity("points", capacity, 2 * cells));
    for (size_t i = 0; points && i < cells; i++) {
        cell = i > 0 ? fs_cell_after(cell, move_at(plan, cell)) : cell;
        fs_plan_write_centre(plan, cell, points + 2 * i);
    }
    *count = cells;
    return status;
}

foresim_status foresim_plan_values(const foresim_plan *plan, float *values, size_t length)
{
    FS_TRY(check_solved(plan));
    const fs_box bounds = plan->layers.bounds;
    FS_REQUIRE_BUFFER(values, length, fs_box_area(bounds));
    if (!plan->planner->is_vin) {
        fs_cost_plan_values(&plan->costs, values);
        return FORESIM_OK;
    }
    for (fs_cell cell = {0, 0}; cell.y < bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < bounds.right; cell.x++)
            *values++ = fs_vin_plan_value(&plan->vin, cell);
    return FORESIM_OK;
}

foresim_status foresim_plan_moves(const foresim_plan *plan, uint8_t *moves, size_t length)
{
    FS_TRY(check_solved(plan));
    const fs_box bounds = plan->layers.bounds;
    FS_REQUIRE_BUFFER(moves, length, fs_box_area(bounds));
    if (plan->planner->is_vin) {
        memcpy(moves, plan->vin.moves, length);
        return FORESIM_OK;
    }
    for (fs_cell cell = {0, 0}; cell.y < bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < bounds.right; cell.x++)
            *moves++ = (uint8_t)fs_cost_plan_move(&plan->costs, cell);
    return FORESIM_OK;
}

foresim_status foresim_plan_logits(const foresim_plan *plan, float *logits, size_t length)
{
    FS_TRY(check_solved(plan));
    FS_REQUIRE_BUFFER(logits, length, plan->layers.moves * fs_box_area(plan->layers.bounds));
    if (plan->planner->is_vin) {
        fs_vin_plan_logits(&plan->vin, logits);
        return FORESIM_OK;
    }
    if (!fs_cost_plan_is_current(&plan->costs))
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan is not solved for its present map and goals");
    fs_cost_plan_logits(&plan->costs, logits);
    return FORESIM_OK;
}

/* From anywhere in a cell, the line to the next one's centre stays within what the move clears. */
static void steer(const foresim_plan *plan, const double *position, fs_cell cell, double *direction)
{
    const size_t move = move_at(plan, cell);
    if (move == FORESIM_NO_MOVE || !fs_layers_clears_walls(&plan->layers, cell, move))
        return;
    const fs_point next = fs_frame_centre(&plan->layers.frame, fs_cell_after(cell, move));
    const fs_point way = {next.x - position[0], next.y - position[1]};
    const double length = sqrt(way.x * way.x + way.y * way.y);
    direction[0] = length > 0 ? way.x / length : 0;
    direction[1] = length > 0 ? way.y / length : 0;
}

foresim_status foresim_plan_sample(const foresim_plan *plan, const double *positions,
                                   size_t positions_length, double *directions,
                                   size_t directions_length, float *values, size_t values_length)
{
    const bool waits = is_in_first_solve(plan);
    FS_TRY(waits ? FORESIM_OK : check_solved(plan));
    FS_TRY(fs_check_points("positions", positions, positions_length));
    FS_REQUIRE_BUFFER(directions, directions_length, positions_length);
    if (values || values_length > 0)
        FS_REQUIRE_BUFFER(values, values_length, positions_length / 2);
    for (size_t agent = 0; agent < positions_length / 2; agent++) {
        const double position[2] = {positions[2 * agent], positions[2 * agent + 1]};
        const fs_cell cell = waits ? (fs_cell){-1, -1} : fs_plan_locate(plan, position);
        directions[2 * agent] = directions[2 * agent + 1] = 0;
        if (values)
            values[agent] = cell.x >= 0 ? value_at(plan, cell) : -INFINITY;
        if (cell.x >= 0)
            steer(plan, position, cell, directions + 2 * agent);
    }
    return waits ? FORESIM_IN_PROGRESS : FORESIM_OK;
}
