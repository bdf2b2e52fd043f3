/* Scrolling a grid, and its landmarks with it. */
#include "mapper/landmarks.h"
#include "support.h"

enum {
    SIDE = 64,
    AREA = SIDE * SIDE,
    RANGE = 6
};

static const fs_occupancy_shape shape = {.side = SIDE, .block = 3, .range = RANGE, .radius = 1.6};

static fs_occupancy_grid empty_grid(void)
{
    return (fs_occupancy_grid){&shape, scratch(1, sizeof(fs_occupancy_state)),
                               scratch(AREA, sizeof(fs_occupancy_cell))};
}

static void read_at_random(const fs_occupancy_grid *grid)
{
    fs_occupancy_expect(grid, RANGE);
    for (size_t i = 0; i < 20; i++) {
        const fs_point point = {grid->state->x + 4 * noise(), grid->state->y + 4 * noise()};
        if (below(3))
            fs_occupancy_clear(grid, fs_occupancy_cell_at(grid, point.x, point.y));
        else
            fs_occupancy_block(grid, point);
    }
    fs_occupancy_find_frontiers(grid);
}

static size_t obstacles_crowding(const fs_occupancy_grid *grid, fs_cell cell)
{
    const fs_point centre = fs_occupancy_centre(grid, cell);
    size_t count = 0;
    for (fs_cell at = {0, cell.y - 3}; at.y <= cell.y + 3; at.y++)
        for (at.x = cell.x - 3; at.x <= cell.x + 3; at.x++) {
            const fs_point point = fs_occupancy_point(grid, at);
            count += fs_occupancy_at(grid, at)->bits & FS_BLOCKED &&
                     hypot(point.x - centre.x, point.y - centre.y) < shape.radius;
        }
    return count;
}

/* Returns how many seen cells were kept. */
static size_t expect_moved(const fs_occupancy_cell *before, const fs_occupancy_grid *grid,
                           fs_point shift)
{
    const fs_box whole = {0, 0, SIDE, SIDE};
    size_t kept = 0;
    for (size_t i = 0; i < AREA; i++) {
        const fs_cell at = fs_occupancy_cell_of(grid, i);
        const fs_cell from = {at.x - (int32_t)shift.x, at.y - (int32_t)shift.y};
        const bool is_inside = fs_box_contains(fs_box_grown(whole, -FS_OCCUPANCY_BORDER), at);
        const fs_occupancy_cell expected = is_inside && fs_box_contains(whole, from)
                                               ? before[fs_occupancy_index(grid, from)]
                                               : (fs_occupancy_cell){0};
        const fs_occupancy_cell *cell = &grid->cells[i];
        EXPECT(cell->bits == expected.bits && cell->point == expected.point &&
               cell->found == expected.found);
        EXPECT(cell->crowding == (is_inside ? obstacles_crowding(grid, at) : 0));
        kept += cell->bits != 0;
    }
    return kept;
}

START_TEST(a_scroll_moves_every_cell_that_fits_by_whole_blocks)
{
    const fs_occupancy_grid grid = empty_grid();
    fs_occupancy_state *state = grid.state;
    fs_occupancy_cell *before = scratch(AREA, sizeof *before);
    const double heading = _i * FS_EIGHTH_TURN + 0.1;
    size_t scrolls = 0;
    for (state->step = 1; state->step < 70; state->step++) {
        state->x += sin(heading);
        state->y += cos(heading);
        if (!fs_occupancy_has_room(&grid)) {
            const fs_point agent = {state->x, state->y};
            memcpy(before, grid.cells, AREA * sizeof *before);
            const fs_point shift = fs_occupancy_scroll(&grid);
            EXPECT(fmod(shift.x, shape.block) == 0 && fmod(shift.y, shape.block) == 0);
            EXPECT(state->x == agent.x + shift.x && state->y == agent.y + shift.y);
            EXPECT(state->moved_at == state->step);
            EXPECT(expect_moved(before, &grid, shift) > 50);
            scrolls++;
        }
        read_at_random(&grid);
    }
    ck_assert(fs_occupancy_is_sound(&grid));
    ck_assert_uint_gt(scrolls, 1);
}
END_TEST

START_TEST(a_leap_off_the_map_forgets_it)
{
    const fs_occupancy_grid grid = empty_grid();
    read_at_random(&grid);
    grid.state->x = _i ? 1e30 : 3 * SIDE;
    fs_occupancy_scroll(&grid);
    ck_assert(fs_occupancy_is_sound(&grid));
    ck_assert(same_bits(grid.cells, empty_grid().cells, AREA * sizeof *grid.cells));
}
END_TEST

START_TEST(landmarks_follow_a_scroll_or_leave_the_map)
{
    const fs_occupancy_grid grid = empty_grid();
    fs_landmark list[2] = {{.x = -25},
                           {.x = 3, .y = 4, .seen_from = {1, 2}, .latest = {.x = 5, .y = 6}}};
    uint32_t count = COUNT(list);
    fs_landmarks_shift(&(fs_landmarks){list, &count, COUNT(list)}, &grid, (fs_point){-9, 3});
    ck_assert_uint_eq(count, 1);
    ck_assert(list[0].x == -6 && list[0].y == 7);
    ck_assert(list[0].seen_from[0] == -8 && list[0].seen_from[1] == 5);
    ck_assert(list[0].latest.x == -4 && list[0].latest.y == 9);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_scroll_moves_every_cell_that_fits_by_whole_blocks, 0, 8);
    tcase_add_loop_test(tests, a_leap_off_the_map_forgets_it, 0, 2);
    tcase_add_test(tests, landmarks_follow_a_scroll_or_leave_the_map);
}
