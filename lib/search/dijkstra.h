/*
 * Dijkstra's algorithm from the goals, or A* if it is given a heuristic. Either finds the fixed
 * point of value iteration, V(s) = min over moves m of c(s, m) + V(s').
 *
 * In the inflation zone, V is the length of the shortest escape from it, which no goal affects.
 *
 * A label only ever falls. A node whose label has fallen since it was last expanded has FS_WAITING
 * set, and is in the queue. So the search is right in any order, and the queue's only saves work.
 */
#ifndef FS_SEARCH_DIJKSTRA_H
#define FS_SEARCH_DIJKSTRA_H

#include "search/heuristic.h"
#include "search/labels.h"
#include "search/queue.h"

/* The nodes from `first` up to, but not including, `end`. All 0 is none. */
typedef struct fs_span {
    size_t first, end;
} fs_span;

static inline fs_span fs_span_union(fs_span a, fs_span b)
{
    if (a.first >= a.end || b.first >= b.end)
        return a.first >= a.end ? b : a;
    return (fs_span){fs_min(a.first, b.first), fs_max(a.end, b.end)};
}

/* The cells that are cheaper than the heuristic takes them to be. All 0 is none. */
typedef struct fs_discounts {
    double saving; /* The most that a route gains from them. */
    double detour; /* No route by way of one costs less. */
} fs_discounts;

typedef struct fs_dijkstra {
    const fs_move_graph *graph;
    fs_labels labels;

    /* These two are not kept for labels that are cleared lazily. */
    fs_span reached; /* Covers every open cell that the search has reached. */
    fs_span written; /* Covers every label written since the owner last emptied this span. */

    fs_queue queue;
    double keys_per_cost;
    bool is_torn; /* Set by the owner if the graph has changed since the search began. */

    /* For A*. */
    bool has_heuristic;
    fs_heuristic heuristic;
    size_t target;     /* The node that it is to settle. The owner may move it at any time. */
    uint64_t last_key; /* The search gives up beyond this. */
    fs_discounts discounts;
    size_t expansions;
    bool is_eased; /* Whether the heuristic has been weakened. */
} fs_dijkstra;

/* For a graph that has been laid out, with every cell unreached. */
void fs_dijkstra_lay_out(fs_dijkstra *search, fs_arena *arena, const fs_move_graph *graph);

/* Make the open cells of `span` unreached, and those of the inflation zone too if asked. */
void fs_dijkstra_clear(fs_dijkstra *search, fs_span span, bool escapes_too);

/* Begin a search on which no unit of length costs less than `least_rate`. */
void fs_dijkstra_begin(fs_dijkstra *search, double least_rate);

/* Begin A*, which ends once it knows the route from `from`, or that this costs over `most_cost`. */
void fs_dijkstra_begin_toward(fs_dijkstra *search, double least_rate, fs_cell from,
                              double most_cost);

/* Once A* has reached its target: a cell is settled if its label and its bound are within this. */
double fs_dijkstra_settled_bound(const fs_dijkstra *search);

/* Take `label` for the node, and queue the node, if that is better than what it has. */
void fs_dijkstra_offer(fs_dijkstra *search, size_t node, fs_label label);

/* What a node would get by one move, from the label that its neighbour has now. */
fs_label fs_dijkstra_label_by(const fs_dijkstra *search, size_t node, size_t move);

/* Offer a node the best that its neighbours give it. */
void fs_dijkstra_seed(fs_dijkstra *search, size_t node);

/* Expand cells until `*budget` is spent or overdrawn. Returns whether the search has ended. */
bool fs_dijkstra_spread(fs_dijkstra *search, int64_t *budget);

static inline void fs_dijkstra_note_written(fs_dijkstra *search, fs_span span)
{
    search->reached = fs_span_union(search->reached, span);
    search->written = fs_span_union(search->written, span);
}

/*
 * The backward pass of V. `flows`, [nodes], holds the gradient of each cell's V. Adds to each that
 * of every cell whose route passes through it on the way to `goal`, which makes it the gradient of
 * the cost of the cell's own move.
 */
void fs_dijkstra_gather(const fs_dijkstra *search, size_t goal, double *flows);

#endif
