/* A six-action mapper's rays, and the values of its poses. */
#include "mapper/discrete/pose_field.h"
#include "mapper/discrete/ranges.h"
#include "support.h"

enum {
    SIDE = 48,
    MIDDLE = SIDE / 2,
    RAYS = 9,
    GOALS = 6
};

static const fs_occupancy_shape shape = {.side = SIDE, .block = 2, .range = 8};

static void scan(const fs_occupancy_grid *grid, const real *ranges, double scale)
{
    fs_ranges_observe(grid, &(fs_range_sensor){RAYS, FS_HALF_TURN, FS_QUARTER_TURN}, ranges, scale);
    fs_occupancy_find_frontiers(grid);
}

static fs_occupancy_grid empty_grid(void)
{
    return (fs_occupancy_grid){&shape, scratch(1, sizeof(fs_occupancy_state)),
                               scratch((size_t)SIDE * SIDE, sizeof(fs_occupancy_cell))};
}

static unsigned bits_at(const fs_occupancy_grid *grid, int32_t x, int32_t y)
{
    return grid->cells[fs_occupancy_index(grid, (fs_cell){MIDDLE + x, MIDDLE + y})].bits;
}

START_TEST(a_scan_opens_the_rays_and_blocks_their_ends)
{
    const fs_occupancy_grid grid = empty_grid();
    grid.state->heading = 2 * FS_EIGHTH_TURN; /* Toward +x, so its left is +y. */
    scan(&grid, (real[RAYS]){2, 0, 0, 0, 3, 0, 0, 0, 8}, 1);
    ck_assert_uint_eq(bits_at(&grid, 3, 0) & ~(unsigned)FS_FRONTIER, FS_OPEN | FS_EDGE);
    ck_assert_uint_eq(bits_at(&grid, 4, 0), FS_BLOCKED);
    ck_assert(bits_at(&grid, 0, 2) & FS_OPEN);
    ck_assert_uint_gt(fs_occupancy_at(&grid, (fs_cell){MIDDLE + 3, MIDDLE})->closeness, 0);
    ck_assert_uint_eq(fs_occupancy_at(&grid, (fs_cell){MIDDLE, MIDDLE + 2})->closeness, 0);
    ck_assert(bits_at(&grid, 0, 3) & FS_BLOCKED);

    /* A ray at its full reach has met nothing. */
    ck_assert(bits_at(&grid, 0, -8) & FS_FRONTIER);
    ck_assert_uint_eq(bits_at(&grid, 0, -9), 0);
    ck_assert_uint_eq(bits_at(&grid, -1, 0), 0);

    scan(&grid, (real[RAYS]){2, 0, 0, 0, 5, 0, 0, 0, 1}, 1);
    ck_assert(bits_at(&grid, 4, 0) & FS_OPEN && bits_at(&grid, 0, -2) & FS_BLOCKED);
    ck_assert(fs_occupancy_is_sound(&grid));
    fs_occupancy_wipe(&grid);
    ck_assert(same_bits(grid.cells, empty_grid().cells, sizeof *grid.cells * SIDE * SIDE));
}
END_TEST

START_TEST(a_gap_in_a_wall_is_a_frontier_only_to_the_thorough)
{
    const fs_occupancy_grid grid = empty_grid();
    scan(&grid, (real[RAYS]){1, 1, 1, 1, 1, 1, 1, 1, 1}, 8);
    for (int32_t x = -1; x <= 1; x++)
        grid.cells[fs_occupancy_index(&grid, (fs_cell){MIDDLE + x, MIDDLE - 1})].bits =
            x ? FS_BLOCKED : 0;
    scan(&grid, (real[RAYS]){1, 1, 1, 1, 1, 1, 1, 1, 1}, 8);
    ck_assert(!(bits_at(&grid, 0, 0) & FS_FRONTIER));
    fs_occupancy_be_thorough(&grid, true);
    fs_occupancy_find_frontiers(&grid);
    ck_assert(bits_at(&grid, 0, 0) & FS_FRONTIER);
}
END_TEST

/* Plain value iteration, with the moves spelled out. */
static uint32_t (*iterate(const fs_occupancy_grid *grid,
                          const fs_pose_goal *goals))[FS_OCCUPANCY_HEADINGS]
{
    static const int steps[8] = {SIDE, SIDE + 1, 1, 1 - SIDE, -SIDE, -SIDE - 1, -1, SIDE - 1};
    uint32_t(*costs)[FS_OCCUPANCY_HEADINGS] = scratch((size_t)SIDE * SIDE, sizeof *costs);
    for (size_t i = 0; i < (size_t)SIDE * SIDE * 8; i++)
        costs[i / 8][i % 8] = FS_POSE_UNREACHED;
    for (const fs_pose_goal *goal = goals; goal < goals + GOALS; goal++)
        for (size_t heading = 0; heading < 8; heading++)
            if (goal->headings >> heading & 1 && goal->delay < costs[goal->cell][heading])
                costs[goal->cell][heading] = goal->delay;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < SIDE * SIDE * 8; i++) {
            const int cell = i / 8;
            if (!(grid->cells[cell].bits & FS_OPEN))
                continue;
            const uint32_t next[3] = {costs[cell][(i + 1) % 8], costs[cell][(i + 7) % 8],
                                      costs[cell + steps[i % 8]][i % 8]};
            for (size_t move = 0; move < 3; move++)
                if (next[move] + 1 < costs[cell][i % 8]) {
                    costs[cell][i % 8] = next[move] + 1;
                    changed = true;
                }
        }
    }
    return costs;
}

static uint32_t open_cell(const fs_occupancy_grid *grid)
{
    for (;;) {
        const size_t cell = below((size_t)SIDE * SIDE);
        if (grid->cells[cell].bits & FS_OPEN)
            return (uint32_t)cell;
    }
}

START_TEST(the_field_is_the_fixed_point_of_value_iteration)
{
    const fs_occupancy_grid grid = empty_grid();
    grid.state->known = (fs_box){8, 8, 36, 30};
    fs_pose_field field = {scratch((size_t)SIDE * SIDE, 1),
                           scratch((size_t)SIDE * SIDE, sizeof *field.costs),
                           .next_goal = scratch(GOALS, sizeof(uint32_t))};
    for (size_t i = 0; i < 2; i++) {
        field.fresh[i] = scratch((size_t)SIDE * SIDE, 1);
        field.fronts[i] = scratch((size_t)SIDE * SIDE, sizeof(uint32_t));
    }
    size_t cut_off = 0;
    for (size_t trial = 0; trial < 60; trial++) {
        for (size_t cell = 0; cell < (size_t)SIDE * SIDE; cell++)
            grid.cells[cell].bits =
                fs_box_contains(grid.state->known,
                                (fs_cell){(int32_t)cell % SIDE, (int32_t)cell / SIDE}) &&
                        below(10) < 3 + trial % 6
                    ? FS_OPEN
                    : 0;
        fs_pose_goal goals[GOALS];
        for (size_t i = 0; i < GOALS; i++)
            goals[i] = (fs_pose_goal){open_cell(&grid), (uint8_t)(1 + below(255)),
                                      (uint8_t)below(trial % 2 ? 20 : FS_DELAYS)};
        const fs_cell_pose start = {open_cell(&grid), (uint8_t)below(8)};
        fs_pose_field_solve(&field, &grid, goals, GOALS, start);

        uint32_t(*expected)[FS_OCCUPANCY_HEADINGS] = iterate(&grid, goals);
        const uint32_t own = expected[start.cell][start.heading];
        cut_off += own == FS_POSE_UNREACHED;
        for (uint32_t i = 0; i < SIDE * SIDE * 8; i++) {
            const uint32_t cost = expected[i / 8][i % 8];
            EXPECT(fs_pose_cost(&field, (fs_cell_pose){i / 8, i % 8}) ==
                   (cost <= own + 1 ? cost : FS_POSE_UNREACHED));
        }
    }
    ck_assert(cut_off > 0 && cut_off < 30);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_scan_opens_the_rays_and_blocks_their_ends);
    tcase_add_test(tests, a_gap_in_a_wall_is_a_frontier_only_to_the_thorough);
    tcase_add_test(tests, the_field_is_the_fixed_point_of_value_iteration);
}
