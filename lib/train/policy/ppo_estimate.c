/* From a complete rollout to what PPO's epochs need: scaled observations, targets and advantages.
 */
#include "base/status.h"
#include "train/policy/outcome.h"
#include "train/policy/ppo.h"
#include "train/policy/statistics.h"

#define LEAST_DEVIATION 1e-8 /* Of the advantages, which may all be equal. */

size_t foresim_trainer_statistics_length(const foresim_trainer *trainer)
{
    return fs_is_ppo(trainer) ? fs_statistics_length(((const fs_learner *)trainer)->policy) : 0;
}

foresim_status foresim_trainer_get_statistics(const foresim_trainer *trainer, double *statistics,
                                              size_t length)
{
    FS_TRY(fs_ppo_expect(trainer, FS_CALL_ESTIMATE));
    FS_REQUIRE_BUFFER(statistics, length, foresim_trainer_statistics_length(trainer));
    fs_statistics_measure(&((const fs_ppo *)trainer)->buffer, statistics);
    return FORESIM_OK;
}

static foresim_status update_scales(fs_ppo *self, const double *statistics, size_t length)
{
    foresim_policy *policy = self->learner.policy;
    const size_t each = fs_statistics_length(policy);
    if (!statistics && length == 0) {
        if (self->config.ranks > 1)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "there are several ranks, so foresim_trainer_estimate needs the "
                           "statistics of them all");
        fs_statistics_measure(&self->buffer, self->statistics);
        statistics = self->statistics;
        length = each;
    }
    FS_REQUIRE_BUFFER(statistics, length, fs_size_multiply(self->config.ranks, each));
    for (size_t rank = 0; rank < self->config.ranks; rank++)
        if (!fs_statistics_are_sound(policy, statistics + rank * each))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "statistics holds no rollout's statistics for rank %zu", rank);
    for (size_t rank = 0; rank < self->config.ranks; rank++)
        fs_statistics_merge(policy, statistics + rank * each, &self->returns[FS_RETURNS_RMS],
                            &self->returns[FS_RETURNS_COUNT]);
    policy->revision++;
    return FORESIM_OK;
}

static void scale_observations(const fs_rollout_buffer *buffer)
{
    const fs_scaling *scaling = &buffer->policy->scaling;
    for (size_t slot = 0; slot < buffer->slot_count; slot++)
        fs_scale_observations(scaling,
                              buffer->observations +
                                  fs_buffer_first_row(buffer, slot) * scaling->observation_size,
                              buffer->slots[slot].rows);
}

/* The row of a segment's last action. A segment with none gives its first row. */
static size_t last_action_of(const fs_rollout_buffer *buffer, const fs_segment *segment)
{
    const size_t last = segment->first + segment->rows - 1;
    return buffer->transitions[last].has_action || segment->rows == 1 ? last : last - 1;
}

static bool ends_in_success(const fs_rollout_buffer *buffer, const fs_segment *segment)
{
    return fs_is_success(buffer->transitions[last_action_of(buffer, segment)].outcome);
}

/* In hindsight, a success's sub-goal is the state that its last step attended to most. */
static void find_subgoals(const fs_minibatch *minibatch)
{
    const fs_rollout_buffer *buffer = minibatch->buffer;
    const fs_actor_critic_loss *loss = &minibatch->loss;
    const size_t size = buffer->policy->config.state_size;
    for (size_t i = 0; i < minibatch->rollout.episode_count; i++) {
        const fs_segment *segment = &minibatch->segments[i];
        if (!ends_in_success(buffer, segment))
            continue;
        const size_t step = fs_argmax(loss->last_attention + i * buffer->window, segment->rows);
        fs_copy(fs_buffer_kept(buffer, FS_KEPT_ATTENDED, segment->first),
                loss->states + (loss->starts[i] + step) * size, size);
    }
}

static void estimate_values(void *argument, size_t index)
{
    const fs_ppo *self = argument;
    const fs_policy_kind *kind = &self->learner.policy->kind;
    fs_minibatch *minibatch = &self->shards[index].minibatch;
    const fs_policy_passes passes = fs_learner_passes(&self->learner, self->shards[index].gradient);
    const size_t end = self->share_starts[index + 1];
    for (size_t next = self->share_starts[index]; next < end;) {
        next += fs_minibatch_load(minibatch, self->buffer.segments + next, end - next);
        if (!kind->has_own_critic)
            fs_minibatch_perceive(minibatch, &passes.network);
        fs_loss_estimate_values(&minibatch->loss, &minibatch->rollout, &passes);
        for (size_t row = 0; row < fs_rollout_row_count(&minibatch->rollout); row++)
            self->buffer.transitions[fs_minibatch_source(minibatch, row)].value =
                minibatch->loss.values[fs_critic_index(&minibatch->loss, &minibatch->rollout, row)];
        if (kind->has_foresim)
            find_subgoals(minibatch);
    }
}

static void store_subgoals(fs_ppo *self)
{
    const fs_rollout_buffer *buffer = &self->buffer;
    const foresim_policy_config *config = &buffer->policy->config;
    for (size_t i = 0; i < buffer->segment_count; i++) {
        const size_t row = buffer->segments[i].first;
        const real *subgoal = fs_buffer_kept(buffer, FS_KEPT_ATTENDED, row);
        /* One overflowed state in the replay would spoil every later gradient, and checkpoint. */
        if (!ends_in_success(buffer, &buffer->segments[i]) ||
            !isfinite(self->learner.trainer.kernels.dot(subgoal, subgoal, config->state_size)))
            continue;
        fs_replay_store(&self->learner.replay, self->learner.trainer.successes++,
                        fs_buffer_kept(buffer, FS_KEPT_FIRST_STATE, row),
                        fs_goal_in(config, buffer->observations + row * config->observation_size),
                        subgoal);
    }
}

/* Generalised advantage estimation, on rewards divided by the size of the returns. */
static void estimate_advantages(const fs_ppo *self)
{
    const real discount = (real)self->config.discount;
    const real decay = discount * (real)self->config.trace_decay;
    const real rms = self->returns[FS_RETURNS_RMS];
    for (size_t slot = 0; slot < self->config.slots; slot++) {
        fs_transition *steps = self->buffer.transitions + fs_buffer_first_row(&self->buffer, slot);
        for (size_t i = self->buffer.slots[slot].rows; i-- > 0;) {
            fs_transition *step = &steps[i];
            if (!step->has_action)
                continue;
            step->advantage = (rms > 0 ? step->reward / rms : 0) - step->value;
            if (fs_has_future(step->outcome))
                step->advantage += discount * step[1].value + decay * step[1].advantage;
            step->target = step->value + step->advantage;
        }
    }
}

/* To a mean of 0 and a deviation of 1. Until a reward has come, they are only the critic's noise.
 */
static void standardise_advantages(const fs_ppo *self)
{
    const fs_rollout_buffer *buffer = &self->buffer;
    double sum = 0;
    double squares = 0;
    for (const fs_segment *s = buffer->segments; s < buffer->segments + buffer->segment_count; s++)
        for (size_t row = s->first; row < s->first + s->rows; row++) {
            const double advantage = (double)buffer->transitions[row].advantage;
            sum += advantage;
            squares += advantage * advantage;
        }
    const double mean = sum / (double)self->rollout_actions;
    const double deviation = sqrt(fmax(0, squares / (double)self->rollout_actions - mean * mean));
    const double scale = self->returns[FS_RETURNS_RMS] > 0 ? 1 / (deviation + LEAST_DEVIATION) : 0;
    for (const fs_segment *s = buffer->segments; s < buffer->segments + buffer->segment_count; s++)
        for (size_t row = s->first; row < s->first + s->rows; row++)
            buffer->transitions[row].advantage =
                (real)(((double)buffer->transitions[row].advantage - mean) * scale);
}

static void report(fs_ppo *self, const fs_rollout_tally *tally)
{
    foresim_progress *progress = &self->learner.trainer.progress;
    progress->batches++;
    progress->steps += tally->steps;
    if (tally->episodes > 0) {
        progress->reward = tally->rewards / (double)tally->episodes;
        progress->success = (double)tally->successes / (double)tally->episodes;
    }
}

foresim_status foresim_trainer_estimate(foresim_trainer *trainer, const double *statistics,
                                        size_t length, uint32_t *updates)
{
    FS_TRY(fs_ppo_expect(trainer, FS_CALL_ESTIMATE));
    FS_REQUIRE(updates);
    fs_ppo *self = (fs_ppo *)trainer;
    const foresim_ppo_config *config = &self->config;
    const fs_policy_kind *kind = &self->learner.policy->kind;
    FS_TRY(update_scales(self, statistics, length));
    if (kind->has_scaling)
        scale_observations(&self->buffer);

    fs_buffer_list_segments(&self->buffer);
    fs_buffer_deal(&self->buffer, config->shards, self->share_starts);
    fs_parallel_for(trainer->object.context, estimate_values, self, config->shards);
    self->learner.earlier_successes = trainer->successes;
    if (kind->has_foresim)
        store_subgoals(self);

    const fs_rollout_tally tally = fs_buffer_tally(&self->buffer);
    self->rollout_actions = tally.steps;
    estimate_advantages(self);
    fs_buffer_keep_actions(&self->buffer);
    standardise_advantages(self);

    /* The slots of all ranks draw their actions from the streams below these. */
    const uint64_t seed = fs_learner_batch_seed(&self->learner, config->seed);
    const uint64_t stream = (uint64_t)config->ranks * config->slots;
    self->replay_seeds = fs_random_stream(seed, stream);
    self->shuffling = fs_random_stream(seed, stream + 1 + config->rank);
    self->updates_left = *updates = config->epochs * config->minibatches;
    report(self, &tally);
    trainer->batch_under_way = false;
    return FORESIM_OK;
}
