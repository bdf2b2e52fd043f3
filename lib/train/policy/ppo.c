/* Creating the PPO trainer, and what its checkpoints hold. */
#include "train/policy/ppo.h"

#include "base/status.h"
#include "train/policy/statistics.h"

#include <float.h>

enum {
    USUAL_ROLLOUT = 1024,
    FEWEST_ROLLOUT_STEPS = 16,
    USUAL_MINIBATCH = 128,
    MOST_ROLLOUT_ROWS = 1 << 26,
    USUAL_SHARDS = 4,
    WORK_WORTH_A_SHARD = 1 << 22, /* A minibatch's rows times the weights. */
    LAYER_SIZE = 64
};

static const foresim_ppo_config defaults = {
    .slots = 8,
    .epochs = 5,
    .window = 16,
    .replay_size = 2048,
    .replay_batch = 32,
    .discount = 0.99F,
    .trace_decay = 0.95F,
    .clip_range = 0.2F,
    .entropy_weight = 0.003F,
    .value_weight = 1,
    .clip = 0.5F,
    .ranks = 1,
};

foresim_status foresim_ppo_config_init(foresim_ppo_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

foresim_status foresim_ppo_policy_config(foresim_policy_config *config, size_t size)
{
    foresim_policy_config own;
    FS_TRY(foresim_policy_config_init(&own, sizeof own));
    own.observation_size = own.action_count = 0; /* The host must give these. */
    own.goal_size = own.imagine = own.head_size = 0;
    own.reactive = own.scaling = 1;
    own.encoder_size = own.state_size = own.critic_size = LAYER_SIZE;
    own.activation = FORESIM_ACTIVATION_TANH;
    own.layout = "custom";
    return fs_struct_write("config", config, size, &own, sizeof own);
}

static fs_model describe(const foresim_trainer *trainer)
{
    const fs_ppo *self = (const fs_ppo *)trainer;
    fs_model model = fs_policy_describe(self->learner.policy);
    fs_model_add_text(&model, "method", "ppo");
    fs_model_add_number(&model, "seed", self->config.seed);
    fs_model_add_tensors(&model, &self->returns_tensors, self->returns);
    if (self->learner.policy->kind.has_foresim)
        fs_model_add_tensors(&model, &self->learner.replay.tensors, self->learner.replay.entries);
    return model;
}

void fs_ppo_forget_episode(fs_ppo *self, size_t slot)
{
    fs_agents_forget_episode(self->agents, slot);
    fs_buffer_restart(&self->buffer, slot);
}

static foresim_status restore(foresim_trainer *trainer, const foresim_archive *checkpoint)
{
    FS_TRY(fs_trainer_restore(trainer, checkpoint));
    fs_ppo *self = (fs_ppo *)trainer;
    self->updates_left = 0;
    for (size_t slot = 0; slot < self->config.slots; slot++)
        fs_ppo_forget_episode(self, slot);
    return FORESIM_OK;
}

static const fs_method method = {
    .name = "PPO", .describe = describe, .refresh = fs_learner_refresh, .restore = restore};

bool fs_is_ppo(const foresim_trainer *trainer)
{
    return trainer && trainer->method == &method;
}

foresim_status fs_ppo_expect(const foresim_trainer *trainer, fs_next_call call)
{
    FS_TRY(fs_trainer_check_method(trainer, &method));
    return fs_learner_expect((const fs_learner *)trainer, call);
}

static fs_ppo_shard lay_out_shard(const fs_ppo *self, fs_arena *arena, size_t index)
{
    const foresim_ppo_config *config = &self->config;
    const size_t first = fs_share_start(config->slots, config->shards, index);
    fs_ppo_shard shard = {
        .first_slot = first,
        .slot_count = fs_share_start(config->slots, config->shards, index + 1) - first,
    };
    fs_agent_worker_lay_out(&shard.worker, self->learner.policy, arena, shard.slot_count);
    fs_staging_lay_out(&shard.staging, self->learner.policy, arena, shard.slot_count);
    fs_minibatch_lay_out(&shard.minibatch, &self->buffer, arena);
    FS_TAKE(arena, shard.gradient, self->learner.shard_gradient_length, 1);
    return shard;
}

static void lay_out(void *handle, fs_arena *arena)
{
    fs_ppo *self = handle;
    fs_learner_lay_out(&self->learner, arena);
    fs_buffer_lay_out(&self->buffer, arena);
    FS_TAKE(arena, self->returns, FS_RETURNS_LENGTH, 1);
    FS_TAKE(arena, self->statistics, fs_statistics_length(self->learner.policy), 1);
    FS_TAKE(arena, self->share_starts,
            fs_size_multiply(self->config.minibatches + 1, self->config.shards), 1);
    FS_TAKE(arena, self->shards, self->config.shards, 1);
    for (size_t i = 0; i < self->config.shards; i++) {
        const fs_ppo_shard shard = lay_out_shard(self, arena, i);
        if (self->shards)
            self->shards[i] = shard;
    }
}

static void finish(void *handle)
{
    foresim_agents_destroy(((fs_ppo *)handle)->agents);
}

static foresim_status check_config(const foresim_ppo_config *config)
{
    FS_REQUIRE_FIELD(config, slots, 1, 65536);
    FS_REQUIRE_FIELD(config, rollout_steps, 0,
                     (double)fs_min(65536, MOST_ROLLOUT_ROWS / config->slots));
    FS_REQUIRE_FIELD(config, epochs, 1, 1024);
    FS_REQUIRE_FIELD(config, window, 1, 1024);
    FS_REQUIRE_FIELD(config, shards, 0, 256);
    FS_REQUIRE_FIELD(config, replay_size, 1, 1 << 20);
    FS_REQUIRE_FIELD(config, replay_batch, 1, 65536);
    FS_REQUIRE_FIELD(config, discount, 0, 1);
    FS_REQUIRE_FIELD(config, trace_decay, 0, 1);
    FS_REQUIRE_FIELD(config, clip_range, 0, (double)FLT_MAX);
    FS_REQUIRE_FIELD(config, entropy_weight, 0, (double)FLT_MAX);
    FS_REQUIRE_FIELD(config, value_weight, 0, (double)FLT_MAX);
    FS_REQUIRE_FIELD(config, clip, 0, (double)FLT_MAX);
    FS_REQUIRE_FIELD(config, ranks, 1, 65536);
    FS_REQUIRE_FIELD(config, rank, 0, config->ranks - 1);
    return FORESIM_OK;
}

/* Make the choices that the host left open. None may depend on the number of threads. */
static foresim_status settle_config(foresim_ppo_config *config, size_t weight_count)
{
    if (config->rollout_steps == 0)
        config->rollout_steps =
            (uint32_t)fs_max(USUAL_ROLLOUT / config->slots, FEWEST_ROLLOUT_STEPS);
    const size_t rows = (size_t)config->slots * config->rollout_steps;
    if (config->minibatches == 0)
        config->minibatches = (uint32_t)fs_max(rows / USUAL_MINIBATCH, 1);
    FS_REQUIRE_FIELD(config, minibatches, 1, (double)fs_min(rows, 1 << 20));
    const size_t work = fs_size_multiply(rows / config->minibatches, weight_count);
    const size_t usual = fs_min(fs_max(work / WORK_WORTH_A_SHARD, 1), USUAL_SHARDS);
    config->shards = (uint32_t)fs_min(config->shards ? config->shards : usual, config->slots);
    return FORESIM_OK;
}

foresim_status foresim_trainer_create_ppo(foresim_policy *policy, const foresim_ppo_config *config,
                                          foresim_trainer **trainer)
{
    FS_REQUIRE(policy);
    FS_REQUIRE(trainer);
    const fs_policy_kind *kind = &policy->kind;
    if (kind->is_mapper || kind->adapts || kind->has_vin)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED,
                       "PPO cannot train a mapper, or a policy that adapts or holds a VIN: use "
                       "foresim_trainer_create_actor_critic");
    const size_t weight_count = foresim_policy_weight_count(policy);
    fs_ppo draft = {.config = defaults};
    FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_TRY(check_config(&draft.config));
    FS_TRY(settle_config(&draft.config, weight_count));

    draft.learner = (fs_learner){
        .trainer = fs_trainer_draft(&method, &policy->object, weight_count, draft.config.clip),
        .policy = policy,
        .slots = draft.config.slots,
        .replay_batch = draft.config.replay_batch,
    };
    draft.learner.trainer.object.finish = finish;
    /* A minibatch runs a few hundred rows at a time, too few to repay BLIS's packing. */
    if (policy->object.context->config.products == FORESIM_PRODUCTS_AUTO)
        draft.learner.trainer.kernels.multiply_large = NULL;
    fs_learner_declare(&draft.learner, draft.config.replay_size);
    draft.buffer = (fs_rollout_buffer){
        .policy = policy,
        .slot_count = draft.config.slots,
        .steps = draft.config.rollout_steps,
        .window = kind->is_reactive && !kind->has_foresim ? 1 : draft.config.window,
    };
    fs_tensors_add(&draft.returns_tensors, "returns", ".rms", (size_t[4]){1});
    fs_tensors_add(&draft.returns_tensors, "returns", ".count", (size_t[4]){1});

    fs_ppo *created = fs_object_create(policy->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    const foresim_agents_config crowd = {
        .struct_size = sizeof crowd, .slots = draft.config.slots, .temperature = 1};
    const foresim_status status = foresim_agents_create(policy, &crowd, &created->agents);
    if (status == FORESIM_OK)
        *trainer = &created->learner.trainer;
    else
        foresim_trainer_destroy(&created->learner.trainer);
    return status;
}
