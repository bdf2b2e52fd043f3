/* SAVN as it ships: in single precision, in agents and trainers, and in files. */
#include "adapting.h"
#include "nn/softmax.h"

enum {
    INPUTS = 154,
    ACTIONS = 6,
    STEPS = 11,
    CROWD = 50 /* More than a chunk. */
};

/* The variant's bits choose the scope, ForeSIM and an image. */
static foresim_policy_config adapting_config(int variant)
{
    foresim_policy_config config = small_policy_config((uint32_t)variant / 2 % 2, 1);
    config.adaptation = variant % 2 ? FORESIM_ADAPT_ALL : FORESIM_ADAPT_HEAD;
    config.adaptation_steps = 3;
    config.adaptation_count = 2;
    config.adaptation_rate = 0.07F;
    if (variant / 4 % 2) {
        config.image_width = config.image_height = 6;
        config.image_channels = 3;
    }
    return config;
}

static foresim_policy *policy_of(foresim_context *owner, foresim_policy_config config)
{
    foresim_policy *policy;
    OK(foresim_policy_create(owner, &config, &policy));
    for (size_t i = 0; i < policy->tensors.length; i++)
        policy->weights[i] += (float)(foresim_seed(1, i) % 1001) / 2000 - 0.25F;
    return policy;
}

static foresim_agents *agents_of(foresim_policy *policy, uint32_t slots)
{
    CONFIG(agents_config, config);
    config.slots = slots;
    foresim_agents *agents;
    OK(foresim_agents_create(policy, &config, &agents));
    return agents;
}

static foresim_trainer *trainer_of(foresim_policy *policy, uint32_t slots, uint32_t max_steps)
{
    CONFIG(actor_critic_config, config);
    config.slots = slots;
    config.max_steps = max_steps;
    foresim_trainer *trainer;
    OK(foresim_trainer_create_actor_critic(policy, &config, &trainer));
    return trainer;
}

/* Step a lone agent, and return its logits. */
static float *act(foresim_agents *agent, const float *observation, const uint8_t *mask)
{
    int32_t action;
    float *logits = scratch(ACTIONS, sizeof *logits);
    EXPECT(foresim_agents_act(agent, observation, INPUTS, mask, mask ? ACTIONS : 0, &action, 1) ==
           FORESIM_OK);
    EXPECT(foresim_agents_read(agent, 0, FORESIM_AGENT_LOGITS, logits, ACTIONS) == FORESIM_OK);
    return logits;
}

static bool same_logits(const float *a, const float *b)
{
    return same_bits(a, b, ACTIONS * sizeof *a);
}

/* A step wide enough for floats may cross a kink, so each side gets a difference of its own. */
static bool is_slope(const fs_actor_critic *self, real *weight, double gradient, double loss)
{
    const real original = *weight;
    for (int i = 0; i < 16; i++) {
        const real step = ldexpf(i % 2 ? 1 : -1, -6 - i / 2);
        *weight = original + step;
        const double near = outer_loss(self) - loss;
        *weight = original + 2 * step;
        const double far = outer_loss(self) - loss;
        *weight = original;
        if (fabs((4 * near - far) / (2 * step) - gradient) < 1e-3 * (1 + fabs(gradient)))
            return true;
    }
    return false;
}

START_TEST(the_meta_gradient_holds_in_single_precision)
{
    const uint32_t seed = 5 + (uint32_t)_i / TINY_VARIANTS;
    foresim_policy *policy = tiny_policy(_i % TINY_VARIANTS, seed);
    fs_actor_critic *self = tiny_batch(policy, seed);
    const double loss = outer_loss(self);
    size_t wrong = 0; /* A weight can have kinks close by on both sides. */
    for (size_t i = 0; i < policy->tensors.length; i++)
        wrong += !is_slope(self, policy->weights + i, self->learner.trainer.gradient[i], loss);
    ck_assert_uint_le(wrong, policy->tensors.length / 100);
    foresim_trainer_destroy(&self->learner.trainer);
    foresim_policy_destroy(policy);
}
END_TEST

START_TEST(a_deployed_agent_computes_what_the_trainer_did)
{
    foresim_policy *policy = policy_of(context, adapting_config(_i));
    foresim_trainer *trainer = trainer_of(policy, 1, STEPS);
    foresim_agents *agent = agents_of(policy, 1);
    const real *recorded = ((fs_actor_critic *)trainer)->shards[0].rollout.activations.logits;
    const long allocations = heap.allocations;
    for (size_t i = 0; i < (size_t)2 * STEPS; i++) {
        const size_t step = i % STEPS;
        const float *observation = noisy_floats(INPUTS);
        uint8_t mask[ACTIONS] = {1, 1, 1, 1, 1, 1};
        mask[below(ACTIONS)] = 0;
        int32_t action;
        uint32_t running;
        OK(foresim_trainer_act(trainer, observation, INPUTS, mask, ACTIONS, &action, 1, &running));
        OK(foresim_trainer_record(trainer, &(float){0}, &(uint8_t){FORESIM_RUNNING}, 1));
        float *logits = act(agent, observation, mask);
        fs_softmax(fs_kernels_for(context), logits, mask, ACTIONS);
        ck_assert(same_logits(logits, recorded + step * ACTIONS));
        if (step + 1 < STEPS)
            continue;
        OK(foresim_trainer_act(trainer, observation, INPUTS, NULL, 0, &action, 1, &running));
        OK(foresim_trainer_backward(trainer));
        OK(foresim_trainer_apply(trainer, 0.01F));
        OK(foresim_agents_reset(agent, 0, 0));
    }
    ck_assert_int_eq(heap.allocations, allocations);
    foresim_agents_destroy(agent);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
}
END_TEST

/* Each pair of policies acts alike until the one that may adapt once more does so. */
START_TEST(agents_adapt_on_schedule_and_only_in_scope)
{
    const float *observations = noisy_floats((size_t)STEPS * INPUTS);
    const float *logits[3][STEPS];
    float states[3][11];
    for (uint32_t count = 0; count < 3; count++) {
        foresim_policy_config config = adapting_config(_i);
        config.adaptation = count > 0 ? config.adaptation : FORESIM_ADAPT_NONE;
        config.adaptation_count = count;
        foresim_policy *policy = policy_of(context, config);
        foresim_agents *agent = agents_of(policy, 1);
        for (size_t step = 0; step < STEPS; step++) {
            logits[count][step] = act(agent, observations + step * INPUTS, NULL);
            ck_assert(count == 0 || same_logits(logits[count][step], logits[count - 1][step]) ==
                                        (step < (size_t)3 * count));
        }
        OK(foresim_agents_read(agent, 0, FORESIM_AGENT_STATE, states[count], COUNT(states[0])));
        foresim_agents_destroy(agent);
        foresim_policy_destroy(policy);
    }
    ck_assert(same_bits(states[0], states[2], sizeof states[0]) == (_i % 2 == 0));
}
END_TEST

/* Slots sit steps out, so they adapt at different times. One agent plays each from a snapshot. */
START_TEST(a_crowd_acts_as_its_agents_would_alone)
{
    foresim_context *owner = context_with(2, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
    foresim_policy *policy = policy_of(owner, adapting_config(_i));
    foresim_agents *crowd = agents_of(policy, CROWD);
    foresim_agents *agent = agents_of(policy, 1);
    const size_t size = foresim_agents_snapshot_size(agent);
    char *snapshots = scratch(CROWD, size);
    for (int32_t slot = 0; slot < CROWD; slot++)
        OK(foresim_agents_get_snapshot(crowd, slot, snapshots + (size_t)slot * size, size));
    for (size_t step = 0; step < STEPS; step++) {
        const float *observations = noisy_floats((size_t)CROWD * INPUTS);
        uint8_t masks[CROWD * ACTIONS];
        int32_t actions[CROWD];
        for (size_t i = 0; i < COUNT(masks); i++)
            masks[i] = below(3) == 0;
        OK(foresim_agents_act(crowd, observations, (size_t)CROWD * INPUTS, masks, COUNT(masks),
                              actions, CROWD));
        for (size_t slot = 0; slot < CROWD; slot++) {
            float logits[ACTIONS];
            OK(foresim_agents_read(crowd, (int32_t)slot, FORESIM_AGENT_LOGITS, logits, ACTIONS));
            OK(foresim_agents_set_snapshot(agent, 0, snapshots + slot * size, size));
            EXPECT(same_logits(logits,
                               act(agent, observations + slot * INPUTS, masks + slot * ACTIONS)));
            OK(foresim_agents_get_snapshot(agent, 0, snapshots + slot * size, size));
        }
    }
    foresim_agents_destroy(agent);
    foresim_agents_destroy(crowd);
    foresim_policy_destroy(policy);
    foresim_context_destroy(owner);
}
END_TEST

static void train_in_rooms(foresim_trainer *trainer, foresim_env *env, int batches)
{
    while (batches-- > 0) {
        OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, trainer->progress.batches));
        OK(foresim_trainer_collect(trainer, env));
        OK(foresim_trainer_backward(trainer));
        OK(foresim_trainer_apply(trainer, 0.01F));
    }
}

START_TEST(neither_threads_nor_a_checkpoint_change_a_bit)
{
    const char *path = temporary_path("checkpoint");
    const float *trained[3];
    for (uint32_t run = 0; run < COUNT(trained); run++) {
        foresim_context *owner = context_with(1 + run, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
        foresim_policy *policy = policy_of(owner, adapting_config(_i));
        foresim_env *env = training_env(owner, 24, 0);
        foresim_trainer *trainer = trainer_of(policy, 24, STEPS);
        const float *untrained = weights_of(policy);
        if (run < 2) {
            train_in_rooms(trainer, env, 3);
            OK(foresim_trainer_save_file(trainer, "", path));
        } else {
            foresim_archive *checkpoint;
            OK(foresim_archive_load_file(owner, path, &checkpoint));
            OK(foresim_trainer_restore(trainer, checkpoint));
            foresim_archive_destroy(checkpoint);
        }
        train_in_rooms(trainer, env, 2);
        trained[run] = weights_of(policy);
        ck_assert(same_bits(trained[run], trained[0], trainer->weight_count * sizeof(float)));
        const size_t loss = policy->adaptation.loss.layers[0].weight;
        ck_assert(trained[run][loss] != untrained[loss]);
        foresim_trainer_destroy(trainer);
        foresim_env_destroy(env);
        foresim_policy_destroy(policy);
        foresim_context_destroy(owner);
    }
}
END_TEST

START_TEST(a_file_keeps_the_settings_and_the_learned_loss)
{
    const foresim_policy_config config = adapting_config(_i);
    const char *path = temporary_path("model");
    foresim_policy *policy = policy_of(context, config);
    foresim_policy *loaded;
    OK(foresim_policy_save_file(policy, path));
    OK(foresim_policy_load_file(context, path, &loaded));
    foresim_policy_config found;
    OK(foresim_policy_get_config(loaded, &found, sizeof found));
    ck_assert(found.adaptation == config.adaptation && found.adaptation_steps == 3);
    ck_assert(found.adaptation_count == 2 && found.adaptation_rate == config.adaptation_rate);
    ck_assert(same_bits(weights_of(policy), weights_of(loaded),
                        foresim_policy_weight_count(policy) * sizeof(float)));
    foresim_archive *archive;
    OK(foresim_archive_load_file(context, path, &archive));
    ck_assert_str_eq(foresim_archive_value(archive, "agent"), "savn");
    foresim_archive_destroy(archive);
    foresim_policy_destroy(loaded);

    fs_model model = fs_policy_describe(policy);
    for (size_t i = 0; i < model.entry_count; i++)
        if (strcmp(model.entries[i].key, "adaptation") == 0)
            model.entries[i].text = "some";
    OK(fs_model_save_file(&model, path));
    FAILS(foresim_policy_load_file(context, path, &loaded), FORESIM_ERROR_FORMAT,
          "expected 'head' or 'all'");
    foresim_policy_destroy(policy);
}
END_TEST

START_TEST(bad_settings_are_refused)
{
    static const char *const fields[] = {"adaptation is", "adaptation_steps", "adaptation_count",
                                         "adaptation_rate"};
    foresim_policy_config config = adapting_config(0);
    config.adaptation = _i == 0 ? 3 : config.adaptation;
    config.adaptation_steps = _i != 1;
    config.adaptation_count = _i != 2;
    config.adaptation_rate = _i == 3 ? NAN : 0;
    foresim_policy *policy;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT, fields[_i]);
}
END_TEST

/* A cue at the first step names the action that succeeds at the fifth, two adaptations later. */
START_TEST(a_cue_is_learned_through_adaptations)
{
    enum {
        SLOTS = 16,
        CUES = 3
    };
    foresim_policy_config config = adapting_config(_i);
    config.observation_size = config.action_count = CUES;
    config.goal_size = 0;
    config.adaptation_steps = 2;
    foresim_policy *policy = policy_of(context, config);
    foresim_trainer *trainer = trainer_of(policy, SLOTS, 5);
    double success = 0;
    for (int batch = 0; batch < 400 && success < 0.9; batch++) {
        for (size_t step = 0; step <= 5; step++) {
            float observations[SLOTS * CUES] = {0};
            float rewards[SLOTS] = {0};
            uint8_t outcomes[SLOTS] = {FORESIM_RUNNING};
            int32_t actions[SLOTS];
            uint32_t running;
            for (size_t slot = 0; step == 0 && slot < SLOTS; slot++)
                observations[slot * CUES + slot % CUES] = 1;
            OK(foresim_trainer_act(trainer, observations, COUNT(observations), NULL, 0, actions,
                                   SLOTS, &running));
            for (int32_t slot = 0; step == 4 && slot < SLOTS; slot++) {
                rewards[slot] = actions[slot] == slot % CUES ? 5 : 0;
                outcomes[slot] = rewards[slot] > 0 ? FORESIM_SUCCESS : FORESIM_FAILURE;
            }
            if (running > 0)
                OK(foresim_trainer_record(trainer, rewards, outcomes, SLOTS));
        }
        OK(foresim_trainer_backward(trainer));
        OK(foresim_trainer_apply(trainer, 0.01F));
        success += (trainer->progress.success - success) / 10;
    }
    ck_assert_double_ge(success, 0.9);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_meta_gradient_holds_in_single_precision, 0, 2 * TINY_VARIANTS);
    tcase_add_loop_test(tests, a_deployed_agent_computes_what_the_trainer_did, 0, 8);
    tcase_add_loop_test(tests, agents_adapt_on_schedule_and_only_in_scope, 0, 4);
    tcase_add_loop_test(tests, a_crowd_acts_as_its_agents_would_alone, 0, 8);
    tcase_add_loop_test(tests, neither_threads_nor_a_checkpoint_change_a_bit, 0, 4);
    tcase_add_loop_test(tests, a_file_keeps_the_settings_and_the_learned_loss, 0, 8);
    tcase_add_loop_test(tests, bad_settings_are_refused, 0, 4);
    tcase_add_loop_test(tests, a_cue_is_learned_through_adaptations, 0, 4);
}
