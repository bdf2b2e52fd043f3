/* Weights that are finite, but so large that acting overflows. Loop 0 is discrete, 1 continuous. */
#include "models.h"

enum {
    SLOTS = 50, /* More than one chunk. */
    ACTIONS = 3,
    INPUTS = 5,
    OBSERVATIONS = SLOTS * INPUTS,
    CONTROLS = SLOTS * ACTIONS,
    LOUD = SLOTS - 1
};

typedef struct choices {
    int32_t actions[SLOTS];
    float controls[CONTROLS];
} choices;

static void fill_weights(foresim_policy *policy, float value)
{
    const size_t count = foresim_policy_weight_count(policy);
    float *weights = scratch(count, sizeof *weights);
    for (size_t i = 0; i < count; i++)
        weights[i] = value;
    OK(foresim_policy_set_weights(policy, weights, count));
}

/* Its four layers multiply an input by about 1e34: zeros pass, and a million overflows. */
static foresim_policy *touchy_policy(int continuous)
{
    foresim_policy_config config = small_policy_config(0, 1);
    config.observation_size = INPUTS;
    config.goal_size = 0;
    config.action_count = ACTIONS;
    config.reactive = 1;
    config.continuous = (uint32_t)continuous;
    foresim_policy *policy = NULL;
    OK(foresim_policy_create(context, &config, &policy));
    fill_weights(policy, 5e7F);
    return policy;
}

static const float *with_one_loud_slot(void)
{
    float *observations = scratch(OBSERVATIONS, sizeof *observations);
    observations[(size_t)LOUD * INPUTS] = 1e6F;
    return observations;
}

static foresim_agents *agents_of(foresim_policy *policy)
{
    CONFIG(agents_config, config);
    config.slots = SLOTS;
    foresim_agents *agents = NULL;
    OK(foresim_agents_create(policy, &config, &agents));
    return agents;
}

static foresim_trainer *trainer_of(foresim_policy *policy)
{
    CONFIG(actor_critic_config, config);
    config.slots = SLOTS;
    foresim_trainer *trainer = NULL;
    OK(foresim_trainer_create_actor_critic(policy, &config, &trainer));
    return trainer;
}

static foresim_status act(foresim_agents *agents, int continuous, const float *observations,
                          choices *chosen)
{
    return continuous ? foresim_agents_act_continuous(agents, observations, OBSERVATIONS,
                                                      chosen->controls, CONTROLS)
                      : foresim_agents_act(agents, observations, OBSERVATIONS, NULL, 0,
                                           chosen->actions, SLOTS);
}

static const void *snapshot_of(const foresim_agents *agents, int32_t slot)
{
    const size_t size = foresim_agents_snapshot_size(agents);
    void *bytes = scratch(size, 1);
    OK(foresim_agents_get_snapshot(agents, slot, bytes, size));
    return bytes;
}

START_TEST(the_agent_that_overflows_is_reset_and_the_others_act)
{
    foresim_policy *policy = touchy_policy(_i);
    foresim_agents *agents = agents_of(policy);
    foresim_agents *undisturbed = agents_of(policy);
    const size_t size = foresim_agents_snapshot_size(agents);
    const float *zeros = scratch(OBSERVATIONS, sizeof *zeros);
    const void *fresh = snapshot_of(agents, LOUD);
    choices chosen = {0};
    choices expected = {0};
    OK(act(undisturbed, _i, zeros, &expected));
    chosen.controls[CONTROLS - 1] = (float)_i;
    FAILS(act(agents, _i, with_one_loud_slot(), &chosen), FORESIM_ERROR_NUMERIC,
          "overflowed in slot 49");

    expected.actions[LOUD] = _i ? 0 : FORESIM_NO_ACTION;
    memset(expected.controls + (size_t)LOUD * ACTIONS, 0, ACTIONS * sizeof(float));
    ck_assert(same_bits(&chosen, &expected, sizeof chosen));
    ck_assert(same_bits(snapshot_of(agents, 0), snapshot_of(undisturbed, 0), size));
    ck_assert(same_bits(snapshot_of(agents, LOUD), fresh, size));
    OK(act(agents, _i, zeros, &chosen));
    ck_assert(same_bits(snapshot_of(agents, LOUD), snapshot_of(undisturbed, LOUD), size));

    /* In mid-episode too. Only the random stream, which is a snapshot's start, has moved on. */
    FAILS(act(agents, _i, with_one_loud_slot(), &chosen), FORESIM_ERROR_NUMERIC, "has been reset");
    const size_t stream = sizeof(uint64_t);
    ck_assert(same_bits((const char *)snapshot_of(agents, LOUD) + stream,
                        (const char *)fresh + stream, size - stream));
    foresim_agents_destroy(undisturbed);
    foresim_agents_destroy(agents);
    foresim_policy_destroy(policy);
}
END_TEST

static foresim_status train(foresim_trainer *trainer, int continuous, const float *observations,
                            uint32_t *running)
{
    choices chosen;
    return continuous ? foresim_trainer_act_continuous(trainer, observations, OBSERVATIONS,
                                                       chosen.controls, CONTROLS, running)
                      : foresim_trainer_act(trainer, observations, OBSERVATIONS, NULL, 0,
                                            chosen.actions, SLOTS, running);
}

START_TEST(a_trainer_discards_the_batch_and_can_begin_another)
{
    foresim_policy *policy = touchy_policy(_i);
    foresim_trainer *trainer = trainer_of(policy);
    uint32_t running = 1;
    FAILS(train(trainer, _i, with_one_loud_slot(), &running), FORESIM_ERROR_NUMERIC,
          "overflowed in slot 49");
    ck_assert_uint_eq(running, 0);
    FAILS(foresim_trainer_backward(trainer), FORESIM_ERROR_STATE, "waits for observations");
    OK(train(trainer, _i, scratch(OBSERVATIONS, sizeof(float)), &running));
    ck_assert_uint_eq(running, SLOTS);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
}
END_TEST

static foresim_env *env_of(int continuous)
{
    foresim_env *env = NULL;
    CONFIG(point_mass_config, point_mass);
    CONFIG(gridnav_config, grid);
    point_mass.slots = grid.slots = SLOTS;
    OK(continuous ? foresim_env_create_point_mass(context, &point_mass, &env)
                  : foresim_env_create_gridnav(context, &grid, &env));
    return env;
}

START_TEST(collecting_and_evaluating_stop_with_the_error)
{
    foresim_env *env = env_of(_i);
    foresim_env_shape shape;
    OK(foresim_env_get_shape(env, &shape, sizeof shape));
    foresim_policy_config config = small_policy_config(1, 1);
    config.observation_size = shape.observation_size;
    config.goal_size = shape.goal_size;
    config.action_count = shape.action_count;
    config.continuous = shape.continuous;
    config.layout = shape.layout;
    foresim_policy *policy = NULL;
    OK(foresim_policy_create(context, &config, &policy));
    fill_weights(policy, 1e30F);
    foresim_agents *agents = agents_of(policy);
    foresim_trainer *trainer = trainer_of(policy);

    OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, 1));
    FAILS(foresim_evaluate(agents, env), FORESIM_ERROR_NUMERIC, "overflowed in slot 0");
    FAILS(foresim_trainer_collect(trainer, env), FORESIM_ERROR_NUMERIC, "has been discarded");
    fill_weights(policy, 0.01F);
    OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, 1));
    OK(foresim_evaluate(agents, env));
    OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, 1));
    OK(foresim_trainer_collect(trainer, env));
    foresim_trainer_destroy(trainer);
    foresim_agents_destroy(agents);
    foresim_policy_destroy(policy);
    foresim_env_destroy(env);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_agent_that_overflows_is_reset_and_the_others_act, 0, 2);
    tcase_add_loop_test(tests, a_trainer_discards_the_batch_and_can_begin_another, 0, 2);
    tcase_add_loop_test(tests, collecting_and_evaluating_stop_with_the_error, 0, 2);
}
