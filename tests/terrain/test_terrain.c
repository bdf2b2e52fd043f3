/* One terrain under many plans: updated in one place, moved, and asked about its walls. */
#include "sites.h"

enum {
    SEEDS = 40,
    PLANS = 3
};

static size_t area_of(const site *s)
{
    return (size_t)s->config.width * s->config.height;
}

static foresim_terrain *terrain_on(const site *s)
{
    foresim_terrain *terrain = NULL;
    OK(foresim_terrain_create(s->planner, &s->config, &terrain));
    OK(foresim_terrain_set_map(terrain, NULL, s->cells, area_of(s)));
    OK(foresim_terrain_update(terrain, 0));
    return terrain;
}

static foresim_plan *plan_sharing(foresim_terrain *terrain)
{
    foresim_plan *plan = NULL;
    OK(foresim_plan_create_on_terrain(terrain, &plan));
    return plan;
}

static bool same_route(route a, route b)
{
    return a.status == b.status && a.count == b.count &&
           same_bits(a.points, b.points, 2 * a.count * sizeof(double));
}

/* Against a new plan with a terrain of its own. */
static void expect_field(const site *s, const foresim_plan *plan, xy goal)
{
    const size_t area = area_of(s);
    foresim_plan *fresh = plan_on(s);
    OK(foresim_plan_set_goals(fresh, (double[]){goal.x, goal.y}, 2));
    OK(foresim_plan_solve(fresh, 0));
    float *values = scratch(2 * area, sizeof *values);
    uint8_t *moves = scratch(2 * area, 1);
    for (size_t i = 0; i < 2; i++) {
        OK(foresim_plan_values(i ? fresh : plan, values + i * area, area));
        OK(foresim_plan_moves(i ? fresh : plan, moves + i * area, area));
    }
    EXPECT(same_bits(values, values + area, area * sizeof *values));
    EXPECT(same_bits(moves, moves + area, area));
    foresim_plan_destroy(fresh);
}

/* The terrain changes between the steps of each plan's solve, and is itself often half updated. */
START_TEST(plans_on_a_changing_terrain_stay_legal_and_then_catch_up)
{
    const site s = random_site(_i);
    foresim_terrain *terrain = terrain_on(&s);
    foresim_plan *plans[PLANS];
    xy goals[PLANS];
    const xy start = random_place(&s);
    const xy from = in_metres(&s, start);
    for (size_t i = 0; i < PLANS; i++) {
        plans[i] = plan_sharing(terrain);
        goals[i] = in_metres(&s, random_place(&s));
        OK(i == 0 ? foresim_plan_set_trip(plans[i], from.x, from.y, goals[i].x, goals[i].y)
                  : foresim_plan_set_goals(plans[i], (double[]){goals[i].x, goals[i].y}, 2));
    }
    float *values = scratch(area_of(&s), sizeof *values);
    const long allocations = heap.allocations;
    for (int frame = 0; frame < 150; frame++) {
        add_obstacle(&s, below(8) == 0);
        OK(foresim_terrain_set_map(terrain, NULL, s.cells, area_of(&s)));
        EXPECT(foresim_terrain_update(terrain, below(2) ? 0 : 1 + below(2000)) >= 0);
        for (size_t i = 0; i < PLANS; i++) {
            EXPECT(foresim_plan_solve(plans[i], 1 + below(i == 1 ? 3000 : 300)) >= 0);
            const route r = route_from(plans[i], from.x, from.y);
            EXPECT(r.status >= 0);
            expect_clear(&s, start, r.points, r.count);
            foresim_plan_values(plans[i], values, area_of(&s));
        }
    }
    ck_assert_int_eq(heap.allocations, allocations);

    OK(foresim_terrain_update(terrain, 0));
    foresim_plan *fresh = plan_on(&s);
    for (size_t i = 0; i < PLANS; i++) {
        OK(foresim_plan_solve(plans[i], 0));
        if (i > 0)
            expect_field(&s, plans[i], goals[i]);
        EXPECT(same_route(one_call(plans[i], from, goals[i], FORESIM_ROUTE_CELLS),
                          one_call(fresh, from, goals[i], FORESIM_ROUTE_CELLS)));
        EXPECT(same_route(one_call(plans[i], from, goals[i], FORESIM_ROUTE_SMOOTH),
                          one_call(fresh, from, goals[i], FORESIM_ROUTE_SMOOTH)));
        foresim_plan_destroy(plans[i]);
    }
    foresim_plan_destroy(fresh);
    foresim_terrain_destroy(terrain);
    foresim_planner_destroy(s.planner);
}
END_TEST

START_TEST(a_rolling_terrain_is_the_same_as_a_new_one)
{
    site s = random_site(_i);
    s.config.origin_yaw = s.config.enter_unknown = 0; /* What comes onto the map is a wall. */
    const int width = s.walls.width;
    const int height = s.walls.height;
    foresim_terrain *terrain = terrain_on(&s);
    foresim_plan *plan = plan_sharing(terrain);
    const xy goal = in_metres(&s, (xy){(int)(width / 2), (int)(height / 2)});
    OK(foresim_plan_set_goals(plan, (double[]){goal.x, goal.y}, 2));
    for (int round = 0; round < 6; round++) {
        const int by[2] = {(int)below(13) - 6, round == 4 ? 200 : (int)below(13) - 6};
        const uint8_t *before = memcpy(scratch(area_of(&s), 1), s.cells, area_of(&s));
        for (int i = 0; i < width * height; i++) {
            const int x = i % width + by[0];
            const int y = i / width + by[1];
            s.cells[i] = x < 0 || y < 0 || x >= width || y >= height ? 1 : before[y * width + x];
        }
        s.config.origin_x += by[0] * s.config.resolution;
        s.config.origin_y += by[1] * s.config.resolution;
        OK(foresim_terrain_set_origin(terrain, s.config.origin_x, s.config.origin_y));
        if (round > 0 && (by[0] || by[1]))
            ck_assert_int_eq(foresim_plan_goal_status(plan), FORESIM_IN_PROGRESS);
        for (int i = 0; round % 2 && i < 20; i++) {
            add_obstacle(&s, 0);
            OK(foresim_terrain_set_map(terrain, NULL, s.cells, area_of(&s)));
        }
        if (round == 2) { /* The next move finds an update under way. */
            EXPECT(foresim_terrain_update(terrain, 10) >= 0);
            EXPECT(foresim_plan_solve(plan, 10) >= 0);
            continue;
        }
        OK(foresim_terrain_update(terrain, 0));
        OK(foresim_plan_solve(plan, 0));
        expect_field(&s, plan, goal);
    }
    foresim_plan_destroy(plan);
    foresim_terrain_destroy(terrain);
    foresim_planner_destroy(s.planner);
}
END_TEST

static int steps_to_update(foresim_terrain *terrain)
{
    int steps = 1;
    while (foresim_terrain_update(terrain, 5000) == FORESIM_IN_PROGRESS)
        steps++;
    return steps;
}

START_TEST(a_move_of_the_origin_prices_only_the_rim)
{
    CONFIG(costs_config, costs);
    costs.hidden = 8;
    costs.reach = 6;
    costs.cell_size = 0.05; /* Blocks of several cells would all hold other cells afterwards. */
    foresim_planner *planner;
    OK(foresim_planner_create_costs(context, &costs, &planner));
    foresim_plan_config config = plan_config(600, 600);
    config.resolution = 0.05;
    foresim_terrain *terrain;
    OK(foresim_terrain_create(planner, &config, &terrain));
    const int whole = steps_to_update(terrain);
    OK(foresim_terrain_set_origin(terrain, 0.15, -0.1));
    ck_assert_int_lt(steps_to_update(terrain), whole / 6);

    double distance;
    OK(foresim_terrain_wall_distances(terrain, 1, (double[]){29.5, 15}, 2, &distance, 1));
    EXPECT_NEAR(distance, 0.5, 1e-9); /* What has come onto the map is unknown. */
    OK(foresim_terrain_set_origin(terrain, 0.17, -0.1));
    OK(foresim_terrain_wall_distances(terrain, 1, (double[]){15, 15}, 2, &distance, 1));
    ck_assert(distance == 0);
    foresim_terrain_destroy(terrain);
    foresim_planner_destroy(planner);
}
END_TEST

static void expect_nearest_free(const site *s, const foresim_terrain *terrain, xy at, double range)
{
    double nearest = fits(s, at, at) && fabs(at.x) < 1e3 ? 0 : HUGE_VAL;
    for (int y = 0; y < s->walls.height; y++)
        for (int x = 0; x < s->walls.width; x++)
            if (hypot(x - at.x, y - at.y) < nearest && fits(s, (xy){x, y}, (xy){x, y}))
                nearest = hypot(x - at.x, y - at.y);
    const xy asked = in_metres(s, at);
    double found[2];
    ck_assert_int_eq(foresim_terrain_nearest_free(terrain, asked.x, asked.y,
                                                  range * s->config.resolution, found, found + 1),
                     nearest <= range ? FORESIM_OK : FORESIM_START_BLOCKED);
    if (nearest > range)
        return;
    const xy place = in_cells(s, found);
    EXPECT(fits(s, place, place));
    EXPECT_NEAR(hypot(place.x - at.x, place.y - at.y), nearest, 1e-9);
}

static void expect_line_of_sight(const site *s, const foresim_terrain *terrain, xy a, xy b)
{
    if (fits(s, a, b) && clearance(&s->walls, a, b, s->radius) < s->radius)
        return; /* It grazes a wall within rounding, so either answer is right. */
    const xy from = in_metres(s, a);
    const xy to = in_metres(s, b);
    double distance;
    ck_assert_int_eq(foresim_terrain_line_of_sight(terrain, from.x, from.y, to.x, to.y, &distance),
                     !fits(s, a, a)  ? FORESIM_START_BLOCKED
                     : fits(s, a, b) ? FORESIM_OK
                                     : FORESIM_NO_ROUTE);
    const double length = hypot(b.x - a.x, b.y - a.y);
    for (int beyond = 0; beyond < 2 && fits(s, a, a); beyond++) {
        const double share = fmin(1, (distance / s->config.resolution + 0.05 * beyond) / length);
        const xy end = {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
        EXPECT(fits(s, a, end) == (!beyond || fits(s, a, b)));
    }
}

START_TEST(questions_about_walls_have_the_answers_of_plain_geometry)
{
    const site s = random_site(_i);
    if (_i % 4 == 0) /* Few walls, so that some lie beyond the kept clearances. */
        memset(s.cells, 0, area_of(&s) * 9 / 10);
    foresim_terrain *terrain = terrain_on(&s);
    for (int round = 0; round < 30; round++) {
        if (round == 20) { /* The rest are asked before an update. */
            add_obstacle(&s, 1);
            add_obstacle(&s, 0);
            OK(foresim_terrain_set_map(terrain, NULL, s.cells, area_of(&s)));
        }
        const xy at = random_place(&s);
        const xy asked = in_metres(&s, at);
        const double range = uniform(0, 40);
        double distance;
        OK(foresim_terrain_wall_distances(terrain, range * s.config.resolution,
                                          (double[]){asked.x, asked.y}, 2, &distance, 1));
        EXPECT_NEAR(distance / s.config.resolution, clearance(&s.walls, at, at, range), 1e-9);
        expect_line_of_sight(&s, terrain, at, random_place(&s));
        const xy anywhere = {uniform(0, s.walls.width - 1), uniform(0, s.walls.height - 1)};
        expect_nearest_free(&s, terrain, round ? anywhere : (xy){-1e4, 9}, round ? range / 8 : 1e9);
    }
    foresim_terrain_destroy(terrain);
    foresim_planner_destroy(s.planner);
}
END_TEST

static int steps_to_solve(foresim_plan *plan, double from_x, double from_y, double to_x,
                          double to_y)
{
    OK(foresim_plan_set_trip(plan, from_x, from_y, to_x, to_y));
    int steps = 1;
    while (foresim_plan_solve(plan, 1) == FORESIM_IN_PROGRESS)
        steps++;
    return steps;
}

START_TEST(a_short_trip_takes_the_same_work_on_any_map_after_any_trip)
{
    foresim_planner *planner = shortest_planner();
    int expected = 0;
    for (uint32_t side = 50; side <= 1250; side *= 5) {
        foresim_plan_config config = plan_config(side, side);
        config.radius = 2;
        foresim_terrain *terrain;
        OK(foresim_terrain_create(planner, &config, &terrain));
        OK(foresim_terrain_update(terrain, 0));
        foresim_plan *plan = plan_sharing(terrain);
        const int steps = steps_to_solve(plan, 0, 10, 20, 30); /* From too near the edge. */
        expected = expected ? expected : steps;
        ck_assert_int_eq(steps, expected);
        ck_assert_int_eq(trip(plan, 5, 5, side - 1, side / 2.0).status, FORESIM_GOAL_BLOCKED);
        ck_assert_int_eq(steps_to_solve(plan, 0, 10, 20, 30), expected);
        OK(foresim_plan_set_goals(plan, (double[]){9, 9}, 2));
        OK(foresim_plan_solve(plan, 0));
        ck_assert_int_eq(steps_to_solve(plan, 0, 10, 20, 30), expected);
        foresim_plan_destroy(plan);
        foresim_terrain_destroy(terrain);
    }
    foresim_planner_destroy(planner);
}
END_TEST

START_TEST(a_cheap_cell_that_is_gone_does_not_slow_trips)
{
    foresim_plan_config config = plan_config(300, 300);
    config.cost_planes = 1;
    foresim_plan *plan = plan_of(shortest_planner(), config, NULL);
    trip(plan, 0, 0, 1, 1);
    const int before = steps_to_solve(plan, 10, 10, 100, 10);
    for (int restored = 0; restored < 2; restored++) {
        OK(foresim_plan_set_costs(plan, (uint32_t[]){290, 290, 1, 1},
                                  (float[]){restored ? 1 : 0.01F}, 1));
        trip(plan, 0, 0, 1, 1);
    }
    ck_assert_int_eq(steps_to_solve(plan, 10, 10, 100, 10), before);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_plan_on_a_terrain_holds_only_its_search)
{
    foresim_planner *planner = cost_planner(8, 16, 24, 0, 0);
    const foresim_plan_config config = plan_config(512, 512);
    foresim_terrain *terrain;
    OK(foresim_terrain_create(planner, &config, &terrain));
    const size_t before = heap.bytes;
    foresim_plan *plan = plan_sharing(terrain);
    ck_assert_uint_le(heap.bytes - before, (size_t)25 * 512 * 512);
    foresim_planner_destroy(planner); /* In any order. */
    foresim_terrain_destroy(terrain);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_network_plans_on_a_shared_terrain_too)
{
    CONFIG(vin_config, network);
    foresim_planner *planner;
    OK(foresim_planner_create_vin(context, &network, &planner));
    const foresim_plan_config config = plan_config(6, 5);
    foresim_terrain *terrain;
    OK(foresim_terrain_create(planner, &config, &terrain));
    foresim_plan *plans[2] = {plan_sharing(terrain), plan_of(planner, config, NULL)};
    const uint32_t cell[4] = {2, 2, 1, 1};
    float values[2][30];
    trip(plans[0], 0, 0, 4, 4);
    OK(foresim_terrain_set_map(terrain, cell, (uint8_t[]){1}, 1));
    OK(foresim_plan_set_map(plans[1], cell, (uint8_t[]){1}, 1));
    FAILS(foresim_plan_values(plans[0], values[0], 30), FORESIM_ERROR_STATE, "present map");
    for (size_t i = 0; i < 2; i++) {
        trip(plans[i], 0, 0, 4, 4);
        OK(foresim_plan_values(plans[i], values[i], 30));
        foresim_plan_destroy(plans[i]);
    }
    EXPECT(same_bits(values[0], values[1], sizeof values[0]));
    foresim_terrain_destroy(terrain);
}
END_TEST

START_TEST(calls_in_the_wrong_order_are_explained)
{
    foresim_planner *planner = shortest_planner();
    foresim_plan_config config = plan_config(8, 8);
    foresim_terrain *terrain;
    OK(foresim_terrain_create(planner, &config, &terrain));
    FAILS(foresim_terrain_set_origin(terrain, 1, 1), FORESIM_ERROR_STATE, "no resolution");
    foresim_terrain_destroy(terrain);

    config.resolution = 1;
    OK(foresim_terrain_create(planner, &config, &terrain));
    foresim_plan *plan = plan_sharing(terrain);
    size_t count;
    double points[4];
    FAILS(foresim_plan_route(plan, 1, 1, 5, 5, FORESIM_ROUTE_CELLS, NULL, 0, &count),
          FORESIM_ERROR_STATE, "foresim_terrain_update");
    FAILS(foresim_plan_set_map(plan, NULL, (uint8_t[64]){0}, 64), FORESIM_ERROR_STATE,
          "on the terrain");
    OK(foresim_plan_set_goals(plan, (double[]){3, 3, 6, 6}, 4));
    FAILS(foresim_plan_solve(plan, 0), FORESIM_ERROR_STATE, "foresim_terrain_update");
    ck_assert_int_eq(foresim_plan_solve(plan, 1000), FORESIM_IN_PROGRESS);
    FAILS(foresim_terrain_set_origin(terrain, NAN, 0), FORESIM_ERROR_ARGUMENT, "x is");
    OK(foresim_terrain_set_origin(terrain, 1, 0));
    OK(foresim_terrain_update(terrain, 0));
    FAILS(foresim_plan_solve(plan, 0), FORESIM_ERROR_STATE, "set the goals again");
    FAILS(foresim_plan_route(plan, 1, 1, 5, 5, 3, points, 4, &count), FORESIM_ERROR_ARGUMENT,
          "shape");
    FAILS(foresim_plan_route(plan, 1, 1, 5, 5, FORESIM_ROUTE_CELLS, points, 4, &count),
          FORESIM_ERROR_ARGUMENT, "10 is needed");
    foresim_plan_destroy(plan);
    foresim_terrain_destroy(terrain);
    foresim_planner_destroy(planner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, plans_on_a_changing_terrain_stay_legal_and_then_catch_up, 0,
                        seeds(SEEDS));
    tcase_add_loop_test(tests, a_rolling_terrain_is_the_same_as_a_new_one, 0, seeds(SEEDS));
    tcase_add_test(tests, a_move_of_the_origin_prices_only_the_rim);
    tcase_add_loop_test(tests, questions_about_walls_have_the_answers_of_plain_geometry, 0,
                        seeds(SEEDS));
    tcase_add_test(tests, a_short_trip_takes_the_same_work_on_any_map_after_any_trip);
    tcase_add_test(tests, a_cheap_cell_that_is_gone_does_not_slow_trips);
    tcase_add_test(tests, a_plan_on_a_terrain_holds_only_its_search);
    tcase_add_test(tests, a_network_plans_on_a_shared_terrain_too);
    tcase_add_test(tests, calls_in_the_wrong_order_are_explained);
}
