#include "search/soft_values.h"

#include <float.h>

enum {
    KNIGHTS_MOVES = 8,
    ALL_MOVES = FS_MAX_MOVES + KNIGHTS_MOVES,
    RADIX_BITS = 11,
    RADIX = 1 << RADIX_BITS
};

/* Half of sqrt 5 / (1 + sqrt 2): the share of each of its four moves' costs that a knight's has. */
#define KNIGHTS_SHARE ((real)0.46310483713352)

/* A cell that routes pass less often than this is not worth following further. */
#define LEAST_FLOW ((real)(sizeof(real) == sizeof(float) ? 1e-4 : 1e-14))

/* The straight and the diagonal move of each. */
static const uint8_t knights_moves[KNIGHTS_MOVES][2] = {{0, 4}, {0, 5}, {1, 6}, {1, 7},
                                                        {2, 4}, {2, 6}, {3, 5}, {3, 7}};

/* A knight's move can look one row beyond the graph's own margin. */
static size_t rank_margin(const fs_move_graph *graph)
{
    return graph->stride + 2;
}

void fs_soft_values_lay_out(fs_soft_values *soft, fs_arena *arena, const fs_move_graph *graph)
{
    FS_ASSERT(graph->per_move);
    const size_t nodes = graph->node_count;
    fs_dijkstra_lay_out(&soft->hard, arena, graph);
    FS_TAKE(arena, soft->order, nodes, 1);
    FS_TAKE(arena, soft->spare, nodes, 1);
    FS_TAKE(arena, soft->values, nodes, 1);
    FS_TAKE(arena, soft->flows, nodes, 1);
    if (!FS_TAKE(arena, soft->ranks, nodes + 2 * rank_margin(graph), 1))
        return;
    for (size_t i = 0; i < nodes + 2 * rank_margin(graph); i++)
        soft->ranks[i] = INFINITY;
    soft->ranks += rank_margin(graph);
}

static uint32_t digit_of(const fs_soft_values *soft, uint32_t node, int shift)
{
    uint32_t bits; /* Floats that are not negative order as their bits do. */
    memcpy(&bits, &soft->ranks[node], sizeof bits);
    return bits >> shift & (RADIX - 1);
}

static void sort_by_rank(fs_soft_values *soft)
{
    for (int shift = 0; shift < 32; shift += RADIX_BITS) {
        uint32_t starts[RADIX + 1] = {0};
        for (size_t i = 0; i < soft->count; i++)
            starts[digit_of(soft, soft->order[i], shift) + 1]++;
        for (size_t digit = 0; digit < RADIX; digit++)
            starts[digit + 1] += starts[digit];
        uint32_t *sorted = soft->spare;
        for (size_t i = 0; i < soft->count; i++)
            sorted[starts[digit_of(soft, soft->order[i], shift)]++] = soft->order[i];
        soft->spare = soft->order;
        soft->order = sorted;
    }
}

double fs_soft_values_order(fs_soft_values *soft, double least_rate, size_t start, size_t goal)
{
    fs_dijkstra *hard = &soft->hard;
    for (; soft->count > 0; soft->count--)
        soft->ranks[soft->order[soft->count - 1]] = INFINITY;
    fs_dijkstra_clear(hard, hard->reached, true);
    hard->reached = (fs_span){0};
    fs_dijkstra_begin(hard, least_rate);
    fs_dijkstra_offer(hard, goal, FS_GOAL_LABEL);
    fs_dijkstra_spread(hard, &(int64_t){INT64_MAX});

    const fs_label *labels = hard->labels.values;
    if (!fs_label_is_reached(labels[start]))
        return HUGE_VAL;
    const float start_rank = (float)fs_label_cost(labels[start]);
    for (size_t node = hard->reached.first; node < hard->reached.end; node++) {
        const float rank = (float)fs_label_cost(labels[node]);
        if ((rank < start_rank && fs_is_open(hard->graph, node)) || node == start) {
            soft->ranks[node] = rank;
            soft->order[soft->count++] = (uint32_t)node;
        }
    }
    sort_by_rank(soft);
    FS_ASSERT(soft->order[0] == goal && soft->order[soft->count - 1] == start);
    return fs_label_cost(labels[start]);
}

/* Where the four costs of a knight's move from `node` are kept. */
static void find_knights_edges(const fs_move_graph *graph, size_t node, size_t knight,
                               size_t edges[4])
{
    for (size_t i = 0; i < 2; i++) {
        const size_t first = knights_moves[knight][i];
        const size_t second = knights_moves[knight][1 - i];
        const size_t middle = fs_node_after(graph, node, first);
        edges[2 * i] = middle * FS_MAX_MOVES + first;
        edges[2 * i + 1] = fs_node_after(graph, middle, second) * FS_MAX_MOVES + second;
    }
}

/* The moves from one node that lead nearer to the goal. */
typedef struct choices {
    size_t count;
    uint8_t moves[ALL_MOVES];
    size_t ends[ALL_MOVES];
    real q[ALL_MOVES]; /* The move's cost, plus S at its end. */
} choices;

static inline void list_choices(const fs_soft_values *soft, size_t node, choices *c)
{
    const fs_move_graph *graph = soft->hard.graph;
    const real *costs = graph->costs;
    const float *ranks = soft->ranks + node;
    c->count = 0;
    for (size_t move = 0; move < graph->moves; move++) {
        if (ranks[graph->steps[move]] >= *ranks)
            continue;
        const size_t end = fs_node_after(graph, node, move);
        c->moves[c->count] = (uint8_t)move;
        c->ends[c->count] = end;
        c->q[c->count] = costs[end * FS_MAX_MOVES + move] + soft->values[end];
        c->count += isfinite(c->q[c->count]) != 0;
    }
    for (size_t knight = 0; soft->has_knights_moves && knight < KNIGHTS_MOVES; knight++) {
        const ptrdiff_t step =
            graph->steps[knights_moves[knight][0]] + graph->steps[knights_moves[knight][1]];
        if (ranks[step] >= *ranks)
            continue;
        size_t edges[4];
        find_knights_edges(graph, node, knight, edges);
        c->moves[c->count] = (uint8_t)(FS_MAX_MOVES + knight);
        c->ends[c->count] = node + (size_t)step;
        c->q[c->count] = KNIGHTS_SHARE * (costs[edges[0]] + costs[edges[1]] + costs[edges[2]] +
                                          costs[edges[3]]) +
                         soft->values[node + (size_t)step];
        c->count += isfinite(c->q[c->count]) != 0;
    }
}

double fs_soft_values_solve(const fs_soft_values *soft, real temperature)
{
    const real coldness = 1 / temperature;
    soft->values[soft->order[0]] = 0;
    for (size_t i = 1; i < soft->count; i++) {
        choices c;
        list_choices(soft, soft->order[i], &c);
        real least = (real)INFINITY;
        for (size_t j = 0; j < c.count; j++)
            least = c.q[j] < least ? c.q[j] : least;
        real sum = 0;
        for (size_t j = 0; j < c.count; j++)
            sum += fs_exp((least - c.q[j]) * coldness);
        soft->values[soft->order[i]] = c.count > 0 ? least - temperature * fs_log(sum) : least;
    }
    return (double)soft->values[soft->order[soft->count - 1]];
}

/* Returns the cost that it added, before scaling. */
static real spend_on(const fs_move_graph *graph, size_t node, size_t move, real use, real scale,
                     real *spent)
{
    size_t edges[4] = {0};
    if (move < FS_MAX_MOVES)
        edges[0] = fs_node_after(graph, node, move) * FS_MAX_MOVES + move;
    else
        find_knights_edges(graph, node, move - FS_MAX_MOVES, edges);
    real total = 0;
    for (size_t i = 0; i < (move < FS_MAX_MOVES ? 1 : 4); i++) {
        const real cost = use * (move < FS_MAX_MOVES ? 1 : KNIGHTS_SHARE) * graph->costs[edges[i]];
        spent[edges[i]] += scale * cost;
        total += cost;
    }
    return total;
}

double fs_soft_values_spend(const fs_soft_values *soft, real temperature, real scale, real *spent)
{
    for (size_t i = 0; i < soft->count; i++)
        soft->flows[soft->order[i]] = i + 1 == soft->count ? 1 : 0;
    double expected = 0;
    for (size_t i = soft->count; i-- > 1;) {
        const size_t node = soft->order[i];
        if (soft->flows[node] < LEAST_FLOW)
            continue;
        choices c;
        list_choices(soft, node, &c);
        real sum = 0; /* Nearly 1; rounding would otherwise grow along the route. */
        for (size_t j = 0; j < c.count; j++)
            sum += c.q[j] = fs_exp((soft->values[node] - c.q[j]) / temperature);
        for (size_t j = 0; j < c.count; j++) {
            const real use = soft->flows[node] * c.q[j] / sum;
            soft->flows[c.ends[j]] += use;
            expected += (double)spend_on(soft->hard.graph, node, c.moves[j], use, scale, spent);
        }
    }
    return expected;
}
