/* Maps, starts and goals that never rest starve nothing. Work is counted in a budget's units. */
#include "sites.h"

enum {
    SIDE = 200,
    AREA = SIDE * SIDE,
    SLICE = 100
};

static void fill(foresim_plan *plan, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                 uint8_t code)
{
    const size_t area = (size_t)width * height;
    EXPECT(foresim_plan_set_map(plan, (uint32_t[]){x, y, width, height},
                                memset(scratch(area, 1), code, area), area) == FORESIM_OK);
}

/* A wall across the middle, with a gap at its right end. */
static foresim_plan *divided_plan(uint32_t cost_planes)
{
    foresim_plan_config config = plan_config(SIDE, SIDE);
    config.cost_planes = cost_planes;
    foresim_plan *plan = plan_of(shortest_planner(), config, NULL);
    fill(plan, 0, SIDE / 2, SIDE - 20, 1, 1);
    trip(plan, 0, 0, 0, 0);
    return plan;
}

static intmax_t work_of_trip(foresim_plan *plan, xy from, xy to)
{
    trip(plan, 0, 0, 0, 0);
    OK(foresim_plan_set_trip(plan, from.x, from.y, to.x, to.y));
    int work = SLICE;
    while (foresim_plan_solve(plan, SLICE) == FORESIM_IN_PROGRESS)
        work += SLICE;
    return work;
}

START_TEST(paths_are_smoothed_and_priced_while_changes_wait)
{
    foresim_plan *plan = divided_plan(0);
    for (uint32_t frame = 0; frame < 40; frame++) {
        const route r = one_call(plan, (xy){5, 5}, (xy){5, 190}, FORESIM_ROUTE_CELLS);
        fill(plan, frame, 199, 1, 1, 1);
        double costs[2];
        size_t count;
        OK(foresim_plan_path_cost(plan, r.points, 2 * r.count, costs, &(double){0}));
        OK(foresim_plan_smooth(plan, r.points, 2 * r.count, &count));
        OK(foresim_plan_path_cost(plan, r.points, 2 * count, costs + 1, &(double){0}));
        ck_assert(count < 8 && costs[1] < costs[0]);
    }
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_wall_that_waits_still_bars_a_path)
{
    foresim_plan *plan = divided_plan(0);
    fill(plan, 11, 10, 1, 1, 1);
    double barred[][4] = {{10, 10, 11, 11}, {5, 10, 20, 10}, {10, 10, 11, 10}};
    for (size_t i = 0; i < COUNT(barred); i++) {
        ck_assert_int_eq(foresim_plan_path_cost(plan, barred[i], 4, &(double){0}, &(double){0}),
                         FORESIM_NO_ROUTE);
        ck_assert_int_eq(foresim_plan_smooth(plan, barred[i], 4, &(size_t){0}), FORESIM_NO_ROUTE);
    }
    double round_it[] = {10, 10, 10, 11, 11, 11, 12, 11, 12, 10};
    size_t count;
    OK(foresim_plan_smooth(plan, round_it, COUNT(round_it), &count));
    ck_assert_uint_gt(count, 2);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_trip_whose_start_moves_each_tick_ends)
{
    foresim_plan *plan = divided_plan(0);
    const xy goal = {5, 190};
    const intmax_t still = work_of_trip(plan, (xy){40, 40}, goal);
    trip(plan, 0, 0, 0, 0);
    xy at = {40, 40};
    int work = 0;
    do {
        at = (xy){40 + work / 500 % 30, 40 - work / 500 % 7};
        OK(foresim_plan_set_trip(plan, at.x, at.y, goal.x, goal.y));
        work += 500;
        ck_assert_int_lt(work, 2 * still);
    } while (foresim_plan_solve(plan, 500) == FORESIM_IN_PROGRESS);
    const route found = route_from(plan, at.x, at.y);
    trip(plan, 0, 0, 0, 0);
    const route fresh = trip(plan, at.x, at.y, goal.x, goal.y);
    ck_assert(found.status == FORESIM_OK && found.count == fresh.count);
    ck_assert(same_bits(found.points, fresh.points, found.count * sizeof(xy)));
    foresim_plan_destroy(plan);
}
END_TEST

static double age_of_field(const foresim_plan *plan, int tick, float *values)
{
    if (foresim_plan_values(plan, values, AREA) < 0)
        return tick;
    const float *row = values + (size_t)190 * SIDE;
    for (int x = 0; x < SIDE; x++)
        if (row[x] == 0)
            return tick - x;
    return HUGE_VAL;
}

/* The target moves a cell each tick, and a field takes about ten. */
START_TEST(a_field_keeps_up_with_a_target_that_moves_each_tick)
{
    foresim_plan *plan = divided_plan(0);
    OK(foresim_plan_set_goals(plan, (double[]){0, 190}, 2));
    OK(foresim_plan_solve(plan, 0));
    float *values = scratch(AREA, sizeof *values);
    for (int tick = 1; tick < SIDE; tick++) {
        OK(foresim_plan_set_goals(plan, (double[]){tick, 190}, 2));
        if (_i)
            fill(plan, (uint32_t)tick, 3, 1, 1, 1);
        EXPECT(foresim_plan_solve(plan, AREA / 10) == FORESIM_IN_PROGRESS);
        ck_assert_double_lt(age_of_field(plan, tick, values), 35);
    }
    OK(foresim_plan_solve(plan, 0));
    ck_assert_double_eq(age_of_field(plan, SIDE - 1, values), 0);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(one_far_cheap_cell_adds_no_work_and_a_near_one_little)
{
    foresim_plan *plan = divided_plan(_i ? 8 : 1);
    const xy from = {10, 10};
    const xy to = {120, 40};
    const intmax_t usual = work_of_trip(plan, from, to);
    const float cheap[8] = {0.01F, 0.01F, 0.01F, 0.01F, 0.01F, 0.01F, 0.01F, 0.01F};
    OK(foresim_plan_set_costs(plan, (uint32_t[]){190, 190, 1, 1}, cheap, _i ? 8 : 1));
    ck_assert_int_eq(work_of_trip(plan, from, to), usual);
    OK(foresim_plan_set_costs(plan, (uint32_t[]){60, 9, 1, 1}, cheap, _i ? 8 : 1));
    ck_assert_int_lt(work_of_trip(plan, from, to), (_i ? 5 : 2) * usual);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_trip_among_a_few_cheap_cells_takes_the_fields_route)
{
    for (int i = 0; i < 31 * _i; i++)
        noise();
    foresim_plan *plan = divided_plan(1);
    for (size_t i = 1 + below(6); i > 0; i--)
        OK(foresim_plan_set_costs(
            plan, (uint32_t[]){40 + (uint32_t)below(40), 10 + (uint32_t)below(30), 1, 1},
            (float[]){0.01F}, 1));
    for (int round = 0; round < 10; round++) {
        const xy from = {(double)below(30), (double)below(50)};
        const xy to = {100 + (double)below(99), (double)below(50)};
        const route found = trip(plan, from.x, from.y, to.x, to.y);
        OK(foresim_plan_set_goals(plan, (double[]){to.x, to.y}, 2));
        OK(foresim_plan_solve(plan, 0));
        const route field = route_from(plan, from.x, from.y);
        EXPECT(found.count == field.count &&
               same_bits(found.points, field.points, found.count * sizeof(xy)));
    }
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_goal_that_is_blocked_or_cut_off_takes_little_more_work)
{
    foresim_plan *plan = divided_plan(0);
    fill(plan, 60, 30, 21, 21, 1);
    fill(plan, 70, 40, 1, 1, 0);
    const xy from = {10, 10};
    const intmax_t usual = work_of_trip(plan, from, (xy){59, 40});
    for (int cut_off = 0; cut_off < 2; cut_off++) {
        ck_assert_int_le(work_of_trip(plan, from, (xy){69 + cut_off, 40}), 2 * usual);
        ck_assert_int_eq(route_from(plan, from.x, from.y).status,
                         cut_off ? FORESIM_NO_ROUTE : FORESIM_GOAL_BLOCKED);
    }
    foresim_plan_destroy(plan);
}
END_TEST

/* The body is too wide for a closet, and for the aisles of a store that fills half of the map. */
START_TEST(a_start_with_no_way_out_is_given_up_where_it_stands)
{
    foresim_plan_config config = plan_config(SIDE, SIDE);
    config.radius = 3;
    foresim_plan *plan = plan_of(shortest_planner(), config, NULL);
    for (uint32_t y = SIDE / 2; y < SIDE; y += 4)
        fill(plan, 0, y, SIDE, 1, 1);
    fill(plan, 60, 30, 7, 7, 1);
    fill(plan, 61, 31, 5, 5, 0);
    OK(trip(plan, 20, 20, 20, 21).status);
    ck_assert_int_le(work_of_trip(plan, (xy){63, 33}, (xy){20, 20}), 3 * (int64_t)SLICE);
    ck_assert_int_eq(route_from(plan, 63, 33).status, FORESIM_START_BLOCKED);
    foresim_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, paths_are_smoothed_and_priced_while_changes_wait);
    tcase_add_test(tests, a_wall_that_waits_still_bars_a_path);
    tcase_add_test(tests, a_trip_whose_start_moves_each_tick_ends);
    tcase_add_loop_test(tests, a_field_keeps_up_with_a_target_that_moves_each_tick, 0, 2);
    tcase_add_loop_test(tests, one_far_cheap_cell_adds_no_work_and_a_near_one_little, 0, 2);
    tcase_add_loop_test(tests, a_trip_among_a_few_cheap_cells_takes_the_fields_route, 0, seeds(12));
    tcase_add_test(tests, a_goal_that_is_blocked_or_cut_off_takes_little_more_work);
    tcase_add_test(tests, a_start_with_no_way_out_is_given_up_where_it_stands);
}
