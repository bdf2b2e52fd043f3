/* Changing a policy's weights while its agents or its trainer are in an episode. */
#include "models.h"

enum {
    ACTIONS = 6,
    GOAL = 2,
    OBSERVATION = 4 * 4 * 2 + 2 + GOAL
};

typedef enum kind {
    REACTIVE,
    REACTIVE_WITH_VIN,
    RECURRENT_WITH_FORESIGHT,
    ADAPTING_WITH_FORESIGHT
} kind;

static foresim_policy *policy_of(kind k)
{
    foresim_policy_config config = small_policy_config(k >= RECURRENT_WITH_FORESIGHT, 1);
    config.observation_size = OBSERVATION;
    config.goal_size = GOAL;
    config.image_width = config.image_height = 4;
    config.image_channels = 2;
    config.reactive = !config.imagine;
    config.vin_iterations = config.patch_size = k == REACTIVE_WITH_VIN ? 3 : 0;
    config.adaptation = k == ADAPTING_WITH_FORESIGHT ? FORESIM_ADAPT_HEAD : FORESIM_ADAPT_NONE;
    config.bottleneck_size = 8;
    foresim_policy *policy = NULL;
    OK(foresim_policy_create(context, &config, &policy));
    const size_t count = foresim_policy_weight_count(policy);
    OK(foresim_policy_set_weights(policy, noisy_floats(count), count));
    return policy;
}

static foresim_trainer *trainer_of(foresim_policy *policy)
{
    CONFIG(actor_critic_config, config);
    config.slots = 1;
    foresim_trainer *trainer = NULL;
    OK(foresim_trainer_create_actor_critic(policy, &config, &trainer));
    return trainer;
}

/* Takes over the trainer. */
static void apply_noise(foresim_trainer *trainer)
{
    const size_t length = foresim_trainer_gradient_length(trainer);
    OK(foresim_trainer_set_gradient(trainer, noisy_floats(length), length));
    OK(foresim_trainer_apply(trainer, 0.1F));
    foresim_trainer_destroy(trainer);
}

static void set_the_heads_bias(foresim_policy *policy)
{
    OK(foresim_policy_set_tensor(policy, "head.bias", noisy_floats(7), 7));
}

static void set_the_scale(foresim_policy *policy)
{
    OK(foresim_policy_set_tensor(policy, "foresight.scale", &(float){0.7F}, 1));
}

static void set_all(foresim_policy *policy)
{
    const size_t count = foresim_policy_weight_count(policy);
    OK(foresim_policy_set_weights(policy, noisy_floats(count), count));
}

static void apply(foresim_policy *policy)
{
    apply_noise(trainer_of(policy));
}

static void restore(foresim_policy *policy)
{
    CONFIG(policy_config, config);
    OK(foresim_policy_get_config(policy, &config, sizeof config));
    foresim_policy *other = NULL;
    OK(foresim_policy_create(context, &config, &other));
    foresim_trainer *from = trainer_of(other);
    foresim_trainer *to = trainer_of(policy);
    OK(restore_from(to, from));
    foresim_trainer_destroy(to);
    foresim_trainer_destroy(from);
    foresim_policy_destroy(other);
}

/* It lives as long as the policy. */
static foresim_imagination *imagination_of(foresim_policy *policy)
{
    foresim_imagination *imagination = NULL;
    OK(foresim_policy_imagination(policy, &imagination));
    foresim_imagination_destroy(imagination);
    return imagination;
}

static void set_the_imagination(foresim_policy *policy)
{
    const size_t count = foresim_imagination_weight_count(imagination_of(policy));
    OK(foresim_imagination_set_weights(imagination_of(policy), noisy_floats(count), count));
}

static void set_the_imaginers_bias(foresim_policy *policy)
{
    OK(foresim_imagination_set_tensor(imagination_of(policy), "imaginer.output.bias",
                                      noisy_floats(11), 11));
}

static void train_the_imagination(foresim_policy *policy)
{
    CONFIG(foresight_config, config);
    config.max_steps = 2;
    foresim_trainer *trainer = NULL;
    OK(foresim_trainer_create_foresight(imagination_of(policy), &config, &trainer));
    apply_noise(trainer);
}

/* None touches a weight that the agent's memory depends on. */
static const struct {
    kind kind;
    void (*make)(foresim_policy *policy);
} changes[] = {
    {REACTIVE, set_the_heads_bias},
    {REACTIVE, set_all},
    {REACTIVE, apply},
    {REACTIVE, restore},
    {REACTIVE_WITH_VIN, set_all},
    {REACTIVE_WITH_VIN, apply},
    {REACTIVE_WITH_VIN, restore},
    {RECURRENT_WITH_FORESIGHT, set_the_heads_bias},
    {RECURRENT_WITH_FORESIGHT, set_the_scale},
    {RECURRENT_WITH_FORESIGHT, set_the_imagination},
    {RECURRENT_WITH_FORESIGHT, set_the_imaginers_bias},
    {RECURRENT_WITH_FORESIGHT, train_the_imagination},
    {ADAPTING_WITH_FORESIGHT, set_the_heads_bias},
    {ADAPTING_WITH_FORESIGHT, set_the_imagination},
};

static foresim_agents *agent_of(foresim_policy *policy)
{
    CONFIG(agents_config, config);
    foresim_agents *agent = NULL;
    OK(foresim_agents_create(policy, &config, &agent));
    return agent;
}

static const float *logits_after(foresim_agents *agent, const float *observation)
{
    float *logits = scratch(ACTIONS, sizeof *logits);
    OK(foresim_agents_act(agent, observation, OBSERVATION, NULL, 0, &(int32_t){0}, 1));
    OK(foresim_agents_read(agent, 0, FORESIM_AGENT_LOGITS, logits, ACTIONS));
    return logits;
}

START_TEST(new_weights_count_from_the_next_step)
{
    const float *observation = noisy_floats(OBSERVATION);
    foresim_policy *policy = policy_of(changes[_i].kind);
    foresim_agents *earlier = agent_of(policy);
    const size_t size = foresim_agents_snapshot_size(earlier);
    void *snapshot = scratch(size, 1);
    logits_after(earlier, observation);
    OK(foresim_agents_get_snapshot(earlier, 0, snapshot, size));
    float subgoal[11];
    OK(foresim_agents_read(earlier, 0, FORESIM_AGENT_IMAGINED, subgoal, COUNT(subgoal)));
    const float *unchanged = logits_after(earlier, observation);
    OK(foresim_agents_reset(earlier, 0, 0));
    logits_after(earlier, observation);

    changes[_i].make(policy);
    foresim_agents *fresh = agent_of(policy);
    logits_after(fresh, observation);
    const float *expected = logits_after(fresh, observation);
    ck_assert(!same_bits(unchanged, expected, ACTIONS * sizeof *expected));
    ck_assert(same_bits(logits_after(earlier, observation), expected, ACTIONS * sizeof *expected));

    /* A restored agent keeps the sub-goal that it was saved with, and follows every other weight.
     */
    OK(foresim_agents_set_snapshot(earlier, 0, snapshot, size));
    if (changes[_i].kind >= RECURRENT_WITH_FORESIGHT) {
        OK(foresim_agents_reset(fresh, 0, 0));
        OK(foresim_agents_set_imagined(fresh, 0, subgoal, COUNT(subgoal)));
        logits_after(fresh, observation);
        expected = logits_after(fresh, observation);
    }
    ck_assert(same_bits(logits_after(earlier, observation), expected, ACTIONS * sizeof *expected));
    foresim_agents_destroy(fresh);
    foresim_agents_destroy(earlier);
    foresim_policy_destroy(policy);
}
END_TEST

START_TEST(a_subgoal_that_the_host_gave_outlasts_new_weights)
{
    foresim_policy *policy = policy_of(RECURRENT_WITH_FORESIGHT);
    foresim_agents *agent = agent_of(policy);
    const float *given = noisy_floats(11);
    float held[11];
    OK(foresim_agents_set_imagined(agent, 0, given, COUNT(held)));
    logits_after(agent, noisy_floats(OBSERVATION));
    set_all(policy);
    logits_after(agent, noisy_floats(OBSERVATION));
    OK(foresim_agents_read(agent, 0, FORESIM_AGENT_IMAGINED, held, COUNT(held)));
    ck_assert(same_bits(held, given, sizeof held));
    foresim_agents_destroy(agent);
    foresim_policy_destroy(policy);
}
END_TEST

/* Games save these bytes. Release 1.0 had four counters, and then these values. */
START_TEST(a_snapshot_has_the_layout_of_the_first_release)
{
    enum {
        STATE = 11,
        HEAD = 7,
        START = 4 * sizeof(uint64_t)
    };
    foresim_policy *policy = policy_of(RECURRENT_WITH_FORESIGHT);
    foresim_agents *agent = agent_of(policy);
    const float *logits = logits_after(agent, noisy_floats(OBSERVATION));
    const size_t size = START + (3 * STATE + HEAD + ACTIONS) * sizeof(float);
    ck_assert_uint_eq(foresim_agents_snapshot_size(agent), size);
    float *snapshot = scratch(size, 1);
    OK(foresim_agents_get_snapshot(agent, 0, snapshot, size));
    const float *values = snapshot + START / sizeof *snapshot;
    float held[STATE];
    OK(foresim_agents_read(agent, 0, FORESIM_AGENT_STATE, held, STATE));
    ck_assert(same_bits(values, held, sizeof held));
    OK(foresim_agents_read(agent, 0, FORESIM_AGENT_IMAGINED, held, STATE));
    ck_assert(same_bits(values + (size_t)2 * STATE, held, sizeof held));
    ck_assert(same_bits(values + (size_t)3 * STATE + HEAD, logits, ACTIONS * sizeof *logits));
    foresim_agents_destroy(agent);
    foresim_policy_destroy(policy);
}
END_TEST

static void play_one_step(foresim_trainer *trainer)
{
    uint32_t running;
    const float *observation = noisy_floats(OBSERVATION);
    OK(foresim_trainer_act(trainer, observation, OBSERVATION, NULL, 0, &(int32_t){0}, 1, &running));
    OK(foresim_trainer_record(trainer, &(float){1}, &(uint8_t){FORESIM_SUCCESS}, 1));
    OK(foresim_trainer_act(trainer, observation, OBSERVATION, NULL, 0, &(int32_t){0}, 1, &running));
}

START_TEST(a_batch_played_on_other_weights_has_no_gradient)
{
    foresim_policy *policy = policy_of(REACTIVE);
    foresim_trainer *trainer = trainer_of(policy);
    play_one_step(trainer);
    changes[_i].make(policy);
    FAILS(foresim_trainer_backward(trainer), FORESIM_ERROR_STATE, "weights have changed");
    OK(foresim_trainer_discard(trainer));
    play_one_step(trainer);
    OK(foresim_trainer_backward(trainer));
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, new_weights_count_from_the_next_step, 0, COUNT(changes));
    tcase_add_test(tests, a_subgoal_that_the_host_gave_outlasts_new_weights);
    tcase_add_test(tests, a_snapshot_has_the_layout_of_the_first_release);
    tcase_add_loop_test(tests, a_batch_played_on_other_weights_has_no_gradient, 0, 4);
}
