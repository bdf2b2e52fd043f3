/* The grid world, and making rooms. */
#include "support.h"

#include <math.h>

static foresim_gridworld *world_of(uint32_t width, uint32_t height)
{
    CONFIG(gridworld_config, config);
    config.width = width;
    config.height = height;
    foresim_gridworld *world = NULL;
    OK(foresim_gridworld_create(context, &config, &world));
    return world;
}

START_TEST(the_expert_solves_every_generated_problem)
{
    static const uint32_t sizes[][2] = {{4, 4}, {8, 8}, {31, 9}};
    const size_t width = sizes[_i][0];
    const size_t area = width * sizes[_i][1];
    foresim_gridworld *world = world_of(sizes[_i][0], sizes[_i][1]);
    uint8_t *obstacles = scratch(area, 1);
    uint8_t *moves = scratch(area, 1);
    for (uint64_t seed = 0; seed < 300; seed++) {
        int32_t goal[2];
        int32_t start[2];
        OK(foresim_gridworld_generate(world, seed, obstacles, area, goal, start));
        OK(foresim_gridworld_expert(world, moves, area));
        for (size_t i = 0; i < area; i++) {
            EXPECT(obstacles[i] || (i > width && i < area - width));
            moves[i] = (uint8_t)(moves[i] ? __builtin_ctz(moves[i]) : 0);
        }
        for (size_t row = 0; row < area; row += width)
            EXPECT(obstacles[row] && obstacles[row + width - 1]);
        foresim_rollout rollout;
        OK(foresim_gridworld_rollout(world, moves, area, start[0], start[1], NULL, 0, &rollout,
                                     sizeof rollout));
        EXPECT(rollout.outcome == FORESIM_SUCCESS && rollout.shortest >= 1);
        EXPECT_NEAR(rollout.length, rollout.shortest, 1e-9);
    }
    foresim_gridworld_destroy(world);
}
END_TEST

/* The shares of blocked inner cells in the authors' own maps. */
START_TEST(generated_maps_are_as_crowded_as_the_papers)
{
    static const uint32_t sides[] = {8, 16, 28};
    static const double shares[] = {0.107, 0.203, 0.207};
    const size_t side = sides[_i];
    foresim_gridworld *world = world_of(sides[_i], sides[_i]);
    uint8_t *obstacles = scratch(side, side);
    double blocked = 0;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        int32_t cells[4];
        OK(foresim_gridworld_generate(world, seed, obstacles, side * side, cells, cells + 2));
        for (size_t i = 0; i < side * side; i++)
            blocked += obstacles[i];
    }
    const double inner = (double)((side - 2) * (side - 2));
    EXPECT_NEAR((blocked / 1000 - (double)(4 * side - 4)) / inner, shares[_i], 0.015);
    foresim_gridworld_destroy(world);
}
END_TEST

START_TEST(a_rollout_may_take_fewer_moves_than_twice_the_experts_cells)
{
    enum {
        S = 1,
        N = 0,
        E = 2,
        W = 3,
        NW = 5
    };
    foresim_gridworld *world = world_of(3, 2);
    foresim_rollout r;
    const uint8_t three_moves[] = {S, 0, 0, E, N, 0};
    FAILS(foresim_gridworld_rollout(world, three_moves, 6, 0, 0, NULL, 0, &r, sizeof r),
          FORESIM_ERROR_STATE, "no map yet");
    OK(foresim_gridworld_set(world, (uint8_t[6]){0}, 6, 1, 0));
    OK(foresim_gridworld_rollout(world, three_moves, 6, 0, 0, NULL, 0, &r, sizeof r));
    ck_assert(r.outcome == FORESIM_SUCCESS && r.cell_count == 4);
    OK(foresim_gridworld_rollout(world, (uint8_t[]){S, 0, W, E, E, NW}, 6, 0, 0, NULL, 0, &r,
                                 sizeof r));
    ck_assert_uint_eq(r.outcome, FORESIM_TIMEOUT);

    const uint8_t wall[] = {0, 1, 0, 0, 1, 0};
    FAILS(foresim_gridworld_set(world, wall, 6, 1, 0), FORESIM_ERROR_ARGUMENT, "is a blocked cell");
    OK(foresim_gridworld_set(world, wall, 6, 2, 0));
    OK(foresim_gridworld_rollout(world, three_moves, 6, 0, 0, NULL, 0, &r, sizeof r));
    ck_assert(r.outcome == FORESIM_FAILURE && !r.solvable && r.shortest == 0);
    FAILS(foresim_gridworld_rollout(world, (uint8_t[6]){8}, 6, 0, 0, NULL, 0, &r, sizeof r),
          FORESIM_ERROR_ARGUMENT, "moves[0] is 8");
    foresim_gridworld_destroy(world);
}
END_TEST

static bool overlap(const double *a, const double *b, size_t axis, double slack)
{
    return fabs(a[axis] - b[axis]) < (a[3 + axis] + b[3 + axis]) / 2 + slack;
}

static void expect_plausible(const foresim_room_contents *room)
{
    for (size_t i = 0; i < room->object_count; i++) {
        const double *box = room->object_boxes + 6 * i;
        const double bottom = box[1] - box[4] / 2;
        bool held = bottom < 1e-9;
        for (size_t axis = 0; axis < 3; axis += 2) {
            const double far_wall = room->walls[axis ? 7 : 2];
            const double clearance = fmin(box[axis], far_wall - box[axis]) - box[3 + axis] / 2;
            EXPECT(clearance > -1e-6);
            held = held || clearance < 1e-6;
        }
        for (size_t j = 0; j < i; j++) {
            const double *other = room->object_boxes + 6 * j;
            const bool above = overlap(box, other, 0, -1e-6) && overlap(box, other, 2, -1e-6);
            EXPECT(!(above && overlap(box, other, 1, -1e-6)));
            held = held || (above && fabs(bottom - other[1] - other[4] / 2) < 1e-6);
        }
        EXPECT(held);
        for (size_t cell = 0; cell < room->cell_count; cell++) {
            const double spot[6] = {room->cells[2 * cell] * 0.25, 0,
                                    room->cells[2 * cell + 1] * 0.25};
            EXPECT(!(overlap(box, spot, 0, 0.19) && overlap(box, spot, 2, 0.19)));
        }
    }
}

START_TEST(generated_rooms_are_plausible_and_hold_every_class)
{
    uint32_t classes = 0;
    for (uint32_t seed = 0; seed < 200; seed++) {
        foresim_room *room;
        foresim_room_contents contents;
        OK(foresim_room_generate(context, seed % 4, seed, &room));
        OK(foresim_room_get_contents(room, &contents, sizeof contents));
        EXPECT(contents.kind == seed % 4 && contents.cell_count >= 24 && contents.wall_count == 4);
        expect_plausible(&contents);
        for (size_t i = 0; i < contents.object_count; i++)
            if (foresim_class_index(contents.object_types[i]) >= 0)
                classes |= 1U << foresim_class_index(contents.object_types[i]);
        foresim_room_destroy(room);
    }
    ck_assert_uint_eq(classes, (1U << 22) - 1);
}
END_TEST

START_TEST(a_bad_room_is_explained)
{
    foresim_room *room = NULL;
    CONFIG(room_contents, c);
    FAILS(foresim_room_create(context, &c, &room), FORESIM_ERROR_ARGUMENT, "cell_count is 0");
    c.cell_count = 2;
    c.cells = (int32_t[]){0, 0, 3000, 0};
    FAILS(foresim_room_create(context, &c, &room), FORESIM_ERROR_ARGUMENT, "3000 apart");
    c.cells = (int32_t[]){INT32_MIN, 0, INT32_MAX, 0};
    FAILS(foresim_room_create(context, &c, &room), FORESIM_ERROR_ARGUMENT, "cells[0]");
    c.cells = (int32_t[]){1, 1, 1, 1};
    c.object_count = 1;
    FAILS(foresim_room_create(context, &c, &room), FORESIM_ERROR_ARGUMENT, "object_types is NULL");
    c.object_types = (const char *[]){"Pot"};
    c.object_flags = (uint32_t[]){0};
    c.object_boxes = (double[]){0, (double)NAN, 0, 1, 1, 1};
    FAILS(foresim_room_create(context, &c, &room), FORESIM_ERROR_ARGUMENT,
          "objects[0] has a position of nan");
    c.object_boxes = (double[]){0, 0, 0, 1, -1, 1};
    FAILS(foresim_room_create(context, &c, &room), FORESIM_ERROR_ARGUMENT,
          "objects[0] has a size of -1");
    ck_assert_ptr_null(room);

    c.object_count = 0;
    OK(foresim_room_create(context, &c, &room));
    OK(foresim_room_get_contents(room, &c, sizeof c));
    ck_assert_uint_eq(c.cell_count, 1);
    foresim_room_destroy(room);
}
END_TEST

START_TEST(classes_are_found_however_they_are_typed)
{
    ck_assert_str_eq(foresim_class_name((uint32_t)foresim_class_index("garbage_CAN")),
                     "GarbageCan");
    ck_assert_int_eq(foresim_class_index("Potato"), -1);
    ck_assert_int_eq(foresim_class_index("Po"), -1);
    ck_assert_int_eq(foresim_class_index(NULL), -1);
    ck_assert_ptr_null(foresim_class_name(22));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_expert_solves_every_generated_problem, 0, 3);
    tcase_add_loop_test(tests, generated_maps_are_as_crowded_as_the_papers, 0, 3);
    tcase_add_test(tests, a_rollout_may_take_fewer_moves_than_twice_the_experts_cells);
    tcase_add_test(tests, generated_rooms_are_plausible_and_hold_every_class);
    tcase_add_test(tests, a_bad_room_is_explained);
    tcase_add_test(tests, classes_are_found_however_they_are_typed);
}
