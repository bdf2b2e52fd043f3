/* PPO's gradient against central differences, for each kind of policy. */
#include "cues.h"
#include "differences.h"
#include "train/policy/ppo.h"

/* Over the whole rollout, with the ReLU masks of the first call. */
typedef struct whole_loss {
    fs_ppo *self;
    bool replay;
} whole_loss;

static double loss_of(void *argument)
{
    whole_loss *w = argument;
    const fs_rollout_buffer *buffer = &w->self->buffer;
    fs_ppo_shard *shard = w->self->shards;
    fs_policy_passes passes = fs_learner_passes(&w->self->learner, shard->gradient);
    passes.network.replay = w->replay;
    fs_clipped_sums sums = {0};
    EXPECT(fs_minibatch_load(&shard->minibatch, buffer->segments, buffer->segment_count) ==
           buffer->segment_count);
    fs_clipped_loss(&shard->minibatch, &w->self->config, &passes, 1, &sums);
    w->replay = true;
    return sums.loss / (double)sums.steps;
}

START_TEST(the_clipped_loss_has_its_gradient)
{
    cue_task t = cue_task_of((cue_kind)(_i % CUE_KINDS), (uint64_t)_i);
    t.settings.rollout_steps = 7;
    t.settings.minibatches = 1;
    t.settings.entropy_weight = 0.1F;
    t.settings.clip_range = 0.02F;
    open_cue_task(&t, context);
    learn_cues(&t, 1);
    play_cues(&t);
    uint32_t updates;
    OK(foresim_trainer_estimate(t.trainer, NULL, 0, &updates));

    /* Far enough from the weights that acted for some ratios to be clipped, and some not. */
    real *weights = t.policy->weights;
    for (size_t i = 0; i < t.policy->tensors.length; i++)
        weights[i] += 0.5 * noise();
    OK(foresim_trainer_backward(t.trainer));
    whole_loss w = {.self = (fs_ppo *)t.trainer};
    const double clipped = loss_of(&w);
    EXPECT_NEAR(clipped, t.trainer->progress.loss, 1e-12);
    check_gradient(loss_of, &w, weights, t.trainer->gradient, t.policy->tensors.length);
    if (t.network.imagine)
        check_gradient(loss_of, &w, t.policy->imagination->weights,
                       t.trainer->gradient + t.policy->tensors.length,
                       t.policy->imagination->imaginer_start);

    w.self->config.clip_range = 1e9F;
    ck_assert_double_lt(loss_of(&w), clipped);
    close_cue_task(&t);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_clipped_loss_has_its_gradient, 0, CUE_KINDS * seeds(2));
}
