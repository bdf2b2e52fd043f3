/* How straight the units of a flow field walk. All in cells. */
#include "sites.h"

enum {
    SIDE = 200,
    AREA = SIDE * SIDE,
    UNITS = 40
};

typedef struct walk {
    double length;
    double stray; /* The furthest from the lines by way of a given point. */
} walk;

static foresim_plan *field_toward(xy goal, double radius, const uint32_t block[4])
{
    foresim_plan_config config = plan_config(SIDE, SIDE);
    config.radius = radius;
    char *picture = memset(scratch(AREA + 1, 1), '.', AREA);
    for (size_t row = block[1]; row < block[1] + block[3]; row++)
        memset(picture + row * SIDE + block[0], '#', block[2]);
    foresim_plan *plan = plan_of(shortest_planner(), config, picture);
    OK(foresim_plan_set_goals(plan, (double[]){goal.x, goal.y}, 2));
    OK(foresim_plan_solve(plan, 0));
    return plan;
}

static walk walk_to_goal(const foresim_plan *plan, xy start, xy by, xy goal)
{
    walk w = {0};
    for (xy at = start; lround(at.x) != lround(goal.x) || lround(at.y) != lround(goal.y);) {
        double way[2];
        EXPECT(foresim_plan_sample(plan, (double[]){at.x, at.y}, 2, way, 2, NULL, 0) == FORESIM_OK);
        at = (xy){at.x + way[0] / 2, at.y + way[1] / 2};
        w.length += 0.5;
        w.stray =
            fmax(w.stray, fmin(point_to_segment(at, start, by), point_to_segment(at, by, goal)));
        EXPECT(w.length < 4 * SIDE);
    }
    return w;
}

START_TEST(a_unit_crosses_an_empty_map_in_a_straight_line)
{
    const xy goal = {30 + 45 * _i, 170 - 40 * _i};
    foresim_plan *plan = field_toward(goal, 0.8 * _i, (uint32_t[]){0, 0, 0, 0});
    for (int unit = 0; unit < UNITS; unit++) {
        const xy start = {uniform(3, SIDE - 4), uniform(3, SIDE - 4)};
        ck_assert_double_lt(walk_to_goal(plan, start, goal, goal).stray, 0.75);
    }
    foresim_plan_destroy(plan);
}
END_TEST

/* The way from the corner to the goal leaves a wall at a shallow angle. */
START_TEST(a_unit_heads_for_a_corner_and_then_leaves_the_wall)
{
    const xy goal = {140, 10};
    const xy corner = {99.5, 119.5};
    const double radius = 0.8 * _i;
    foresim_plan *plan = field_toward(goal, radius, (uint32_t[]){0, 0, 100, 120});
    for (int unit = 0; unit < UNITS; unit++) {
        const xy start = {uniform(3, 50), uniform(125, 160)};
        ck_assert_double_lt(walk_to_goal(plan, start, corner, goal).stray, radius + 2);
    }
    foresim_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_unit_crosses_an_empty_map_in_a_straight_line, 0, 4);
    tcase_add_loop_test(tests, a_unit_heads_for_a_corner_and_then_leaves_the_wall, 0, 4);
}
