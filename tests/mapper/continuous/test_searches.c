/* Whole searches: with each strategy, with robots and maps of many sizes, and one after another. */
#include "rover.h"

static foresim_mapper *mapper_for(const foresim_robot *robot, uint32_t strategy,
                                  uint32_t match_scans)
{
    foresim_mapper_config config;
    OK(foresim_robot_mapper_config(robot, &config, sizeof config));
    config.strategy = strategy;
    config.match_scans = match_scans;
    config.size = 60;
    return mapper_with(config);
}

START_TEST(each_strategy_finds_targets_in_a_house_and_hits_nothing)
{
    foresim_robot *robot = robot_with(generated_house((uint64_t)_i), 360, 0, 0.02F);
    foresim_mapper *mapper = mapper_for(robot, (uint32_t)_i, 1);
    double travelled = 0;
    for (uint64_t seed = 0; seed < 3; seed++) {
        OK(foresim_robot_reset(robot, seed));
        OK(foresim_robot_run(robot, mapper));
        ck_assert_uint_eq(robot->result.outcome, FORESIM_SUCCESS);
        ck_assert_uint_eq(robot->result.collisions, 0);
        travelled += robot->result.travelled;
        FAILS(foresim_robot_run(robot, mapper), FORESIM_ERROR_STATE, "has ended");
        ck_assert_uint_gt(extent_of(mapper).object_count, 0);
    }
    ck_assert_double_gt(travelled, 10);
    foresim_mapper_destroy(mapper);
    foresim_robot_destroy(robot);
}
END_TEST

/* How far from the truth a mapper's pose gets in six laps of a room. */
static double worst_error(uint32_t match_scans)
{
    static const double corners[4][2] = {{6, 1}, {6, 6}, {1, 6}, {1, 1}};
    sketch s = walled(7);
    add_thing(&s, "Mug", 3, 3, 0.1);
    foresim_robot *robot = robot_with(room_from(&s), 360, 0, 0.05F);
    foresim_mapper *mapper = mapper_for(robot, FORESIM_SEARCH_NEAREST, match_scans);
    put(robot, 1, 1, 0, 1);
    double worst = 0;
    for (size_t leg = 0; leg < 24;) {
        const foresim_senses senses = senses_of(robot);
        foresim_advice advice;
        EXPECT(foresim_mapper_step(mapper, &senses, &advice, sizeof advice) == FORESIM_OK);
        const fs_robot_pose truth = true_pose(robot);
        const foresim_mapper_extent extent = extent_of(mapper);
        worst = fmax(worst, hypot(1 + extent.x - truth.place.x, 1 + extent.y - truth.place.y));
        const double x = corners[leg % 4][0] - truth.place.x;
        const double z = corners[leg % 4][1] - truth.place.y;
        const double yaw = senses.yaw + atan2(z, x) - truth.yaw;
        EXPECT(head_for(robot, senses.x + cos(yaw), senses.y + sin(yaw), 0) == FORESIM_RUNNING);
        leg += hypot(x, z) < 0.5;
    }
    foresim_mapper_destroy(mapper);
    foresim_robot_destroy(robot);
    return worst;
}

START_TEST(scan_matching_holds_a_pose_that_odometry_loses)
{
    ck_assert_double_lt(worst_error(1), 0.1);
    ck_assert_double_gt(worst_error(0), 0.5);
}
END_TEST

static const struct {
    double cell_size, radius, reach, view;
} builds[] = {{0.05, 0.2, 1, PI / 2}, {0.05, 0.4, 1, PI / 2},   {0.25, 0.2, 1, PI / 2},
              {0.125, 0, 1, PI / 2},  {0.125, 0.35, 1, PI / 2}, {0.125, 0.2, 0.4, PI / 2},
              {0.125, 0.2, 1, 0.6},   {0.125, 0.2, 2, 2 * PI}};

START_TEST(robots_and_cells_of_other_sizes_work)
{
    foresim_mapper_config config = small_map();
    config.cell_size = builds[_i].cell_size;
    config.radius = builds[_i].radius;
    config.reach = builds[_i].reach;
    config.view = builds[_i].view;
    rover r = rover_in(two_rooms(), config);
    expect_to_find(&r, "Mug");
    ck_assert_double_gt(r.travelled, 6); /* By the door. */
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_robot_that_steps_ten_times_as_often_does_as_well)
{
    rover slow = rover_in(two_rooms(), small_map());
    rover fast = rover_in(two_rooms(), small_map());
    fast.stride /= 10;
    fast.turn /= 10;
    expect_to_find(&slow, "Mug");
    expect_to_find(&fast, "Mug");
    ck_assert_double_lt(fast.travelled, 2 * slow.travelled);
    foresim_mapper_destroy(slow.mapper);
    foresim_mapper_destroy(fast.mapper);
}
END_TEST

START_TEST(a_pose_far_from_the_origin_works)
{
    rover r = rover_in(two_rooms(), small_map());
    r.shift = _i ? -9e8 : 1e6;
    r.yaw = 1000 * PI;
    expect_to_find(&r, "Mug");
    ck_assert_double_lt(distance_to_object(r.mapper, MUG, r.shift + 6, r.shift + 0.8), 0.05);
    ck_assert(has_wall_near(r.mapper, r.shift + 4, r.shift + 2));
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_long_drive_forgets_only_what_is_far_behind)
{
    sketch corridor = {0};
    add_wall(&corridor, 0, 0.5, 160, 0.5);
    add_wall(&corridor, 0, 2.5, 160, 2.5);
    add_thing(&corridor, "Sofa", 5, 2, 0.1);
    add_thing(&corridor, "Mug", 140, 1, 0.1);
    rover r = rover_in(corridor, small_map());
    drive_straight_to(&r, 10, 1.5);
    ck_assert_double_lt(distance_to_object(r.mapper, SOFA, 5, 2), 0.05);
    drive_straight_to(&r, 151, 1.5);

    /* Nothing in a corridor tells how far along it the robot is, so that is left to odometry. */
    const foresim_mapper_extent extent = extent_of(r.mapper);
    ck_assert_double_lt(fabs(extent.x - 151), 0.1);
    ck_assert_double_gt(extent.origin_x, 151 - 32);
    ck_assert_uint_eq(extent.object_count, 1);
    for (int x = 138; x < 153; x++)
        ck_assert(has_wall_near(r.mapper, x, extent.y + 1) &&
                  occupancy_at(r.mapper, x, extent.y) == 0);
    expect_to_find(&r, "Mug");
    ck_assert_double_lt(r.travelled, 11);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_second_search_goes_straight_to_what_was_passed)
{
    rover r = rover_in(two_rooms(), small_map());
    drive_straight_to(&r, 2, 1.5);
    ck_assert_uint_eq(r.advice.state, FORESIM_MAPPER_IDLE);
    expect_to_find(&r, "Mug");
    const double by_the_door = hypot(r.x - 4, r.y - 5.3) + hypot(1, 3.8);
    OK(foresim_mapper_search(r.mapper, SOFA));
    ck_assert_uint_eq(tell(&r, sense(&r)), FORESIM_MAPPER_APPROACHING);
    ck_assert_double_lt(hypot(r.advice.goal_x - 3, r.advice.goal_y - 1.5), 0.1);
    ck_assert_double_eq(r.advice.chance, 1);

    double route[200][2];
    size_t count;
    OK(foresim_mapper_route(r.mapper, (double *)route, 400, &count));
    ck_assert_double_lt(hypot(route[0][0] - r.x, route[0][1] - r.y), 1e-9);
    ck_assert_double_lt(hypot(route[count - 1][0] - 3, route[count - 1][1] - 1.5), 1);
    for (size_t i = 1; i < count; i++)
        EXPECT(distance_to_wall(r.world.walls[4], route[i][0], route[i][1]) > 0.15);
    expect_to_find(&r, "Sofa");
    ck_assert_double_lt(r.travelled, by_the_door + 0.3);

    OK(foresim_mapper_reset(r.mapper));
    ck_assert(extent_of(r.mapper).width == 0 && extent_of(r.mapper).object_count == 0);
    ck_assert_uint_eq(tell(&r, sense(&r)), FORESIM_MAPPER_IDLE);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_search_for_what_is_not_there_ends_once_all_is_inspected)
{
    foresim_mapper_config config = small_map();
    config.strategy = (uint32_t)_i;
    rover r = rover_in(two_rooms(), config);
    ck_assert_uint_eq(search_for(&r, "Bed"), FORESIM_MAPPER_EXHAUSTED);
    ck_assert_double_lt(hypot(r.advice.x - r.x, r.advice.y - r.y), 1e-9);
    ck_assert_double_eq(r.advice.chance, 0);
    const layer inspected = layer_of(r.mapper, FORESIM_LAYER_INSPECTED);
    int count = 0;
    for (int x = 0; x < 14; x++)
        for (int y = 0; y < 14; y++)
            count += value_at(&inspected, 0.25 + 0.5 * x, 0.25 + 0.5 * y) == 1;
    ck_assert_int_gt(count, 14 * 14 * 9 / 10);

    /* It is not over for good. */
    add_thing(&r.world, "Bed", r.x + 0.1 * cos(r.yaw), r.y + 0.1 * sin(r.yaw), 0.1);
    ck_assert_uint_ne(tell(&r, sense(&r)), FORESIM_MAPPER_EXHAUSTED);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_thing_put_down_after_a_fruitless_search_is_found)
{
    rover r = rover_in(two_rooms(), small_map());
    ck_assert_uint_eq(search_for(&r, "Bed"), FORESIM_MAPPER_EXHAUSTED);
    add_thing(&r.world, "Bed", r.x < 4 ? 6 : 1, 1, 0.1);
    expect_to_find(&r, "Bed");
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_laser_that_starts_late_does_not_end_the_search)
{
    rover r = rover_in(two_rooms(), small_map());
    OK(foresim_mapper_search(r.mapper, MUG));
    for (int step = 0; step < 5; step++) {
        foresim_senses senses = sense(&r);
        senses.beam_count = 0;
        ck_assert_uint_eq(tell(&r, senses), FORESIM_MAPPER_SEARCHING);
    }
    ck_assert_uint_eq(go_on(&r), FORESIM_MAPPER_FOUND);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_door_that_opens_revives_an_exhausted_search)
{
    sketch shut = two_rooms();
    add_wall(&shut, 4, 5, 4, 6);
    rover r = rover_in(shut, small_map());
    ck_assert_uint_eq(search_for(&r, "Mug"), FORESIM_MAPPER_EXHAUSTED);
    r.world.wall_count--;
    drive_straight_to(&r, 3, 5.5);
    ck_assert_uint_eq(go_on(&r), FORESIM_MAPPER_FOUND);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(the_imagined_map_shows_the_chance_of_the_goal)
{
    rover r = rover_in(two_rooms(), small_map());
    OK(foresim_mapper_search(r.mapper, MUG));
    ck_assert_uint_eq(tell(&r, sense(&r)), FORESIM_MAPPER_SEARCHING);
    const layer chance = layer_of(r.mapper, FORESIM_LAYER_CHANCE);
    ck_assert(r.advice.chance > 0 && r.advice.chance < 1);
    EXPECT_NEAR(value_at(&chance, r.advice.goal_x, r.advice.goal_y), r.advice.chance, 1e-6);
    ck_assert_float_eq(value_at(&chance, 4.2, 1.5), 0);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

/* The chance of a mug at the first goal, with the sofa in view, by a predictor whose every weight
 * matters. */
static double chance_with(const char *const *names, uint32_t count)
{
    foresim_predictor *predictor = predictor_of(context, class_names, CLASS_COUNT);
    const size_t length = foresim_predictor_weight_count(predictor);
    float *weights = predictor_weights(predictor);
    for (size_t i = 0; i < length; i++)
        weights[i] += (float)(0.3 * sin((double)(i * i)));
    OK(foresim_predictor_set_weights(predictor, weights, length));
    foresim_mapper_config config = small_map();
    config.class_names = names;
    config.class_count = count;
    foresim_mapper *mapper;
    OK(foresim_mapper_create(predictor, &config, &mapper));
    rover r = rover_for(two_rooms(), mapper, config);
    OK(foresim_mapper_search(mapper, foresim_mapper_class_index(mapper, "Mug")));
    tell(&r, sense(&r));
    foresim_mapper_destroy(mapper);
    foresim_predictor_destroy(predictor);
    return r.advice.chance;
}

START_TEST(a_hosts_classes_are_matched_by_name)
{
    const double own = chance_with(NULL, 0);
    ck_assert_double_eq(chance_with((const char *[]){"flower_vase", "Cat", "SO-FA", "mug"}, 4),
                        own);
    ck_assert_double_ne(chance_with((const char *[]){"Mug"}, 1), own); /* It sees no sofa. */
}
END_TEST

START_TEST(a_class_that_the_predictor_lacks_is_found)
{
    foresim_mapper_config config = small_map();
    config.class_names = (const char *[]){"Sofa", "Teapot"};
    config.class_count = 2;
    sketch s = two_rooms();
    add_thing(&s, "Teapot", 6, 2, 0.1);
    rover r = rover_in(s, config);
    ck_assert_int_eq(foresim_mapper_class_index(r.mapper, "tea pot"), 1);
    ck_assert_int_eq(foresim_mapper_class_index(r.mapper, "Mug"), -1);
    expect_to_find(&r, "Teapot");
    foresim_mapper_destroy(r.mapper);
}
END_TEST

void add_tests(TCase *tests)
{
    const int strategies = FORESIM_SEARCH_UTILITY + 1;
    tcase_add_loop_test(tests, each_strategy_finds_targets_in_a_house_and_hits_nothing, 0,
                        strategies);
    tcase_add_test(tests, scan_matching_holds_a_pose_that_odometry_loses);
    tcase_add_loop_test(tests, robots_and_cells_of_other_sizes_work, 0, COUNT(builds));
    tcase_add_test(tests, a_robot_that_steps_ten_times_as_often_does_as_well);
    tcase_add_loop_test(tests, a_pose_far_from_the_origin_works, 0, 2);
    tcase_add_test(tests, a_long_drive_forgets_only_what_is_far_behind);
    tcase_add_test(tests, a_second_search_goes_straight_to_what_was_passed);
    tcase_add_loop_test(tests, a_search_for_what_is_not_there_ends_once_all_is_inspected, 0,
                        strategies);
    tcase_add_test(tests, a_thing_put_down_after_a_fruitless_search_is_found);
    tcase_add_test(tests, a_laser_that_starts_late_does_not_end_the_search);
    tcase_add_test(tests, a_door_that_opens_revives_an_exhausted_search);
    tcase_add_test(tests, the_imagined_map_shows_the_chance_of_the_goal);
    tcase_add_test(tests, a_hosts_classes_are_matched_by_name);
    tcase_add_test(tests, a_class_that_the_predictor_lacks_is_found);
}
