/*
 * What a search was asked, and what it found. Costs are in cells.
 *
 * An answer outlives changes to the map, so nothing here says that a move is still allowed.
 */
#ifndef FS_SEARCH_ANSWER_H
#define FS_SEARCH_ANSWER_H

#include "search/heuristic.h"
#include "search/labels.h"

#include <foresim/planner.h>

typedef enum fs_request_kind {
    FS_NO_REQUEST,
    FS_FIELD_REQUEST,
    FS_TRIP_REQUEST
} fs_request_kind;

typedef struct fs_request {
    fs_request_kind kind;
    uint64_t goals;   /* A hash of the goals' cells. */
    fs_cell from, to; /* A trip's ends; FS_NO_CELL if off the map. */
    fs_point start;   /* Where in `from` it starts. */
} fs_request;

typedef struct fs_answer {
    fs_request request; /* Of the kind FS_NO_REQUEST before the first answer. */
    const fs_move_graph *graph;
    fs_labels labels;
    foresim_status verdict; /* What a start that is neither blocked nor cut off is told. */

    /* For a trip. A cell is settled only if its label and its bound are within `settled_bound`. */
    fs_cell first_open; /* Where the route leaves the inflation zone, or else its start. */
    fs_heuristic heuristic;
    double settled_bound;
} fs_answer;

static inline bool fs_answer_is_escaping(const fs_answer *answer, size_t node)
{
    return fs_label_at(&answer->labels, node) & FS_ESCAPING;
}

/* Where the escape from a node ends: in an open cell, or else in the zone if there is no escape. */
size_t fs_answer_escape(const fs_answer *answer, size_t node);

/*
 * The cell in which a route from `start` begins. That is the start's own, unless the body has room
 * at the start but not at that cell's centre: then it is an open cell nearby, or FS_NO_CELL.
 */
fs_cell fs_answer_first_cell(const fs_answer *answer, const fs_layers *layers, fs_point start);

/* FORESIM_NO_MOVE, and an infinite cost, where the answer has no route. */
size_t fs_answer_move(const fs_answer *answer, fs_cell cell);
double fs_answer_cost_to_go(const fs_answer *answer, size_t node);

/* As foresim_plan_values and foresim_plan_logits. */
void fs_answer_values(const fs_answer *answer, const fs_layers *layers, float *values);
void fs_answer_logits(const fs_answer *answer, const fs_layers *layers, float *logits);

#endif
