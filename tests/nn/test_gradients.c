/*
 * Every backward pass against central differences, in a double-precision build, over many seeds.
 * Masks and argmaxes are replayed, so no step crosses a kink and the tolerance can be tight.
 */
#include "differences.h"
#include "models.h"
#include "train/policy/actor_critic.h"
#include "train/policy/foresight.h"

static fs_pass random_pass(const fs_tensors *tensors, real **weights, fs_random *random)
{
    *weights = random_reals(tensors->length, random);
    real *transposed = scratch(tensors->length, sizeof *transposed);
    fs_parameters_transpose(tensors, *weights, transposed);
    return (fs_pass){
        .kernels = &fs_kernels_plain,
        .weights = *weights,
        .transposed = transposed,
        .gradient = scratch(tensors->length, sizeof(real)),
        .replay = false,
    };
}

static fs_arena scratch_arena(void)
{
    return (fs_arena){.memory = scratch(1 << 16, 1)};
}

enum {
    ROWS = 7,
    INPUTS = 5,
    SIZE = 3,
    CELLS = ROWS * SIZE
};

/* A block under test. Its loss is a random linear function of its outputs. */
typedef struct block {
    fs_pass pass;
    real *x, *y, *slopes;
    uint8_t active[CELLS];
    fs_dense dense;
    fs_lstm lstm;
    fs_lstm_rows rows;
    fs_attention attention;
    fs_attention_memory memory;
    fs_sequences sequences;
    fs_imaginer imaginer;
    fs_imaginer_memory layers;
} block;

static block random_block(fs_random *random)
{
    block b = {.y = scratch(CELLS, sizeof(real))};
    b.x = random_reals((size_t)ROWS * INPUTS, random);
    b.slopes = random_reals((size_t)2 * CELLS, random);
    return b;
}

static double dense_loss(void *argument)
{
    block *b = argument;
    fs_dense_forward(&b->dense, &b->pass, b->x, b->y, ROWS);
    fs_relu_forward(&b->pass, b->y, b->active, CELLS);
    b->pass.replay = true;
    return fs_kernels_plain.dot(b->y, b->slopes, CELLS);
}

START_TEST(dense_and_relu)
{
    fs_random random = fs_random_stream((uint64_t)_i, 0);
    fs_tensors tensors = {0};
    real *weights;
    block b = random_block(&random);
    b.dense = fs_dense_declare(&tensors, "dense", INPUTS, SIZE);
    b.pass = random_pass(&tensors, &weights, &random);

    dense_loss(&b);
    real *d_y = copy_of(b.slopes, CELLS);
    real d_x[ROWS * INPUTS] = {0};
    fs_relu_backward(&b.pass, d_y, b.active, CELLS);
    fs_dense_backward(&b.dense, &b.pass, b.x, d_y, d_x, ROWS);
    check_gradient(dense_loss, &b, weights, b.pass.gradient, tensors.length);
    check_gradient(dense_loss, &b, b.x, d_x, COUNT(d_x));
}
END_TEST

static double lstm_loss(void *argument)
{
    block *b = argument;
    fs_lstm_forward(&b->lstm, &b->pass, b->x, &b->rows, ROWS);
    return fs_kernels_plain.dot(b->rows.hidden, b->slopes, CELLS) +
           fs_kernels_plain.dot(b->rows.cell, b->slopes + CELLS, CELLS);
}

START_TEST(lstm_and_its_incoming_state)
{
    fs_random random = fs_random_stream((uint64_t)_i, 0);
    fs_tensors tensors = {0};
    real *weights;
    block b = random_block(&random);
    b.lstm = fs_lstm_declare(&tensors, "lstm", INPUTS, SIZE);
    b.pass = random_pass(&tensors, &weights, &random);
    b.rows = (fs_lstm_rows){.gates = scratch((size_t)4 * CELLS, sizeof(real)),
                            .hidden = b.y,
                            .cell = scratch(CELLS, sizeof(real))};
    b.rows.previous_hidden = random_reals(CELLS, &random);
    b.rows.previous_cell = random_reals(CELLS, &random);

    lstm_loss(&b);
    real *d_state = copy_of(b.slopes, (size_t)2 * CELLS);
    real d_x[ROWS * INPUTS] = {0};
    fs_lstm_backward_step(&b.lstm, &b.pass, &b.rows, d_state, d_state + CELLS, ROWS);
    fs_lstm_backward_weights(&b.lstm, &b.pass, b.x, &b.rows, d_x, ROWS);
    check_gradient(lstm_loss, &b, weights, b.pass.gradient, tensors.length);
    check_gradient(lstm_loss, &b, b.x, d_x, COUNT(d_x));
    check_gradient(lstm_loss, &b, b.rows.previous_hidden, d_state, CELLS);
    check_gradient(lstm_loss, &b, b.rows.previous_cell, d_state + CELLS, CELLS);
}
END_TEST

static double attention_loss(void *argument)
{
    block *b = argument;
    fs_attention_forward(&b->attention, &b->pass, &b->sequences, &b->memory, b->y);
    return fs_kernels_plain.dot(b->y, b->slopes, CELLS);
}

START_TEST(attention)
{
    fs_random random = fs_random_stream((uint64_t)_i, 0);
    fs_tensors tensors = {0};
    real *weights;
    block b = random_block(&random);
    b.attention = fs_attention_declare(&tensors, SIZE, 2);
    b.pass = random_pass(&tensors, &weights, &random);
    b.sequences = (fs_sequences){b.x, (size_t[]){0, 4, 5, ROWS}, 3};
    fs_arena arena = scratch_arena();
    fs_attention_lay_out(&b.attention, &b.memory, &arena, ROWS, 4);

    attention_loss(&b);
    real *d_states = copy_of(b.slopes, CELLS);
    fs_attention_backward(&b.attention, &b.pass, &b.sequences, &b.memory, d_states);
    check_gradient(attention_loss, &b, weights, b.pass.gradient, tensors.length);
    check_gradient(attention_loss, &b, b.x, d_states, CELLS);
}
END_TEST

static double imaginer_loss(void *argument)
{
    block *b = argument;
    return fs_imaginer_loss(&b->imaginer, &b->pass, &b->layers, b->slopes, ROWS);
}

START_TEST(the_imaginers_loss)
{
    fs_random random = fs_random_stream((uint64_t)_i, 0);
    fs_tensors tensors = {0};
    real *weights;
    block b = random_block(&random);
    b.imaginer = fs_imaginer_declare(&tensors, SIZE, INPUTS - SIZE, 6, 2);
    b.pass = random_pass(&tensors, &weights, &random);
    fs_arena arena = scratch_arena();
    fs_imaginer_lay_out(&b.imaginer, &b.layers, &arena, ROWS);
    b.layers.values[0] = b.x;

    imaginer_loss(&b);
    b.pass.replay = true;
    check_gradient(imaginer_loss, &b, weights, copy_of(b.pass.gradient, tensors.length),
                   tensors.length);
}
END_TEST

enum {
    SLOTS = 6,
    ACTIONS = 3
};

/* Episodes of different lengths that end in every way, under masks. */
static void play_random_batch(foresim_trainer *trainer)
{
    for (size_t step = 0;; step++) {
        uint8_t masks[SLOTS * ACTIONS];
        uint8_t outcomes[SLOTS];
        int32_t actions[SLOTS];
        uint32_t running;
        for (size_t i = 0; i < COUNT(masks); i++)
            masks[i] = i % ACTIONS == 0 || below(4) > 0;
        OK(foresim_trainer_act(trainer, noisy_floats((size_t)SLOTS * INPUTS),
                               (size_t)SLOTS * INPUTS, masks, COUNT(masks), actions, SLOTS,
                               &running));
        if (running == 0)
            return;
        for (size_t slot = 0; slot < SLOTS; slot++)
            outcomes[slot] = (uint8_t)(step == slot ? 1 + slot % 3 : FORESIM_RUNNING);
        OK(foresim_trainer_record(trainer, noisy_floats(SLOTS), outcomes, SLOTS));
    }
}

START_TEST(the_whole_actor_critic)
{
    foresim_policy_config config = small_policy_config(_i % 4 != 0, (uint64_t)_i);
    config.observation_size = INPUTS;
    config.goal_size = 2;
    config.action_count = ACTIONS;
    config.encoder_size = 6;
    config.state_size = 4;
    config.imagination_scale = 1;
    foresim_policy *policy;
    OK(foresim_policy_create(context, &config, &policy));
    fs_random random = fs_random_stream((uint64_t)_i, 0);
    fs_randomise(policy->weights, policy->tensors.length, 0.6, &random);
    if (policy->imagination)
        fs_randomise(policy->imagination->weights, policy->imagination->tensors.length, 0.6,
                     &random);

    CONFIG(actor_critic_config, settings);
    settings.slots = SLOTS;
    settings.shards = 2;
    settings.max_steps = 5;
    settings.entropy_weight = 0.3F;
    settings.seed = (uint64_t)_i;
    foresim_trainer *trainer;
    OK(foresim_trainer_create_actor_critic(policy, &settings, &trainer));
    play_random_batch(trainer);
    OK(foresim_trainer_backward(trainer));

    EXPECT_NEAR(actor_critic_loss(trainer), trainer->progress.loss, 1e-12);
    const size_t own = policy->tensors.length;
    check_gradient(actor_critic_loss, trainer, policy->weights, trainer->gradient, own);
    if (policy->imagination)
        check_gradient(actor_critic_loss, trainer, policy->imagination->weights,
                       trainer->gradient + own, policy->imagination->imaginer_start);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
}
END_TEST

typedef struct reviews {
    foresim_trainer *trainer;
    const float *states, *rewards;
} reviews;

/* Neither episode is bootstrapped, as the returns would then move with the weights. */
static double review_loss(void *argument)
{
    const reviews *r = argument;
    EXPECT(foresim_trainer_review(r->trainer, r->states, CELLS, r->rewards, ROWS, FORESIM_SUCCESS,
                                  NULL) == FORESIM_OK);
    EXPECT(foresim_trainer_review(r->trainer, r->states + 1, (size_t)2 * SIZE, r->rewards, 2,
                                  FORESIM_FAILURE, NULL) == FORESIM_OK);
    r->trainer->progress.batches = 0; /* For the same draw from the replay. */
    EXPECT(foresim_trainer_backward(r->trainer) == FORESIM_OK);
    return r->trainer->progress.loss + r->trainer->progress.imagination_loss;
}

START_TEST(the_whole_foresight_trainer)
{
    CONFIG(imagination_config, config);
    config.state_size = SIZE;
    config.key_size = config.bottleneck_size = 2;
    config.layer_size = 5;
    foresim_imagination *imagination;
    OK(foresim_imagination_create(context, &config, &imagination));
    const size_t own = imagination->tensors.length;
    fs_random random = fs_random_stream((uint64_t)_i, 0);
    fs_randomise(imagination->weights, own, 0.6, &random);

    CONFIG(foresight_config, settings);
    settings.replay_batch = 4;
    settings.seed = (uint64_t)_i;
    reviews r = {.states = noisy_floats(CELLS)};
    r.rewards = noisy_floats(ROWS);
    OK(foresim_trainer_create_foresight(imagination, &settings, &r.trainer));
    for (size_t i = 0; i < 2; i++)
        OK(foresim_trainer_store(r.trainer, r.states + i, SIZE, NULL, 0, r.rewards + i, SIZE));
    review_loss(&r);
    const real *gradient = copy_of(r.trainer->gradient, r.trainer->weight_count);
    check_gradient(review_loss, &r, imagination->weights, gradient, own);
    check_gradient(review_loss, &r, ((fs_foresight *)r.trainer)->critic_weights, gradient + own,
                   SIZE + 1);
    foresim_trainer_destroy(r.trainer);
    foresim_imagination_destroy(imagination);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, dense_and_relu, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, lstm_and_its_incoming_state, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, attention, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, the_imaginers_loss, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, the_whole_actor_critic, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, the_whole_foresight_trainer, 0, seeds(SEEDS));
}
