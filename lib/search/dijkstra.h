/*
 * Value iteration's fixed point, V(s) = min over moves of c(s, m) + V(s'), by Dijkstra's algorithm.
 *
 * In the band, V is the length of the way out, which no goal affects.
 */
#ifndef FS_SEARCH_DIJKSTRA_H
#define FS_SEARCH_DIJKSTRA_H

#include "search/label.h"
#include "search/queue.h"
#include "terrain/move_graph.h"

#include <stdlib.h>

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

/* What turns the search into A*: a lower bound on the cost from one cell to any other. */
typedef struct fs_heuristic {
    fs_cell from;
    double straight, diagonal; /* For a step in one axis, and what a step in both adds. */
} fs_heuristic;

typedef struct fs_dijkstra {
    fs_move_graph terrain;
    fs_label *labels; /* [nodes] */
    fs_span reached;  /* Holds every open cell that is. */
    fs_span changed;  /* Holds every label written since the owner emptied it. */

    fs_queue queue;
    double keys_per_cost;
    bool aimed;
    fs_heuristic aim;
    size_t expansions; /* Since the search began. */
    bool eased;        /* The aim has been weakened. */
} fs_dijkstra;

/* With every cell unreached. */
void fs_dijkstra_lay_out(fs_dijkstra *field, fs_arena *arena, size_t width, size_t height, bool per_move);

/* Make the open cells of `span` unreached, and those of the band too if asked. */
void fs_dijkstra_clear(fs_dijkstra *field, fs_span span, bool band);

/* Begin a search on which no unit of length costs less than `least_rate`. */
void fs_dijkstra_begin(fs_dijkstra *field, double least_rate);

/* The same, for a search that may end once the route from the open cell `from` is known. */
void fs_dijkstra_begin_aimed(fs_dijkstra *field, double least_rate, fs_cell from);

/* Take `label` for the node, and queue it, if that is better than what it has. */
void fs_dijkstra_offer(fs_dijkstra *field, size_t node, fs_label label);

/* Expand cells until `*budget` is spent, which it may overdraw. Returns whether the search ended.
 */
bool fs_dijkstra_spread(fs_dijkstra *field, int64_t *budget);

static inline void fs_dijkstra_touch(fs_dijkstra *field, fs_span span)
{
    field->reached = fs_span_union(field->reached, span);
    field->changed = fs_span_union(field->changed, span);
}

static inline double fs_heuristic_bound(const fs_heuristic *aim, fs_cell cell)
{
    const int32_t across = abs(cell.x - aim->from.x);
    const int32_t down = abs(cell.y - aim->from.y);
    return aim->straight * fs_max_int(across, down) + aim->diagonal * fs_min_int(across, down);
}

/*
 * The backward pass of V. `flows`, [nodes], holds the gradient of each cell's V. Adds to each that
 * of every cell whose route passes through it on the way to `goal`, which makes it the gradient of
 * the cost of the cell's own move.
 */
void fs_dijkstra_gather(const fs_dijkstra *field, size_t goal, double *flows);

#endif
