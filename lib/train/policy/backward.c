/* A complete batch's gradient: the policy's from its rollouts, the imaginer's from the replay. */
#include "base/invariant.h"
#include "base/status.h"
#include "nn/parameters.h"
#include "train/policy/actor_critic.h"
#include "train/policy/foresight.h"
#include "train/policy/outcome.h"
#include "train/policy/replay.h"

/* The gradient of the classes' sizes is clipped with the predictor's, and must not drown that. */
#define SIZE_WEIGHT ((real)0.01)

static void transpose_weights(const fs_actor_critic *self)
{
    const foresim_policy *policy = self->policy;
    fs_parameters_transpose(&policy->tensors, policy->weights, self->transposed);
    if (policy->kind.has_foresim)
        fs_parameters_transpose(&policy->imagination->tensors, policy->imagination->weights,
                                self->transposed + policy->tensors.length);
}

static void backward_on_shard(void *argument, size_t index)
{
    const fs_actor_critic *self = argument;
    fs_shard *shard = &self->shards[index];
    const fs_policy_passes passes = fs_actor_critic_passes(self, shard->gradient);
    fs_zero(shard->gradient, self->shard_gradient_length);
    fs_loss_estimate_values(&shard->loss, &shard->rollout, &passes);
    fs_loss_set_targets(&shard->loss, &shard->rollout, &self->config);
    fs_loss_backward(&shard->loss, &shard->rollout, &self->config, &passes);
}

static void sum_shards(fs_actor_critic *self)
{
    foresim_trainer *trainer = &self->trainer;
    fs_loss_sums total = {0};
    fs_zero(trainer->gradient, trainer->weight_count);
    for (const fs_shard *shard = self->shards; shard < self->shards + self->config.shards;
         shard++) {
        const fs_loss_sums *sums = &shard->loss.sums;
        trainer->kernels.add_scaled(trainer->gradient, 1, shard->gradient,
                                    self->shard_gradient_length);
        total.loss += sums->loss;
        total.entropy += sums->entropy;
        total.reward += sums->reward;
        total.steps += sums->steps;
        total.successes += sums->successes;
    }
    const double episodes = self->config.slots;
    trainer->progress.steps += total.steps;
    trainer->progress.loss = total.loss / episodes;
    trainer->progress.reward = total.reward / episodes;
    trainer->progress.success = (double)total.successes / episodes;
    trainer->progress.entropy = total.entropy / (double)total.steps;
}

/* In hindsight, a success's sub-goal is the state that its last step attended to most. */
static void store_subgoals(fs_actor_critic *self, const fs_shard *shard)
{
    const foresim_policy_config *config = &self->policy->config;
    const fs_rollout *rollout = &shard->rollout;
    const fs_actor_critic_loss *loss = &shard->loss;
    for (size_t i = 0; i < rollout->episode_count; i++) {
        const real *attention = loss->last_attention + i * rollout->max_steps;
        /* One overflowed state in the replay would spoil every later gradient, and checkpoint. */
        if (!fs_is_success(rollout->episodes[i].outcome) || !isfinite(attention[0]))
            continue;
        const real *states = loss->states + loss->starts[i] * config->state_size;
        const size_t subgoal = fs_argmax(attention, rollout->episodes[i].steps);
        /* Episode i's first row is row i. */
        FS_ASSERT(rollout->rows[i].episode == i);
        const real *goal =
            fs_goal_in(config, rollout->activations.observations + i * config->observation_size);
        fs_replay_store(&self->replay, self->trainer.successes++, states, goal,
                        states + subgoal * config->state_size);
    }
}

static void learn_from_maps(fs_actor_critic *self, const fs_shard *shard)
{
    const fs_pass pass = fs_actor_critic_passes(self, self->trainer.gradient).network;
    fs_learn_sizes(&shard->rollout, &pass, SIZE_WEIGHT / (real)self->config.slots);
    if (self->policy->kind.has_success_predictor)
        fs_hindsight_label(&self->hindsight, &shard->rollout, &self->trainer.successes);
}

foresim_status foresim_trainer_backward(foresim_trainer *trainer)
{
    if (fs_is_foresight(trainer))
        return fs_foresight_backward((fs_foresight *)trainer);
    FS_TRY(fs_actor_critic_expect(trainer, FS_CALL_BACKWARD));
    fs_actor_critic *self = (fs_actor_critic *)trainer;
    transpose_weights(self);
    fs_parallel_for(trainer->object.context, backward_on_shard, self, self->config.shards);
    sum_shards(self);
    self->earlier_successes = trainer->successes;
    for (const fs_shard *shard = self->shards; shard < self->shards + self->config.shards;
         shard++) {
        if (self->policy->kind.is_mapper)
            learn_from_maps(self, shard);
        if (self->policy->kind.has_foresim)
            store_subgoals(self, shard);
    }
    self->has_attention = self->policy->kind.has_foresim;
    self->replay_seed = fs_actor_critic_batch_seed(self);
    fs_learn_from_replay(self);
    trainer->has_successes = true;
    trainer->progress.batches++;
    trainer->has_gradient = true;
    trainer->batch_under_way = false;
    return FORESIM_OK;
}
