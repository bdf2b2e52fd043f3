/* One trip on a graph, by Dijkstra's algorithm from both of its ends at once. */
#include "base/status.h"
#include "graph/plan.h"

#include <math.h>
#include <string.h>

#define NO_NODE UINT32_MAX

enum {
    FROM_START,
    FROM_GOAL
};

/* Each array is [nodes], and holds for a node only if its stamp is the trip's. */
typedef struct side {
    fs_node_heap open; /* A value is the best reward between the node and this side's end. */
    uint32_t *parents; /* The next node toward that end. */
    uint32_t *stamps;
} side;

struct foresim_graph_trip {
    fs_object object;
    const foresim_graph *graph;
    side sides[2];
    uint32_t stamp; /* 0 before any ends are set. */
    bool has_ended;
    double best; /* The reward of the best walk so far, which passes `meeting`. */
    uint32_t meeting;
};

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_graph_trip *trip = handle;
    const size_t nodes = trip->graph->node_count;
    for (side *s = trip->sides; s < trip->sides + 2; s++) {
        FS_TAKE(arena, s->open.values, nodes, 1);
        FS_TAKE(arena, s->open.places, nodes, 1);
        FS_TAKE(arena, s->open.nodes, nodes, 1);
        FS_TAKE(arena, s->parents, nodes, 1);
        FS_TAKE(arena, s->stamps, nodes, 1);
    }
}

foresim_status foresim_graph_trip_create(foresim_graph *graph, foresim_graph_trip **trip)
{
    FS_REQUIRE(graph);
    FS_REQUIRE(trip);
    const foresim_graph_trip draft = {.object.held = &graph->object, .graph = graph};
    foresim_graph_trip *created =
        fs_object_create(graph->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *trip = created;
    return FORESIM_OK;
}

void foresim_graph_trip_destroy(foresim_graph_trip *trip)
{
    fs_object_release(trip);
}

static inline void offer(foresim_graph_trip *trip, size_t from, uint32_t node, double value,
                         uint32_t parent)
{
    side *own = trip->sides + from;
    const side *other = trip->sides + !from;
    const bool is_new = own->stamps[node] != trip->stamp;
    if (value <= (is_new ? -HUGE_VAL : own->open.values[node]))
        return;
    if (is_new)
        own->open.places[node] = FS_NOT_IN_HEAP;
    own->stamps[node] = trip->stamp;
    own->open.values[node] = value;
    own->parents[node] = parent;
    fs_heap_raise(&own->open, node);
    if (other->stamps[node] == trip->stamp && value + other->open.values[node] > trip->best) {
        trip->best = value + other->open.values[node];
        trip->meeting = node;
    }
}

foresim_status foresim_graph_trip_set_ends(foresim_graph_trip *trip, uint32_t start, uint32_t goal)
{
    FS_REQUIRE(trip);
    const size_t nodes = trip->graph->node_count;
    FS_TRY(fs_check_range("start", start, 0, (double)nodes - 1));
    FS_TRY(fs_check_range("goal", goal, 0, (double)nodes - 1));
    for (side *s = trip->sides; s < trip->sides + 2; s++) {
        s->open.count = 0;
        if (trip->stamp == UINT32_MAX)
            memset(s->stamps, 0, nodes * sizeof *s->stamps);
    }
    trip->stamp = trip->stamp % UINT32_MAX + 1;
    trip->has_ended = false;
    trip->best = -HUGE_VAL;
    offer(trip, FROM_START, start, 0, NO_NODE);
    offer(trip, FROM_GOAL, goal, 0, NO_NODE);
    return FORESIM_OK;
}

/* A node's rewards are checked before it is taken, so the search can go on once they are mended. */
static inline foresim_status expand(foresim_graph_trip *trip, size_t from, const float *rewards,
                                    int64_t *budget)
{
    const foresim_graph *graph = trip->graph;
    fs_node_heap *open = &trip->sides[from].open;
    const uint32_t node = open->nodes[0];
    const uint32_t *starts = from == FROM_START ? graph->starts : graph->in_starts;
    const uint32_t first = starts[node];
    const uint32_t end = starts[node + 1];
    for (uint32_t i = first; i < end; i++) {
        const uint32_t edge = from == FROM_START ? i : graph->in_edges[i].edge;
        if (!fs_is_reward(rewards[edge], 0))
            return fs_refuse_reward("edge_rewards", edge, rewards[edge], 0);
    }
    const double value = open->values[fs_heap_take(open)];
    for (uint32_t i = first; i < end; i++) {
        const fs_in_edge next =
            from == FROM_START ? (fs_in_edge){i, graph->targets[i]} : graph->in_edges[i];
        offer(trip, from, next.source, value + (double)rewards[next.edge], node);
    }
    *budget -= 1 + (int64_t)(end - first);
    return FORESIM_OK;
}

static double best_open(const side *s)
{
    return s->open.count > 0 ? s->open.values[s->open.nodes[0]] : -HUGE_VAL;
}

static foresim_status status_of(const foresim_graph_trip *trip)
{
    return !trip->has_ended    ? FORESIM_IN_PROGRESS
           : isinf(trip->best) ? FORESIM_NO_ROUTE
                               : FORESIM_OK;
}

static foresim_status check_begun(const foresim_graph_trip *trip)
{
    FS_REQUIRE(trip);
    return trip->stamp > 0 ? FORESIM_OK : FS_FAIL(FORESIM_ERROR_STATE, "the trip has no ends yet");
}

foresim_status foresim_graph_trip_solve(foresim_graph_trip *trip, const float *edge_rewards,
                                        size_t edge_rewards_length, uint64_t budget)
{
    FS_TRY(check_begun(trip));
    if (trip->graph->edge_count > 0 || edge_rewards_length > 0)
        FS_REQUIRE_BUFFER(edge_rewards, edge_rewards_length, trip->graph->edge_count);
    const side *sides = trip->sides;
    for (int64_t left = budget > 0 && budget < INT64_MAX ? (int64_t)budget : INT64_MAX;;) {
        trip->has_ended = best_open(sides) + best_open(sides + 1) <= trip->best;
        if (trip->has_ended || left <= 0)
            return status_of(trip);
        FS_TRY(sides[FROM_START].open.count <= sides[FROM_GOAL].open.count
                   ? expand(trip, FROM_START, edge_rewards, &left)
                   : expand(trip, FROM_GOAL, edge_rewards, &left));
    }
}

static size_t edges_to_end(const foresim_graph_trip *trip, size_t from)
{
    const uint32_t *parents = trip->sides[from].parents;
    size_t edges = 0;
    for (uint32_t node = trip->meeting; parents[node] != NO_NODE; node = parents[node])
        edges++;
    return edges;
}

static void write_path(const foresim_graph_trip *trip, uint32_t *middle)
{
    for (size_t from = FROM_START; from <= FROM_GOAL; from++) {
        ptrdiff_t place = 0;
        for (uint32_t node = trip->meeting; node != NO_NODE;
             node = trip->sides[from].parents[node]) {
            middle[place] = node;
            place += from == FROM_START ? -1 : 1;
        }
    }
}

foresim_status foresim_graph_trip_path(const foresim_graph_trip *trip, uint32_t *nodes,
                                       size_t capacity, size_t *count, double *reward)
{
    FS_TRY(check_begun(trip));
    FS_REQUIRE(count);
    FS_REQUIRE(reward);
    const bool has_route = status_of(trip) == FORESIM_OK;
    const size_t before = has_route ? edges_to_end(trip, FROM_START) : 0;
    const size_t length = has_route ? before + 1 + edges_to_end(trip, FROM_GOAL) : 0;
    if (has_route && (nodes || capacity != 0)) {
        FS_REQUIRE(nodes);
        FS_TRY(fs_check_capacity("nodes", capacity, length));
        write_path(trip, nodes + before);
    }
    *count = length;
    *reward = has_route ? trip->best : -HUGE_VAL;
    return status_of(trip);
}
