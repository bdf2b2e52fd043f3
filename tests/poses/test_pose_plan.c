/* The pose plan handle: its frame, budgets, changing maps, failures and bad input. */
#include "yard.h"

static const double west[3] = {20, 15, 1};
static const double east[3] = {80, 15, -2};

/* A wall from the top, with a way around its end. */
static yard divided_yard(foresim_plan_config config)
{
    yard y = yard_of(config);
    build(&y, 48, 0, 4, 45, 1);
    y.config.turning_radius = 8;
    return y;
}

static bool same_route(const driven *a, const driven *b)
{
    return a->count == b->count && same_bits(a->poses, b->poses, a->count * sizeof *a->poses);
}

START_TEST(budgets_change_nothing_but_the_number_of_calls)
{
    yard y = divided_yard(plan_config(100, 80));
    make_plan(&y);
    const driven whole = drive(&y, west, east);
    check_route(&y, &whole);
    long calls[2] = {1, 1};
    for (size_t i = 0; i < 2; i++) {
        OK(foresim_pose_plan_set_trip(y.plan, west, east, 3, NULL, 0));
        ck_assert_int_eq(read_route(&y).status, FORESIM_IN_PROGRESS);
        while (foresim_pose_plan_solve(y.plan, i ? 500 : 5000) == FORESIM_IN_PROGRESS)
            calls[i]++;
        const driven sliced = read_route(&y);
        ck_assert(same_route(&sliced, &whole));
    }
    ck_assert(calls[0] > 3 && calls[1] > 7 * calls[0]);
    OK(foresim_pose_plan_solve(y.plan, 1));
    close_yard(&y);
}
END_TEST

START_TEST(a_map_that_never_rests_starves_nothing)
{
    yard y = divided_yard(plan_config(100, 80));
    make_plan(&y);
    OK(foresim_pose_plan_set_trip(y.plan, west, east, 3, NULL, 0));
    int routes = 0;
    for (int tick = 0; tick < 300; tick++) {
        build(&y, 99, 79, 1, 1, (uint8_t)(tick % 2));
        if (_i)
            OK(foresim_terrain_update(y.terrain, 0));
        routes += foresim_pose_plan_solve(y.plan, 5000) == FORESIM_OK;
        EXPECT(routes == 0 || foresim_pose_plan_path(y.plan, NULL, 0, &(size_t){0}) == FORESIM_OK);
    }
    ck_assert_int_ge(routes, 2);
    close_yard(&y);
}
END_TEST

/* The wall comes after the search, or late in it, and the terrain is or is not updated. */
START_TEST(no_route_is_given_through_a_new_wall)
{
    yard y = divided_yard(plan_config(100, 80));
    make_plan(&y);
    OK(foresim_pose_plan_set_trip(y.plan, west, east, 3, NULL, 0));
    int calls = 0;
    while (foresim_pose_plan_solve(y.plan, 1000) == FORESIM_IN_PROGRESS)
        calls++;
    if (_i % 2) {
        OK(foresim_pose_plan_set_trip(y.plan, west, east, 3, NULL, 0));
        for (int call = 0; call < calls - 3; call++)
            EXPECT(foresim_pose_plan_solve(y.plan, 1000) == FORESIM_IN_PROGRESS);
    }
    build(&y, 49, 45, 1, 15, 1);
    if (_i / 2)
        OK(foresim_terrain_update(y.terrain, 0));
    ck_assert_int_eq(read_route(&y).status, FORESIM_IN_PROGRESS);
    while (foresim_pose_plan_solve(y.plan, 1000) == FORESIM_IN_PROGRESS)
        continue;
    const driven around = read_route(&y);
    check_route(&y, &around);

    build(&y, 48, 0, 4, 60, 0);
    OK(foresim_pose_plan_solve(y.plan, 0));
    ck_assert_double_lt(read_route(&y).summary.length, 0.7 * around.summary.length);
    close_yard(&y);
}
END_TEST

START_TEST(a_failure_is_not_reported_once_its_wall_has_gone)
{
    yard y = divided_yard(plan_config(100, 80));
    build(&y, 48, 0, 4, 80, 1);
    make_plan(&y);
    OK(foresim_pose_plan_set_trip(y.plan, west, east, 3, NULL, 0));
    int calls = 0;
    while (foresim_pose_plan_solve(y.plan, 100) == FORESIM_IN_PROGRESS)
        calls++;
    OK(foresim_pose_plan_set_trip(y.plan, west, east, 3, NULL, 0));
    for (int call = 0; call < calls / 2; call++)
        EXPECT(foresim_pose_plan_solve(y.plan, 100) == FORESIM_IN_PROGRESS);
    build(&y, 48, 0, 4, 80, 0);
    while (foresim_pose_plan_solve(y.plan, 100) == FORESIM_IN_PROGRESS)
        continue;
    ck_assert_int_eq(read_route(&y).status, FORESIM_OK);
    close_yard(&y);
}
END_TEST

static void to_world(const double cell[3], double world[3])
{
    const xy at = {(cell[0] + 0.5) * 0.05, (cell[1] + 0.5) * 0.05};
    world[0] = 4e5 + at.x * cos(2.0) - at.y * sin(2.0);
    world[1] = -3 + at.x * sin(2.0) + at.y * cos(2.0);
    world[2] = remainder(cell[2] + 2, 2 * PI);
}

START_TEST(poses_are_in_the_maps_frame_and_follow_its_origin)
{
    yard plain = divided_yard(plan_config(100, 80));
    foresim_plan_config config = plan_config(100, 80);
    config.resolution = 0.05;
    config.origin_x = 4e5;
    config.origin_y = -3;
    config.origin_yaw = 2;
    yard y = divided_yard(config);
    y.config.turning_radius *= 0.05;
    y.config.margin = y.config.spacing = 0.025;
    for (size_t i = 0; i < y.body.count; i++)
        y.body.corners[i] = (xy){cart.corners[i].x * 0.05, cart.corners[i].y * 0.05};
    make_plan(&plain);
    make_plan(&y);
    double ends[2][3];
    to_world(west, ends[0]);
    to_world(east, ends[1]);
    driven d = drive(&y, ends[0], ends[1]);
    EXPECT_NEAR(d.summary.length / 0.05, drive(&plain, west, east).summary.length, 0.02);
    for (size_t i = 0; i < d.count; i++) {
        const xy at = {(d.poses[i][0] - 4e5) / 0.05, (d.poses[i][1] + 3) / 0.05};
        d.poses[i][0] = at.x * cos(2.0) + at.y * sin(2.0) - 0.5;
        d.poses[i][1] = at.y * cos(2.0) - at.x * sin(2.0) - 0.5;
        d.poses[i][2] = remainder(d.poses[i][2] - 2, 2 * PI);
    }
    d.summary.length /= 0.05;
    check_route(&plain, &d);

    OK(foresim_terrain_set_origin(y.terrain, 4e5 + 100, -3));
    ck_assert_int_eq(read_route(&y).status, FORESIM_IN_PROGRESS);
    OK(foresim_terrain_update(y.terrain, 0));
    ck_assert_int_eq(foresim_pose_plan_solve(y.plan, 0), FORESIM_START_OUTSIDE);
    close_yard(&y);
    close_yard(&plain);
}
END_TEST

START_TEST(each_failure_names_its_stop_and_its_cause)
{
    static const struct {
        double start[3], via[2], goal[3];
        foresim_status status;
        uint32_t stop;
        const char *words;
    } cases[] = {
        {{-5, 15, 0}, {20, 60}, {80, 40, 0}, FORESIM_START_OUTSIDE, 0, "start is off the map"},
        {{43, 15, 0}, {20, 60}, {80, 40, 0}, FORESIM_START_BLOCKED, 0, "wall at the start"},
        {{20, 15, 0}, {20, 1e300}, {80, 40, 0}, FORESIM_GOAL_OUTSIDE, 1, "via point is off"},
        {{20, 15, 0}, {45, 20}, {80, 40, 0}, FORESIM_GOAL_BLOCKED, 1, "whatever its heading"},
        {{20, 15, 0}, {20, 60}, {80, 80, 0}, FORESIM_GOAL_OUTSIDE, 2, "goal is off the map"},
        {{20, 15, 0}, {20, 60}, {56, 15, 0}, FORESIM_GOAL_BLOCKED, 2, "wall at the goal"},
        {{40, 15, 0}, {20, 60}, {80, 40, 0}, FORESIM_NO_ROUTE, 1, "no room for the turns"},
        {{20, 15, 0}, {20, 60}, {59, 15, 0}, FORESIM_NO_ROUTE, 2, "no room for the turns"},
    };
    yard y = divided_yard(plan_config(100, 80));
    y.config.reverses = 0;
    make_plan(&y);
    const driven d = drive_via(&y, cases[_i].start, cases[_i].goal, 3, cases[_i].via, 2);
    ck_assert_int_eq(d.status, cases[_i].status);
    ck_assert_uint_eq(d.summary.stop, cases[_i].stop);
    ck_assert_ptr_nonnull(strstr(foresim_pose_plan_explain(y.plan), cases[_i].words));
    close_yard(&y);
}
END_TEST

START_TEST(a_search_that_runs_out_of_states_says_so_and_spoils_no_other)
{
    yard y = divided_yard(plan_config(100, 80));
    build(&y, 0, 60, 30, 20, 1);
    build(&y, 0, 72, 20, 8, 0);
    build(&y, 12, 60, 8, 20, 0);
    y.config.states = 1024;
    make_plan(&y);
    const double near[3] = {80, 60, 2};
    const driven before = drive(&y, east, near);
    const driven failed = drive(&y, east, (double[]){7, 75.5, 0});
    ck_assert(failed.status == FORESIM_NO_ROUTE && failed.summary.cause == FORESIM_CAUSE_STATES);
    ck_assert_uint_eq(failed.summary.states, 1024);
    const driven after = drive(&y, east, near);
    ck_assert(before.status == FORESIM_OK && same_route(&before, &after));
    close_yard(&y);
}
END_TEST

START_TEST(a_bad_footprint_is_refused_by_its_cause)
{
    static const struct {
        size_t length;
        double points[12];
        const char *words;
    } cases[] = {
        {0, {0}, "footprint is empty"},
        {6, {1, 1, 2, 2, 1, 1}, "footprint is empty"},
        {8, {0, 0, 1, 1, 2, 2, 5, 5}, "encloses no area"},
        {8, {1, 1, -1, -1, 1, -1, -1, 1}, "crosses itself, at its sides 1 and 3"},
        {12, {0, 0, 2, 1, 2, -1, 0, 0, -2, 1, -2, -1}, "crosses itself"},
        {8, {600, 350, -600, 350, -600, -350, 600, -350}, "larger than the map"},
        {8, {42, 42, -42, 42, -42, -42, 42, -42}, "larger than the map"},
        {6, {1e300, 0, 0, 1, 0, -1}, "larger than the map"},
        {6, {1, 0, 0, (double)NAN, 0, -1}, "footprint"},
        {7, {1, 0, 0, 1, 0, -1, 0}, "footprint"},
    };
    yard y = yard_of(plan_config(100, 80));
    FAILS(foresim_pose_plan_create(y.terrain, cases[_i].points, cases[_i].length, NULL, &y.plan),
          FORESIM_ERROR_ARGUMENT, cases[_i].words);
    close_yard(&y);
}
END_TEST

START_TEST(a_closed_outline_of_the_most_corners_is_a_footprint)
{
    yard y = yard_of(plan_config(100, 80));
    double points[2 * 65];
    for (size_t corners = 65; corners >= 64; corners--) {
        for (size_t i = 0; i < 65; i++) {
            points[2 * i] = 5 * cos(2 * PI * (double)(i % corners) / (double)corners);
            points[2 * i + 1] = 5 * sin(2 * PI * (double)(i % corners) / (double)corners);
        }
        ck_assert_int_eq(foresim_pose_plan_create(y.terrain, points, 130, &y.config, &y.plan),
                         corners == 64 ? FORESIM_OK : FORESIM_ERROR_ARGUMENT);
    }
    close_yard(&y);
}
END_TEST

START_TEST(bad_calls_are_refused_and_change_nothing)
{
    yard y = divided_yard(plan_config(100, 80));
    const double *corners = &cart.corners[0].x;
    y.config.turning_radius = (double)NAN;
    FAILS(foresim_pose_plan_create(y.terrain, corners, 8, &y.config, &y.plan),
          FORESIM_ERROR_ARGUMENT, "turning_radius");
    y.config.turning_radius = 8;
    OK(foresim_pose_plan_create(y.terrain, corners, 8, &y.config, &y.plan));
    FAILS(foresim_pose_plan_solve(y.plan, 0), FORESIM_ERROR_STATE, "no trip");
    OK(foresim_pose_plan_set_trip(y.plan, west, east, 3, NULL, 0));
    FAILS(foresim_pose_plan_solve(y.plan, 0), FORESIM_ERROR_STATE, "foresim_terrain_update");
    OK(foresim_terrain_update(y.terrain, 0));
    const driven before = drive(&y, west, east);

    const double astray[3] = {20, 15, (double)NAN};
    FAILS(foresim_pose_plan_set_trip(y.plan, astray, east, 3, NULL, 0), FORESIM_ERROR_ARGUMENT,
          "the heading of start is NaN");
    FAILS(foresim_pose_plan_set_trip(y.plan, west, astray, 3, NULL, 0), FORESIM_ERROR_ARGUMENT,
          "the heading of goal is NaN");
    FAILS(foresim_pose_plan_set_trip(y.plan, west, east, 3, astray + 1, 2), FORESIM_ERROR_ARGUMENT,
          "vias");
    FAILS(foresim_pose_plan_set_trip(y.plan, west, east, 3, scratch(514, sizeof(double)), 514),
          FORESIM_ERROR_ARGUMENT, "via points is 257");
    FAILS(foresim_pose_plan_fits(y.plan, astray, 3, &(uint8_t){0}, 1), FORESIM_ERROR_ARGUMENT,
          "NaN");
    FAILS(foresim_pose_plan_path(y.plan, before.poses[0], 4 * before.count - 1, &(size_t){0}),
          FORESIM_ERROR_ARGUMENT, "poses");
    const driven after = read_route(&y);
    ck_assert(before.count > 0 && same_route(&before, &after));
    close_yard(&y);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, budgets_change_nothing_but_the_number_of_calls);
    tcase_add_loop_test(tests, a_map_that_never_rests_starves_nothing, 0, 2);
    tcase_add_loop_test(tests, no_route_is_given_through_a_new_wall, 0, 4);
    tcase_add_test(tests, a_failure_is_not_reported_once_its_wall_has_gone);
    tcase_add_test(tests, poses_are_in_the_maps_frame_and_follow_its_origin);
    tcase_add_loop_test(tests, each_failure_names_its_stop_and_its_cause, 0, 8);
    tcase_add_test(tests, a_search_that_runs_out_of_states_says_so_and_spoils_no_other);
    tcase_add_loop_test(tests, a_bad_footprint_is_refused_by_its_cause, 0, 10);
    tcase_add_test(tests, a_closed_outline_of_the_most_corners_is_a_footprint);
    tcase_add_test(tests, bad_calls_are_refused_and_change_nothing);
}
