#include "imagine/imagination.h"
#include "imagine/replay.h"
#include "support.h"
#include "train/policy/foresight.h"

enum {
    STATE = 9,
    GOAL = 2
};

static foresim_imagination *create(void)
{
    CONFIG(imagination_config, config);
    config.state_size = STATE;
    config.goal_size = GOAL;
    config.seed = 3;
    foresim_imagination *imagination = NULL;
    OK(foresim_imagination_create(context, &config, &imagination));
    return imagination;
}

START_TEST(attend_gives_the_critics_weights_at_the_last_step)
{
    const size_t steps = 6;
    foresim_imagination *imagination = create();
    const float *states = noisy_floats(steps * STATE);
    float weights[6];
    size_t subgoal;
    OK(foresim_imagination_attend(imagination, states, steps * STATE, weights, steps, &subgoal));

    fs_attention_memory memory;
    fs_attention_lay_out(&imagination->attention, &memory,
                         &(fs_arena){.memory = scratch(1 << 14, 1)}, steps, steps);
    const fs_pass pass = {.kernels = fs_kernels_for(context), .weights = imagination->weights};
    fs_attention_forward(&imagination->attention, &pass,
                         &(fs_sequences){states, (size_t[]){0, steps}, 1}, &memory,
                         scratch(steps * STATE, sizeof(real)));
    for (size_t step = 0; step < steps; step++)
        EXPECT_NEAR(weights[step], memory.weights[step], 1e-6);
    ck_assert_uint_eq(subgoal, fs_argmax(memory.weights, steps));
    FAILS(foresim_imagination_attend(imagination, states, STATE, weights, steps, NULL),
          FORESIM_ERROR_ARGUMENT, "states has length 9, expected 54");
    foresim_imagination_destroy(imagination);
}
END_TEST

START_TEST(what_is_imagined_depends_on_the_goal_and_survives_saving)
{
    foresim_imagination *imagination = create();
    const float *state = noisy_floats(STATE);
    float imagined[3][STATE];
    OK(foresim_imagination_imagine(imagination, state, STATE, (float[]){1, 0}, GOAL, imagined[0],
                                   STATE));
    OK(foresim_imagination_imagine(imagination, state, STATE, (float[]){0, 1}, GOAL, imagined[1],
                                   STATE));
    ck_assert(!same_bits(imagined[0], imagined[1], sizeof imagined[0]));
    FAILS(foresim_imagination_imagine(imagination, state, STATE, (float[]){0, NAN}, GOAL,
                                      imagined[1], STATE),
          FORESIM_ERROR_ARGUMENT, "goal[1] is NaN");

    OK(foresim_imagination_save_file(imagination, temporary_path("imagination")));
    foresim_imagination_destroy(imagination);
    OK(foresim_imagination_load_file(context, temporary_path("imagination"), &imagination));
    OK(foresim_imagination_imagine(imagination, state, STATE, (float[]){0, 1}, GOAL, imagined[2],
                                   STATE));
    ck_assert(same_bits(imagined[1], imagined[2], sizeof imagined[1]));
    foresim_imagination_destroy(imagination);
}
END_TEST

START_TEST(the_replay_draws_whole_entries_from_the_latest)
{
    fs_replay replay;
    fs_replay_declare(&replay, 3, 1, 1);
    fs_replay_lay_out(&replay, &(fs_arena){.memory = scratch(1024, 1)});
    fs_random random = {0};
    for (uint64_t stored = 0; stored < 7; stored++) {
        const real number = (real)stored + 1;
        fs_replay_store(&replay, stored, &number, &(real){-number}, &(real){10 * number});
        real inputs[100];
        real subgoals[50];
        fs_replay_draw(&replay, stored + 1, &random, 50, inputs, subgoals);
        real oldest = number;
        for (size_t row = 0; row < 50; row++) {
            EXPECT(inputs[2 * row + 1] == -inputs[2 * row] &&
                   subgoals[row] == 10 * inputs[2 * row]);
            oldest = fminf(oldest, inputs[2 * row]);
        }
        ck_assert_float_eq(oldest, fmaxf(1, number - 2));
    }
}
END_TEST

enum {
    STEPS = 5,
    EPISODE = STEPS * STATE
};

typedef struct learner {
    foresim_imagination *imagination;
    foresim_trainer *trainer;
} learner;

static learner create_learner(void)
{
    CONFIG(foresight_config, config);
    config.max_steps = STEPS;
    config.replay_size = 64;
    config.replay_batch = 32;
    learner l = {.imagination = create()};
    OK(foresim_trainer_create_foresight(l.imagination, &config, &l.trainer));
    return l;
}

static void destroy_learner(const learner *l)
{
    foresim_imagination_destroy(l->imagination);
    foresim_trainer_destroy(l->trainer);
}

static const float goals[GOAL][GOAL] = {{1, 0}, {0, 1}};

/* Episodes start near zero. Later states lie near 1 for one goal, and -1 for the other. */
static void learn(const learner *l, int batches)
{
    const long allocations = heap.allocations;
    while (batches-- > 0) {
        fs_random random = fs_random_stream(l->trainer->progress.batches, 0);
        for (size_t goal = 0; goal < GOAL; goal++) {
            float states[EPISODE];
            for (size_t i = 0; i < EPISODE; i++)
                states[i] = (float)fs_random_below(&random, 100) / 1000 +
                            (i < STATE ? 0 : goals[goal][0] - goals[goal][1]);
            OK(foresim_trainer_review(l->trainer, states, EPISODE, (float[STEPS]){[STEPS - 1] = 1},
                                      STEPS, FORESIM_SUCCESS, NULL));
            OK(foresim_trainer_store(l->trainer, states, STATE, goals[goal], GOAL,
                                     states + EPISODE - STATE, STATE));
        }
        OK(foresim_trainer_backward(l->trainer));
        OK(foresim_trainer_apply(l->trainer, 0.003F));
    }
    ck_assert_int_eq(heap.allocations, allocations);
}

START_TEST(both_errors_fall_and_each_goal_gets_its_own_subgoal)
{
    const learner l = create_learner();
    learn(&l, 1);
    const foresim_progress first = l.trainer->progress;
    learn(&l, 299);
    const foresim_progress last = l.trainer->progress;
    ck_assert_double_lt(last.imagination_loss, first.imagination_loss / 10);
    ck_assert_double_lt(last.loss, first.loss / 10);
    ck_assert(last.steps == (uint64_t)300 * GOAL * STEPS && last.success == 1 && last.reward == 1);
    for (size_t goal = 0; goal < GOAL; goal++) {
        float imagined[STATE];
        OK(foresim_imagination_imagine(l.imagination, (float[STATE]){0}, STATE, goals[goal], GOAL,
                                       imagined, STATE));
        for (size_t i = 0; i < STATE; i++)
            EXPECT_NEAR(imagined[i], goal ? -1 : 1, 0.15);
    }
    destroy_learner(&l);
}
END_TEST

START_TEST(a_review_finds_the_subgoal_and_bootstraps_only_at_a_limit)
{
    const uint32_t outcome = (uint32_t)_i;
    const learner l = create_learner();
    const fs_foresight *self = (const fs_foresight *)l.trainer;
    for (int episode = 0; episode < 10; episode++) {
        const float *states = noisy_floats(EPISODE);
        const float *rewards = noisy_floats(STEPS);
        float weights[STEPS];
        size_t found;
        size_t expected;
        OK(foresim_trainer_review(l.trainer, states, EPISODE, rewards, STEPS, outcome, &found));
        OK(foresim_imagination_attend(l.imagination, states, EPISODE, weights, STEPS, &expected));
        ck_assert_uint_eq(found, expected);
        float wanted = outcome >= FORESIM_TIMEOUT ? self->values[STEPS - 1] : 0;
        for (size_t step = STEPS; step-- > 0;) {
            wanted = rewards[step] + 0.97F * wanted;
            EXPECT_NEAR(self->values[step] - self->errors[step], wanted, 1e-5);
        }
    }
    OK(foresim_trainer_backward(l.trainer));
    ck_assert_double_eq(l.trainer->progress.success,
                        outcome == FORESIM_SUCCESS || outcome == FORESIM_SUCCESS_AT_LIMIT);
    destroy_learner(&l);
}
END_TEST

static char *checkpoint_of(const learner *l, size_t *size)
{
    OK(foresim_trainer_save(l->trainer, "note", NULL, 0, size));
    char *bytes = scratch(*size, 1);
    FAILS(foresim_trainer_save(l->trainer, "note", bytes, *size - 1, size), FORESIM_ERROR_ARGUMENT,
          "capacity");
    OK(foresim_trainer_save(l->trainer, "note", bytes, *size, size));
    return bytes;
}

START_TEST(a_foresight_trainer_resumes_from_memory_with_the_same_bits)
{
    const learner first = create_learner();
    const learner resumed = create_learner();
    learn(&first, 40);
    size_t size;
    const char *bytes = checkpoint_of(&first, &size);
    foresim_archive *checkpoint;
    OK(foresim_archive_load(context, bytes, size, &checkpoint));
    OK(foresim_trainer_restore(resumed.trainer, checkpoint));
    foresim_archive_destroy(checkpoint);

    /* A discarded review must leave no trace either. */
    OK(foresim_trainer_review(resumed.trainer, noisy_floats(STATE), STATE, &(float){1}, 1,
                              FORESIM_FAILURE, NULL));
    FAILS(foresim_trainer_save(resumed.trainer, NULL, NULL, 0, &size), FORESIM_ERROR_STATE,
          "under way");
    OK(foresim_trainer_discard(resumed.trainer));
    learn(&first, 5);
    learn(&resumed, 5);
    size_t resumed_size;
    bytes = checkpoint_of(&first, &size);
    const char *resumed_bytes = checkpoint_of(&resumed, &resumed_size);
    ck_assert(size == resumed_size && same_bits(bytes, resumed_bytes, size));
    destroy_learner(&first);
    destroy_learner(&resumed);
}
END_TEST

START_TEST(refused_episodes_add_nothing_and_the_replay_alone_moves_only_the_imaginer)
{
    const learner l = create_learner();
    float *states = noisy_floats(EPISODE + STATE);
    FAILS(foresim_trainer_review(l.trainer, states, EPISODE + STATE, states, STEPS + 1,
                                 FORESIM_SUCCESS, NULL),
          FORESIM_ERROR_ARGUMENT, "steps is 6, expected 1 to 5");
    FAILS(foresim_trainer_review(l.trainer, states, STATE, states, 1, FORESIM_RUNNING, NULL),
          FORESIM_ERROR_ARGUMENT, "outcome is 0");
    FAILS(foresim_trainer_review(l.trainer, states, STATE, &(float){NAN}, 1, FORESIM_SUCCESS, NULL),
          FORESIM_ERROR_ARGUMENT, "rewards[0] is NaN");
    FAILS(foresim_trainer_store(l.trainer, states, STATE, NULL, 0, states, STATE),
          FORESIM_ERROR_ARGUMENT, "goal has length 0, expected 2");
    FAILS(
        foresim_trainer_store(l.trainer, states, STATE, states, GOAL, (float[STATE]){2e6F}, STATE),
        FORESIM_ERROR_ARGUMENT, "subgoal[0] is 2000000");
    FAILS(foresim_trainer_backward(l.trainer), FORESIM_ERROR_STATE, "nothing to learn from");

    OK(foresim_trainer_store(l.trainer, states, STATE, states, GOAL, states, STATE));
    OK(foresim_trainer_backward(l.trainer));
    const size_t count = foresim_imagination_weight_count(l.imagination);
    const size_t length = foresim_trainer_gradient_length(l.trainer);
    ck_assert_uint_eq(length, count + STATE + 1);
    float *gradient = scratch(length, sizeof *gradient);
    OK(foresim_trainer_get_gradient(l.trainer, gradient, length));
    for (size_t i = 0; i < length; i++)
        EXPECT(gradient[i] == 0 || (i >= l.imagination->imaginer_start && i < count));
    ck_assert(gradient[count - 1] != 0 && l.trainer->progress.loss == 0);
    destroy_learner(&l);
}
END_TEST

START_TEST(weights_are_set_whole_or_by_name)
{
    foresim_imagination *imagination = create();
    const size_t count = foresim_imagination_weight_count(imagination);
    float *weights = noisy_floats(count);
    float *found = scratch(count, sizeof *found);
    OK(foresim_imagination_set_weights(imagination, weights, count));
    OK(foresim_imagination_set_tensor(imagination, "imaginer.output.bias", weights, STATE));
    OK(foresim_imagination_get_weights(imagination, found, count));
    memcpy(weights + count - STATE, weights, STATE * sizeof *weights);
    ck_assert(same_bits(found, weights, count * sizeof *weights));
    weights[1] = INFINITY;
    FAILS(foresim_imagination_set_weights(imagination, weights, count), FORESIM_ERROR_ARGUMENT,
          "weights[1] is infinite");
    foresim_imagination_destroy(imagination);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, attend_gives_the_critics_weights_at_the_last_step);
    tcase_add_test(tests, what_is_imagined_depends_on_the_goal_and_survives_saving);
    tcase_add_test(tests, the_replay_draws_whole_entries_from_the_latest);
    tcase_add_test(tests, both_errors_fall_and_each_goal_gets_its_own_subgoal);
    tcase_add_loop_test(tests, a_review_finds_the_subgoal_and_bootstraps_only_at_a_limit, 1, 5);
    tcase_add_test(tests, a_foresight_trainer_resumes_from_memory_with_the_same_bits);
    tcase_add_test(tests,
                   refused_episodes_add_nothing_and_the_replay_alone_moves_only_the_imaginer);
    tcase_add_test(tests, weights_are_set_whole_or_by_name);
}
