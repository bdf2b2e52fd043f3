/* Learning from an actor-critic's replay, and sharing what goes into it between ranks. */
#include "train/policy/replay.h"

#include "base/status.h"

/* ForeSIM's replay or a mapper's. With neither, its capacity is 0. */
typedef struct ring {
    real *entries;
    size_t capacity, entry_size;
} ring;

static ring ring_of(const fs_learner *self)
{
    const fs_replay *replay = &self->replay;
    if (self->policy->kind.has_foresim)
        return (ring){replay->entries, replay->capacity, fs_replay_entry_size(replay)};
    const fs_hindsight *hindsight = &self->hindsight;
    return (ring){hindsight->entries,
                  self->policy->kind.has_success_predictor ? hindsight->capacity : 0,
                  hindsight->entry_size};
}

void fs_learn_from_replay(fs_learner *self)
{
    foresim_trainer *trainer = &self->trainer;
    const foresim_policy *policy = self->policy;
    if (trainer->successes == 0 || ring_of(self).capacity == 0)
        return;

    fs_random random = self->replay_random;
    const size_t rows = self->replay_batch;
    const fs_policy_passes passes = fs_learner_passes(self, trainer->gradient);
    const size_t first =
        policy->kind.has_foresim ? self->shard_gradient_length : policy->adviser.head.ground.offset;
    fs_zero(trainer->gradient + first, trainer->weight_count - first);
    if (policy->kind.has_foresim) {
        fs_replay_draw(&self->replay, trainer->successes, &random, rows, self->imaginer.values[0],
                       self->subgoals);
        trainer->progress.imagination_loss =
            fs_imaginer_loss(&policy->imagination->imaginer, &passes.imagination, &self->imaginer,
                             self->subgoals, rows);
    } else {
        trainer->progress.imagination_loss =
            fs_hindsight_learn(&self->hindsight, &policy->adviser, &passes.network,
                               trainer->successes, FS_PLACES_PER_SUCCESS * rows, &random);
    }
}

size_t foresim_trainer_successes_length(const foresim_trainer *trainer)
{
    if (!trainer || !trainer->has_successes)
        return 0;
    const fs_learner *self = (const fs_learner *)trainer;
    const ring r = ring_of(self);
    return fs_min((size_t)(trainer->successes - self->earlier_successes), r.capacity) *
           r.entry_size;
}

static foresim_status check_has_successes(const foresim_trainer *trainer)
{
    FS_REQUIRE(trainer);
    if (!trainer->has_successes)
        return FS_FAIL(FORESIM_ERROR_STATE,
                       "successes pass only between an actor-critic's backward pass and its apply");
    return FORESIM_OK;
}

foresim_status foresim_trainer_get_successes(const foresim_trainer *trainer, float *successes,
                                             size_t length)
{
    FS_TRY(check_has_successes(trainer));
    const size_t expected = foresim_trainer_successes_length(trainer);
    if (length > 0 || expected > 0)
        FS_REQUIRE_BUFFER(successes, length, expected);
    const ring r = ring_of((const fs_learner *)trainer);
    if (r.capacity == 0 || r.entry_size == 0)
        return FORESIM_OK;
    const uint64_t first = trainer->successes - length / r.entry_size;
    for (size_t i = 0; i < length / r.entry_size; i++)
        fs_to_floats(successes + i * r.entry_size,
                     r.entries + (first + i) % r.capacity * r.entry_size, r.entry_size);
    return FORESIM_OK;
}

foresim_status foresim_trainer_set_successes(foresim_trainer *trainer, const float *successes,
                                             size_t length)
{
    FS_TRY(check_has_successes(trainer));
    fs_learner *self = (fs_learner *)trainer;
    const ring r = ring_of(self);
    const size_t own = foresim_trainer_successes_length(trainer);
    if (length == 0 && own == 0)
        return FORESIM_OK;
    FS_REQUIRE(successes);
    if (r.capacity == 0 || length % r.entry_size != 0 || length < own)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "successes has length %zu, expected this trainer's %zu and whole entries of "
                       "%zu from others",
                       length, own, r.capacity ? r.entry_size : 0);
    FS_TRY(fs_check_finite("successes", successes, length));
    trainer->successes = self->earlier_successes;
    for (const float *entry = successes; entry < successes + length; entry += r.entry_size)
        fs_from_floats(r.entries + trainer->successes++ % r.capacity * r.entry_size, entry,
                       r.entry_size);
    fs_learn_from_replay(self);
    return FORESIM_OK;
}
