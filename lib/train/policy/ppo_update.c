/* PPO's epochs: each backward pass gives the gradient of the next minibatch. */
#include "base/status.h"
#include "train/policy/ppo.h"
#include "train/policy/replay.h"

static void backward_on_shard(void *argument, size_t index)
{
    const fs_ppo *self = argument;
    const foresim_ppo_config *config = &self->config;
    fs_ppo_shard *shard = &self->shards[index];
    const fs_policy_passes passes = fs_learner_passes(&self->learner, shard->gradient);
    fs_zero(shard->gradient, self->learner.shard_gradient_length);
    shard->sums = (fs_clipped_sums){0};

    /* Minibatches differ a little in size. With one scale for all, every step counts alike. */
    const real scale = (real)config->minibatches / (real)self->rollout_actions;
    const size_t minibatch = self->updates_left % config->minibatches;
    const size_t *share = self->share_starts + minibatch * config->shards + index;
    for (size_t next = share[0]; next < share[1];) {
        next += fs_minibatch_load(&shard->minibatch, self->buffer.segments + next, share[1] - next);
        fs_clipped_loss(&shard->minibatch, config, &passes, scale, &shard->sums);
    }
}

static void sum_shards(fs_ppo *self)
{
    foresim_trainer *trainer = &self->learner.trainer;
    fs_clipped_sums total = {0};
    fs_zero(trainer->gradient, trainer->weight_count);
    for (const fs_ppo_shard *shard = self->shards; shard < self->shards + self->config.shards;
         shard++) {
        trainer->kernels.add_scaled(trainer->gradient, 1, shard->gradient,
                                    self->learner.shard_gradient_length);
        total.loss += shard->sums.loss;
        total.entropy += shard->sums.entropy;
        total.divergence += shard->sums.divergence;
        total.steps += shard->sums.steps;
    }
    if (total.steps == 0)
        return;
    trainer->progress.loss = total.loss / (double)total.steps;
    trainer->progress.entropy = total.entropy / (double)total.steps;
    trainer->progress.divergence = total.divergence / (double)total.steps;
}

foresim_status fs_ppo_backward(fs_ppo *self)
{
    fs_learner *learner = &self->learner;
    foresim_trainer *trainer = &learner->trainer;
    const foresim_ppo_config *config = &self->config;
    if (self->updates_left == 0)
        return FS_FAIL(FORESIM_ERROR_STATE, "no minibatch is left: complete a rollout, and then "
                                            "call foresim_trainer_estimate");
    if (self->updates_left < (size_t)config->epochs * config->minibatches)
        learner->earlier_successes = trainer->successes;
    if (self->updates_left-- % config->minibatches == 0) {
        fs_buffer_shuffle(&self->buffer, &self->shuffling);
        fs_buffer_deal(&self->buffer, (size_t)config->minibatches * config->shards,
                       self->share_starts);
    }

    fs_learner_transpose(learner);
    fs_parallel_for(trainer->object.context, backward_on_shard, self, config->shards);
    sum_shards(self);
    learner->replay_random = fs_random_stream(fs_random_bits(&self->replay_seeds), 0);
    fs_learn_from_replay(learner);
    trainer->has_gradient = trainer->has_successes = true;
    return FORESIM_OK;
}

foresim_status foresim_trainer_learn(foresim_trainer *trainer, float learning_rate)
{
    FS_TRY(fs_check_learning_rate(learning_rate));
    uint32_t updates;
    FS_TRY(foresim_trainer_estimate(trainer, NULL, 0, &updates));
    for (uint32_t i = 0; i < updates; i++) {
        FS_TRY(fs_ppo_backward((fs_ppo *)trainer));
        FS_TRY(foresim_trainer_apply(trainer, learning_rate));
    }
    return FORESIM_OK;
}
