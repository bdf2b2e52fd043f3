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
foresim_status fs_plan_check_answer(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    if (!plan->planner->is_vin && !plan->costs.answer.labels && plan->costs.phase != FS_IDLE)
        return FORESIM_IN_PROGRESS;
    return check_solved(plan);
}

foresim_status foresim_plan_goal_status(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_planner_check_kind(plan->planner, false));
    if (!plan->costs.answer.labels)
        return FORESIM_IN_PROGRESS;
    FS_TRY(fs_cost_plan_verdict(&plan->costs));
    return fs_cost_plan_is_current(&plan->costs) ? FORESIM_OK : FORESIM_IN_PROGRESS;
}

static size_t move_at(const foresim_plan *plan, fs_cell cell)
{
    return plan->planner->is_vin ? fs_vin_plan_move(&plan->vin, cell)
                                 : fs_cost_plan_move(&plan->costs, cell);
}

foresim_status foresim_plan_path(const foresim_plan *plan, double x, double y, double *points,
                                 size_t capacity, size_t *count)
{
    const foresim_status readiness = fs_plan_check_answer(plan);
    if (readiness < 0)
        return readiness;
    FS_REQUIRE(count);
    if (capacity > 0)
        FS_REQUIRE(points);
    const double start[2] = {x, y};
    FS_TRY(fs_check_points("the start", start, 2));

    fs_cell cell = fs_plan_locate(plan, start);
    size_t cells = 0;
    foresim_status status = cell.x < 0 ? FORESIM_START_OUTSIDE : FORESIM_IN_PROGRESS;
    if (cell.x >= 0 && readiness == FORESIM_OK)
        status = plan->planner->is_vin
                     ? fs_vin_plan_walk(&plan->vin, cell, &cells)
                     : fs_cost_plan_walk(&plan->costs, fs_plan_on_map(plan, start), &cell, &cells);
    if (status < 0)
        return FS_FAIL(status, "the plan is for a trip that does not pass this start");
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
        return fs_cost_plan_is_current(&plan->costs) ? FORESIM_OK : FORESIM_IN_PROGRESS;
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
    const bool is_current = fs_cost_plan_is_current(&plan->costs);
    for (fs_cell cell = {0, 0}; cell.y < bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < bounds.right; cell.x++) {
            const size_t move = fs_cost_plan_move(&plan->costs, cell);
            const bool holds = is_current || (move != FORESIM_NO_MOVE &&
                                              fs_cost_plan_allows(&plan->costs, cell, move));
            *moves++ = holds ? (uint8_t)move : FORESIM_NO_MOVE;
        }
    return is_current ? FORESIM_OK : FORESIM_IN_PROGRESS;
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
