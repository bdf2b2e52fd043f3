/* Routes and steering against plain geometry, on random maps, radii and resolutions. */
#include "sites.h"

enum {
    SEEDS = 120,
    TRIPS = 12
};

static void expect_allowed(const foresim_plan *plan, route r)
{
    double cost;
    double length;
    if (r.count > 0)
        OK(foresim_plan_path_cost(plan, r.points, 2 * r.count, &cost, &length));
}

START_TEST(no_route_comes_nearer_than_the_radius)
{
    const site s = random_site(_i);
    foresim_plan *plan = plan_on(&s);
    size_t points = 0;
    for (int round = 0; round < TRIPS; round++) {
        const xy start = random_place(&s);
        const xy goal = random_place(&s);
        const xy from = in_metres(&s, start);
        const xy to = in_metres(&s, goal);
        route r = trip(plan, from.x, from.y, to.x, to.y);
        expect_clear(&s, start, r.points, r.count);
        expect_allowed(plan, r);
        points += r.count;

        const route exact = smooth_route_from(plan, from);
        EXPECT((exact.count > 0) == (r.count > 0));
        if (r.count == 0)
            continue;
        expect_clear(&s, start, exact.points, exact.count);
        expect_allowed(plan, exact);
        EXPECT(exact.points[0] == from.x && exact.points[1] == from.y);
        const double *end = exact.points + 2 * exact.count - 2;
        EXPECT((exact.status == FORESIM_OK) == (end[0] == to.x && end[1] == to.y));
        EXPECT(exact.status == FORESIM_OK || r.status != FORESIM_OK || !fits(&s, goal, goal));

        OK(foresim_plan_smooth(plan, r.points, 2 * r.count, &r.count));
        expect_clear(&s, start, r.points, r.count);
    }
    ck_assert_uint_gt(points, TRIPS);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(s.planner);
}
END_TEST

/* It allows three moves in four. */
static uint8_t random_mask(void)
{
    const size_t half = below(256);
    return (uint8_t)(half | below(256));
}

/* Every leg obeys the masks and the radius, or it could not be priced. */
START_TEST(a_curve_is_allowed_among_masks_and_rough_costs)
{
    site s = random_site(_i);
    const size_t area = (size_t)s.config.width * s.config.height;
    s.radius = _i % 4 ? s.radius : 0;
    s.config.radius = s.radius * s.config.resolution;
    s.config.one_way = 1;
    s.config.cost_planes = _i % 2 ? s.moves : 1;
    s.masks = memset(scratch(area, 1), UINT8_MAX, area);
    for (size_t i = below(3) * area / 10; i > 0; i--)
        s.masks[below(area)] = random_mask();
    float *factors = scratch(area * s.config.cost_planes, sizeof *factors);
    const double spread = uniform(0, 2);
    for (size_t i = 0; i < area * s.config.cost_planes; i++)
        factors[i] = below(500) ? (float)pow(10, spread * noise()) : 1e6F;
    foresim_plan *plan = plan_on(&s);
    OK(foresim_plan_set_costs(plan, NULL, factors, area * s.config.cost_planes));
    for (int round = 0; round < TRIPS; round++) {
        const xy start = random_place(&s);
        const xy from = in_metres(&s, start);
        const xy to = in_metres(&s, random_place(&s));
        const route cells = trip(plan, from.x, from.y, to.x, to.y);
        const route curve = smooth_route_from(plan, from);
        EXPECT((curve.count > 0) == (cells.count > 0));
        expect_clear(&s, start, curve.points, curve.count);
        expect_allowed(plan, curve);
    }
    foresim_plan_destroy(plan);
    foresim_planner_destroy(s.planner);
}
END_TEST

/* Returns the status at the place where the unit comes to rest. */
static foresim_status walk(const site *s, const foresim_plan *plan, xy *at, double stride)
{
    for (int step = 0; step < 20000; step++) {
        const xy position = in_metres(s, *at);
        double way[2];
        const foresim_status status =
            foresim_plan_sample(plan, (double[]){position.x, position.y}, 2, way, 2, NULL, 0);
        if (way[0] == 0 && way[1] == 0)
            return status;
        const xy heading = turned((xy){way[0], way[1]}, -s->config.origin_yaw);
        const xy next = {at->x + stride * heading.x, at->y + stride * heading.y};
        EXPECT(fits(s, *at, next) || !fits(s, *at, *at));
        *at = next;
    }
    ck_abort_msg("the unit at (%g, %g) never came to rest", at->x, at->y);
    return FORESIM_OK;
}

START_TEST(a_steered_unit_keeps_its_radius_and_arrives)
{
    const site s = random_site(_i);
    foresim_plan *plan = plan_on(&s);
    for (int round = 0; round < TRIPS; round++) {
        xy at = random_place(&s);
        const xy goal = random_place(&s);
        const xy from = in_metres(&s, at);
        const xy to = in_metres(&s, goal);
        const foresim_status planned = trip(plan, from.x, from.y, to.x, to.y).status;
        if (round % 2) {
            OK(foresim_plan_set_goals(plan, (double[]){to.x, to.y}, 2));
            OK(foresim_plan_solve(plan, 0));
        }
        const bool had_room = fits(&s, at, at);
        const foresim_status rested = walk(&s, plan, &at, uniform(0.05, 0.5));
        const bool arrived = lround(at.x) == lround(goal.x) && lround(at.y) == lround(goal.y);
        /* A unit that finds room on its way out is not sent into a narrower place again. */
        const bool is_held = !had_room && fits(&s, at, at) && rested == FORESIM_START_BLOCKED;
        EXPECT(rested == FORESIM_OK ? arrived : planned != FORESIM_OK || is_held);
    }
    foresim_plan_destroy(plan);
    foresim_planner_destroy(s.planner);
}
END_TEST

/* A straight passage at any angle, between ragged walls, whose width decides. */
START_TEST(a_gap_is_open_with_a_cell_to_spare_and_shut_if_too_narrow)
{
    site s = random_site(_i);
    foresim_planner_destroy(s.planner);
    s.planner = shortest_planner();
    const double angle = _i % 2 ? uniform(0, 7) : atan(1) * (double)below(8);
    const xy middle = {s.walls.width / 2.0 + noise(), s.walls.height / 2.0 + noise()};
    const xy along = turned((xy){9, 0}, angle);
    const xy ends[2] = {{middle.x - along.x, middle.y - along.y},
                        {middle.x + along.x, middle.y + along.y}};
    for (int wide = 0; wide < 2; wide++) {
        for (int i = 0; i < s.walls.width * s.walls.height; i++) {
            const int x = i % s.walls.width;
            const int y = i / s.walls.width;
            const xy offset = turned((xy){x - middle.x, y - middle.y}, -angle);
            s.cells[i] = fabs(offset.x) < 2 &&
                         (wide ? segment_to_square(ends[0], ends[1], x, y) >= s.radius + 0.5
                               : fabs(offset.y) >= s.radius - 0.5);
        }
        foresim_plan *plan = plan_on(&s);
        const xy from = in_metres(&s, ends[0]);
        const xy to = in_metres(&s, ends[1]);
        ck_assert_int_eq(trip(plan, from.x, from.y, to.x, to.y).status,
                         wide ? FORESIM_OK : FORESIM_NO_ROUTE);
        foresim_plan_destroy(plan);
    }
    foresim_planner_destroy(s.planner);
}
END_TEST

static const int steps[8][2] = {{0, -1}, {0, 1},   {1, 0}, {-1, 0},
                                {1, -1}, {-1, -1}, {1, 1}, {-1, 1}};

static void expect_legal_move(const site *s, xy from, size_t move)
{
    const xy to = {from.x + steps[move][0], from.y + steps[move][1]};
    EXPECT(s->masks[lround(from.y) * s->walls.width + lround(from.x)] >> move & 1);
    EXPECT(!s->cells[lround(to.y) * s->walls.width + lround(to.x)]);
    EXPECT(fits(s, from, to) || !fits(s, from, from));
}

static void expect_legal_moves(const site *s, const foresim_plan *plan, foresim_status status)
{
    const int area = s->walls.width * s->walls.height;
    uint8_t *moves = scratch((size_t)area, 1);
    EXPECT(foresim_plan_moves(plan, moves, (size_t)area) == status);
    for (int i = 0; i < area; i += 7) {
        const int row = i / s->walls.width;
        if (moves[i] != FORESIM_NO_MOVE)
            expect_legal_move(s, (xy){i % s->walls.width, row}, moves[i]);
    }
}

static void expect_legal_route(const site *s, xy start, route r)
{
    expect_clear(s, start, r.points, r.count);
    for (size_t i = 0; i + 1 < r.count; i++) {
        const xy a = in_cells(s, r.points + 2 * i);
        const xy b = in_cells(s, r.points + 2 * i + 2);
        size_t move = 0;
        while (steps[move][0] != lround(b.x - a.x) || steps[move][1] != lround(b.y - a.y))
            move++;
        expect_legal_move(s, a, move);
    }
}

static void ask(foresim_plan *plan, bool is_trip, xy from, xy to)
{
    OK(is_trip ? foresim_plan_set_trip(plan, from.x, from.y, to.x, to.y)
               : foresim_plan_set_goals(plan, (double[]){to.x, to.y}, 2));
}

/* At every pause of a solve, a status is that of a fresh plan or else says that it is unsure. */
START_TEST(a_plan_that_lags_gives_no_wrong_answer)
{
    site s = random_site(_i);
    const size_t area = (size_t)s.config.width * s.config.height;
    s.config.one_way = 1;
    s.masks = memset(scratch(area, 1), UINT8_MAX, area);
    foresim_plan *plan = plan_on(&s);
    const xy start = random_place(&s);
    const xy from = in_metres(&s, start);
    xy to = in_metres(&s, random_place(&s));
    ask(plan, _i % 2, from, to);
    OK(foresim_plan_solve(plan, 0));
    for (int round = 0; round < 6; round++) {
        const bool is_trip = below(2);
        to = below(3) ? to : in_metres(&s, random_place(&s));
        for (size_t i = below(4); i > 0; i--)
            add_obstacle(&s, below(3) > 0);
        for (size_t i = below(2) * area / 20; i > 0; i--)
            s.masks[below(area)] = random_mask();
        foresim_plan *fresh = plan_on(&s);
        ask(fresh, is_trip, from, to);
        OK(foresim_plan_solve(fresh, 0));
        const route expected = route_from(fresh, from.x, from.y);

        give_map(&s, plan);
        ask(plan, is_trip, from, to);
        for (foresim_status solved = FORESIM_IN_PROGRESS; solved != FORESIM_OK;) {
            solved = foresim_plan_solve(plan, area / 4);
            const route r = route_from(plan, from.x, from.y);
            const foresim_status goal = foresim_plan_goal_status(plan);
            EXPECT(r.status == expected.status || (solved && r.status == FORESIM_IN_PROGRESS) ||
                   (solved && r.status != FORESIM_OK && expected.status != FORESIM_OK) ||
                   (solved && r.status == FORESIM_OK && !fits(&s, start, start)));
            EXPECT(solved ? goal != FORESIM_OK : goal == foresim_plan_goal_status(fresh));
            if (r.status == FORESIM_OK)
                EXPECT(hypot(r.points[2 * r.count - 2] - to.x, r.points[2 * r.count - 1] - to.y) <
                       0.71 * s.config.resolution);
            expect_legal_route(&s, start, r);
            expect_legal_moves(&s, plan, solved);
            const route smooth = smooth_route_from(plan, from);
            expect_clear(&s, start, smooth.points, smooth.count);
        }
        foresim_plan_destroy(fresh);
    }
    foresim_plan_destroy(plan);
    foresim_planner_destroy(s.planner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_route_comes_nearer_than_the_radius, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, a_curve_is_allowed_among_masks_and_rough_costs, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, a_steered_unit_keeps_its_radius_and_arrives, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, a_gap_is_open_with_a_cell_to_spare_and_shut_if_too_narrow, 0,
                        seeds(SEEDS));
    tcase_add_loop_test(tests, a_plan_that_lags_gives_no_wrong_answer, 0, seeds(SEEDS));
}
