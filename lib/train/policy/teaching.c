/* A teacher's answers for the step that an actor-critic trainer has just taken. */
#include "base/status.h"
#include "train/policy/actor_critic.h"

static foresim_status check_call(const foresim_trainer *trainer, bool continuous, const char *name,
                                 const void *answers, size_t length)
{
    FS_TRY(fs_actor_critic_expect(trainer, FS_CALL_RECORD));
    const fs_actor_critic *self = (const fs_actor_critic *)trainer;
    FS_TRY(fs_policy_check_actions(self->policy, continuous));
    if (!answers)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is NULL", name);
    return fs_check_length(name, length,
                           (size_t)self->config.slots * self->policy->config.action_count);
}

/* Where a slot's latest step lies on its tape. The tape is NULL if the slot got no action. */
typedef struct place {
    const fs_tape *tape;
    size_t row;
} place;

static place place_of(const fs_actor_critic *self, size_t slot)
{
    const fs_shard *shard = fs_shard_of(self, slot);
    const fs_taped_episode *episode = &shard->tape.episodes[slot - shard->first_slot];
    return (place){episode->phase == FS_EPISODE_ACTING ? &shard->tape : NULL, episode->last_row};
}

foresim_status foresim_trainer_teach(foresim_trainer *trainer, const uint8_t *accepted,
                                     size_t length)
{
    FS_TRY(check_call(trainer, false, "accepted", accepted, length));
    const fs_actor_critic *self = (const fs_actor_critic *)trainer;
    const size_t count = self->policy->config.action_count;
    for (size_t i = 0; i < length; i++) {
        const place p = place_of(self, i / count);
        if (p.tape && accepted[i] && !p.tape->allowed[p.row * count + i % count])
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "slot %zu accepts action %zu, which its mask forbade", i / count,
                           i % count);
    }
    for (size_t slot = 0; slot < self->config.slots; slot++) {
        const place p = place_of(self, slot);
        if (!p.tape)
            continue;
        memcpy(p.tape->accepted + p.row * count, accepted + slot * count, count);
        p.tape->rows[p.row].is_taught = fs_policy_can_act(self->policy, accepted, slot);
    }
    return FORESIM_OK;
}

foresim_status foresim_trainer_teach_continuous(foresim_trainer *trainer, const float *controls,
                                                size_t length)
{
    FS_TRY(check_call(trainer, true, "controls", controls, length));
    FS_TRY(fs_check_bounded("controls", controls, length, FS_MAX_INPUT));
    const fs_actor_critic *self = (const fs_actor_critic *)trainer;
    const size_t count = self->policy->config.action_count;
    for (size_t slot = 0; slot < self->config.slots; slot++) {
        const place p = place_of(self, slot);
        if (!p.tape)
            continue;
        fs_from_floats(p.tape->controls + p.row * count, controls + slot * count, count);
        p.tape->rows[p.row].is_taught = true;
    }
    return FORESIM_OK;
}
