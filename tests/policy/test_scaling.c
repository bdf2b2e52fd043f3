/* A policy's scaling, action bounds and branches: what they do, and that its file keeps them. */
#include "cues.h"
#include "models.h"

#include <math.h>

static foresim_policy *reloaded(foresim_policy *policy)
{
    const char *path = temporary_path("policy");
    OK(foresim_policy_save_file(policy, path));
    foresim_policy_destroy(policy);
    OK(foresim_policy_load_file(context, path, &policy));
    return policy;
}

static foresim_agents *greedy_agent(foresim_policy *policy)
{
    CONFIG(agents_config, one);
    one.temperature = 0;
    foresim_agents *agent;
    OK(foresim_agents_create(policy, &one, &agent));
    return agent;
}

static void expect_controls(foresim_policy *policy, const float *seen, const float *expected)
{
    foresim_agents *agent = greedy_agent(policy);
    float controls[CUE_LOGITS];
    OK(foresim_agents_act_continuous(agent, seen, CUE_INPUTS, controls, CUE_LOGITS));
    for (size_t i = 0; i < CUE_LOGITS; i++)
        EXPECT_NEAR(controls[i], expected[i], 1e-6);
    foresim_agents_destroy(agent);
}

START_TEST(outputs_of_one_reach_the_bounds_and_go_no_farther)
{
    const cue_task t = cue_task_of(CUE_CONTINUOUS, 0);
    foresim_policy *policy;
    OK(foresim_policy_create(context, &t.network, &policy));
    const float low[] = {-2, 12000, 5, -INFINITY, 3};
    const float high[] = {4, 20000, INFINITY, 1e30F, 3};
    FAILS(foresim_policy_set_action_bounds(policy, high, low, CUE_LOGITS), FORESIM_ERROR_ARGUMENT,
          "control 0 runs from 4 to -2");
    FAILS(foresim_policy_set_action_bounds(policy, low, (float[CUE_LOGITS]){4, NAN}, CUE_LOGITS),
          FORESIM_ERROR_ARGUMENT, "control 1");
    OK(foresim_policy_set_action_bounds(policy, low, high, CUE_LOGITS));
    policy = reloaded(policy);

    /* With its scale still 0, the policy's outputs are the actor's biases. */
    const float outputs[] = {-3, -1, 0, 0.5F};
    const float expected[][CUE_LOGITS] = {{-2, 12000, 5, -3, 3},
                                          {-2, 12000, 5, -1, 3},
                                          {1, 16000, 10, 0, 3},
                                          {2.5F, 18000, 12.5F, 0.5F, 3}};
    for (size_t i = 0; i < COUNT(outputs); i++) {
        const float b = outputs[i];
        OK(foresim_policy_set_tensor(policy, "actor.bias", (float[]){b, b, b, b, b}, CUE_LOGITS));
        expect_controls(policy, (float[CUE_INPUTS]){1e36F, -1e36F}, expected[i]);
    }
    foresim_policy_destroy(policy);
}
END_TEST

START_TEST(a_scaled_policy_sees_what_a_plain_one_is_given)
{
    cue_task t = cue_task_of(CUE_CONTINUOUS, 0);
    foresim_policy *scaled;
    foresim_policy *plain;
    OK(foresim_policy_create(context, &t.network, &scaled));
    t.network.scaling = 0;
    OK(foresim_policy_create(context, &t.network, &plain));
    OK(foresim_policy_set_tensor(scaled, "observation.mean", (float[]){1e8F, 1, 2, 3, 4, 5}, 6));
    OK(foresim_policy_set_tensor(scaled, "observation.scale", (float[]){0.125F, 2, 0, 1, 1, 1}, 6));
    OK(foresim_policy_set_tensor(scaled, "observation.clip", (float[]){3}, 1));
    scaled = reloaded(scaled);

    float expected[CUE_LOGITS];
    foresim_agents *agent = greedy_agent(plain);
    OK(foresim_agents_act_continuous(agent, (float[]){2, -1, 0, 3, -3, 0}, 6, expected, 5));
    ck_assert_float_gt(fabsf(expected[0]), 1e-4F);
    expect_controls(scaled, (float[]){1e8F + 16, 0.5F, 99, 50, -50, 5}, expected);
    FAILS(foresim_policy_set_action_bounds(plain, expected, expected, 5), FORESIM_ERROR_UNSUPPORTED,
          "scaling");
    foresim_agents_destroy(agent);
    foresim_policy_destroy(plain);
    foresim_policy_destroy(scaled);
}
END_TEST

START_TEST(each_branch_makes_its_own_choice)
{
    cue_task t = cue_task_of(CUE_BRANCHES, 0);
    t.network.spaces = "{\"keys\": [\"\xc3\xa9\\n\"]}";
    foresim_policy *policy;
    OK(foresim_policy_create(context, &t.network, &policy));
    OK(foresim_policy_set_tensor(policy, "actor.bias", (float[]){1, 2, 9, 7, 8}, CUE_LOGITS));
    policy = reloaded(policy);
    foresim_policy_config config;
    OK(foresim_policy_get_config(policy, &config, sizeof config));
    ck_assert_str_eq(config.spaces, t.network.spaces);

    foresim_agents *agent = greedy_agent(policy);
    const uint8_t masks[][CUE_LOGITS] = {{1, 1, 1, 1, 1}, {1, 0, 0, 1, 1}, {1, 1, 0, 0, 0}};
    const int32_t expected[][2] = {{1, 0}, {0, 2}, {FORESIM_NO_ACTION, FORESIM_NO_ACTION}};
    const float seen[CUE_INPUTS] = {0};
    int32_t actions[2];
    for (size_t i = 0; i < COUNT(masks); i++) {
        OK(foresim_agents_act(agent, seen, CUE_INPUTS, masks[i], CUE_LOGITS, actions, 2));
        ck_assert(same_bits(actions, expected[i], sizeof actions));
    }
    FAILS(foresim_agents_act(agent, seen, CUE_INPUTS, NULL, 0, actions, 1), FORESIM_ERROR_ARGUMENT,
          "actions");
    foresim_agents_destroy(agent);
    foresim_policy_destroy(policy);
}
END_TEST

static void expect_refusal(const foresim_policy_config *config, const char *words)
{
    foresim_policy *policy;
    FAILS(foresim_policy_create(context, config, &policy), FORESIM_ERROR_ARGUMENT, words);
}

START_TEST(parts_that_do_not_go_together_are_refused)
{
    foresim_policy_config config = cue_task_of(CUE_BRANCHES, 0).network;
    config.branch_sizes[1] = 2;
    expect_refusal(&config, "add up to 4");
    config.continuous = 1;
    expect_refusal(&config, "branch_count");
    config = cue_task_of(CUE_FORESIM, 0).network;
    config.critic_size = 4;
    expect_refusal(&config, "critic_size");
    config.head_size = 0;
    expect_refusal(&config, "head_size");
    config = small_policy_config(0, 0);
    config.scaling = 1;
    config.map_size = 64;
    expect_refusal(&config, "scaling");
}
END_TEST

/* The paper's trainer shares the critic and the scaling, so it can go on from PPO. */
START_TEST(a_teacher_gives_controls_in_the_hosts_units)
{
    cue_task t = cue_task_of(CUE_CONTINUOUS, 0);
    open_cue_task(&t, context);
    learn_cues(&t, 1);
    CONFIG(actor_critic_config, paper);
    paper.slots = 1;
    foresim_trainer *trainer;
    OK(foresim_trainer_create_actor_critic(t.policy, &paper, &trainer));
    const float seen[CUE_INPUTS] = {4, 3, 2, 5, 10, 5};
    const float wanted[CUE_LOGITS] = {11, 13, 11, 13, 12};
    float controls[CUE_LOGITS];
    uint32_t running;
    for (int batch = 0; batch < 100; batch++) {
        OK(foresim_trainer_act_continuous(trainer, seen, 6, controls, 5, &running));
        EXPECT(controls[0] >= 10 && controls[0] <= 14);
        OK(foresim_trainer_teach_continuous(trainer, wanted, 5));
        OK(foresim_trainer_record(trainer, &(float){0}, &(uint8_t){FORESIM_FAILURE}, 1));
        OK(foresim_trainer_act_continuous(trainer, seen, 6, controls, 5, &running));
        OK(foresim_trainer_backward(trainer));
        OK(foresim_trainer_apply(trainer, 0.0001F * (float)(100 - batch)));
    }
    foresim_agents *agent = greedy_agent(t.policy);
    OK(foresim_agents_act_continuous(agent, seen, 6, controls, 5));
    for (size_t i = 0; i < CUE_LOGITS; i++)
        EXPECT_NEAR(controls[i], wanted[i], 0.01);
    foresim_agents_destroy(agent);
    foresim_trainer_destroy(trainer);
    close_cue_task(&t);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, outputs_of_one_reach_the_bounds_and_go_no_farther);
    tcase_add_test(tests, a_scaled_policy_sees_what_a_plain_one_is_given);
    tcase_add_test(tests, each_branch_makes_its_own_choice);
    tcase_add_test(tests, parts_that_do_not_go_together_are_refused);
    tcase_add_test(tests, a_teacher_gives_controls_in_the_hosts_units);
}
