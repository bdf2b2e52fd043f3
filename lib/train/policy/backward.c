/* A complete batch's gradient: the policy's from its rollouts, the imaginer's from the replay. */
#include "base/invariant.h"
#include "train/policy/actor_critic.h"
#include "train/policy/outcome.h"
#include "train/policy/replay.h"

/* The gradient of the classes' sizes is clipped with the predictor's, and must not drown that. */
#define SIZE_WEIGHT ((real)0.01)

static void backward_on_shard(void *argument, size_t index)
{
    const fs_actor_critic *self = argument;
    fs_shard *shard = &self->shards[index];
    const fs_policy_passes passes = fs_learner_passes(&self->learner, shard->gradient);
    fs_zero(shard->gradient, self->learner.shard_gradient_length);
    fs_loss_estimate_values(&shard->loss, &shard->rollout, &passes);
    fs_loss_set_targets(&shard->loss, &shard->rollout, &self->config);
    fs_loss_backward(&shard->loss, &shard->rollout, &self->config, &passes);
}

static void sum_shards(fs_actor_critic *self)
{
    foresim_trainer *trainer = &self->learner.trainer;
    fs_loss_sums total = {0};
    fs_zero(trainer->gradient, trainer->weight_count);
    for (const fs_shard *shard = self->shards; shard < self->shards + self->config.shards;
         shard++) {
        const fs_loss_sums *sums = &shard->loss.sums;
        trainer->kernels.add_scaled(trainer->gradient, 1, shard->gradient,
                                    self->learner.shard_gradient_length);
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
    const foresim_policy_config *config = &self->learner.policy->config;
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
        fs_replay_store(&self->learner.replay, self->learner.trainer.successes++, states, goal,
                        states + subgoal * config->state_size);
    }
}

static void learn_from_maps(fs_actor_critic *self, const fs_shard *shard)
{
    const fs_pass pass = fs_learner_passes(&self->learner, self->learner.trainer.gradient).network;
    fs_learn_sizes(&shard->rollout, &pass, SIZE_WEIGHT / (real)self->config.slots);
    if (self->learner.policy->kind.has_success_predictor)
        fs_hindsight_label(&self->learner.hindsight, &shard->rollout,
                           &self->learner.trainer.successes);
}

void fs_actor_critic_backward(fs_actor_critic *self)
{
    foresim_trainer *trainer = &self->learner.trainer;
    fs_learner_transpose(&self->learner);
    fs_parallel_for(trainer->object.context, backward_on_shard, self, self->config.shards);
    sum_shards(self);
    self->learner.earlier_successes = trainer->successes;
    for (const fs_shard *shard = self->shards; shard < self->shards + self->config.shards;
         shard++) {
        if (self->learner.policy->kind.is_mapper)
            learn_from_maps(self, shard);
        if (self->learner.policy->kind.has_foresim)
            store_subgoals(self, shard);
    }
    self->has_attention = self->learner.policy->kind.has_foresim;
    /* The slots of all ranks draw their actions from the streams below this one. */
    self->learner.replay_random =
        fs_random_stream(fs_learner_batch_seed(&self->learner, self->config.seed),
                         (uint64_t)self->config.ranks * self->config.slots);
    fs_learn_from_replay(&self->learner);
    trainer->has_successes = true;
    trainer->progress.batches++;
    trainer->has_gradient = true;
    trainer->batch_under_way = false;
}
