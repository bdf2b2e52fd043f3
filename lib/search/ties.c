#include "search/ties.h"

/* For each straight move, a diagonal on either side of it, and the other half of that diagonal. */
static const struct flank {
    uint8_t diagonal, across;
} flanks[FS_STRAIGHT_MOVES][2] = {
    {{4, 2}, {5, 3}}, {{6, 2}, {7, 3}}, {{4, 0}, {6, 1}}, {{5, 0}, {7, 1}}};

/* A move that is made again and again, at the cost that it first has. */
typedef struct run {
    const fs_label *first;
    ptrdiff_t step;
    double cost_to_go, move_cost;
    fs_cell way;

    /* It stays cheapest for `length` moves, and for fewer than `length` + `span`. */
    int64_t length, span;
} run;

/* Whether each of so many moves gains all that it costs. Sums of costs are exact. */
static inline bool is_cheapest(const run *r, int64_t moves)
{
    const fs_label expected = fs_label_of(r->cost_to_go - (double)moves * r->move_cost, 0);
    return (r->first[moves * r->step] ^ expected) <= FS_LABEL_FLAGS;
}

/* Of an allowed move. */
static inline run run_from(const fs_answer *answer, fs_cell cell, size_t move)
{
    const fs_move_graph *graph = answer->graph;
    const size_t node = fs_node_of(graph, cell);
    const fs_cell way = fs_cell_after((fs_cell){0, 0}, move);
    const int32_t across = way.x > 0 ? graph->bounds.right - 1 - cell.x : cell.x;
    const int32_t down = way.y > 0 ? graph->bounds.bottom - 1 - cell.y : cell.y;
    return (run){.first = answer->labels.values + node,
                 .step = graph->steps[move],
                 .cost_to_go = fs_label_cost(answer->labels.values[node]),
                 .move_cost = (double)fs_move_cost(graph, node, move),
                 .way = way,
                 .length = 1,
                 .span = fs_min_int(way.x ? across : INT32_MAX, way.y ? down : INT32_MAX)};
}

/* One step of a binary search for the run's end. */
static inline void narrow(run *r)
{
    const int64_t half = r->span >> 1;
    r->length += half & -(int64_t)is_cheapest(r, r->length + half);
    r->span -= half;
}

/* The cost to go from a neighbour. One in the inflation zone counts as unreached. */
static inline double cost_after(const fs_label *label, const fs_move_graph *graph, size_t move)
{
    const fs_label next = label[graph->steps[move]];
    return fs_label_cost(next & FS_ESCAPING ? FS_UNREACHED : next);
}

fs_cell fs_far_corner_of_ties(const fs_answer *answer, fs_cell cell, size_t move)
{
    /* A tie goes to the lowest move, so a diagonal one has none with a straight one. */
    if (move >= FS_STRAIGHT_MOVES)
        return fs_cell_after(cell, move);
    const fs_move_graph *graph = answer->graph;
    const size_t node = fs_node_of(graph, cell);
    const fs_label *label = answer->labels.values + node;
    const struct flank *sides = flanks[move];
    const struct flank flank = sides[cost_after(label, graph, sides[1].diagonal) <
                                     cost_after(label, graph, sides[0].diagonal)];

    /* The unit may cross a corner of the cell to its side, so that must be a step forward too. */
    if (!fs_move_is_allowed(graph, node, flank.diagonal) ||
        !fs_move_is_allowed(graph, node, flank.across) ||
        cost_after(label, graph, flank.across) >= fs_label_cost(*label))
        return fs_cell_after(cell, move);
    run diagonal = run_from(answer, cell, flank.diagonal);
    if (!is_cheapest(&diagonal, 1))
        return fs_cell_after(cell, move);

    run straight = run_from(answer, cell, move);
    while (straight.span > 1) { /* The diagonal meets the map's edge no later. */
        narrow(&straight);
        narrow(&diagonal);
    }
    return (fs_cell){
        cell.x + (int32_t)(straight.length * straight.way.x + diagonal.length * diagonal.way.x),
        cell.y + (int32_t)(straight.length * straight.way.y + diagonal.length * diagonal.way.y)};
}
