/* Creating the actor-critic trainer, and collecting a batch that the host steps. */
#include "train/policy/actor_critic.h"

#include "base/invariant.h"
#include "base/status.h"
#include "mapper/discrete/migration.h"

#include <float.h>

/* At this, the factor 1 - haste log(steps) on a reward stays positive for 785 steps. */
#define MAX_HASTE 0.15F

static const foresim_actor_critic_config defaults = {
    .slots = 128,
    .max_steps = 30,
    .shards = 4,
    .replay_size = 2048,
    .replay_batch = 128,
    .discount = 0.97F,
    .trace_decay = 0.7F,
    .entropy_weight = 0.04F,
    .value_weight = 0.15F,
    .clip = 1,
    .ranks = 1,
};

static fs_model describe(const foresim_trainer *trainer)
{
    const fs_actor_critic *self = (const fs_actor_critic *)trainer;
    fs_model model = fs_policy_describe(self->learner.policy);
    fs_model_add_number(&model, "slots", self->config.slots);
    fs_model_add_number(&model, "max_steps", self->config.max_steps);
    fs_model_add_number(&model, "shards", self->config.shards);
    fs_model_add_number(&model, "seed", self->config.seed);
    if (self->config.ranks > 1)
        fs_model_add_number(&model, "ranks", self->config.ranks);
    if (self->learner.policy->kind.has_foresim)
        fs_model_add_tensors(&model, &self->learner.replay.tensors, self->learner.replay.entries);
    if (self->learner.policy->kind.has_success_predictor) {
        const fs_adviser *adviser = &self->learner.policy->adviser;
        fs_model_add_tensors(&model, &self->learner.hindsight.tensors,
                             self->learner.hindsight.entries);
        fs_list_added_features(adviser, self->learner.hindsight.tensors.entries[0].name,
                               &model.additions);
        for (size_t i = 0; i < trainer->moments.count; i++)
            fs_list_added_flat(adviser, trainer->moments.entries[i].name, &model.additions);
    }
    return model;
}

static const fs_method method = {
    .name = "actor-critic", .describe = describe, .refresh = fs_learner_refresh};

foresim_status foresim_actor_critic_config_init(foresim_actor_critic_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static fs_shard lay_out_shard(const fs_actor_critic *self, fs_arena *arena, size_t index)
{
    const foresim_actor_critic_config *config = &self->config;
    const size_t first = fs_share_start(config->slots, config->shards, index);
    const size_t slots = fs_share_start(config->slots, config->shards, index + 1) - first;
    fs_shard shard = {
        .first_slot = first,
        .rollout = {.policy = self->learner.policy,
                    .episode_count = slots,
                    .max_steps = config->max_steps,
                    .haste = (real)config->haste},
    };
    fs_rollout_lay_out(&shard.rollout, arena);
    fs_loss_lay_out(&shard.loss, &shard.rollout, arena);
    FS_TAKE(arena, shard.gradient, self->learner.shard_gradient_length, 1);
    fs_staging_lay_out(&shard.staging, self->learner.policy, arena, slots);
    return shard;
}

static void lay_out(void *handle, fs_arena *arena)
{
    fs_actor_critic *self = handle;
    fs_learner_lay_out(&self->learner, arena);
    FS_TAKE(arena, self->shards, self->config.shards, 1);
    for (size_t i = 0; i < self->config.shards; i++) {
        const fs_shard shard = lay_out_shard(self, arena, i);
        if (self->shards)
            self->shards[i] = shard;
    }
    if (self->learner.policy->kind.has_success_predictor)
        fs_hindsight_lay_out(&self->learner.hindsight, &self->learner.policy->adviser, arena,
                             self->config.max_steps);
}

static foresim_status check_config(const foresim_actor_critic_config *config)
{
    FS_REQUIRE_FIELD(config, slots, 1, 65536);
    FS_REQUIRE_FIELD(config, max_steps, 1, 65536);
    FS_REQUIRE_FIELD(config, shards, 1, 256);
    FS_REQUIRE_FIELD(config, replay_size, 1, 1 << 20);
    FS_REQUIRE_FIELD(config, replay_batch, 1, 65536);
    FS_REQUIRE_FIELD(config, discount, 0, 1);
    FS_REQUIRE_FIELD(config, trace_decay, 0, 1);
    FS_REQUIRE_FIELD(config, entropy_weight, 0, (double)FLT_MAX);
    FS_REQUIRE_FIELD(config, value_weight, 0, (double)FLT_MAX);
    FS_REQUIRE_FIELD(config, ranks, 1, 65536);
    FS_REQUIRE_FIELD(config, rank, 0, config->ranks - 1);
    FS_REQUIRE_FIELD(config, haste, 0, (double)MAX_HASTE);
    FS_REQUIRE_FIELD(config, clip, 0, (double)FLT_MAX);
    return FORESIM_OK;
}

static foresim_status check_policy(const foresim_policy *policy)
{
    if (policy->kind.is_multi_discrete)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED,
                       "the policy's actions are multi-discrete, which only PPO trains");
    if (policy->kind.has_scaling && *policy->scaling.count == 0)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED,
                       "the policy's observation.count is 0, and only PPO learns a scaling");
    return FORESIM_OK;
}

foresim_status foresim_trainer_create_actor_critic(foresim_policy *policy,
                                                   const foresim_actor_critic_config *config,
                                                   foresim_trainer **trainer)
{
    FS_REQUIRE(policy);
    FS_REQUIRE(trainer);
    FS_TRY(check_policy(policy));
    fs_actor_critic draft = {.config = defaults};
    FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_TRY(check_config(&draft.config));
    draft.config.shards = (uint32_t)fs_min(draft.config.shards, draft.config.slots);

    draft.learner = (fs_learner){
        .trainer = fs_trainer_draft(&method, &policy->object, foresim_policy_weight_count(policy),
                                    draft.config.clip),
        .policy = policy,
        .slots = draft.config.slots,
        .replay_batch = draft.config.replay_batch,
    };
    fs_learner_declare(&draft.learner, draft.config.replay_size);

    fs_actor_critic *created =
        fs_object_create(policy->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *trainer = &created->learner.trainer;
    return FORESIM_OK;
}

foresim_status fs_actor_critic_expect(const foresim_trainer *trainer, fs_next_call call)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    const fs_actor_critic *self = (const fs_actor_critic *)trainer;
    if (trainer->batch_under_way && self->revision != self->learner.policy->revision)
        return FS_FAIL(FORESIM_ERROR_STATE,
                       "the policy's weights have changed since this batch began: discard it");
    return fs_learner_expect(&self->learner, call);
}

void fs_actor_critic_begin_batch(fs_actor_critic *self)
{
    const uint64_t seed = fs_learner_batch_seed(&self->learner, self->config.seed);
    for (fs_shard *shard = self->shards; shard < self->shards + self->config.shards; shard++)
        fs_rollout_begin(&shard->rollout, seed,
                         (size_t)self->config.rank * self->config.slots + shard->first_slot);
    self->revision = self->learner.policy->revision;
    self->learner.trainer.batch_under_way = true;
    self->learner.trainer.has_gradient = self->learner.trainer.has_successes = false;
    self->has_attention = false;
}

foresim_status fs_actor_critic_check_overflow(fs_actor_critic *self)
{
    for (const fs_shard *shard = self->shards; shard < self->shards + self->config.shards; shard++)
        if (shard->rollout.overflowed != FS_NO_SLOT) {
            self->learner.trainer.batch_under_way = false;
            return fs_policy_check_overflow(shard->first_slot + shard->rollout.overflowed,
                                            "the batch has been discarded");
        }
    return FORESIM_OK;
}

const fs_shard *fs_shard_of(const fs_actor_critic *self, size_t slot)
{
    FS_ASSERT(slot < self->config.slots);
    const fs_shard *shard = self->shards;
    while (slot >= shard->first_slot + shard->rollout.episode_count)
        shard++;
    return shard;
}

bool fs_actor_critic_is_acting(const fs_actor_critic *self, size_t slot)
{
    const fs_shard *shard = fs_shard_of(self, slot);
    return !self->learner.trainer.batch_under_way ||
           shard->rollout.episodes[slot - shard->first_slot].phase == FS_EPISODE_ACTING;
}

typedef struct act_call {
    const fs_actor_critic *self;
    const fs_act_arrays *arrays;
} act_call;

static void act_on_shard(void *argument, size_t index)
{
    const act_call *call = argument;
    fs_shard *shard = &call->self->shards[index];
    const fs_act_arrays own =
        fs_act_arrays_from(call->arrays, call->self->learner.policy, shard->first_slot);
    shard->acting =
        fs_rollout_act(&shard->rollout, own.observations, own.masks,
                       own.actions ? own.actions : shard->staging.actions, own.controls);
}

foresim_status fs_actor_critic_act(fs_actor_critic *self, const fs_act_arrays *arrays,
                                   uint32_t *running)
{
    if (!self->learner.trainer.batch_under_way)
        fs_actor_critic_begin_batch(self);
    fs_parallel_for(self->learner.trainer.object.context, act_on_shard, &(act_call){self, arrays},
                    self->config.shards);
    *running = 0;
    FS_TRY(fs_actor_critic_check_overflow(self));
    for (size_t i = 0; i < self->config.shards; i++)
        *running += (uint32_t)self->shards[i].acting;
    self->learner.next_call = *running > 0 ? FS_CALL_RECORD : FS_CALL_BACKWARD;
    return FORESIM_OK;
}

void fs_actor_critic_record(const fs_actor_critic *self, const float *rewards,
                            const uint8_t *outcomes)
{
    for (fs_shard *shard = self->shards; shard < self->shards + self->config.shards; shard++)
        fs_rollout_record(&shard->rollout, rewards + shard->first_slot,
                          outcomes + shard->first_slot);
}

foresim_status foresim_trainer_attention(const foresim_trainer *trainer, int32_t slot,
                                         float *weights, size_t capacity, size_t *count)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    const fs_actor_critic *self = (const fs_actor_critic *)trainer;
    FS_TRY(fs_check_slot(slot, self->config.slots));
    FS_REQUIRE(weights);
    FS_REQUIRE(count);
    if (!self->has_attention)
        return FS_FAIL(FORESIM_ERROR_STATE,
                       "attention needs a policy that imagines, and a backward pass just done");
    const fs_shard *shard = fs_shard_of(self, (size_t)slot);
    const size_t episode = (size_t)slot - shard->first_slot;
    const size_t steps = shard->rollout.episodes[episode].steps;
    FS_TRY(fs_check_capacity("weights", capacity, steps));
    fs_to_floats(weights, shard->loss.last_attention + episode * self->config.max_steps, steps);
    *count = steps;
    return FORESIM_OK;
}
