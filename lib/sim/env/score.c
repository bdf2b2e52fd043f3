/* How episodes went: one slot's result, and the means over all that finished. */
#include "base/status.h"
#include "sim/env/env.h"

foresim_status foresim_env_get_result(const foresim_env *env, int32_t slot, int32_t *actions,
                                      size_t capacity, foresim_result *result, size_t size)
{
    FS_TRY(fs_env_check_started(env, slot));
    const fs_env_slot *own = &env->slots[slot];
    if (actions && env->shape.continuous)
        return fs_env_lacks(env, "discrete actions");
    if (actions)
        FS_TRY(fs_check_capacity("actions", capacity, own->steps));
    const foresim_result now = {
        .outcome = own->outcome,
        .steps = own->steps,
        .shortest = own->shortest,
        .spl = fs_spl(own->outcome == FORESIM_SUCCESS, own->shortest, own->steps),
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
    fs_env_slot *const end = env->slots + env->shape.slots;
    fs_tally all = {0};
    fs_tally long_only = {0};
    uint64_t unsolvable = 0;
    for (const fs_env_slot *slot = env->slots; slot < end; slot++) {
        fs_tally_add(&all, &slot->tallies.all);
        fs_tally_add(&long_only, &slot->tallies.long_only);
        unsolvable += slot->tallies.unsolvable;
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
    for (fs_env_slot *slot = env->slots; slot < end; slot++)
        slot->tallies = (fs_tallies){0};
    return FORESIM_OK;
}
