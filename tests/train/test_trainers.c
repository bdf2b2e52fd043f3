#include "base/cpu.h"
#include "models.h"
#include "nn/softmax.h"
#include "train/policy/actor_critic.h"

enum {
    SLOTS = 70,
    INPUTS = 154,
    ACTIONS = 6,
    STEPS = 6
};

typedef struct run {
    foresim_context *context;
    foresim_policy *policy;
    foresim_env *env;
    foresim_trainer *trainer;
    size_t weight_bytes;
} run;

static run begin_run(foresim_context *owner, foresim_policy *policy, uint32_t slots)
{
    run r = {owner, policy, training_env(owner, slots, 0), NULL,
             foresim_policy_weight_count(policy) * sizeof(float)};
    CONFIG(actor_critic_config, config);
    config.slots = slots;
    config.max_steps = STEPS;
    config.replay_size = 16;
    OK(foresim_trainer_create_actor_critic(policy, &config, &r.trainer));
    return r;
}

static run small_run(uint32_t threads, uint32_t slots)
{
    foresim_context *owner = context_with(threads, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
    return begin_run(owner, small_policy(owner, 1, 0), slots);
}

/* Parents first, as a garbage collector might. */
static void end_run(const run *r)
{
    foresim_context_destroy(r->context);
    foresim_policy_destroy(r->policy);
    foresim_env_destroy(r->env);
    foresim_trainer_destroy(r->trainer);
}

static void play_by_hand(const run *r)
{
    float observations[SLOTS * INPUTS];
    uint8_t masks[SLOTS * ACTIONS];
    int32_t actions[SLOTS];
    float rewards[SLOTS];
    uint8_t outcomes[SLOTS];
    for (;;) {
        uint32_t running;
        OK(foresim_env_observe(r->env, observations, COUNT(observations), masks, COUNT(masks)));
        OK(foresim_trainer_act(r->trainer, observations, COUNT(observations), masks, COUNT(masks),
                               actions, SLOTS, &running));
        if (running == 0)
            return;
        OK(foresim_env_step(r->env, actions, rewards, outcomes, SLOTS));
        OK(foresim_trainer_record(r->trainer, rewards, outcomes, SLOTS));
    }
}

static void compute_gradient(const run *r, bool by_hand)
{
    OK(foresim_env_reset(r->env, FORESIM_ALL_SLOTS, r->trainer->progress.batches));
    if (by_hand)
        play_by_hand(r);
    else
        OK(foresim_trainer_collect(r->trainer, r->env));
    OK(foresim_trainer_backward(r->trainer));
}

static float *train(const run *r, int batches, bool by_hand)
{
    const long allocations = heap.allocations;
    while (batches-- > 0) {
        compute_gradient(r, by_hand);
        OK(foresim_trainer_apply(r->trainer, 0.01F));
    }
    ck_assert_int_eq(heap.allocations, allocations);
    return weights_of(r->policy);
}

START_TEST(neither_threads_nor_the_kind_of_loop_change_a_bit)
{
    const run first = small_run(1, SLOTS);
    const run other = small_run(1 + (uint32_t)_i, SLOTS);
    const float *untrained = weights_of(first.policy);
    const float *trained = train(&first, 8, false);
    ck_assert(!same_bits(trained, untrained, first.weight_bytes));
    ck_assert(same_bits(trained, train(&other, 8, _i % 2 == 0), first.weight_bytes));
    end_run(&first);
    end_run(&other);
}
END_TEST

START_TEST(a_restored_run_ends_with_the_same_bits)
{
    const run first = small_run(1, SLOTS);
    train(&first, 12, false);
    ck_assert_uint_gt(first.trainer->successes, 16);
    foresim_score score;
    OK(foresim_env_take_score(first.env, &score, sizeof score));
    ck_assert_uint_eq(score.episodes, (size_t)12 * SLOTS);
    OK(foresim_trainer_save_file(first.trainer, "my \"note\"", temporary_path("checkpoint")));
    foresim_archive *checkpoint;
    OK(foresim_archive_load_file(context, temporary_path("checkpoint"), &checkpoint));
    ck_assert_str_eq(foresim_archive_value(checkpoint, "note"), "my \"note\"");

    const run resumed = small_run(2, SLOTS);
    OK(foresim_trainer_restore(resumed.trainer, checkpoint));
    ck_assert(same_bits(train(&first, 4, false), train(&resumed, 4, false), first.weight_bytes));
    ck_assert_uint_eq(resumed.trainer->progress.steps, first.trainer->progress.steps);

    const run narrower = small_run(1, 8);
    const float *before = weights_of(narrower.policy);
    FAILS(foresim_trainer_restore(narrower.trainer, checkpoint), FORESIM_ERROR_FORMAT,
          "saved with slots 70, expected 8");
    ck_assert(same_bits(before, weights_of(narrower.policy), first.weight_bytes));
    foresim_archive_destroy(checkpoint);
    end_run(&first);
    end_run(&resumed);
    end_run(&narrower);
}
END_TEST

static float *full_size_gradient(uint32_t cpu, uint32_t products, size_t *count)
{
    foresim_context *owner = context_with(1, cpu, products);
    CONFIG(policy_config, config);
    foresim_policy *policy;
    OK(foresim_policy_create(owner, &config, &policy));
    const run r = begin_run(owner, policy, 128);
    compute_gradient(&r, false);
    *count = foresim_policy_weight_count(policy);
    float *gradient = scratch(*count, sizeof *gradient);
    OK(foresim_trainer_get_gradient(r.trainer, gradient, *count));
    end_run(&r);
    return gradient;
}

START_TEST(every_tier_and_blis_give_the_plain_gradient)
{
    size_t count;
    const float *expected = full_size_gradient(FORESIM_CPU_PLAIN, FORESIM_PRODUCTS_OWN, &count);
    for (uint32_t cpu = FORESIM_CPU_PLAIN; cpu <= FORESIM_CPU_WASM; cpu++) {
        const bool blis = cpu == FORESIM_CPU_PLAIN;
        if (!fs_cpu_supports(cpu) || (blis && !has_blis()))
            continue;
        const float *actual =
            full_size_gradient(cpu, blis ? FORESIM_PRODUCTS_BLIS : FORESIM_PRODUCTS_OWN, &count);
        for (size_t i = 0; i < count; i++)
            EXPECT_NEAR(actual[i], expected[i], 2e-5);
    }
}
END_TEST

/* Play one episode of `steps` steps in a one-slot trainer, each with a reward of 1. */
static void play_script(foresim_trainer *trainer, const float *observations, size_t steps,
                        uint8_t ending)
{
    for (size_t step = 0;; step++) {
        int32_t action;
        uint32_t running;
        OK(foresim_trainer_act(trainer, observations + step * INPUTS, INPUTS, NULL, 0, &action, 1,
                               &running));
        ck_assert_uint_eq(running, step < steps);
        if (running == 0)
            return;
        const uint8_t outcome = step + 1 == steps ? ending : FORESIM_RUNNING;
        OK(foresim_trainer_record(trainer, &(float){1}, &outcome, 1));
    }
}

START_TEST(a_time_out_is_bootstrapped_and_an_ending_is_not)
{
    static const uint8_t endings[] = {FORESIM_FAILURE, FORESIM_TIMEOUT, FORESIM_RUNNING,
                                      FORESIM_SUCCESS_AT_LIMIT};
    const size_t steps = _i == 2 ? STEPS : 2; /* That one runs into the trainer's own limit. */
    const run r = small_run(1, 1);
    play_script(r.trainer, noisy_floats((steps + 1) * INPUTS), steps, endings[_i]);
    OK(foresim_trainer_backward(r.trainer));

    const fs_actor_critic *self = (const fs_actor_critic *)r.trainer;
    const fs_actor_critic_loss *loss = &self->shards[0].loss;
    const real *values = loss->values;
    const real discount = self->config.discount;
    const real last = 1 + (_i == 0 ? 0 : discount * values[steps]);
    ck_assert(_i == 0 || fabsf(values[steps]) > 1e-3F);
    EXPECT_NEAR(loss->returns[steps - 1], last, 1e-6);
    const real lambda = self->config.trace_decay;
    EXPECT_NEAR(loss->returns[steps - 2],
                1 + discount * ((1 - lambda) * values[steps - 1] + lambda * last), 1e-6);
    ck_assert(r.trainer->progress.steps == steps && r.trainer->successes == (_i == 3));
    ck_assert_double_eq(r.trainer->progress.success, _i == 3);
    end_run(&r);
}
END_TEST

START_TEST(the_most_attended_state_of_a_success_is_what_the_imaginer_learns)
{
    const size_t state = 11;
    const run r = small_run(1, 1);
    const float *observations = noisy_floats((size_t)STEPS * INPUTS);
    float weights[STEPS];
    size_t count;
    FAILS(foresim_trainer_attention(r.trainer, 0, weights, STEPS, &count), FORESIM_ERROR_STATE,
          "backward pass");
    play_script(r.trainer, observations, 5, FORESIM_SUCCESS);
    OK(foresim_trainer_backward(r.trainer));
    OK(foresim_trainer_attention(r.trainer, 0, weights, STEPS, &count));
    ck_assert_uint_eq(count, 5);

    const fs_actor_critic *self = (const fs_actor_critic *)r.trainer;
    const real *states = self->shards[0].rollout.activations.lstm.hidden;
    const real *entry = self->learner.replay.entries;
    const float *goal = observations + INPUTS - 22;
    ck_assert(same_bits(entry, states, state * sizeof(real)));
    ck_assert(same_bits(entry + state, goal, 22 * sizeof(real)));
    ck_assert(same_bits(entry + state + 22, states + fs_argmax(weights, count) * state,
                        state * sizeof(real)));

    /* Failures add nothing, so the imaginer closes in on that one entry. */
    const double first_loss = r.trainer->progress.imagination_loss;
    for (int batch = 0; batch < 300; batch++) {
        OK(foresim_trainer_apply(r.trainer, 0.003F));
        play_script(r.trainer, observations, 1, FORESIM_FAILURE);
        OK(foresim_trainer_backward(r.trainer));
    }
    ck_assert_double_lt(r.trainer->progress.imagination_loss, first_loss / 10);
    end_run(&r);
}
END_TEST

START_TEST(a_deployed_agent_computes_what_the_trainer_did)
{
    const run r = small_run(1, 1);
    const float *observations = noisy_floats((size_t)STEPS * INPUTS);
    play_script(r.trainer, observations, 5, FORESIM_SUCCESS);
    const real *recorded =
        ((const fs_actor_critic *)r.trainer)->shards[0].rollout.activations.logits;

    CONFIG(agents_config, config);
    foresim_agents *agent;
    OK(foresim_agents_create(r.policy, &config, &agent));
    for (size_t step = 0; step < 5; step++) {
        int32_t action;
        float logits[ACTIONS];
        OK(foresim_agents_act(agent, observations + step * INPUTS, INPUTS, NULL, 0, &action, 1));
        OK(foresim_agents_read(agent, 0, FORESIM_AGENT_LOGITS, logits, ACTIONS));
        fs_softmax(fs_kernels_for(r.context), logits, NULL, ACTIONS);
        ck_assert(same_bits(logits, recorded + step * ACTIONS, sizeof logits));
    }
    foresim_agents_destroy(agent);
    end_run(&r);
}
END_TEST

START_TEST(calls_out_of_order_and_bad_values_are_refused)
{
    const run r = small_run(1, 1);
    const float *observation = noisy_floats(INPUTS);
    const uint8_t success = FORESIM_SUCCESS;
    int32_t action;
    uint32_t running;
    FAILS(foresim_trainer_backward(r.trainer), FORESIM_ERROR_STATE, "call foresim_trainer_act");
    FAILS(foresim_trainer_apply(r.trainer, 0.1F), FORESIM_ERROR_STATE, "no gradient");
    FAILS(foresim_trainer_collect(r.trainer, r.env), FORESIM_ERROR_STATE, "reset it");
    FAILS(imitate(r.trainer, &(map_batch){0}), FORESIM_ERROR_ARGUMENT, "made for actor-critic");
    FAILS(foresim_trainer_act(r.trainer, observation, INPUTS, (uint8_t[ACTIONS]){0}, ACTIONS,
                              &action, 1, &running),
          FORESIM_ERROR_ARGUMENT, "no action in slot 0");

    OK(foresim_trainer_act(r.trainer, observation, INPUTS, NULL, 0, &action, 1, &running));
    FAILS(foresim_trainer_backward(r.trainer), FORESIM_ERROR_STATE, "call foresim_trainer_record");
    FAILS(foresim_trainer_record(r.trainer, &(float){NAN}, &success, 1), FORESIM_ERROR_ARGUMENT,
          "rewards[0] is NaN");
    FAILS(foresim_trainer_record(r.trainer, &(float){0}, &(uint8_t){5}, 1), FORESIM_ERROR_ARGUMENT,
          "outcomes[0] is 5");
    FAILS(foresim_trainer_save_file(r.trainer, NULL, temporary_path("checkpoint")),
          FORESIM_ERROR_STATE, "under way");
    OK(foresim_trainer_discard(r.trainer));

    /* A reward that overflows the gradient loses its update, and nothing else. */
    const float *before = weights_of(r.policy);
    OK(foresim_trainer_act(r.trainer, observation, INPUTS, NULL, 0, &action, 1, &running));
    OK(foresim_trainer_record(r.trainer, &(float){3e38F}, &success, 1));
    OK(foresim_trainer_act(r.trainer, observation, INPUTS, NULL, 0, &action, 1, &running));
    OK(foresim_trainer_backward(r.trainer));
    FAILS(foresim_trainer_save_file(r.trainer, NULL, temporary_path("checkpoint")),
          FORESIM_ERROR_STATE, "a gradient is waiting");
    FAILS(foresim_trainer_apply(r.trainer, NAN), FORESIM_ERROR_ARGUMENT, "learning_rate is nan");
    FAILS(foresim_trainer_apply(r.trainer, 0.1F), FORESIM_ERROR_NUMERIC, "skipped");
    ck_assert(same_bits(before, weights_of(r.policy), r.weight_bytes));
    ck_assert(!same_bits(before, train(&r, 1, false), r.weight_bytes));
    end_run(&r);
}
END_TEST

START_TEST(the_host_can_replace_the_gradient)
{
    const run r = small_run(1, 4);
    const size_t count = foresim_policy_weight_count(r.policy);
    compute_gradient(&r, false);
    float *gradient = scratch(count, sizeof *gradient);
    gradient[3] = gradient[count - 1] = -0.5F;
    const float *before = weights_of(r.policy);
    OK(foresim_trainer_set_gradient(r.trainer, gradient, count));
    OK(foresim_trainer_apply(r.trainer, 0.25F));
    const float *after = weights_of(r.policy);
    for (size_t i = 0; i < count; i++)
        EXPECT_NEAR(after[i] - before[i], gradient[i] < 0 ? 0.25 : 0, 1e-5);
    end_run(&r);
}
END_TEST

START_TEST(evaluation_plays_as_the_primitives_do_and_checks_the_layout)
{
    const run r = small_run(2, SLOTS);
    CONFIG(agents_config, config);
    config.slots = SLOTS;
    foresim_agents *agents;
    OK(foresim_agents_create(r.policy, &config, &agents));
    foresim_score scores[2];
    OK(foresim_env_reset(r.env, FORESIM_ALL_SLOTS, 0));
    OK(foresim_evaluate(agents, r.env));
    OK(foresim_env_take_score(r.env, &scores[0], sizeof scores[0]));

    OK(foresim_env_reset(r.env, FORESIM_ALL_SLOTS, 0));
    OK(foresim_agents_reset(agents, FORESIM_ALL_SLOTS, 0));
    for (int step = 0; step < 200; step++) {
        float observations[SLOTS * INPUTS];
        uint8_t masks[SLOTS * ACTIONS];
        int32_t actions[SLOTS];
        OK(foresim_env_observe(r.env, observations, COUNT(observations), masks, COUNT(masks)));
        OK(foresim_agents_act(agents, observations, COUNT(observations), masks, COUNT(masks),
                              actions, SLOTS));
        OK(foresim_env_step(r.env, actions, observations, masks, SLOTS));
    }
    OK(foresim_env_take_score(r.env, &scores[1], sizeof scores[1]));
    ck_assert(scores[0].episodes == SLOTS && scores[0].spl > 0);
    ck_assert(same_bits(&scores[0], &scores[1], sizeof scores[0]));

    r.policy->layout[0] = 'D';
    FAILS(foresim_evaluate(agents, r.env), FORESIM_ERROR_ARGUMENT, "layout 'Detector/1'");
    foresim_agents_destroy(agents);
    end_run(&r);
}
END_TEST

static foresim_trainer *imitation_trainer(foresim_context *owner, foresim_planner **planner)
{
    CONFIG(vin_config, config);
    config.iterations = 10;
    OK(foresim_planner_create_vin(owner, &config, planner));
    CONFIG(imitation_config, settings);
    settings.width = 9;
    settings.height = 7;
    foresim_trainer *trainer = NULL;
    OK(foresim_trainer_create_imitation(*planner, &settings, &trainer));
    return trainer;
}

START_TEST(imitation_learns_the_same_at_any_thread_count)
{
    const map_batch batch = generate_maps(9, 7, 8, 21, 0);
    const map_batch unseen = generate_maps(9, 7, 8, 100, 1);
    float weights[2][3260];
    for (uint32_t i = 0; i < 2; i++) {
        foresim_context *owner = context_with(1 + 2 * i, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
        foresim_planner *planner;
        foresim_trainer *trainer = imitation_trainer(owner, &planner);
        OK(imitate(trainer, &unseen));
        ck_assert_double_lt(trainer->progress.accuracy, 0.8);
        for (int update = 0; update < 300; update++) {
            OK(imitate(trainer, &batch));
            OK(foresim_trainer_apply(trainer, 0.003F));
        }
        OK(imitate(trainer, &unseen));
        ck_assert_double_gt(trainer->progress.accuracy, 0.95);
        OK(foresim_planner_get_weights(planner, weights[i], COUNT(weights[i])));
        foresim_trainer_destroy(trainer);
        foresim_planner_destroy(planner);
        foresim_context_destroy(owner);
    }
    ck_assert(same_bits(weights[0], weights[1], sizeof weights[0]));
}
END_TEST

START_TEST(a_bad_batch_of_maps_is_explained)
{
    foresim_planner *planner;
    foresim_trainer *trainer = imitation_trainer(context, &planner);
    map_batch batch = generate_maps(9, 7, 8, 2, 0);
    batch.cells--;
    FAILS(imitate(trainer, &batch), FORESIM_ERROR_ARGUMENT, "whole maps of 63 cells");
    batch.cells++;
    memset(batch.move_sets, 0, batch.cells);
    FAILS(imitate(trainer, &batch), FORESIM_ERROR_ARGUMENT, "expected a labelled cell");
    batch.goals[3] = 7;
    FAILS(imitate(trainer, &batch), FORESIM_ERROR_ARGUMENT, "map 1: the goal");
    ck_assert(!trainer->has_gradient && trainer->progress.batches == 0);
    foresim_trainer_destroy(trainer);
    foresim_planner_destroy(planner);
}
END_TEST

enum {
    LAYER_MAPS = 11, /* More than the shards. */
    LAYER_INPUTS = LAYER_MAPS * 2 * 63,
    LAYER_LOGITS = LAYER_MAPS * 8 * 63
};

typedef struct layer_results {
    float logits[LAYER_LOGITS], d_inputs[LAYER_INPUTS], gradient[3260];
} layer_results;

static layer_results *run_layer(foresim_trainer *trainer, const float *inputs, const float *slopes)
{
    layer_results *r = scratch(1, sizeof *r);
    const long allocations = heap.allocations;
    OK(foresim_trainer_propagate(trainer, inputs, LAYER_INPUTS, slopes, LAYER_LOGITS, r->d_inputs,
                                 LAYER_INPUTS));
    OK(foresim_trainer_predict(trainer, inputs, LAYER_INPUTS, r->logits, LAYER_LOGITS));
    OK(foresim_trainer_get_gradient(trainer, r->gradient, COUNT(r->gradient)));
    ck_assert_int_eq(heap.allocations, allocations);
    return r;
}

static layer_results *run_fresh_layer(uint32_t threads, uint32_t cpu, const float *inputs,
                                      const float *slopes)
{
    foresim_context *owner = context_with(threads, cpu, FORESIM_PRODUCTS_AUTO);
    foresim_planner *planner;
    foresim_trainer *trainer = imitation_trainer(owner, &planner);
    layer_results *results = run_layer(trainer, inputs, slopes);
    foresim_trainer_destroy(trainer);
    foresim_planner_destroy(planner);
    foresim_context_destroy(owner);
    return results;
}

START_TEST(the_vins_passes_agree_across_threads_and_tiers)
{
    const float *inputs = noisy_floats(LAYER_INPUTS);
    const float *slopes = noisy_floats(LAYER_LOGITS);
    const layer_results *best = run_fresh_layer(1, FORESIM_CPU_BEST, inputs, slopes);
    ck_assert(same_bits(best, run_fresh_layer(3, FORESIM_CPU_BEST, inputs, slopes), sizeof *best));
    const layer_results *plain = run_fresh_layer(1, FORESIM_CPU_PLAIN, inputs, slopes);
    for (size_t i = 0; i < LAYER_INPUTS; i++)
        EXPECT_NEAR(best->d_inputs[i], plain->d_inputs[i], 1e-5);
}
END_TEST

START_TEST(the_vins_passes_leave_no_trace_and_follow_a_new_tensor)
{
    foresim_planner *planner;
    foresim_trainer *trainer = imitation_trainer(context, &planner);
    const float *inputs = noisy_floats(LAYER_INPUTS);
    const float *slopes = noisy_floats(LAYER_LOGITS);
    const layer_results *first = run_layer(trainer, inputs, slopes);

    float *wild = noisy_floats(LAYER_LOGITS);
    for (size_t i = 0; i < LAYER_LOGITS; i++)
        wild[i] *= 3e38F;
    OK(foresim_trainer_propagate(trainer, wild, LAYER_INPUTS, wild, LAYER_LOGITS, NULL, 0));
    FAILS(foresim_trainer_apply(trainer, 0.1F), FORESIM_ERROR_NUMERIC, "skipped");
    ck_assert(same_bits(first, run_layer(trainer, inputs, slopes), sizeof *first));

    wild[2] = NAN;
    FAILS(foresim_trainer_predict(trainer, inputs, 63, wild, LAYER_LOGITS), FORESIM_ERROR_ARGUMENT,
          "whole maps of 126 values");
    FAILS(foresim_trainer_propagate(trainer, inputs, LAYER_INPUTS, wild, LAYER_LOGITS, NULL, 0),
          FORESIM_ERROR_ARGUMENT, "d_logits[2] is NaN");
    FAILS(foresim_trainer_propagate(trainer, inputs, LAYER_INPUTS, slopes, LAYER_LOGITS, NULL, 1),
          FORESIM_ERROR_ARGUMENT, "d_inputs is NULL");

    /* The passes read r only through the kernel that is folded from it. */
    OK(foresim_planner_set_tensor(planner, "r.weight", scratch(150, sizeof(float)), 150));
    const layer_results *unrewarded = run_layer(trainer, inputs, slopes);
    for (size_t i = 0; i < LAYER_LOGITS; i++)
        EXPECT(unrewarded->logits[i] == 0);
    foresim_trainer_destroy(trainer);
    foresim_planner_destroy(planner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, neither_threads_nor_the_kind_of_loop_change_a_bit, 0, 5);
    tcase_add_test(tests, a_restored_run_ends_with_the_same_bits);
    tcase_add_test(tests, every_tier_and_blis_give_the_plain_gradient);
    tcase_add_loop_test(tests, a_time_out_is_bootstrapped_and_an_ending_is_not, 0, 4);
    tcase_add_test(tests, the_most_attended_state_of_a_success_is_what_the_imaginer_learns);
    tcase_add_test(tests, a_deployed_agent_computes_what_the_trainer_did);
    tcase_add_test(tests, calls_out_of_order_and_bad_values_are_refused);
    tcase_add_test(tests, the_host_can_replace_the_gradient);
    tcase_add_test(tests, evaluation_plays_as_the_primitives_do_and_checks_the_layout);
    tcase_add_test(tests, imitation_learns_the_same_at_any_thread_count);
    tcase_add_test(tests, a_bad_batch_of_maps_is_explained);
    tcase_add_test(tests, the_vins_passes_agree_across_threads_and_tiers);
    tcase_add_test(tests, the_vins_passes_leave_no_trace_and_follow_a_new_tensor);
}
