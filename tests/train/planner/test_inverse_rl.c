/* Learning costs from runs that the host chooses. */
#include "planner/planner.h"
#include "plans.h"

#include <math.h>

enum {
    LENGTH = 40,
    BREADTH = 9, /* Of a corridor, with its two walls. */
    RUNS = 8,
    POSES = 3 * (LENGTH - 1) + 1
};

static foresim_plan *corridor(foresim_planner *planner, bool upright, uint32_t rows)
{
    foresim_plan_config config =
        upright ? plan_config(BREADTH, LENGTH) : plan_config(LENGTH, BREADTH);
    config.rows = rows;
    uint8_t cells[LENGTH * BREADTH];
    for (size_t i = 0; i < sizeof cells; i++)
        cells[i] = (upright ? i % BREADTH : i / LENGTH) % (BREADTH - 1) == 0;
    foresim_plan *plan = NULL;
    OK(foresim_plan_create(planner, &config, &plan));
    OK(foresim_plan_set_map(plan, NULL, cells, sizeof cells));
    return plan;
}

typedef struct logs {
    double poses[RUNS][POSES][2];
    size_t sizes[RUNS];
} logs;

/* Eastward only: from any row over to `lane`, along it, and off to any row. */
static logs *drive(int lane)
{
    logs *l = scratch(1, sizeof *l);
    for (size_t run = 0; run < RUNS; run++) {
        const double first = 1 + (double)below(BREADTH - 2) - lane;
        const double last = 1 + (double)below(BREADTH - 2) - lane;
        l->sizes[run] = POSES;
        for (size_t i = 0; i < POSES; i++) {
            const double x = (double)i / 3;
            l->poses[run][i][0] = x + 0.3 * noise();
            l->poses[run][i][1] = lane + copysign(fmax(0, fabs(first) - x), first) +
                                  copysign(fmax(0, fabs(last) - (LENGTH - 1 - x)), last) +
                                  0.3 * noise();
        }
    }
    return l;
}

static void study(foresim_trainer *trainer, const foresim_plan *plan, const logs *l, int updates)
{
    const long allocations = heap.allocations;
    for (int update = 0; update < updates; update++) {
        OK(foresim_trainer_follow(trainer, plan, (const double *)l->poses, (size_t)RUNS * POSES * 2,
                                  l->sizes, RUNS));
        OK(foresim_trainer_apply(trainer, 0.02F));
    }
    ck_assert_int_eq(heap.allocations, allocations);
}

static foresim_trainer *trainer_for(foresim_planner *planner, float caution)
{
    CONFIG(following_config, config);
    config.caution = caution;
    foresim_trainer *trainer = NULL;
    OK(foresim_trainer_create_following(planner, &config, &trainer));
    return trainer;
}

static double middle_of(route r, size_t axis)
{
    ck_assert_int_eq(r.status, FORESIM_OK);
    return r.points[r.count / 2 * 2 + axis];
}

START_TEST(a_lane_is_learned_for_every_heading_and_either_handedness)
{
    const int lane = (int[]){6, 2, 7}[_i]; /* Right, left, and along the right wall. */
    const int opposite = BREADTH - 1 - lane;
    foresim_planner *planner = cost_planner(8, 16, 24, 0, 0);
    foresim_plan *level = corridor(planner, false, FORESIM_ROWS_AUTO);
    foresim_plan *upright = corridor(planner, true, FORESIM_ROWS_AUTO);
    foresim_plan *flipped = corridor(planner, false, FORESIM_ROWS_FROM_BOTTOM);
    ck_assert(middle_of(trip(level, 0, 4, LENGTH - 1, 4), 1) == 4);

    foresim_trainer *trainer = trainer_for(planner, 0);
    study(trainer, level, drive(lane), 100);
    ck_assert(middle_of(trip(level, 0, 4, LENGTH - 1, 4), 1) == lane);
    ck_assert(middle_of(trip(level, LENGTH - 1, 4, 0, 4), 1) == opposite);
    ck_assert(middle_of(trip(upright, 4, LENGTH - 1, 4, 0), 0) == lane);
    ck_assert(middle_of(trip(flipped, 0, 4, LENGTH - 1, 4), 1) == opposite);

    /* Far from any wall the logs say nothing, so the route is the shortest. */
    foresim_plan *open = plan_of(planner, plan_config(100, 100), NULL);
    ck_assert_uint_eq(trip(open, 30, 30, 70, 30).count, 41);
    ck_assert(middle_of(trip(open, 30, 30, 70, 30), 1) == 30);
    foresim_trainer_destroy(trainer);
    foresim_plan_destroy(open);
    foresim_plan_destroy(level);
    foresim_plan_destroy(upright);
    foresim_plan_destroy(flipped);
}
END_TEST

START_TEST(a_few_steps_change_little_however_often_they_are_studied)
{
    foresim_planner *planner = cost_planner(8, 16, 24, 0, 0);
    foresim_plan *plan = corridor(planner, false, FORESIM_ROWS_AUTO);
    foresim_trainer *trainer = trainer_for(planner, 0);
    const double detour[] = {10, 4, 11, 5, 12, 6, 13, 5, 14, 4};
    for (int update = 0; update < 400; update++) {
        OK(foresim_trainer_follow(trainer, plan, detour, COUNT(detour), (size_t[]){5}, 1));
        OK(foresim_trainer_apply(trainer, 0.02F * (1 - (float)update / 400)));
    }
    route r = trip(plan, 0, 4, LENGTH - 1, 4);
    double cost;
    double length;
    OK(foresim_plan_path_cost(plan, r.points, 2 * r.count, &cost, &length));
    EXPECT_NEAR(length, LENGTH - 1, 1e-9);
    foresim_trainer_destroy(trainer);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(caution_learns_walls_from_a_feature)
{
    enum {
        SIDE = 14,
        AREA = SIDE * SIDE
    };
    foresim_planner *planner = cost_planner(4, 16, 0, 1, 0);
    foresim_trainer *trainer = trainer_for(planner, 0.3F);
    foresim_plan *blind = plan_of(planner, plan_config(SIDE, SIDE), NULL);
    foresim_plan *expert = plan_of(cost_planner(4, 0, 0, 0, 0), plan_config(SIDE, SIDE), NULL);
    int tested = 0;
    for (int round = 0; round < 1500; round++) {
        uint8_t cells[AREA];
        float features[AREA];
        for (size_t i = 0; i < AREA; i++)
            features[i] = cells[i] = below(10) < 3;
        OK(foresim_plan_set_map(expert, NULL, cells, AREA));
        OK(foresim_plan_set_features(blind, NULL, features, AREA));
        const route shown = trip(expert, 1, (double)below(SIDE), SIDE - 2, (double)below(SIDE));
        if (shown.status != FORESIM_OK)
            continue;
        if (round < 1400) {
            OK(foresim_trainer_follow(trainer, blind, shown.points, 2 * shown.count, &shown.count,
                                      1));
            OK(foresim_trainer_apply(trainer, 0.03F * (1 - (float)round / 1400)));
            continue;
        }
        const route own =
            trip(blind, 1, shown.points[1], SIDE - 2, shown.points[2 * shown.count - 1]);
        for (size_t i = 0; i < own.count; i++)
            EXPECT(!cells[(int)own.points[2 * i + 1] * SIDE + (int)own.points[2 * i]]);
        tested++;
    }
    ck_assert_int_gt(tested, 10);
    foresim_trainer_destroy(trainer);
    foresim_plan_destroy(blind);
    foresim_plan_destroy(expert);
}
END_TEST

START_TEST(threads_and_a_checkpoint_change_no_bit)
{
    const logs *l = drive(6);
    float *weights[2];
    size_t count = 0;
    for (uint32_t run = 0; run < 2; run++) {
        foresim_context *owner = context_with(1 + 2 * run, FORESIM_CPU_BEST, FORESIM_PRODUCTS_OWN);
        CONFIG(costs_config, config);
        foresim_planner *planner;
        OK(foresim_planner_create_costs(owner, &config, &planner));
        foresim_plan *plan = corridor(planner, false, FORESIM_ROWS_AUTO);
        foresim_trainer *trainer = trainer_for(planner, 0);
        foresim_archive *archive = NULL;
        if (run == 0) {
            study(trainer, plan, drive(2), 3);
            OK(foresim_trainer_save_file(trainer, NULL, temporary_path("checkpoint")));
        } else {
            OK(foresim_archive_load_file(owner, temporary_path("checkpoint"), &archive));
            OK(foresim_trainer_restore(trainer, archive));
        }
        study(trainer, plan, l, 3);

        foresim_planner *loaded;
        OK(foresim_planner_save_file(planner, temporary_path("model")));
        OK(foresim_planner_load_file(owner, temporary_path("model"), &loaded));
        count = foresim_planner_weight_count(loaded);
        weights[run] = scratch(count, sizeof(float));
        OK(foresim_planner_get_weights(loaded, weights[run], count));
        ck_assert(same_bits(weights[run], planner->weights, count * sizeof(float)));
        foresim_archive_destroy(archive);
        foresim_trainer_destroy(trainer);
        foresim_plan_destroy(plan);
        foresim_planner_destroy(planner);
        foresim_planner_destroy(loaded);
        foresim_context_destroy(owner);
    }
    ck_assert(same_bits(weights[0], weights[1], count * sizeof(float)));
}
END_TEST

START_TEST(runs_that_teach_nothing_leave_no_gradient)
{
    foresim_planner *planner = cost_planner(8, 16, 24, 0, 0);
    foresim_plan *plan = corridor(planner, false, FORESIM_ROWS_AUTO);
    foresim_trainer *trainer = trainer_for(planner, 0);
    const double poses[] = {-5, -5, -6, -5, 3, 3, 3.1, 3};
    ck_assert_int_eq(foresim_trainer_follow(trainer, plan, poses, 8, (size_t[]){2, 0, 2}, 3),
                     FORESIM_NO_ROUTE);
    FAILS(foresim_trainer_apply(trainer, 0.1F), FORESIM_ERROR_STATE, "no gradient");
    FAILS(foresim_trainer_follow(trainer, plan, poses, 8, (size_t[]){2, 3}, 2),
          FORESIM_ERROR_ARGUMENT, "poses has length 8, expected 10");

    foresim_plan *other = plan_of(cost_planner(4, 0, 0, 0, 0), plan_config(5, 5), NULL);
    FAILS(foresim_trainer_follow(trainer, other, poses, 8, (size_t[]){4}, 1),
          FORESIM_ERROR_ARGUMENT, "4 moves");
    CONFIG(imitation_config, imitation);
    FAILS(foresim_trainer_create_imitation(planner, &imitation, &trainer),
          FORESIM_ERROR_UNSUPPORTED, "is a cost planner");
    foresim_trainer_destroy(trainer);
    foresim_plan_destroy(plan);
    foresim_plan_destroy(other);
    foresim_planner_destroy(planner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_lane_is_learned_for_every_heading_and_either_handedness, 0, 3);
    tcase_add_test(tests, a_few_steps_change_little_however_often_they_are_studied);
    tcase_add_test(tests, caution_learns_walls_from_a_feature);
    tcase_add_test(tests, threads_and_a_checkpoint_change_no_bit);
    tcase_add_test(tests, runs_that_teach_nothing_leave_no_gradient);
}
