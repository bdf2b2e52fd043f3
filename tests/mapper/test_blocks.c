/* The blocks of a grid: distances along their graph, and the tallies of their cells. */
#include "mapper/ray.h"
#include "mapper/tallies.h"
#include "support.h"

enum {
    SIDE = 48,
    AREA = SIDE * SIDE,
    LANE = 5
};

static const fs_box known = {5, 7, 41, 42};

/* All of its known cells are open. */
static fs_occupancy_grid grid_with_blocks_of(int32_t block)
{
    fs_occupancy_shape *shape = scratch(1, sizeof *shape);
    *shape = (fs_occupancy_shape){.side = SIDE, .block = block};
    const fs_occupancy_grid grid = {shape, scratch(1, sizeof(fs_occupancy_state)),
                                    scratch(AREA, sizeof(fs_occupancy_cell))};
    grid.state->known = known;
    for (size_t i = 0; i < AREA; i++)
        grid.cells[i].bits = fs_box_contains(known, fs_occupancy_cell_of(&grid, i)) ? FS_OPEN : 0;
    return grid;
}

static fs_block_graph graph_of(const fs_occupancy_grid *grid)
{
    fs_block_graph graph = {.lanes = FS_LANE_GROUP,
                            .nodes = scratch(AREA, sizeof *graph.nodes),
                            .links = scratch(AREA, 1),
                            .closeness = scratch(AREA, FS_LANE_GROUP)};
    fs_block_graph_begin(&graph, grid);
    fs_block_graph_link(&graph, grid);
    return graph;
}

/* In blocks, from a landmark at `from`. Infinite if no route is short enough to count. */
static double distance_between(const fs_occupancy_grid *grid, fs_cell from, fs_cell to)
{
    const fs_block_graph graph = graph_of(grid);
    const fs_point p = fs_occupancy_centre(grid, from);
    const fs_landmark landmark = {
        .x = (float)p.x, .y = (float)p.y, .seen_from = {(float)p.x, (float)p.y}};
    fs_block_graph_clear(&graph);
    fs_block_graph_seed(&graph, grid, &landmark, LANE);
    fs_block_graph_spread(&graph, 2);
    const uint8_t *closeness = fs_block_closeness(&graph, grid, fs_occupancy_index(grid, to));
    for (size_t lane = 0; lane < graph.lanes; lane++)
        EXPECT(lane == LANE || closeness[lane] == 0);
    return closeness[LANE] ? (double)(UINT8_MAX - closeness[LANE]) / FS_TICKS_A_BLOCK
                           : (double)INFINITY;
}

START_TEST(distances_go_round_a_wall)
{
    const fs_occupancy_grid grid = grid_with_blocks_of(2);
    const fs_cell left = {21, 13};
    const fs_cell right = {25, 13};
    ck_assert_double_eq(distance_between(&grid, left, right), 2);

    /* The wall's end is 8 blocks up. A route goes there, crosses aslant, and comes back. */
    for (int32_t y = known.top; y < 28; y++)
        fs_occupancy_at(&grid, (fs_cell){23, y})->bits = FS_BLOCKED;
    ck_assert_double_eq_tol(distance_between(&grid, left, right), 17, 1);
    ck_assert_double_eq_tol(distance_between(&grid, right, left), 17, 1);
    ck_assert_double_eq(distance_between(&grid, left, (fs_cell){21, 23}), 5);

    for (int32_t y = known.top; y < known.bottom; y++)
        fs_occupancy_at(&grid, (fs_cell){23, y})->bits = FS_BLOCKED;
    ck_assert(isinf(distance_between(&grid, left, right)));
}
END_TEST

START_TEST(nothing_slips_through_a_slanting_wall)
{
    const fs_occupancy_grid grid = grid_with_blocks_of(_i);
    for (int32_t y = known.top; y < known.right; y++)
        fs_occupancy_at(&grid, (fs_cell){y, y})->bits = FS_BLOCKED;
    const fs_cell cells[2] = {{15, 26}, {26, 15}};
    ck_assert(!fs_is_in_sight(&grid, fs_occupancy_centre(&grid, cells[0]),
                              fs_occupancy_centre(&grid, cells[1])));
    ck_assert(isinf(distance_between(&grid, cells[0], cells[1])));
    ck_assert(isfinite(distance_between(&grid, cells[0], (fs_cell){10, 35})));
}
END_TEST

/* The kinds, spelled out. */
static void count_cell(const fs_occupancy_cell *cell, fs_inspection inspection, fs_cell_tally *t)
{
    const bool is_open = cell->bits & FS_OPEN;
    const bool counts = is_open && !(cell->bits & FS_DISMISSED);
    const bool is_unviewed = counts && cell->closeness < inspection.glimpsed;
    const bool is_glimpsed = counts && !is_unviewed && cell->closeness < inspection.inspected;
    t->of[FS_TALLY_FRONTIER] += counts && cell->bits & FS_FRONTIER;
    t->of[FS_TALLY_UNVIEWED] += is_unviewed;
    t->of[FS_TALLY_UNVIEWED_EDGE] += is_unviewed && cell->bits & FS_EDGE;
    t->of[FS_TALLY_GLIMPSED] += is_glimpsed;
    t->of[FS_TALLY_GLIMPSED_EDGE] += is_glimpsed && cell->bits & FS_EDGE;
    t->of[FS_TALLY_OPEN] += is_open;
    t->of[FS_TALLY_BLOCKED] += (cell->bits & FS_BLOCKED) != 0;
    t->of[FS_TALLY_WALKED] += is_open && cell->faced;
}

START_TEST(tallies_agree_with_counting_each_cell)
{
    const fs_occupancy_grid grid = grid_with_blocks_of(_i);
    for (fs_occupancy_cell *cell = grid.cells; cell < grid.cells + AREA; cell++)
        if (cell->bits && below(3))
            cell->bits = below(2) ? FS_BLOCKED : 0;
        else if (cell->bits)
            *cell = (fs_occupancy_cell){.bits = (uint8_t)(FS_OPEN | FS_FRONTIER * below(32)),
                                        .faced = (uint8_t)below(2),
                                        .closeness = (uint8_t)(50 * below(6))};
    const fs_inspection inspection = {100, 200};
    const fs_block_graph graph = graph_of(&grid);
    fs_cell_tallies tallies = {.sums = scratch(AREA, sizeof *tallies.sums)};
    fs_cell_tallies_count(&tallies, &grid, &graph, inspection);
    for (size_t trial = 0; trial < 100; trial++) {
        const fs_cell block = {
            graph.blocks.left + (int32_t)below(fs_box_width(graph.blocks)),
            graph.blocks.top + (int32_t)below((size_t)(graph.blocks.bottom - graph.blocks.top))};
        const int32_t radius = (int32_t)below(4);
        const fs_box box = fs_box_grown(fs_box_of(block), radius);
        fs_cell_tally expected = {{0}};
        for (size_t i = 0; i < AREA; i++)
            if (fs_box_contains(box, fs_block_of(&grid, fs_occupancy_cell_of(&grid, i))))
                count_cell(&grid.cells[i], inspection, &expected);
        const fs_cell_tally found = fs_tally_in(&tallies, box);
        EXPECT(same_bits(&found, &expected, sizeof found));
        EXPECT(radius > 0 || fs_has_open_cell(&tallies, block) == (expected.of[FS_TALLY_OPEN] > 0));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, distances_go_round_a_wall);
    tcase_add_loop_test(tests, nothing_slips_through_a_slanting_wall, 2, 6);
    tcase_add_loop_test(tests, tallies_agree_with_counting_each_cell, 1, 7);
}
