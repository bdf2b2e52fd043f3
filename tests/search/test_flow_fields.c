/* The cost planner on seeded random maps, rules and updates, against plain value iteration. */
#include "geometry.h"
#include "planner/plan.h"
#include "plans.h"

enum {
    SEEDS = 60,
    GOALS = 3,
    WALL = 254
};

typedef struct world {
    foresim_plan_config config; /* In Nav2's encoding, with no unknown cell. */
    uint32_t moves;
    int width, height;
    size_t area;
    uint8_t *cells, *allowed;
    float *factors, *features;
    double goals[2 * GOALS];
    foresim_planner *planner;
    bool learned;
} world;

static uint8_t random_cell(size_t walls)
{
    if (below(100) < walls)
        return below(8) ? WALL : 253;
    return below(10) ? 0 : (uint8_t)below(253);
}

static void scramble(const world *w, const uint32_t box[4], size_t walls)
{
    for (size_t y = box[1]; y < box[1] + box[3]; y++)
        for (size_t x = box[0]; x < box[0] + box[2]; x++) {
            const size_t i = y * (size_t)w->width + x;
            w->cells[i] = random_cell(walls);
            w->allowed[i] = w->config.one_way && below(5) == 0 ? (uint8_t)below(256) : 255;
            w->features[i] = (float)noise();
            for (size_t plane = 0; plane < w->config.cost_planes; plane++)
                w->factors[plane * w->area + i] = (float)exp((below(20) ? 1 : 4.5) * noise());
        }
}

static void draw_goals(world *w)
{
    for (size_t i = 0; i < GOALS; i++) {
        w->goals[2 * i] = (double)below((size_t)w->width);
        w->goals[2 * i + 1] = (double)below((size_t)w->height);
    }
}

static world random_world(int seed, bool learned)
{
    for (int i = 0; i < 97 * seed; i++)
        noise();
    world w = {.width = 1 + (int)below(seed % 5 ? 90 : 3), .height = 1 + (int)below(70)};
    w.width = seed == 1 ? 256 : w.width;
    w.area = (size_t)w.width * (size_t)w.height;
    w.moves = below(4) ? 8 : 4;
    w.learned = learned;
    w.config = plan_config((uint32_t)w.width, (uint32_t)w.height);
    w.config.encoding = FORESIM_MAP_COSTMAP;
    w.config.corners = (uint32_t)below(2);
    w.config.one_way = (uint32_t)below(2);
    w.config.cost_planes = (uint32_t[]){0, 1, w.moves}[below(3)];
    w.config.radius = (double[]){0, 0, 0.4, 1, 1.5, 2.3}[below(6)];
    w.planner = cost_planner(w.moves, learned ? 9 : 0, 1 + (uint32_t)below(9), 1, 0.5F);
    w.cells = scratch(w.area, 1);
    w.allowed = scratch(w.area, 1);
    w.features = scratch(w.area, sizeof(float));
    w.factors = scratch(8 * w.area, sizeof(float));
    scramble(&w, (uint32_t[]){0, 0, w.config.width, w.config.height},
             w.config.radius > 0 ? 1 + below(4) : below(30));
    draw_goals(&w);
    return w;
}

static void give_layers(const world *w, foresim_plan *plan)
{
    OK(foresim_plan_set_map(plan, NULL, w->cells, w->area));
    OK(foresim_plan_set_features(plan, NULL, w->features, w->area));
    if (w->config.one_way)
        OK(foresim_plan_set_allowed_moves(plan, NULL, w->allowed, w->area));
    if (w->config.cost_planes)
        OK(foresim_plan_set_costs(plan, NULL, w->factors, w->config.cost_planes * w->area));
}

static foresim_plan *fresh_plan(const world *w)
{
    foresim_plan *plan = NULL;
    OK(foresim_plan_create(w->planner, &w->config, &plan));
    give_layers(w, plan);
    OK(foresim_plan_set_goals(plan, w->goals, COUNT(w->goals)));
    OK(foresim_plan_solve(plan, 0));
    return plan;
}

typedef struct field {
    float *values;
    uint8_t *moves;
    foresim_status status;
} field;

static field read_field(const world *w, const foresim_plan *plan)
{
    field f = {.values = scratch(w->area, sizeof(float)), .moves = scratch(w->area, 1)};
    f.status = foresim_plan_values(plan, f.values, w->area);
    EXPECT(f.status >= 0 && foresim_plan_moves(plan, f.moves, w->area) == f.status);
    return f;
}

static bool same_field(const world *w, field a, field b)
{
    return a.status == FORESIM_OK && b.status == FORESIM_OK &&
           same_bits(a.values, b.values, w->area * sizeof(float)) &&
           same_bits(a.moves, b.moves, w->area);
}

/* ---- The reference ---- */

static const int steps[8][2] = {{0, -1}, {0, 1},   {1, 0}, {-1, 0},
                                {1, -1}, {-1, -1}, {1, 1}, {-1, 1}};

typedef struct reference {
    const world *w;
    uint8_t *zones; /* 0 open, 1 inflated, 2 wall. */
    uint8_t *fitting_moves;
    double *costs; /* To a goal, or out of the inflation zone. */
} reference;

static int zone_at(const reference *r, int x, int y)
{
    return x < 0 || y < 0 || x >= r->w->width || y >= r->w->height ? 2
                                                                   : r->zones[y * r->w->width + x];
}

static bool fits(const world *w, int x, int y, int u, int v)
{
    const wall_map map = {w->cells, w->width, w->height, WALL, true};
    return clearance(&map, (xy){x, y}, (xy){u, v}, w->config.radius) >= w->config.radius;
}

/* As the map gives it, before the radius. */
static int marked_zone(const world *w, int x, int y)
{
    const bool is_outside = x < 0 || y < 0 || x >= w->width || y >= w->height;
    return is_outside || w->cells[y * w->width + x] == WALL ? 2 : w->cells[y * w->width + x] == 253;
}

static uint8_t find_zone(const world *w, int x, int y)
{
    return (uint8_t)(marked_zone(w, x, y) ? marked_zone(w, x, y) : !fits(w, x, y, x, y));
}

/* Whether a move comes nearer to a wall, and ends over a cell short of the radius. */
static bool squeezes(const world *w, xy from, xy to)
{
    const wall_map map = {w->cells, w->width, w->height, WALL, true};
    const double after = clearance(&map, to, to, w->config.radius);
    return after < w->config.radius - 1 && after < clearance(&map, from, from, w->config.radius);
}

/*
 * A bit for each move on which the body keeps its radius or, if it has no room, does not squeeze.
 */
static uint8_t find_fitting_moves(const world *w, int x, int y)
{
    const bool is_open = find_zone(w, x, y) == 0;
    unsigned moves = 0;
    for (size_t move = 0; move < 8; move++) {
        const int u = x + steps[move][0];
        const int v = y + steps[move][1];
        const bool passes = is_open ? fits(w, x, y, u, v) : !squeezes(w, (xy){x, y}, (xy){u, v});
        moves |= (unsigned)passes << move;
    }
    return (uint8_t)moves;
}

static double cost_by(const reference *r, int x, int y, size_t move)
{
    const world *w = r->w;
    const int u = x + steps[move][0];
    const int v = y + steps[move][1];
    const int zone = zone_at(r, x, y);
    const bool cuts = marked_zone(w, u, y) > zone || marked_zone(w, x, v) > zone;
    const size_t from = (size_t)y * (size_t)w->width + (size_t)x;
    if (zone == 2 || zone_at(r, u, v) > zone || !(w->allowed[from] >> move & 1) ||
        !(r->fitting_moves[from] >> move & 1) ||
        (cuts && w->config.corners == FORESIM_CORNERS_FORBID))
        return HUGE_VAL;
    const size_t to = (size_t)v * (size_t)w->width + (size_t)u;
    double cost = hypot(u - x, v - y);
    if (zone == 1)
        return cost + (zone_at(r, u, v) == 1 ? r->costs[to] : 0);
    if (w->config.cost_planes)
        cost *= (double)w->factors[w->config.cost_planes == 1 ? to : move * w->area + from];
    return cost * (1 + 2 * w->cells[to] / 252.0) + r->costs[to];
}

static reference iterate(const world *w)
{
    const reference r = {w, scratch(w->area, 1), scratch(w->area, 1),
                         scratch(w->area, sizeof(double))};
    for (int i = 0; i < (int)w->area; i++) {
        r.zones[i] = find_zone(w, i % w->width, i / w->width);
        r.fitting_moves[i] = find_fitting_moves(w, i % w->width, i / w->width);
        r.costs[i] = HUGE_VAL;
    }
    for (size_t i = 0; i < GOALS; i++) {
        const size_t goal = (size_t)(w->goals[2 * i + 1] * w->width + w->goals[2 * i]);
        r.costs[goal] = r.zones[goal] == 0 ? 0 : HUGE_VAL;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (int turn = 0; turn < 2 * (int)w->area; turn++)
            for (size_t move = 0; move < w->moves; move++) {
                const int i = turn < (int)w->area ? turn : 2 * (int)w->area - 1 - turn;
                const double cost = cost_by(&r, i % w->width, i / w->width, move);
                changed = changed || cost < r.costs[i];
                r.costs[i] = fmin(r.costs[i], cost);
            }
    }
    return r;
}

START_TEST(a_field_is_the_fixed_point_of_value_iteration)
{
    const world w = random_world(_i, false);
    foresim_plan *plan = fresh_plan(&w);
    const field f = read_field(&w, plan);
    const reference r = iterate(&w);
    for (int i = 0; i < (int)w.area; i++) {
        const int x = i % w.width;
        const int y = i / w.width;
        EXPECT((f.moves[i] == FORESIM_NO_MOVE) == (isinf(r.costs[i]) || r.costs[i] == 0));
        if (f.moves[i] != FORESIM_NO_MOVE)
            EXPECT_NEAR(cost_by(&r, x, y, f.moves[i]), r.costs[i], 1e-6);

        int out = i;
        while (r.zones[out] == 1 && f.moves[out] != FORESIM_NO_MOVE)
            out += steps[f.moves[out]][1] * w.width + steps[f.moves[out]][0];
        const double expected = r.costs[out] + (out == i ? 0 : r.costs[i]);
        EXPECT(isinf(f.values[i]) == isinf(expected) || (isinf(f.values[i]) && isinf(expected)));
        if (isfinite(expected))
            EXPECT_NEAR(f.values[i], -expected, 1e-6);
    }
    foresim_plan_destroy(plan);
    foresim_planner_destroy(w.planner);
}
END_TEST

/* ---- The solver against itself ---- */

static void change_something(world *w, foresim_plan *plan)
{
    uint32_t box[4] = {(uint32_t)below(w->config.width), (uint32_t)below(w->config.height)};
    box[2] = 1 + (uint32_t)below(fs_min(6, w->config.width - box[0]));
    box[3] = 1 + (uint32_t)below(fs_min(6, w->config.height - box[1]));
    if (below(8) == 0) {
        draw_goals(w);
        OK(foresim_plan_set_goals(plan, w->goals, COUNT(w->goals)));
        return;
    }
    scramble(w, box, below(2) ? 0 : 60);
    give_layers(w, plan);
}

START_TEST(updates_in_any_slices_give_the_bits_of_a_fresh_solve)
{
    world w = random_world(_i, _i % 2);
    foresim_plan *plan = fresh_plan(&w);
    for (int round = 0; round < 12; round++) {
        const long allocations = heap.allocations;
        for (size_t changes = below(4); changes > 0; changes--) {
            change_something(&w, plan);
            for (size_t slices = below(30); slices > 0; slices--)
                EXPECT(foresim_plan_solve(plan, 1 + below(100)) >= 0);
        }
        change_something(&w, plan);
        while (foresim_plan_solve(plan, round % 2 ? 0 : 1 + below(300)) == FORESIM_IN_PROGRESS) {
        }
        ck_assert_int_eq(heap.allocations, allocations);
        foresim_plan *fresh = fresh_plan(&w);
        EXPECT(same_field(&w, read_field(&w, plan), read_field(&w, fresh)));
        foresim_plan_destroy(fresh);
    }
    foresim_plan_destroy(plan);
    foresim_planner_destroy(w.planner);
}
END_TEST

START_TEST(until_a_solve_ends_the_last_plan_answers)
{
    world w = random_world(_i, _i % 2);
    foresim_plan *plan = fresh_plan(&w);
    for (int round = 0; round < 4; round++) {
        const field before = read_field(&w, plan);
        change_something(&w, plan);
        while (foresim_plan_solve(plan, w.area / 8 + 1) == FORESIM_IN_PROGRESS) {
            const field now = read_field(&w, plan);
            EXPECT(now.status == FORESIM_IN_PROGRESS);
            EXPECT(same_bits(before.values, now.values, w.area * sizeof(float)));
            for (size_t i = 0; i < w.area; i++)
                EXPECT(now.moves[i] == before.moves[i] || now.moves[i] == FORESIM_NO_MOVE);
        }
    }
    foresim_plan_destroy(plan);
    foresim_planner_destroy(w.planner);
}
END_TEST

START_TEST(a_map_that_changes_faster_than_the_budget_still_gets_plans)
{
    world w = random_world(_i, _i % 2);
    w.config.radius = w.width < 9 || w.height < 9 ? 0 : w.config.radius; /* Or no goal fits. */
    foresim_plan *plan = fresh_plan(&w);
    const uint32_t everywhere[4] = {0, 0, w.config.width, w.config.height};
    int rounds = 0;
    field last = read_field(&w, plan);
    for (int slice = 0; slice < 300; slice++) {
        scramble(&w, everywhere, w.config.radius > 0 ? 2 : 20);
        give_layers(&w, plan);
        EXPECT(foresim_plan_solve(plan, w.area / 8 + 1) >= 0);
        const field now = read_field(&w, plan);
        rounds += !same_bits(last.values, now.values, w.area * sizeof(float));
        last = now;
    }
    ck_assert_int_gt(rounds, 2);
    OK(foresim_plan_solve(plan, 0));
    foresim_plan *fresh = fresh_plan(&w);
    EXPECT(same_field(&w, read_field(&w, plan), read_field(&w, fresh)));
    foresim_plan_destroy(fresh);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(w.planner);
}
END_TEST

static double nearest_reachable(const world *w, foresim_plan *plan, const double *from)
{
    /* With every cell a goal in turn this would be slow, so the search is our own. */
    const fs_move_graph *graph = &plan->terrain->map.graph;
    bool *seen = scratch(graph->node_count, sizeof *seen);
    size_t *stack = scratch(w->area, sizeof *stack);
    size_t count = 1;
    const fs_cell start = fs_layers_locate(fs_plan_layers(plan), fs_point_at(from));
    stack[0] = fs_answer_escape(&plan->search.answer, fs_node_of(graph, start));
    seen[stack[0]] = true;
    double nearest = HUGE_VAL;
    while (count > 0) {
        const size_t node = stack[--count];
        const fs_cell cell = fs_cell_of(graph, node);
        nearest = fmin(nearest, hypot(cell.x - w->goals[0], cell.y - w->goals[1]));
        for (size_t move = 0; move < w->moves; move++)
            if (fs_move_is_allowed(graph, node, move) && !seen[fs_node_after(graph, node, move)])
                seen[stack[count++] = fs_node_after(graph, node, move)] = true;
    }
    return nearest;
}

START_TEST(a_trip_takes_the_fields_route_or_goes_as_near_as_it_can)
{
    world w = random_world(_i, _i % 2);
    foresim_plan *whole = fresh_plan(&w);
    foresim_plan *single = fresh_plan(&w);
    for (int round = 0; round < 20; round++) {
        change_something(&w, single);
        give_layers(&w, whole);
        draw_goals(&w);
        const double *from = w.goals + 2;
        OK(foresim_plan_set_goals(whole, w.goals, 2));
        OK(foresim_plan_solve(whole, 0));
        OK(foresim_plan_set_trip(single, from[0], from[1], w.goals[0], w.goals[1]));
        while (foresim_plan_solve(single, round % 2 ? 0 : 50) == FORESIM_IN_PROGRESS) {
        }
        const route expected = route_from(whole, from[0], from[1]);
        route found = route_from(single, from[0], from[1]);
        ck_assert_int_eq(found.status, expected.status);
        if (found.status == FORESIM_START_BLOCKED)
            continue;
        const double *end = found.points + 2 * found.count - 2;
        EXPECT_NEAR(hypot(end[0] - w.goals[0], end[1] - w.goals[1]),
                    nearest_reachable(&w, whole, from), 1e-12);
        if (found.status == FORESIM_OK)
            EXPECT(found.count == expected.count &&
                   same_bits(found.points, expected.points, 2 * found.count * sizeof(double)));

        double costs[2];
        double lengths[2];
        float value;
        ck_assert_int_eq(foresim_plan_sample(single, from, 2, costs, 2, &value, 1), found.status);
        OK(foresim_plan_path_cost(whole, found.points, 2 * found.count, costs, lengths));
        EXPECT_NEAR(costs[0], -value, 1e-6);
        OK(foresim_plan_smooth(whole, found.points, 2 * found.count, &found.count));
        OK(foresim_plan_path_cost(whole, found.points, 2 * found.count, costs + 1, lengths + 1));
        EXPECT(costs[1] <= 1.01001 * costs[0] && lengths[1] <= lengths[0] + 1e-9);
    }
    foresim_plan_destroy(whole);
    foresim_plan_destroy(single);
    foresim_planner_destroy(w.planner);
}
END_TEST

START_TEST(a_full_queue_loses_no_cell)
{
    /* No small map fills the queue, so entries are dropped here as a full one would drop them. */
    world w = random_world(1, false);
    w.config.cost_planes = w.moves;
    w.config.radius = w.config.one_way = 0;
    scramble(&w, (uint32_t[]){0, 0, w.config.width, w.config.height}, 0);
    foresim_plan *plan = fresh_plan(&w);
    const field expected = read_field(&w, plan);

    fs_queue *queue = &plan->search.dijkstra.queue;
    OK(foresim_plan_set_goals(plan, (double[]){-9, -9}, 2));
    OK(foresim_plan_set_goals(plan, w.goals, COUNT(w.goals)));
    int overflows = 0;
    for (int slice = 0; foresim_plan_solve(plan, 40) == FORESIM_IN_PROGRESS; slice++) {
        const size_t bucket = fs_queue_advance(&(fs_queue[]){*queue}[0]);
        if (plan->search.stage != FS_SEARCH_RUNNING ||
            plan->search.field.phase != FS_FIELD_SPREADING || bucket == FS_BUCKETS ||
            slice % 7 != 0)
            continue;
        fs_queue_take(queue, bucket);
        queue->overflowed = true;
        overflows++;
    }
    ck_assert_int_gt(overflows, 3);
    EXPECT(same_field(&w, expected, read_field(&w, plan)));
    foresim_plan_destroy(plan);
    foresim_planner_destroy(w.planner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_field_is_the_fixed_point_of_value_iteration, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, updates_in_any_slices_give_the_bits_of_a_fresh_solve, 0,
                        seeds(SEEDS));
    tcase_add_loop_test(tests, until_a_solve_ends_the_last_plan_answers, 0, seeds(SEEDS));
    tcase_add_loop_test(tests, a_trip_takes_the_fields_route_or_goes_as_near_as_it_can, 0,
                        seeds(SEEDS));
    tcase_add_loop_test(tests, a_map_that_changes_faster_than_the_budget_still_gets_plans, 0,
                        seeds(SEEDS / 4));
    tcase_add_test(tests, a_full_queue_loses_no_cell);
}
