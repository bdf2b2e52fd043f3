/* The environment handle: its memory, its steps and its scores. */
#include "env/env.h"

#include "base/status.h"

#include <inttypes.h>

#define SUCCESS_REWARD 5.0F
#define STEP_REWARD (-0.01F)

enum {
    LONG_EPISODE = 5,
    SLOTS_WORTH_A_THREAD = 32
};

static const foresim_objectnav_config defaults = {.slots = 1};

foresim_status foresim_objectnav_config_init(foresim_objectnav_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

uint32_t fs_env_step_limit(const foresim_env *env, const foresim_room *room)
{
    if (env->config.max_steps)
        return env->config.max_steps;
    if (room->contents.kind == FORESIM_ROOM_HOUSE)
        return 500;
    return room->contents.kind == FORESIM_ROOM_LIVING_ROOM ? 200 : 100;
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_env *env = handle;
    env->rooms = fs_arena_take(arena, env->room_count, sizeof(foresim_room *));
    FS_TAKE(arena, env->training_rooms, env->room_count, 1);
    FS_TAKE(arena, env->slots, env->config.slots, 1);
    for (size_t i = 0; i < env->config.slots; i++) {
        fs_env_slot slot = {0};
        FS_TAKE(arena, slot.scene.things, env->most_things, 1);
        FS_TAKE(arena, slot.actions, env->most_steps, 1);
        if (env->slots)
            env->slots[i] = slot;
    }
    FS_TAKE(arena, env->workers, env->worker_count, 1);
    for (size_t i = 0; i < env->worker_count; i++) {
        fs_env_worker worker = {0};
        FS_TAKE(arena, worker.scene.things, env->most_things, 1);
        fs_search_lay_out(&worker.search, arena, env->most_cells);
        if (env->workers)
            env->workers[i] = worker;
    }
}

static void finish(void *handle)
{
    const foresim_env *env = handle;
    for (size_t i = 0; i < env->room_count; i++)
        foresim_room_destroy(env->rooms[i]);
}

static foresim_status measure_rooms(foresim_env *env, foresim_room *const *rooms)
{
    FS_REQUIRE(rooms);
    FS_TRY(fs_check_range("room_count", (double)env->room_count, 1, INT32_MAX));
    for (size_t i = 0; i < env->room_count; i++) {
        if (!rooms[i])
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "rooms[%zu] is NULL", i);
        env->most_cells = fs_max(env->most_cells, rooms[i]->contents.cell_count);
        env->most_things = fs_max(env->most_things, rooms[i]->thing_count);
        env->most_steps = fs_max(env->most_steps, fs_env_step_limit(env, rooms[i]));
    }
    return FORESIM_OK;
}

foresim_status foresim_env_create_objectnav(foresim_context *context,
                                            const foresim_objectnav_config *config,
                                            foresim_room *const *rooms, size_t room_count,
                                            foresim_env **env)
{
    FS_REQUIRE(context);
    FS_REQUIRE(env);
    foresim_env draft = {.object.finish = finish, .config = defaults, .room_count = room_count};
    FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_REQUIRE_FIELD(&draft.config, slots, 1, 65536);
    FS_REQUIRE_FIELD(&draft.config, max_steps, 0, 65536);
    FS_REQUIRE_FIELD(&draft.config, mirror, 0, 1);
    FS_REQUIRE_FIELD(&draft.config, rearrange, 0, 1);
    FS_TRY(measure_rooms(&draft, rooms));
    draft.worker_count =
        fs_min(context->config.threads, fs_max(1, draft.config.slots / SLOTS_WORTH_A_THREAD));

    foresim_env *created = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    for (size_t i = 0; i < room_count; i++)
        created->rooms[i] = fs_object_retain(rooms[i]);
    fs_env_find_training_rooms(created);
    *env = created;
    return FORESIM_OK;
}

void foresim_env_destroy(foresim_env *env)
{
    fs_object_release(env);
}

foresim_status foresim_env_get_shape(const foresim_env *env, foresim_env_shape *shape, size_t size)
{
    FS_REQUIRE(env);
    const foresim_env_shape own = {
        .slots = env->config.slots,
        .observation_size = FS_OBSERVATION_SIZE,
        .goal_size = FS_CLASS_COUNT,
        .action_count = FS_ACTION_COUNT,
        .max_steps = (uint32_t)env->most_steps,
        .layout = FS_OBSERVATION_LAYOUT,
    };
    return fs_struct_write("shape", shape, size, &own, sizeof own);
}

static double spl_of(const fs_env_slot *slot)
{
    return slot->outcome == FORESIM_SUCCESS ? (double)slot->shortest / slot->steps : 0;
}

static void add_to_tally(fs_tally *tally, const fs_tally *more)
{
    tally->episodes += more->episodes;
    tally->successes += more->successes;
    tally->spl += more->spl;
}

static void count_episode(fs_env_slot *slot)
{
    const fs_tally episode = {1, slot->outcome == FORESIM_SUCCESS, spl_of(slot)};
    add_to_tally(&slot->all, &episode);
    if (slot->shortest >= LONG_EPISODE)
        add_to_tally(&slot->long_only, &episode);
    slot->unsolvable += slot->shortest == 0;
}

void fs_env_time_out(foresim_env *env, size_t slot)
{
    if (!fs_env_is_running(env, slot))
        return;
    env->slots[slot].outcome = FORESIM_TIMEOUT;
    count_episode(&env->slots[slot]);
}

static void perform(fs_env_slot *slot, int32_t action)
{
    fs_pose *pose = &slot->pose;
    const int32_t ahead = slot->scene.room->neighbours[pose->cell][pose->heading];
    slot->bumped = action == FORESIM_MOVE_AHEAD && ahead == FS_NO_CELL;
    switch (action) {
    case FORESIM_MOVE_AHEAD:
        pose->cell = slot->bumped ? pose->cell : ahead;
        break;
    case FORESIM_ROTATE_LEFT:
    case FORESIM_ROTATE_RIGHT: {
        const bool clockwise = (action == FORESIM_ROTATE_RIGHT) != slot->mirrored;
        pose->heading =
            (uint8_t)((pose->heading + (clockwise ? 1 : FS_HEADINGS - 1)) % FS_HEADINGS);
        break;
    }
    case FORESIM_LOOK_UP:
    case FORESIM_LOOK_DOWN:
        pose->pitch = action == FORESIM_LOOK_DOWN;
        break;
    default:
        slot->outcome = fs_scene_is_won(&slot->scene, *pose) ? FORESIM_SUCCESS : FORESIM_FAILURE;
    }
}

uint8_t fs_env_step(foresim_env *env, size_t slot, int32_t action, float *reward)
{
    fs_env_slot *own = &env->slots[slot];
    *reward = 0;
    if (action == FORESIM_NO_ACTION || !fs_env_is_running(env, slot))
        return own->outcome;

    perform(own, action);
    own->actions[own->steps++] = (uint8_t)action;
    if (own->outcome != FORESIM_RUNNING)
        count_episode(own);
    else if (own->steps == own->max_steps)
        fs_env_time_out(env, slot);
    *reward = own->outcome == FORESIM_SUCCESS ? SUCCESS_REWARD : STEP_REWARD;
    return own->outcome;
}

static foresim_status check_started(const foresim_env *env, int32_t slot)
{
    FS_REQUIRE(env);
    FS_TRY(fs_check_slot(slot, env->config.slots));
    if (!env->slots[slot].scene.room)
        return FS_FAIL(FORESIM_ERROR_STATE,
                       "slot %" PRId32 " has no episode yet: reset or start it", slot);
    return FORESIM_OK;
}

foresim_status foresim_env_step(foresim_env *env, const int32_t *actions, float *rewards,
                                uint8_t *outcomes, size_t slots)
{
    FS_REQUIRE(env);
    FS_REQUIRE_BUFFER(actions, slots, env->config.slots);
    FS_REQUIRE(rewards);
    FS_REQUIRE(outcomes);
    for (size_t slot = 0; slot < slots; slot++) {
        if (actions[slot] < FORESIM_NO_ACTION || actions[slot] >= FS_ACTION_COUNT)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "actions[%zu] is %" PRId32 ", expected -1 to %d",
                           slot, actions[slot], FS_ACTION_COUNT - 1);
        if (actions[slot] != FORESIM_NO_ACTION)
            FS_TRY(check_started(env, (int32_t)slot));
    }
    for (size_t slot = 0; slot < slots; slot++)
        outcomes[slot] = fs_env_step(env, slot, actions[slot], &rewards[slot]);
    return FORESIM_OK;
}

foresim_status foresim_env_get_pose(const foresim_env *env, int32_t slot, foresim_episode *pose,
                                    size_t size)
{
    FS_TRY(check_started(env, slot));
    const fs_env_slot *own = &env->slots[slot];
    const foresim_episode now = {
        .room = own->room_index,
        .target = own->scene.target,
        .rotation = 45 * own->pose.heading,
        .horizon = 30 * own->pose.pitch,
        .x = fs_room_x(own->scene.room, own->pose.cell),
        .z = fs_room_z(own->scene.room, own->pose.cell),
    };
    return fs_struct_write("pose", pose, size, &now, sizeof now);
}

foresim_status foresim_env_get_result(const foresim_env *env, int32_t slot, int32_t *actions,
                                      size_t capacity, foresim_result *result, size_t size)
{
    FS_TRY(check_started(env, slot));
    const fs_env_slot *own = &env->slots[slot];
    if (actions)
        FS_TRY(fs_check_capacity("actions", capacity, own->steps));
    const foresim_result now = {
        .outcome = own->outcome,
        .steps = own->steps,
        .shortest = own->shortest,
        .spl = spl_of(own),
    };
    FS_TRY(fs_struct_write("result", result, size, &now, sizeof now));
    for (size_t step = 0; actions && step < own->steps; step++)
        actions[step] = own->actions[step];
    return FORESIM_OK;
}

static double mean(double sum, uint64_t count)
{
    return count ? sum / (double)count : 0;
}

foresim_status foresim_env_take_score(foresim_env *env, foresim_score *score, size_t size)
{
    FS_REQUIRE(env);
    fs_env_slot *const end = env->slots + env->config.slots;
    fs_tally all = {0};
    fs_tally long_only = {0};
    uint64_t unsolvable = 0;
    for (const fs_env_slot *slot = env->slots; slot < end; slot++) {
        add_to_tally(&all, &slot->all);
        add_to_tally(&long_only, &slot->long_only);
        unsolvable += slot->unsolvable;
    }
    const foresim_score total = {
        .episodes = all.episodes,
        .long_episodes = long_only.episodes,
        .unsolvable = unsolvable,
        .success = mean((double)all.successes, all.episodes),
        .spl = mean(all.spl, all.episodes),
        .long_success = mean((double)long_only.successes, long_only.episodes),
        .long_spl = mean(long_only.spl, long_only.episodes),
    };
    FS_TRY(fs_struct_write("score", score, size, &total, sizeof total));
    for (fs_env_slot *slot = env->slots; slot < end; slot++) {
        slot->all = slot->long_only = (fs_tally){0};
        slot->unsolvable = 0;
    }
    return FORESIM_OK;
}
