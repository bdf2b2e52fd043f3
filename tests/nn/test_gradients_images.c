/* The convolution, and whole policies with images, graphs and plans, against central differences.
 */
#include "differences.h"
#include "models.h"
#include "train/policy/actor_critic.h"

enum {
    ROWS = 3,
    SLOTS = 6,
    ACTIONS = 3
};

/* Its loss is a random linear function of its outputs. */
typedef struct layer_under_test {
    fs_convolution layer;
    fs_pass pass;
    real *x, *goals, *y, *slopes;
} layer_under_test;

static double convolution_loss(void *argument)
{
    const layer_under_test *t = argument;
    fs_convolution_forward(&t->layer, &t->pass, t->x, t->goals, t->y, ROWS);
    return fs_kernels_plain.dot(t->y, t->slopes, ROWS * t->layer.output.pitch);
}

/* The first case takes more than one block of cells, and the last of terms. */
START_TEST(a_convolution_and_its_input)
{
    const size_t seed = (size_t)_i;
    const size_t kernel = 1 + seed % 5;
    const size_t goal_size = seed % 4;
    fs_random random = fs_random_stream(seed, 0);
    fs_image_shape in = {
        .height = kernel + seed % 6,
        .width = kernel + seed % 7,
        .channels = 1 + seed / 3,
        .pitch = 0,
    };
    if (seed == 0)
        in.height = in.width = 15;
    if (_i == seeds(SEEDS) - 1)
        in.channels = 9;
    in.pitch = in.height * in.width * in.channels + seed % 2;
    fs_tensors tensors = {0};
    layer_under_test t = {.layer = fs_convolution_declare(&tensors, "layer", in, 1 + seed % 4,
                                                          kernel, 1 + seed / 2 % 3, goal_size)};
    real *weights = random_reals(tensors.length, &random);
    real *transposed = scratch(tensors.length, sizeof *transposed);
    fs_parameters_transpose(&tensors, weights, transposed);
    t.pass = (fs_pass){.kernels = &fs_kernels_plain,
                       .weights = weights,
                       .transposed = transposed,
                       .gradient = scratch(tensors.length, sizeof(real))};
    t.x = random_reals(ROWS * in.pitch, &random);
    t.goals = goal_size > 0 ? random_reals(ROWS * goal_size, &random) : NULL;
    t.y = random_reals(ROWS * t.layer.output.pitch, &random);
    t.slopes = random_reals(ROWS * t.layer.output.pitch, &random);

    real *d_x = scratch(ROWS * in.pitch, sizeof *d_x);
    fs_convolution_bias_gradient(&t.layer, &t.pass, t.goals, t.slopes,
                                 t.layer.output.height * t.layer.output.width, ROWS);
    fs_convolution_weight_gradient(&t.layer, &t.pass, t.x, t.slopes, ROWS);
    fs_convolution_input_gradient(&t.layer, &t.pass, t.slopes, d_x, ROWS);
    check_gradient(convolution_loss, &t, weights, t.pass.gradient, tensors.length);
    check_gradient(convolution_loss, &t, t.x, d_x, ROWS * in.pitch);
}
END_TEST

static uint32_t act_and_sometimes_teach(foresim_trainer *trainer,
                                        const foresim_policy_config *config,
                                        const float *observations, bool teaches)
{
    const size_t length = (size_t)SLOTS * config->observation_size;
    uint8_t accepted[SLOTS * ACTIONS];
    float controls[SLOTS * ACTIONS];
    int32_t actions[SLOTS];
    uint32_t running;
    for (size_t i = 0; i < COUNT(accepted); i++)
        accepted[i] = below(3) == 0;
    OK(config->continuous
           ? foresim_trainer_act_continuous(trainer, observations, length, controls,
                                            COUNT(controls), &running)
           : foresim_trainer_act(trainer, observations, length, NULL, 0, actions, SLOTS, &running));
    if (running > 0 && teaches)
        OK(config->continuous ? foresim_trainer_teach_continuous(
                                    trainer, noisy_floats(COUNT(controls)), COUNT(controls))
                              : foresim_trainer_teach(trainer, accepted, COUNT(accepted)));
    return running;
}

/* Episodes of different lengths that end in every way. Every third step shows a new image. */
static void play_random_batch(foresim_trainer *trainer, const foresim_policy_config *config)
{
    const size_t size = config->observation_size;
    const size_t image =
        (size_t)config->image_width * config->image_height * config->image_channels;
    float *observations = scratch(SLOTS * size, sizeof *observations);
    for (size_t step = 0;; step++) {
        uint8_t outcomes[SLOTS];
        for (size_t i = 0; i < SLOTS * size; i++)
            if (step % 3 == 0 || i % size >= image)
                observations[i] = (float)noise();
        if (act_and_sometimes_teach(trainer, config, observations, step % 2) == 0)
            return;
        for (size_t slot = 0; slot < SLOTS; slot++)
            outcomes[slot] = (uint8_t)(step == slot ? 1 + slot % 3 : FORESIM_RUNNING);
        OK(foresim_trainer_record(trainer, noisy_floats(SLOTS), outcomes, SLOTS));
    }
}

/* One to four layers; with and without a goal, and other values after the image. */
static foresim_policy_config varied_config(uint32_t seed)
{
    foresim_policy_config config = small_policy_config(seed % 5 != 0, seed);
    config.image_width = 7;
    config.image_height = 6;
    config.image_channels = 2;
    config.goal_size = seed % 3;
    config.observation_size = 7 * 6 * 2 + seed / 4 % 2 + config.goal_size;
    config.action_count = ACTIONS;
    config.encoder_size = 6;
    config.state_size = 4;
    config.convolution_count = 1 + seed % 4;
    for (uint32_t i = 0; i < config.convolution_count; i++) {
        config.filters[i] = 4 + i % 2;
        config.kernels[i] = i == 2 ? 1 : 2;
        config.strides[i] = i == 0 ? 2 : 1;
    }
    return config;
}

/* Dead ReLUs would let a wrong gradient pass as zero. */
static void expect_live(const fs_tensors *tensors, const real *gradient, const char *name)
{
    const fs_tensor *tensor = tensors->entries;
    while (strcmp(tensor->name, name) != 0)
        EXPECT(++tensor < tensors->entries + tensors->count);
    const real *values = gradient + tensor->offset;
    ck_assert_double_gt(fs_kernels_plain.dot(values, values, tensor->count), 1e-10);
}

static void check_actor_critic(const foresim_policy_config *config, const char *deepest_tensor)
{
    foresim_policy *policy;
    OK(foresim_policy_create(context, config, &policy));
    fs_random random = fs_random_stream(config->seed, 0);
    fs_randomise(policy->weights, policy->tensors.length, 0.4, &random);
    /* The VIN's values would else saturate the softmax. */
    const fs_vin_level *vin = &policy->network.planning.level;
    fs_randomise(policy->weights + vin->r_weight, vin->features, 0.005, &random);
    /* A deep graph of a few classes would else often have a layer that passes nothing. */
    const fs_relation_graph *graph = &policy->network.graph;
    for (size_t layer = 1; layer < graph->depth; layer++)
        policy->weights[graph->adjacencies[layer].bias] += 1;

    CONFIG(actor_critic_config, settings);
    settings.slots = SLOTS;
    settings.shards = 2;
    settings.max_steps = 5;
    settings.entropy_weight = 0.3F;
    foresim_trainer *trainer;
    OK(foresim_trainer_create_actor_critic(policy, &settings, &trainer));
    play_random_batch(trainer, config);
    OK(foresim_trainer_backward(trainer));

    EXPECT_NEAR(actor_critic_loss(trainer), trainer->progress.loss, 1e-12);
    /* A policy's VIN does not replay its choices, so its steps must be too short to change one. */
    const bool plans = config->vin_iterations > 0;
    check_gradient_by(plans ? 1e-7 : STEP, plans ? 1e-6 : TOLERANCE, actor_critic_loss, trainer,
                      policy->weights, trainer->gradient, policy->tensors.length);
    expect_live(&policy->tensors, trainer->gradient, deepest_tensor);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
}

START_TEST(the_whole_actor_critic_with_an_image)
{
    const foresim_policy_config config = varied_config((uint32_t)_i);
    check_actor_critic(&config, "convolution0.weight");
}
END_TEST

/* The pools leave a row or a column over. */
START_TEST(the_whole_actor_critic_with_padding_and_pools)
{
    foresim_policy_config config = varied_config((uint32_t)_i);
    config.padded = 1;
    for (uint32_t i = 0; i < config.convolution_count; i++) {
        config.kernels[i] = i == 2 ? 1 : 3;
        config.strides[i] = 1;
    }
    config.pools[0] = 2 + (uint32_t)_i % 2;
    config.pools[config.convolution_count - 1] = 2;
    check_actor_critic(&config, "convolution0.weight");
}
END_TEST

START_TEST(the_whole_actor_critic_with_context)
{
    foresim_policy_config config = varied_config((uint32_t)_i);
    config.context_size = 1 + (uint32_t)_i % 2;
    config.observation_size += config.context_size;
    check_actor_critic(&config, "convolution0.goal");
}
END_TEST

/* With and without an image, context, appearances, and other values after the table. */
START_TEST(the_whole_actor_critic_with_a_graph)
{
    const uint32_t seed = (uint32_t)_i;
    foresim_policy_config config = varied_config(seed);
    if (seed % 3 == 0)
        config.context_size = seed % 2;
    else
        config.image_width = config.image_height = config.image_channels =
            config.convolution_count = 0;
    config.goal_size = config.detection_count = 3 + seed % 3;
    config.detection_size = 2 + seed / 2 % 2;
    config.appearance_size = 2 * (seed % 4);
    config.node_hidden_size = 7;
    config.node_size = 4;
    config.graph_depth = 1 + seed / 3 % 4;
    config.observation_size =
        config.image_width * config.image_height * config.image_channels +
        config.detection_count * (config.detection_size + config.appearance_size) + seed / 4 % 2 +
        config.context_size + config.goal_size;
    check_actor_critic(&config, "graph.embed.weight");
}
END_TEST

START_TEST(the_whole_actor_critic_with_continuous_actions)
{
    foresim_policy_config config = varied_config((uint32_t)_i);
    config.continuous = 1;
    config.reactive = (uint32_t)_i % 2;
    check_actor_critic(&config, "actor.log_deviation");
}
END_TEST

/* Attending to a cell or a patch; with or without memory, convolutions and continuous actions. */
START_TEST(the_whole_actor_critic_with_a_vin)
{
    const uint32_t seed = (uint32_t)_i;
    foresim_policy_config config = varied_config(seed);
    config.observation_size += 2;
    config.convolution_count = seed % 7 == 0;
    config.vin_iterations = 1 + seed % 4;
    config.vin_channels = 2 + seed % 3;
    config.patch_size = seed % 2 * (3 + seed / 2 % 2 * 2);
    config.imagine = config.patch_size == 3;
    config.reactive = seed % 3 != 0;
    config.continuous = seed % 5 < 2;
    check_actor_critic(&config, "vin.h.weight");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_whole_actor_critic_with_continuous_actions, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, the_whole_actor_critic_with_a_vin, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, a_convolution_and_its_input, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, the_whole_actor_critic_with_an_image, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, the_whole_actor_critic_with_padding_and_pools, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, the_whole_actor_critic_with_context, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, the_whole_actor_critic_with_a_graph, 0, seeds(SEEDS));
}
