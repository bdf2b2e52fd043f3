/* The grid world as a task to learn by reward: walk to the goal of a map that is new each time. */
#include "base/fingerprint.h"
#include "base/status.h"
#include "sim/env/env.h"
#include "sim/grid/grid_maps.h"

#define STEP_REWARD (-0.01F)

enum {
    LARGEST_SIDE = 256, /* So that a count of moves fits 16 bits. */
    POSITION_SIZE = 2,
    OFFSET_SIZE = 4
};

typedef struct gridnav_slot {
    fs_grid grid;
    uint8_t *blocked; /* [height][width], which `grid` reads. */
    fs_cell agent, goal;
} gridnav_slot;

/* One thread's space for a breadth-first search from the goal. */
typedef struct gridnav_worker {
    uint16_t *moves_to_goal; /* [height][width]; 0 where an episode cannot start. */
    fs_cell *queue;
} gridnav_worker;

typedef struct gridnav {
    foresim_env env;
    fs_grid grid; /* The size and the move rule, with no map. */
    size_t max_obstacles;
    gridnav_slot *slots; /* [fs_env_slots_kept] */
    gridnav_worker *workers;
} gridnav;

static const foresim_gridnav_config defaults = {
    .slots = 1,
    .width = 8,
    .height = 8,
    .moves = FS_STRAIGHT_MOVES,
    .corners = FORESIM_CORNERS_ALLOW,
};

foresim_status foresim_gridnav_config_init(foresim_gridnav_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    gridnav *self = handle;
    const size_t area = fs_grid_area(&self->grid);
    fs_env_lay_out(&self->env, arena);
    FS_TAKE(arena, self->slots, fs_env_slots_kept(&self->env), 1);
    for (size_t i = 0; i < fs_env_slots_kept(&self->env); i++) {
        gridnav_slot slot = {.grid = self->grid};
        slot.grid.blocked = FS_TAKE(arena, slot.blocked, area, 1);
        if (self->slots)
            self->slots[i] = slot;
    }
    FS_TAKE(arena, self->workers, self->env.worker_count, 1);
    for (size_t i = 0; i < self->env.worker_count; i++) {
        gridnav_worker worker = {0};
        FS_TAKE(arena, worker.moves_to_goal, area, 1);
        FS_TAKE(arena, worker.queue, area, 1);
        if (self->workers)
            self->workers[i] = worker;
    }
}

/*
 * Mark the cells 1 to `farthest` moves from the goal, and count them. The expert will not
 * do: with diagonals, the shortest route need not have the fewest moves.
 */
static size_t find_starts(const gridnav_worker *worker, const fs_grid *grid, fs_cell goal,
                          size_t farthest)
{
    uint16_t *moves_to_goal = worker->moves_to_goal;
    memset(moves_to_goal, 0, fs_grid_area(grid) * sizeof *moves_to_goal);
    size_t count = 0;
    worker->queue[0] = goal;
    for (size_t head = 0; head <= count; head++) {
        const fs_cell cell = worker->queue[head];
        const size_t moves = moves_to_goal[fs_grid_index(grid, cell)];
        for (size_t move = 0; moves < farthest && move < grid->moves; move++) {
            const fs_cell next = fs_cell_after(cell, move);
            if (!fs_grid_allows(grid, cell, move) || fs_same_cell(next, goal) ||
                moves_to_goal[fs_grid_index(grid, next)])
                continue;
            moves_to_goal[fs_grid_index(grid, next)] = (uint16_t)(moves + 1);
            worker->queue[++count] = next;
        }
    }
    return count;
}

static void draw(foresim_env *env, size_t worker, size_t slot, const fs_origin *origin)
{
    const gridnav *self = (gridnav *)env;
    gridnav_slot *own = &self->slots[slot];
    fs_random random = fs_random_stream(origin->seed, 0);
    own->goal = fs_draw_map(&own->grid, own->blocked, self->max_obstacles, &random);

    const uint32_t max_steps = env->shape.max_steps;
    const size_t farthest = origin->difficulty ? fs_min(origin->difficulty, max_steps) : max_steps;
    const size_t starts = find_starts(&self->workers[worker], &own->grid, own->goal, farthest);
    const uint16_t *moves_to_goal = self->workers[worker].moves_to_goal;
    size_t index = 0;
    for (size_t skip = fs_random_below(&random, starts); skip > 0 || !moves_to_goal[index]; index++)
        skip -= moves_to_goal[index] != 0;
    own->agent = (fs_cell){(int32_t)(index % own->grid.width), (int32_t)(index / own->grid.width)};
    fs_env_begin(&env->slots[slot], origin, max_steps, moves_to_goal[index]);
}

static uint8_t perform(foresim_env *env, size_t slot, int32_t action)
{
    gridnav_slot *own = &((gridnav *)env)->slots[slot];
    if (!fs_grid_allows(&own->grid, own->agent, (size_t)action))
        return FORESIM_FAILURE;
    own->agent = fs_cell_after(own->agent, (size_t)action);
    return fs_same_cell(own->agent, own->goal) ? FORESIM_SUCCESS : FORESIM_RUNNING;
}

static float sign(int32_t value)
{
    return (float)((value > 0) - (value < 0));
}

static void observe(const foresim_env *env, size_t slot, float *observation, uint8_t *mask)
{
    (void)mask; /* Not to collide is for the agent to learn. */
    const gridnav_slot *own = &((const gridnav *)env)->slots[slot];
    const fs_grid *grid = &own->grid;
    const float last_column = (float)(grid->width - 1);
    const float last_row = (float)(grid->height - 1);
    float *position = fs_picture_map(grid, own->goal, own->agent, observation);
    position[0] = (float)own->agent.x / last_column;
    position[1] = (float)own->agent.y / last_row;

    float *collisions = position + POSITION_SIZE;
    for (size_t move = 0; move < grid->moves; move++)
        collisions[move] = fs_grid_allows(grid, own->agent, move) ? 0 : 1;

    const int32_t dx = own->goal.x - own->agent.x;
    const int32_t dy = own->goal.y - own->agent.y;
    const float offset[OFFSET_SIZE] = {sign(dx), sign(dy), (float)dx / last_column,
                                       (float)dy / last_row};
    memcpy(collisions + grid->moves, offset, sizeof offset);
}

static const fs_task task = {
    .name = "grid navigation",
    .shows_map = true,
    .rewards =
        {
            [FORESIM_RUNNING] = STEP_REWARD,
            [FORESIM_SUCCESS] = 1,
            [FORESIM_FAILURE] = -1,
            [FORESIM_TIMEOUT] = STEP_REWARD,
        },
    .has_difficulty = true,
    .draw = draw,
    .perform = perform,
    .observe = observe,
};

/* Leaves no field at "0 for the usual". */
static foresim_status read_config(foresim_gridnav_config *c, const foresim_gridnav_config *config)
{
    FS_TRY(fs_struct_read("config", c, sizeof *c, config));
    FS_REQUIRE_FIELD(c, slots, 1, FS_MAX_ENV_SLOTS);
    FS_REQUIRE_FIELD(c, width, FS_SMALLEST_DRAWN_SIDE, LARGEST_SIDE);
    FS_REQUIRE_FIELD(c, height, FS_SMALLEST_DRAWN_SIDE, LARGEST_SIDE);
    FS_TRY(fs_check_move_rule(c->moves, c->corners));
    FS_REQUIRE_FIELD(c, max_obstacles, 0, FS_MAX_OBSTACLES);
    FS_REQUIRE_FIELD(c, max_steps, 0, FS_MAX_EPISODE_STEPS);
    if (c->max_obstacles == 0)
        c->max_obstacles = (uint32_t)fs_usual_obstacles((size_t)c->width * c->height);
    if (c->max_steps == 0)
        c->max_steps = 2 * (c->width + c->height);
    return FORESIM_OK;
}

foresim_status foresim_env_create_gridnav(foresim_context *context,
                                          const foresim_gridnav_config *config, foresim_env **env)
{
    FS_REQUIRE(context);
    FS_REQUIRE(env);
    foresim_gridnav_config c = defaults;
    FS_TRY(read_config(&c, config));

    const uint32_t settings[] = {c.width,   c.height,        c.moves,
                                 c.corners, c.max_obstacles, c.max_steps};
    const foresim_env_shape shape = {
        .slots = c.slots,
        .observation_size =
            FS_MAP_CHANNELS * c.width * c.height + POSITION_SIZE + c.moves + OFFSET_SIZE,
        .action_count = c.moves,
        .max_steps = c.max_steps,
        .layout = "grid/1",
        .image_width = c.width,
        .image_height = c.height,
        .image_channels = FS_MAP_CHANNELS,
    };
    const gridnav draft = {
        .env.task = &task,
        .env.shape = shape,
        .env.fingerprint = fs_fingerprint_add(0, settings, sizeof settings),
        .env.worker_count = fs_env_worker_count(context, c.slots),
        .grid = {c.width, c.height, c.moves, c.corners, NULL},
        .max_obstacles = c.max_obstacles,
    };
    gridnav *created = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *env = &created->env;
    return FORESIM_OK;
}
