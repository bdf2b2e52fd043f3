/* The plan handle: one map, its goals, and what the planner made of them. */
#include "base/status.h"
#include "grid/grid.h"
#include "planner/planner.h"

#include <string.h>

struct foresim_plan {
    fs_object object;
    const foresim_planner *planner;
    fs_grid grid;
    uint8_t *blocked; /* [height][width], which `grid` reads. */
    uint8_t *is_goal; /* [height][width] */
    uint8_t *moves;   /* [height][width] */
    real *best_moves; /* A plane. */
    fs_vin_memory memory;
    bool has_goal, solved;
};

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_plan *plan = handle;
    const fs_grid *grid = &plan->grid;
    plan->grid.blocked = FS_TAKE(arena, plan->blocked, grid->height, grid->width);
    FS_TAKE(arena, plan->is_goal, grid->height, grid->width);
    FS_TAKE(arena, plan->moves, grid->height, grid->width);
    fs_vin_lay_out(&plan->planner->vin, &plan->memory, arena, grid->width, grid->height, false);
    plan->best_moves = fs_planes_take(&plan->memory.planes, arena, 1);
}

foresim_status foresim_plan_create(foresim_planner *planner, uint32_t width, uint32_t height,
                                   foresim_plan **plan)
{
    FS_REQUIRE(planner);
    FS_REQUIRE(plan);
    FS_TRY(fs_check_grid_size(width, height));
    const foresim_plan draft = {
        .object.held = &planner->object,
        .planner = planner,
        .grid = {width, height, planner->config.moves, planner->config.corners, NULL},
    };
    foresim_plan *created =
        fs_object_create(planner->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *plan = created;
    return FORESIM_OK;
}

void foresim_plan_destroy(foresim_plan *plan)
{
    fs_object_release(plan);
}

foresim_status foresim_plan_set_map(foresim_plan *plan, const uint8_t *obstacles, size_t length)
{
    FS_REQUIRE(plan);
    FS_REQUIRE_BUFFER(obstacles, length, fs_grid_area(&plan->grid));
    memcpy(plan->blocked, obstacles, length);
    fs_vin_set_map(&plan->memory, obstacles, plan->grid.height);
    plan->solved = false;
    return FORESIM_OK;
}

foresim_status foresim_plan_set_goals(foresim_plan *plan, const int32_t *cells, size_t length)
{
    FS_REQUIRE(plan);
    FS_REQUIRE(cells);
    if (length == 0 || length % 2 != 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "cells has length %zu, expected pairs of x and y",
                       length);
    for (size_t i = 0; i < length; i += 2)
        FS_TRY(fs_check_cell_inside("the goal", &plan->grid, (fs_cell){cells[i], cells[i + 1]}));

    memset(plan->is_goal, 0, fs_grid_area(&plan->grid));
    for (size_t i = 0; i < length; i += 2)
        plan->is_goal[fs_grid_index(&plan->grid, (fs_cell){cells[i], cells[i + 1]})] = 1;
    fs_vin_set_goals(&plan->memory, cells, length / 2);
    plan->has_goal = true;
    plan->solved = false;
    return FORESIM_OK;
}

static foresim_status check_goals(const foresim_plan *plan)
{
    if (!plan->has_goal)
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan has no goal yet");
    const size_t width = plan->grid.width;
    const uint8_t *end = plan->is_goal + fs_grid_area(&plan->grid);
    for (const uint8_t *goal = plan->is_goal; (goal = memchr(goal, 1, (size_t)(end - goal)));
         goal++) {
        const size_t index = (size_t)(goal - plan->is_goal);
        const fs_cell cell = {(int32_t)(index % width), (int32_t)(index / width)};
        FS_TRY(fs_check_cell_free("the goal", &plan->grid, cell));
    }
    return FORESIM_OK;
}

static void choose_moves(foresim_plan *plan)
{
    const size_t width = plan->grid.width;
    const size_t stride = plan->memory.planes.stride;
    const real *restrict best_moves = plan->best_moves;
    uint8_t *restrict moves = plan->moves;
    for (size_t y = 0; y < plan->grid.height; y++)
        for (size_t x = 0; x < width; x++)
            moves[y * width + x] = (uint8_t)(int32_t)best_moves[y * stride + x];
}

foresim_status foresim_plan_solve(foresim_plan *plan)
{
    FS_REQUIRE(plan);
    FS_TRY(check_goals(plan));
    const foresim_planner *planner = plan->planner;
    const fs_pass pass = {.kernels = fs_kernels_for(plan->object.context),
                          .weights = planner->weights};
    fs_vin_forward(&planner->vin, &pass, &planner->reward, &plan->memory);

    plan->solved = pass.kernels->choose(&plan->memory.planes, plan->memory.logits, plan->grid.moves,
                                        plan->best_moves);
    if (!plan->solved)
        return FS_FAIL(FORESIM_ERROR_NUMERIC, "the planner's values overflowed in %zu iterations",
                       planner->vin.iterations);
    choose_moves(plan);
    return FORESIM_OK;
}

static foresim_status check_solved(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    if (!plan->solved)
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan is not solved for its present map and goals");
    return FORESIM_OK;
}

foresim_status foresim_plan_values(const foresim_plan *plan, float *values, size_t length)
{
    FS_TRY(check_solved(plan));
    FS_REQUIRE_BUFFER(values, length, fs_grid_area(&plan->grid));
    const fs_planes *planes = &plan->memory.planes;
    for (size_t y = 0; y < plan->grid.height; y++)
        for (size_t x = 0; x < plan->grid.width; x++) {
            const real *q = plan->memory.last_q + y * planes->stride + x;
            real best = q[0];
            for (size_t channel = 1; channel < plan->planner->vin.channels; channel++)
                best = q[channel * planes->pitch] > best ? q[channel * planes->pitch] : best;
            *values++ = (float)best;
        }
    return FORESIM_OK;
}

foresim_status foresim_plan_logits(const foresim_plan *plan, float *logits, size_t length)
{
    FS_TRY(check_solved(plan));
    const fs_grid *grid = &plan->grid;
    FS_REQUIRE_BUFFER(logits, length, grid->moves * fs_grid_area(grid));
    const fs_planes *planes = &plan->memory.planes;
    for (size_t move = 0; move < grid->moves; move++)
        for (size_t y = 0; y < grid->height; y++, logits += grid->width)
            fs_to_floats(logits, plan->memory.logits + move * planes->pitch + y * planes->stride,
                         grid->width);
    return FORESIM_OK;
}

foresim_status foresim_plan_moves(const foresim_plan *plan, uint8_t *moves, size_t length)
{
    FS_TRY(check_solved(plan));
    FS_REQUIRE_BUFFER(moves, length, fs_grid_area(&plan->grid));
    memcpy(moves, plan->moves, length);
    return FORESIM_OK;
}

foresim_status foresim_plan_path(const foresim_plan *plan, int32_t x, int32_t y, int32_t *cells,
                                 size_t capacity, size_t *count)
{
    FS_TRY(check_solved(plan));
    FS_REQUIRE(cells);
    FS_REQUIRE(count);
    const fs_grid *grid = &plan->grid;
    const fs_cell start = {x, y};
    FS_TRY(fs_check_cell_inside("the start", grid, start));

    const fs_walk walk =
        fs_grid_walk(grid, plan->moves, plan->is_goal, start, FS_UNTIL_CYCLE, NULL);
    if (walk.outcome != FORESIM_SUCCESS) {
        *count = 0;
        return FORESIM_NO_ROUTE;
    }
    FS_TRY(fs_check_capacity("cells", capacity, 2 * walk.cell_count));
    *count =
        fs_grid_walk(grid, plan->moves, plan->is_goal, start, FS_UNTIL_CYCLE, cells).cell_count;
    return FORESIM_OK;
}
