/* The VIN paper's grid world: its maps, its expert and its test of success. */
#include "base/random.h"
#include "base/status.h"
#include "grid/solver.h"

#include <foresim/env.h>
#include <string.h>

enum {
    SMALLEST_GENERATED_SIDE = 4, /* A border around two by two cells. */
    PAPERS_LARGEST_AREA = 28 * 28
};

struct foresim_gridworld {
    fs_object object;
    fs_grid grid;
    size_t max_obstacles;
    uint8_t *blocked; /* [height][width], which `grid` reads. */
    uint8_t *is_goal; /* [height][width] */
    fs_solver solver;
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
    fs_solver_lay_out(&world->solver, arena, area);
}

/* The paper has up to 30, 40 and 50 at sizes 8, 16 and 28. Larger maps keep the last density. */
static size_t usual_obstacles(size_t area)
{
    if (area <= (size_t)8 * 8)
        return 30;
    if (area <= (size_t)16 * 16)
        return 40;
    return fs_max(area, PAPERS_LARGEST_AREA) * 50 / PAPERS_LARGEST_AREA;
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
    FS_REQUIRE_FIELD(&c, max_obstacles, 0, (double)FS_MAX_GRID_SIDE * FS_MAX_GRID_SIDE);

    const foresim_gridworld draft = {
        .grid = {c.width, c.height, c.moves, c.corners, NULL},
        .max_obstacles =
            c.max_obstacles ? c.max_obstacles : usual_obstacles((size_t)c.width * c.height),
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
    fs_solver_run(&world->solver, &world->grid, goal);
    world->has_map = true;
}

typedef struct obstacle {
    fs_cell low, high; /* Its bounds, both included. */
    int32_t reach;     /* The square of a disc's radius; negative for a rectangle. */
} obstacle;

static bool covers(const obstacle *shape, fs_cell cell)
{
    if (cell.x < shape->low.x || cell.x > shape->high.x || cell.y < shape->low.y ||
        cell.y > shape->high.y)
        return false;
    const int32_t x = cell.x - (shape->low.x + shape->high.x) / 2;
    const int32_t y = cell.y - (shape->low.y + shape->high.y) / 2;
    return shape->reach < 0 || x * x + y * y <= shape->reach;
}

static int32_t random_extent(fs_random *random, size_t largest)
{
    return largest ? 1 + (int32_t)fs_random_below(random, largest) : 0;
}

static obstacle random_obstacle(const fs_grid *grid, fs_random *random)
{
    /* The paper's largest extents at sizes 8, 16 and 28. */
    const size_t side = fs_min(grid->width, grid->height);
    const size_t largest = (size_t)(side > 8) + (side > 16);

    fs_cell at;
    at.x = (int32_t)fs_random_below(random, grid->width);
    at.y = (int32_t)fs_random_below(random, grid->height);
    if (fs_random_chance(random, 0.5)) {
        const int32_t radius = random_extent(random, largest);
        /* As the authors' discs: 1, 5 and 21 cells. */
        const int32_t reach = radius ? radius * (radius + 1) - 1 : 0;
        return (obstacle){{at.x - radius, at.y - radius}, {at.x + radius, at.y + radius}, reach};
    }
    const int32_t width = random_extent(random, largest);
    const int32_t height = random_extent(random, largest);
    return (obstacle){at, {at.x + width - 1, at.y + height - 1}, -1};
}

/* Returns the goal. */
static fs_cell draw_map(foresim_gridworld *world, fs_random *random)
{
    const fs_grid *grid = &world->grid;
    memset(world->blocked, 1, fs_grid_area(grid));
    for (size_t y = 1; y + 1 < grid->height; y++)
        memset(world->blocked + y * grid->width + 1, 0, grid->width - 2);

    fs_cell goal;
    goal.x = 1 + (int32_t)fs_random_below(random, grid->width - 2);
    goal.y = 1 + (int32_t)fs_random_below(random, grid->height - 2);
    for (size_t left = 1 + fs_random_below(random, world->max_obstacles); left > 0; left--) {
        const obstacle shape = random_obstacle(grid, random);
        if (covers(&shape, goal))
            continue;
        for (fs_cell cell = shape.low; cell.y <= shape.high.y; cell.y++)
            for (cell.x = shape.low.x; cell.x <= shape.high.x; cell.x++)
                if (fs_grid_contains(grid, cell) && covers(&shape, cell))
                    world->blocked[fs_grid_index(grid, cell)] = 1;
    }
    return goal;
}

/* A cell that has a move toward the goal, or SIZE_MAX if the goal is walled in. */
static size_t draw_start(const foresim_gridworld *world, fs_random *random)
{
    const uint8_t *best_moves = world->solver.best_moves;
    size_t candidates = 0;
    for (size_t i = 0; i < fs_grid_area(&world->grid); i++)
        candidates += best_moves[i] != 0;
    if (candidates == 0)
        return SIZE_MAX;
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
    FS_REQUIRE_FIELD(&world->grid, width, SMALLEST_GENERATED_SIDE, FS_MAX_GRID_SIDE);
    FS_REQUIRE_FIELD(&world->grid, height, SMALLEST_GENERATED_SIDE, FS_MAX_GRID_SIDE);

    fs_random random = fs_random_stream(seed, 0);
    fs_cell drawn_goal = draw_map(world, &random);
    solve(world, drawn_goal);
    size_t index = draw_start(world, &random);
    if (index == SIZE_MAX) {
        /* Drawing afresh could go on for ever on a crowded map, so open a door instead. */
        const fs_cell door = {drawn_goal.x > 1 ? drawn_goal.x - 1 : 2, drawn_goal.y};
        world->blocked[fs_grid_index(&world->grid, door)] = 0;
        solve(world, drawn_goal);
        index = draw_start(world, &random);
    }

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
    memcpy(move_sets, world->solver.best_moves, length);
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

    const uint64_t shortest = world->solver.lengths[fs_grid_index(grid, start)];
    const bool solvable = shortest != FS_NO_ROUTE;
    const size_t max_moves =
        solvable ? 2 * fs_solver_route_cells(&world->solver, grid, start) - 1 : 0;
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
