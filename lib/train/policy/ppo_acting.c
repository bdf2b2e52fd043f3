/* Filling PPO's rollout buffer, in the host's environment or in a built-in one. */
#include "base/status.h"
#include "sim/env/env.h"
#include "train/policy/ppo.h"

static void begin_rollout(fs_ppo *self)
{
    foresim_trainer *trainer = &self->learner.trainer;
    const uint64_t seed = fs_learner_batch_seed(&self->learner, self->config.seed);
    const size_t first_stream = (size_t)self->config.rank * self->config.slots;
    for (size_t slot = 0; slot < self->config.slots; slot++)
        self->agents->slots[slot].random = fs_random_stream(seed, first_stream + slot);
    for (size_t i = 0; i < self->config.shards; i++)
        self->shards[i].worker.overflowed_slot = FS_NO_SLOT;
    fs_buffer_clear(&self->buffer);
    self->updates_left = 0;
    trainer->batch_under_way = true;
    trainer->has_gradient = trainer->has_successes = false;
}

static size_t append(const fs_ppo *self, size_t slot, const float *observation)
{
    const fs_agent_memory memory = fs_agents_memory(self->agents, slot);
    return fs_buffer_append(&self->buffer, slot, observation, memory.hidden, memory.cell);
}

/* Keep an observation that no action will follow, if the critic needs it. */
static void bootstrap(const fs_ppo *self, size_t slot, const float *observation)
{
    if (fs_buffer_awaits_observation(&self->buffer, slot))
        append(self, slot, observation);
}

static bool is_full(const fs_rollout_buffer *buffer, size_t first_slot, size_t count)
{
    bool any = false;
    for (size_t slot = first_slot; slot < first_slot + count; slot++)
        any |= buffer->slots[slot].rows >= buffer->steps;
    return any;
}

/* `outputs` is the slot's row of logits, as the step left it. */
static void keep_action(const fs_ppo *self, size_t slot, const fs_step_agent *stepped,
                        const real *outputs)
{
    const fs_rollout_buffer *buffer = &self->buffer;
    const foresim_policy *policy = buffer->policy;
    const size_t count = policy->config.action_count;
    const size_t row = fs_buffer_first_row(buffer, slot) + buffer->slots[slot].rows - 1;
    if (policy->kind.is_continuous) {
        fs_copy(buffer->controls + row * count, outputs, count);
        outputs = stepped->memory.logits;
    } else {
        memcpy(buffer->choices + row * policy->branches.count, stepped->action,
               policy->branches.count * sizeof *buffer->choices);
        for (size_t i = 0; i < count; i++)
            buffer->allowed[row * count + i] = !stepped->allowed || stepped->allowed[i];
    }
    fs_transition *transition = &buffer->transitions[row];
    transition->has_action = true;
    transition->log_probability = fs_log_probability(buffer, row, outputs);
    if (policy->kind.has_foresim && transition->begins_segment) {
        const size_t size = policy->config.state_size;
        fs_copy(fs_buffer_kept(buffer, FS_KEPT_SUBGOAL, row), stepped->memory.subgoal, size);
        fs_copy(fs_buffer_kept(buffer, FS_KEPT_FIRST_STATE, row),
                fs_agents_first_state(self->agents, slot), size);
    }
}

static void give_no_action(const foresim_policy *policy, const fs_act_arrays *own)
{
    for (size_t i = 0; own->actions && i < policy->branches.count; i++)
        own->actions[i] = FORESIM_NO_ACTION;
    for (size_t i = 0; own->controls && i < policy->config.action_count; i++)
        own->controls[i] = 0;
}

/* An agent whose episode has ended acts too, since that is simpler, but its action is dropped. */
static void act_on_chunk(const fs_ppo *self, fs_ppo_shard *shard, size_t first, size_t count,
                         const fs_act_arrays *arrays)
{
    const foresim_policy *policy = self->learner.policy;
    const fs_buffer_slot *slots = self->buffer.slots + first;
    for (size_t i = 0; i < count; i++) {
        const float *observation = arrays->observations + i * policy->config.observation_size;
        if (slots[i].has_ended)
            bootstrap(self, first + i, observation);
        else
            append(self, first + i, observation);
    }
    fs_agent_worker *worker = &shard->worker;
    if (!fs_agents_act_chunk(
            self->agents, worker, first, count, arrays->observations, arrays->masks,
            arrays->actions ? arrays->actions : shard->staging.actions, arrays->controls))
        return;
    for (size_t row = 0; row < worker->row_count; row++) {
        const size_t i = worker->index_of_row[row];
        if (slots[i].has_ended) {
            const fs_act_arrays own = fs_act_arrays_from(arrays, policy, i);
            give_no_action(policy, &own);
        } else {
            keep_action(self, first + i, &worker->agents[row],
                        worker->rows.logits + row * policy->config.action_count);
        }
    }
}

/* The arrays begin at the shard's first slot. */
static void act_on_shard(const fs_ppo *self, fs_ppo_shard *shard, const fs_act_arrays *arrays)
{
    for (size_t done = 0; done < shard->slot_count; done += FS_AGENT_CHUNK) {
        const fs_act_arrays chunk = fs_act_arrays_from(arrays, self->learner.policy, done);
        act_on_chunk(self, shard, shard->first_slot + done,
                     fs_min(FS_AGENT_CHUNK, shard->slot_count - done), &chunk);
    }
}

static foresim_status check_overflow(fs_ppo *self)
{
    size_t lowest = FS_NO_SLOT;
    for (size_t i = 0; i < self->config.shards; i++)
        lowest = fs_min(lowest, self->shards[i].worker.overflowed_slot);
    if (lowest != FS_NO_SLOT)
        self->learner.trainer.batch_under_way = false;
    return fs_policy_check_overflow(lowest, "the rollout has been discarded");
}

/* ---- The host's environment ---- */

typedef struct act_call {
    const fs_ppo *self;
    const fs_act_arrays *arrays;
} act_call;

static void act_task(void *argument, size_t index)
{
    const act_call *call = argument;
    fs_ppo_shard *shard = &call->self->shards[index];
    const fs_act_arrays own =
        fs_act_arrays_from(call->arrays, call->self->learner.policy, shard->first_slot);
    act_on_shard(call->self, shard, &own);
}

foresim_status fs_ppo_act(fs_ppo *self, const fs_act_arrays *arrays, uint32_t *running)
{
    fs_learner *learner = &self->learner;
    if (!learner->trainer.batch_under_way)
        begin_rollout(self);
    *running = 0;
    if (is_full(&self->buffer, 0, learner->slots)) {
        for (size_t slot = 0; slot < learner->slots; slot++) {
            const fs_act_arrays own = fs_act_arrays_from(arrays, learner->policy, slot);
            bootstrap(self, slot, own.observations);
            give_no_action(learner->policy, &own);
        }
        learner->next_call = FS_CALL_ESTIMATE;
        return FORESIM_OK;
    }
    fs_parallel_for(learner->trainer.object.context, act_task, &(act_call){self, arrays},
                    self->config.shards);
    FS_TRY(check_overflow(self));
    *running = self->config.slots;
    learner->next_call = FS_CALL_RECORD;
    return FORESIM_OK;
}

void fs_ppo_record(fs_ppo *self, const float *rewards, const uint8_t *outcomes)
{
    for (size_t slot = 0; slot < self->config.slots; slot++) {
        if (self->buffer.slots[slot].has_ended)
            fs_ppo_forget_episode(self, slot);
        else
            fs_buffer_record(&self->buffer, slot, rewards[slot], outcomes[slot],
                             (double)self->config.discount);
    }
}

foresim_status foresim_trainer_restart(foresim_trainer *trainer, int32_t slot,
                                       const float *last_observation, size_t length)
{
    FS_TRY(fs_ppo_expect(trainer, FS_CALL_ACT));
    fs_ppo *self = (fs_ppo *)trainer;
    FS_TRY(fs_check_slot(slot, self->config.slots));
    const bool is_needed =
        trainer->batch_under_way && fs_buffer_awaits_observation(&self->buffer, (size_t)slot);
    if (is_needed)
        FS_REQUIRE(last_observation);
    if (last_observation || length > 0)
        FS_TRY(fs_policy_check_observations(self->learner.policy, 1, last_observation, length));
    if (is_needed)
        append(self, (size_t)slot, last_observation);
    fs_ppo_forget_episode(self, (size_t)slot);
    return FORESIM_OK;
}

/* ---- A built-in environment ---- */

typedef struct collection {
    fs_ppo *self;
    foresim_env *env;
    size_t workers;
} collection;

/* Observe a slot, in a new episode if its last has ended. */
static void observe(const collection *c, size_t worker, size_t slot, float *observation,
                    uint8_t *mask)
{
    fs_env_observe(c->env, slot, observation, mask);
    if (fs_env_is_running(c->env, slot))
        return;
    bootstrap(c->self, slot, observation);
    fs_ppo_forget_episode(c->self, slot);
    fs_env_draw(c->env, worker, slot, fs_random_bits(&c->self->agents->slots[slot].random));
    fs_env_observe(c->env, slot, observation, mask);
}

static void collect_shard(const collection *c, size_t worker, fs_ppo_shard *shard)
{
    fs_ppo *self = c->self;
    const fs_staging *staged = &shard->staging;
    const size_t inputs = c->env->shape.observation_size;
    const size_t choices = c->env->shape.action_count;
    const fs_act_arrays arrays = {staged->observations, staged->masks, staged->actions,
                                  staged->controls};
    for (;;) {
        for (size_t i = 0; i < shard->slot_count; i++)
            observe(c, worker, shard->first_slot + i, staged->observations + i * inputs,
                    staged->masks + i * choices);
        if (is_full(&self->buffer, shard->first_slot, shard->slot_count))
            break;
        act_on_shard(self, shard, &arrays);
        if (shard->worker.overflowed_slot != FS_NO_SLOT)
            return;
        for (size_t i = 0; i < shard->slot_count; i++) {
            float reward;
            const uint8_t outcome = fs_env_step(c->env, shard->first_slot + i, staged->actions[i],
                                                staged->controls + i * choices, &reward);
            fs_buffer_record(&self->buffer, shard->first_slot + i, reward, outcome,
                             (double)self->config.discount);
        }
    }
    for (size_t i = 0; i < shard->slot_count; i++)
        bootstrap(self, shard->first_slot + i, staged->observations + i * inputs);
}

/* Drawing an episode needs one of the environment's workers, which may be fewer than the shards. */
static void collect_task(void *argument, size_t worker)
{
    const collection *c = argument;
    for (size_t i = worker; i < c->self->config.shards; i += c->workers)
        collect_shard(c, worker, &c->self->shards[i]);
}

foresim_status fs_ppo_collect(fs_ppo *self, foresim_env *env)
{
    FS_TRY(fs_env_check_can_draw(env));
    begin_rollout(self);
    /* The host may have reset the environment, or brought another. */
    for (size_t slot = 0; slot < self->config.slots; slot++)
        if (env->slots[slot].steps == 0 || self->buffer.slots[slot].has_ended)
            fs_ppo_forget_episode(self, slot);
    collection c = {self, env, fs_min(self->config.shards, env->worker_count)};
    fs_parallel_for(self->learner.trainer.object.context, collect_task, &c, c.workers);
    self->learner.next_call = FS_CALL_ESTIMATE;
    return check_overflow(self);
}
