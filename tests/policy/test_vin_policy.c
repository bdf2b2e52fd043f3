/* Policies that hold a Value Iteration Network, have no memory, or act continuously. */
#include "models.h"

#include <math.h>

enum {
    SIDE = 8,
    IMAGE = 3 * SIDE * SIDE,
    SIZE = IMAGE + 10,
    ACTIONS = 4,
    SLOTS = 64
};

static foresim_policy_config planning_config(uint32_t patch_size)
{
    CONFIG(policy_config, config);
    config.observation_size = SIZE;
    config.goal_size = config.imagine = 0;
    config.action_count = ACTIONS;
    config.encoder_size = config.state_size = config.head_size = 32;
    config.image_width = config.image_height = SIDE;
    config.image_channels = 3;
    config.layout = "grid/1";
    config.reactive = 1;
    config.vin_iterations = 14;
    config.patch_size = patch_size;
    return config;
}

static foresim_agents *agents_of(foresim_policy *policy, uint32_t slots, float temperature)
{
    CONFIG(agents_config, config);
    config.slots = slots;
    config.temperature = temperature;
    foresim_agents *agents = NULL;
    OK(foresim_agents_create(policy, &config, &agents));
    return agents;
}

static float *logits_after(foresim_agents *agents, const float *observation)
{
    float *logits = scratch(ACTIONS, sizeof *logits);
    OK(foresim_agents_act(agents, observation, SIZE, NULL, 0, &(int32_t){0}, 1));
    OK(foresim_agents_read(agents, 0, FORESIM_AGENT_LOGITS, logits, ACTIONS));
    return logits;
}

/* With no memory, an agent that has kept a plan must act as a loaded one that starts afresh. */
START_TEST(a_kept_plan_follows_the_map)
{
    const foresim_policy_config config = planning_config(_i ? 5 : 0);
    foresim_policy *policy;
    foresim_policy *loaded;
    OK(foresim_policy_create(context, &config, &policy));
    OK(foresim_policy_save_file(policy, temporary_path("policy")));
    OK(foresim_policy_load_file(context, temporary_path("policy"), &loaded));
    foresim_agents *going_on = agents_of(policy, 1, 0);
    foresim_agents *fresh = agents_of(loaded, 1, 0);
    const long allocations = heap.allocations;

    float *observation = noisy_floats(SIZE);
    observation[IMAGE] = observation[IMAGE + 1] = 0.5F;
    const float *before = logits_after(going_on, observation);
    const size_t centre = (size_t)3 * (4 * SIDE + 4);
    const size_t changes[] = {centre, IMAGE, centre + 1, IMAGE + 1};
    for (size_t i = 0; i < COUNT(changes); i++) {
        observation[changes[i]] += 0.2F;
        OK(foresim_agents_reset(fresh, 0, 0));
        const float *logits = logits_after(going_on, observation);
        ck_assert(same_bits(logits, logits_after(fresh, observation), ACTIONS * sizeof *logits));
        ck_assert(!same_bits(logits, before, ACTIONS * sizeof *logits));
        before = logits;
    }
    ck_assert_int_eq(heap.allocations, allocations);
    foresim_agents_destroy(fresh);
    foresim_agents_destroy(going_on);
    foresim_policy_destroy(loaded);
    foresim_policy_destroy(policy);
}
END_TEST

static double success_of(foresim_policy *policy, foresim_env *env)
{
    foresim_agents *agents = agents_of(policy, SLOTS, 0);
    foresim_score score;
    OK(foresim_env_take_score(env, &score, sizeof score));
    for (uint64_t round = 0; round < 4; round++) {
        OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, ~round));
        OK(foresim_agents_reset(agents, FORESIM_ALL_SLOTS, 0));
        OK(foresim_evaluate(agents, env));
    }
    OK(foresim_env_take_score(env, &score, sizeof score));
    foresim_agents_destroy(agents);
    return score.success;
}

START_TEST(a_vin_learns_the_grid_from_reward_alone)
{
    CONFIG(gridnav_config, grid);
    CONFIG(actor_critic_config, training);
    grid.slots = training.slots = SLOTS;
    training.entropy_weight = 0.01F;
    const foresim_policy_config config = planning_config(0);
    foresim_env *env;
    foresim_policy *policy;
    foresim_trainer *trainer;
    OK(foresim_env_create_gridnav(context, &grid, &env));
    OK(foresim_policy_create(context, &config, &policy));
    OK(foresim_trainer_create_actor_critic(policy, &training, &trainer));
    ck_assert_double_lt(success_of(policy, env), 0.75);
    for (uint64_t batch = 0; batch < 600; batch++) {
        OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, batch));
        OK(foresim_trainer_collect(trainer, env));
        OK(foresim_trainer_backward(trainer));
        OK(foresim_trainer_apply(trainer, 0.003F));
    }
    ck_assert_double_gt(success_of(policy, env), 0.95);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
    foresim_env_destroy(env);
}
END_TEST

START_TEST(continuous_actions_are_normal_around_the_logits)
{
    const uint32_t slots = 5000;
    const float temperature = _i ? 0.25F : 0;
    CONFIG(policy_config, config);
    config.observation_size = config.continuous = 1;
    config.action_count = 2;
    config.goal_size = 0;
    foresim_policy *policy;
    OK(foresim_policy_create(context, &config, &policy));
    OK(foresim_policy_set_tensor(policy, "actor.bias", (float[]){3, -1}, 2));
    OK(foresim_policy_set_tensor(policy, "actor.log_deviation", (float[]){0, logf(4)}, 2));
    foresim_agents *agents = agents_of(policy, slots, temperature);
    const float *zeros = scratch(slots, sizeof *zeros);
    float *controls = scratch((size_t)2 * slots, sizeof *controls);
    OK(foresim_agents_act_continuous(agents, zeros, slots, controls, (size_t)2 * slots));
    for (size_t axis = 0; axis < 2; axis++) {
        double moments[5] = {0};
        for (size_t slot = 0; slot < slots; slot++)
            for (size_t power = 0; power < COUNT(moments); power++)
                moments[power] +=
                    pow((controls[2 * slot + axis] - (axis ? -1 : 3.0)) / (axis ? 2 : 0.5),
                        (double)power) /
                    slots;
        EXPECT_NEAR(moments[1], 0, 0.05);
        EXPECT_NEAR(moments[2], _i, 0.03);
        EXPECT_NEAR(moments[4], 3 * _i, 0.1);
    }
    FAILS(foresim_agents_act(agents, zeros, slots, NULL, 0, scratch(slots, sizeof(int32_t)), slots),
          FORESIM_ERROR_UNSUPPORTED, "ends in _continuous");
    foresim_agents_destroy(agents);
    foresim_policy_destroy(policy);
}
END_TEST

#define REFUSES(field, value, words)                                                               \
    do {                                                                                           \
        foresim_policy_config changed = planning_config(0);                                        \
        changed.field = (value);                                                                   \
        foresim_policy *policy = NULL;                                                             \
        FAILS(foresim_policy_create(context, &changed, &policy), FORESIM_ERROR_ARGUMENT, words);   \
    } while (0)

START_TEST(a_refusal_names_the_cause)
{
    REFUSES(patch_size, 4, "patch_size is 4");
    REFUSES(vin_channels, 0, "vin_channels is 0");
    REFUSES(imagine, 1, "the VIN alone decides");
    REFUSES(image_channels, 1, "two channels");
    REFUSES(observation_size, IMAGE + 1, "a position");
    REFUSES(adaptation, FORESIM_ADAPT_HEAD, "a policy that adapts");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_kept_plan_follows_the_map, 0, 2);
    tcase_add_test(tests, a_vin_learns_the_grid_from_reward_alone);
    tcase_add_loop_test(tests, continuous_actions_are_normal_around_the_logits, 0, 2);
    tcase_add_test(tests, a_refusal_names_the_cause);
}
