/* The VIN paper's grid world: its maps, its expert and its test of success. */
#include "base/status.h"
#include "sim/grid/expert.h"
#include "sim/grid/grid_maps.h"

#include <foresim/env.h>
#include <string.h>

struct foresim_gridworld {
    fs_object object;
    fs_grid grid;
    size_t max_obstacles;
    uint8_t *blocked; /* [height][width], which `grid` reads. */
    uint8_t *is_goal; /* [height][width] */
    fs_expert expert;
    bool has_map;
};

static const foresim_gridworld_config defaults = {
    .width = 16,
    .height = 16,
    .moves = FS_MAX_MOVES,
    .corners = FORESIM_CORNERS_ALLOW,
};

foresim_status foresim_gridworld_config_init(foresim_gridworld_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_gridworld *world = handle;
    const size_t area = fs_grid_area(&world->grid);
    world->grid.blocked = FS_TAKE(arena, world->blocked, area, 1);
    FS_TAKE(arena, world->is_goal, area, 1);
    fs_expert_lay_out(&world->expert, arena, area);
}

foresim_status foresim_gridworld_create(foresim_context *context,
                                        const foresim_gridworld_config *config,
                                        foresim_gridworld **world)
{
    FS_REQUIRE(context);
    FS_REQUIRE(world);
    foresim_gridworld_config c = defaults;
    FS_TRY(fs_struct_read("config", &c, sizeof c, config));
    FS_TRY(fs_check_grid_size(c.width, c.height));
    FS_TRY(fs_check_move_rule(c.moves, c.corners));
    FS_REQUIRE_FIELD(&c, max_obstacles, 0, FS_MAX_OBSTACLES);

    const foresim_gridworld draft = {
        .grid = {c.width, c.height, c.moves, c.corners, NULL},
        .max_obstacles =
            c.max_obstacles ? c.max_obstacles : fs_usual_obstacles((size_t)c.width * c.height),
    };
    foresim_gridworld *created = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *world = created;
    return FORESIM_OK;
}

void foresim_gridworld_destroy(foresim_gridworld *world)
{
    fs_object_release(world);
}

static void solve(foresim_gridworld *world, fs_cell goal)
{
    memset(world->is_goal, 0, fs_grid_area(&world->grid));
    world->is_goal[fs_grid_index(&world->grid, goal)] = 1;
    fs_expert_run(&world->expert, &world->grid, goal);
    world->has_map = true;
}

/* A cell that has a move toward the goal. */
static size_t draw_start(const foresim_gridworld *world, fs_random *random)
{
    const uint8_t *best_moves = world->expert.best_moves;
    size_t candidates = 0;
    for (size_t i = 0; i < fs_grid_area(&world->grid); i++)
        candidates += best_moves[i] != 0;
    size_t index = 0;
    for (size_t skip = fs_random_below(random, candidates); skip > 0 || !best_moves[index]; index++)
        skip -= best_moves[index] != 0;
    return index;
}

foresim_status foresim_gridworld_generate(foresim_gridworld *world, uint64_t seed,
                                          uint8_t *obstacles, size_t length, int32_t goal[2],
                                          int32_t start[2])
{
    FS_REQUIRE(world);
    FS_REQUIRE_BUFFER(obstacles, length, fs_grid_area(&world->grid));
    FS_REQUIRE(goal);
    FS_REQUIRE(start);
    FS_REQUIRE_FIELD(&world->grid, width, FS_SMALLEST_DRAWN_SIDE, FS_MAX_GRID_SIDE);
    FS_REQUIRE_FIELD(&world->grid, height, FS_SMALLEST_DRAWN_SIDE, FS_MAX_GRID_SIDE);

    fs_random random = fs_random_stream(seed, 0);
    const fs_cell drawn_goal =
        fs_draw_map(&world->grid, world->blocked, world->max_obstacles, &random);
    solve(world, drawn_goal);
    const size_t index = draw_start(world, &random);

    memcpy(obstacles, world->blocked, length);
    goal[0] = drawn_goal.x;
    goal[1] = drawn_goal.y;
    start[0] = (int32_t)(index % world->grid.width);
    start[1] = (int32_t)(index / world->grid.width);
    return FORESIM_OK;
}

foresim_status foresim_gridworld_set(foresim_gridworld *world, const uint8_t *obstacles,
                                     size_t length, int32_t goal_x, int32_t goal_y)
{
    FS_REQUIRE(world);
    FS_REQUIRE_BUFFER(obstacles, length, fs_grid_area(&world->grid));
    const fs_cell goal = {goal_x, goal_y};
    fs_grid proposed = world->grid;
    proposed.blocked = obstacles;
    FS_TRY(fs_check_cell_free("the goal", &proposed, goal));
    memcpy(world->blocked, obstacles, length);
    solve(world, goal);
    return FORESIM_OK;
}

static foresim_status check_has_map(const foresim_gridworld *world)
{
    FS_REQUIRE(world);
    if (!world->has_map)
        return FS_FAIL(FORESIM_ERROR_STATE, "the world has no map yet: generate or set one");
    return FORESIM_OK;
}

foresim_status foresim_gridworld_expert(const foresim_gridworld *world, uint8_t *move_sets,
                                        size_t length)
{
    FS_TRY(check_has_map(world));
    FS_REQUIRE_BUFFER(move_sets, length, fs_grid_area(&world->grid));
    memcpy(move_sets, world->expert.best_moves, length);
    return FORESIM_OK;
}

foresim_status foresim_gridworld_rollout(const foresim_gridworld *world, const uint8_t *moves,
                                         size_t length, int32_t x, int32_t y, int32_t *cells,
                                         size_t capacity, foresim_rollout *rollout, size_t size)
{
    FS_TRY(check_has_map(world));
    const fs_grid *grid = &world->grid;
    const fs_cell start = {x, y};
    FS_REQUIRE_BUFFER(moves, length, fs_grid_area(grid));
    FS_TRY(fs_check_cell_inside("the start", grid, start));
    for (size_t i = 0; i < length; i++)
        if (moves[i] >= grid->moves)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "moves[%zu] is %d, expected 0 to %d", i,
                           moves[i], (int)grid->moves - 1);

    const uint64_t shortest = world->expert.lengths[fs_grid_index(grid, start)];
    const bool solvable = shortest != FS_NO_ROUTE;
    const size_t max_moves =
        solvable ? 2 * fs_expert_route_cells(&world->expert, grid, start) - 1 : 0;
    const fs_walk walk = fs_grid_walk(grid, moves, world->is_goal, start, max_moves, NULL);
    if (cells)
        FS_TRY(fs_check_capacity("cells", capacity, 2 * walk.cell_count));

    const foresim_rollout result = {
        .outcome = solvable ? walk.outcome : FORESIM_FAILURE,
        .solvable = solvable,
        .cell_count = (uint32_t)walk.cell_count,
        .length = walk.length,
        .shortest = solvable ? (double)shortest / (double)FS_STRAIGHT_LENGTH : 0,
    };
    FS_TRY(fs_struct_write("rollout", rollout, size, &result, sizeof result));
    if (cells)
        fs_grid_walk(grid, moves, world->is_goal, start, max_moves, cells);
    return FORESIM_OK;
}
