/* Starting a mapper from a host's floor plan. */
#include "mapper/continuous/mapper.h"
#include "rover.h"

#define PLAN_SIDE 12.0 /* Metres. */

typedef struct floor_plan {
    int8_t *cells;
    uint32_t side;
    double resolution, origin[3];
} floor_plan;

/* A plan that is turned about the sketch's middle. A cell that a wall crosses is occupied. */
static floor_plan plan_of(const sketch *s, double resolution, double yaw)
{
    floor_plan plan = {.side = (uint32_t)(PLAN_SIDE / resolution), .resolution = resolution};
    const double cosine = cos(yaw);
    const double sine = sin(yaw);
    const double half = PLAN_SIDE / 2 + 0.013;
    memcpy(plan.origin,
           (double[3]){s->side / 2 - half * (cosine - sine), s->side / 2 - half * (sine + cosine),
                       yaw},
           sizeof plan.origin);
    int8_t *cell = plan.cells = scratch(plan.side, plan.side);
    for (uint32_t row = 0; row < plan.side; row++)
        for (uint32_t column = 0; column < plan.side; column++, cell++) {
            const double x =
                plan.origin[0] + resolution * (cosine * (column + 0.5) - sine * (row + 0.5));
            const double y =
                plan.origin[1] + resolution * (sine * (column + 0.5) + cosine * (row + 0.5));
            *cell = (int8_t)(fmin(x, y) > 0 && fmax(x, y) < s->side ? 0 : -1);
            for (size_t i = 0; i < s->wall_count; i++)
                if (distance_to_wall(s->walls[i], x, y) <= resolution / 2)
                    *cell = 100;
        }
    return plan;
}

static foresim_status set_plan(foresim_mapper *mapper, floor_plan plan)
{
    return foresim_mapper_set_map(mapper, plan.cells, (size_t)plan.side * plan.side, plan.side,
                                  plan.resolution, plan.origin);
}

static const struct {
    double resolution, yaw;
} grids[] = {{0.02, 0.3}, {0.05, 0}, {0.05, -2.4}, {0.125, 0}, {0.1, PI / 4}, {0.25, PI / 2}};

START_TEST(a_robot_with_no_laser_finds_its_way_on_a_plan_of_any_grid)
{
    rover r = rover_in(two_rooms(), small_map());
    fit_laser(&r, 0, 0);
    const long allocations = heap.allocations;
    OK(set_plan(r.mapper, plan_of(&r.world, grids[_i].resolution, grids[_i].yaw)));
    ck_assert_int_eq(heap.allocations, allocations);
    ck_assert(has_wall_near(r.mapper, 4, 2) && has_wall_near(r.mapper, 7, 6));
    ck_assert_float_eq(occupancy_at(r.mapper, 4, 5.5), 0);
    ck_assert_float_eq(occupancy_at(r.mapper, 7.4, 3), -1);
    const layer inspected = layer_of(r.mapper, FORESIM_LAYER_INSPECTED);
    ck_assert_float_eq(value_at(&inspected, 2, 2), 0);
    expect_to_find(&r, "Mug");
    foresim_mapper_destroy(r.mapper);
}
END_TEST

/* Whether a body of this radius could drive from the first room to the middle of the second. */
static bool can_cross(const sketch *s, int grid, double radius)
{
    foresim_mapper_config config = small_map();
    config.radius = radius;
    foresim_mapper *mapper = mapper_with(config);
    OK(set_plan(mapper, plan_of(s, grids[grid].resolution, grids[grid].yaw)));
    mapper->state.grid.x = -1.5 / config.cell_size;
    fs_travel_solve(&mapper->travel, &mapper->grid);
    const size_t beyond = fs_occupancy_index(
        &mapper->grid, fs_occupancy_cell_at(&mapper->grid, 2.5 / config.cell_size, 0));
    const bool crosses = mapper->travel.costs[beyond] != FS_NOT_REACHED;
    foresim_mapper_destroy(mapper);
    return crosses;
}

START_TEST(a_thin_slanting_wall_has_no_gap)
{
    sketch s = walled(7);
    ck_assert(can_cross(&s, _i, 0));
    add_wall(&s, 3.3, 0, 4.9, 7);
    ck_assert(!can_cross(&s, _i, 0));
}
END_TEST

/* The robot keeps to the centres of cells, so it may need one more cell than its own width. */
START_TEST(a_door_keeps_its_width)
{
    const double low = 3 + 0.025 * _i;
    sketch s = walled(7);
    add_wall(&s, 4, 0, 4, low);
    add_wall(&s, 4, low + 0.8, 4, 7);
    ck_assert(can_cross(&s, 0, (0.8 - 0.125) / 2 - 0.02));
    ck_assert(!can_cross(&s, 0, 0.42));
}
END_TEST

START_TEST(a_first_pose_that_is_a_little_off_is_corrected)
{
    rover r = rover_in(two_rooms(), small_map());
    OK(set_plan(r.mapper, plan_of(&r.world, grids[_i].resolution, grids[_i].yaw)));
    foresim_senses senses = sense(&r);
    senses.x += 0.15;
    senses.y -= 0.12;
    senses.yaw += 0.05;
    tell(&r, senses);
    const foresim_mapper_extent extent = extent_of(r.mapper);
    ck_assert_double_lt(hypot(extent.x - r.x, extent.y - r.y), 0.01 + grids[_i].resolution);
    ck_assert_double_lt(fabs(extent.yaw - r.yaw), 0.01);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_wall_begins_where_the_planners_does)
{
    CONFIG(plan_config, planner);
    const int8_t wall = (int8_t)planner.occupied_from;
    const int8_t cells[2][3] = {{0, (int8_t)(wall - 1), wall}, {-1, 100, 1}};
    const float expected[2][3] = {{0, 0, 1}, {-1, 1, 0}};
    foresim_mapper *mapper = mapper_with(small_map());
    OK(foresim_mapper_set_map(mapper, (const int8_t *)cells, 6, 3, 0.125,
                              (double[3]){5e5, -4e6, 0}));
    for (int y = 0; y < 2; y++)
        for (int x = 0; x < 3; x++)
            ck_assert_float_eq(
                occupancy_at(mapper, 5e5 + 0.125 * (x + 0.5), -4e6 + 0.125 * (y + 0.5)),
                expected[y][x]);
    foresim_mapper_destroy(mapper);
}
END_TEST

START_TEST(a_plan_replaces_the_map_and_keeps_the_target)
{
    rover r = rover_in(two_rooms(), small_map());
    expect_to_find(&r, "Sofa");
    OK(set_plan(r.mapper, plan_of(&r.world, 0.1, 0)));
    ck_assert_uint_eq(extent_of(r.mapper).object_count, 0);
    r.x = r.y = 6;
    ck_assert_uint_eq(tell(&r, sense(&r)), FORESIM_MAPPER_SEARCHING);
    ck_assert_uint_eq(go_on(&r), FORESIM_MAPPER_FOUND);

    OK(foresim_mapper_set_map(r.mapper, (int8_t[]){-1}, 1, 1, 1e6, (double[3]){0}));
    ck_assert_uint_eq(extent_of(r.mapper).width, 0);
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(only_the_seen_part_must_fit)
{
    int8_t row[100];
    const double origin[3] = {0};
    rover r = rover_in(two_rooms(), small_map());
    memset(row, -1, sizeof row);
    memset(row + 60, 0, 31);
    OK(foresim_mapper_set_map(r.mapper, row, 100, 100, 1, origin));
    ck_assert(occupancy_at(r.mapper, 60.01, 0.5) == 0 && occupancy_at(r.mapper, 90.99, 0.5) == 0);

    const saved_map before = save_map(r.mapper);
    row[91] = 100;
    REFUSED(foresim_mapper_set_map(r.mapper, row, 100, 100, 1, origin),
            "size is at least 33, not 32");
    ck_assert(holds_map(r.mapper, before));
    foresim_mapper_destroy(r.mapper);
}
END_TEST

START_TEST(a_bad_plan_changes_nothing)
{
    rover r = rover_in(two_rooms(), small_map());
    look_around(&r);
    const saved_map before = save_map(r.mapper);
    const int8_t cells[4] = {0};
    const double origin[3] = {0};
    REFUSED(foresim_mapper_set_map(NULL, cells, 4, 2, 1, origin), "mapper");
    REFUSED(foresim_mapper_set_map(r.mapper, NULL, 4, 2, 1, origin), "cells");
    REFUSED(foresim_mapper_set_map(r.mapper, cells, 0, 2, 1, origin), "length 0");
    REFUSED(foresim_mapper_set_map(r.mapper, cells, 4, 3, 1, origin), "rows of 3");
    REFUSED(foresim_mapper_set_map(r.mapper, cells, 4, 0, 1, origin), "width");
    REFUSED(foresim_mapper_set_map(r.mapper, cells, 4, 2, 0, origin), "resolution");
    REFUSED(foresim_mapper_set_map(r.mapper, cells, 4, 2, 1e9, origin), "size");
    REFUSED(foresim_mapper_set_map(r.mapper, cells, 4, 2, 1, NULL), "origin");
    REFUSED(foresim_mapper_set_map(r.mapper, cells, 4, 2, 1, (double[3]){0, 1e10, 0}), "origin");
    REFUSED(foresim_mapper_set_map(r.mapper, (int8_t[]){0, 101}, 2, 2, 1, origin), "101 at (1, 0)");
    REFUSED(foresim_mapper_set_map(r.mapper, (int8_t[]){0, -2}, 2, 1, 1, origin), "-2 at (0, 1)");
    ck_assert(holds_map(r.mapper, before));
    foresim_mapper_destroy(r.mapper);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_robot_with_no_laser_finds_its_way_on_a_plan_of_any_grid, 0,
                        COUNT(grids));
    tcase_add_loop_test(tests, a_thin_slanting_wall_has_no_gap, 0, COUNT(grids));
    tcase_add_loop_test(tests, a_door_keeps_its_width, 0, 5);
    tcase_add_loop_test(tests, a_first_pose_that_is_a_little_off_is_corrected, 0, 3);
    tcase_add_test(tests, a_wall_begins_where_the_planners_does);
    tcase_add_test(tests, a_plan_replaces_the_map_and_keeps_the_target);
    tcase_add_test(tests, only_the_seen_part_must_fit);
    tcase_add_test(tests, a_bad_plan_changes_nothing);
}
