/* What a mapper makes of lasers and detectors of many kinds, and of their faults. */
#include "rover.h"

static const struct {
    uint32_t beams;
    double span, x, y;
} lasers[] = {{8, 2 * PI, 0, 0},           {90, 2 * PI, 0, 0}, {720, 2 * PI, 0, 0},
              {20000, 2 * PI, 0, 0},       {180, PI, 0, 0},    {360, -2 * PI, 0, 0},
              {270, -1.5 * PI, 0.15, -0.1}};

START_TEST(any_laser_serves)
{
    foresim_mapper_config config = small_map();
    config.laser_x = lasers[_i].x;
    config.laser_y = lasers[_i].y;
    rover r = rover_in(two_rooms(), config);
    fit_laser(&r, lasers[_i].beams, lasers[_i].span);
    if (r.beams < 90) /* The very end of a wall may lie between all the beams. */
        r.margin = 0.06;
    expect_to_find(&r, "Mug");
    const foresim_mapper_extent extent = extent_of(r.mapper);
    ck_assert_double_lt(hypot(extent.x - r.x, extent.y - r.y), 0.05);
    ck_assert(has_wall_near(r.mapper, 4, 1.5) && !has_wall_near(r.mapper, 3.5, 1.5));
    foresim_mapper_destroy(r.mapper);
}
END_TEST

/* The robot faces +y, and its laser is at (-0.5, 1). The beams run from its left to its right. */
START_TEST(beams_begin_at_the_laser_and_go_round_as_told)
{
    foresim_mapper_config config = small_map();
    config.laser_x = 1;
    config.laser_y = 0.5;
    rover r = rover_in((sketch){0}, config);
    tell(&r, (foresim_senses){sizeof(foresim_senses), 3, .yaw = PI / 2, .angle_min = PI / 2,
                              .angle_increment = -PI / 2, .range_max = 8,
                              .ranges = (float[]){1, 2, 3}});
    ck_assert_float_eq(occupancy_at(r.mapper, -1.5, 1), 1);
    ck_assert_float_eq(occupancy_at(r.mapper, -0.5, 3), 1);
    ck_assert_float_eq(occupancy_at(r.mapper, 2.5, 1), 1);
    ck_assert_float_eq(occupancy_at(r.mapper, 2, 1), 0);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_long_range_met_nothing_and_an_invalid_one_says_nothing)
{
    static const float ranges[] = {INFINITY, 1e30F, 3, NAN, 0, -1, -INFINITY};
    rover r = rover_in((sketch){0}, small_map());
    foresim_senses senses = sense(&r);
    senses.range_max = 3;
    for (size_t i = 0; i < r.beams; i++)
        r.ranges[i] = i < r.beams / 2 ? 2 : ranges[_i];
    tell(&r, senses);
    ck_assert_float_eq(occupancy_at(r.mapper, r.x, r.y - 2), 1);
    ck_assert_float_eq(occupancy_at(r.mapper, r.x, r.y + 0.5), ranges[_i] > 0 ? 0 : -1);
    ck_assert_float_eq(occupancy_at(r.mapper, r.x, r.y + 2.8), ranges[_i] > 0 ? 0 : -1);
    ck_assert_float_eq(occupancy_at(r.mapper, r.x, r.y + 3.3), -1);
    ck_assert(!has_wall_near(r.mapper, r.x, r.y + 3));
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_search_survives_a_laser_that_drops_a_third_of_its_beams)
{
    static const float faults[] = {NAN, 0, -1};
    rover r = rover_in(two_rooms(), small_map());
    OK(foresim_mapper_search(r.mapper, MUG));
    for (int frame = 0; frame < 1000 && !has_ended(r.advice.state); frame++) {
        const foresim_senses senses = sense(&r);
        for (size_t i = 0; i < r.beams; i++)
            r.ranges[i] = below(3) ? r.ranges[i] : faults[below(3)];
        tell(&r, senses);
        follow_advice(&r);
    }
    ck_assert_uint_eq(r.advice.state, FORESIM_MAPPER_FOUND);
    ck_assert_double_gt(r.least_clearance, 0.14);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_person_who_walks_off_is_cleared_from_the_map)
{
    rover r = rover_in(walled(7), small_map());
    add_wall(&r.world, 3, 1.3, 3, 1.7);
    look_around(&r);
    ck_assert_float_eq(occupancy_at(r.mapper, 3, 1.5), 1);
    ck_assert_float_eq(occupancy_at(r.mapper, 4, 1.5), -1);
    const layer before = layer_of(r.mapper, FORESIM_LAYER_OCCUPANCY);
    r.world.wall_count--;
    tell(&r, sense(&r));
    ck_assert_float_eq(occupancy_at(r.mapper, 3, 1.5), 1); /* One scan may be wrong. */
    look_around(&r);
    ck_assert(!has_wall_near(r.mapper, 3, 1.4) && !has_wall_near(r.mapper, 3, 1.6));
    ck_assert_float_eq(occupancy_at(r.mapper, 4, 1.5), 0);
    const layer after = layer_of(r.mapper, FORESIM_LAYER_OCCUPANCY);
    for (int x = 0; x < 56; x++) /* Beams that only graze a wall must not wear it away. */
        EXPECT(value_at(&after, x / 8.0, 0) >= value_at(&before, x / 8.0, 0));

    add_thing(&r.world, "Mug", 3.9, 1.5, 0.1);
    expect_to_find(&r, "Mug");
    ck_assert_double_lt(fabs(r.y - 1.5), 0.2);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

/* A shoe lies in the way, below the laser, and stops the robot dead. */
START_TEST(a_robot_that_pushes_in_vain_takes_another_way)
{
    const double shoe[2] = {2, 1.35 + 0.05 * _i};
    sketch s = walled(7);
    add_thing(&s, "Mug", 3.9, 1.5, 0.1);
    rover r = rover_in(s, small_map());
    OK(foresim_mapper_search(r.mapper, MUG));
    int bumps = 0;
    for (int frame = 0; frame < 4000 && !has_ended(tell(&r, sense(&r))); frame++) {
        const double before[2] = {r.x, r.y};
        follow_advice(&r);
        if (hypot(r.x - shoe[0], r.y - shoe[1]) < r.config.radius) {
            r.x = before[0];
            r.y = before[1];
            bumps++;
        }
    }
    ck_assert_int_gt(bumps, 0);
    ck_assert_uint_eq(r.advice.state, FORESIM_MAPPER_FOUND);
    ck_assert_double_le(hypot(r.x - 3.9, r.y - 1.5), 1);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

/* The laser and the camera see through a pane, which stops the robot dead. */
static uint32_t search_with_glass(rover *r, const double pane[4])
{
    OK(foresim_mapper_search(r->mapper, MUG));
    for (int frame = 0; frame < 12000 && !has_ended(tell(r, sense(r))); frame++) {
        const double before[2] = {r->x, r->y};
        follow_advice(r);
        if (distance_to_wall(pane, r->x, r->y) < r->config.radius - r->margin) {
            r->x = before[0];
            r->y = before[1];
        }
    }
    return r->advice.state;
}

START_TEST(a_robot_feels_its_way_round_glass)
{
    sketch s = walled(7);
    add_thing(&s, "Mug", 5, 1.5, 0.1);
    rover r = rover_in(s, small_map());
    r.stride = 0.1;
    const double pane[4] = {2.5 + 0.03 * _i, 0, 2.5 + 0.2 * _i, 4};
    ck_assert_uint_eq(search_with_glass(&r, pane), FORESIM_MAPPER_FOUND);
    ck_assert_double_le(hypot(r.x - 5, r.y - 1.5), 1);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_glass_door_ends_one_search_and_is_tried_again_in_the_next)
{
    rover r = rover_in(two_rooms(), small_map());
    r.stride = 0.1;
    r.y += 0.33 * _i;
    ck_assert_uint_eq(search_with_glass(&r, (double[4]){4, 5, 4, 6}), FORESIM_MAPPER_EXHAUSTED);
    expect_to_find(&r, "Mug");
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_search_survives_a_long_pause)
{
    rover r = rover_in(two_rooms(), small_map());
    OK(foresim_mapper_search(r.mapper, MUG));
    for (int frame = 0; frame < 20 + 10 * _i; frame++) {
        tell(&r, sense(&r));
        follow_advice(&r);
    }
    const foresim_senses still = sense(&r);
    for (int frame = 0; frame < 1000; frame++)
        EXPECT(!has_ended(tell(&r, still)));
    ck_assert_uint_eq(go_on(&r), FORESIM_MAPPER_FOUND);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

static foresim_senses without_image(foresim_senses senses)
{
    senses.has_image = senses.detection_count = 0;
    return senses;
}

START_TEST(without_an_image_nothing_is_inspected)
{
    rover r = rover_in(two_rooms(), small_map());
    tell(&r, without_image(sense(&r)));
    layer inspected = layer_of(r.mapper, FORESIM_LAYER_INSPECTED);
    ck_assert_float_eq(occupancy_at(r.mapper, 2, 1.5), 0);
    ck_assert_float_eq(value_at(&inspected, 2, 1.5), 0);
    tell(&r, sense(&r));
    inspected = layer_of(r.mapper, FORESIM_LAYER_INSPECTED);
    ck_assert_float_eq(value_at(&inspected, 2, 1.5), 1);
    ck_assert_float_eq(value_at(&inspected, 1, 2.5), 0);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_detector_that_is_slower_than_the_laser_serves)
{
    rover r = rover_in(two_rooms(), small_map());
    OK(foresim_mapper_search(r.mapper, MUG));
    for (int frame = 0; frame < 2000 && !has_ended(r.advice.state); frame++) {
        tell(&r, frame % 5 ? without_image(sense(&r)) : sense(&r));
        follow_advice(&r);
    }
    ck_assert_uint_eq(r.advice.state, FORESIM_MAPPER_FOUND);
    ck_assert_double_le(hypot(r.x - 6, r.y - 0.8), 1);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(bearings_alone_lead_to_a_target)
{
    static const double spots[][2] = {{6, 0.8}, {6.8, 3}, {2, 4.5}, {5.5, 4}};
    sketch s = two_rooms();
    add_thing(&s, "Bed", spots[_i][0], spots[_i][1], 0.1);
    rover r = rover_in(s, small_map());
    r.lacks_distances = true;
    expect_to_find(&r, "Bed");
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(objects_of_one_class_are_told_apart)
{
    sketch s = walled(7);
    for (int i = 0; i < 5; i++)
        add_thing(&s, "Mug", 3.5 + 2.5 * cos(1.25 * i), 3.5 + 2.5 * sin(1.25 * i), 0.1);
    add_thing(&s, "Mug", 4.5, 2.5, 0.1);
    foresim_mapper_config config = small_map();
    config.view = 2 * PI;
    rover r = rover_in(s, config);
    r.x = r.y = 3.5;
    look_around(&r);
    ck_assert_uint_eq(extent_of(r.mapper).object_count, 6);
    for (size_t i = 0; i < s.object_count; i++)
        ck_assert_double_lt(distance_to_object(r.mapper, MUG, s.boxes[i][0], s.boxes[i][2]), 0.01);
    expect_to_find(&r, "Mug");
    ck_assert_double_lt(r.travelled, 1);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_flood_of_detections_does_not_push_out_a_confirmed_object)
{
    enum {
        FLOOD = 6000
    };
    rover r = rover_in(two_rooms(), small_map());
    drive_straight_to(&r, 2, 1.5);
    foresim_senses senses = sense(&r);
    int32_t *classes = scratch(FLOOD, sizeof *classes);
    float(*rows)[3] = scratch(FLOOD, sizeof *rows);
    for (size_t i = 0; i < FLOOD; i++) {
        classes[i] = BED;
        memcpy(rows[i], (float[3]){0.01F, (float)(PI * noise()), (float)(30 + 25 * noise())},
               sizeof rows[i]);
    }
    senses.detection_count = FLOOD;
    senses.classes = classes;
    senses.detections = (const float *)rows;
    tell(&r, senses);
    ck_assert_uint_eq(extent_of(r.mapper).object_count, 1);
    expect_to_find(&r, "Sofa");
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_false_report_from_one_pose_ends_no_search_however_often_it_comes)
{
    rover r = rover_in(two_rooms(), small_map());
    OK(foresim_mapper_search(r.mapper, MUG));
    for (int i = 0; i < (_i ? 50 : 1); i++) {
        foresim_senses senses = sense(&r);
        report(&r, &senses, MUG, 0.8, 0.1, 0.6);
        ck_assert_uint_ne(tell(&r, senses), FORESIM_MAPPER_FOUND);
    }
    ck_assert_uint_eq(extent_of(r.mapper).object_count, 0);
    ck_assert_uint_eq(go_on(&r), FORESIM_MAPPER_FOUND);
    ck_assert_double_le(hypot(r.x - 6, r.y - 0.8), 1);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_laser_serves, 0, COUNT(lasers));
    tcase_add_test(tests, beams_begin_at_the_laser_and_go_round_as_told);
    tcase_add_loop_test(tests, a_long_range_met_nothing_and_an_invalid_one_says_nothing, 0, 7);
    tcase_add_test(tests, a_search_survives_a_laser_that_drops_a_third_of_its_beams);
    tcase_add_test(tests, a_person_who_walks_off_is_cleared_from_the_map);
    tcase_add_loop_test(tests, a_robot_that_pushes_in_vain_takes_another_way, 0, 7);
    tcase_add_loop_test(tests, a_robot_feels_its_way_round_glass, 0, 6);
    tcase_add_loop_test(tests, a_glass_door_ends_one_search_and_is_tried_again_in_the_next, 0, 4);
    tcase_add_loop_test(tests, a_search_survives_a_long_pause, 0, 6);
    tcase_add_test(tests, without_an_image_nothing_is_inspected);
    tcase_add_test(tests, a_detector_that_is_slower_than_the_laser_serves);
    tcase_add_loop_test(tests, bearings_alone_lead_to_a_target, 0, 4);
    tcase_add_test(tests, objects_of_one_class_are_told_apart);
    tcase_add_test(tests, a_flood_of_detections_does_not_push_out_a_confirmed_object);
    tcase_add_loop_test(tests, a_false_report_from_one_pose_ends_no_search_however_often_it_comes,
                        0, 2);
}
