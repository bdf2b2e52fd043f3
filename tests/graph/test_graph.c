/* Value iteration on graphs, against a plain reference and central differences. */
#include "support.h"

#include <math.h>

enum {
    NODES = 23,
    MOST_EDGES = 4 * NODES
};

typedef struct problem {
    foresim_graph_plan_config config;
    uint32_t starts[NODES + 1], sources[MOST_EDGES], targets[MOST_EDGES];
    size_t edges;
    float node_rewards[NODES], edge_rewards[MOST_EDGES];
    foresim_graph_plan *plan;
} problem;

/* With loops, parallel edges, dead ends and forbidden choices. In turn: exact, hard and soft. */
static problem solved_problem(int number)
{
    problem p = {0};
    OK(foresim_graph_plan_config_init(&p.config, sizeof p.config));
    if (number % 3 > 0) {
        p.config.iterations = 1 + (uint32_t)number % 5;
        p.config.discount = 0.9F;
        p.config.temperature = number % 3 == 2 ? 0.4F : 0;
    }
    for (uint32_t node = 0; node < NODES; node++) {
        p.node_rewards[node] = node == 0 || below(4) == 0 ? 3 * (float)noise() : -INFINITY;
        for (size_t count = below(5); count > 0; count--, p.edges++) {
            p.sources[p.edges] = node;
            p.targets[p.edges] = (uint32_t)below(NODES);
            p.edge_rewards[p.edges] =
                below(10) ? (float)noise() - (number % 3 ? 0 : 1.0F) : -INFINITY;
        }
        p.starts[node + 1] = (uint32_t)p.edges;
    }
    foresim_graph *graph;
    OK(foresim_graph_create(context, p.starts, NODES + 1, p.targets, p.edges, &graph));
    OK(foresim_graph_plan_create(graph, &p.config, &p.plan));
    foresim_graph_destroy(graph);
    const long allocations = heap.allocations;
    OK(foresim_graph_plan_solve(p.plan, noisy_floats(NODES), NODES, NULL, 0));
    OK(foresim_graph_plan_solve(p.plan, p.node_rewards, NODES, p.edge_rewards, p.edges));
    ck_assert_int_eq(heap.allocations, allocations);
    return p;
}

static void reference_values(const problem *p, double values[NODES])
{
    const double softness = p->config.temperature;
    for (size_t node = 0; node < NODES; node++)
        values[node] = p->node_rewards[node];
    for (size_t round = 0; round < (p->config.iterations ? p->config.iterations : NODES); round++) {
        double next[NODES];
        for (size_t node = 0; node < NODES; node++)
            next[node] = p->node_rewards[node];
        for (size_t edge = 0; edge < p->edges; edge++) {
            const double q = p->edge_rewards[edge] + p->config.discount * values[p->targets[edge]];
            double *best = &next[p->sources[edge]];
            *best = softness > 0 ? softness * log(exp(*best / softness) + exp(q / softness))
                                 : fmax(*best, q);
        }
        memcpy(values, next, sizeof next);
    }
}

static double earned_along(const problem *p, const uint32_t *nodes, size_t count)
{
    double earned = p->node_rewards[nodes[count - 1]];
    for (size_t i = count - 1; i-- > 0;) {
        double best = -HUGE_VAL;
        for (size_t edge = p->starts[nodes[i]]; edge < p->starts[nodes[i] + 1]; edge++)
            if (p->targets[edge] == nodes[i + 1])
                best = fmax(best, p->edge_rewards[edge]);
        earned = best + p->config.discount * earned;
    }
    return earned;
}

START_TEST(values_and_paths_match_the_reference)
{
    const problem p = solved_problem(_i);
    double expected[NODES];
    float values[NODES];
    reference_values(&p, expected);
    OK(foresim_graph_plan_values(p.plan, values, NODES));
    for (uint32_t node = 0; node < NODES; node++) {
        uint32_t path[NODES];
        size_t count;
        const foresim_status status = foresim_graph_plan_path(p.plan, node, path, NODES, &count);
        if (isinf(expected[node])) {
            EXPECT(values[node] == -INFINITY && status == FORESIM_NO_ROUTE && count == 0);
            continue;
        }
        EXPECT_NEAR(values[node], expected[node], 1e-6);
        EXPECT(status == FORESIM_OK && path[0] == node && isfinite(earned_along(&p, path, count)));
        if (p.config.temperature == 0)
            EXPECT_NEAR(earned_along(&p, path, count), expected[node], 1e-6);
    }
    foresim_graph_plan_destroy(p.plan);
}
END_TEST

static double reference_loss(const problem *p, const float *slopes)
{
    double values[NODES];
    double loss = 0;
    reference_values(p, values);
    for (size_t node = 0; node < NODES; node++)
        loss += isinf(values[node]) ? 0 : slopes[node] * values[node];
    return loss;
}

static double slope_at(const problem *p, const float *slopes, float *reward)
{
    const float original = *reward;
    if (isinf(original))
        return 0;
    const double high = *reward = original + 1e-5F;
    const double above = reference_loss(p, slopes);
    const double low = *reward = original - 1e-5F;
    const double beneath = reference_loss(p, slopes);
    *reward = original;
    return (above - beneath) / (high - low);
}

START_TEST(the_gradient_matches_central_differences)
{
    problem p = solved_problem(_i);
    const float *slopes = noisy_floats(NODES);
    float *d_nodes = noisy_floats(NODES);
    float *d_edges = noisy_floats(p.edges);
    OK(foresim_graph_plan_backward(p.plan, slopes, NODES, d_nodes, NODES, NULL, 0));
    OK(foresim_graph_plan_backward(p.plan, slopes, NODES, d_nodes, NODES, d_edges, p.edges));
    double size = 0;
    for (size_t node = 0; node < NODES; node++)
        EXPECT_NEAR(d_nodes[node], slope_at(&p, slopes, &p.node_rewards[node]), 1e-5);
    for (size_t edge = 0; edge < p.edges; edge++) {
        EXPECT_NEAR(d_edges[edge], slope_at(&p, slopes, &p.edge_rewards[edge]), 1e-5);
        size += fabsf(d_edges[edge]);
    }
    ck_assert_double_gt(size, 0.1);
    foresim_graph_plan_destroy(p.plan);
}
END_TEST

START_TEST(bad_graphs_and_rewards_are_refused)
{
    foresim_graph *graph;
    const uint32_t targets[] = {1, 0};
    FAILS(foresim_graph_create(context, (uint32_t[]){0, 1, 1}, 3, targets, 2, &graph),
          FORESIM_ERROR_ARGUMENT, "expected 0 to the 2 edges");
    FAILS(foresim_graph_create(context, (uint32_t[]){0, 3, 2}, 3, targets, 2, &graph),
          FORESIM_ERROR_ARGUMENT, "starts[2] is less");
    FAILS(foresim_graph_create(context, (uint32_t[]){0, 2}, 2, targets, 2, &graph),
          FORESIM_ERROR_ARGUMENT, "targets[0] is 1");
    OK(foresim_graph_create(context, (uint32_t[]){0, 1, 2}, 3, targets, 2, &graph));

    CONFIG(graph_plan_config, config);
    foresim_graph_plan *plan;
    config.discount = 0.5F;
    FAILS(foresim_graph_plan_create(graph, &config, &plan), FORESIM_ERROR_ARGUMENT, "a discount");
    config.discount = 1;
    OK(foresim_graph_plan_create(graph, &config, &plan));
    float values[2];
    size_t count;
    FAILS(foresim_graph_plan_values(plan, values, 2), FORESIM_ERROR_STATE, "not solved");
    OK(foresim_graph_plan_solve(plan, (float[]){-INFINITY, 2}, 2, NULL, 0));
    FAILS(foresim_graph_plan_solve(plan, (float[]){0, NAN}, 2, NULL, 0), FORESIM_ERROR_ARGUMENT,
          "node_rewards[1]");
    FAILS(foresim_graph_plan_solve(plan, (float[]){INFINITY, 0}, 2, NULL, 0),
          FORESIM_ERROR_ARGUMENT, "node_rewards[0]");
    FAILS(foresim_graph_plan_solve(plan, (float[]){0, 0}, 2, (float[]){0, 1}, 2),
          FORESIM_ERROR_ARGUMENT, "edge_rewards[1] is 1");
    FAILS(foresim_graph_plan_path(plan, 2, NULL, 0, &count), FORESIM_ERROR_ARGUMENT, "start is 2");
    FAILS(foresim_graph_plan_path(plan, 0, &(uint32_t){0}, 1, &count), FORESIM_ERROR_ARGUMENT,
          "nodes");
    OK(foresim_graph_plan_values(plan, values, 2));
    ck_assert(values[0] == 2 && values[1] == 2);
    foresim_graph_plan_destroy(plan);
    foresim_graph_destroy(graph);
}
END_TEST

START_TEST(a_trip_in_any_slices_earns_what_the_reference_does)
{
    for (int i = 0; i < 97 * _i; i++)
        noise();
    problem p = solved_problem(0);
    foresim_graph *graph;
    foresim_graph_trip *trip;
    OK(foresim_graph_create(context, p.starts, NODES + 1, p.targets, p.edges, &graph));
    OK(foresim_graph_trip_create(graph, &trip));
    for (uint32_t goal = 0; goal < NODES; goal++) {
        double expected[NODES];
        for (uint32_t node = 0; node < NODES; node++)
            p.node_rewards[node] = node == goal ? 0 : -INFINITY;
        reference_values(&p, expected);
        for (uint32_t start = 0; start < NODES; start++) {
            EXPECT(foresim_graph_trip_set_ends(trip, start, goal) == FORESIM_OK);
            while (foresim_graph_trip_solve(trip, p.edge_rewards, p.edges, below(4)) ==
                   FORESIM_IN_PROGRESS) {
            }
            uint32_t path[NODES];
            size_t count;
            double reward;
            const foresim_status status =
                foresim_graph_trip_path(trip, path, NODES, &count, &reward);
            EXPECT(status == (isinf(expected[start]) ? FORESIM_NO_ROUTE : FORESIM_OK));
            if (status != FORESIM_OK)
                continue;
            EXPECT(path[0] == start && path[count - 1] == goal);
            EXPECT_NEAR(reward, expected[start], 1e-6);
            EXPECT_NEAR(earned_along(&p, path, count), expected[start], 1e-6);
        }
    }
    foresim_graph_trip_destroy(trip);
    foresim_graph_destroy(graph);
    foresim_graph_plan_destroy(p.plan);
}
END_TEST

START_TEST(a_short_trip_reads_only_the_edges_near_it)
{
    enum {
        RING = 10000
    };
    uint32_t *starts = scratch(RING + 1, sizeof *starts);
    uint32_t *targets = scratch(RING, sizeof *targets);
    float *rewards = scratch(RING, sizeof *rewards);
    for (uint32_t node = 0; node < RING; node++) {
        starts[node + 1] = node + 1;
        targets[node] = (node + 1) % RING;
        rewards[node] = node < 20 ? -1 : NAN;
    }
    foresim_graph *graph;
    foresim_graph_trip *trip;
    OK(foresim_graph_create(context, starts, RING + 1, targets, RING, &graph));
    OK(foresim_graph_trip_create(graph, &trip));
    FAILS(foresim_graph_trip_solve(trip, rewards, RING, 0), FORESIM_ERROR_STATE, "no ends");
    FAILS(foresim_graph_trip_set_ends(trip, 0, RING), FORESIM_ERROR_ARGUMENT, "goal is");
    OK(foresim_graph_trip_set_ends(trip, 5, 15));
    ck_assert_int_eq(foresim_graph_trip_solve(trip, rewards, RING, 10), FORESIM_IN_PROGRESS);
    OK(foresim_graph_trip_solve(trip, rewards, RING, 10));
    OK(foresim_graph_trip_set_ends(trip, 5, 21));
    FAILS(foresim_graph_trip_solve(trip, rewards, RING, 0), FORESIM_ERROR_ARGUMENT,
          "edge_rewards[20]");
    rewards[20] = -1;
    OK(foresim_graph_trip_solve(trip, rewards, RING, 0));
    foresim_graph_trip_destroy(trip);
    foresim_graph_destroy(graph);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, values_and_paths_match_the_reference, 0, 45);
    tcase_add_loop_test(tests, the_gradient_matches_central_differences, 0, 45);
    tcase_add_loop_test(tests, a_trip_in_any_slices_earns_what_the_reference_does, 0, seeds(10));
    tcase_add_test(tests, a_short_trip_reads_only_the_edges_near_it);
    tcase_add_test(tests, bad_graphs_and_rewards_are_refused);
}
