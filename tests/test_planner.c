#include "planner/planner.h"
#include "plans.h"

typedef struct picture {
    int width, height;
} picture;

/* Add one zero-padded 3x3 convolution, without flipping, as PyTorch does. */
static void convolve(picture p, const double *in, const float *kernel, double *out)
{
    for (int y = 0; y < p.height; y++)
        for (int x = 0; x < p.width; x++)
            for (int tap = 0; tap < 9; tap++) {
                const int row = y + tap / 3 - 1;
                const int column = x + tap % 3 - 1;
                if (row >= 0 && row < p.height && column >= 0 && column < p.width)
                    out[y * p.width + x] += (double)kernel[tap] * in[row * p.width + column];
            }
}

/* The paper's network, layer by layer, with nothing folded. Returns the last Q. */
static double *reference_q(const foresim_planner *planner, picture p, const double *inputs)
{
    const fs_vin *vin = &planner->vin;
    const float *w = planner->weights;
    const size_t area = (size_t)p.width * (size_t)p.height;
    double *reward = scratch(area, sizeof *reward);
    for (size_t f = 0; f < vin->features; f++) {
        double *h = scratch(area, sizeof *h);
        convolve(p, inputs, w + vin->h_weight + 18 * f, h);
        convolve(p, inputs + area, w + vin->h_weight + 18 * f + 9, h);
        for (size_t i = 0; i < area; i++)
            reward[i] += (double)w[vin->r_weight + f] * (h[i] + (double)w[vin->h_bias + f]);
    }
    double *value = scratch(area, sizeof *value);
    double *q = NULL;
    for (size_t k = 0; k <= vin->iterations; k++) {
        q = scratch(vin->channels * area, sizeof *q);
        for (size_t c = 0; c < vin->channels; c++) {
            convolve(p, reward, w + vin->q_weight + 9 * c, q + c * area);
            convolve(p, value, w + vin->w + 9 * c, q + c * area);
        }
        for (size_t c = 0; c < vin->channels; c++)
            for (size_t i = 0; i < area; i++)
                value[i] = c == 0 ? q[i] : fmax(value[i], q[c * area + i]);
    }
    return q;
}

static foresim_planner *noisy_planner(uint32_t channels, uint32_t iterations, float scale)
{
    CONFIG(vin_config, config);
    config.features = 4;
    config.channels = channels;
    config.iterations = iterations;
    foresim_planner *planner = NULL;
    OK(foresim_planner_create_vin(context, &config, &planner));
    const size_t count = foresim_planner_weight_count(planner);
    float *weights = noisy_floats(count);
    for (size_t i = 0; i < count; i++)
        weights[i] *= scale;
    OK(foresim_planner_set_weights(planner, weights, count));
    return planner;
}

static foresim_status create_plan(foresim_planner *planner, uint32_t width, uint32_t height,
                                  foresim_plan **plan)
{
    const foresim_plan_config config = plan_config(width, height);
    return foresim_plan_create(planner, &config, plan);
}

START_TEST(a_plan_matches_the_unfolded_network_at_any_shape)
{
    static const picture shapes[] = {{1, 1}, {1, 9}, {9, 1}, {15, 4}, {16, 16}, {21, 35}};
    const picture p = shapes[_i];
    const size_t area = (size_t)p.width * (size_t)p.height;
    foresim_planner *planner = noisy_planner(7 + (uint32_t)_i, 1 + 2 * (uint32_t)_i, 0.3F);
    uint8_t *obstacles = scratch(area, 1);
    double *inputs = scratch(2 * area, sizeof *inputs);
    for (size_t i = 1; i + 1 < area; i++) {
        obstacles[i] = below(4) ? 0 : 200;
        inputs[i] = obstacles[i] != 0;
    }
    inputs[area] = inputs[2 * area - 1] = 10;

    foresim_plan *plan;
    float *logits = scratch(8 * area, sizeof *logits);
    float *values = scratch(area, sizeof *values);
    uint8_t *moves = scratch(area, 1);
    OK(create_plan(planner, (uint32_t)p.width, (uint32_t)p.height, &plan));
    const long allocations = heap.allocations;
    OK(foresim_plan_set_map(plan, NULL, obstacles, area));
    OK(foresim_plan_set_goals(plan, (double[]){0, 0, p.width - 1, p.height - 1}, 4));
    OK(foresim_plan_solve(plan, 0));
    OK(foresim_plan_solve(plan, 0));
    OK(foresim_plan_logits(plan, logits, 8 * area));
    OK(foresim_plan_values(plan, values, area));
    OK(foresim_plan_moves(plan, moves, area));
    ck_assert_int_eq(heap.allocations, allocations);

    const double *q = reference_q(planner, p, inputs);
    const fs_vin *vin = &planner->vin;
    for (size_t move = 0; move < 8; move++)
        for (size_t cell = 0; cell < area; cell++) {
            const float *fc = planner->weights + vin->fc_weight + move * vin->channels;
            double logit = 0;
            double value = -HUGE_VAL;
            for (size_t c = 0; c < vin->channels; c++) {
                logit += (double)fc[c] * q[c * area + cell];
                value = fmax(value, q[c * area + cell]);
            }
            EXPECT_NEAR(logits[move * area + cell], logit, 1e-5);
            EXPECT_NEAR(values[cell], value, 1e-5);
            EXPECT(logits[move * area + cell] <= logits[moves[cell] * area + cell]);
        }
    foresim_planner_destroy(planner);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_path_is_legal_or_there_is_none)
{
    /* The move prior with a reward of +10 at the goal and -100 on obstacles is value iteration. */
    CONFIG(vin_config, config);
    config.features = 1;
    config.channels = 8;
    foresim_planner *planner;
    OK(foresim_planner_create_vin(context, &config, &planner));
    fs_zero(planner->weights, planner->tensors.length);
    fs_vin_add_move_prior(&planner->vin, planner->weights);
    planner->weights[planner->vin.r_weight] = planner->weights[planner->vin.h_weight + 13] = 1;
    planner->weights[planner->vin.h_weight + 4] = -100;
    fs_planner_refresh(planner);

    foresim_plan *plan;
    double cells[18];
    size_t count;
    OK(create_plan(planner, 3, 3, &plan));
    OK(foresim_plan_set_map(plan, NULL, (uint8_t[]){0, 1, 0, 0, 1, 0, 0, 0, 0}, 9));
    OK(foresim_plan_set_goals(plan, (double[]){2, 0}, 2));
    OK(foresim_plan_solve(plan, 0));
    OK(foresim_plan_path(plan, 0, 0, cells, 18, &count));
    ck_assert_uint_eq(count, 5);
    ck_assert(same_bits(cells, (double[]){0, 0, 0, 1, 1, 2, 2, 1, 2, 0}, 10 * sizeof cells[0]));
    FAILS(foresim_plan_path(plan, 0, 0, cells, 9, &count), FORESIM_ERROR_ARGUMENT, "10 is needed");
    ck_assert_int_eq(foresim_plan_path(plan, 1, 0, cells, 18, &count), FORESIM_START_BLOCKED);

    OK(foresim_plan_set_map(plan, NULL, (uint8_t[]){0, 1, 0, 0, 1, 0, 0, 1, 0}, 9));
    FAILS(foresim_plan_path(plan, 0, 0, cells, 18, &count), FORESIM_ERROR_STATE, "not solved");
    OK(foresim_plan_solve(plan, 0));
    ck_assert_int_eq(foresim_plan_path(plan, 0, 0, cells, 18, &count), FORESIM_NO_ROUTE);
    ck_assert_uint_eq(count, 0);
    ck_assert_int_eq(trip(plan, 0, 0, 1, 1).status, FORESIM_GOAL_BLOCKED);
    ck_assert_int_eq(trip(plan, 0, 0, 0, 3).status, FORESIM_GOAL_OUTSIDE);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(bad_queries_are_explained)
{
    foresim_planner *planner = noisy_planner(10, 200, 3);
    foresim_plan *plan;
    FAILS(create_plan(planner, 0, 4, &plan), FORESIM_ERROR_ARGUMENT, "width is 0");
    FAILS(create_plan(planner, 4, 5000, &plan), FORESIM_ERROR_ARGUMENT, "height is 5000");
    OK(create_plan(planner, 3, 2, &plan));
    FAILS(foresim_plan_solve(plan, 0), FORESIM_ERROR_STATE, "no goal");
    FAILS(foresim_plan_set_map(plan, NULL, (uint8_t[5]){0}, 5), FORESIM_ERROR_ARGUMENT,
          "cells has length 5, expected 6");

    OK(foresim_plan_set_goals(plan, (double[]){2, 1}, 2));
    FAILS(foresim_plan_solve(plan, 0), FORESIM_ERROR_NUMERIC, "overflowed");
    size_t kept;
    FAILS(foresim_plan_smooth(plan, (double[]){0, 0}, 2, &kept), FORESIM_ERROR_UNSUPPORTED,
          "expected a cost planner");

    const size_t count = foresim_planner_weight_count(planner);
    const float first = planner->weights[0];
    float *weights = scratch(count, sizeof *weights);
    weights[9] = INFINITY;
    FAILS(foresim_planner_set_weights(planner, weights, count), FORESIM_ERROR_ARGUMENT,
          "weights[9] is infinite");
    ck_assert_float_eq(planner->weights[0], first);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(a_planner_comes_back_from_its_file)
{
    CONFIG(vin_config, config);
    foresim_planner *planner;
    OK(foresim_planner_create_vin(context, &config, &planner));
    ck_assert_uint_eq(foresim_planner_weight_count(planner), 3260);
    foresim_planner_destroy(planner);

    config = (foresim_vin_config){sizeof config, 33, 5, 6, 4, FORESIM_CORNERS_FORBID, 1, 0, 0};
    OK(foresim_planner_create_vin(context, &config, &planner));
    OK(foresim_planner_save_file(planner, temporary_path("vin")));
    foresim_planner *loaded;
    foresim_vin_config found;
    OK(foresim_planner_load_file(context, temporary_path("vin"), &loaded));
    OK(foresim_planner_get_vin_config(loaded, &found, sizeof found));
    ck_assert(same_bits(&found, &config, sizeof config));
    ck_assert(same_bits(loaded->weights, planner->weights, planner->tensors.length * sizeof(real)));
    ck_assert(same_bits(&loaded->reward, &planner->reward, sizeof loaded->reward));

    foresim_policy *policy;
    FAILS(foresim_policy_load_file(context, temporary_path("vin"), &policy), FORESIM_ERROR_FORMAT,
          "kind 'vin', expected 'policy'");
    foresim_planner_destroy(loaded);
    foresim_planner_destroy(planner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_plan_matches_the_unfolded_network_at_any_shape, 0, 6);
    tcase_add_test(tests, a_path_is_legal_or_there_is_none);
    tcase_add_test(tests, bad_queries_are_explained);
    tcase_add_test(tests, a_planner_comes_back_from_its_file);
}
