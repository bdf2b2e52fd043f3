/* The graph and graph plan handles. */
#include "graph/plan.h"

#include "base/invariant.h"
#include "base/status.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MAX_NODES = 1 << 28,
    MAX_EDGES = 1 << 30,
    MAX_ITERATIONS = 4096
};

static foresim_status check_rows(const uint32_t *starts, size_t nodes, const uint32_t *targets,
                                 size_t edges)
{
    if (starts[0] != 0 || starts[nodes] != edges)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "starts runs from %" PRIu32 " to %" PRIu32 ", expected 0 to the %zu edges",
                       starts[0], starts[nodes], edges);
    for (size_t node = 0; node < nodes; node++)
        if (starts[node + 1] < starts[node])
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "starts[%zu] is less than the one before",
                           node + 1);
    for (size_t edge = 0; edge < edges; edge++)
        if (targets[edge] >= nodes)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "targets[%zu] is %" PRIu32 ", expected 0 to %zu",
                           edge, targets[edge], nodes - 1);
    return FORESIM_OK;
}

static void lay_out_graph(void *handle, fs_arena *arena)
{
    foresim_graph *graph = handle;
    FS_TAKE(arena, graph->starts, graph->node_count + 1, 1);
    FS_TAKE(arena, graph->targets, graph->edge_count, 1);
    FS_TAKE(arena, graph->in_starts, graph->node_count + 1, 1);
    FS_TAKE(arena, graph->in_edges, graph->edge_count, 1);
}

/* A counting sort. Each node's list is filled from its end, which leaves its start in place. */
static void list_in_edges(const foresim_graph *graph)
{
    uint32_t *ends = graph->in_starts;
    for (size_t edge = 0; edge < graph->edge_count; edge++)
        ends[graph->targets[edge]]++;
    for (size_t node = 0; node < graph->node_count; node++)
        ends[node + 1] += ends[node];
    for (uint32_t node = (uint32_t)graph->node_count; node-- > 0;)
        for (uint32_t edge = graph->starts[node + 1]; edge-- > graph->starts[node];)
            graph->in_edges[--ends[graph->targets[edge]]] = (fs_in_edge){edge, node};
}

foresim_status foresim_graph_create(foresim_context *context, const uint32_t *starts,
                                    size_t starts_length, const uint32_t *targets,
                                    size_t targets_length, foresim_graph **graph)
{
    FS_REQUIRE(context);
    FS_REQUIRE(starts);
    FS_REQUIRE(graph);
    if (targets_length > 0)
        FS_REQUIRE(targets);
    FS_TRY(fs_check_range("the length of starts", (double)starts_length, 2, MAX_NODES + 1));
    FS_TRY(fs_check_range("the length of targets", (double)targets_length, 0, MAX_EDGES));
    const foresim_graph draft = {.node_count = starts_length - 1, .edge_count = targets_length};
    FS_TRY(check_rows(starts, draft.node_count, targets, targets_length));

    foresim_graph *created = fs_object_create(context, &draft, sizeof draft, lay_out_graph);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    memcpy(created->starts, starts, starts_length * sizeof *starts);
    for (size_t edge = 0; edge < targets_length; edge++)
        created->targets[edge] = targets[edge];
    list_in_edges(created);
    *graph = created;
    return FORESIM_OK;
}

void foresim_graph_destroy(foresim_graph *graph)
{
    fs_object_release(graph);
}

static const foresim_graph_plan_config defaults = {.discount = 1};

foresim_status foresim_graph_plan_config_init(foresim_graph_plan_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out_plan(void *handle, fs_arena *arena)
{
    foresim_graph_plan *plan = handle;
    const size_t nodes = plan->graph->node_count;
    FS_TAKE(arena, plan->values, (size_t)plan->config.iterations + 1, nodes);
    if (plan->config.iterations > 0) {
        FS_TAKE(arena, plan->edge_rewards, plan->graph->edge_count, 1);
        FS_TAKE(arena, plan->d_values, 2, nodes);
        return;
    }
    FS_TAKE(arena, plan->d_values, nodes, 1);
    FS_TAKE(arena, plan->choices, nodes, 1);
    plan->open.values = plan->values;
    FS_TAKE(arena, plan->open.nodes, nodes, 1);
    FS_TAKE(arena, plan->open.places, nodes, 1);
    FS_TAKE(arena, plan->order, nodes, 1);
}

foresim_status foresim_graph_plan_create(foresim_graph *graph,
                                         const foresim_graph_plan_config *config,
                                         foresim_graph_plan **plan)
{
    FS_REQUIRE(graph);
    FS_REQUIRE(plan);
    foresim_graph_plan draft = {.object.held = &graph->object, .graph = graph, .config = defaults};
    const foresim_graph_plan_config *c = &draft.config;
    FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_REQUIRE_FIELD(c, iterations, 0, MAX_ITERATIONS);
    FS_REQUIRE_FIELD(c, discount, 1e-30, 1);
    FS_REQUIRE_FIELD(c, temperature, 0, 1e20);
    if (c->iterations == 0 && (c->discount != 1 || c->temperature != 0))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "iterations is 0, but a discount or a temperature needs 1 or more");
    foresim_graph_plan *created =
        fs_object_create(graph->object.context, &draft, sizeof draft, lay_out_plan);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *plan = created;
    return FORESIM_OK;
}

void foresim_graph_plan_destroy(foresim_graph_plan *plan)
{
    fs_object_release(plan);
}

foresim_status fs_refuse_reward(const char *name, size_t index, float reward, float most)
{
    return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s[%zu] is %s, expected -infinity or -1e20 to %s", name,
                   index, FS_DECIMAL(reward), FS_DECIMAL(most));
}

static foresim_status check_rewards(const char *name, const float *rewards, size_t count,
                                    float most)
{
    for (size_t i = 0; i < count; i++)
        if (!fs_is_reward(rewards[i], most))
            return fs_refuse_reward(name, i, rewards[i], most);
    return FORESIM_OK;
}

foresim_status foresim_graph_plan_solve(foresim_graph_plan *plan, const float *node_rewards,
                                        size_t node_rewards_length, const float *edge_rewards,
                                        size_t edge_rewards_length)
{
    FS_REQUIRE(plan);
    const foresim_graph *graph = plan->graph;
    const bool iterates = plan->config.iterations > 0;
    FS_REQUIRE_BUFFER(node_rewards, node_rewards_length, graph->node_count);
    if (edge_rewards || edge_rewards_length != 0)
        FS_REQUIRE_BUFFER(edge_rewards, edge_rewards_length, graph->edge_count);
    FS_TRY(check_rewards("node_rewards", node_rewards, node_rewards_length, FS_MOST_REWARD));
    FS_TRY(check_rewards("edge_rewards", edge_rewards, edge_rewards_length,
                         iterates ? FS_MOST_REWARD : 0));

    for (size_t node = 0; node < graph->node_count; node++)
        plan->values[node] = (double)node_rewards[node];
    for (size_t edge = 0; iterates && edge < graph->edge_count; edge++)
        plan->edge_rewards[edge] = edge_rewards ? edge_rewards[edge] : 0;
    if (iterates)
        fs_graph_iterate(plan);
    else
        fs_graph_settle(plan, edge_rewards);
    plan->solved = true;
    return FORESIM_OK;
}

static foresim_status check_solved(const foresim_graph_plan *plan)
{
    FS_REQUIRE(plan);
    return plan->solved ? FORESIM_OK : FS_FAIL(FORESIM_ERROR_STATE, "the plan is not solved yet");
}

static const double *last_values(const foresim_graph_plan *plan)
{
    return plan->values + plan->config.iterations * plan->graph->node_count;
}

foresim_status foresim_graph_plan_values(const foresim_graph_plan *plan, float *values,
                                         size_t length)
{
    FS_TRY(check_solved(plan));
    FS_REQUIRE_BUFFER(values, length, plan->graph->node_count);
    for (size_t node = 0; node < length; node++)
        values[node] = (float)last_values(plan)[node];
    return FORESIM_OK;
}

/* Follow the best choices from `node`. Returns the count of nodes met; `nodes` may be NULL. */
static size_t walk(const foresim_graph_plan *plan, uint32_t node, uint32_t *nodes)
{
    const size_t iterations = plan->config.iterations;
    for (size_t taken = 0;; taken++) {
        FS_ASSERT(iterations ? taken <= iterations : taken < plan->settled);
        if (nodes)
            nodes[taken] = node;
        const uint32_t edge =
            iterations ? fs_graph_choose(plan, node, iterations - taken) : plan->choices[node];
        if (edge == FS_STOP)
            return taken + 1;
        node = plan->graph->targets[edge];
    }
}

foresim_status foresim_graph_plan_path(const foresim_graph_plan *plan, uint32_t start,
                                       uint32_t *nodes, size_t capacity, size_t *count)
{
    FS_TRY(check_solved(plan));
    FS_REQUIRE(count);
    FS_TRY(fs_check_range("start", start, 0, (double)plan->graph->node_count - 1));
    const size_t length = isinf(last_values(plan)[start]) ? 0 : walk(plan, start, NULL);
    if (length > 0 && (nodes || capacity != 0)) {
        FS_REQUIRE(nodes);
        FS_TRY(fs_check_capacity("nodes", capacity, length));
        walk(plan, start, nodes);
    }
    *count = length;
    return length > 0 ? FORESIM_OK : FORESIM_NO_ROUTE;
}

foresim_status foresim_graph_plan_backward(foresim_graph_plan *plan, const float *d_values,
                                           size_t d_values_length, float *d_node_rewards,
                                           size_t d_node_rewards_length, float *d_edge_rewards,
                                           size_t d_edge_rewards_length)
{
    FS_TRY(check_solved(plan));
    const size_t nodes = plan->graph->node_count;
    FS_REQUIRE_BUFFER(d_values, d_values_length, nodes);
    FS_REQUIRE_BUFFER(d_node_rewards, d_node_rewards_length, nodes);
    if (d_edge_rewards || d_edge_rewards_length != 0)
        FS_REQUIRE_BUFFER(d_edge_rewards, d_edge_rewards_length, plan->graph->edge_count);
    for (size_t node = 0; node < nodes; node++) {
        plan->d_values[node] = isinf(last_values(plan)[node]) ? 0 : (double)d_values[node];
        if (!isfinite(plan->d_values[node]))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "d_values[%zu] is NaN or infinite", node);
    }

    memset(d_node_rewards, 0, nodes * sizeof *d_node_rewards);
    if (d_edge_rewards)
        memset(d_edge_rewards, 0, d_edge_rewards_length * sizeof *d_edge_rewards);
    (plan->config.iterations ? fs_graph_iterate_backward : fs_graph_settle_backward)(
        plan, (fs_reward_gradients){d_node_rewards, d_edge_rewards});
    return FORESIM_OK;
}
