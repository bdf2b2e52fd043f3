#include "train/policy/ppo.h"

#include "cues.h"
#include "models.h"

static bool have_same_weights(const foresim_policy *a, const foresim_policy *b)
{
    return same_bits(weights_of(a), weights_of(b), foresim_policy_weight_count(a) * sizeof(float));
}

static cue_task opened(cue_kind kind)
{
    cue_task t = cue_task_of(kind, 1);
    open_cue_task(&t, context);
    return t;
}

START_TEST(each_kind_of_policy_learns_in_odd_units)
{
    cue_task t = cue_task_of((cue_kind)_i, 0);
    t.observation_unit = 1e12F;
    t.action_unit = 1e-3F;
    t.reward_unit = 1e-9F;
    t.settings.rollout_steps = 64;
    t.settings.window = 8;
    open_cue_task(&t, context);
    ck_assert_double_lt(learn_cues(&t, 1).success, 0.7);
    const long allocations = heap.allocations;
    const foresim_progress progress = learn_cues(&t, 50);
    ck_assert_double_gt(progress.success, 0.9);
    EXPECT_NEAR(progress.reward / 1e-9, 2 * progress.success - 1, 1e-6);
    ck_assert_int_eq(heap.allocations, allocations);
    ck_assert_uint_eq(progress.batches, 51);
    ck_assert_uint_eq(progress.updates, 4 * progress.batches);
    ck_assert((progress.imagination_loss > 0) == (_i == CUE_FORESIM));
    close_cue_task(&t);
}
END_TEST

/* A power of two scales a float exactly. */
START_TEST(neither_units_nor_threads_change_a_bit)
{
    foresim_context *pooled = context_with(2, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
    cue_task plain = opened((cue_kind)_i);
    cue_task disguised = cue_task_of((cue_kind)_i, 1);
    disguised.observation_unit = 0x1p-40F;
    disguised.action_unit = 0x1p20F;
    disguised.reward_unit = 0x1p30F;
    open_cue_task(&disguised, pooled);
    learn_cues(&plain, 3);
    ck_assert(!have_same_weights(plain.policy, disguised.policy));
    learn_cues(&disguised, 3);
    ck_assert(have_same_weights(plain.policy, disguised.policy));
    close_cue_task(&plain);
    close_cue_task(&disguised);
    foresim_context_destroy(pooled);
}
END_TEST

/* So the state that a segment keeps, and its sub-goal, are those that the agent acted with. */
START_TEST(the_first_minibatch_sees_the_probabilities_of_acting)
{
    cue_task t = cue_task_of((cue_kind)_i, 2);
    t.network.scaling = 0;
    t.settings.minibatches = 1;
    open_cue_task(&t, context);
    ck_assert_double_gt(learn_cues(&t, 6).divergence, 1e-6);
    play_cues(&t);
    uint32_t updates;
    OK(foresim_trainer_estimate(t.trainer, NULL, 0, &updates));
    OK(foresim_trainer_backward(t.trainer));
    ck_assert_double_lt(fabs(learn_cues(&t, 0).divergence), 1e-7);
    close_cue_task(&t);
}
END_TEST

static uint32_t act_on(const cue_task *t, float value, int32_t *action)
{
    const float seen[CUE_INPUTS] = {value};
    uint32_t running;
    OK(foresim_trainer_act(t->trainer, seen, CUE_INPUTS, NULL, 0, action, 1, &running));
    return running;
}

/* A failure, a time-out, and an episode that the rollout cuts; reset a step later, or at once. */
START_TEST(advantages_stop_at_a_failure_and_bootstrap_elsewhere)
{
    const bool restarts = _i;
    cue_task t = cue_task_of(CUE_PLAIN, 3);
    t.settings.slots = 1;
    t.settings.rollout_steps = 6;
    t.settings.discount = t.settings.trace_decay = 0.5F;
    open_cue_task(&t, context);
    const float rewards[] = {1, 2, 4, 8, 16};
    const uint8_t outcomes[] = {0, FORESIM_FAILURE, 0, FORESIM_TIMEOUT, 0};
    int32_t action;
    for (size_t i = 0; i < COUNT(rewards); i++) {
        ck_assert_uint_eq(act_on(&t, (float)i, &action), 1);
        OK(foresim_trainer_record(t.trainer, &rewards[i], &outcomes[i], 1));
        if (outcomes[i] == FORESIM_TIMEOUT)
            FAILS(foresim_trainer_restart(t.trainer, 0, NULL, 0), FORESIM_ERROR_ARGUMENT, "NULL");
        if (outcomes[i] && restarts) {
            OK(foresim_trainer_restart(t.trainer, 0, (float[CUE_INPUTS]){9}, CUE_INPUTS));
        } else if (outcomes[i]) {
            ck_assert_uint_eq(act_on(&t, 9, &action), 1);
            ck_assert_int_eq(action, FORESIM_NO_ACTION);
            OK(foresim_trainer_record(t.trainer, &(float){NAN}, &(uint8_t){99}, 1));
        }
    }
    ck_assert_uint_eq(act_on(&t, 5, &action), 0);
    uint32_t updates;
    OK(foresim_trainer_estimate(t.trainer, NULL, 0, &updates));
    ck_assert_uint_eq(updates, 4);

    /* The rows saw 0, 1; 2, 3, 9; and 4, 5. The discounted sums were 1, 2.5; 4, 10; and 16. */
    const fs_transition *rows = ((const fs_ppo *)t.trainer)->buffer.transitions;
    const double rms = sqrt((1 + 2.5 * 2.5 + 16 + 100 + 256) / 5);
    EXPECT_NEAR(t.policy->scaling.mean[0], 24.0 / 7, 1e-6);
    EXPECT_NEAR(t.policy->scaling.scale[0], 1 / sqrt(136.0 / 7 - 576.0 / 49), 1e-6);
    EXPECT_NEAR(rows[1].target, 2 / rms, 1e-6);
    EXPECT_NEAR(rows[0].target, 1 / rms + (rows[1].value + rows[1].target) / 4, 1e-6);
    EXPECT_NEAR(rows[3].target, 8 / rms + rows[4].value / 2, 1e-6);
    EXPECT_NEAR(rows[5].target, 16 / rms + rows[6].value / 2, 1e-6);
    ck_assert(rows[4].value != 0 && rows[4].value != rows[5].value && rows[6].value != 0);
    const foresim_progress progress = learn_cues(&t, 0);
    ck_assert_uint_eq(progress.steps, 5);
    EXPECT_NEAR(progress.reward, 7.5, 0);
    close_cue_task(&t);
}
END_TEST

START_TEST(with_no_reward_yet_the_actor_does_not_drift)
{
    cue_task t = cue_task_of(CUE_PLAIN, 4);
    t.reward_unit = t.settings.entropy_weight = 0;
    open_cue_task(&t, context);
    const float *before = weights_of(t.policy);
    learn_cues(&t, 3);
    ck_assert(same_bits(before, weights_of(t.policy),
                        t.policy->network.critic.layers[0].matrix.offset * sizeof *before));
    close_cue_task(&t);
}
END_TEST

START_TEST(a_checkpoint_goes_on_as_if_the_episodes_had_restarted)
{
    cue_task first = opened((cue_kind)_i);
    cue_task second = opened((cue_kind)_i);
    learn_cues(&first, 2);
    learn_cues(&second, 1);
    OK(restore_from(second.trainer, first.trainer));
    second.begun = first.begun;
    for (size_t slot = 0; slot < CUE_SLOTS; slot++) {
        OK(foresim_trainer_restart(first.trainer, (int32_t)slot, NULL, 0));
        begin_cue(&first, slot);
        begin_cue(&second, slot);
    }
    ck_assert_uint_eq(learn_cues(&first, 2).steps, learn_cues(&second, 2).steps);
    ck_assert(have_same_weights(first.policy, second.policy));
    close_cue_task(&first);
    close_cue_task(&second);
}
END_TEST

START_TEST(a_built_in_environment_runs_on_alike_at_any_thread_count)
{
    foresim_policy *policies[2];
    for (uint32_t i = 0; i < 2; i++) {
        foresim_context *owner = context_with(1 + i, FORESIM_CPU_BEST, FORESIM_PRODUCTS_OWN);
        foresim_env *env = training_env(owner, 101, 5);
        CONFIG(ppo_config, config);
        config.slots = 101;
        config.shards = config.minibatches = 2;
        config.epochs = 1;
        foresim_trainer *trainer;
        policies[i] = small_policy(owner, 1, 0);
        OK(foresim_trainer_create_ppo(policies[i], &config, &trainer));
        for (size_t rollout = 0; rollout < 2; rollout++) {
            OK(foresim_trainer_collect(trainer, env));
            OK(foresim_trainer_learn(trainer, 0.01F));
        }
        ck_assert_uint_gt(trainer->progress.steps, 1500);
        ck_assert_uint_gt(trainer->successes, 0);
        foresim_trainer_destroy(trainer);
        foresim_env_destroy(env);
        foresim_context_destroy(owner);
    }
    ck_assert(have_same_weights(policies[0], policies[1]));
    foresim_policy_destroy(policies[0]);
    foresim_policy_destroy(policies[1]);
}
END_TEST

START_TEST(calls_out_of_order_are_refused_and_lose_nothing)
{
    cue_task careless = opened(CUE_MEMORY);
    cue_task careful = opened(CUE_MEMORY);
    foresim_trainer *trainer = careless.trainer;
    uint32_t updates;
    FAILS(foresim_trainer_learn(trainer, 0.02F), FORESIM_ERROR_STATE, "foresim_trainer_act");
    FAILS(foresim_trainer_backward(trainer), FORESIM_ERROR_STATE, "no minibatch");
    play_cues(&careless);
    FAILS(foresim_trainer_backward(trainer), FORESIM_ERROR_STATE, "no minibatch");
    FAILS(foresim_trainer_restart(trainer, 0, NULL, 0), FORESIM_ERROR_STATE, "learn");
    FAILS(foresim_trainer_learn(trainer, NAN), FORESIM_ERROR_ARGUMENT, "learning_rate");
    FAILS(foresim_trainer_teach(trainer, NULL, 0), FORESIM_ERROR_ARGUMENT, "made for PPO");
    OK(foresim_trainer_estimate(trainer, NULL, 0, &updates));
    while (updates--) {
        OK(foresim_trainer_backward(trainer));
        OK(foresim_trainer_apply(trainer, 0.02F));
    }
    FAILS(foresim_trainer_backward(trainer), FORESIM_ERROR_STATE, "no minibatch");
    learn_cues(&careful, 1);
    ck_assert(have_same_files(careless.policy, careful.policy));
    close_cue_task(&careless);
    close_cue_task(&careful);
}
END_TEST

START_TEST(what_a_trainer_cannot_train_is_refused)
{
    foresim_trainer *trainer;
    CONFIG(actor_critic_config, paper);
    cue_task t = opened(CUE_BRANCHES);
    FAILS(foresim_trainer_create_actor_critic(t.policy, &paper, &trainer),
          FORESIM_ERROR_UNSUPPORTED, "multi-discrete");
    t.settings.minibatches = 121;
    FAILS(foresim_trainer_create_ppo(t.policy, &t.settings, &trainer), FORESIM_ERROR_ARGUMENT,
          "minibatches");
    close_cue_task(&t);

    t = opened(CUE_PLAIN);
    FAILS(foresim_trainer_create_actor_critic(t.policy, &paper, &trainer),
          FORESIM_ERROR_UNSUPPORTED, "only PPO learns a scaling");
    close_cue_task(&t);

    foresim_policy_config savn = small_policy_config(0, 0);
    savn.adaptation = FORESIM_ADAPT_HEAD;
    OK(foresim_policy_create(context, &savn, &t.policy));
    FAILS(foresim_trainer_create_ppo(t.policy, &t.settings, &trainer), FORESIM_ERROR_UNSUPPORTED,
          "adapts");
    foresim_policy_destroy(t.policy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_kind_of_policy_learns_in_odd_units, 0, seeds(CUE_KINDS));
    tcase_add_loop_test(tests, neither_units_nor_threads_change_a_bit, 0, CUE_KINDS);
    tcase_add_loop_test(tests, the_first_minibatch_sees_the_probabilities_of_acting, 0, CUE_KINDS);
    tcase_add_loop_test(tests, advantages_stop_at_a_failure_and_bootstrap_elsewhere, 0, 2);
    tcase_add_test(tests, with_no_reward_yet_the_actor_does_not_drift);
    tcase_add_loop_test(tests, a_checkpoint_goes_on_as_if_the_episodes_had_restarted, 0, CUE_KINDS);
    tcase_add_test(tests, a_built_in_environment_runs_on_alike_at_any_thread_count);
    tcase_add_test(tests, calls_out_of_order_are_refused_and_lose_nothing);
    tcase_add_test(tests, what_a_trainer_cannot_train_is_refused);
}
