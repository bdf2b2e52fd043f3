/* A slot as bytes. It is restored by playing it again, so no bytes can make an impossible state. */
#include "base/status.h"
#include "sim/env/env.h"

#include <string.h>

/* "fsslot", then a version. A machine of the other byte order reads another number. */
#define MAGIC UINT64_C(0x6673736c6f740001)

/* The actions follow, padded with zeros to the longest episode. */
typedef struct header {
    uint64_t magic, fingerprint;
    fs_origin origin;
    fs_tallies tallies;
    uint32_t steps, shortest, outcome, reserved;
} header;

_Static_assert(sizeof(header) == 144, "no padding, and a new version if the layout changes");

size_t foresim_env_snapshot_size(const foresim_env *env)
{
    return env ? sizeof(header) + env->shape.max_steps * fs_env_action_size(env) : 0;
}

static foresim_status check_call(const foresim_env *env, int32_t slot, const void *bytes,
                                 size_t size)
{
    FS_REQUIRE(env);
    FS_TRY(fs_check_slot(slot, env->shape.slots));
    FS_REQUIRE_BUFFER(bytes, size, foresim_env_snapshot_size(env));
    return FORESIM_OK;
}

foresim_status foresim_env_get_snapshot(const foresim_env *env, int32_t slot, void *bytes,
                                        size_t size)
{
    FS_TRY(check_call(env, slot, bytes, size));
    const fs_env_slot *own = &env->slots[slot];
    const header saved = {
        .magic = MAGIC,
        .fingerprint = env->fingerprint,
        .origin = own->origin,
        .tallies = own->tallies,
        .steps = own->steps,
        .shortest = own->shortest,
        .outcome = own->outcome,
    };
    memset(bytes, 0, size);
    memcpy(bytes, &saved, sizeof saved);
    memcpy((uint8_t *)bytes + sizeof saved, own->actions, own->steps * fs_env_action_size(env));
    return FORESIM_OK;
}

static bool is_possible(const fs_tally *tally)
{
    return tally->successes <= tally->episodes && tally->spl >= 0 &&
           tally->spl <= (double)tally->successes;
}

static bool are_possible(const fs_tallies *tallies)
{
    return is_possible(&tallies->all) && is_possible(&tallies->long_only) &&
           tallies->long_only.episodes <= tallies->all.episodes &&
           tallies->unsolvable <= tallies->all.episodes;
}

static bool begin_again(foresim_env *env, size_t slot, const fs_origin *origin)
{
    switch (origin->kind) {
    case FS_NOT_STARTED:
        fs_env_begin(&env->slots[slot], origin, 0, 0);
        return true;
    case FS_DRAWN:
        if (fs_env_check_can_draw(env) != FORESIM_OK)
            return false;
        env->task->draw(env, 0, slot, origin);
        return true;
    case FS_GIVEN:
        return env->task->start && env->task->start(env, slot, origin) == FORESIM_OK;
    default:
        return false;
    }
}

/* Returns whether the bytes were an action. */
static bool repeat(foresim_env *env, size_t slot, const uint8_t *action)
{
    float controls[FS_MAX_CONTROLS] = {0};
    if (env->shape.continuous)
        memcpy(controls, action, fs_env_action_size(env));
    else if (*action >= env->shape.action_count)
        return false;
    fs_env_step(env, slot, *action, controls, &(float){0});
    return true;
}

/* Returns whether the episode went as it was saved. */
static bool replay(foresim_env *env, size_t slot, const header *saved, const uint8_t *actions)
{
    if (saved->steps > env->shape.max_steps || !begin_again(env, slot, &saved->origin))
        return false;
    for (size_t step = 0; step < saved->steps; step++)
        if (!fs_env_is_running(env, slot) ||
            !repeat(env, slot, actions + step * fs_env_action_size(env)))
            return false;
    /* A trainer may have cut the episode short, which no action shows. */
    if (saved->outcome == FORESIM_TIMEOUT)
        fs_env_time_out(env, slot);
    fs_env_slot *own = &env->slots[slot];
    own->tallies = saved->tallies;
    return own->outcome == saved->outcome && own->shortest == saved->shortest;
}

foresim_status foresim_env_set_snapshot(foresim_env *env, int32_t slot, const void *bytes,
                                        size_t size)
{
    FS_TRY(check_call(env, slot, bytes, size));
    header saved;
    memcpy(&saved, bytes, sizeof saved);
    const uint8_t *actions = (const uint8_t *)bytes + sizeof saved;
    if (saved.magic != MAGIC)
        return FS_FAIL(FORESIM_ERROR_FORMAT, "bytes is not a snapshot that this version can read");
    if (saved.fingerprint != env->fingerprint)
        return FS_FAIL(
            FORESIM_ERROR_FORMAT,
            "the snapshot is of an env with another task, other rooms or other settings");
    if (!are_possible(&saved.tallies))
        return FS_FAIL(FORESIM_ERROR_FORMAT, "the snapshot is damaged: its score is impossible");
    const size_t spare_slot = fs_env_slots_kept(env) - 1;
    if (!replay(env, spare_slot, &saved, actions))
        return FS_FAIL(FORESIM_ERROR_FORMAT,
                       "the snapshot is damaged: its episode does not replay");
    replay(env, (size_t)slot, &saved, actions);
    return FORESIM_OK;
}
