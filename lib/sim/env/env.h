/* What every task's environment has. Slots share no changing state, so threads may split them. */
#ifndef FS_SIM_ENV_ENV_H
#define FS_SIM_ENV_ENV_H

#include "base/object.h"
#include "sim/env/tally.h"

#include <foresim/env.h>
#include <stdbool.h>

enum {
    FS_MAX_CONTROLS = 2,
    FS_MAX_ENV_SLOTS = 65536,
    FS_MAX_EPISODE_STEPS = 65536
};

enum {
    FS_NOT_STARTED,
    FS_DRAWN,
    FS_GIVEN
};

/* All that it takes to begin an episode again. */
typedef struct fs_origin {
    uint32_t kind;
    uint32_t difficulty;
    uint64_t seed;
    foresim_episode given;
} fs_origin;

typedef struct fs_env_slot {
    uint8_t *actions; /* [steps][fs_env_action_size] */
    uint32_t steps, max_steps, shortest;
    uint8_t outcome;
    fs_origin origin;
    fs_tallies tallies;
} fs_env_slot;

/* `draw` and `start` set the task's own state, then call fs_env_begin. */
typedef struct fs_task {
    const char *name;
    float rewards[FORESIM_TIMEOUT + 1]; /* For a step, by its outcome. */
    bool has_difficulty;
    bool shows_map; /* An observation begins with what a policy's VIN reads. */

    /* NULL if an episode can always be drawn. */
    foresim_status (*check_can_draw)(const foresim_env *env);
    void (*draw)(foresim_env *env, size_t worker, size_t slot, const fs_origin *origin);

    /* NULL if episodes cannot be given. Checks the episode, and changes nothing if it fails. */
    foresim_status (*start)(foresim_env *env, size_t slot, const fs_origin *origin);

    /* A task has one of these. It returns the outcome; the step limit is not its concern. */
    uint8_t (*perform)(foresim_env *env, size_t slot, int32_t action);
    uint8_t (*push)(foresim_env *env, size_t slot, const float *controls, float *extra_reward);

    /* `observation` comes zeroed. `mask` comes allowing everything, or is NULL. */
    void (*observe)(const foresim_env *env, size_t slot, float *observation, uint8_t *mask);
} fs_task;

/* Each task's handle begins with this. */
struct foresim_env {
    fs_object object;
    const fs_task *task;
    foresim_env_shape shape;
    uint64_t fingerprint; /* Of all that a replay depends on. */
    uint32_t difficulty;
    size_t worker_count;
    fs_env_slot *slots; /* [fs_env_slots_kept] */
};

/* One more than the host sees: a snapshot is tried out in the last. */
static inline size_t fs_env_slots_kept(const foresim_env *env)
{
    return (size_t)env->shape.slots + 1;
}

/* The bytes of one recorded action. */
static inline size_t fs_env_action_size(const foresim_env *env)
{
    return env->shape.continuous ? env->shape.action_count * sizeof(float) : 1;
}

static inline bool fs_env_is_running(const foresim_env *env, size_t slot)
{
    const fs_env_slot *own = &env->slots[slot];
    return own->origin.kind != FS_NOT_STARTED && own->outcome == FORESIM_RUNNING;
}

size_t fs_env_worker_count(const foresim_context *context, size_t slots);
void fs_env_lay_out(foresim_env *env, fs_arena *arena);

foresim_status fs_env_check_started(const foresim_env *env, int32_t slot);
foresim_status fs_env_check_can_draw(const foresim_env *env);

/* The error for a call that this task does not support. */
foresim_status fs_env_lacks(const foresim_env *env, const char *what);

void fs_env_begin(fs_env_slot *slot, const fs_origin *origin, uint32_t max_steps,
                  uint32_t shortest);

/* Begin a slot's episode from `seed`, with the scratch of one of the env's workers. */
void fs_env_draw(foresim_env *env, size_t worker, size_t slot, uint64_t seed);

/* `mask` may be NULL. */
void fs_env_observe(const foresim_env *env, size_t slot, float *observation, uint8_t *mask);

/* Returns the outcome. A continuous task reads `controls`, unless `action` is FORESIM_NO_ACTION. */
uint8_t fs_env_step(foresim_env *env, size_t slot, int32_t action, const float *controls,
                    float *reward);

/* End a slot's episode now, if it is still running. */
void fs_env_time_out(foresim_env *env, size_t slot);

#endif
