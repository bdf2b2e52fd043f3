#include "models.h"

#include <math.h>

enum {
    INPUTS = 154,
    GOAL = 22,
    ACTIONS = 6,
    STATE = 11
};

static foresim_agents *agents_of(foresim_policy *policy, uint32_t slots, float temperature)
{
    CONFIG(agents_config, config);
    config.slots = slots;
    config.temperature = temperature;
    foresim_agents *agents = NULL;
    OK(foresim_agents_create(policy, &config, &agents));
    return agents;
}

static int32_t act(foresim_agents *agent, const float *observation, const uint8_t *mask)
{
    int32_t action = 0;
    OK(foresim_agents_act(agent, observation, INPUTS, mask, mask ? ACTIONS : 0, &action, 1));
    return action;
}

static float *read_part(const foresim_agents *agents, int32_t slot, uint32_t what)
{
    const size_t length = what == FORESIM_AGENT_LOGITS ? ACTIONS : STATE;
    float *values = scratch(length, sizeof *values);
    OK(foresim_agents_read(agents, slot, what, values, length));
    return values;
}

static void *snapshot(const foresim_agents *agents, int32_t slot)
{
    void *bytes = scratch(foresim_agents_snapshot_size(agents), 1);
    OK(foresim_agents_get_snapshot(agents, slot, bytes, foresim_agents_snapshot_size(agents)));
    return bytes;
}

START_TEST(a_threaded_batch_acts_as_its_agents_do_alone)
{
    const size_t slots = 131;
    const size_t steps = 4;
    foresim_context *threaded = context_with(3, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
    foresim_policy *policy = small_policy(threaded, 1, 0);
    foresim_agents *batch = agents_of(policy, (uint32_t)slots, 1);
    foresim_agents *single = agents_of(policy, 1, 1);
    const float *observations = noisy_floats(steps * slots * INPUTS);
    uint8_t *masks = scratch(steps * slots, ACTIONS);
    int32_t *actions = scratch(steps * slots, sizeof *actions);
    for (size_t i = 0; i < steps * slots * ACTIONS; i++)
        masks[i] = below(3) == 0;

    const long allocations = heap.allocations;
    OK(foresim_agents_reset(batch, FORESIM_ALL_SLOTS, 5));
    for (size_t first = 0; first < steps * slots; first += slots)
        OK(foresim_agents_act(batch, observations + first * INPUTS, slots * INPUTS,
                              masks + first * ACTIONS, slots * ACTIONS, actions + first, slots));
    for (size_t slot = 0; slot < slots; slot++) {
        OK(foresim_agents_reset(single, 0, foresim_seed(5, slot)));
        for (size_t row = slot; row < steps * slots; row += slots) {
            const uint8_t *mask = masks + row * ACTIONS;
            ck_assert_int_eq(act(single, observations + row * INPUTS, mask), actions[row]);
            ck_assert(actions[row] == FORESIM_NO_ACTION ? !memchr(mask, 1, ACTIONS)
                                                        : mask[actions[row]]);
        }
        ck_assert(same_bits(snapshot(single, 0), snapshot(batch, (int32_t)slot),
                            foresim_agents_snapshot_size(batch)));
    }
    ck_assert_int_eq(heap.allocations, allocations);

    foresim_context_destroy(threaded);
    foresim_policy_destroy(policy);
    foresim_agents_destroy(batch);
    foresim_agents_destroy(single);
}
END_TEST

START_TEST(the_sub_goal_is_imagined_once_and_steers_the_policy)
{
    foresim_policy *policy = small_policy(context, 1, 0);
    foresim_agents *agent = agents_of(policy, 1, 1);
    const float *first = noisy_floats(INPUTS);
    act(agent, first, NULL);
    const float *logits = read_part(agent, 0, FORESIM_AGENT_LOGITS);

    foresim_imagination *imagination;
    float expected[STATE];
    OK(foresim_policy_imagination(policy, &imagination));
    OK(foresim_imagination_imagine(imagination, read_part(agent, 0, FORESIM_AGENT_STATE), STATE,
                                   first + INPUTS - GOAL, GOAL, expected, STATE));
    act(agent, noisy_floats(INPUTS), NULL);
    ck_assert(same_bits(read_part(agent, 0, FORESIM_AGENT_IMAGINED), expected, sizeof expected));

    /* The last weight is a bias of the imaginer's output. */
    const size_t count = foresim_policy_weight_count(policy);
    float *weights = weights_of(policy);
    weights[count - 1] += 10;
    OK(foresim_policy_set_weights(policy, weights, count));
    OK(foresim_agents_reset(agent, 0, 0));
    act(agent, first, NULL);
    ck_assert(
        !same_bits(read_part(agent, 0, FORESIM_AGENT_LOGITS), logits, ACTIONS * sizeof(float)));

    foresim_agents_destroy(agent);
    foresim_policy_destroy(policy);
    foresim_imagination_destroy(imagination);
}
END_TEST

START_TEST(a_cold_agent_takes_its_best_allowed_action)
{
    foresim_policy *policy = small_policy(context, 0, 0);
    foresim_agents *agent = agents_of(policy, 1, _i ? 1e-40F : 0);
    const uint8_t mask[ACTIONS] = {0, 1, 1, 0, 1, 1};
    for (int step = 0; step < 30; step++) {
        const int32_t action = act(agent, noisy_floats(INPUTS), mask);
        const float *logits = read_part(agent, 0, FORESIM_AGENT_LOGITS);
        for (size_t other = 0; other < ACTIONS; other++)
            ck_assert(mask[action] && (!mask[other] || logits[other] <= logits[action]));
    }
    foresim_imagination *imagination;
    FAILS(foresim_policy_imagination(policy, &imagination), FORESIM_ERROR_STATE, "without");
    foresim_agents_destroy(agent);
    foresim_policy_destroy(policy);
}
END_TEST

START_TEST(a_saved_policy_and_a_snapshot_go_on_the_same)
{
    foresim_policy *policy = small_policy(context, (uint32_t)_i, 0);
    size_t size;
    OK(foresim_policy_save(policy, NULL, 0, &size));
    void *bytes = scratch(size, 1);
    OK(foresim_policy_save(policy, bytes, size, &size));
    foresim_policy *loaded;
    OK(foresim_policy_load(context, bytes, size, &loaded));

    foresim_agents *agents[] = {agents_of(policy, 1, 1), agents_of(loaded, 1, 1)};
    act(agents[0], noisy_floats(INPUTS), NULL);
    size = foresim_agents_snapshot_size(agents[0]);
    OK(foresim_agents_set_snapshot(agents[1], 0, snapshot(agents[0], 0), size));
    for (int step = 0; step < 20; step++) {
        const float *observation = noisy_floats(INPUTS);
        ck_assert_int_eq(act(agents[0], observation, NULL), act(agents[1], observation, NULL));
    }
    ck_assert(same_bits(snapshot(agents[0], 0), snapshot(agents[1], 0), size));
    ck_assert(same_bits(weights_of(policy), weights_of(loaded),
                        foresim_policy_weight_count(policy) * sizeof(float)));
    foresim_agents_destroy(agents[0]);
    foresim_agents_destroy(agents[1]);
    foresim_policy_destroy(policy);
    foresim_policy_destroy(loaded);
}
END_TEST

START_TEST(bad_input_changes_nothing)
{
    foresim_policy *policy = small_policy(context, 1, 0);
    foresim_agents *agents = agents_of(policy, 2, 1);
    const size_t length = (size_t)2 * INPUTS;
    const size_t size = foresim_agents_snapshot_size(agents);
    float *observations = noisy_floats(length);
    int32_t actions[2] = {7, 7};
    const void *before = snapshot(agents, 0);
    FAILS(foresim_agents_act(agents, observations, INPUTS, NULL, 0, actions, 2),
          FORESIM_ERROR_ARGUMENT, "observations has length 154, expected 308");
    FAILS(foresim_agents_act(agents, observations, length, NULL, 12, actions, 2),
          FORESIM_ERROR_ARGUMENT, "masks is NULL");
    observations[length - 1] = 3e38F;
    FAILS(foresim_agents_act(agents, observations, length, NULL, 0, actions, 2),
          FORESIM_ERROR_ARGUMENT, "observations[307] is 3e+38, expected -1000000 to 1000000");
    observations[length - 1] = NAN;
    FAILS(foresim_agents_act(agents, observations, length, NULL, 0, actions, 2),
          FORESIM_ERROR_ARGUMENT, "observations[307] is NaN");
    FAILS(foresim_agents_set_snapshot(agents, 0, memset(scratch(size, 1), 0xff, size), size),
          FORESIM_ERROR_ARGUMENT, "no snapshot");
    FAILS(foresim_agents_reset(agents, 2, 0), FORESIM_ERROR_ARGUMENT, "slot is 2, expected 0 to 1");
    ck_assert(actions[0] == 7 && same_bits(before, snapshot(agents, 0), size));
    foresim_agents_destroy(agents);
    foresim_policy_destroy(policy);

    foresim_policy_config config = small_policy_config(1, 0);
    config.goal_size = INPUTS + 1;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "goal_size is 155");
    config.goal_size = 0;
    config.key_size = 0;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "key_size is 0");
}
END_TEST

static foresim_policy_config image_config(uint32_t width, uint32_t height, uint32_t goal_size)
{
    foresim_policy_config config = small_policy_config(1, 0);
    config.image_width = width;
    config.image_height = height;
    config.image_channels = 3;
    config.goal_size = goal_size;
    config.observation_size = width * height * 3 + goal_size;
    return config;
}

START_TEST(an_images_layers_follow_its_size_and_are_saved)
{
    static const struct {
        uint32_t width, height, count;
        const char *layers;
    } cases[] = {
        {64, 64, 3, "16,4,4;32,4,2;32,3,2"},
        {160, 128, 4, "16,4,4;32,4,2;32,3,2;32,3,2"},
        {47, 90, 3, "16,4,2;32,3,2;32,3,2"},
        {16, 16, 3, "16,4,2;32,3,2;32,3,2"},
        {7, 7, 3, "32,1,1;32,3,1;32,3,2"},
        {4, 9, 2, "32,1,1;32,3,1"},
        {60, 1, 1, "32,1,1"},
    };
    foresim_policy_config config = image_config(cases[_i].width, cases[_i].height, _i % 2 ? 5 : 0);
    foresim_policy *policy;
    foresim_policy *loaded;
    const char *path = temporary_path("policy");
    OK(foresim_policy_create(context, &config, &policy));
    OK(foresim_policy_save_file(policy, path));
    OK(foresim_policy_load_file(context, path, &loaded));
    OK(foresim_policy_get_config(loaded, &config, sizeof config));
    ck_assert_uint_eq(config.convolution_count, cases[_i].count);
    ck_assert_uint_eq(config.image_height, cases[_i].height);
    ck_assert(same_bits(weights_of(policy), weights_of(loaded),
                        foresim_policy_weight_count(policy) * sizeof(float)));

    foresim_archive *archive;
    foresim_tensor tensor;
    OK(foresim_archive_load_file(context, path, &archive));
    ck_assert_str_eq(foresim_archive_value(archive, "convolutions"), cases[_i].layers);
    OK(foresim_archive_tensor(archive, "convolution0.weight", &tensor, sizeof tensor));
    ck_assert(tensor.rank == 4 && tensor.shape[0] == config.filters[0] && tensor.shape[1] == 3);
    foresim_archive_destroy(archive);
    foresim_policy_destroy(policy);
    foresim_policy_destroy(loaded);
}
END_TEST

START_TEST(the_rooms_view_is_pooled_to_a_few_cells_at_any_size)
{
    static const uint32_t cases[][3] = {{16, 2, 2}, {32, 4, 2}, {50, 6, 2}, {256, 16, 4}};
    foresim_policy_config config = image_config(cases[_i][0], cases[_i][0], 22);
    config.layout = "rgb/1";
    foresim_policy *policy;
    OK(foresim_policy_create(context, &config, &policy));
    OK(foresim_policy_get_config(policy, &config, sizeof config));
    ck_assert(config.convolution_count == 2 && config.kernels[0] == 1 && config.filters[1] == 32);
    ck_assert(config.pools[0] == cases[_i][1] && config.pools[1] == cases[_i][2]);
    foresim_policy_destroy(policy);
}
END_TEST

START_TEST(layers_that_do_not_fit_are_refused)
{
    foresim_policy *policy;
    foresim_policy_config config = image_config(9, 8, 2);
    config.convolution_count = 2;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "filters[0] is 0");
    config.filters[0] = config.filters[1] = config.kernels[0] = config.kernels[1] = 4;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "strides[0] is 0");
    config.strides[0] = config.strides[1] = 2;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "kernels[1] is 4, expected 1 to 3");
    config.observation_size--;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "observation_size is 217, expected at least 218");
    config.image_width = 0;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "image_width is 0");
    config.image_height = config.image_channels = 0;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "without an image");
}
END_TEST

START_TEST(a_threaded_batch_sees_as_its_agents_do_alone)
{
    const size_t slots = 59;
    foresim_context *threaded = context_with(3, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
    foresim_policy_config config = _i ? image_config(64, 64, 0) : image_config(19, 23, 3);
    const size_t size = config.observation_size;
    foresim_policy *policy;
    OK(foresim_policy_create(threaded, &config, &policy));
    foresim_agents *batch = agents_of(policy, (uint32_t)slots, 1);
    foresim_agents *single = agents_of(policy, 1, 1);
    const float *observations = noisy_floats(slots * size);
    int32_t *actions = scratch(slots, sizeof *actions);

    const long allocations = heap.allocations;
    OK(foresim_agents_act(batch, observations, slots * size, NULL, 0, actions, slots));
    for (size_t slot = 0; slot < slots; slot++) {
        OK(foresim_agents_reset(single, 0, foresim_seed(0, slot)));
        OK(foresim_agents_act(single, observations + slot * size, size, NULL, 0, actions, 1));
        ck_assert(same_bits(snapshot(single, 0), snapshot(batch, (int32_t)slot),
                            foresim_agents_snapshot_size(batch)));
    }
    ck_assert_int_eq(heap.allocations, allocations);
    foresim_context_destroy(threaded);
    foresim_policy_destroy(policy);
    foresim_agents_destroy(batch);
    foresim_agents_destroy(single);
}
END_TEST

enum {
    SIDE = 16,
    PIXELS = SIDE * SIDE,
    VIEW = 3 * PIXELS + 3,
    EPISODES = 32
};

/* Each colour lights a quadrant of its own. Returns that of the colour that the goal names. */
static int32_t draw_quadrants(float *view)
{
    const size_t goal = below(3);
    size_t quadrants[3];
    for (size_t colour = 0; colour < 3; colour++) {
        quadrants[colour] = below(4);
        view[VIEW - 3 + colour] = (float)(colour == goal);
        for (size_t pixel = 0; pixel < PIXELS; pixel++) {
            const size_t quadrant = pixel / (PIXELS / 2) * 2 + pixel % SIDE / (SIDE / 2);
            view[3 * pixel + colour] = (float)(quadrant == quadrants[colour]);
        }
    }
    return (int32_t)quadrants[goal];
}

/* A batch of one-step episodes. Returns the share that chose the right quadrant. */
static double learn_quadrants(foresim_trainer *trainer, float *views)
{
    int32_t answers[EPISODES];
    int32_t actions[EPISODES];
    float rewards[EPISODES];
    uint8_t outcomes[EPISODES];
    uint32_t running;
    double right = 0;
    const size_t length = (size_t)EPISODES * VIEW;
    for (size_t i = 0; i < EPISODES; i++)
        answers[i] = draw_quadrants(views + i * VIEW);
    OK(foresim_trainer_act(trainer, views, length, NULL, 0, actions, EPISODES, &running));
    for (size_t i = 0; i < EPISODES; i++) {
        rewards[i] = (float)(actions[i] == answers[i]);
        outcomes[i] = actions[i] == answers[i] ? FORESIM_SUCCESS : FORESIM_FAILURE;
        right += rewards[i];
    }
    OK(foresim_trainer_record(trainer, rewards, outcomes, EPISODES));
    OK(foresim_trainer_act(trainer, views, length, NULL, 0, actions, EPISODES, &running));
    OK(foresim_trainer_backward(trainer));
    OK(foresim_trainer_apply(trainer, 0.002F));
    return right / EPISODES;
}

static foresim_trainer *quadrant_trainer(foresim_context *owner, foresim_policy **policy)
{
    foresim_policy_config config = image_config(SIDE, SIDE, 3);
    config.action_count = 4;
    config.encoder_size = config.state_size = config.head_size = 32;
    OK(foresim_policy_create(owner, &config, policy));
    CONFIG(actor_critic_config, settings);
    settings.slots = EPISODES;
    settings.max_steps = 1;
    foresim_trainer *trainer = NULL;
    OK(foresim_trainer_create_actor_critic(*policy, &settings, &trainer));
    return trainer;
}

/* A policy that ignored the goal could be right at most 9 times in 16. */
START_TEST(a_policy_learns_to_find_the_colour_that_it_is_asked_for)
{
    foresim_policy *policy;
    foresim_trainer *trainer = quadrant_trainer(context, &policy);
    float *views = scratch((size_t)EPISODES * VIEW, sizeof *views);
    double recent = 0;
    for (int batch = 0; batch < 2000 && recent < 0.9; batch++)
        recent += (learn_quadrants(trainer, views) - recent) / 10;
    ck_assert_double_ge(recent, 0.9);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
}
END_TEST

START_TEST(threads_do_not_change_what_is_learnt_from_images)
{
    const size_t length = (size_t)EPISODES * VIEW;
    const float *views = noisy_floats(length);
    const float *rewards = noisy_floats(EPISODES);
    const uint8_t *outcomes = memset(scratch(EPISODES, 1), FORESIM_SUCCESS, EPISODES);
    const float *weights[2];
    size_t count = 0;
    for (uint32_t i = 0; i < 2; i++) {
        foresim_context *owner = context_with(1 + 2 * i, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
        foresim_policy *policy;
        foresim_trainer *trainer = quadrant_trainer(owner, &policy);
        for (int batch = 0; batch < 3; batch++) {
            int32_t actions[EPISODES];
            uint32_t running;
            OK(foresim_trainer_act(trainer, views, length, NULL, 0, actions, EPISODES, &running));
            OK(foresim_trainer_record(trainer, rewards, outcomes, EPISODES));
            OK(foresim_trainer_act(trainer, views, length, NULL, 0, actions, EPISODES, &running));
            OK(foresim_trainer_backward(trainer));
            OK(foresim_trainer_apply(trainer, 0.002F));
        }
        weights[i] = weights_of(policy);
        count = foresim_policy_weight_count(policy);
        foresim_trainer_destroy(trainer);
        foresim_policy_destroy(policy);
        foresim_context_destroy(owner);
    }
    ck_assert(same_bits(weights[0], weights[1], count * sizeof(float)));
}
END_TEST

START_TEST(other_sensors_do_not_pass_for_the_built_in_detector)
{
    foresim_policy_config config = small_policy_config(0, 0);
    config.observation_size = 30;
    foresim_policy *policy;
    OK(foresim_policy_create(context, &config, &policy));
    OK(foresim_policy_get_config(policy, &config, sizeof config));
    ck_assert_str_eq(config.layout, "custom");
    foresim_policy_destroy(policy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, other_sensors_do_not_pass_for_the_built_in_detector);
    tcase_add_test(tests, a_threaded_batch_acts_as_its_agents_do_alone);
    tcase_add_test(tests, the_sub_goal_is_imagined_once_and_steers_the_policy);
    tcase_add_loop_test(tests, a_cold_agent_takes_its_best_allowed_action, 0, 2);
    tcase_add_loop_test(tests, a_saved_policy_and_a_snapshot_go_on_the_same, 0, 2);
    tcase_add_test(tests, bad_input_changes_nothing);
    tcase_add_loop_test(tests, an_images_layers_follow_its_size_and_are_saved, 0, 7);
    tcase_add_loop_test(tests, the_rooms_view_is_pooled_to_a_few_cells_at_any_size, 0, 4);
    tcase_add_test(tests, layers_that_do_not_fit_are_refused);
    tcase_add_loop_test(tests, a_threaded_batch_sees_as_its_agents_do_alone, 0, 2);
    tcase_add_test(tests, a_policy_learns_to_find_the_colour_that_it_is_asked_for);
    tcase_add_test(tests, threads_do_not_change_what_is_learnt_from_images);
}
