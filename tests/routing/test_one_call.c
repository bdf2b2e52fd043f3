/* Routes in one call, by each method, against flow fields and plain geometry. */
#include "planner/plan.h"
#include "routing/jump_search.h"
#include "sites.h"

enum {
    SEEDS = 60,
    TRIPS = 40,
    AMPLE_BYTES_A_CELL = 2000
};

typedef enum ground {
    EVEN,
    EVEN_FOR_A_POINT,
    EVEN_AND_SPECKLED,
    LEARNED,
    ONE_WAY,
    GROUNDS
} ground;

static size_t area_of(const site *s)
{
    return (size_t)s->config.width * s->config.height;
}

static site site_of(int seed)
{
    site s = random_site(seed);
    const ground kind = (ground)(seed % GROUNDS);
    foresim_planner_destroy(s.planner);
    s.moves = kind < LEARNED ? 8 : s.moves;
    s.planner = cost_planner(s.moves, kind == LEARNED ? 8 : 0, 6, 0, 0.3F);
    if (kind == EVEN_FOR_A_POINT || kind == EVEN_AND_SPECKLED)
        s.radius = below(2) ? 0 : uniform(0, 0.41);
    s.config.radius = s.radius * s.config.resolution;
    const size_t percent = kind == EVEN_AND_SPECKLED ? 5 + below(40) : 0;
    for (size_t i = 0; i < area_of(&s); i++)
        s.cells[i] |= below(100) < percent;
    s.config.one_way = kind == ONE_WAY;
    s.masks = kind == ONE_WAY ? scratch(area_of(&s), 1) : NULL;
    for (size_t i = 0; s.masks && i < area_of(&s); i++)
        s.masks[i] = below(4) ? UINT8_MAX : (uint8_t)below(256);
    return s;
}

static xy last_of(route r)
{
    return (xy){r.points[2 * r.count - 2], r.points[2 * r.count - 1]};
}

static double cost_of(const foresim_plan *plan, route r)
{
    double cost = 0;
    if (r.count > 0)
        EXPECT(foresim_plan_path_cost(plan, r.points, 2 * r.count, &cost, &(double){0}) == 0);
    return cost;
}

/* Returns whether it was found with no A* but that of the way out of the inflation zone. */
static bool expect_cheapest(const site *s, foresim_plan *plan, foresim_plan *reference)
{
    const xy start = random_place(s);
    const xy from = in_metres(s, start);
    const xy to = in_metres(s, random_place(s));
    const route expected = trip(reference, from.x, from.y, to.x, to.y);
    const route cells = one_call(plan, from, to, FORESIM_ROUTE_CELLS);
    const bool is_quick = plan->search.trip.phase != FS_TRIP_DONE || expected.count == 0;
    plan->search.trip.phase = FS_TRIP_STARTING;
    const route turns = one_call(plan, from, to, FORESIM_ROUTE_TURNS);
    EXPECT(cells.status == expected.status && turns.status == expected.status);
    EXPECT((cells.count == 0) == (expected.count == 0) && turns.count <= cells.count);
    if (expected.count == 0)
        return is_quick;

    expect_clear(s, start, cells.points, cells.count);
    EXPECT(same_bits(cells.points, expected.points, sizeof(xy)));
    EXPECT(last_of(cells).x == last_of(expected).x && last_of(cells).y == last_of(expected).y);
    EXPECT_NEAR(cost_of(reference, cells), cost_of(reference, expected), 1e-6);
    EXPECT_NEAR(plan->route.cost * s->config.resolution, cost_of(reference, expected), 1e-6);

    size_t next_turn = 1;
    for (size_t i = 1; i < cells.count; i++) {
        const xy a = in_cells(s, cells.points + 2 * i - 2);
        const xy b = in_cells(s, cells.points + 2 * i);
        const xy c = i + 1 < cells.count ? in_cells(s, cells.points + 2 * i + 2) : a;
        EXPECT_NEAR(fmax(fabs(b.x - a.x), fabs(b.y - a.y)), 1, ROUNDING);
        if (hypot(c.x - 2 * b.x + a.x, c.y - 2 * b.y + a.y) > 0.5)
            EXPECT(same_bits(turns.points + 2 * next_turn++, cells.points + 2 * i, sizeof(xy)));
    }
    EXPECT(next_turn == turns.count);
    return is_quick;
}

static size_t count_quick_routes(const site *s, foresim_plan *plan)
{
    foresim_plan *reference = plan_on(s);
    size_t quick = 0;
    for (size_t i = 0; i < TRIPS; i++)
        quick += expect_cheapest(s, plan, reference);
    foresim_plan_destroy(reference);
    return quick;
}

/* The trial is rigged: the hierarchy seldom wins it on a small map, and would go untested. */
static void build_index(foresim_plan *plan, fs_index_stage wanted)
{
    fs_index *index = &plan->terrain->index;
    foresim_status status;
    do {
        const bool is_contracting = index->stage == FS_INDEX_CONTRACTING;
        status = foresim_plan_update_index(plan, is_contracting ? 1 : 1 + below(300));
        index->trial.saved_work = wanted == FS_INDEX_HAS_HIERARCHY ? INT32_MAX : INT32_MIN;
    } while (status == FORESIM_IN_PROGRESS);
    OK(status);
    EXPECT(index->stage == wanted);
}

START_TEST(each_method_finds_a_cheapest_route_as_the_map_changes)
{
    const site s = site_of(_i);
    foresim_plan *plan = plan_on(&s);
    OK(foresim_plan_create_index(plan, AMPLE_BYTES_A_CELL * area_of(&s)));
    for (int round = 0; round < 2; round++) {
        const size_t quick = count_quick_routes(&s, plan);
        EXPECT(_i % GROUNDS >= LEARNED || quick > TRIPS / 2);

        const long allocations = heap.allocations;
        const bool has_landmarks = _i % GROUNDS < LEARNED && (_i + round) % 2;
        build_index(plan, has_landmarks ? FS_INDEX_HAS_LANDMARKS : FS_INDEX_HAS_HIERARCHY);
        EXPECT(heap.allocations == allocations);
        EXPECT(count_quick_routes(&s, plan) >= (s.masks ? TRIPS / 4 : TRIPS));

        for (int i = 0; i < 6; i++)
            add_obstacle(&s, i % 2 == 0);
        give_map(&s, plan);
        EXPECT(foresim_plan_update_index(plan, 1 + below(3 * area_of(&s))) >= 0);
    }
    foresim_plan_destroy(plan);
    foresim_planner_destroy(s.planner);
}
END_TEST

/* Rows of wall with a gap at alternate ends, and a post here and there. */
static site switchback(uint32_t width, uint32_t height)
{
    site s = {.config = plan_config(width, height), .planner = shortest_planner(), .moves = 8};
    s.cells = scratch(area_of(&s), 1);
    s.walls = (wall_map){s.cells, (int)width, (int)height, 1, true};
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++) {
            const bool is_gap = (y / 4 % 2 ? x : width - 1 - x) < 3;
            s.cells[y * width + x] = y % 4 == 3 ? !is_gap : y % 4 == 1 && below(9) == 0;
        }
    return s;
}

START_TEST(routes_stay_cheapest_where_the_distances_to_landmarks_wrap_round)
{
    const site s = switchback(300, 160);
    foresim_plan *plan = plan_on(&s);
    const route longest = one_call(plan, (xy){0, 0}, (xy){0, 158}, FORESIM_ROUTE_CELLS);
    ck_assert_uint_gt(longest.count, UINT16_MAX / FS_PARTS_OF_A_CELL);
    OK(foresim_plan_create_index(plan, AMPLE_BYTES_A_CELL * area_of(&s)));
    build_index(plan, FS_INDEX_HAS_LANDMARKS);
    ck_assert_uint_eq(count_quick_routes(&s, plan), TRIPS);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(s.planner);
}
END_TEST

/* Without them, the search goes about as far back along the corridor as it goes forward. */
START_TEST(landmarks_spare_a_search_its_dead_ends)
{
    const site s = switchback(120, 80);
    foresim_plan *plan = plan_on(&s);
    OK(foresim_plan_create_index(plan, AMPLE_BYTES_A_CELL * area_of(&s)));
    build_index(plan, FS_INDEX_HAS_LANDMARKS);
    const size_t nodes = plan->terrain->map.graph.node_count;
    int64_t work[2];
    for (size_t i = 0; i < 2; i++) {
        fs_scratch memory = {nodes, scratch(nodes, sizeof(uint64_t)),
                             scratch(nodes, sizeof(uint32_t)), 0};
        fs_turns turns = {.cells = scratch(nodes, sizeof(fs_waypoint)), .capacity = nodes};
        fs_turns_begin(&turns, (fs_cell){60, 40});
        EXPECT(fs_jump_search(&plan->terrain->map,
                              i ? plan->terrain->index.landmarks.distances : NULL, &memory,
                              (fs_cell){60, 76}, &turns));
        work[i] = memory.work;
    }
    ck_assert_int_lt(3 * work[1], 2 * work[0]);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(s.planner);
}
END_TEST

static void expect_no_hidden_jump_point(const fs_terrain *map)
{
    const fs_box bounds = map->layers.bounds;
    for (fs_cell cell = {0, 0}; cell.y < bounds.bottom; cell.y++)
        for (cell.x = 0; cell.x < bounds.right; cell.x++)
            for (size_t move = 0; move < FS_STRAIGHT_MOVES; move++) {
                const bool is_forward = move == FS_MOVE_RIGHT || move == FS_MOVE_DOWN;
                const fs_jump scan =
                    fs_jump_from(&map->jump_points, cell, move,
                                 is_forward ? FS_FORWARD_PLANE : FS_BACKWARD_PLANE, INT32_MAX);
                const bool has_prospect = fs_jump_has_prospect(&map->jump_points, cell, move);
                EXPECT(has_prospect == scan.is_open ||
                       (has_prospect && scan.steps > 3 * FS_WORD_CELLS));
            }
}

START_TEST(prospects_follow_changes_far_along_a_row_or_a_column)
{
    foresim_planner *planner = shortest_planner();
    const foresim_plan_config config = _i ? plan_config(12, 700) : plan_config(700, 12);
    foresim_terrain *terrain = NULL;
    OK(foresim_terrain_create(planner, &config, &terrain));
    uint32_t walls[6][4] = {{0}};
    for (size_t change = 0; change < 60; change++) {
        uint32_t *wall = walls[below(COUNT(walls))];
        wall[2] = wall[3] = 1;
        OK(foresim_terrain_set_map(terrain, wall, &(uint8_t){0}, 1));
        wall[0] = (uint32_t)below(config.width);
        wall[1] = (uint32_t)below(config.height);
        OK(foresim_terrain_set_map(terrain, wall, &(uint8_t){1}, 1));
        OK(foresim_terrain_update(terrain, 0));
        expect_no_hidden_jump_point(&terrain->map);
    }
    foresim_terrain_destroy(terrain);
    foresim_planner_destroy(planner);
}
END_TEST

static bool is_on_route(const float *values, const site *s, xy cell)
{
    return isfinite(values[(size_t)cell.y * s->config.width + (size_t)cell.x]);
}

/* With no radius and no masks, what a start can reach is what can reach it. */
START_TEST(a_goal_out_of_reach_gives_way_to_the_nearest_cell_within_it)
{
    site s = site_of(GROUNDS * _i + EVEN_AND_SPECKLED);
    s.config.radius = s.radius = 0;
    foresim_plan *plan = plan_on(&s);
    float *values = scratch(area_of(&s), sizeof *values);
    for (size_t i = 0; i < TRIPS; i++) {
        const xy from = in_metres(&s, random_place(&s));
        const xy goal = {(double)below(s.config.width), (double)below(s.config.height)};
        const route r = one_call(plan, from, in_metres(&s, goal), FORESIM_ROUTE_TURNS);
        if (r.status == FORESIM_START_BLOCKED)
            continue;
        OK(foresim_plan_set_goals(plan, (double[]){from.x, from.y}, 2));
        OK(foresim_plan_solve(plan, 0));
        OK(foresim_plan_values(plan, values, area_of(&s)));
        double nearest = HUGE_VAL;
        for (uint32_t y = 0; y < s.config.height; y++)
            for (uint32_t x = 0; x < s.config.width; x++)
                if (is_on_route(values, &s, (xy){x, y}))
                    nearest = fmin(nearest, hypot(x - goal.x, y - goal.y));
        const xy end = in_cells(&s, r.points + 2 * r.count - 2);
        EXPECT_NEAR(hypot(end.x - goal.x, end.y - goal.y), nearest, ROUNDING);
        EXPECT((r.status == FORESIM_OK) == (nearest == 0));
        add_obstacle(&s, i % 2 == 0);
        give_map(&s, plan);
    }
    foresim_plan_destroy(plan);
    foresim_planner_destroy(s.planner);
}
END_TEST

static double length_of(route r)
{
    double length = 0;
    for (const double *p = r.points; p + 2 < r.points + 2 * r.count; p += 2)
        length += hypot(p[2] - p[0], p[3] - p[1]);
    return length;
}

START_TEST(a_curve_on_even_ground_is_clear_and_no_longer_than_its_cells)
{
    site s = site_of(GROUNDS * _i + _i % LEARNED);
    foresim_plan *plan = plan_on(&s);
    site checked = s; /* A point that crossed a wall would still be no nearer to it than 0. */
    checked.radius = fmax(s.radius, s.config.corners == FORESIM_CORNERS_ALLOW ? 0 : 1e-4);
    for (size_t i = 0; i < TRIPS; i++) {
        const xy start = random_place(&checked);
        const xy from = in_metres(&s, start);
        const xy to = in_metres(&s, random_place(&checked));
        const route curve = one_call(plan, from, to, FORESIM_ROUTE_SMOOTH);
        if (curve.status != FORESIM_OK)
            continue;
        EXPECT(same_bits(curve.points, &from, sizeof from));
        EXPECT(last_of(curve).x == to.x && last_of(curve).y == to.y);
        expect_clear(&checked, start, curve.points, curve.count);
        EXPECT(isfinite(cost_of(plan, curve)));
        const route cells = one_call(plan, from, to, FORESIM_ROUTE_CELLS);
        const double slack = s.config.corners == FORESIM_CORNERS_ALLOW ? 1.25 : 1;
        EXPECT(length_of(curve) < slack * length_of(cells) + 2 * s.config.resolution);
    }
    foresim_plan_destroy(plan);
    foresim_planner_destroy(s.planner);
}
END_TEST

START_TEST(a_batch_gives_the_single_routes_and_goes_on_when_its_buffer_is_full)
{
    const site s = site_of(_i);
    const uint32_t shape = (uint32_t)_i % 3;
    foresim_plan *plan = plan_on(&s);
    xy ends[TRIPS][2];
    for (size_t i = 0; i < TRIPS; i++)
        for (size_t end = 0; end < 2; end++)
            ends[i][end] = in_metres(&s, i == 3 + end ? (xy){-9, 0} : random_place(&s));
    size_t capacity = 0;
    for (size_t done = 0, served; done < TRIPS; done += served) {
        const size_t left = TRIPS - done;
        int32_t outcomes[TRIPS][2];
        double measures[TRIPS][2];
        double *points = scratch(capacity + 1, sizeof *points);
        OK(foresim_plan_routes(plan, &ends[done][0].x, 4 * left, shape, points, capacity, *outcomes,
                               2 * left, *measures, 2 * left, &served));
        for (size_t i = 0; i < served; i++) {
            const route r = one_call(plan, ends[done + i][0], ends[done + i][1], shape);
            EXPECT(outcomes[i][0] == r.status && (size_t)outcomes[i][1] == r.count);
            EXPECT(same_bits(points, r.points, r.count * sizeof(xy)));
            EXPECT_NEAR(measures[i][0], length_of(r), 1e-9);
            const route cells = one_call(plan, ends[done + i][0], ends[done + i][1], 0);
            EXPECT_NEAR(measures[i][1], cost_of(plan, shape == FORESIM_ROUTE_SMOOTH ? r : cells),
                        1e-6);
            points += 2 * r.count;
        }
        capacity = served < left ? 4 * (size_t)outcomes[served][1] : 0;
    }
    foresim_plan_destroy(plan);
    foresim_planner_destroy(s.planner);
}
END_TEST

/* Every size fails at another stage of the building, until one is enough. */
START_TEST(an_index_with_too_little_memory_says_so_and_routes_go_on)
{
    const site s = site_of(_i);
    foresim_plan *plan = plan_on(&s);
    foresim_plan *reference = plan_on(&s);
    FAILS(foresim_plan_update_index(plan, 0), FORESIM_ERROR_STATE, "create one first");
    size_t bytes = 1;
    for (;; bytes += 1 + bytes / 8) {
        EXPECT(foresim_plan_create_index(plan, bytes) == FORESIM_OK);
        const foresim_status status = foresim_plan_update_index(plan, 0);
        expect_cheapest(&s, plan, reference);
        if (status == FORESIM_OK)
            break;
        EXPECT(status == FORESIM_ERROR_MEMORY && strstr(foresim_last_error(), "needs more"));
    }
    ck_assert_uint_gt(bytes, area_of(&s));
    foresim_plan_destroy(reference);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(s.planner);
}
END_TEST

START_TEST(a_route_leaves_its_trip_to_be_solved)
{
    foresim_plan *plan = plan_of(shortest_planner(), plan_config(40, 40), NULL);
    OK(foresim_plan_set_goals(plan, (double[]){1, 1}, 2));
    OK(foresim_plan_solve(plan, 0));
    ck_assert_uint_eq(one_call(plan, (xy){0, 0}, (xy){30, 10}, FORESIM_ROUTE_TURNS).count, 3);
    size_t count;
    FAILS(foresim_plan_path(plan, 0, 0, NULL, 0, &count), FORESIM_ERROR_STATE, "not solved");
    OK(foresim_plan_solve(plan, 0));
    ck_assert_uint_eq(route_from(plan, 0, 0).count, 31);
    ck_assert_uint_eq(one_call(plan, (xy){0, 0}, (xy){30, 10}, FORESIM_ROUTE_TURNS).count, 3);
    foresim_plan_destroy(plan);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_method_finds_a_cheapest_route_as_the_map_changes, 0,
                        seeds(SEEDS));
    tcase_add_test(tests, routes_stay_cheapest_where_the_distances_to_landmarks_wrap_round);
    tcase_add_test(tests, landmarks_spare_a_search_its_dead_ends);
    tcase_add_loop_test(tests, prospects_follow_changes_far_along_a_row_or_a_column, 0, 2);
    tcase_add_loop_test(tests, a_goal_out_of_reach_gives_way_to_the_nearest_cell_within_it, 0,
                        seeds(SEEDS / 4));
    tcase_add_loop_test(tests, a_curve_on_even_ground_is_clear_and_no_longer_than_its_cells, 0,
                        seeds(SEEDS));
    tcase_add_loop_test(tests, a_batch_gives_the_single_routes_and_goes_on_when_its_buffer_is_full,
                        0, seeds(3 * GROUNDS));
    tcase_add_loop_test(tests, an_index_with_too_little_memory_says_so_and_routes_go_on, 0,
                        seeds(GROUNDS));
    tcase_add_test(tests, a_route_leaves_its_trip_to_be_solved);
}
