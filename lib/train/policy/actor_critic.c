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
    fs_model model = fs_policy_describe(self->policy);
    fs_model_add_number(&model, "slots", self->config.slots);
    fs_model_add_number(&model, "max_steps", self->config.max_steps);
    fs_model_add_number(&model, "shards", self->config.shards);
    fs_model_add_number(&model, "seed", self->config.seed);
    if (self->config.ranks > 1)
        fs_model_add_number(&model, "ranks", self->config.ranks);
    if (self->policy->kind.has_foresim)
        fs_model_add_tensors(&model, &self->replay.tensors, self->replay.entries);
    if (self->policy->kind.has_success_predictor) {
        const fs_adviser *adviser = &self->policy->adviser;
        fs_model_add_tensors(&model, &self->hindsight.tensors, self->hindsight.entries);
        fs_list_added_features(adviser, self->hindsight.tensors.entries[0].name, &model.additions);
        for (size_t i = 0; i < trainer->moments.count; i++)
            fs_list_added_flat(adviser, trainer->moments.entries[i].name, &model.additions);
    }
    return model;
}

static void refresh(foresim_trainer *trainer)
{
    ((fs_actor_critic *)trainer)->policy->revision++;
}

static const fs_method method = {.name = "actor-critic", .describe = describe, .refresh = refresh};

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
        .rollout = {.policy = self->policy,
                    .episode_count = slots,
                    .max_steps = config->max_steps,
                    .haste = (real)config->haste},
    };
    fs_rollout_lay_out(&shard.rollout, arena);
    fs_loss_lay_out(&shard.loss, &shard.rollout, arena);
    FS_TAKE(arena, shard.gradient, self->shard_gradient_length, 1);
    FS_TAKE(arena, shard.observations, slots, self->policy->config.observation_size);
    FS_TAKE(arena, shard.masks, slots, self->policy->config.action_count);
    FS_TAKE(arena, shard.controls, slots, self->policy->config.action_count);
    FS_TAKE(arena, shard.actions, slots, 1);
    FS_TAKE(arena, shard.rewards, slots, 1);
    FS_TAKE(arena, shard.outcomes, slots, 1);
    return shard;
}

static void lay_out(void *handle, fs_arena *arena)
{
    fs_actor_critic *self = handle;
    fs_trainer_lay_out(&self->trainer, arena);
    FS_TAKE(arena, self->transposed, self->trainer.weight_count, 1);
    FS_TAKE(arena, self->shards, self->config.shards, 1);
    for (size_t i = 0; i < self->config.shards; i++) {
        const fs_shard shard = lay_out_shard(self, arena, i);
        if (self->shards)
            self->shards[i] = shard;
    }
    if (self->policy->kind.has_success_predictor)
        fs_hindsight_lay_out(&self->hindsight, &self->policy->adviser, arena,
                             self->config.max_steps);
    if (self->policy->kind.has_foresim) {
        const size_t rows = self->config.replay_batch;
        fs_replay_lay_out(&self->replay, arena);
        fs_imaginer_lay_out(&self->policy->imagination->imaginer, &self->imaginer, arena, rows);
        FS_TAKE(arena, self->subgoals, rows, self->policy->config.state_size);
    }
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

foresim_status foresim_trainer_create_actor_critic(foresim_policy *policy,
                                                   const foresim_actor_critic_config *config,
                                                   foresim_trainer **trainer)
{
    FS_REQUIRE(policy);
    FS_REQUIRE(trainer);
    fs_actor_critic draft = {.policy = policy, .config = defaults};
    FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_TRY(check_config(&draft.config));
    draft.config.shards = (uint32_t)fs_min(draft.config.shards, draft.config.slots);

    draft.trainer = fs_trainer_draft(&method, &policy->object, foresim_policy_weight_count(policy),
                                     draft.config.clip);
    /* Adam clips each group of weights by its own norm. */
    fs_adam *adam = &draft.trainer.adam;
    adam->groups[adam->group_count++] = (fs_weight_group){policy->weights, policy->tensors.length};
    draft.shard_gradient_length = policy->tensors.length;
    const fs_adviser *adviser = &policy->adviser;
    if (policy->kind.is_mapper) {
        adam->groups[0].count = draft.shard_gradient_length = adviser->log_sizes;
        adam->groups[adam->group_count++] = (fs_weight_group){
            policy->weights + adviser->log_sizes, policy->tensors.length - adviser->log_sizes};
        fs_hindsight_declare(&draft.hindsight, adviser,
                             (size_t)FS_PLACES_PER_SUCCESS * draft.config.replay_size);
    }
    const foresim_imagination *imagination = policy->imagination;
    if (policy->kind.has_foresim) {
        const size_t split = imagination->imaginer_start;
        adam->groups[adam->group_count++] = (fs_weight_group){imagination->weights, split};
        adam->groups[adam->group_count++] =
            (fs_weight_group){imagination->weights + split, imagination->tensors.length - split};
        draft.shard_gradient_length += split;
        fs_replay_declare(&draft.replay, draft.config.replay_size, policy->config.state_size,
                          policy->config.goal_size);
    }

    fs_actor_critic *created =
        fs_object_create(policy->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *trainer = &created->trainer;
    return FORESIM_OK;
}

bool fs_is_actor_critic(const foresim_trainer *trainer)
{
    return trainer && trainer->method == &method;
}

foresim_status fs_actor_critic_expect(const foresim_trainer *trainer, fs_next_call call)
{
    static const char *const waits_for[] = {
        [FS_CALL_ACT] = "observations: call foresim_trainer_act",
        [FS_CALL_RECORD] = "the rewards of its actions: call foresim_trainer_record",
        [FS_CALL_BACKWARD] = "the backward pass of its batch: call foresim_trainer_backward",
    };
    FS_TRY(fs_trainer_check_method(trainer, &method));
    const fs_actor_critic *self = (const fs_actor_critic *)trainer;
    if (trainer->batch_under_way && self->revision != self->policy->revision)
        return FS_FAIL(FORESIM_ERROR_STATE,
                       "the policy's weights have changed since this batch began: discard it");
    const fs_next_call expected = trainer->batch_under_way ? self->next_call : FS_CALL_ACT;
    if (call != expected)
        return FS_FAIL(FORESIM_ERROR_STATE, "the trainer waits for %s", waits_for[expected]);
    return FORESIM_OK;
}

uint64_t fs_actor_critic_batch_seed(const fs_actor_critic *self)
{
    /* Hosts tend to seed episodes by foresim_seed(seed, batch), so keep clear of those streams. */
    return foresim_seed(self->config.seed, ~self->trainer.progress.batches);
}

void fs_actor_critic_begin_batch(fs_actor_critic *self)
{
    for (fs_shard *shard = self->shards; shard < self->shards + self->config.shards; shard++)
        fs_rollout_begin(&shard->rollout, fs_actor_critic_batch_seed(self),
                         (size_t)self->config.rank * self->config.slots + shard->first_slot);
    self->revision = self->policy->revision;
    self->trainer.batch_under_way = true;
    self->trainer.has_gradient = self->trainer.has_successes = false;
    self->has_attention = false;
}

foresim_status fs_actor_critic_check_overflow(fs_actor_critic *self)
{
    for (const fs_shard *shard = self->shards; shard < self->shards + self->config.shards; shard++)
        if (shard->rollout.overflowed != FS_NO_SLOT) {
            self->trainer.batch_under_way = false;
            return fs_policy_check_overflow(shard->first_slot + shard->rollout.overflowed,
                                            "the batch has been discarded");
        }
    return FORESIM_OK;
}

fs_policy_passes fs_actor_critic_passes(const fs_actor_critic *self, real *gradient)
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

const fs_shard *fs_shard_of(const fs_actor_critic *self, size_t slot)
{
    FS_ASSERT(slot < self->config.slots);
    const fs_shard *shard = self->shards;
    while (slot >= shard->first_slot + shard->rollout.episode_count)
        shard++;
    return shard;
}

static bool is_acting(const fs_actor_critic *self, size_t slot)
{
    const fs_shard *shard = fs_shard_of(self, slot);
    return !self->trainer.batch_under_way ||
           shard->rollout.episodes[slot - shard->first_slot].phase == FS_EPISODE_ACTING;
}

typedef struct act_call {
    const fs_actor_critic *self;
    const float *observations;
    const uint8_t *masks;
    int32_t *actions; /* Either this or `controls` is NULL. */
    float *controls;
} act_call;

static void act_on_shard(void *argument, size_t index)
{
    const act_call *call = argument;
    const foresim_policy_config *config = &call->self->policy->config;
    fs_shard *shard = &call->self->shards[index];
    const size_t first = shard->first_slot;
    shard->acting =
        fs_rollout_act(&shard->rollout, call->observations + first * config->observation_size,
                       call->masks ? call->masks + first * config->action_count : NULL,
                       call->actions ? call->actions + first : shard->actions,
                       call->controls ? call->controls + first * config->action_count : NULL);
}

static foresim_status act(fs_actor_critic *self, act_call call, uint32_t *running)
{
    if (!self->trainer.batch_under_way)
        fs_actor_critic_begin_batch(self);
    fs_parallel_for(self->trainer.object.context, act_on_shard, &call, self->config.shards);
    *running = 0;
    FS_TRY(fs_actor_critic_check_overflow(self));
    for (size_t i = 0; i < self->config.shards; i++)
        *running += (uint32_t)self->shards[i].acting;
    self->next_call = *running > 0 ? FS_CALL_RECORD : FS_CALL_BACKWARD;
    return FORESIM_OK;
}

foresim_status foresim_trainer_act(foresim_trainer *trainer, const float *observations,
                                   size_t observations_length, const uint8_t *masks,
                                   size_t masks_length, int32_t *actions, size_t actions_length,
                                   uint32_t *running)
{
    FS_TRY(fs_actor_critic_expect(trainer, FS_CALL_ACT));
    fs_actor_critic *self = (fs_actor_critic *)trainer;
    FS_REQUIRE(running);
    FS_TRY(fs_policy_check_step(self->policy, self->config.slots, observations, observations_length,
                                masks, masks_length, actions, actions_length));
    for (size_t slot = 0; slot < self->config.slots; slot++)
        if (!fs_policy_can_act(self->policy, masks, slot) && is_acting(self, slot))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "masks allows no action in slot %zu, whose episode has not ended", slot);
    return act(self, (act_call){self, observations, masks, actions, NULL}, running);
}

foresim_status foresim_trainer_act_continuous(foresim_trainer *trainer, const float *observations,
                                              size_t observations_length, float *controls,
                                              size_t controls_length, uint32_t *running)
{
    FS_TRY(fs_actor_critic_expect(trainer, FS_CALL_ACT));
    fs_actor_critic *self = (fs_actor_critic *)trainer;
    FS_REQUIRE(running);
    FS_TRY(fs_policy_check_continuous_step(self->policy, self->config.slots, observations,
                                           observations_length, controls, controls_length));
    return act(self, (act_call){self, observations, NULL, NULL, controls}, running);
}

foresim_status foresim_trainer_record(foresim_trainer *trainer, const float *rewards,
                                      const uint8_t *outcomes, size_t slots)
{
    FS_TRY(fs_actor_critic_expect(trainer, FS_CALL_RECORD));
    fs_actor_critic *self = (fs_actor_critic *)trainer;
    FS_REQUIRE_BUFFER(rewards, slots, self->config.slots);
    FS_REQUIRE(outcomes);
    for (size_t slot = 0; slot < slots; slot++) {
        if (!isfinite(rewards[slot]) && is_acting(self, slot))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "rewards[%zu] is NaN or infinite", slot);
        if (outcomes[slot] > FORESIM_SUCCESS_AT_LIMIT && is_acting(self, slot))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "outcomes[%zu] is %d, expected 0 to %d", slot,
                           outcomes[slot], FORESIM_SUCCESS_AT_LIMIT);
    }
    for (fs_shard *shard = self->shards; shard < self->shards + self->config.shards; shard++)
        fs_rollout_record(&shard->rollout, rewards + shard->first_slot,
                          outcomes + shard->first_slot);
    self->next_call = FS_CALL_ACT;
    return FORESIM_OK;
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
