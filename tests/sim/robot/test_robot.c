/* The robot's body and odometry, how a search ends, and what its calls refuse. */
#include "robots.h"

static foresim_robot *robot_in_bare_room(double side, float drift)
{
    sketch s = walled(side);
    add_thing(&s, "Mug", 1, 1, 0.1);
    return robot_with(room_from(&s), 8, 0, drift);
}

static void expect_odometry(const foresim_robot *robot, double x, double y, double degrees)
{
    const foresim_senses senses = senses_of(robot);
    EXPECT_NEAR(senses.x, x, 1e-6);
    EXPECT_NEAR(senses.y, y, 1e-6);
    EXPECT_NEAR(senses.yaw, degrees * DEGREES, 1e-6);
}

START_TEST(it_turns_first_and_never_passes_the_advised_position)
{
    foresim_robot *robot = robot_in_bare_room(6, 0);
    OK(try_start(robot, 0, 3, 3, 90 * DEGREES));
    expect_odometry(robot, 0, 0, 0);
    const double frames[][3] = {{0, 0, 30},   {0, 0, 60},   {0, 0.25, 90},
                                {0, 0.4, 90}, {0, 0.4, 60}, {0, 0.4, 45}};
    for (size_t i = 0; i < COUNT(frames); i++) {
        ck_assert_uint_eq(head_for(robot, 0, 0.4, 45 * DEGREES), FORESIM_RUNNING);
        expect_odometry(robot, frames[i][0], frames[i][1], frames[i][2]);
    }

    double poses[7][3];
    foresim_robot_result result;
    FAILS(foresim_robot_get_result(robot, poses[0], 20, &result, sizeof result),
          FORESIM_ERROR_ARGUMENT, "poses");
    OK(foresim_robot_get_result(robot, (double *)poses, 21, &result, sizeof result));
    ck_assert_uint_eq(result.frames, 6);
    ck_assert_uint_eq(result.collisions, 0);
    EXPECT_NEAR(result.travelled, 0.4, 1e-9);
    EXPECT_NEAR(result.turned, 135 * DEGREES, 1e-9);
    /* The left of +z is -x. */
    EXPECT_NEAR(poses[0][0], 3, 0);
    EXPECT_NEAR(poses[6][0], 2.6, 1e-9);
    EXPECT_NEAR(poses[6][1], 3, 1e-9);
    EXPECT_NEAR(poses[6][2], 135 * DEGREES, 1e-9);
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(it_stops_at_contact_and_can_drive_away)
{
    foresim_robot *robot = robot_in_bare_room(6, 0);
    OK(try_start(robot, 0, 5.5, 3, 0));
    for (int i = 0; i < 3; i++)
        head_for(robot, 5, 0, 0);
    expect_odometry(robot, 0.5 - 0.01 - RADIUS, 0, 0);
    ck_assert_uint_eq(robot->result.collisions, 2);
    for (int i = 0; i < 5; i++) /* It turns a little more than 90 degrees, so it moves in two. */
        head_for(robot, 0.31 - 1e-5, 5, 0);
    expect_odometry(robot, 0.31 - 1e-6, 0.5, 90.0001);
    ck_assert_uint_eq(robot->result.collisions, 2);
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(it_never_gets_inside_its_radius_of_anything)
{
    sketch s = walled(4);
    add_wall(&s, 1, 1, 2.2, 1.7);
    add_box(&s, "Table", (double[6]){2.5, 0.4, 2.9, 0.9, 0.8, 0.5});
    foresim_robot *robot =
        robot_with(_i ? generated_house((uint64_t)_i) : room_from(&s), 8, 0, 0.02F);
    OK(fs_robot_begin_tour(robot, 0, 1));
    double least = HUGE_VAL;
    for (int frame = 0; frame < 1500 && wander(robot) == FORESIM_RUNNING; frame++) {
        const fs_xy place = true_pose(robot).place;
        least = fmin(least, clearance_at(room_of(robot), place.x, place.y));
        const fs_xy before = robot->poses[frame].place;
        EXPECT(hypot(place.x - before.x, place.y - before.y) < 0.25 + 1e-12);
    }
    ck_assert_double_ge(least, RADIUS);
    ck_assert_double_lt(least, RADIUS + 1e-6);
    ck_assert_double_gt(robot->result.travelled, 20);
    foresim_robot_destroy(robot);
}
END_TEST

/* A ring of floor with ragged edges. Its only wall, if any, is a stub, and a box stands on its rim.
 */
static foresim_room *scanned_room(uint32_t wall_count)
{
    int32_t cells[400][2];
    CONFIG(room_contents, contents);
    for (int32_t i = -10; i < 10; i++)
        for (int32_t j = -10; j < 10; j++)
            if (hypot(i, j) > 2.5 && hypot(i, j) < 7.5 + noise() / 2)
                memcpy(cells[contents.cell_count++], (int32_t[2]){i, j}, sizeof cells[0]);
    contents.cells = (const int32_t *)cells;
    contents.wall_count = wall_count;
    contents.walls = (double[4]){-1, 2, 1, 2};
    contents.object_count = 2;
    contents.object_types = (const char *[]){"Chest", "Rug"};
    contents.object_boxes = (double[12]){2.2, 0.3, 0, 0.4, 0.6, 1, -1.2, 0.01, 0, 0.8, 0.02, 0.8};
    contents.object_flags = (uint32_t[]){FORESIM_OBJECT_SOLID, FORESIM_OBJECT_SOLID};
    foresim_room *room = NULL;
    OK(foresim_room_create(context, &contents, &room));
    return room;
}

static double distance_to_cells(const foresim_room_contents *room, double x, double z)
{
    double least = HUGE_VAL;
    for (size_t i = 0; i < room->cell_count; i++) {
        const double distance =
            fmax(fabs(x - room->cells[2 * i] / 4.0), fabs(z - room->cells[2 * i + 1] / 4.0));
        least = distance < least ? distance : least; /* With fmin, GCC 12 for ARM crashes. */
    }
    return least;
}

START_TEST(in_a_room_of_cells_alone_it_keeps_to_the_floor)
{
    foresim_robot *robot = robot_with(scanned_room((uint32_t)_i), 24, 0, 0);
    OK(fs_robot_begin_tour(robot, 0, 0));
    const foresim_room_contents *room = room_of(robot);
    for (size_t i = 0; i < room->cell_count; i++)
        EXPECT(fs_obstacles_admit(robot->plans[0]->obstacles,
                                  (fs_xy){room->cells[2 * i] / 4.0, room->cells[2 * i + 1] / 4.0},
                                  RADIUS));
    for (int frame = 0; frame < 400; frame++) {
        wander(robot);
        const fs_robot_pose pose = true_pose(robot);
        EXPECT(distance_to_cells(room, pose.place.x, pose.place.y) < 0.2);
        const size_t beam = below(24);
        const fs_xy end =
            fs_xy_along(pose.place, fs_xy_facing(pose.yaw - PI + (double)beam * PI / 12),
                        (double)senses_of(robot).ranges[beam]);
        EXPECT(distance_to_cells(room, end.x, end.y) < 0.25);
    }
    ck_assert_uint_gt(robot->result.collisions, 20);
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(walls_that_enclose_a_room_need_no_fence)
{
    /* The floor ends at a long chest, 6 m before the far wall. */
    sketch s = walled(9);
    s.side = 3;
    s.walls[1][3] = s.walls[2][1] = s.walls[2][3] = s.walls[3][1] = 3;
    add_box(&s, "Chest", (double[6]){6, 0.4, 1.5, 5.9, 0.8, 2.9});
    foresim_robot *robot = faultless_robot(&s);
    ck_assert_uint_eq(robot->plans[0]->obstacles.count, 5);
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(odometry_drifts_by_the_share_that_is_asked_for)
{
    foresim_robot *robot = robot_in_bare_room(3, 0.02F);
    enum {
        RUNS = 1000
    };
    double squares[4] = {0};
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        put(robot, 1.5, 1.5, 2, seed);
        head_for(robot, 1, 0, 0);
        const foresim_senses moved = senses_of(robot);
        head_for(robot, moved.x, moved.y, moved.yaw + 0.5);
        EXPECT_NEAR(robot->result.travelled, 0.25, 1e-12);
        EXPECT_NEAR(true_pose(robot).yaw, 2.5, 1e-12);
        const double errors[4] = {moved.x / 0.25 - 1, moved.y / 0.25, moved.yaw / 0.25,
                                  (senses_of(robot).yaw - moved.yaw) / 0.5 - 1};
        for (size_t i = 0; i < 4; i++) {
            EXPECT(fabs(errors[i]) <= 0.06);
            squares[i] += errors[i] * errors[i] / RUNS;
        }
    }
    /* The sum of two uniform errors, of up to 0.02 and 0.04. */
    for (size_t i = 0; i < 4; i++)
        EXPECT_NEAR(sqrt(squares[i]), 0.02 * sqrt(5.0 / 3), 0.002);
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(success_is_stopping_with_a_target_in_sight_and_within_reach)
{
    static const struct {
        double x, z, degrees;
        uint32_t state, outcome;
    } cases[] = {
        {1.96, 3, 0, FORESIM_MAPPER_FOUND, FORESIM_SUCCESS},
        {1.94, 3, 0, FORESIM_MAPPER_FOUND, FORESIM_FAILURE},
        {2.2, 3, 47, FORESIM_MAPPER_FOUND, FORESIM_SUCCESS},
        {2.2, 3, 51, FORESIM_MAPPER_FOUND, FORESIM_FAILURE},
        {2.2, 3, 0, FORESIM_MAPPER_EXHAUSTED, FORESIM_FAILURE},
        {3.5, 3, 180, FORESIM_MAPPER_FOUND, FORESIM_FAILURE}, /* Behind the wall. */
        {1, 1.5, -90, FORESIM_MAPPER_FOUND, FORESIM_FAILURE}, /* At the vase. */
    };
    sketch s = walled(6);
    add_wall(&s, 3.05, 2, 3.05, 4);
    add_thing(&s, "Mug", 3, 3, 0.1);
    add_thing(&s, "Vase", 1, 1, 0.1);
    foresim_robot *robot = faultless_robot(&s);
    for (size_t i = 0; i < COUNT(cases); i++) {
        OK(try_start(robot, 0, cases[i].x, cases[i].z, cases[i].degrees * DEGREES));
        ck_assert_msg(advise(robot, cases[i].state, 0, 0, 0) == cases[i].outcome, "case %zu", i);
        ck_assert_double_eq(robot->result.spl, cases[i].outcome == FORESIM_SUCCESS);
    }

    OK(try_start(robot, 0, 1.45, 3, 0));
    for (int i = 0; i < 4; i++)
        head_for(robot, 1, 0, 0);
    ck_assert_uint_eq(advise(robot, FORESIM_MAPPER_FOUND, 0, 0, 0), FORESIM_SUCCESS);
    EXPECT_NEAR(robot->result.spl, 0.5, 1e-5);
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(a_search_times_out_by_distance_or_by_frames)
{
    foresim_robot *robot = robot_in_bare_room(3, 0);
    OK(fs_robot_begin_tour(robot, 0, 0));
    ck_assert_int_eq(robot->errand.target, -1);
    while (head_for(robot, 0, 0, 0) == FORESIM_RUNNING) {
    }
    ck_assert_uint_eq(robot->result.outcome, FORESIM_TIMEOUT);
    ck_assert_uint_eq(robot->result.frames, 4000);

    put(robot, 1.5, 1, 0, 0);
    for (double course = 0.5; robot->result.outcome == FORESIM_RUNNING;) {
        head_for(robot, 1e6 * cos(course), 1e6 * sin(course), 0);
        course += 0.5;
    }
    ck_assert_uint_eq(robot->result.outcome, FORESIM_TIMEOUT);
    ck_assert_uint_eq(robot->result.frames, 800);
    const foresim_advice advice = {.struct_size = sizeof advice};
    FAILS(foresim_robot_drive(robot, &advice, &(uint32_t){0}), FORESIM_ERROR_STATE, "has ended");
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(classes_are_the_types_of_all_rooms_in_order)
{
    sketch first = walled(3);
    sketch second = walled(3);
    add_thing(&first, "Tv Stand", 1, 1, 0.1);
    add_thing(&first, "apple", 1, 2, 0.1);
    add_thing(&second, "TV_stand", 1, 1, 0.5);
    add_thing(&second, "Bowl", 1, 2, 0.1);
    foresim_room *rooms[] = {room_from(&first), room_from(&second)};
    foresim_robot *robot = NULL;
    OK(foresim_robot_create(context, NULL, rooms, 2, &robot));
    foresim_room_destroy(rooms[0]);
    foresim_room_destroy(rooms[1]);
    ck_assert_uint_eq(robot->catalogue->count, 3);
    ck_assert_str_eq(robot->catalogue->names[0], "apple");
    ck_assert_str_eq(robot->catalogue->names[1], "Bowl");
    ck_assert_str_eq(robot->catalogue->names[2], "Tv Stand");
    ck_assert_int_eq(robot->plans[1]->items[0].class_index, 2);
    EXPECT_NEAR(robot->catalogue->usual_ranges[2], (1.5 + 5) / 2, 1e-12);
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(bad_settings_are_refused)
{
    const sketch s = walled(3);
    foresim_room *rooms[] = {room_from(&s), NULL};
    foresim_robot *robot = NULL;
    const foresim_robot_config configs[] = {{sizeof configs[0], 7, 0, 0},
                                            {sizeof configs[0], 4097, 0, 0},
                                            {sizeof configs[0], 8, 2, 0},
                                            {sizeof configs[0], 8, 0, NAN},
                                            {0, 8, 0, 0}};
    const char *const blamed[] = {"beam_count", "beam_count", "noisy", "drift", "struct_size"};
    for (size_t i = 0; i < COUNT(configs); i++)
        FAILS(foresim_robot_create(context, &configs[i], rooms, 1, &robot), FORESIM_ERROR_ARGUMENT,
              blamed[i]);
    FAILS(foresim_robot_create(context, NULL, rooms, 0, &robot), FORESIM_ERROR_ARGUMENT,
          "room_count");
    FAILS(foresim_robot_create(context, NULL, rooms, 2, &robot), FORESIM_ERROR_ARGUMENT,
          "rooms[1]");
    ck_assert_ptr_null(robot);
    foresim_room_destroy(rooms[0]);
}
END_TEST

START_TEST(bad_errands_and_advice_change_nothing)
{
    foresim_robot *robot = robot_in_bare_room(4, 0);
    foresim_senses senses;
    FAILS(foresim_robot_sense(robot, &senses, sizeof senses), FORESIM_ERROR_STATE, "no search");
    FAILS(foresim_robot_sense(NULL, &senses, sizeof senses), FORESIM_ERROR_ARGUMENT, "robot");
    OK(try_start(robot, 0, 3, 3, 0));
    head_for(robot, 1, 0, 0);
    FAILS(try_start(robot, 1, 2, 2, 0), FORESIM_ERROR_ARGUMENT, "target");
    FAILS(try_start(robot, 0, 0.18, 2, 0), FORESIM_ERROR_ARGUMENT, "touching");
    FAILS(fs_robot_begin_tour(robot, 1, 0), FORESIM_ERROR_ARGUMENT, "room");
    for (size_t i = 0; i < 6; i++) {
        double values[3] = {2, 2, 0};
        values[i % 3] = i < 3 ? (double)NAN : HUGE_VAL;
        FAILS(try_start(robot, 0, values[0], values[1], values[2]), FORESIM_ERROR_ARGUMENT,
              ((const char *[]){"x", "z", "yaw"})[i % 3]);
        const foresim_advice advice = {sizeof advice, .x = values[0], .y = values[1],
                                       .yaw = values[2]};
        FAILS(foresim_robot_drive(robot, &advice, &(uint32_t){0}), FORESIM_ERROR_ARGUMENT,
              "not finite");
    }
    const foresim_advice unknown = {sizeof unknown, .state = 5};
    FAILS(foresim_robot_drive(robot, &unknown, &(uint32_t){0}), FORESIM_ERROR_ARGUMENT, "state");

    head_for(robot, 1e308, 0, 1e308);
    expect_odometry(robot, 0.5, 0, 0);
    foresim_robot_destroy(robot);
}
END_TEST

START_TEST(it_takes_memory_only_when_created)
{
    foresim_room *house = generated_house(0);
    foresim_robot *robot = NULL;
    const long live = heap.live;
    for (long spare = 1; !robot; spare++) {
        ck_assert_int_eq(heap.live, live);
        heap.fail_at = heap.allocations + spare;
        const foresim_status status =
            foresim_robot_create(context, NULL, (foresim_room *[]){house, house}, 2, &robot);
        ck_assert_int_eq(status, robot ? FORESIM_OK : FORESIM_ERROR_MEMORY);
    }
    heap.fail_at = 0;
    const long allocations = heap.allocations;
    OK(foresim_robot_reset(robot, 0));
    for (int frame = 0; frame < 20; frame++)
        wander(robot);
    ck_assert_int_eq(heap.allocations, allocations);
    foresim_robot_destroy(robot);
    foresim_room_destroy(house);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, it_turns_first_and_never_passes_the_advised_position);
    tcase_add_test(tests, it_stops_at_contact_and_can_drive_away);
    tcase_add_loop_test(tests, it_never_gets_inside_its_radius_of_anything, 0, 3);
    tcase_add_loop_test(tests, in_a_room_of_cells_alone_it_keeps_to_the_floor, 0, 2);
    tcase_add_test(tests, walls_that_enclose_a_room_need_no_fence);
    tcase_add_test(tests, odometry_drifts_by_the_share_that_is_asked_for);
    tcase_add_test(tests, success_is_stopping_with_a_target_in_sight_and_within_reach);
    tcase_add_test(tests, a_search_times_out_by_distance_or_by_frames);
    tcase_add_test(tests, classes_are_the_types_of_all_rooms_in_order);
    tcase_add_test(tests, bad_settings_are_refused);
    tcase_add_test(tests, bad_errands_and_advice_change_nothing);
    tcase_add_test(tests, it_takes_memory_only_when_created);
}
