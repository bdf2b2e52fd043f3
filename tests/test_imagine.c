#include "imagine/imagination.h"
#include "imagine/replay.h"
#include "support.h"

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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, attend_gives_the_critics_weights_at_the_last_step);
    tcase_add_test(tests, what_is_imagined_depends_on_the_goal_and_survives_saving);
    tcase_add_test(tests, the_replay_draws_whole_entries_from_the_latest);
}
