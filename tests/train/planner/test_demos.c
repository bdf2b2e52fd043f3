/* Checking logs against their map, and cutting them into trips. */
#include "depot.h"
#include "geometry/polyline.h"

#define REFUSED(call, words) FAILS(call, FORESIM_ERROR_ARGUMENT, words)

typedef struct line {
    size_t count;
    fs_point *points;
} line;

static line trip_of(const foresim_demos *demos, size_t index)
{
    line l = {0};
    OK(foresim_demos_trip(demos, index, NULL, 0, &l.count));
    l.points = scratch(l.count, sizeof *l.points);
    OK(foresim_demos_trip(demos, index, (double *)l.points, 2 * l.count, &l.count));
    return l;
}

/* The log must give just these straight trips, each as (x, y) and then (x, y). */
static void expect_trips(const drive_log *log, const double *ends, size_t count)
{
    foresim_demos *demos = depot_demos(context, log);
    ck_assert_uint_eq(foresim_demos_count(demos), count);
    for (size_t i = 0; i < count; i++) {
        const line found = trip_of(demos, i);
        const fs_point meant[2] = {fs_point_at(ends + 4 * i), fs_point_at(ends + 4 * i + 2)};
        ck_assert_double_lt(fs_distance(found.points[0], meant[0]), 0.4);
        ck_assert_double_lt(fs_distance(found.points[found.count - 1], meant[1]), 0.4);
        ck_assert_double_lt(fs_mean_distance(found.points, found.count, meant, 2), 0.05);
        ck_assert_double_lt(fs_polyline_length(found.points, found.count),
                            fs_distance(meant[0], meant[1]) + 0.4);
    }
    foresim_demos_destroy(demos);
}

#define CUTS_INTO(log, ...)                                                                        \
    expect_trips(log, (double[]){__VA_ARGS__}, COUNT(((double[]){__VA_ARGS__})) / 4)

/* From (1, 4) to (6, 4). */
static drive_log *half_a_crossing(void)
{
    drive_log *log = new_log(0.1, 0.02);
    begin_run(log, 1, 4);
    drive_to(log, 6, 4);
    return log;
}

static void stand(drive_log *log, double x, double y, size_t poses)
{
    for (size_t i = 0; i < poses; i++)
        log_pose(log, x, y);
}

START_TEST(a_stop_ends_a_trip_and_a_pause_does_not)
{
    drive_log *log = half_a_crossing();
    stand(log, 6, 4, _i ? 600 : 10);
    drive_to(log, 11, 4);
    if (_i)
        CUTS_INTO(log, 1, 4, 6, 4, 6, 4, 11, 4);
    else
        CUTS_INTO(log, 1, 4, 11, 4);
}
END_TEST

START_TEST(a_gap_in_time_ends_a_trip)
{
    drive_log *log = half_a_crossing();
    log_pose(log, 6.5, 4);
    log->times[log->count - 1] += 60;
    drive_to(log, 11, 4);
    CUTS_INTO(log, 1, 4, 6, 4, 6.5, 4, 11, 4);
}
END_TEST

START_TEST(a_jump_ends_a_trip)
{
    drive_log *log = half_a_crossing();
    log_pose(log, 7, 1);
    drive_to(log, 11, 1);
    CUTS_INTO(log, 1, 4, 6, 4, 7, 1, 11, 1);
}
END_TEST

START_TEST(a_wild_pose_is_left_out)
{
    drive_log *log = half_a_crossing();
    log_pose(log, (double[]){6, -50, 1e300}[_i], (double[]){9, 4, -1e300}[_i]);
    log_pose(log, 6.1, 4);
    drive_to(log, 11, 4);
    CUTS_INTO(log, 1, 4, 11, 4);
}
END_TEST

START_TEST(turning_back_ends_a_trip_and_a_short_reversal_does_not)
{
    drive_log *log = half_a_crossing();
    drive_to(log, 5.6, 4);
    drive_to(log, 11, 4);
    drive_to(log, 2, 4);
    CUTS_INTO(log, 1, 4, 11, 4, 11, 4, 2, 4);
}
END_TEST

START_TEST(runs_are_never_joined_and_may_be_empty)
{
    drive_log *log = half_a_crossing();
    log->runs++;
    begin_run(log, 6.1, 4);
    log->times[log->count - 1] = 0; /* Each run has its own clock. */
    begin_run(log, 6.2, 4);
    drive_to(log, 11, 4);
    CUTS_INTO(log, 1, 4, 6, 4, 6.2, 4, 11, 4);
}
END_TEST

START_TEST(the_rate_of_logging_changes_little)
{
    const fs_point corners[] = {{1.2, 7}, {2, 1.2}, {10, 1.2}, {11, 6}};
    drive_log *log = new_log((double[]){0.005, 0.05, 0.3, 1}[_i], 0.02);
    begin_run(log, corners[0].x, corners[0].y);
    for (size_t i = 1; i < COUNT(corners); i++)
        drive_to(log, corners[i].x, corners[i].y);
    foresim_demos *demos = depot_demos(context, log);
    ck_assert_uint_eq(foresim_demos_count(demos), 1);
    const line found = trip_of(demos, 0);
    ck_assert_double_lt(fs_mean_distance(found.points, found.count, corners, COUNT(corners)), 0.03);
    EXPECT_NEAR(fs_polyline_length(found.points, found.count),
                fs_polyline_length(corners, COUNT(corners)), 0.03);
    foresim_demos_destroy(demos);
}
END_TEST

START_TEST(a_trip_is_cut_where_it_leaves_the_map_and_goes_on_however_long)
{
    enum {
        LENGTH = 6000
    };
    foresim_plan *plan = plan_of(shortest_planner(), plan_config(LENGTH, 3), NULL);
    drive_log *log = new_log(1, 0);
    begin_run(log, -10, 1);
    drive_to(log, LENGTH + 10, 1);
    foresim_demos *demos = NULL;
    OK(create_demos(plan, log, &demos));
    double length = 0;
    for (size_t i = 0; i < foresim_demos_count(demos); i++) {
        const line found = trip_of(demos, i);
        ck_assert(found.points[0].x >= 0 && found.points[found.count - 1].x <= LENGTH - 1);
        length += fs_polyline_length(found.points, found.count);
    }
    ck_assert_double_eq_tol(length, LENGTH, 5);
    foresim_demos_destroy(demos);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_path_of_cells_keeps_its_corners)
{
    foresim_plan *plan = plan_of(shortest_planner(), plan_config(5, 3), NULL);
    const double path[] = {0, 0, 1, 0, 1, 1, 2, 2, 3, 2, 3, 1, 4, 0};
    foresim_demos *demos = NULL;
    OK(foresim_demos_create(plan, path, COUNT(path), NULL, 0, (size_t[]){COUNT(path) / 2}, 1,
                            &demos));
    const line found = trip_of(demos, 0);
    ck_assert(2 * found.count == COUNT(path) && same_bits(found.points, path, sizeof path));
    foresim_demos_destroy(demos);
    foresim_plan_destroy(plan);
}
END_TEST

/* x' = xx x + xy y + x0, and y' = yx x + yy y + y0. */
static const struct {
    double xx, xy, x0, yx, yy, y0;
    const char *cause;
} mistakes[] = {
    {1, 0, 0, 0, -1, 12, "y is mirrored"},
    {-1, 0, 32, 0, 1, 0, "x is mirrored"},
    {1, 0, 0, 0, -1, 0, "y has the wrong sign"},
    {-1, 0, 0, 0, 1, 0, "x has the wrong sign"},
    {0, 1, 0, 1, 0, 0, "x and y are swapped"},
    {1, 0, -10, 0, 1, -1, "from the map's corner"},
    {1 / 0.3048, 0, 0, 0, 1 / 0.3048, 0, "in feet"},
    {100, 0, 0, 0, 100, 0, "in centimetres"},
    {1000, 0, 0, 0, 1000, 0, "in millimetres"},
    {2, 0, -20, 0, 2, -2, "count cells"},
    {1, 0, 2, 0, 1, -1.5, "shifted by about (2, -1.5)"},
    {1, 0, 5e5, 0, 1, 4e6, "expected x and y in metres"},
};

/* On a map that is all wall but for the log's own track, so that only one cause can fit. */
START_TEST(poses_that_do_not_fit_the_map_are_refused_with_the_cause)
{
    foresim_plan_config config = depot_config(0.5);
    config.origin_x = 10;
    config.origin_y = 1;
    drive_log *log = new_log(0.05, 0.2);
    begin_run(log, 11.25, 2.25);
    drive_to(log, 17.25, 2.25);
    drive_to(log, 17.25, 8.25);
    drive_to(log, 20.25, 8.25);
    uint8_t cells[20][24];
    memset(cells, 1, sizeof cells);
    for (size_t i = 0; i < log->count; i++)
        cells[(int)(2 * log->poses[i][1]) - 2][(int)(2 * log->poses[i][0]) - 20] = 0;
    foresim_plan *plan = plan_of(shortest_planner(), config, NULL);
    OK(foresim_plan_set_map(plan, NULL, (uint8_t *)cells, sizeof cells));

    for (size_t i = 0; i < log->count; i++) {
        const fs_point p = fs_point_at(log->poses[i]);
        log->poses[i][0] = mistakes[_i].xx * p.x + mistakes[_i].xy * p.y + mistakes[_i].x0;
        log->poses[i][1] = mistakes[_i].yx * p.x + mistakes[_i].yy * p.y + mistakes[_i].y0;
    }
    foresim_demos *demos = NULL;
    REFUSED(create_demos(plan, log, &demos), mistakes[_i].cause);
    ck_assert_ptr_null(demos);
    foresim_plan_destroy(plan);
}
END_TEST

/* A map often shows a charging dock as a wall. */
START_TEST(hours_at_a_dock_in_a_wall_are_no_sign_of_another_frame)
{
    drive_log *log = new_log(0.1, 0.02);
    begin_run(log, 0.3, 4);
    stand(log, 0.3, 4, 5000);
    drive_to(log, 11, 4);
    CUTS_INTO(log, 0.3, 4, 11, 4);
}
END_TEST

START_TEST(logs_that_mix_movers_or_never_move_are_refused)
{
    foresim_planner *planner = shortest_planner();
    foresim_plan *plan = depot_plan(planner, depot_config(0.1), DEPOT_AS_LOGGED);
    foresim_demos *demos = NULL;
    drive_log *log = new_log(0.1, 0.02);
    begin_run(log, 1, 4);
    stand(log, 1, 4, 200);
    REFUSED(create_demos(plan, log, &demos), "nothing to learn");

    log = new_log(0.1, 0.02);
    begin_run(log, 1, 4);
    for (int i = 0; i < 100; i++) {
        log_pose(log, 11 - 0.1 * i, 1);
        log_pose(log, 1 + 0.1 * i, 4);
    }
    REFUSED(create_demos(plan, log, &demos), "several movers");
    foresim_plan_destroy(plan);
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(arrays_that_do_not_agree_are_refused)
{
    foresim_plan *plan = plan_of(shortest_planner(), plan_config(30, 3), NULL);
    const double poses[] = {0, 1, 10, 1, 20, 1, 29, 1};
    const size_t all = 4;
    foresim_demos *demos = NULL;
    REFUSED(foresim_demos_create(NULL, poses, 8, NULL, 0, &all, 1, &demos), "plan");
    REFUSED(foresim_demos_create(plan, NULL, 8, NULL, 0, &all, 1, &demos), "poses");
    REFUSED(foresim_demos_create(plan, poses, 8, NULL, 0, NULL, 1, &demos), "run_sizes");
    REFUSED(foresim_demos_create(plan, poses, 8, NULL, 0, &all, 1, NULL), "demos");
    REFUSED(foresim_demos_create(plan, poses, 0, NULL, 0, &all, 0, &demos), "empty");
    REFUSED(foresim_demos_create(plan, poses, 6, NULL, 0, &all, 1, &demos), "expected 8");
    REFUSED(foresim_demos_create(plan, poses, 8, NULL, 0, (size_t[]){SIZE_MAX, 5}, 2, &demos),
            "poses");
    REFUSED(foresim_demos_create(plan, poses, 8, poses, 3, &all, 1, &demos), "times");
    REFUSED(foresim_demos_create(plan, poses, 8, NULL, 4, &all, 1, &demos), "times");
    const double times[] = {5, 6, 0, 1};
    REFUSED(foresim_demos_create(plan, poses, 8, times, 4, &all, 1, &demos), "times[2]");

    OK(foresim_demos_create(plan, poses, 8, NULL, 0, &all, 1, &demos));
    double points[2];
    size_t count;
    REFUSED(foresim_demos_trip(demos, 1, NULL, 0, &count), "index");
    ck_assert_int_lt(foresim_demos_trip(demos, 0, points, 2, &count), 0);
    ck_assert_uint_eq(foresim_demos_count(NULL), 0);
    foresim_demos_destroy(demos);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_route_is_measured_against_its_trip)
{
    foresim_plan_config config = depot_config(0.1);
    foresim_plan *plan = plan_of(shortest_planner(), config, NULL);
    drive_log *log = new_log(0.05, 0);
    begin_run(log, 2, 2);
    drive_to(log, 6, 5);
    drive_to(log, 10, 2);
    foresim_demos *demos = NULL;
    OK(create_demos(plan, log, &demos));
    double distance = -1;
    OK(foresim_demos_measure(demos, 0, plan, &distance));
    EXPECT_NEAR(distance, (1.5 + 1.2) / 2, 0.02); /* From the trip to its chord, and back. */

    const size_t area = (size_t)config.width * config.height;
    OK(foresim_plan_set_map(plan, NULL, memset(scratch(area, 1), 1, area), area));
    distance = -1;
    ck_assert_int_eq(foresim_demos_measure(demos, 0, plan, &distance), FORESIM_NO_ROUTE);
    ck_assert(distance == -1);
    foresim_demos_destroy(demos);
    foresim_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_stop_ends_a_trip_and_a_pause_does_not, 0, 2);
    tcase_add_test(tests, a_gap_in_time_ends_a_trip);
    tcase_add_test(tests, a_jump_ends_a_trip);
    tcase_add_loop_test(tests, a_wild_pose_is_left_out, 0, 3);
    tcase_add_test(tests, turning_back_ends_a_trip_and_a_short_reversal_does_not);
    tcase_add_test(tests, runs_are_never_joined_and_may_be_empty);
    tcase_add_loop_test(tests, the_rate_of_logging_changes_little, 0, 4);
    tcase_add_test(tests, a_trip_is_cut_where_it_leaves_the_map_and_goes_on_however_long);
    tcase_add_test(tests, a_path_of_cells_keeps_its_corners);
    tcase_add_loop_test(tests, poses_that_do_not_fit_the_map_are_refused_with_the_cause, 0,
                        COUNT(mistakes));
    tcase_add_test(tests, hours_at_a_dock_in_a_wall_are_no_sign_of_another_frame);
    tcase_add_test(tests, logs_that_mix_movers_or_never_move_are_refused);
    tcase_add_test(tests, arrays_that_do_not_agree_are_refused);
    tcase_add_test(tests, a_route_is_measured_against_its_trip);
}
