/* Policies with an object relation graph, or with context for their filters. */
#include "models.h"

enum {
    CLASSES = 22,
    ACTIONS = 6
};

/* The most tensors and metadata that a policy can have. */
static foresim_policy_config with_everything(void)
{
    foresim_policy_config config = small_policy_config(1, 3);
    config.image_width = config.image_height = 5;
    config.image_channels = 2;
    config.convolution_count = COUNT(config.filters);
    for (size_t i = 0; i < COUNT(config.filters); i++) {
        config.filters[i] = 9;
        config.kernels[i] = 3;
        config.strides[i] = 1;
    }
    config.padded = 1;
    config.pools[1] = 2;
    config.context_size = ACTIONS;
    config.detection_count = CLASSES;
    config.detection_size = 5;
    config.appearance_size = 3;
    config.node_hidden_size = 13;
    config.node_size = 5;
    config.graph_depth = 8;
    config.adaptation = FORESIM_ADAPT_ALL;
    config.observation_size = 5 * 5 * 2 + CLASSES * (5 + 3) + ACTIONS + CLASSES;
    return config;
}

/* The papers' sizes: SAVN's, or with `graph` ORG's. */
static foresim_policy_config over_feature_maps(bool graph)
{
    CONFIG(policy_config, config);
    config.image_width = config.image_height = 7;
    config.image_channels = 512;
    config.convolution_count = 2;
    for (size_t i = 0; i < 2; i++) {
        config.filters[i] = 64;
        config.kernels[i] = config.strides[i] = 1;
    }
    config.context_size = ACTIONS;
    config.goal_size = graph ? CLASSES : 300;
    config.encoder_size = config.state_size = 512;
    config.observation_size = 7 * 7 * 512 + ACTIONS + config.goal_size;
    if (graph) {
        config.detection_count = CLASSES;
        config.detection_size = 5;
        config.appearance_size = 512;
        config.node_hidden_size = 128;
        config.node_size = 49;
        config.observation_size += CLASSES * (5 + 512);
    }
    return config;
}

static foresim_policy *policy_of(const foresim_policy_config *config)
{
    foresim_policy *policy = NULL;
    OK(foresim_policy_create(context, config, &policy));
    return policy;
}

/* [slots][ACTIONS], after one step. */
static float *logits_of(foresim_policy *policy, const float *observations, size_t slots,
                        size_t observation_size)
{
    CONFIG(agents_config, config);
    config.slots = (uint32_t)slots;
    foresim_agents *agents = NULL;
    OK(foresim_agents_create(policy, &config, &agents));
    const long allocations = heap.allocations;
    OK(foresim_agents_act(agents, observations, slots * observation_size, NULL, 0,
                          scratch(slots, sizeof(int32_t)), slots));
    ck_assert_int_eq(heap.allocations, allocations);
    float *logits = scratch(slots * ACTIONS, sizeof *logits);
    for (size_t slot = 0; slot < slots; slot++)
        OK(foresim_agents_read(agents, (int32_t)slot, FORESIM_AGENT_LOGITS, logits + slot * ACTIONS,
                               ACTIONS));
    foresim_agents_destroy(agents);
    return logits;
}

START_TEST(a_batch_acts_as_its_agents_do_alone)
{
    const foresim_policy_config config = with_everything();
    const size_t slots = 71;
    const size_t size = config.observation_size;
    foresim_policy *policy = policy_of(&config);
    const float *observations = noisy_floats(slots * size);
    const float *logits = logits_of(policy, observations, slots, size);
    ck_assert(!same_bits(logits, logits + ACTIONS, ACTIONS * sizeof *logits));
    for (size_t slot = 0; slot < slots; slot++)
        EXPECT(same_bits(logits_of(policy, observations + slot * size, 1, size),
                         logits + slot * ACTIONS, ACTIONS * sizeof *logits));
    foresim_policy_destroy(policy);
}
END_TEST

static foresim_trainer *trained_for_a_batch(foresim_policy *policy, size_t observation_size)
{
    CONFIG(actor_critic_config, settings);
    settings.slots = settings.shards = 1;
    settings.max_steps = 2;
    foresim_trainer *trainer = NULL;
    OK(foresim_trainer_create_actor_critic(policy, &settings, &trainer));
    for (uint32_t running = 1; running > 0;) {
        int32_t action;
        OK(foresim_trainer_act(trainer, noisy_floats(observation_size), observation_size, NULL, 0,
                               &action, 1, &running));
        if (running > 0)
            OK(foresim_trainer_record(trainer, &(float){1}, &(uint8_t){FORESIM_RUNNING}, 1));
    }
    OK(foresim_trainer_backward(trainer));
    OK(foresim_trainer_apply(trainer, 0.001F));
    return trainer;
}

START_TEST(a_policy_is_trained_saved_and_loaded)
{
    const foresim_policy_config config = _i == 0 ? with_everything() : over_feature_maps(_i == 2);
    const size_t size = config.observation_size;
    const float *observation = noisy_floats(size);
    foresim_policy *policy = policy_of(&config);
    const float *before = logits_of(policy, observation, 1, size);
    foresim_trainer *trainer = trained_for_a_batch(policy, size);
    const float *after = logits_of(policy, observation, 1, size);
    ck_assert(!same_bits(before, after, ACTIONS * sizeof *after));

    const char *path = temporary_path("policy");
    OK(foresim_trainer_save_file(trainer, NULL, temporary_path("checkpoint")));
    OK(foresim_policy_save_file(policy, path));
    foresim_policy *loaded = NULL;
    OK(foresim_policy_load_file(context, path, &loaded));
    ck_assert(same_bits(logits_of(loaded, observation, 1, size), after, ACTIONS * sizeof *after));
    foresim_policy_destroy(loaded);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
}
END_TEST

static foresim_archive *file_of_depth(uint32_t depth)
{
    foresim_policy_config config = with_everything();
    config.graph_depth = depth;
    foresim_policy *policy = policy_of(&config);
    const char *path = temporary_path("policy");
    OK(foresim_policy_save_file(policy, path));
    foresim_policy_destroy(policy);
    OK(foresim_policy_load_file(context, path, &policy));
    OK(foresim_policy_get_config(policy, &config, sizeof config));
    ck_assert_uint_eq(config.graph_depth, depth);
    foresim_policy_destroy(policy);
    foresim_archive *file = NULL;
    OK(foresim_archive_load_file(context, path, &file));
    return file;
}

/* Else a host that copies a policy of depth 1 through such a config would get another size. */
START_TEST(a_config_that_ends_before_the_depth_has_one_layer)
{
    foresim_policy_config config = with_everything();
    config.struct_size = offsetof(foresim_policy_config, graph_depth);
    config.reserved = 0;
    ck_assert_uint_eq(config.struct_size,
                      offsetof(foresim_policy_config, reserved) + sizeof config.reserved);
    foresim_policy *policy = policy_of(&config);
    OK(foresim_policy_get_config(policy, &config, sizeof config));
    ck_assert_uint_eq(config.graph_depth, 1);
    foresim_policy_destroy(policy);
}
END_TEST

/* A reader that knows no depth ignores the metadata, but refuses a tensor that it does not know. */
START_TEST(a_file_holds_the_graphs_depth_and_a_tensor_for_each_layer)
{
    CONFIG(policy_config, usual);
    ck_assert_uint_eq(usual.graph_depth, 4);
    foresim_archive *shallow = file_of_depth(1);
    foresim_archive *deep = file_of_depth(4);
    foresim_tensor tensor;
    ck_assert_ptr_null(foresim_archive_value(shallow, "graph_depth"));
    ck_assert_str_eq(foresim_archive_value(deep, "graph_depth"), "4");
    OK(foresim_archive_tensor(deep, "graph.adjacency4.weight", &tensor, sizeof tensor));
    ck_assert(tensor.shape[0] == CLASSES && tensor.shape[1] == CLASSES);
    foresim_archive_destroy(shallow);
    foresim_archive_destroy(deep);
}
END_TEST

START_TEST(a_deep_graph_starts_with_a_shallow_ones_answers)
{
    foresim_policy_config config = with_everything();
    const size_t size = config.observation_size;
    const float *observation = noisy_floats(size);
    foresim_policy *deep = policy_of(&config);
    config.graph_depth = 1;
    foresim_policy *shallow = policy_of(&config);
    ck_assert(same_bits(logits_of(deep, observation, 1, size),
                        logits_of(shallow, observation, 1, size), ACTIONS * sizeof(float)));
    foresim_policy_destroy(shallow);
    foresim_policy_destroy(deep);
}
END_TEST

#define REFUSES(field, value, words)                                                               \
    do {                                                                                           \
        foresim_policy_config changed = config;                                                    \
        changed.field = (value);                                                                   \
        foresim_policy *policy = NULL;                                                             \
        FAILS(foresim_policy_create(context, &changed, &policy), FORESIM_ERROR_ARGUMENT, words);   \
    } while (0)

START_TEST(a_refusal_names_the_field)
{
    const foresim_policy_config config = with_everything();
    REFUSES(detection_count, 0, "detection_count is 0");
    REFUSES(detection_count, 257, "detection_count is 257");
    REFUSES(detection_size, 0, "detection_size is 0");
    REFUSES(appearance_size, UINT32_MAX, "appearance_size");
    REFUSES(node_hidden_size, 0, "node_hidden_size is 0");
    REFUSES(node_size, 257, "node_size is 257");
    REFUSES(graph_depth, 0, "graph_depth is 0");
    REFUSES(graph_depth, 9, "graph_depth is 9, expected 1 to 8");
    REFUSES(goal_size, 21, "goal_size is 21, expected 22");
    REFUSES(observation_size, 253, "observation_size is 253, expected at least 254");
    REFUSES(kernels[2], 2, "kernels[2] is 2, expected an odd size");
    REFUSES(pools[2], 3, "pools[2] is 3");
    REFUSES(padded, 2, "padded is 2");
    REFUSES(context_size, 1025, "context_size is 1025");
    REFUSES(context_size, 200, "the image, the context and the goal");
}
END_TEST

START_TEST(context_needs_an_image)
{
    CONFIG(policy_config, config);
    REFUSES(context_size, 1, "context_size is 1, expected 0 without an image");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_batch_acts_as_its_agents_do_alone);
    tcase_add_loop_test(tests, a_policy_is_trained_saved_and_loaded, 0, 3);
    tcase_add_test(tests, a_config_that_ends_before_the_depth_has_one_layer);
    tcase_add_test(tests, a_file_holds_the_graphs_depth_and_a_tensor_for_each_layer);
    tcase_add_test(tests, a_deep_graph_starts_with_a_shallow_ones_answers);
    tcase_add_test(tests, a_refusal_names_the_field);
    tcase_add_test(tests, context_needs_an_image);
}
