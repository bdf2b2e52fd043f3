#include "train/policy/learner.h"

#include "base/status.h"
#include "nn/parameters.h"

static void add_group(fs_adam *adam, real *weights, size_t first, size_t end)
{
    FS_ASSERT(adam->group_count < FS_MAX_WEIGHT_GROUPS);
    adam->groups[adam->group_count++] = (fs_weight_group){weights + first, end - first};
}

void fs_learner_declare(fs_learner *draft, size_t replay_size)
{
    const foresim_policy *policy = draft->policy;
    const size_t length = policy->tensors.length;

    /* Adam clips each group of weights by its own norm. */
    fs_adam *adam = &draft->trainer.adam;
    size_t actor_end = length;
    if (policy->kind.is_mapper)
        actor_end = policy->adviser.log_sizes;
    else if (policy->kind.has_own_critic)
        actor_end = policy->network.critic.layers[0].matrix.offset;
    add_group(adam, policy->weights, 0, actor_end);
    if (actor_end < length)
        add_group(adam, policy->weights, actor_end, length);
    draft->shard_gradient_length = policy->kind.is_mapper ? actor_end : length;

    if (policy->kind.is_mapper)
        fs_hindsight_declare(&draft->hindsight, &policy->adviser,
                             FS_PLACES_PER_SUCCESS * replay_size);
    if (policy->kind.has_foresim) {
        const foresim_imagination *imagination = policy->imagination;
        const size_t split = imagination->imaginer_start;
        add_group(adam, imagination->weights, 0, split);
        add_group(adam, imagination->weights, split, imagination->tensors.length);
        draft->shard_gradient_length += split;
        fs_replay_declare(&draft->replay, replay_size, policy->config.state_size,
                          policy->config.goal_size);
    }
}

void fs_learner_lay_out(fs_learner *self, fs_arena *arena)
{
    fs_trainer_lay_out(&self->trainer, arena);
    FS_TAKE(arena, self->transposed, self->trainer.weight_count, 1);
    if (self->policy->kind.has_foresim) {
        fs_replay_lay_out(&self->replay, arena);
        fs_imaginer_lay_out(&self->policy->imagination->imaginer, &self->imaginer, arena,
                            self->replay_batch);
        FS_TAKE(arena, self->subgoals, self->replay_batch, self->policy->config.state_size);
    }
}

void fs_staging_lay_out(fs_staging *staging, const foresim_policy *policy, fs_arena *arena,
                        size_t slots)
{
    FS_TAKE(arena, staging->observations, slots, policy->config.observation_size);
    FS_TAKE(arena, staging->masks, slots, policy->config.action_count);
    FS_TAKE(arena, staging->controls, slots, policy->config.action_count);
    FS_TAKE(arena, staging->actions, slots, policy->branches.count);
    FS_TAKE(arena, staging->rewards, slots, 1);
    FS_TAKE(arena, staging->outcomes, slots, 1);
}

void fs_learner_refresh(foresim_trainer *trainer)
{
    ((fs_learner *)trainer)->policy->revision++;
}

foresim_status fs_learner_expect(const fs_learner *self, fs_next_call call)
{
    static const char *const waits_for[] = {
        [FS_CALL_ACT] = "observations: call foresim_trainer_act",
        [FS_CALL_RECORD] = "the rewards of its actions: call foresim_trainer_record",
        [FS_CALL_BACKWARD] = "the backward pass of its batch: call foresim_trainer_backward",
        [FS_CALL_ESTIMATE] = "its rollout to be used: call foresim_trainer_learn or _estimate",
    };
    const fs_next_call expected = self->trainer.batch_under_way ? self->next_call : FS_CALL_ACT;
    if (call != expected)
        return FS_FAIL(FORESIM_ERROR_STATE, "the trainer waits for %s", waits_for[expected]);
    return FORESIM_OK;
}

uint64_t fs_learner_batch_seed(const fs_learner *self, uint64_t seed)
{
    /* Hosts tend to seed episodes by foresim_seed(seed, batch), so keep clear of those streams. */
    return foresim_seed(seed, ~self->trainer.progress.batches);
}

fs_act_arrays fs_act_arrays_from(const fs_act_arrays *arrays, const foresim_policy *policy,
                                 size_t first)
{
    const size_t choices = first * policy->config.action_count;
    return (fs_act_arrays){
        .observations = arrays->observations + first * policy->config.observation_size,
        .masks = arrays->masks ? arrays->masks + choices : NULL,
        .actions = arrays->actions ? arrays->actions + first * policy->branches.count : NULL,
        .controls = arrays->controls ? arrays->controls + choices : NULL,
    };
}

void fs_learner_transpose(const fs_learner *self)
{
    const foresim_policy *policy = self->policy;
    fs_parameters_transpose(&policy->tensors, policy->weights, self->transposed);
    if (policy->kind.has_foresim)
        fs_parameters_transpose(&policy->imagination->tensors, policy->imagination->weights,
                                self->transposed + policy->tensors.length);
}

fs_policy_passes fs_learner_passes(const fs_learner *self, real *gradient)
{
    const foresim_policy *policy = self->policy;
    const fs_kernels *kernels = &self->trainer.kernels;
    const size_t own = policy->tensors.length;
    fs_policy_passes passes = {
        .network = {.kernels = kernels,
                    .weights = policy->weights,
                    .transposed = self->transposed,
                    .gradient = gradient},
    };
    if (policy->kind.has_foresim)
        passes.imagination = (fs_pass){.kernels = kernels,
                                       .weights = policy->imagination->weights,
                                       .transposed = self->transposed + own,
                                       .gradient = gradient + own};
    return passes;
}
