#include "planner/vin_plan.h"

#include "base/status.h"

static size_t kept_weight_count(const fs_vin *vin)
{
    return fs_vin_weight_count(vin) - fs_vin_first_unfolded(vin);
}

void fs_vin_plan_lay_out(fs_vin_plan *plan, fs_arena *arena, const foresim_planner *planner,
                         const fs_layers *layers)
{
    const size_t width = fs_box_width(layers->bounds);
    const size_t height = fs_box_height(layers->bounds);
    plan->planner = planner;
    plan->layers = layers;
    plan->grid = (fs_grid){(uint32_t)width, (uint32_t)height, layers->moves, layers->corners,
                           FS_TAKE(arena, plan->blocked, height, width)};
    FS_TAKE(arena, plan->is_goal, height, width);
    FS_TAKE(arena, plan->moves, height, width);
    fs_vin_lay_out(&planner->vin, &plan->memory, arena, width, height, false);
    plan->best_moves = fs_planes_take(&plan->memory.fine.planes, arena, 1);
    FS_TAKE(arena, plan->solved_weights, kept_weight_count(&planner->vin), 1);
}

void fs_vin_plan_clear_goals(fs_vin_plan *plan)
{
    memset(plan->is_goal, 0, fs_grid_area(&plan->grid));
    plan->has_goal_on_map = plan->solved = false;
}

void fs_vin_plan_add_goal(fs_vin_plan *plan, fs_cell goal)
{
    plan->is_goal[fs_grid_index(&plan->grid, goal)] = 1;
    plan->has_goal_on_map = true;
}

static void load_inputs(fs_vin_plan *plan)
{
    const size_t area = fs_grid_area(&plan->grid);
    const uint8_t *restrict cells = plan->layers->cells;
    uint8_t *restrict blocked = plan->blocked;
    for (size_t i = 0; i < area; i++)
        blocked[i] = cells[i] >= FS_INFLATED;
    fs_vin_set_map(&plan->memory, blocked);
    const fs_level_memory *fine = &plan->memory.fine;
    for (size_t i = 0; plan->hazards && i < area; i++)
        if (!blocked[i])
            fine->inputs[fs_plane_place(&fine->planes, i)] = fs_hazard_chance(plan->hazards[i]);

    fs_vin_clear_goals(&plan->memory);
    plan->has_free_goal = false;
    const uint8_t *end = plan->is_goal + area;
    for (const uint8_t *goal = plan->is_goal; (goal = memchr(goal, 1, (size_t)(end - goal)));
         goal++) {
        const size_t index = (size_t)(goal - plan->is_goal);
        if (!blocked[index])
            fs_vin_add_goal(&plan->memory, index % plan->grid.width, index / plan->grid.width);
        plan->has_free_goal = plan->has_free_goal || !blocked[index];
    }
}

static void choose_moves(fs_vin_plan *plan)
{
    const size_t width = plan->grid.width;
    const size_t stride = plan->memory.fine.planes.stride;
    const real *restrict best_moves = plan->best_moves;
    uint8_t *restrict moves = plan->moves;
    for (size_t y = 0; y < plan->grid.height; y++)
        for (size_t x = 0; x < width; x++)
            moves[y * width + x] = (uint8_t)(int32_t)best_moves[y * stride + x];
}

/* Cheaper than a second set of planes, which every plan would pay for. The inputs are the same. */
static void find_last_solution(const fs_vin_plan *plan, const fs_kernels *kernels)
{
    const fs_vin vin = fs_vin_on_unfolded(&plan->planner->vin);
    const fs_pass pass = {.kernels = kernels, .weights = plan->solved_weights};
    fs_vin_forward(&vin, &pass, &plan->solved_rewards, &plan->memory);
}

foresim_status fs_vin_plan_solve(fs_vin_plan *plan)
{
    const foresim_planner *planner = plan->planner;
    const fs_pass pass = {.kernels = fs_kernels_for(planner->object.context),
                          .weights = planner->weights};
    load_inputs(plan);
    fs_vin_forward(&planner->vin, &pass, &planner->rewards, &plan->memory);

    if (!pass.kernels->choose(&plan->memory.fine.planes, plan->memory.logits, plan->grid.moves,
                              plan->best_moves)) {
        if (plan->solved)
            find_last_solution(plan, pass.kernels);
        return FS_FAIL(FORESIM_ERROR_NUMERIC, "the planner's values overflowed in %zu iterations",
                       planner->vin.fine.iterations);
    }
    choose_moves(plan);
    plan->solved = true;
    plan->solved_rewards = planner->rewards;
    fs_copy(plan->solved_weights, planner->weights + fs_vin_first_unfolded(&planner->vin),
            kept_weight_count(&planner->vin));
    return FORESIM_OK;
}

foresim_status fs_vin_plan_walk(const fs_vin_plan *plan, fs_cell start, size_t *count)
{
    *count = 0;
    if (!plan->has_goal_on_map)
        return FORESIM_GOAL_OUTSIDE;
    if (!fs_grid_is_free(&plan->grid, start))
        return FORESIM_START_BLOCKED;
    if (!plan->has_free_goal)
        return FORESIM_GOAL_BLOCKED;
    const fs_walk walk =
        fs_grid_walk(&plan->grid, plan->moves, plan->is_goal, start, FS_UNTIL_CYCLE, NULL);
    if (walk.outcome != FORESIM_SUCCESS)
        return FORESIM_NO_ROUTE;
    *count = walk.cell_count;
    return FORESIM_OK;
}

size_t fs_vin_plan_move(const fs_vin_plan *plan, fs_cell cell)
{
    const size_t index = fs_grid_index(&plan->grid, cell);
    return plan->is_goal[index] ? FORESIM_NO_MOVE : plan->moves[index];
}

float fs_vin_plan_value(const fs_vin_plan *plan, fs_cell cell)
{
    const fs_planes *planes = &plan->memory.fine.planes;
    const real *q = plan->memory.fine.q + (size_t)cell.y * planes->stride + (size_t)cell.x;
    real best = q[0];
    for (size_t channel = 1; channel < plan->planner->vin.fine.channels; channel++)
        best = q[channel * planes->pitch] > best ? q[channel * planes->pitch] : best;
    return (float)best;
}

void fs_vin_plan_logits(const fs_vin_plan *plan, float *logits)
{
    fs_planes_store(&plan->memory.fine.planes, logits, plan->memory.logits, plan->grid.moves);
}
