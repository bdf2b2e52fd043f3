/* The environment handle, whatever its task: beginning, observing and stepping episodes. */
#include "sim/env/env.h"

#include "base/invariant.h"
#include "base/status.h"

#include <inttypes.h>
#include <string.h>

/* The slots that are worth a thread. A worker draws and plays episodes, which is the longer job. */
enum {
    SLOTS_A_WORKER = 8,
    SLOTS_AN_OBSERVER = 32
};

static size_t threads_for(const foresim_context *context, size_t slots, size_t slots_each)
{
    return fs_min(context->config.threads, fs_max(1, slots / slots_each));
}

size_t fs_env_worker_count(const foresim_context *context, size_t slots)
{
    return threads_for(context, slots, SLOTS_A_WORKER);
}

void fs_env_lay_out(foresim_env *env, fs_arena *arena)
{
    FS_TAKE(arena, env->slots, fs_env_slots_kept(env), 1);
    for (size_t i = 0; i < fs_env_slots_kept(env); i++) {
        fs_env_slot slot = {0};
        FS_TAKE(arena, slot.actions, env->shape.max_steps, fs_env_action_size(env));
        if (env->slots)
            env->slots[i] = slot;
    }
}

void foresim_env_destroy(foresim_env *env)
{
    fs_object_release(env);
}

foresim_status foresim_env_get_shape(const foresim_env *env, foresim_env_shape *shape, size_t size)
{
    FS_REQUIRE(env);
    return fs_struct_write("shape", shape, size, &env->shape, sizeof env->shape);
}

foresim_status fs_env_check_started(const foresim_env *env, int32_t slot)
{
    FS_REQUIRE(env);
    FS_TRY(fs_check_slot(slot, env->shape.slots));
    if (env->slots[slot].origin.kind == FS_NOT_STARTED)
        return FS_FAIL(FORESIM_ERROR_STATE,
                       "slot %" PRId32 " has no episode yet: reset or start it", slot);
    return FORESIM_OK;
}

foresim_status fs_env_check_can_draw(const foresim_env *env)
{
    return env->task->check_can_draw ? env->task->check_can_draw(env) : FORESIM_OK;
}

foresim_status fs_env_lacks(const foresim_env *env, const char *what)
{
    return FS_FAIL(FORESIM_ERROR_UNSUPPORTED, "env is for %s, which has no %s", env->task->name,
                   what);
}

void fs_env_begin(fs_env_slot *slot, const fs_origin *origin, uint32_t max_steps, uint32_t shortest)
{
    slot->origin = *origin;
    slot->outcome = FORESIM_RUNNING;
    slot->steps = 0;
    slot->max_steps = max_steps;
    slot->shortest = shortest;
}

foresim_status foresim_env_set_difficulty(foresim_env *env, uint32_t moves)
{
    FS_REQUIRE(env);
    if (!env->task->has_difficulty)
        return fs_env_lacks(env, "difficulty");
    env->difficulty = moves;
    return FORESIM_OK;
}

void fs_env_draw(foresim_env *env, size_t worker, size_t slot, uint64_t seed)
{
    const fs_origin origin = {.kind = FS_DRAWN, .difficulty = env->difficulty, .seed = seed};
    env->task->draw(env, worker, slot, &origin);
}

static size_t first_slot_of(const foresim_env *env, size_t worker)
{
    return fs_share_start(env->shape.slots, env->worker_count, worker);
}

typedef struct reset {
    foresim_env *env;
    uint64_t seed;
} reset;

static void reset_share(void *argument, size_t worker)
{
    const reset *r = argument;
    const size_t end = first_slot_of(r->env, worker + 1);
    for (size_t slot = first_slot_of(r->env, worker); slot < end; slot++)
        fs_env_draw(r->env, worker, slot, foresim_seed(r->seed, slot));
}

foresim_status foresim_env_reset(foresim_env *env, int32_t slot, uint64_t seed)
{
    FS_REQUIRE(env);
    if (slot != FORESIM_ALL_SLOTS)
        FS_TRY(fs_check_slot(slot, env->shape.slots));
    FS_TRY(fs_env_check_can_draw(env));
    if (slot == FORESIM_ALL_SLOTS)
        fs_parallel_for(env->object.context, reset_share, &(reset){env, seed}, env->worker_count);
    else
        fs_env_draw(env, 0, (size_t)slot, seed);
    return FORESIM_OK;
}

foresim_status foresim_env_start(foresim_env *env, int32_t slot, const foresim_episode *episode)
{
    FS_REQUIRE(env);
    if (!env->task->start)
        return fs_env_lacks(env, "given episodes");
    FS_TRY(fs_check_slot(slot, env->shape.slots));
    fs_origin origin = {.kind = FS_GIVEN};
    FS_TRY(fs_struct_read("episode", &origin.given, sizeof origin.given, episode));
    return env->task->start(env, (size_t)slot, &origin);
}

void fs_env_observe(const foresim_env *env, size_t slot, float *observation, uint8_t *mask)
{
    const bool running = fs_env_is_running(env, slot);
    memset(observation, 0, env->shape.observation_size * sizeof *observation);
    if (mask)
        memset(mask, running, env->shape.action_count);
    if (env->slots[slot].origin.kind != FS_NOT_STARTED)
        env->task->observe(env, slot, observation, running ? mask : NULL);
}

typedef struct reading {
    const foresim_env *env;
    float *observations;
    uint8_t *masks;
    size_t shares;
} reading;

static void observe_share(void *argument, size_t share)
{
    const reading *r = argument;
    const foresim_env_shape *shape = &r->env->shape;
    const size_t end = fs_share_start(shape->slots, r->shares, share + 1);
    for (size_t slot = fs_share_start(shape->slots, r->shares, share); slot < end; slot++)
        fs_env_observe(r->env, slot, r->observations + slot * shape->observation_size,
                       r->masks ? r->masks + slot * shape->action_count : NULL);
}

foresim_status foresim_env_observe(const foresim_env *env, float *observations,
                                   size_t observations_length, uint8_t *masks, size_t masks_length)
{
    FS_REQUIRE(env);
    const size_t slots = env->shape.slots;
    FS_REQUIRE_BUFFER(observations, observations_length,
                      fs_size_multiply(slots, env->shape.observation_size));
    if (masks || masks_length != 0)
        FS_REQUIRE_BUFFER(masks, masks_length, slots * env->shape.action_count);
    const size_t shares = threads_for(env->object.context, slots, SLOTS_AN_OBSERVER);
    fs_parallel_for(env->object.context, observe_share,
                    &(reading){env, observations, masks, shares}, shares);
    return FORESIM_OK;
}

static void count_episode(fs_env_slot *slot)
{
    FS_ASSERT(slot->outcome != FORESIM_RUNNING);
    fs_tallies_add_episode(&slot->tallies, slot->outcome == FORESIM_SUCCESS, slot->shortest,
                           slot->steps);
}

void fs_env_time_out(foresim_env *env, size_t slot)
{
    if (!fs_env_is_running(env, slot))
        return;
    env->slots[slot].outcome = FORESIM_TIMEOUT;
    count_episode(&env->slots[slot]);
}

uint8_t fs_env_step(foresim_env *env, size_t slot, int32_t action, const float *controls,
                    float *reward)
{
    fs_env_slot *own = &env->slots[slot];
    *reward = 0;
    if (action == FORESIM_NO_ACTION || !fs_env_is_running(env, slot))
        return own->outcome;

    FS_ASSERT(own->steps < own->max_steps && own->max_steps <= env->shape.max_steps);
    uint8_t *record = own->actions + own->steps++ * fs_env_action_size(env);
    if (env->shape.continuous && controls) {
        memcpy(record, controls, fs_env_action_size(env));
        own->outcome = env->task->push(env, slot, controls, reward);
    } else {
        *record = (uint8_t)action;
        own->outcome = env->task->perform(env, slot, action);
    }
    if (own->outcome != FORESIM_RUNNING)
        count_episode(own);
    else if (own->steps == own->max_steps)
        fs_env_time_out(env, slot);
    *reward += env->task->rewards[own->outcome];
    return own->outcome;
}

foresim_status foresim_env_step(foresim_env *env, const int32_t *actions, float *rewards,
                                uint8_t *outcomes, size_t slots)
{
    FS_REQUIRE(env);
    if (env->shape.continuous)
        return fs_env_lacks(env, "discrete actions");
    FS_REQUIRE_BUFFER(actions, slots, env->shape.slots);
    FS_REQUIRE(rewards);
    FS_REQUIRE(outcomes);
    const int32_t action_count = (int32_t)env->shape.action_count;
    for (size_t slot = 0; slot < slots; slot++) {
        if (actions[slot] < FORESIM_NO_ACTION || actions[slot] >= action_count)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "actions[%zu] is %" PRId32 ", expected -1 to %" PRId32, slot,
                           actions[slot], action_count - 1);
        if (actions[slot] != FORESIM_NO_ACTION)
            FS_TRY(fs_env_check_started(env, (int32_t)slot));
    }
    for (size_t slot = 0; slot < slots; slot++)
        outcomes[slot] = fs_env_step(env, slot, actions[slot], NULL, &rewards[slot]);
    return FORESIM_OK;
}

foresim_status foresim_env_step_continuous(foresim_env *env, const float *controls,
                                           size_t controls_length, float *rewards,
                                           uint8_t *outcomes, size_t slots)
{
    FS_REQUIRE(env);
    if (!env->shape.continuous)
        return fs_env_lacks(env, "continuous actions");
    const size_t count = env->shape.action_count;
    FS_REQUIRE_BUFFER(controls, controls_length, env->shape.slots * count);
    FS_REQUIRE_BUFFER(rewards, slots, env->shape.slots);
    FS_REQUIRE(outcomes);
    FS_TRY(fs_check_finite("controls", controls, controls_length));
    for (size_t slot = 0; slot < slots; slot++)
        outcomes[slot] = fs_env_step(env, slot, 0, controls + slot * count, &rewards[slot]);
    return FORESIM_OK;
}
