/* Continuous control: push a mass with inertia among obstacles, and stop it on the goal. */
#include "base/fingerprint.h"
#include "base/status.h"
#include "sim/env/env.h"
#include "sim/grid/expert.h"
#include "sim/grid/grid_maps.h"

/* In cells and steps. The top speed, 0.75 on each axis, cannot jump a cell. */
#define THRUST 0.15
#define KEPT_SPEED 0.8
#define TOP_SPEED (THRUST / (1 - KEPT_SPEED))
#define START_SPREAD 0.4 /* How far from its cell's centre the mass may start, on each axis. */
#define GOAL_RADIUS 0.25
#define RESTING_SPEED 0.1

#define PROGRESS_REWARD 0.1 /* For each cell nearer the goal, as the crow flies. */

#define EXPERT_SPEED 0.4
#define EXPERT_BRAKING 0.35 /* Its speed, for each cell that is left to the goal. */

enum {
    AXES = 2,
    LARGEST_SIDE = 256,
    VECTOR_SIZE = 5 * AXES
};

typedef struct mass_slot {
    fs_grid grid;
    uint8_t *blocked;    /* [height][width], which `grid` reads. */
    uint8_t *best_moves; /* [height][width], for the expert alone. */
    fs_cell goal;
    double position[AXES], velocity[AXES];
} mass_slot;

typedef struct point_mass {
    foresim_env env;
    foresim_point_mass_config config;
    mass_slot *slots;   /* [fs_env_slots_kept] */
    fs_expert *experts; /* One for each worker. */
} point_mass;

static const foresim_point_mass_config defaults = {.slots = 1, .width = 16, .height = 16};

foresim_status foresim_point_mass_config_init(foresim_point_mass_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    point_mass *self = handle;
    const fs_grid grid = {
        .width = self->config.width,
        .height = self->config.height,
        .moves = FS_MAX_MOVES,
        .corners = FORESIM_CORNERS_FORBID,
        .blocked = NULL,
    };
    fs_env_lay_out(&self->env, arena);
    FS_TAKE(arena, self->slots, fs_env_slots_kept(&self->env), 1);
    for (size_t i = 0; i < fs_env_slots_kept(&self->env); i++) {
        mass_slot slot = {.grid = grid};
        slot.grid.blocked = FS_TAKE(arena, slot.blocked, fs_grid_area(&grid), 1);
        FS_TAKE(arena, slot.best_moves, fs_grid_area(&grid), 1);
        if (self->slots)
            self->slots[i] = slot;
    }
    FS_TAKE(arena, self->experts, self->env.worker_count, 1);
    for (size_t i = 0; i < self->env.worker_count; i++) {
        fs_expert expert;
        fs_expert_lay_out(&expert, arena, fs_grid_area(&grid));
        if (self->experts)
            self->experts[i] = expert;
    }
}

static fs_cell cell_at(const double position[AXES])
{
    return (fs_cell){(int32_t)floor(position[0] + 0.5), (int32_t)floor(position[1] + 0.5)};
}

static double length_of(double x, double y)
{
    return sqrt(x * x + y * y); /* Unlike hypot, the same on every machine. */
}

static double distance_to(const mass_slot *own, fs_cell cell)
{
    return length_of(cell.x - own->position[0], cell.y - own->position[1]);
}

static double within_one(double value)
{
    return fmin(1, fmax(-1, value));
}

static void draw(foresim_env *env, size_t worker, size_t slot, const fs_origin *origin)
{
    const point_mass *self = (point_mass *)env;
    const foresim_point_mass_config *config = &self->config;
    mass_slot *own = &self->slots[slot];
    const size_t area = fs_grid_area(&own->grid);
    fs_random random = fs_random_stream(origin->seed, 0);
    fs_random scene =
        config->scene_count
            ? fs_random_stream(config->scene_seed, fs_random_below(&random, config->scene_count))
            : fs_random_stream(origin->seed, 2);
    own->goal = fs_draw_map(&own->grid, own->blocked, config->max_obstacles, &scene);
    fs_expert_run(&self->experts[worker], &own->grid, own->goal);
    memcpy(own->best_moves, self->experts[worker].best_moves, area);

    size_t start = fs_random_below(&random, area);
    while (!own->best_moves[start])
        start = fs_random_below(&random, area);
    const size_t cell[AXES] = {start % config->width, start / config->width};
    for (size_t axis = 0; axis < AXES; axis++) {
        own->position[axis] =
            (double)cell[axis] + fs_random_between(&random, -START_SPREAD, START_SPREAD);
        own->velocity[axis] = 0;
    }
    const double fewest = (distance_to(own, own->goal) - GOAL_RADIUS) / (sqrt(2) * TOP_SPEED);
    fs_env_begin(&env->slots[slot], origin, config->max_steps, (uint32_t)ceil(fewest));
}

/* One axis at a time, so that the mass slides along a wall. */
static uint8_t push(foresim_env *env, size_t slot, const float *controls, float *reward)
{
    mass_slot *own = &((point_mass *)env)->slots[slot];
    const double before = distance_to(own, own->goal);
    for (size_t axis = 0; axis < AXES; axis++) {
        const double from = own->position[axis];
        own->velocity[axis] =
            KEPT_SPEED * own->velocity[axis] + THRUST * within_one((double)controls[axis]);
        own->position[axis] += own->velocity[axis];
        if (!fs_grid_is_free(&own->grid, cell_at(own->position))) {
            own->position[axis] = from;
            own->velocity[axis] = 0;
        }
    }
    const double after = distance_to(own, own->goal);
    *reward = (float)(PROGRESS_REWARD * (before - after));
    return after < GOAL_RADIUS && length_of(own->velocity[0], own->velocity[1]) < RESTING_SPEED
               ? FORESIM_SUCCESS
               : FORESIM_RUNNING;
}

static void observe(const foresim_env *env, size_t slot, float *observation, uint8_t *mask)
{
    (void)mask;
    const mass_slot *own = &((const point_mass *)env)->slots[slot];
    const fs_cell cell = cell_at(own->position);
    float *vector = fs_picture_map(&own->grid, own->goal, cell, observation);
    for (size_t axis = 0; axis < AXES; axis++) {
        const double position = own->position[axis];
        const double last = (axis ? own->grid.height : own->grid.width) - 1;
        const double to_goal = (axis ? own->goal.y : own->goal.x) - position;
        const double values[] = {position / last, own->velocity[axis] / TOP_SPEED,
                                 2 * (position - (axis ? cell.y : cell.x)), to_goal / last,
                                 within_one(to_goal)};
        for (size_t i = 0; i < FS_COUNT(values); i++)
            vector[AXES * i + axis] = (float)values[i];
    }
}

static const fs_task task = {
    .name = "a point mass",
    .shows_map = true,
    .rewards = {[FORESIM_RUNNING] = -0.01F, [FORESIM_SUCCESS] = 1, [FORESIM_TIMEOUT] = -0.01F},
    .draw = draw,
    .push = push,
    .observe = observe,
};

/* Toward the centre of the next cell on a shortest route. */
static void steer(const mass_slot *own, float controls[AXES])
{
    fs_cell waypoint = cell_at(own->position);
    const uint8_t moves = own->best_moves[fs_grid_index(&own->grid, waypoint)];
    if (moves)
        waypoint = fs_cell_after(waypoint, (size_t)__builtin_ctz(moves));
    const double speed = fmin(EXPERT_SPEED, EXPERT_BRAKING * distance_to(own, own->goal));
    const double per_cell = speed / fmax(distance_to(own, waypoint), 1e-9);
    for (size_t axis = 0; axis < AXES; axis++) {
        const double wanted = per_cell * ((axis ? waypoint.y : waypoint.x) - own->position[axis]);
        controls[axis] = (float)within_one((wanted - KEPT_SPEED * own->velocity[axis]) / THRUST);
    }
}

foresim_status foresim_env_expert_controls(const foresim_env *env, float *controls, size_t length)
{
    FS_REQUIRE(env);
    if (env->task != &task)
        return fs_env_lacks(env, "expert's controls");
    FS_REQUIRE_BUFFER(controls, length, (size_t)env->shape.slots * AXES);
    memset(controls, 0, length * sizeof *controls);
    for (size_t slot = 0; slot < env->shape.slots; slot++)
        if (fs_env_is_running(env, slot))
            steer(&((const point_mass *)env)->slots[slot], controls + AXES * slot);
    return FORESIM_OK;
}

/* Leaves no field at "0 for the usual". */
static foresim_status read_config(foresim_point_mass_config *c,
                                  const foresim_point_mass_config *config)
{
    FS_TRY(fs_struct_read("config", c, sizeof *c, config));
    FS_REQUIRE_FIELD(c, slots, 1, FS_MAX_ENV_SLOTS);
    FS_REQUIRE_FIELD(c, width, FS_SMALLEST_DRAWN_SIDE, LARGEST_SIDE);
    FS_REQUIRE_FIELD(c, height, FS_SMALLEST_DRAWN_SIDE, LARGEST_SIDE);
    FS_REQUIRE_FIELD(c, max_obstacles, 0, FS_MAX_OBSTACLES);
    FS_REQUIRE_FIELD(c, max_steps, 0, FS_MAX_EPISODE_STEPS);
    if (c->max_obstacles == 0)
        c->max_obstacles = (uint32_t)fs_usual_obstacles((size_t)c->width * c->height);
    if (c->max_steps == 0)
        c->max_steps = 3 * (c->width + c->height);
    return FORESIM_OK;
}

foresim_status foresim_env_create_point_mass(foresim_context *context,
                                             const foresim_point_mass_config *config,
                                             foresim_env **env)
{
    FS_REQUIRE(context);
    FS_REQUIRE(env);
    point_mass draft = {.env.task = &task, .config = defaults};
    const foresim_point_mass_config *c = &draft.config;
    FS_TRY(read_config(&draft.config, config));

    const uint64_t settings[] = {c->width,     c->height,      c->max_obstacles,
                                 c->max_steps, c->scene_count, c->scene_seed};
    draft.env.fingerprint = fs_fingerprint_add(0, settings, sizeof settings);
    draft.env.worker_count = fs_env_worker_count(context, c->slots);
    draft.env.shape = (foresim_env_shape){
        .slots = c->slots,
        .observation_size = FS_MAP_CHANNELS * c->width * c->height + VECTOR_SIZE,
        .action_count = AXES,
        .max_steps = c->max_steps,
        .layout = "point/1",
        .image_width = c->width,
        .image_height = c->height,
        .image_channels = FS_MAP_CHANNELS,
        .continuous = 1,
    };
    point_mass *created = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *env = &created->env;
    return FORESIM_OK;
}
