/* A tiny adapting policy, a batch for it, and that batch's loss: for either precision. */
#ifndef TESTS_ADAPTING_H
#define TESTS_ADAPTING_H

#include "models.h"
#include "nn/parameters.h"
#include "train/policy/actor_critic.h"

enum {
    TINY_SLOTS = 8,
    TINY_ACTIONS = 3,
    TINY_STEPS = 9,
    TINY_VARIANTS = 12
};

/* The variant's bits choose the scope, ForeSIM, an image and a relation graph. */
static inline foresim_policy *tiny_policy(int variant, uint32_t seed)
{
    foresim_policy_config config = small_policy_config((uint32_t)variant / 2 % 2, seed);
    config.observation_size = 5;
    config.goal_size = config.key_size = 2;
    config.action_count = TINY_ACTIONS;
    config.encoder_size = config.head_size = 4;
    config.state_size = 3;
    config.imagination_scale = 1;
    config.adaptation = variant % 2 ? FORESIM_ADAPT_ALL : FORESIM_ADAPT_HEAD;
    config.adaptation_steps = 1 + seed % 3;
    config.adaptation_count = 1 + seed % 4;
    config.adaptation_rate = 0.3F;
    if (variant / 4 % 2) {
        config.image_width = config.image_height = 3;
        config.image_channels = config.convolution_count = config.strides[0] = 1;
        config.filters[0] = config.kernels[0] = 2;
        config.observation_size = 12;
    }
    if (variant / 8 % 2) {
        config.detection_count = config.detection_size = config.appearance_size = 2;
        config.node_hidden_size = config.node_size = 2;
        config.observation_size = 11;
    }
    foresim_policy *policy;
    OK(foresim_policy_create(context, &config, &policy));
    fs_random random = fs_random_stream(seed, (uint64_t)variant);
    fs_randomise(policy->weights, policy->tensors.length, 0.6, &random);
    if (policy->imagination)
        fs_randomise(policy->imagination->weights, policy->imagination->tensors.length, 0.6,
                     &random);
    /* Else a loss may sit on the leak, or a head be dead, and then hardly anything adapts. */
    policy->weights[policy->adaptation.loss.layers[1].bias] += 3;
    policy->weights[policy->network.head.bias] += 2;
    return policy;
}

/* Episodes of many lengths that end in every way, the trainer's limit too, under masks. */
static inline fs_actor_critic *tiny_batch(foresim_policy *policy, uint32_t seed)
{
    CONFIG(actor_critic_config, settings);
    settings.slots = TINY_SLOTS;
    settings.shards = 2;
    settings.max_steps = TINY_STEPS;
    settings.entropy_weight = 0.3F;
    settings.seed = seed;
    foresim_trainer *trainer;
    OK(foresim_trainer_create_actor_critic(policy, &settings, &trainer));
    const size_t length = (size_t)TINY_SLOTS * policy->config.observation_size;
    for (size_t step = 0;; step++) {
        uint8_t masks[TINY_SLOTS * TINY_ACTIONS];
        uint8_t outcomes[TINY_SLOTS] = {FORESIM_RUNNING};
        int32_t actions[TINY_SLOTS];
        uint32_t running;
        for (size_t i = 0; i < COUNT(masks); i++)
            masks[i] = i % TINY_ACTIONS == 0 || below(4) > 0;
        OK(foresim_trainer_act(trainer, noisy_floats(length), length, masks, COUNT(masks), actions,
                               TINY_SLOTS, &running));
        if (running == 0)
            break;
        if (step + 1 < TINY_SLOTS)
            outcomes[step] = (uint8_t)(1 + (step + seed / 3) % 4);
        OK(foresim_trainer_record(trainer, noisy_floats(TINY_SLOTS), outcomes, TINY_SLOTS));
    }
    OK(foresim_trainer_backward(trainer));
    return (fs_actor_critic *)trainer;
}

/* Adapts afresh, but keeps the actions, advantages, returns and imagined states of the batch. */
static inline double outer_loss(const fs_actor_critic *self)
{
    double loss = 0;
    for (fs_shard *shard = self->shards; shard < self->shards + self->config.shards; shard++) {
        fs_rollout *rollout = &shard->rollout;
        const fs_actor_critic_loss *critic = &shard->loss;
        const fs_policy_passes passes = fs_learner_passes(&self->learner, shard->gradient);
        fs_rollout_rerun(rollout);
        fs_loss_estimate_values(critic, rollout, &passes);
        for (size_t row = 0; row < fs_rollout_row_count(rollout); row++) {
            const fs_rollout_row *recorded = &rollout->rows[row];
            if (recorded->action == FORESIM_NO_ACTION)
                continue;
            const size_t place = critic->starts[recorded->episode] + recorded->step;
            const real *p = rollout->activations.logits + row * TINY_ACTIONS;
            const double error = critic->values[place] - critic->returns[place];
            loss += self->config.value_weight * error * error / 2 -
                    critic->advantages[place] * log((double)p[recorded->action]);
            for (size_t i = 0; i < TINY_ACTIONS; i++)
                loss += p[i] > 0 ? self->config.entropy_weight * log((double)p[i]) * p[i] : 0;
        }
    }
    return loss / self->config.slots;
}

static inline double outer_slope(const fs_actor_critic *self, real *weight, real step)
{
    const real original = *weight;
    *weight = original + step;
    const double above = outer_loss(self);
    *weight = original - step;
    const double beneath = outer_loss(self);
    *weight = original;
    return (above - beneath) / (2 * step);
}

#endif
