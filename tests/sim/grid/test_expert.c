#include "sim/grid/expert.h"
#include "support.h"

#include <math.h>

static double length_through(const fs_grid *grid, const double *lengths, fs_cell cell, size_t move)
{
    if (!fs_grid_is_free(grid, cell) || !fs_grid_allows(grid, cell, move))
        return HUGE_VAL;
    return lengths[fs_grid_index(grid, fs_cell_after(cell, move))] + (move < 4 ? 1 : sqrt(2));
}

static fs_cell cell_of(const fs_grid *grid, size_t index)
{
    return (fs_cell){(int32_t)(index % grid->width), (int32_t)(index / grid->width)};
}

static double *bellman_ford(const fs_grid *grid, size_t goal)
{
    const size_t area = fs_grid_area(grid);
    double *lengths = scratch(area, sizeof *lengths);
    for (size_t i = 0; i < area; i++)
        lengths[i] = i == goal ? 0 : HUGE_VAL;
    for (size_t round = 0; round < area; round++)
        for (size_t i = 0; i < area; i++)
            for (size_t move = 0; move < grid->moves; move++)
                lengths[i] =
                    fmin(lengths[i], length_through(grid, lengths, cell_of(grid, i), move));
    return lengths;
}

START_TEST(the_solver_finds_every_length_and_every_tied_move)
{
    for (uint32_t trial = 0; trial < 200; trial++) {
        fs_grid grid = {.moves = trial % 3 ? 8 : 4, .corners = trial % 2};
        grid.width = 1 + (uint32_t)below(12);
        grid.height = 1 + (uint32_t)below(12);
        const size_t area = fs_grid_area(&grid);
        const size_t goal = below(area);
        uint8_t *blocked = scratch(area, 1);
        for (size_t i = 0; i < area; i++)
            blocked[i] = i != goal && below(100) < trial % 45;
        grid.blocked = blocked;

        fs_expert expert;
        fs_arena arena = {0};
        fs_expert_lay_out(&expert, &arena, area);
        fs_expert_lay_out(&expert, &(fs_arena){.memory = scratch(arena.used, 1)}, area);
        fs_expert_run(&expert, &grid, cell_of(&grid, goal));

        const double *lengths = bellman_ford(&grid, goal);
        for (size_t i = 0; i < area; i++) {
            EXPECT((expert.lengths[i] == FS_NO_ROUTE) == (lengths[i] == HUGE_VAL));
            if (lengths[i] < HUGE_VAL)
                EXPECT_NEAR((double)expert.lengths[i] / FS_STRAIGHT_LENGTH, lengths[i], 1e-9);
            unsigned best = 0;
            for (size_t move = 0; move < grid.moves; move++)
                if (fabs(length_through(&grid, lengths, cell_of(&grid, i), move) - lengths[i]) <
                    1e-9)
                    best |= 1U << move;
            EXPECT(expert.best_moves[i] == best);
        }
    }
}
END_TEST

START_TEST(the_corner_rule_decides_a_diagonal)
{
    const size_t south_east = 6;
    fs_grid grid = {2, 2, 8, FORESIM_CORNERS_ALLOW, (uint8_t[]){0, 1, 1, 0}};
    ck_assert(fs_grid_allows(&grid, (fs_cell){0, 0}, south_east));
    grid.corners = FORESIM_CORNERS_FORBID;
    grid.blocked = (uint8_t[]){0, 0, 1, 0};
    ck_assert(!fs_grid_allows(&grid, (fs_cell){0, 0}, south_east));
    grid.blocked = (uint8_t[]){0, 0, 0, 0};
    ck_assert(fs_grid_allows(&grid, (fs_cell){0, 0}, south_east));
    ck_assert(!fs_grid_allows(&grid, (fs_cell){1, 1}, south_east));
}
END_TEST

START_TEST(a_walk_ends_at_a_goal_a_collision_or_its_limit)
{
    const fs_grid grid = {3, 1, 4, FORESIM_CORNERS_ALLOW, (uint8_t[]){0, 0, 0}};
    const uint8_t is_goal[] = {0, 0, 1};
    const fs_cell start = {0, 0};
    int32_t cells[20];
    fs_walk walk = fs_grid_walk(&grid, (uint8_t[]){2, 2, 0}, is_goal, start, 2, cells);
    ck_assert(walk.outcome == FORESIM_SUCCESS && walk.cell_count == 3 && walk.length == 2);
    walk = fs_grid_walk(&grid, (uint8_t[]){2, 0, 0}, is_goal, start, 9, cells);
    ck_assert(walk.outcome == FORESIM_FAILURE && walk.cell_count == 3 && cells[5] == -1);
    walk = fs_grid_walk(&grid, (uint8_t[]){2, 3, 0}, is_goal, start, 9, cells);
    ck_assert(walk.outcome == FORESIM_TIMEOUT && walk.cell_count == 10);
    walk = fs_grid_walk(&grid, (uint8_t[]){2, 3, 0}, is_goal, start, FS_UNTIL_CYCLE, NULL);
    ck_assert(walk.outcome == FORESIM_TIMEOUT && walk.cell_count == 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_solver_finds_every_length_and_every_tied_move);
    tcase_add_test(tests, the_corner_rule_decides_a_diagonal);
    tcase_add_test(tests, a_walk_ends_at_a_goal_a_collision_or_its_limit);
}
