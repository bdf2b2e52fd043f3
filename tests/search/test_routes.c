/* What a host is promised about a cost planner's routes. */
#include "plans.h"

#include <math.h>

static const char rooms[] = "###########"
                            "#.....#...#"
                            "#.....#...#"
                            "#.........#"
                            "#.....#...#"
                            "#.....#####"
                            "#.....#.#.#"
                            "###########";

static bool ends_at(route r, double x, double y)
{
    return r.count > 0 &&
           fabs(r.points[2 * r.count - 2] - x) + fabs(r.points[2 * r.count - 1] - y) < 1e-9;
}

START_TEST(each_way_to_fail_has_its_status)
{
    foresim_plan *plan = plan_of(shortest_planner(), plan_config(11, 8), rooms);
    ck_assert_int_eq(trip(plan, -0.6, 1, 2, 2).status, FORESIM_START_OUTSIDE);
    ck_assert_int_eq(trip(plan, 1, 1, 10.5, 2).status, FORESIM_GOAL_OUTSIDE);
    ck_assert_int_eq(trip(plan, 1e300, 1, 2, 2).status, FORESIM_START_OUTSIDE);
    ck_assert_int_eq(trip(plan, 0, 0, 2, 2).status, FORESIM_START_BLOCKED);
    ck_assert_uint_eq(trip(plan, 2, 2, 2, 2).count, 1);

    route r = trip(plan, 1, 1, 6, 1);
    ck_assert(r.status == FORESIM_GOAL_BLOCKED && ends_at(r, 5, 1));
    r = trip(plan, 1, 1, 9, 6);
    ck_assert(r.status == FORESIM_NO_ROUTE && ends_at(r, 9, 4));

    ck_assert_int_eq(trip(plan, 1, 1, 3, 1).status, FORESIM_OK);
    ck_assert_uint_eq(route_from(plan, 2, 1).count, 2);
    FAILS(foresim_plan_path(plan, 9, 4, NULL, 0, &r.count), FORESIM_ERROR_STATE, "for a trip");

    OK(foresim_plan_set_goals(plan, (double[]){-3, 0, 0, 0, 9, 1}, 6));
    OK(foresim_plan_solve(plan, 0));
    ck_assert(ends_at(route_from(plan, 1, 6), 9, 1));
    r = route_from(plan, 7, 6);
    ck_assert(r.status == FORESIM_NO_ROUTE && r.count == 0);
    foresim_plan_destroy(plan);

    plan = plan_of(shortest_planner(), plan_config(2, 1), "##");
    ck_assert_int_eq(trip(plan, 0, 0, 1, 0).status, FORESIM_START_BLOCKED);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_start_too_near_a_wall_escapes_but_passes_no_narrow_door)
{
    foresim_plan_config config = plan_config(11, 8);
    config.radius = 1;
    foresim_plan *plan = plan_of(shortest_planner(), config, rooms);
    route r = trip(plan, 1, 1, 4, 5);
    ck_assert(r.status == FORESIM_OK && r.points[2] == 2 && r.points[3] == 2);
    r = trip(plan, 5, 2, 8, 2);
    ck_assert(r.status == FORESIM_NO_ROUTE && ends_at(r, 4, 2));
    ck_assert_int_eq(trip(plan, 3, 3, 1, 1).status, FORESIM_GOAL_BLOCKED);
    ck_assert_int_eq(trip(plan, 7, 6, 3, 3).status, FORESIM_START_BLOCKED);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_body_shut_in_a_closet_does_not_escape_through_its_narrow_door)
{
    foresim_plan_config config = plan_config(13, 7);
    config.radius = 2.6;
    foresim_plan *plan = plan_of(shortest_planner(), config,
                                 ".....#......."
                                 ".....#......."
                                 ".....#......."
                                 "............."
                                 ".....#......."
                                 ".....#......."
                                 ".....#.......");
    ck_assert_int_eq(trip(plan, 2, 3, 9, 3).status, FORESIM_START_BLOCKED);
    ck_assert_int_eq(trip(plan, 6, 1, 9, 3).status, FORESIM_OK);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(positions_follow_the_frame)
{
    foresim_plan_config config = plan_config(9, 1);
    config.resolution = 0.05;
    config.origin_x = 10;
    config.origin_y = -2;
    config.origin_yaw = acos(0);
    config.radius = 0.175;    /* An exact fit for the fifth cell. */
    config.enter_unknown = 1; /* So that the body may overhang the map. */
    foresim_plan *plan = plan_of(shortest_planner(), config, "#........");
    route r = trip(plan, 9.975, -1.575, 9.96, -1.76);
    ck_assert(r.status == FORESIM_OK && r.count == 5 && ends_at(r, 9.975, -1.775));
    double cost;
    double length;
    OK(foresim_plan_path_cost(plan, r.points, 10, &cost, &length));
    EXPECT_NEAR(length, 0.2, 1e-12);
    EXPECT_NEAR(cost, 0.2, 1e-12);
    ck_assert_int_eq(trip(plan, 9.975, -1.575, 9.975, -1.825).status, FORESIM_GOAL_BLOCKED);

    int32_t cells[4];
    double centre[2];
    OK(foresim_plan_to_cells(plan, (double[]){9.96, -1.76, 10.01, -1.76}, cells, 4));
    ck_assert(same_bits(cells, (int32_t[]){4, 0, -1, -1}, sizeof cells));
    OK(foresim_plan_to_positions(plan, cells, centre, 2));
    EXPECT_NEAR(centre[1], -1.775, 1e-12);
    foresim_plan_destroy(plan);
}
END_TEST

static float value_through(foresim_plan_config config, uint8_t middle)
{
    foresim_plan *plan = plan_of(shortest_planner(), config, NULL);
    float values[3];
    OK(foresim_plan_set_map(plan, (uint32_t[]){1, 0, 1, 1}, &middle, 1));
    OK(foresim_plan_set_goals(plan, (double[]){2, 0}, 2));
    OK(foresim_plan_solve(plan, 0));
    OK(foresim_plan_values(plan, values, 3));
    foresim_plan_destroy(plan);
    return values[0];
}

START_TEST(encodings_mean_what_ros_means)
{
    foresim_plan_config config = plan_config(3, 1);
    ck_assert(isinf(value_through(config, 1)));
    config.encoding = FORESIM_MAP_OCCUPANCY;
    EXPECT_NEAR(value_through(config, 50), -3, 1e-6);
    ck_assert(isfinite(value_through(config, 64)) && isinf(value_through(config, 65)));
    config.occupied_from = 100;
    ck_assert(isfinite(value_through(config, 99)));
    ck_assert(isinf(value_through(config, 100)) && isinf(value_through(config, (uint8_t)-1)));
    config.enter_unknown = 1;
    EXPECT_NEAR(value_through(config, (uint8_t)-1), -4, 1e-6);
    ck_assert_float_lt(value_through(config, (uint8_t)-1), value_through(config, 99));
    config.encoding = FORESIM_MAP_COSTMAP;
    EXPECT_NEAR(value_through(config, 252), -4, 1e-6);
    ck_assert(isinf(value_through(config, 253)) && isinf(value_through(config, 254)));
    ck_assert_float_eq(value_through(config, 255), value_through(config, 252));
}
END_TEST

START_TEST(a_crowd_arrives_without_touching_a_wall)
{
    enum {
        AGENTS = 200
    };
    foresim_plan *plan = plan_of(cost_planner(8, 8, 4, 0, 1), plan_config(11, 8), rooms);
    OK(foresim_plan_set_goals(plan, (double[]){9, 1, 9, 4}, 4));
    OK(foresim_plan_solve(plan, 0));
    double positions[2 * AGENTS];
    double directions[2 * AGENTS];
    float values[AGENTS];
    for (size_t i = 0; i < COUNT(positions); i++)
        positions[i] = 3 + 2.49 * noise();
    for (int frame = 0; frame < 400; frame++) {
        OK(foresim_plan_sample(plan, positions, COUNT(positions), directions, COUNT(directions),
                               values, AGENTS));
        for (size_t i = 0; i < COUNT(positions); i++) {
            EXPECT(isfinite(values[i / 2]) &&
                   (frame < 399 || (values[i / 2] == 0 && directions[i] == 0)));
            positions[i] += 0.2 * directions[i];
        }
    }
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(an_old_route_is_withheld_once_a_wall_cuts_it)
{
    foresim_plan *plan = plan_of(shortest_planner(), plan_config(11, 8), rooms);
    const route before = trip(plan, 1, 3, 9, 3);
    OK(foresim_plan_set_map(plan, (uint32_t[]){6, 3, 1, 1}, (uint8_t[]){1}, 1));
    ck_assert_int_eq(route_from(plan, 1, 3).status, FORESIM_IN_PROGRESS);
    ck_assert_int_eq(route_from(plan, 7, 3).status, FORESIM_OK);
    double direction[2];
    float value;
    ck_assert_int_eq(foresim_plan_sample(plan, (double[]){5, 3}, 2, direction, 2, &value, 1),
                     FORESIM_IN_PROGRESS);
    ck_assert(direction[0] == 0 && direction[1] == 0);

    double cost;
    double length;
    ck_assert_int_eq(foresim_plan_path_cost(plan, before.points, 18, &cost, &length),
                     FORESIM_NO_ROUTE);
    OK(foresim_plan_solve(plan, 0));
    ck_assert_int_eq(foresim_plan_path_cost(plan, before.points, 18, &cost, &length),
                     FORESIM_NO_ROUTE);
    ck_assert(isinf(cost) && length == 8);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(the_edge_of_the_map_is_unknown_ground)
{
    foresim_plan_config config = plan_config(9, 7);
    config.radius = 1.2;
    config.enter_unknown = (uint32_t)_i;
    foresim_plan *plan = plan_of(shortest_planner(), config, NULL);
    OK(foresim_plan_set_map(plan, (uint32_t[]){4, 0, 1, 5}, (uint8_t[]){1, 1, 1, 1, 1}, 5));
    ck_assert_int_eq(trip(plan, 1, 1, 7, 1).status, _i ? FORESIM_OK : FORESIM_NO_ROUTE);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(an_answer_for_earlier_goals_says_so)
{
    foresim_plan *plan = plan_of(shortest_planner(), plan_config(200, 200), NULL);
    ck_assert_int_eq(trip(plan, 1, 1, 190, 1).status, FORESIM_OK);
    OK(foresim_plan_set_trip(plan, 5, 1, 190, 1));
    ck_assert_int_eq(route_from(plan, 5, 1).status, FORESIM_OK); /* The goal is the same. */
    ck_assert_int_eq(route_from(plan, 5, 50).status, FORESIM_IN_PROGRESS);

    OK(_i ? foresim_plan_set_goals(plan, (double[]){1, 190}, 2)
          : foresim_plan_set_trip(plan, 1, 1, 1, 190));
    ck_assert_int_eq(foresim_plan_solve(plan, 10), FORESIM_IN_PROGRESS);
    for (int y = 1; y < 100; y += 50) {
        const route r = route_from(plan, 1, y);
        ck_assert(r.status == FORESIM_IN_PROGRESS && r.count == 0);
    }
    double way[2];
    ck_assert_int_eq(foresim_plan_sample(plan, (double[]){1, 1}, 2, way, 2, NULL, 0),
                     FORESIM_IN_PROGRESS);
    OK(foresim_plan_solve(plan, 0));
    ck_assert(ends_at(route_from(plan, 1, 1), 1, 190));
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_unit_under_a_building_or_off_its_trip_is_told)
{
    foresim_plan *plan = plan_of(shortest_planner(), plan_config(30, 30), NULL);
    uint8_t building[9 * 9];
    memset(building, 1, sizeof building);
    trip(plan, 1, 1, 28, 1);
    double way[2];
    float value;
    OK(foresim_plan_sample(plan, (double[]){9, 2}, 2, way, 2, &value, 1));
    ck_assert(way[0] > 0 && way[1] < 0 && isfinite(value));
    ck_assert_int_eq(foresim_plan_sample(plan, (double[]){9, 3}, 2, way, 2, &value, 1),
                     FORESIM_NO_ROUTE);
    ck_assert(way[0] == 0 && way[1] == 0 && isinf(value));
    ck_assert_int_eq(foresim_plan_sample(plan, (double[]){-9, 3}, 2, way, 2, NULL, 0),
                     FORESIM_START_OUTSIDE);

    OK(foresim_plan_set_goals(plan, (double[]){28, 1}, 2));
    OK(foresim_plan_set_map(plan, (uint32_t[]){10, 10, 9, 9}, building, sizeof building));
    OK(foresim_plan_solve(plan, 0));
    double at[2] = {13, 14};
    ck_assert_int_eq(foresim_plan_sample(plan, at, 2, way, 2, NULL, 0), FORESIM_START_BLOCKED);
    ck_assert(way[0] == -1 && way[1] == 0);
    for (int step = 0; step < 200; step++) {
        EXPECT(foresim_plan_sample(plan, at, 2, way, 2, &value, 1) >= 0);
        at[0] += 0.3 * way[0];
        at[1] += 0.3 * way[1];
    }
    ck_assert(value == 0);
    foresim_plan_destroy(plan);
}
END_TEST

static int slices_to_solve(foresim_plan *plan)
{
    int slices = 1;
    while (foresim_plan_solve(plan, 500) == FORESIM_IN_PROGRESS)
        slices++;
    return slices;
}

START_TEST(small_changes_and_short_trips_take_little_work)
{
    foresim_plan *plan =
        plan_of(cost_planner(8, _i ? 8 : 0, 6, 0, 0.1F), plan_config(400, 400), NULL);
    OK(foresim_plan_set_goals(plan, (double[]){20, 20}, 2));
    slices_to_solve(plan);
    OK(foresim_plan_set_goals(plan, (double[]){10, 10}, 2));
    const int whole = slices_to_solve(plan);
    ck_assert_int_gt(whole, 400 * 400 / 600);

    for (uint32_t round = 0; round < 3; round++) {
        OK(foresim_plan_set_map(plan, (uint32_t[]){300, 150 + 50 * round, 2, 2},
                                (uint8_t[]){1, 1, 1, 1}, 4));
        ck_assert_int_lt(slices_to_solve(plan), whole / (round ? 12 : 6));
    }
    ck_assert_int_eq(slices_to_solve(plan), 1);
    for (int round = 0; round < 3; round++) {
        OK(foresim_plan_set_trip(plan, 100, 100, 130, 110 + round));
        ck_assert_int_lt(slices_to_solve(plan), round < 2 ? whole / 5 : whole / 30);
    }
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_trip_over_nearly_equal_costs_takes_no_more_than_two_fields)
{
    const uint32_t side = 512;
    const size_t area = (size_t)side * side;
    foresim_plan_config config = plan_config(side, side);
    config.cost_planes = 1;
    foresim_plan *plan = plan_of(shortest_planner(), config, NULL);
    float *factors = scratch(area, sizeof *factors);
    for (size_t i = 0; i < area; i++)
        factors[i] = (float)(1 + 5e-5 * noise());
    OK(foresim_plan_set_costs(plan, NULL, factors, area));
    const route first = trip(plan, 0, 0, 511, 256);

    OK(foresim_plan_set_goals(plan, (double[]){511, 256}, 2));
    const int whole = slices_to_solve(plan);
    const route expected = route_from(plan, 0, 0);
    ck_assert(first.count == expected.count &&
              same_bits(first.points, expected.points, 2 * first.count * sizeof(double)));
    OK(foresim_plan_set_trip(plan, 0, 0, 511, 256));
    ck_assert_int_le(slices_to_solve(plan), (intmax_t)2 * whole);
    foresim_plan_destroy(plan);
}
END_TEST

/* In fine steps, with a wall's square counted as closed. */
static bool line_is_clear(const uint8_t *cells, int width, const double *ends)
{
    for (int i = 0; i <= 2000; i++)
        for (int corner = 0; corner < 4; corner++) {
            const double x = ends[0] + (ends[2] - ends[0]) * i / 2000 + (corner & 1 ? 1e-9 : -1e-9);
            const double y = ends[1] + (ends[3] - ends[1]) * i / 2000 + (corner & 2 ? 1e-9 : -1e-9);
            if (cells[lround(y) * width + lround(x)])
                return false;
        }
    return true;
}

START_TEST(smoothing_touches_no_wall)
{
    enum {
        SIDE = 40
    };
    uint8_t cells[SIDE * SIDE];
    for (size_t i = 0; i < sizeof cells; i++)
        cells[i] = below(12) == 0;
    const double off_centre = _i < 2 ? 0 : 0.45;
    foresim_plan *plan =
        plan_of(cost_planner(_i % 2 ? 4 : 8, 0, 0, 0, 0), plan_config(SIDE, SIDE), NULL);
    OK(foresim_plan_set_map(plan, NULL, cells, sizeof cells));
    size_t before = 0;
    size_t after = 0;
    for (int round = 0; round < 60; round++) {
        route r = trip(plan, (double)below(SIDE), (double)below(SIDE), (double)below(SIDE),
                       (double)below(SIDE));
        if (r.status != FORESIM_OK)
            continue;
        for (size_t axis = 0; axis < 2 && r.count > 1; axis++) {
            r.points[axis] += off_centre * noise();
            r.points[2 * r.count - 2 + axis] += off_centre * noise();
        }
        const double end[2] = {r.points[2 * r.count - 2], r.points[2 * r.count - 1]};
        before += r.count;
        OK(foresim_plan_smooth(plan, r.points, 2 * r.count, &r.count));
        after += r.count;
        EXPECT(ends_at(r, end[0], end[1]));
        for (size_t i = 0; i + 1 < r.count; i++)
            EXPECT(line_is_clear(cells, SIDE, r.points + 2 * i));
    }
    ck_assert_uint_lt(3 * after, before);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(smoothing_keeps_to_a_cheap_lane)
{
    foresim_plan_config config = plan_config(20, 20);
    config.cost_planes = 1;
    foresim_plan *plan = plan_of(shortest_planner(), config, NULL);
    float factors[19 * 19];
    for (size_t i = 0; i < COUNT(factors); i++)
        factors[i] = 3;
    route r = trip(plan, 0, 19, 19, 0);
    OK(foresim_plan_smooth(plan, r.points, 2 * r.count, &r.count));
    ck_assert_uint_eq(r.count, 2);

    OK(foresim_plan_set_costs(plan, (uint32_t[]){1, 1, 19, 19}, factors, COUNT(factors)));
    r = trip(plan, 0, 19, 19, 0);
    OK(foresim_plan_smooth(plan, r.points, 2 * r.count, &r.count));
    ck_assert_uint_le(r.count, 4);
    ck_assert(r.points[2] + r.points[3] <= 1); /* It still goes by the corner. */
    double cost;
    double length;
    OK(foresim_plan_path_cost(plan, r.points, 2 * r.count, &cost, &length));
    ck_assert(cost == length);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(wild_weights_still_give_a_legal_route)
{
    foresim_plan *plan =
        plan_of(cost_planner(8, 16, 8, 0, _i ? 1e38F : 30), plan_config(11, 8), rooms);
    const route r = trip(plan, 1, 6, 9, 1);
    ck_assert(r.status == FORESIM_OK && ends_at(r, 9, 1));
    for (size_t i = 0; i < r.count; i++)
        EXPECT(rooms[(int)r.points[2 * i + 1] * 11 + (int)r.points[2 * i]] == '.');
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(bad_input_is_explained_and_changes_nothing)
{
    foresim_planner *planner = shortest_planner();
    foresim_plan *plan;
    foresim_plan_config config = plan_config(65536, 65536);
    FAILS(foresim_plan_create(planner, &config, &plan), FORESIM_ERROR_ARGUMENT,
          "width times height");
    config = plan_config(3, 2);
    config.origin_x = NAN;
    FAILS(foresim_plan_create(planner, &config, &plan), FORESIM_ERROR_ARGUMENT, "origin_x");
    config.origin_x = 1;
    FAILS(foresim_plan_create(planner, &config, &plan), FORESIM_ERROR_ARGUMENT, "resolution is 0");
    config = plan_config(3, 2);
    config.radius = 161;
    FAILS(foresim_plan_create(planner, &config, &plan), FORESIM_ERROR_ARGUMENT, "radius is 161");
    config.radius = 0;
    config.cost_planes = 4;
    FAILS(foresim_plan_create(planner, &config, &plan), FORESIM_ERROR_ARGUMENT, "0, 1 or 8");
    config.cost_planes = 1;
    config.encoding = FORESIM_MAP_OCCUPANCY;
    plan = plan_of(planner, config, NULL);

    size_t count;
    FAILS(foresim_plan_solve(plan, 0), FORESIM_ERROR_STATE, "no goal");
    FAILS(foresim_plan_path(plan, 0, 0, NULL, 0, &count), FORESIM_ERROR_STATE, "not solved");
    FAILS(foresim_plan_set_map(plan, NULL, (int8_t[]){0, 100, 0, 0, 100, -2}, 6),
          FORESIM_ERROR_ARGUMENT, "cells[5] is -2");
    FAILS(foresim_plan_set_map(plan, (uint32_t[]){UINT32_MAX, 0, 2, 1}, (int8_t[2]){0}, 2),
          FORESIM_ERROR_ARGUMENT, "does not fit the 3x2 map");
    FAILS(foresim_plan_set_costs(plan, NULL, (float[]){9, 9, 9, 9, 9, 0}, 6),
          FORESIM_ERROR_ARGUMENT, "factors[5] is 0");
    FAILS(foresim_plan_set_allowed_moves(plan, NULL, (uint8_t[6]){0}, 6), FORESIM_ERROR_STATE,
          "one_way");
    FAILS(foresim_plan_set_features(plan, NULL, (float[6]){0}, 6), FORESIM_ERROR_STATE,
          "no channels");
    FAILS(foresim_plan_set_goals(plan, (double[]){0, NAN}, 2), FORESIM_ERROR_ARGUMENT,
          "goals[1] is NaN");
    const route r = trip(plan, 0, 0, 2, 0);
    double cost;
    double length;
    OK(foresim_plan_path_cost(plan, r.points, 2 * r.count, &cost, &length));
    ck_assert(cost == 2);
    FAILS(foresim_plan_path(plan, 0, 0, r.points, 5, &count), FORESIM_ERROR_ARGUMENT,
          "6 is needed");
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_plan_with_a_model_takes_at_most_64_bytes_a_cell)
{
    foresim_planner *planner = cost_planner(8, 16, 24, 0, 0);
    foresim_plan_config config = plan_config(512, 512);
    config.radius = 6;
    const size_t before = heap.bytes;
    foresim_plan *plan = plan_of(planner, config, NULL);
    ck_assert_uint_gt(heap.bytes - before, (size_t)32 * 512 * 512);
    ck_assert_uint_le(heap.bytes - before, (size_t)64 * 512 * 512);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_frame_loop_may_repeat_its_goal_and_ask_from_the_first_frame)
{
    foresim_planner *planner = shortest_planner();
    const foresim_plan_config config = plan_config(64, 64);
    foresim_plan *plan;
    OK(foresim_plan_create(planner, &config, &plan));
    const double goals[2][2] = {{60, 5}, {5, 60}};
    double way[2] = {1, 1};
    for (size_t turn = 0; turn < 2; turn++) {
        int frames = 0;
        do {
            OK(foresim_plan_set_goals(plan, goals[turn], 2));
            ck_assert_int_eq(foresim_plan_goal_status(plan), FORESIM_IN_PROGRESS);
            const foresim_status expected = foresim_plan_solve(plan, 500);
            const bool waits = expected != FORESIM_OK && turn == 0;
            ck_assert_int_eq(foresim_plan_sample(plan, (double[]){5, 5}, 2, way, 2, NULL, 0),
                             expected);
            ck_assert_int_eq(route_from(plan, 5, 5).status, expected);
            ck_assert(way[0] + way[1] == !waits && ++frames < 100);
        } while (foresim_plan_goal_status(plan) != FORESIM_OK);
        ck_assert(frames > 2 && way[turn] == 1);
    }
    OK(foresim_plan_set_goals(plan, (double[]){640, 480}, 2));
    OK(foresim_plan_solve(plan, 0));
    ck_assert_int_eq(foresim_plan_goal_status(plan), FORESIM_GOAL_OUTSIDE);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(planner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_frame_loop_may_repeat_its_goal_and_ask_from_the_first_frame);
    tcase_add_test(tests, each_way_to_fail_has_its_status);
    tcase_add_test(tests, a_start_too_near_a_wall_escapes_but_passes_no_narrow_door);
    tcase_add_loop_test(tests, the_edge_of_the_map_is_unknown_ground, 0, 2);
    tcase_add_loop_test(tests, an_answer_for_earlier_goals_says_so, 0, 2);
    tcase_add_test(tests, a_unit_under_a_building_or_off_its_trip_is_told);
    tcase_add_test(tests, a_body_shut_in_a_closet_does_not_escape_through_its_narrow_door);
    tcase_add_test(tests, positions_follow_the_frame);
    tcase_add_test(tests, encodings_mean_what_ros_means);
    tcase_add_test(tests, a_crowd_arrives_without_touching_a_wall);
    tcase_add_test(tests, an_old_route_is_withheld_once_a_wall_cuts_it);
    tcase_add_loop_test(tests, small_changes_and_short_trips_take_little_work, 0, 2);
    tcase_add_test(tests, a_trip_over_nearly_equal_costs_takes_no_more_than_two_fields);
    tcase_add_loop_test(tests, smoothing_touches_no_wall, 0, 4);
    tcase_add_test(tests, smoothing_keeps_to_a_cheap_lane);
    tcase_add_loop_test(tests, wild_weights_still_give_a_legal_route, 0, 2);
    tcase_add_test(tests, bad_input_is_explained_and_changes_nothing);
    tcase_add_test(tests, a_plan_with_a_model_takes_at_most_64_bytes_a_cell);
}
