/* Smooth routes against answers that are known, or found by brute force. All in cells. */
#include "sites.h"

#define PI 3.141592653589793

enum {
    SIDE = 96,
    AREA = SIDE * SIDE,
    SEEDS = 8
};

/* The cost of a unit of length at a place, on a heading. */
typedef double rate_field(xy at, double heading);

static const int steps[8][2] = {{0, -1}, {0, 1},   {1, 0}, {-1, 0},
                                {1, -1}, {-1, -1}, {1, 1}, {-1, 1}};

static foresim_plan *open_plan(foresim_plan_config config)
{
    const size_t area = (size_t)config.width * config.height;
    return plan_of(shortest_planner(), config, memset(scratch(area + 1, 1), '.', area));
}

/* With one plane, the heading plays no part. */
static foresim_plan *plan_priced_by(rate_field *rate, uint32_t planes)
{
    foresim_plan_config config = plan_config(SIDE, SIDE);
    config.cost_planes = planes;
    foresim_plan *plan = open_plan(config);
    float *factors = scratch((size_t)planes * AREA, sizeof *factors);
    for (size_t i = 0; i < (size_t)planes * AREA; i++) {
        const int *step = planes > 1 ? steps[i / AREA] : (int[]){0, 0};
        const int row = (int)(i % AREA / SIDE);
        factors[i] =
            (float)rate((xy){(int)(i % SIDE) + step[0], row + step[1]}, atan2(step[1], step[0]));
    }
    OK(foresim_plan_set_costs(plan, NULL, factors, (size_t)planes * AREA));
    return plan;
}

static route curve_between(foresim_plan *plan, xy from, xy to)
{
    OK(trip(plan, from.x, from.y, to.x, to.y).status);
    const route r = smooth_route_from(plan, from);
    OK(r.status);
    return r;
}

static xy point_of(route r, size_t i)
{
    return (xy){r.points[2 * i], r.points[2 * i + 1]};
}

static double heading_of(xy from, xy to)
{
    return atan2(to.y - from.y, to.x - from.x);
}

static double sharpest_turn_in_degrees(route r)
{
    double sharpest = 0;
    for (size_t i = 2; i < r.count; i++) {
        const double turn = heading_of(point_of(r, i - 1), point_of(r, i)) -
                            heading_of(point_of(r, i - 2), point_of(r, i - 1));
        sharpest = fmax(sharpest, fabs(remainder(turn, 2 * PI)));
    }
    return sharpest * 180 / PI;
}

static double distance_to(route r, xy p)
{
    double least = HUGE_VAL;
    for (size_t i = 1; i < r.count; i++)
        least = fmin(least, point_to_segment(p, point_of(r, i - 1), point_of(r, i)));
    return least;
}

static double cost_of(const foresim_plan *plan, route r)
{
    double cost;
    double length;
    OK(foresim_plan_path_cost(plan, r.points, 2 * r.count, &cost, &length));
    return cost;
}

static double line_cost(rate_field *rate, xy a, xy b)
{
    const double length = hypot(b.x - a.x, b.y - a.y);
    const int samples = 1 + (int)(length / 2);
    double sum = 0;
    for (int i = 0; i < samples; i++) {
        const double share = (i + 0.5) / samples;
        sum += rate((xy){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)}, heading_of(a, b));
    }
    return sum * length / samples;
}

static double true_cost(rate_field *rate, route r)
{
    double cost = 0;
    for (size_t i = 1; i < r.count; i++)
        cost += line_cost(rate, point_of(r, i - 1), point_of(r, i));
    return cost;
}

static double even(xy at, double heading)
{
    (void)at, (void)heading;
    return 1.7;
}

START_TEST(even_ground_gives_a_straight_line_at_its_price)
{
    foresim_plan *plan = plan_priced_by(even, _i ? 8 : 1);
    for (int round = 0; round < 50; round++) {
        const xy from = {uniform(0, SIDE - 1), uniform(0, SIDE - 1)};
        const xy to = {uniform(0, SIDE - 1), uniform(0, SIDE - 1)};
        const route r = curve_between(plan, from, to);
        ck_assert_uint_eq(r.count, 2);
        EXPECT_NEAR(cost_of(plan, r), 1.7 * hypot(to.x - from.x, to.y - from.y), 1e-6);
    }
    foresim_plan_destroy(plan);
}
END_TEST

static double two_media(xy at, double heading)
{
    (void)heading;
    return at.x < 47.5 ? 1 : 1.5;
}

START_TEST(a_curve_obeys_snells_law)
{
    foresim_plan *plan = plan_priced_by(two_media, 1);
    const double incidence = 0.1 + 0.12 * _i;
    const xy before = turned((xy){-45, 0}, incidence);
    const xy after = turned((xy){45, 0}, asin(sin(incidence) / 1.5));
    const xy crossing = {47.5, 50};
    const route r = curve_between(plan, (xy){crossing.x + before.x, crossing.y + before.y},
                                  (xy){crossing.x + after.x, crossing.y + after.y});
    ck_assert_double_lt(distance_to(r, crossing), 0.5);
    EXPECT_NEAR(cost_of(plan, r), 45 + 1.5 * 45, 1e-3);
    foresim_plan_destroy(plan);
}
END_TEST

/* Poincaré's half-plane, whose cheapest curves are arcs about points of its edge. */
static double half_plane(xy at, double heading)
{
    (void)heading;
    return 100 / (at.y + 60);
}

START_TEST(a_curve_travels_far_in_a_weak_field)
{
    foresim_plan *plan = plan_priced_by(half_plane, 1);
    const xy centre = {20 + 8 * _i, -60};
    const double radius = 125;
    xy arc[21];
    for (int i = 0; i < 21; i++) {
        const double x = 3 + 4.5 * i;
        arc[i] = (xy){x, centre.y + sqrt(radius * radius - (x - centre.x) * (x - centre.x))};
    }
    const route r = curve_between(plan, arc[0], arc[20]);
    for (int i = 0; i < 21; i++)
        ck_assert_double_lt(distance_to(r, arc[i]), 0.2);
    foresim_plan_destroy(plan);
}
END_TEST

/* A narrow lane round a circle, cheap only toward greater angles. */
static double ring_lane(xy at, double heading)
{
    const double off = hypot(at.x - 48, at.y - 48) - 35;
    const double onward = (1 + sin(heading - heading_of((xy){48, 48}, at))) / 2;
    return exp(-1.1 * onward * exp(-off * off / 8));
}

START_TEST(a_curve_keeps_to_a_narrow_lane)
{
    foresim_plan *plan = plan_priced_by(ring_lane, 8);
    xy lane[20];
    for (int i = 0; i < 20; i++) {
        const xy out = turned((xy){35, 0}, 0.37 * _i + 0.2 * i);
        lane[i] = (xy){48 + out.x, 48 + out.y};
    }
    const route r = curve_between(plan, lane[0], lane[19]);
    for (int i = 0; i < 20; i++)
        ck_assert_double_lt(distance_to(r, lane[i]), 0.4);
    ck_assert_double_lt(sharpest_turn_in_degrees(r), 10);
    /* Between centres, the lane's floor is higher by a twelfth of its curvature. */
    EXPECT_NEAR(cost_of(plan, r), true_cost(ring_lane, r) * (1 + 1.1 / 4 / 12), 0.005);
    foresim_plan_destroy(plan);
}
END_TEST

static double phases[4];

static double hills_and_winds(xy at, double heading)
{
    return exp(0.15 * sin(at.x / 7 + phases[0]) * sin(at.y / 9 + phases[1]) +
               0.1 * sin((at.x + at.y) / 15 + phases[2]) +
               0.1 * cos(heading + (at.x - at.y) / 40 + phases[3]));
}

/* Dijkstra's algorithm, with a line from each centre to every other that is up to 5 cells off. */
static const double *least_costs_from(rate_field *rate, int start)
{
    double *costs = scratch(AREA, sizeof *costs);
    bool *is_settled = scratch(AREA, sizeof *is_settled);
    for (int i = 0; i < AREA; i++)
        costs[i] = i == start ? 0 : HUGE_VAL;
    for (int round = 0; round < AREA; round++) {
        int next = -1;
        for (int i = 0; i < AREA; i++)
            next = !is_settled[i] && (next < 0 || costs[i] < costs[next]) ? i : next;
        is_settled[next] = true;
        const int row = next / SIDE;
        for (int i = 0; i < 11 * 11; i++) {
            const int x = next % SIDE + i % 11 - 5;
            const int y = row + i / 11 - 5;
            if (x >= 0 && y >= 0 && x < SIDE && y < SIDE && !is_settled[y * SIDE + x])
                costs[y * SIDE + x] =
                    fmin(costs[y * SIDE + x],
                         costs[next] + line_cost(rate, (xy){next % SIDE, row}, (xy){x, y}));
        }
    }
    return costs;
}

START_TEST(a_curve_costs_as_little_as_a_search_at_every_angle_finds)
{
    for (size_t i = 0; i < COUNT(phases); i++)
        phases[i] = 1.3 * _i * (double)(i + 1);
    foresim_plan *plan = plan_priced_by(hills_and_winds, 8);
    const double *least = least_costs_from(hills_and_winds, 10 * SIDE + 8);
    double worst = 0;
    for (int along = 4; along < 90; along += 3)
        for (int side = 0; side < 2; side++) {
            const int x = side ? along : 90;
            const int y = side ? 90 : along;
            const route r = curve_between(plan, (xy){8, 10}, (xy){x, y});
            worst = fmax(worst, true_cost(hills_and_winds, r) / least[y * SIDE + x]);
        }
    ck_assert_double_lt(worst, 1.003);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_corner_is_rounded_and_barely_longer_than_taut)
{
    foresim_plan_config config = plan_config(SIDE, SIDE);
    const double radius = config.radius = 0.7 * _i;
    foresim_plan *plan = open_plan(config);
    const size_t area = (size_t)50 * 50;
    uint8_t *block = memset(scratch(area, 1), 1, area);
    OK(foresim_plan_set_map(plan, (uint32_t[]){0, 0, 50, 50}, block, area));
    const xy corner = {49.5, 49.5};
    const route r =
        curve_between(plan, (xy){corner.x - 40, corner.y + 9}, (xy){corner.x + 9, corner.y - 40});

    /* Two tangents to a circle about the corner, from 41 cells away, and the arc between them. */
    const double arc = PI / 2 - 2 * asin(9 / 41.0) + 2 * asin(radius / 41);
    const double taut = 2 * sqrt(41 * 41 - radius * radius) + radius * arc;
    ck_assert_double_ge(cost_of(plan, r), taut - ROUNDING);
    ck_assert_double_lt(cost_of(plan, r), taut + (radius < 1 ? 0.5 : 0.002 * radius));
    ck_assert_double_lt(sharpest_turn_in_degrees(r), 15);
    foresim_plan_destroy(plan);
}
END_TEST

/* Its points are far more than the band relaxes at once. */
START_TEST(a_long_slalom_has_no_kink)
{
    foresim_plan_config config = plan_config(600, 40);
    config.radius = 1.5 * _i;
    foresim_plan *plan = open_plan(config);
    uint8_t *wall = memset(scratch(26, 1), 1, 26);
    for (uint32_t i = 1; i < 40; i++)
        OK(foresim_plan_set_map(plan, (uint32_t[]){15 * i, i % 2 * 14, 1, 26}, wall, 26));
    const route r = curve_between(plan, (xy){5.2, 20.1}, (xy){594.3, 19.6});
    ck_assert_uint_gt(r.count, 300);
    ck_assert_double_lt(sharpest_turn_in_degrees(r), 25);
    foresim_plan_destroy(plan);
}
END_TEST

/* The aisle is one cell wide, and doubles back round the ends of 12 walls. */
START_TEST(a_body_as_wide_as_a_winding_aisle_follows_tangents_and_arcs)
{
    const uint32_t sizes[2] = {10, 25};
    foresim_plan_config config = plan_config(sizes[_i], sizes[!_i]);
    config.radius = 0.5;
    foresim_plan *plan = open_plan(config);
    uint8_t *wall = memset(scratch(9, 1), 1, 9);
    for (uint32_t i = 0; i < 12; i++) {
        const uint32_t corner[2] = {i % 2, 2 * i + 1};
        OK(foresim_plan_set_map(plan, (uint32_t[]){corner[_i], corner[!_i], _i ? 1 : 9, _i ? 9 : 1},
                                wall, 9));
    }
    const route r = curve_between(plan, (xy){0, 0}, _i ? (xy){24, 9} : (xy){9, 24});
    const double taut = 2 * 8.5 + 11 * 8 + 12 * (1 + PI / 2);
    ck_assert_double_ge(cost_of(plan, r), taut - ROUNDING);
    ck_assert_double_lt(cost_of(plan, r), taut + 0.1);
    foresim_plan_destroy(plan);
}
END_TEST

/* The route runs down the steps of a slanting wall, and touches each of them. */
START_TEST(a_diagonal_that_cuts_corners_leaves_no_kink)
{
    foresim_plan_config config = plan_config(SIDE, SIDE);
    config.corners = FORESIM_CORNERS_ALLOW;
    config.cost_planes = 8;
    foresim_plan *plan = open_plan(config);
    uint8_t *cells = scratch(AREA, 1);
    for (int i = 0; i < AREA; i++)
        cells[i] = i % SIDE < 50 && i / SIDE < 50 && i % SIDE + i / SIDE < 96 - 3 * _i;
    OK(foresim_plan_set_map(plan, NULL, cells, AREA));
    ck_assert_double_lt(sharpest_turn_in_degrees(curve_between(plan, (xy){5, 51}, (xy){51, 5})),
                        25);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_line_costs_the_same_however_finely_it_is_sampled)
{
    foresim_plan *plan = plan_priced_by(hills_and_winds, 8);
    const xy from = {5.3, 20.8};
    const xy to = {88.1, 51.4};
    OK(trip(plan, from.x, from.y, to.x, to.y).status);
    for (size_t legs = 1; legs <= 1000; legs *= 10) {
        const route r = {.count = legs + 1, .points = scratch(2 * legs + 2, sizeof(double))};
        for (size_t i = 0; i <= legs; i++) {
            r.points[2 * i] = from.x + (to.x - from.x) * (double)i / (double)legs;
            r.points[2 * i + 1] = from.y + (to.y - from.y) * (double)i / (double)legs;
        }
        EXPECT_NEAR(cost_of(plan, r), line_cost(hills_and_winds, from, to), 1e-3);
    }
    foresim_plan_destroy(plan);
}
END_TEST

static double dear_block(xy at, double heading)
{
    (void)heading;
    return at.x < 50 && at.y < 50 ? 1e6 : 1;
}

/* Its centres are plain, and those beside them are a million times dearer. */
START_TEST(a_line_beside_dear_ground_pays_nothing_for_it)
{
    foresim_plan *plan = plan_priced_by(dear_block, _i ? 8 : 1);
    OK(trip(plan, 60, 60, 61, 61).status);
    double lines[2][4] = {{30.3, 50, 66.4, 50}, {50, 66.4, 50, 30.3}};
    for (size_t i = 0; i < COUNT(lines); i++)
        EXPECT_NEAR(cost_of(plan, (route){.count = 2, .points = lines[i]}), 36.1, 1e-6);
    foresim_plan_destroy(plan);
}
END_TEST

/* A thousandth of a cell into the slope about a fence would cost more than the whole way. */
START_TEST(a_long_slalom_does_not_cut_into_dear_ground)
{
    foresim_plan_config config = plan_config(600, 40);
    config.cost_planes = 1;
    foresim_plan *plan = open_plan(config);
    float fence[26];
    for (size_t i = 0; i < COUNT(fence); i++)
        fence[i] = 1e6F;
    const uint32_t apart = (uint32_t)_i;
    for (uint32_t i = 1; i < 580 / apart; i++)
        OK(foresim_plan_set_costs(plan, (uint32_t[]){apart * i, i % 2 * 14, 1, 26}, fence, 26));
    const route r = curve_between(plan, (xy){5.2, 20.1}, (xy){594.3, 19.6});
    double cost;
    double length;
    OK(foresim_plan_path_cost(plan, r.points, 2 * r.count, &cost, &length));
    EXPECT_NEAR(cost, length, 1e-3);
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(a_curve_to_its_own_start_is_one_point)
{
    foresim_plan *plan = plan_priced_by(hills_and_winds, 8);
    ck_assert_uint_eq(curve_between(plan, (xy){20.3, 7.4}, (xy){20.3, 7.4}).count, 1);
    foresim_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, even_ground_gives_a_straight_line_at_its_price, 0, 2);
    tcase_add_loop_test(tests, a_curve_obeys_snells_law, 0, SEEDS);
    tcase_add_loop_test(tests, a_curve_travels_far_in_a_weak_field, 0, SEEDS);
    tcase_add_loop_test(tests, a_curve_keeps_to_a_narrow_lane, 0, SEEDS);
    tcase_add_loop_test(tests, a_curve_costs_as_little_as_a_search_at_every_angle_finds, 0,
                        seeds(SEEDS));
    tcase_add_loop_test(tests, a_corner_is_rounded_and_barely_longer_than_taut, 0, SEEDS);
    tcase_add_loop_test(tests, a_long_slalom_has_no_kink, 0, 3);
    tcase_add_loop_test(tests, a_body_as_wide_as_a_winding_aisle_follows_tangents_and_arcs, 0, 2);
    tcase_add_loop_test(tests, a_diagonal_that_cuts_corners_leaves_no_kink, 0, 4);
    tcase_add_test(tests, a_line_costs_the_same_however_finely_it_is_sampled);
    tcase_add_loop_test(tests, a_line_beside_dear_ground_pays_nothing_for_it, 0, 2);
    tcase_add_loop_test(tests, a_long_slalom_does_not_cut_into_dear_ground, 8, 38);
    tcase_add_test(tests, a_curve_to_its_own_start_is_one_point);
}
