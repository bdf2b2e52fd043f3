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

/* Add what each cell's own transitions, u * obstacles, make of `value`. */
static void add_transitions(picture p, const double *obstacles, const float *u, const double *value,
                            double *q)
{
    const size_t area = (size_t)p.width * (size_t)p.height;
    for (size_t tap = 0; tap < 9; tap++) {
        float shift[9] = {0};
        shift[tap] = 1;
        double *weights = scratch(area, sizeof *weights);
        double *shifted = scratch(area, sizeof *shifted);
        convolve(p, obstacles, u + 9 * tap, weights);
        convolve(p, value, shift, shifted);
        for (size_t i = 0; i < area; i++)
            q[i] += weights[i] * shifted[i];
    }
}

/* One level, layer by layer, with nothing folded. Returns Q after `rounds`, and sets its maximum.
 */
static double *level_q(const fs_vin_level *vin, const float *w, picture p, const double *inputs,
                       const double *guide, size_t rounds, double *value)
{
    const size_t area = (size_t)p.width * (size_t)p.height;
    double *reward = scratch(area, sizeof *reward);
    for (size_t f = 0; f < vin->features; f++) {
        double *h = scratch(area, sizeof *h);
        convolve(p, inputs, w + vin->h_weight + 18 * f, h);
        convolve(p, inputs + area, w + vin->h_weight + 18 * f + 9, h);
        for (size_t i = 0; i < area; i++)
            reward[i] += (double)w[vin->r_weight + f] * (h[i] + (double)w[vin->h_bias + f]);
    }
    double *q = NULL;
    for (size_t k = 0; k < rounds; k++) {
        q = scratch(vin->channels * area, sizeof *q);
        for (size_t c = 0; c < vin->channels; c++) {
            convolve(p, reward, w + vin->q_weight + 9 * c, q + c * area);
            convolve(p, value, w + vin->w + 9 * c, q + c * area);
            if (guide)
                convolve(p, guide, w + vin->guide + 9 * c, q + c * area);
            if (vin->has_transitions)
                add_transitions(p, inputs, w + vin->u + 81 * c, value, q + c * area);
        }
        for (size_t c = 0; c < vin->channels; c++)
            for (size_t i = 0; i < area; i++)
                value[i] = c == 0 ? q[i] : fmax(value[i], q[c * area + i]);
    }
    return q;
}

static double *reference_guide(const foresim_planner *planner, picture p, const double *inputs)
{
    const picture half = {(p.width + 1) / 2, (p.height + 1) / 2};
    const int area = p.width * p.height;
    const int half_area = half.width * half.height;
    double *means = scratch(2 * (size_t)half_area, sizeof *means);
    for (int i = 0; i < 2 * area; i++)
        means[i / area * half_area + i % area / p.width / 2 * half.width + i % p.width / 2] +=
            inputs[i] / 4;
    double *value = scratch((size_t)half_area, sizeof *value);
    const fs_vin_level *coarse = &planner->vin.coarse;
    level_q(coarse, planner->weights, half, means, NULL, coarse->iterations, value);
    double *guide = scratch((size_t)area, sizeof *guide);
    for (int i = 0; i < area; i++)
        guide[i] = value[i / p.width / 2 * half.width + i % p.width / 2];
    return guide;
}

/* The last Q. */
static double *reference_q(const foresim_planner *planner, picture p, const double *inputs)
{
    const fs_vin_level *fine = &planner->vin.fine;
    return level_q(fine, planner->weights, p, inputs,
                   fine->has_guide ? reference_guide(planner, p, inputs) : NULL,
                   fine->iterations + 1,
                   scratch((size_t)p.width * (size_t)p.height, sizeof(double)));
}

enum {
    HIERARCHICAL = 1,
    TRANSITIONS = 2,
    SYMMETRIC = 4
};

static foresim_planner *noisy_variant(uint32_t channels, uint32_t iterations, float scale,
                                      uint32_t variant)
{
    CONFIG(vin_config, config);
    config.features = 4;
    config.channels = channels;
    config.iterations = iterations;
    config.coarse_iterations = variant & HIERARCHICAL ? 3 : 0;
    config.transitions = (variant & TRANSITIONS) != 0;
    config.symmetric = (variant & SYMMETRIC) != 0;
    foresim_planner *planner = NULL;
    OK(foresim_planner_create_vin(context, &config, &planner));
    const size_t count = foresim_planner_weight_count(planner);
    float *weights = noisy_floats(count);
    for (size_t i = 0; i < count; i++)
        weights[i] *= scale;
    OK(foresim_planner_set_weights(planner, weights, count));
    return planner;
}

static foresim_planner *noisy_planner(uint32_t channels, uint32_t iterations, float scale)
{
    return noisy_variant(channels, iterations, scale, 0);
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
    const picture p = shapes[_i % 6];
    const size_t area = (size_t)p.width * (size_t)p.height;
    foresim_planner *planner = noisy_variant(7 + (uint32_t)_i % 6, 1 + 2 * ((uint32_t)_i % 6),
                                             _i < 12 ? 0.3F : 0.15F, (uint32_t)_i / 6);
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
    const fs_vin_level *vin = &planner->vin.fine;
    for (size_t move = 0; move < 8; move++)
        for (size_t cell = 0; cell < area; cell++) {
            const float *fc = planner->weights + planner->vin.fc_weight + move * vin->channels;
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

enum {
    SIDE = 8,
    AREA = SIDE * SIDE
};

static float *logits_on(foresim_planner *planner, const uint8_t *obstacles, double x, double y)
{
    foresim_plan *plan;
    float *logits = scratch((size_t)8 * AREA, sizeof *logits);
    OK(create_plan(planner, SIDE, SIDE, &plan));
    OK(foresim_plan_set_map(plan, NULL, obstacles, AREA));
    OK(foresim_plan_set_goals(plan, (double[]){x, y}, 2));
    OK(foresim_plan_solve(plan, 0));
    OK(foresim_plan_logits(plan, logits, (size_t)8 * AREA));
    foresim_plan_destroy(plan);
    return logits;
}

static uint8_t *scattered_obstacles(void)
{
    uint8_t *obstacles = scratch(AREA, 1);
    for (size_t i = 0; i < AREA; i++)
        obstacles[i] = i != 2 * SIDE + 1 && below(3) == 0;
    return obstacles;
}

/* A mirror of the columns and a swap of the axes generate all eight symmetries. */
START_TEST(only_a_symmetric_vin_turns_its_plan_with_the_map)
{
    static const size_t moves[2][8] = {{0, 1, 3, 2, 5, 4, 7, 6}, {3, 2, 1, 0, 7, 5, 6, 4}};
    foresim_planner *planner = noisy_variant(_i % 2 ? 10 : 16, 4, 0.4F, (uint32_t)_i);
    const uint8_t *obstacles = scattered_obstacles();
    const float *logits = logits_on(planner, obstacles, 1, 2);
    for (size_t swaps = 0; swaps < 2; swaps++) {
        size_t images[AREA];
        uint8_t turned[AREA];
        for (size_t i = 0; i < AREA; i++) {
            images[i] = swaps ? i % SIDE * SIDE + i / SIDE : i + SIDE - 1 - 2 * (i % SIDE);
            turned[images[i]] = obstacles[i];
        }
        const float *other = logits_on(planner, turned, swaps ? 2 : SIDE - 2, swaps ? 1 : 2);
        double error = 0;
        double size = 0;
        for (size_t i = 0; i < (size_t)8 * AREA; i++) {
            error = fmax(
                error, fabsf(logits[i] - other[moves[swaps][i / AREA] * AREA + images[i % AREA]]));
            size = fmax(size, fabsf(logits[i] - logits[i % AREA]));
        }
        ck_assert(_i & SYMMETRIC ? error < 1e-4 * size : error > 0.1 * size);
    }
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(a_variant_is_saved_whole)
{
    foresim_planner *planner = noisy_variant(9, 3, 0.3F, (uint32_t)_i);
    foresim_planner *loaded;
    foresim_vin_config config;
    OK(foresim_planner_save_file(planner, temporary_path("vin")));
    OK(foresim_planner_load_file(context, temporary_path("vin"), &loaded));
    OK(foresim_planner_get_vin_config(loaded, &config, sizeof config));
    ck_assert(same_bits(&config, &planner->vin_config, sizeof config));
    const uint8_t *obstacles = scattered_obstacles();
    ck_assert(same_bits(logits_on(planner, obstacles, 1, 2), logits_on(loaded, obstacles, 1, 2),
                        sizeof(float) * 8 * AREA));
    config.symmetric = config.channels = 1;
    FAILS(foresim_planner_create_vin(context, &config, &planner), FORESIM_ERROR_ARGUMENT,
          "channels of a symmetric VIN is 1");
    foresim_planner_destroy(loaded);
    foresim_planner_destroy(planner);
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
    planner->weights[planner->vin.fine.r_weight] =
        planner->weights[planner->vin.fine.h_weight + 13] = 1;
    planner->weights[planner->vin.fine.h_weight + 4] = -100;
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

    config = (foresim_vin_config){
        .struct_size = sizeof config,
        .iterations = 33,
        .features = 5,
        .channels = 6,
        .moves = 4,
        .corners = FORESIM_CORNERS_FORBID,
        .move_prior = 1,
    };
    OK(foresim_planner_create_vin(context, &config, &planner));
    OK(foresim_planner_save_file(planner, temporary_path("vin")));
    foresim_planner *loaded;
    foresim_vin_config found;
    OK(foresim_planner_load_file(context, temporary_path("vin"), &loaded));
    OK(foresim_planner_get_vin_config(loaded, &found, sizeof found));
    ck_assert(same_bits(&found, &config, sizeof config));
    ck_assert(same_bits(loaded->weights, planner->weights, planner->tensors.length * sizeof(real)));
    ck_assert(same_bits(&loaded->rewards, &planner->rewards, sizeof loaded->rewards));

    foresim_policy *policy;
    FAILS(foresim_policy_load_file(context, temporary_path("vin"), &policy), FORESIM_ERROR_FORMAT,
          "kind 'vin', expected 'policy'");
    foresim_planner_destroy(loaded);
    foresim_planner_destroy(planner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_plan_matches_the_unfolded_network_at_any_shape, 0, 24);
    tcase_add_loop_test(tests, only_a_symmetric_vin_turns_its_plan_with_the_map, 0, 8);
    tcase_add_loop_test(tests, a_variant_is_saved_whole, 0, 8);
    tcase_add_test(tests, a_path_is_legal_or_there_is_none);
    tcase_add_test(tests, bad_queries_are_explained);
    tcase_add_test(tests, a_planner_comes_back_from_its_file);
}
