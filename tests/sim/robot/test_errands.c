/* The shortest drive, and which searches are drawn. */
#include "robots.h"

/* NaN if there is none. */
static double shortest_in(const sketch *s, double x, double z)
{
    foresim_robot *robot = faultless_robot(s);
    const foresim_status status = try_start(robot, 0, x, z, 0);
    ck_assert(status == FORESIM_OK || status == FORESIM_ERROR_UNSOLVABLE);
    const double shortest = status == FORESIM_OK ? robot->result.shortest : (double)NAN;
    foresim_robot_destroy(robot);
    return shortest;
}

START_TEST(in_the_open_the_drive_is_straight_to_the_nearest_target)
{
    sketch s = walled(10);
    add_thing(&s, "Mug", 9, 9, 0.2);
    add_thing(&s, "Mug", 5.1, 4.1, 0.2);
    ck_assert_double_eq_tol(shortest_in(&s, 1, 1), 4, 1e-5);
    ck_assert_double_eq(shortest_in(&s, 5, 3.5), 0);
}
END_TEST

/* The tangent from a point to a corner's circle, and then the arc until it runs along x. */
static double way_around(double dx, double dz)
{
    const double distance = hypot(dx, dz);
    return sqrt(distance * distance - RADIUS * RADIUS) +
           RADIUS * (atan2(dz, dx) + asin(RADIUS / distance));
}

START_TEST(the_drive_wraps_around_the_end_of_a_wall)
{
    const double end = 2 + _i;
    sketch s = walled(8);
    add_wall(&s, 4, 0, 4, end);
    add_thing(&s, "Mug", 6.5, 1, 0);
    const double exact =
        way_around(2.99, end + 0.01 - 0.5) + 0.02 + way_around(2.49, end + 0.01 - 1) - 1;
    ck_assert_double_eq_tol(shortest_in(&s, 1, 0.5) / exact, 1.002, 0.002);
}
END_TEST

START_TEST(the_drive_ends_where_a_near_target_comes_into_sight)
{
    /* The mug is within reach from the start, but the wall hides it from all below z = 2. */
    sketch s = walled(6);
    add_wall(&s, 0, 2, 3, 2);
    add_thing(&s, "Mug", 2.6, 2.0001, 0);
    const double around = way_around(0.49, 0.01);
    ck_assert_double_eq_tol(shortest_in(&s, 3, 1.5) / (around + 0.01), 1, 0.02);
}
END_TEST

START_TEST(the_nearest_target_is_not_always_the_quickest)
{
    sketch s = walled(10);
    add_wall(&s, 3, 0, 3, 8);
    add_thing(&s, "Mug", 3.2, 1, 0.1);
    add_thing(&s, "Mug", 2, 6.05, 0.1);
    ck_assert_double_eq_tol(shortest_in(&s, 2, 1), 4, 1e-5);
}
END_TEST

/* A wall with a gap of this width parts the room, and a mug lies beyond it. */
static sketch with_gap(double width)
{
    sketch s = walled(5);
    add_wall(&s, 3, 0, 3, 2.49 - width / 2);
    add_wall(&s, 3, 2.51 + width / 2, 3, 5);
    add_thing(&s, "Mug", 4.8, 2.5, 0.1);
    return s;
}

START_TEST(the_body_passes_a_gap_only_if_it_fits)
{
    sketch s = with_gap(0.37);
    ck_assert_double_eq_tol(shortest_in(&s, 1, 2.5), 2.75, 1e-5);
    ck_assert_double_gt(shortest_in(&s, 1, 1), 3.2);
    s = with_gap(0.35);
    ck_assert_double_nan(shortest_in(&s, 1, 2.5));
}
END_TEST

START_TEST(no_search_is_drawn_that_hangs_on_a_tight_gap)
{
    const sketch s = with_gap(_i ? 0.48 : 0.44);
    foresim_robot *robot = faultless_robot(&s);
    size_t through_the_gap = 0;
    for (uint64_t seed = 0; seed < 12; seed++) {
        OK(foresim_robot_reset(robot, seed));
        ck_assert_double_ge(robot->result.shortest, 1);
        through_the_gap += robot->errand.x < 3;
    }
    ck_assert(_i ? through_the_gap > 6 : through_the_gap == 0);
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(classes_are_drawn_alike_however_many_objects_they_have)
{
    sketch s = walled(12);
    add_thing(&s, "Apple", 0.1, 0.1, 0.1);
    for (int i = 0; i < 4; i++)
        add_thing(&s, "Bowl", 11.9, 11.9, 0.1);
    foresim_robot *robot = faultless_robot(&s);
    int32_t bowls = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        OK(foresim_robot_reset(robot, seed));
        bowls += robot->errand.target;
    }
    ck_assert(bowls > 35 && bowls < 65);
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(a_room_with_nothing_to_go_to_is_unsolvable)
{
    sketch s = walled(1.5);
    if (_i)
        add_thing(&s, "Mug", _i == 1 ? 0.75 : 40, 0.75, 0.1);
    foresim_robot *robot = faultless_robot(&s);
    FAILS(foresim_robot_reset(robot, 0), FORESIM_ERROR_UNSOLVABLE, "no room has an object");
    OK(fs_robot_begin_tour(robot, 0, 0));
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(an_errand_can_be_run_again)
{
    foresim_robot *robot = robot_with(generated_house((uint64_t)_i), 16, 1, 0.02F);
    foresim_errand errand;
    foresim_robot_result results[2];
    foresim_senses senses[2];
    OK(foresim_robot_reset(robot, 7));
    OK(foresim_robot_get_errand(robot, &errand, sizeof errand));
    for (size_t run = 0; run < 2; run++) {
        for (int frame = 0; frame < 30; frame++)
            head_for(robot, 1, 2, 3);
        senses[run] = senses_of(robot);
        OK(foresim_robot_get_result(robot, NULL, 0, &results[run], sizeof results[run]));
        OK(foresim_robot_reset(robot, 8));
        OK(foresim_robot_start(robot, &errand));
    }
    ck_assert(same_bits(&results[0], &results[1], sizeof results[0]));
    ck_assert(same_bits(&senses[0], &senses[1], sizeof senses[0]));
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(a_roomy_body_gets_to_every_room_of_a_generated_house)
{
    foresim_robot *robot = robot_with(generated_house((uint64_t)_i), 8, 0, 0);
    fs_floor_plan plan = *robot->plans[0];
    OK(foresim_robot_reset(robot, 0));
    const fs_drive_query query = {&plan, {robot->errand.x, robot->errand.z}, 0, 0.23, 0.5, true};
    plan.item_count = 1;
    size_t reached = 0;
    for (size_t i = 0; i < 20; i++) {
        const int32_t cell = (int32_t)(i * plan.room->contents.cell_count / 20);
        fs_item marker = {.centre = {fs_room_x(plan.room, cell), fs_room_z(plan.room, cell)},
                          .middle_height = 1};
        plan.items = &marker;
        reached += isfinite(fs_shortest_drive(&robot->search, &query)) != 0;
    }
    ck_assert_uint_ge(reached, 19);
    foresim_robot_destroy(robot);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, in_the_open_the_drive_is_straight_to_the_nearest_target);
    tcase_add_loop_test(tests, the_drive_wraps_around_the_end_of_a_wall, 0, 4);
    tcase_add_test(tests, the_drive_ends_where_a_near_target_comes_into_sight);
    tcase_add_test(tests, the_nearest_target_is_not_always_the_quickest);
    tcase_add_test(tests, the_body_passes_a_gap_only_if_it_fits);
    tcase_add_loop_test(tests, no_search_is_drawn_that_hangs_on_a_tight_gap, 0, 2);
    tcase_add_test(tests, classes_are_drawn_alike_however_many_objects_they_have);
    tcase_add_loop_test(tests, a_room_with_nothing_to_go_to_is_unsolvable, 0, 3);
    tcase_add_loop_test(tests, an_errand_can_be_run_again, 0, 2);
    tcase_add_loop_test(tests, a_roomy_body_gets_to_every_room_of_a_generated_house, 0, seeds(6));
}
