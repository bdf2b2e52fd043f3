/* The gradient of a complete batch: the policy's from its tapes, the imaginer's from the replay. */
#include "base/status.h"
#include "nn/parameters.h"
#include "train/policy/actor_critic.h"
#include "train/policy/foresight.h"
#include "train/policy/outcome.h"

/* The sizes are clipped with the spatial head, and must not drown its gradient. */
#define SIZE_WEIGHT ((real)0.01)

fs_objective_passes fs_actor_critic_passes(const fs_actor_critic *self, real *gradient)
{
    const foresim_policy *policy = self->policy;
    const fs_kernels *kernels = &self->trainer.kernels;
    const size_t own = policy->tensors.length;
    fs_objective_passes passes = {
        .network = {kernels, policy->weights, self->transposed, gradient, false},
    };
    if (policy->imagination)
        passes.imagination = (fs_pass){kernels, policy->imagination->weights,
                                       self->transposed + own, gradient + own, false};
    return passes;
}

static void transpose_weights(const fs_actor_critic *self)
{
    const foresim_policy *policy = self->policy;
    fs_parameters_transpose(&policy->tensors, policy->weights, self->transposed);
    if (policy->imagination)
        fs_parameters_transpose(&policy->imagination->tensors, policy->imagination->weights,
                                self->transposed + policy->tensors.length);
}

static void backward_on_shard(void *argument, size_t index)
{
    const fs_actor_critic *self = argument;
    fs_shard *shard = &self->shards[index];
    const fs_objective_passes passes = fs_actor_critic_passes(self, shard->gradient);
    fs_zero(shard->gradient, self->shard_gradient_length);
    fs_objective_criticise(&shard->objective, &shard->tape, &passes);
    fs_objective_set_targets(&shard->objective, &shard->tape, &self->config);
    fs_objective_backward(&shard->objective, &shard->tape, &self->config, &passes);
}

static void sum_shards(fs_actor_critic *self)
{
    foresim_trainer *trainer = &self->trainer;
    fs_objective_sums total = {0};
    fs_zero(trainer->gradient, trainer->weight_count);
    for (const fs_shard *shard = self->shards; shard < self->shards + self->config.shards;
         shard++) {
        const fs_objective_sums *sums = &shard->objective.sums;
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
static void remember_successes(fs_actor_critic *self, const fs_shard *shard)
{
    const foresim_policy_config *config = &self->policy->config;
    const fs_tape *tape = &shard->tape;
    const fs_objective *objective = &shard->objective;
    for (size_t i = 0; i < tape->episode_count; i++) {
        const real *attention = objective->last_attention + i * tape->max_steps;
        /* One overflowed state in the replay would spoil every later gradient, and checkpoint. */
        if (!fs_is_success(tape->episodes[i].outcome) || !isfinite(attention[0]))
            continue;
        const real *states = objective->states + objective->starts[i] * config->state_size;
        const size_t subgoal = fs_argmax(attention, tape->episodes[i].steps);
        /* Episode i's first row is row i. */
        const real *goal =
            tape->activations.observations + (i + 1) * config->observation_size - config->goal_size;
        fs_replay_store(&self->replay, self->trainer.successes++, states, goal,
                        states + subgoal * config->state_size);
    }
}

static void review_maps(fs_actor_critic *self, const fs_shard *shard)
{
    const fs_pass pass = fs_actor_critic_passes(self, self->trainer.gradient).network;
    fs_learn_sizes(&shard->tape, &pass, SIZE_WEIGHT / (real)self->config.slots);
    if (self->policy->mapper.imagines)
        fs_hindsight_review(&self->hindsight, &shard->tape, &self->trainer.successes);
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
        if (self->policy->config.map_size > 0)
            review_maps(self, shard);
        if (self->policy->imagination)
            remember_successes(self, shard);
    }
    self->has_attention = self->policy->imagination;
    self->recall_seed = fs_actor_critic_batch_seed(self);
    fs_recall(self);
    trainer->has_successes = true;
    trainer->progress.batches++;
    trainer->has_gradient = true;
    trainer->batch_under_way = false;
    return FORESIM_OK;
}
