/* Routes over poses can be driven, are short, and are found in tight places. */
#include "yard.h"

static const body bodies[] = {
    {4, {{6, 3.5}, {-6, 3.5}, {-6, -3.5}, {6, -3.5}}},
    {4, {{10, -2}, {-1.5, -2}, {-1.5, 2}, {10, 2}}},
    {8, {{7, 3}, {-3, 3}, {-3, -3}, {7, -3}, {7, -2}, {1, -2}, {1, 2}, {7, 2}}}, /* Forks. */
    {3, {{4, 0}, {2, 1.5}, {2, -1}}}, /* Its origin lies outside it. */
    {3, {{0.3, 0}, {-0.2, 0.2}, {-0.2, -0.2}}},
};

static yard cluttered_yard(int seed)
{
    yard y = yard_of(plan_config(90, 70));
    for (int skipped = 0; skipped < 100 * seed; skipped++)
        noise();
    for (int i = 0; i < 14; i++)
        build(&y, (int)below(80), (int)below(60), 1 + (int)below(i % 2 ? 10 : 1),
              1 + (int)below(i % 3 ? 1 : 10), 1);
    y.body = bodies[(size_t)seed % COUNT(bodies)];
    return y;
}

static void draw_pose(const yard *y, double pose[3])
{
    pose[0] = (noise() + 1) / 2 * (y->width - 1);
    pose[1] = (noise() + 1) / 2 * (y->height - 1);
    pose[2] = noise() * PI;
}

static void draw_free_pose(const yard *y, double pose[3])
{
    do
        draw_pose(y, pose);
    while (gap_at(y, pose, 1) < 0.01);
}

START_TEST(a_body_fits_exactly_where_it_touches_no_wall)
{
    yard y = cluttered_yard(_i);
    make_plan(&y);
    build(&y, 40, 30, 1, 1, (uint8_t)(_i % 2)); /* The terrain is then behind its map. */
    int counts[2] = {0};
    for (int i = 0; i < 400; i++) {
        double pose[3];
        uint8_t fits;
        draw_pose(&y, pose);
        EXPECT(foresim_pose_plan_fits(y.plan, pose, 3, &fits, 1) == FORESIM_OK);
        const double gap = gap_at(&y, pose, 1);
        EXPECT(fits ? gap > 0.003 : gap < 0.005);
        counts[fits]++;
    }
    ck_assert(counts[0] > 0 && counts[1] > 0);
    close_yard(&y);
}
END_TEST

START_TEST(random_routes_can_be_driven)
{
    yard y = cluttered_yard(_i);
    y.config.turning_radius = (double[]){0, 8, 2.5}[_i % 3];
    y.config.reverses = _i % 4 != 3;
    y.config.margin = _i % 2 ? 0 : 0.5;
    make_plan(&y);
    int found = 0;
    for (size_t trip = 0; trip < 4; trip++) {
        double start[3];
        double via[3];
        double goal[3];
        draw_free_pose(&y, start);
        draw_free_pose(&y, via);
        draw_free_pose(&y, goal);
        const size_t given = 3 - trip % 2;
        const driven d = drive_via(&y, start, goal, given, via, trip / 2 * 2);
        if (d.status == FORESIM_NO_ROUTE)
            continue;
        found++;
        check_route(&y, &d);
        EXPECT(same_bits(d.poses[0], start, sizeof start));
        EXPECT(same_bits(d.poses[d.count - 1], goal, given * sizeof *goal));
        EXPECT(trip < 2 || passes_near(&d, (xy){via[0], via[1]}, 1e-6));
    }
    ck_assert_int_ge(found, y.config.reverses ? 3 : 1);
    close_yard(&y);
}
END_TEST

START_TEST(open_ground_has_the_known_shortest_routes)
{
    static const struct {
        double radius, goal[3], length;
        uint32_t reverses, cusps;
    } cases[] = {
        {10, {90, 50, 0}, 40, 1, 0},
        {10, {50, 50, 0}, 0, 1, 0},
        {10, {45, 50, 0}, 5, 1, 0},
        {10, {45, 50, 0}, 5 + 20 * PI, 0, 0},
        {10, {50, 80, PI}, 10 + 10 * PI, 0, 0},
        {10, {50, 50, PI}, 70 * PI / 3, 0, 0},
        {10, {50, 50, PI}, 10 * PI, 1, 2},
        {0, {50, 50, 2}, 0, 1, 0},
        {0, {50, 80, PI}, 30, 0, 0},
    };
    yard y = yard_of(plan_config(120, 120));
    y.config.turning_radius = cases[_i].radius;
    y.config.reverses = cases[_i].reverses;
    make_plan(&y);
    const driven d = drive(&y, (double[]){50, 50, 0}, cases[_i].goal);
    check_route(&y, &d);
    EXPECT_NEAR(d.summary.length, cases[_i].length, 0.02);
    ck_assert_uint_eq(d.summary.cusps, cases[_i].cusps);
    close_yard(&y);
}
END_TEST

START_TEST(the_price_of_reversing_decides_whether_to_turn_around)
{
    yard y = yard_of(plan_config(200, 60));
    y.config.turning_radius = 8;
    y.config.reverse_factor = _i ? 1.5 : 1;
    make_plan(&y);
    const driven d = drive(&y, (double[]){20, 30, PI}, (double[]){180, 30, PI});
    check_route(&y, &d);
    ck_assert_double_eq(d.poses[d.count / 2][3], _i ? 1 : -1);
    close_yard(&y);
}
END_TEST

START_TEST(a_car_parks_in_a_slot_and_leaves_it)
{
    yard y = yard_of(plan_config(100, 40));
    build(&y, 0, 0, 40, 9, 1);
    build(&y, 56, 0, 44, 9, 1);
    y.config.turning_radius = 12;
    y.config.states = 1 << 16;
    make_plan(&y);
    const double ends[2][3] = {{15, 25, 0}, {47.5, 4, 0}};
    const driven d = drive(&y, ends[_i], ends[1 - _i]);
    check_route(&y, &d);
    ck_assert_uint_ge(d.summary.cusps, 2);
    close_yard(&y);
}
END_TEST

START_TEST(a_door_is_passed_if_it_is_wider_than_the_body)
{
    yard y = yard_of(plan_config(80, 60));
    build(&y, 40, 0, 2, 60, 1);
    build(&y, 40, 25, 2, 8 - _i % 2 * 2, 0);
    y.config.turning_radius = _i / 2 ? 8 : 0;
    y.config.margin = 1;
    make_plan(&y);
    const driven d = drive(&y, (double[]){15, 12, 2}, (double[]){65, 48, -1});
    if (_i % 2) {
        ck_assert(d.status == FORESIM_NO_ROUTE && d.summary.cause == FORESIM_CAUSE_NO_GAP);
        ck_assert_ptr_nonnull(strstr(foresim_pose_plan_explain(y.plan), "as wide as the body"));
    } else {
        check_route(&y, &d);
    }
    close_yard(&y);
}
END_TEST

START_TEST(the_margin_is_kept_where_there_is_room)
{
    yard y = yard_of(plan_config(100, 80));
    build(&y, 48, 0, 4, 45, 1);
    y.config.turning_radius = 8;
    y.config.margin = 2;
    make_plan(&y);
    const driven d = drive(&y, (double[]){25, 15, 1}, (double[]){75, 15, -1});
    ck_assert_double_gt(check_route(&y, &d), 1.9);
    close_yard(&y);
}
END_TEST

/* The bend is wide enough for the body's width, but not for its length. */
START_TEST(a_bend_that_the_body_cannot_take_is_gone_around)
{
    yard y = yard_of(plan_config(260, 200));
    build(&y, 120, 0, 30, 170, 1);
    build(&y, 120, 20, 20, 8, 0);
    build(&y, 132, 20, 8, 30, 0);
    build(&y, 132, 42, 18, 8, 0);
    y.config.turning_radius = 8;
    y.config.states = 1 << 14; /* Too few to fill the near side. */
    make_plan(&y);
    const driven d = drive(&y, (double[]){60, 24, 0}, (double[]){200, 46, 0});
    check_route(&y, &d);
    ck_assert(passes_near(&d, (xy){135, 175}, 8));
    close_yard(&y);
}
END_TEST

START_TEST(via_points_are_passed_in_order_at_headings_that_lead_on)
{
    static const double vias[] = {60, 108, 100, 20, 100, 20, 20, 60};
    yard y = yard_of(plan_config(120, 120));
    y.config.turning_radius = 10; /* Driving straight at the first would end at the edge. */
    y.config.reverses = 0;
    make_plan(&y);
    const driven d = drive_via(&y, (double[]){60, 20, PI / 2}, (double[]){60, 20}, 2, vias, 8);
    check_route(&y, &d);
    size_t pose = 0;
    for (size_t i = 0; i < COUNT(vias); i += 2)
        EXPECT(nearest_pose(&d, (xy){vias[i], vias[i + 1]}, &pose) < 1e-6);
    ck_assert_double_lt(d.summary.length, 1.1 * (88 + 97 + 89 + 57));
    close_yard(&y);
}
END_TEST

START_TEST(a_row_of_via_points_on_an_arc_is_followed_without_loops)
{
    double vias[2 * 256];
    const size_t count = _i ? 256 : 9;
    for (size_t i = 0; i < count; i++) {
        const double angle = PI * (double)(i + 1) / (double)(count + 1);
        vias[2 * i] = 50 + 12 * sin(angle);
        vias[2 * i + 1] = 50 - 12 * cos(angle);
    }
    yard y = yard_of(plan_config(100, 100));
    y.config.turning_radius = 8;
    y.config.reverses = 0;
    make_plan(&y);
    const driven d =
        drive_via(&y, (double[]){50, 38, 0}, (double[]){50, 62, PI}, 3, vias, 2 * count);
    check_route(&y, &d);
    EXPECT_NEAR(d.summary.length, 12 * PI, 0.01);
    close_yard(&y);
}
END_TEST

/* Exactly that of the turning radius, with and without a via point, a heading and reversing. */
START_TEST(stops_on_the_very_tightest_arc_are_joined_by_it)
{
    yard y = yard_of(plan_config(100, 100));
    y.config.turning_radius = 10;
    y.config.reverses = _i >= 4;
    make_plan(&y);
    const driven d = drive_via(&y, (double[]){50, 40, 0}, (double[]){60, 50, PI / 2},
                               2 + (size_t)_i % 2, (double[]){56, 42}, (size_t)_i & 2);
    y.config.turning_radius *= sin(0.05) / 0.05; /* As the chords between its poses measure it. */
    check_route(&y, &d);
    EXPECT_NEAR(d.summary.length, 5 * PI, 1e-6);
    close_yard(&y);
}
END_TEST

/* The stops are taken from a drive that swerves nearly as hard as it can. */
START_TEST(close_via_points_on_a_winding_drive_need_no_loops)
{
    enum {
        LEGS = 8
    };
    yard y = yard_of(plan_config(200, 200));
    y.config.turning_radius = 10;
    y.config.reverses = 0;
    make_plan(&y);
    for (int skipped = 0; skipped < 100 * _i; skipped++)
        noise();
    double pose[3] = {100, 100, 0};
    double vias[LEGS][2];
    double length = 0;
    for (size_t leg = 0; leg < LEGS; leg++) {
        for (int arc = 0; arc < 2; arc++) {
            const double radius = noise() < 0 ? -10.5 : 10.5;
            const double turn = (2.5 + 2 * noise()) / radius;
            pose[0] += radius * (sin(pose[2] + turn) - sin(pose[2]));
            pose[1] -= radius * (cos(pose[2] + turn) - cos(pose[2]));
            pose[2] += turn;
            length += radius * turn;
        }
        memcpy(vias[leg], pose, sizeof vias[leg]);
    }
    const driven d =
        drive_via(&y, (double[]){100, 100, 0}, pose, 3, vias[0], 2 * (size_t)(LEGS - 1));
    check_route(&y, &d);
    ck_assert_double_lt(d.summary.length, 1.02 * length);
    close_yard(&y);
}
END_TEST

/* The via point lies in an aisle that is too narrow to turn in, and has no way out to the east. */
START_TEST(a_via_point_is_reached_the_long_way_if_the_short_way_leads_nowhere)
{
    foresim_plan_config config = plan_config(200, 80);
    config.one_way = 1;
    yard y = yard_of(config);
    build(&y, 50, 0, 100, 50, 1);
    build(&y, 50, 20, 100, 9, 0);
    const uint8_t westward = 1 << 3 | 1 << 5 | 1 << 7;
    OK(foresim_terrain_set_allowed_moves(y.terrain, (uint32_t[]){90, 20, 10, 9},
                                         memset(scratch(90, 1), westward, 90), 90));
    y.config.turning_radius = 8;
    y.config.reverses = 0;
    make_plan(&y);
    const driven d =
        drive_via(&y, (double[]){30, 24, 0}, (double[]){20, 60}, 2, (double[]){70, 24}, 2);
    check_route(&y, &d);
    ck_assert(passes_near(&d, (xy){70, 24}, 1e-6) && passes_near(&d, (xy){140, 24}, 2));
    close_yard(&y);
}
END_TEST

START_TEST(a_berth_that_is_barely_wider_than_the_body_is_left)
{
    yard y = yard_of(plan_config(100, 60));
    y.body = (body){4, {{6, 3.98}, {-6, 3.98}, {-6, -3.98}, {6, -3.98}}};
    build(&y, 0, 0, 40, 60, 1);
    build(&y, 0, 20, 40, 8, 0);
    make_plan(&y);
    const driven d = drive(&y, (double[]){10, 23.5, 0.002}, (double[]){60, 50, 2});
    check_route(&y, &d);
    close_yard(&y);
}
END_TEST

/* With one plane of factors, and with one for each move; a wide zone, and a thin strip. */
START_TEST(dear_ground_is_gone_around)
{
    foresim_plan_config config = plan_config(120, 80);
    config.cost_planes = _i % 2 ? 8 : 1;
    const uint32_t width = _i / 2 ? 1 : 20;
    yard y = yard_of(config);
    const size_t count = (size_t)config.cost_planes * width * 55;
    float *factors = scratch(count, sizeof *factors);
    for (size_t i = 0; i < count; i++)
        factors[i] = 400.0F / (float)width;
    y.config.turning_radius = 8;
    make_plan(&y);
    const double ends[2][3] = {{15, 20, 0}, {105, 20, 0}};
    EXPECT_NEAR(drive(&y, ends[0], ends[1]).summary.length, 90, 1e-6);
    OK(foresim_terrain_set_costs(y.terrain, (uint32_t[]){60 - width / 2, 0, width, 55}, factors,
                                 count));
    OK(foresim_terrain_update(y.terrain, 0));
    const driven d = drive(&y, ends[0], ends[1]);
    check_route(&y, &d);
    ck_assert(passes_near(&d, (xy){60, 55}, 4) && d.summary.cost < 135);
    close_yard(&y);
}
END_TEST

START_TEST(a_costmaps_inscribed_cells_are_dear)
{
    foresim_plan_config config = plan_config(100, 40);
    config.encoding = FORESIM_MAP_COSTMAP;
    yard y = yard_of(config);
    build(&y, 50, 0, 1, 40, 253);
    make_plan(&y);
    const driven d = drive(&y, (double[]){20, 20, 0}, (double[]){80, 20, 0});
    ck_assert(d.status == FORESIM_OK && d.summary.cost > 65);
    close_yard(&y);
}
END_TEST

START_TEST(a_one_way_aisle_is_not_backed_through)
{
    foresim_plan_config config = plan_config(100, 70);
    config.one_way = 1;
    yard y = yard_of(config);
    build(&y, 40, 25, 20, 25, 1);
    const uint8_t eastward = 1 << 2 | 1 << 4 | 1 << 6;
    OK(foresim_terrain_set_allowed_moves(y.terrain, (uint32_t[]){40, 0, 20, 25},
                                         memset(scratch(500, 1), eastward, 500), 500));
    y.config.turning_radius = 8;
    make_plan(&y);
    const double ends[2][3] = {{15, 12, 0}, {85, 12, 0}};
    const driven d = drive(&y, ends[_i], ends[1 - _i]);
    check_route(&y, &d);
    ck_assert_int_eq(passes_near(&d, (xy){50, 12}, 13), _i == 0);
    build(&y, 99, 69, 1, 1, 1); /* The route is then tested again as it is read. */
    ck_assert_int_eq(read_route(&y).status, FORESIM_OK);
    close_yard(&y);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_body_fits_exactly_where_it_touches_no_wall, 0, seeds(10));
    tcase_add_loop_test(tests, random_routes_can_be_driven, 0, seeds(30));
    tcase_add_loop_test(tests, open_ground_has_the_known_shortest_routes, 0, 9);
    tcase_add_loop_test(tests, the_price_of_reversing_decides_whether_to_turn_around, 0, 2);
    tcase_add_loop_test(tests, a_car_parks_in_a_slot_and_leaves_it, 0, 2);
    tcase_add_loop_test(tests, a_door_is_passed_if_it_is_wider_than_the_body, 0, 4);
    tcase_add_test(tests, the_margin_is_kept_where_there_is_room);
    tcase_add_test(tests, a_bend_that_the_body_cannot_take_is_gone_around);
    tcase_add_test(tests, via_points_are_passed_in_order_at_headings_that_lead_on);
    tcase_add_loop_test(tests, dear_ground_is_gone_around, 0, 4);
    tcase_add_test(tests, a_costmaps_inscribed_cells_are_dear);
    tcase_add_loop_test(tests, a_row_of_via_points_on_an_arc_is_followed_without_loops, 0, 2);
    tcase_add_loop_test(tests, stops_on_the_very_tightest_arc_are_joined_by_it, 0, 8);
    tcase_add_loop_test(tests, close_via_points_on_a_winding_drive_need_no_loops, 0, seeds(10));
    tcase_add_test(tests, a_via_point_is_reached_the_long_way_if_the_short_way_leads_nowhere);
    tcase_add_test(tests, a_berth_that_is_barely_wider_than_the_body_is_left);
    tcase_add_loop_test(tests, a_one_way_aisle_is_not_backed_through, 0, 2);
}
