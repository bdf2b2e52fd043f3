/* The calls that several trainers answer: each checks its arguments, and chooses the trainer's own.
 */
#include "base/status.h"
#include "train/policy/actor_critic.h"
#include "train/policy/compatibility.h"
#include "train/policy/foresight.h"
#include "train/policy/ppo.h"

static foresim_status expect(const foresim_trainer *trainer, fs_next_call call)
{
    return fs_is_ppo(trainer) ? fs_learner_expect((const fs_learner *)trainer, call)
                              : fs_actor_critic_expect(trainer, call);
}

/* Whether the slot's episode goes on, so that its mask, reward and outcome count. */
static bool is_acting(const foresim_trainer *trainer, size_t slot)
{
    return fs_is_ppo(trainer) ? !((const fs_ppo *)trainer)->buffer.slots[slot].has_ended
                              : fs_actor_critic_is_acting((const fs_actor_critic *)trainer, slot);
}

static foresim_status act(foresim_trainer *trainer, fs_act_arrays arrays, uint32_t *running)
{
    return fs_is_ppo(trainer) ? fs_ppo_act((fs_ppo *)trainer, &arrays, running)
                              : fs_actor_critic_act((fs_actor_critic *)trainer, &arrays, running);
}

foresim_status foresim_trainer_act(foresim_trainer *trainer, const float *observations,
                                   size_t observations_length, const uint8_t *masks,
                                   size_t masks_length, int32_t *actions, size_t actions_length,
                                   uint32_t *running)
{
    FS_TRY(expect(trainer, FS_CALL_ACT));
    const fs_learner *self = (const fs_learner *)trainer;
    FS_REQUIRE(running);
    FS_TRY(fs_policy_check_step(self->policy, self->slots, observations, observations_length, masks,
                                masks_length, actions, actions_length));
    for (size_t slot = 0; slot < self->slots; slot++)
        if (!fs_policy_can_act(self->policy, masks, slot) && is_acting(trainer, slot))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "masks allows no action in slot %zu, whose episode has not ended", slot);
    return act(trainer, (fs_act_arrays){observations, masks, actions, NULL}, running);
}

foresim_status foresim_trainer_act_continuous(foresim_trainer *trainer, const float *observations,
                                              size_t observations_length, float *controls,
                                              size_t controls_length, uint32_t *running)
{
    FS_TRY(expect(trainer, FS_CALL_ACT));
    const fs_learner *self = (const fs_learner *)trainer;
    FS_REQUIRE(running);
    FS_TRY(fs_policy_check_continuous_step(self->policy, self->slots, observations,
                                           observations_length, controls, controls_length));
    return act(trainer, (fs_act_arrays){observations, NULL, NULL, controls}, running);
}

foresim_status foresim_trainer_record(foresim_trainer *trainer, const float *rewards,
                                      const uint8_t *outcomes, size_t slots)
{
    FS_TRY(expect(trainer, FS_CALL_RECORD));
    fs_learner *self = (fs_learner *)trainer;
    FS_REQUIRE_BUFFER(rewards, slots, self->slots);
    FS_REQUIRE(outcomes);
    for (size_t slot = 0; slot < slots; slot++) {
        if (!isfinite(rewards[slot]) && is_acting(trainer, slot))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "rewards[%zu] is NaN or infinite", slot);
        if (outcomes[slot] > FORESIM_SUCCESS_AT_LIMIT && is_acting(trainer, slot))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "outcomes[%zu] is %d, expected 0 to %d", slot,
                           outcomes[slot], FORESIM_SUCCESS_AT_LIMIT);
    }
    if (fs_is_ppo(trainer))
        fs_ppo_record((fs_ppo *)trainer, rewards, outcomes);
    else
        fs_actor_critic_record((fs_actor_critic *)trainer, rewards, outcomes);
    self->next_call = FS_CALL_ACT;
    return FORESIM_OK;
}

foresim_status foresim_trainer_collect(foresim_trainer *trainer, foresim_env *env)
{
    FS_TRY(expect(trainer, FS_CALL_ACT));
    const fs_learner *self = (const fs_learner *)trainer;
    FS_TRY(fs_check_compatible(self->policy, self->slots, env));
    if (trainer->batch_under_way)
        return FS_FAIL(FORESIM_ERROR_STATE, "a batch is under way: finish or discard it");
    return fs_is_ppo(trainer) ? fs_ppo_collect((fs_ppo *)trainer, env)
                              : fs_actor_critic_collect((fs_actor_critic *)trainer, env);
}

foresim_status foresim_trainer_backward(foresim_trainer *trainer)
{
    if (fs_is_foresight(trainer))
        return fs_foresight_backward((fs_foresight *)trainer);
    if (fs_is_ppo(trainer))
        return fs_ppo_backward((fs_ppo *)trainer);
    FS_TRY(fs_actor_critic_expect(trainer, FS_CALL_BACKWARD));
    fs_actor_critic_backward((fs_actor_critic *)trainer);
    return FORESIM_OK;
}
