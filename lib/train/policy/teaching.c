/*
 * Imitation learning for a policy, by behaviour cloning or DAgger: a teacher's actions for the step
 * that an actor-critic trainer has just taken.
 */
#include "base/status.h"
#include "train/policy/actor_critic.h"

static foresim_status check_call(const foresim_trainer *trainer, bool continuous, const char *name,
                                 const void *answers, size_t length)
{
    FS_TRY(fs_actor_critic_expect(trainer, FS_CALL_RECORD));
    const fs_actor_critic *self = (const fs_actor_critic *)trainer;
    FS_TRY(fs_policy_check_actions(self->learner.policy, continuous));
    if (!answers)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is NULL", name);
    return fs_check_length(name, length,
                           (size_t)self->config.slots * self->learner.policy->config.action_count);
}

/* Where a slot's latest step was recorded. The rollout is NULL if the slot got no action. */
typedef struct latest_step {
    const fs_rollout *rollout;
    size_t row;
} latest_step;

static latest_step latest_step_of(const fs_actor_critic *self, size_t slot)
{
    const fs_shard *shard = fs_shard_of(self, slot);
    const fs_rollout_episode *episode = &shard->rollout.episodes[slot - shard->first_slot];
    return (latest_step){episode->phase == FS_EPISODE_ACTING ? &shard->rollout : NULL,
                         episode->last_row};
}

foresim_status foresim_trainer_teach(foresim_trainer *trainer, const uint8_t *accepted,
                                     size_t length)
{
    FS_TRY(check_call(trainer, false, "accepted", accepted, length));
    const fs_actor_critic *self = (const fs_actor_critic *)trainer;
    const size_t count = self->learner.policy->config.action_count;
    for (size_t i = 0; i < length; i++) {
        const latest_step latest = latest_step_of(self, i / count);
        if (latest.rollout && accepted[i] &&
            !latest.rollout->allowed[latest.row * count + i % count])
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "slot %zu accepts action %zu, which its mask forbade", i / count,
                           i % count);
    }
    for (size_t slot = 0; slot < self->config.slots; slot++) {
        const latest_step latest = latest_step_of(self, slot);
        if (!latest.rollout)
            continue;
        memcpy(latest.rollout->accepted + latest.row * count, accepted + slot * count, count);
        latest.rollout->rows[latest.row].is_taught =
            fs_policy_can_act(self->learner.policy, accepted, slot);
    }
    return FORESIM_OK;
}

foresim_status foresim_trainer_teach_continuous(foresim_trainer *trainer, const float *controls,
                                                size_t length)
{
    FS_TRY(check_call(trainer, true, "controls", controls, length));
    FS_TRY(fs_check_bounded("controls", controls, length, FS_MAX_INPUT));
    const fs_actor_critic *self = (const fs_actor_critic *)trainer;
    const size_t count = self->learner.policy->config.action_count;
    for (size_t slot = 0; slot < self->config.slots; slot++) {
        const latest_step latest = latest_step_of(self, slot);
        if (!latest.rollout)
            continue;
        fs_controls_from_host(&self->learner.policy->scaling, controls + slot * count,
                              latest.rollout->controls + latest.row * count, count);
        latest.rollout->rows[latest.row].is_taught = true;
    }
    return FORESIM_OK;
}
