/* Planners that learn to see obstacles in an image. */
#include "models.h"
#include "plans.h"

#include <math.h>

enum {
    SIDE = 8,
    AREA = SIDE * SIDE,
    PIXELS = 4 * AREA,
    MAPS = 8
};

enum {
    THROUGH_A_VIN,
    THROUGH_COSTS,
    AS_A_CLASSIFIER
};

/* Two pixels to a cell, with an obstacle's darker than the noise. */
static float *images_of(const map_batch *batch)
{
    float *images = noisy_floats(4 * batch->cells);
    for (size_t i = 0; i < 4 * batch->cells; i++)
        images[i] = images[i] / 4 +
                    (batch->obstacles[i / (4 * (size_t)SIDE) * SIDE + i / 2 % SIDE] ? -0.5F : 0.5F);
    return images;
}

static foresim_planner *untrained(foresim_context *owner, int way)
{
    CONFIG(vin_config, vin);
    CONFIG(costs_config, costs);
    CONFIG(front_end_config, front);
    vin.iterations = 10;
    costs.corners = FORESIM_CORNERS_ALLOW;
    costs.hidden = 0;
    front.convolution_count = 1;
    front.kernels[0] = 1;
    front.pools[0] = 2;
    foresim_planner *bare;
    foresim_planner *planner = NULL;
    OK(way == THROUGH_A_VIN ? foresim_planner_create_vin(owner, &vin, &bare)
                            : foresim_planner_create_costs(owner, &costs, &bare));
    OK(foresim_planner_create_with_front_end(bare, &front, &planner));
    foresim_planner_destroy(bare);
    return planner;
}

static foresim_trainer *trainer_of(foresim_planner *planner)
{
    CONFIG(imitation_config, config);
    config.width = config.height = SIDE;
    foresim_trainer *trainer = NULL;
    OK(foresim_trainer_create_watching(planner, &config, &trainer));
    return trainer;
}

static void learn(foresim_trainer *trainer, int way, const map_batch *b, const float *images)
{
    const long allocations = heap.allocations;
    OK(way == AS_A_CLASSIFIER
           ? foresim_trainer_classify(trainer, images, 4 * b->cells, b->obstacles, b->cells)
           : foresim_trainer_watch(trainer, images, 4 * b->cells, b->goals, 2 * b->maps,
                                   b->move_sets, b->cells));
    OK(foresim_trainer_apply(trainer, way == THROUGH_A_VIN ? 0.01F : 0.05F));
    ck_assert_int_eq(heap.allocations, allocations);
}

/* The share of labelled cells, on new maps that it sees only as images, whose move is right. */
static double accuracy_of(foresim_planner *planner)
{
    const map_batch batch = generate_maps(SIDE, SIDE, 8, 100, 1000000);
    const float *images = images_of(&batch);
    const foresim_plan_config config = plan_config(SIDE, SIDE);
    foresim_plan *plan;
    OK(foresim_plan_create(planner, &config, &plan));
    double counts[2] = {0};
    for (size_t map = 0; map < batch.maps; map++) {
        uint8_t moves[AREA];
        OK(foresim_plan_set_image(plan, images + map * PIXELS, PIXELS));
        OK(foresim_plan_set_goals(plan, (double[]){batch.goals[2 * map], batch.goals[2 * map + 1]},
                                  2));
        OK(foresim_plan_solve(plan, 0));
        OK(foresim_plan_moves(plan, moves, AREA));
        for (size_t i = 0; i < AREA; i++)
            if (batch.move_sets[map * AREA + i])
                counts[batch.move_sets[map * AREA + i] >> moves[i] & 1]++;
    }
    foresim_plan_destroy(plan);
    return counts[1] / (counts[0] + counts[1]);
}

START_TEST(a_planner_learns_to_see_obstacles_and_is_saved)
{
    foresim_planner *planner = untrained(context, _i);
    foresim_trainer *trainer = trainer_of(planner);
    const double errors = 1 - accuracy_of(planner);
    for (uint64_t batch = 0; batch < 300; batch++) {
        const map_batch maps = generate_maps(SIDE, SIDE, 8, MAPS, batch * MAPS);
        learn(trainer, _i, &maps, images_of(&maps));
    }
    foresim_planner *loaded;
    OK(foresim_planner_save_file(planner, temporary_path("planner")));
    OK(foresim_planner_load_file(context, temporary_path("planner"), &loaded));
    ck_assert_double_lt(1 - accuracy_of(loaded), fmin(0.05, errors / 4));
    foresim_planner_destroy(loaded);
    foresim_trainer_destroy(trainer);
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(threads_change_no_bit)
{
    const map_batch maps = generate_maps(SIDE, SIDE, 8, 11, 0);
    const float *images = images_of(&maps);
    float *weights[2];
    size_t count = 0;
    for (uint32_t i = 0; i < 2; i++) {
        foresim_context *owner = context_with(1 + 2 * i, FORESIM_CPU_BEST, FORESIM_PRODUCTS_OWN);
        foresim_planner *planner = untrained(owner, _i);
        foresim_trainer *trainer = trainer_of(planner);
        for (int batch = 0; batch < 3; batch++)
            learn(trainer, _i, &maps, images);
        count = foresim_planner_weight_count(planner);
        OK(foresim_planner_get_weights(planner, weights[i] = scratch(count, sizeof(float)), count));
        foresim_trainer_destroy(trainer);
        foresim_planner_destroy(planner);
        foresim_context_destroy(owner);
    }
    ck_assert(same_bits(weights[0], weights[1], count * sizeof(float)));
}
END_TEST

START_TEST(hazards_price_the_cells_and_walls_stay_solid)
{
    foresim_plan *plan = plan_of(untrained(context, THROUGH_COSTS), plan_config(4, 1), "..#.");
    float hazards[4];
    float values[4];
    FAILS(foresim_plan_hazards(plan, hazards, 4), FORESIM_ERROR_STATE, "no image");
    FAILS(foresim_plan_set_image(plan, noisy_floats(4), 4), FORESIM_ERROR_ARGUMENT, "expected 16");
    OK(foresim_plan_set_goals(plan, (double[]){0, 0}, 2));
    for (int image = 0; image < 2; image++) {
        OK(foresim_plan_set_image(plan, noisy_floats(16), 16));
        OK(foresim_plan_solve(plan, 0));
        OK(foresim_plan_hazards(plan, hazards, 4));
        OK(foresim_plan_values(plan, values, 4));
        EXPECT_NEAR(values[1], -1 - expf(hazards[0]), 1e-6);
        ck_assert(values[3] == -INFINITY);
    }
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(bad_input_is_refused)
{
    foresim_planner *planner = untrained(context, THROUGH_COSTS);
    foresim_planner *bare = shortest_planner();
    foresim_trainer *trainer = trainer_of(planner);
    const float *image = noisy_floats(PIXELS);
    const uint8_t labels[AREA] = {[1] = 1};
    FAILS(foresim_trainer_watch(trainer, image, PIXELS, (int32_t[]){0, 0}, 2, labels, AREA),
          FORESIM_ERROR_ARGUMENT, "move_sets[1] accepts a move off the map");
    FAILS(foresim_trainer_watch(trainer, image, PIXELS, (int32_t[]){0, SIDE}, 2, labels, AREA),
          FORESIM_ERROR_ARGUMENT, "map 0: the goal");
    FAILS(foresim_trainer_classify(trainer, image, AREA, labels, AREA), FORESIM_ERROR_ARGUMENT,
          "whole images of 256");

    CONFIG(front_end_config, front);
    CONFIG(imitation_config, config);
    FAILS(foresim_trainer_create_watching(bare, &config, &trainer), FORESIM_ERROR_UNSUPPORTED,
          "no front end");
    FAILS(foresim_planner_create_with_front_end(planner, &front, &planner), FORESIM_ERROR_STATE,
          "already");
    front.convolution_count = front.kernels[2] = front.filters[2] = 3;
    front.pools[0] = front.pools[1] = front.pools[2] = 16;
    FAILS(foresim_planner_create_with_front_end(bare, &front, &planner), FORESIM_ERROR_ARGUMENT,
          "pools is 4096");
    const foresim_plan_config huge = plan_config(8192, 8192);
    FAILS(foresim_plan_create(planner, &huge, &(foresim_plan *){0}), FORESIM_ERROR_ARGUMENT,
          "pixels");
    foresim_trainer_destroy(trainer);
    foresim_planner_destroy(bare);
    foresim_planner_destroy(planner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_planner_learns_to_see_obstacles_and_is_saved, 0, 3);
    tcase_add_loop_test(tests, threads_change_no_bit, 0, 3);
    tcase_add_test(tests, hazards_price_the_cells_and_walls_stay_solid);
    tcase_add_test(tests, bad_input_is_refused);
}
