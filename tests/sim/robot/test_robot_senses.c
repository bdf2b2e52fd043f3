/* The robot's laser and its object detector. */
#include "robots.h"

/* Every side of every obstacle is tried. */
static double range_by_brute_force(fs_obstacles obstacles, fs_xy place, double angle)
{
    double share = 1;
    const fs_xy beam = {8 * cos(angle), 8 * sin(angle)};
    for (const fs_obstacle *o = obstacles.items; o < obstacles.items + obstacles.count; o++) {
        static const double corners[5][2] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}, {1, 1}};
        double outline[10];
        for (size_t i = 0; i < 5; i++) {
            const double along = corners[i][0] * o->half.x;
            const double across = corners[i][1] * o->half.y;
            outline[2 * i] = o->centre.x + along * o->axis.x - across * o->axis.y;
            outline[2 * i + 1] = o->centre.y + along * o->axis.y + across * o->axis.x;
        }
        for (size_t i = 0; i < 4; i++)
            share =
                fmin(share, fs_wall_crossing(outline + 2 * i, place.x, place.y, beam.x, beam.y));
    }
    return 8 * share;
}

START_TEST(the_laser_agrees_with_brute_force)
{
    static const uint32_t beams[] = {8, 37, 360, 4096};
    sketch s = walled(12);
    for (int i = 0; i < 10; i++)
        add_wall(&s, 2 + i, 6 + 4 * noise(), 2 + i + noise(), 6 + 4 * noise());
    foresim_robot *robot =
        robot_with(_i == 1 ? generated_house(1) : room_from(&s), beams[_i], 0, 0);
    size_t misses = 0;
    for (uint64_t seed = 0; seed < 1 + 4096 / beams[_i]; seed++) {
        EXPECT(fs_robot_begin_tour(robot, 0, seed) == FORESIM_OK);
        wander(robot);
        const fs_robot_pose pose = true_pose(robot);
        const foresim_senses senses = senses_of(robot);
        EXPECT(senses.beam_count == beams[_i] && senses.range_max == 8);
        for (uint32_t i = 0; i < senses.beam_count; i++) {
            const double expected =
                range_by_brute_force(robot->plans[0]->obstacles, pose.place,
                                     pose.yaw + senses.angle_min + i * senses.angle_increment);
            misses += expected == 8;
            if (expected == 8)
                EXPECT(senses.ranges[i] == INFINITY);
            else
                EXPECT_NEAR(senses.ranges[i], expected, 1e-4);
        }
    }
    ck_assert(misses > 0 || _i != 0);
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(the_laser_sees_a_wall_edge_on_and_no_beam_slips_through_a_corner)
{
    sketch s = walled(4);
    add_wall(&s, 2, 3, 2, 4);
    add_box(&s, "Chest", (double[6]){3.25, 0.25, 2, 0.5, 0.5, 0.5});
    add_thing(&s, "Shelf", 1, 2, 0.5);
    foresim_robot *robot = faultless_robot(&s);
    put(robot, 2, 2, 0, 0);
    const double corner = 1.99 * sqrt(2);
    const double expected[8] = {1.99, corner, 1.99, corner, 1, corner, 0.99, corner};
    for (size_t i = 0; i < 8; i++)
        EXPECT_NEAR(senses_of(robot).ranges[i], expected[i], 1e-6);
    foresim_robot_destroy(robot);
}
END_TEST

/* The report of a class, or NULL. */
static const float *report_of(const foresim_robot *robot, int32_t class_index)
{
    const foresim_senses senses = senses_of(robot);
    for (size_t i = 0; i < senses.detection_count; i++)
        if (senses.classes[i] == class_index)
            return senses.detections + 3 * i;
    return NULL;
}

/* A robot at (1, 5) faces +x. Returns its distance to class 0, or 0 if it does not detect that. */
static double detected_distance(const sketch *s)
{
    foresim_robot *robot = faultless_robot(s);
    put(robot, 1, 5, 0, 0);
    const float *report = report_of(robot, 0);
    const double distance = report ? (double)report[2] : 0;
    foresim_robot_destroy(robot);
    return distance;
}

START_TEST(an_object_is_detected_from_ten_times_its_size)
{
    static const double sizes_and_ranges[][2] = {{0.05, 1.5}, {0.3, 3}, {1.2, 8}};
    const double size = sizes_and_ranges[_i / 2][0];
    const double distance = sizes_and_ranges[_i / 2][1] + (_i % 2 ? 0.01 : -0.01);
    sketch s = walled(11);
    add_thing(&s, "Apple", 1 + distance + size / 2, 5, size);
    EXPECT_NEAR(detected_distance(&s), _i % 2 ? 0 : distance, 1e-6);
}
END_TEST

START_TEST(walls_and_fixed_furniture_hide_what_they_do_not_hold)
{
    sketch open = walled(8);
    add_box(&open, "Book", (double[6]){3.15, 0.5, 5, 0.3, 0.04, 0.2});
    EXPECT_NEAR(detected_distance(&open), 2, 1e-6);

    sketch s = open;
    add_wall(&s, 3, 4, 3, 6); /* The book touches its far side. */
    ck_assert_double_eq(detected_distance(&s), 0);
    s = open;
    add_box(&s, "Wardrobe", (double[6]){2.2, 1, 5, 0.5, 2, 1});
    ck_assert_double_eq(detected_distance(&s), 0);
    s.flags[1] |= FORESIM_OBJECT_MOVABLE;
    EXPECT_NEAR(detected_distance(&s), 2, 1e-6);
    s = open;
    add_box(&s, "Table", (double[6]){2.2, 0.3, 5, 0.5, 0.6, 1});
    EXPECT_NEAR(detected_distance(&s), 2, 1e-6);
    s = open;
    add_box(&s, "Sofa", (double[6]){3.2, 0.45, 5, 1, 0.9, 2});
    EXPECT_NEAR(detected_distance(&s), 2, 1e-6);
}
END_TEST

START_TEST(the_report_is_of_the_nearest_point_in_view)
{
    sketch s = walled(8);
    add_box(&s, "Sofa", (double[6]){2, 0.4, 6, 3, 0.8, 1});
    foresim_robot *robot = faultless_robot(&s);
    const double cases[][3] = {{80, 10, 0.5}, {0, 45, sqrt(0.5)}, {-45, NAN, NAN}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        put(robot, 1, 5, cases[i][0] * DEGREES, 0);
        const float *report = report_of(robot, 0);
        ck_assert(!report == !!isnan(cases[i][1]));
        if (!report)
            continue;
        EXPECT_NEAR(report[0], 1, 0);
        EXPECT_NEAR(report[1], cases[i][1] * DEGREES, 1e-6);
        EXPECT_NEAR(report[2], cases[i][2], 1e-6);
    }
    foresim_robot_destroy(robot);
}
END_TEST

/* From (1, 2), facing +x, a bowl is 2 m ahead, the wall 3 m ahead, and the apple out of sight. */
static foresim_robot *noisy_robot(void)
{
    sketch s = walled(4);
    add_thing(&s, "Apple", 0.2, 0.2, 0.1);
    add_thing(&s, "Bowl", 3.3, 2, 0.6);
    return robot_with(room_from(&s), 8, 1, 0);
}

START_TEST(the_detector_errs_at_the_stated_rates)
{
    enum {
        LOOKS = 20000
    };
    foresim_robot *robot = noisy_robot();
    double seen = 0;
    double errors = 0;
    double squares = 0;
    double confidence = 0;
    double invented[2] = {0};
    for (uint64_t seed = 0; seed < LOOKS; seed++) {
        put(robot, 1, 2, 0, seed);
        const foresim_senses senses = senses_of(robot);
        for (size_t i = 0; i < senses.detection_count; i++) {
            const double bearing = (double)senses.detections[3 * i + 1];
            const double distance = (double)senses.detections[3 * i + 2];
            EXPECT(senses.detections[3 * i] >= 0.4F && senses.detections[3 * i] <= 1);
            if (bearing != 0) {
                invented[senses.classes[i]]++;
                EXPECT(fabs(bearing) <= PI / 4 && distance >= 0.5);
                EXPECT(distance * cos(bearing) < 3 && distance * fabs(sin(bearing)) < 2);
                EXPECT(senses.classes[i] == 1 || distance <= 1.5);
                continue;
            }
            EXPECT(senses.classes[i] == 1 && fabs(distance / 2 - 1) <= 0.3);
            seen++;
            errors += distance / 2 - 1;
            squares += pow(distance / 2 - 1, 2);
            confidence += (double)senses.detections[3 * i];
        }
    }
    ck_assert_double_eq_tol(seen / LOOKS, 0.7, 0.01);
    ck_assert_double_eq_tol(errors / seen, 0, 0.003);
    ck_assert_double_eq_tol(sqrt(squares / seen), 0.1, 0.003);
    ck_assert_double_eq_tol(confidence / seen, 0.7, 0.005);
    ck_assert_double_eq_tol(invented[0] / LOOKS, 0.01, 0.002);
    ck_assert_double_eq_tol(invented[1] / LOOKS, 0.01, 0.002);
    foresim_robot_destroy(robot);
}
END_TEST

static float confidence_from(foresim_robot *robot, double x, double degrees, uint64_t seed)
{
    put(robot, x, 2, degrees * DEGREES, seed);
    const float *report = report_of(robot, 1);
    return report ? report[0] : 0;
}

START_TEST(looking_again_from_the_same_pose_does_not_help)
{
    foresim_robot *robot = noisy_robot();
    size_t changed[2] = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        const float first = confidence_from(robot, 1, 0, seed);
        EXPECT(confidence_from(robot, 1.12, 14, seed) == first);
        EXPECT(confidence_from(robot, 0.88, 346, seed) == first);
        changed[0] += confidence_from(robot, 1.13, 0, seed) != first;
        changed[1] += confidence_from(robot, 1, 16, seed) != first;
    }
    /* Both looks miss 9% of the time. */
    ck_assert_uint_gt(changed[0], 165);
    ck_assert_uint_gt(changed[1], 165);
    foresim_robot_destroy(robot);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_laser_agrees_with_brute_force, 0, 4);
    tcase_add_test(tests, the_laser_sees_a_wall_edge_on_and_no_beam_slips_through_a_corner);
    tcase_add_loop_test(tests, an_object_is_detected_from_ten_times_its_size, 0, 6);
    tcase_add_test(tests, walls_and_fixed_furniture_hide_what_they_do_not_hold);
    tcase_add_test(tests, the_report_is_of_the_nearest_point_in_view);
    tcase_add_test(tests, the_detector_errs_at_the_stated_rates);
    tcase_add_test(tests, looking_again_from_the_same_pose_does_not_help);
}
