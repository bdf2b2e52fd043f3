/* Reading a plan cell by cell: its values, moves, logits and costs. */
#include "base/status.h"
#include "planner/plan.h"

static foresim_status status_of_cells(const foresim_plan *plan)
{
    return plan->is_vin || fs_search_is_current(&plan->search) ? FORESIM_OK : FORESIM_IN_PROGRESS;
}

foresim_status foresim_plan_goal_status(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_planner_check_kind(plan->terrain->planner, false));
    if (!fs_search_has_answer(&plan->search) || fs_plan_is_displaced(plan))
        return FORESIM_IN_PROGRESS;
    FS_TRY(fs_route_verdict(&plan->search));
    return status_of_cells(plan);
}

foresim_status foresim_plan_values(const foresim_plan *plan, float *values, size_t length)
{
    FS_TRY(fs_plan_check_solved(plan));
    const fs_box bounds = fs_plan_layers(plan)->bounds;
    FS_REQUIRE_BUFFER(values, length, fs_box_area(bounds));
    if (!plan->is_vin)
        fs_answer_values(&plan->search.answer, fs_plan_layers(plan), values);
    for (fs_cell cell = {0, 0}; plan->is_vin && cell.y < bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < bounds.right; cell.x++)
            *values++ = fs_vin_plan_value(&plan->vin, cell);
    return status_of_cells(plan);
}

foresim_status foresim_plan_moves(const foresim_plan *plan, uint8_t *moves, size_t length)
{
    FS_TRY(fs_plan_check_solved(plan));
    const fs_box bounds = fs_plan_layers(plan)->bounds;
    FS_REQUIRE_BUFFER(moves, length, fs_box_area(bounds));
    if (plan->is_vin) {
        memcpy(moves, plan->vin.moves, length);
        return FORESIM_OK;
    }
    const foresim_status status = status_of_cells(plan);
    for (fs_cell cell = {0, 0}; cell.y < bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < bounds.right; cell.x++) {
            const size_t move = fs_answer_move(&plan->search.answer, cell);
            const bool holds = status == FORESIM_OK || (move != FORESIM_NO_MOVE &&
                                                        fs_route_allows(&plan->search, cell, move));
            *moves++ = holds ? (uint8_t)move : FORESIM_NO_MOVE;
        }
    return status;
}

foresim_status foresim_plan_logits(const foresim_plan *plan, float *logits, size_t length)
{
    FS_TRY(fs_plan_check_solved(plan));
    const fs_layers *layers = fs_plan_layers(plan);
    FS_REQUIRE_BUFFER(logits, length, layers->moves * fs_box_area(layers->bounds));
    if (plan->is_vin) {
        fs_vin_plan_logits(&plan->vin, logits);
        return FORESIM_OK;
    }
    FS_TRY(fs_plan_check_current(plan));
    fs_answer_logits(&plan->search.answer, layers, logits);
    return FORESIM_OK;
}

foresim_status foresim_plan_costs(const foresim_plan *plan, float *costs, size_t length)
{
    FS_TRY(fs_plan_check_priced(plan));
    const fs_move_graph *graph = &plan->terrain->map.graph;
    FS_REQUIRE_BUFFER(costs, length, graph->moves * fs_box_area(graph->bounds));
    for (size_t move = 0; move < graph->moves; move++)
        for (fs_cell cell = {0, 0}; cell.y < graph->bounds.bottom; cell.y++)
            for (cell.x = 0; cell.x < graph->bounds.right; cell.x++) {
                const size_t node = fs_node_of(graph, cell);
                const double cost = fs_move_is_allowed(graph, node, move)
                                        ? (double)fs_move_cost(graph, node, move)
                                        : HUGE_VAL;
                *costs++ = (float)(cost * fs_plan_layers(plan)->frame.resolution);
            }
    return FORESIM_OK;
}
