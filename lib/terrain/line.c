#include "terrain/line.h"

#include "terrain/clearance.h"

#include <stdlib.h>

#define ON_CENTRE 1e-6 /* In cells. */

fs_line fs_line_between(fs_cell from, fs_cell to)
{
    return (fs_line){.at = from,
                     .end = to,
                     .sign = {to.x < from.x ? -1 : 1, to.y < from.y ? -1 : 1},
                     .across = abs(to.x - from.x),
                     .down = abs(to.y - from.y)};
}

/* `error` is the cross product of the line and the way come so far: 0 on the line itself. */
static size_t advance(fs_line *line, bool sideways, bool downward)
{
    const fs_cell from = line->at;
    line->at.x += sideways ? line->sign.x : 0;
    line->at.y += downward ? line->sign.y : 0;
    line->error += (sideways ? line->down : 0) - (downward ? line->across : 0);
    return fs_move_between(from, line->at);
}

/* Negative if the line next crosses into another column, positive for a row, and 0 at a corner. */
static int64_t next_crossing(const fs_line *line)
{
    return 2 * line->error + line->down - line->across;
}

size_t fs_line_step(fs_line *line, uint32_t moves)
{
    if (moves == FS_STRAIGHT_MOVES)
        return advance(line, next_crossing(line) <= 0, next_crossing(line) > 0);
    const int64_t diagonal_error = line->error + line->down - line->across;
    return advance(line, 2 * diagonal_error <= line->down, 2 * diagonal_error >= -line->across);
}

fs_line_price fs_line_measure(const fs_move_graph *graph, fs_cell from, fs_cell to)
{
    fs_line_price price = {0, 0};
    for (fs_line line = fs_line_between(from, to); !fs_same_cell(line.at, to);) {
        const size_t node = fs_node_of(graph, line.at);
        const size_t move = fs_line_step(&line, graph->moves);
        if (!fs_move_is_allowed(graph, node, move))
            return (fs_line_price){HUGE_VAL, 1};
        price.cost += (double)fs_move_cost(graph, node, move);
        price.length += (double)fs_move_length(move);
    }
    return price;
}

/* In whole numbers, since the corner rule decides about a line that passes exactly through one. */
static bool joins_free_centres(const fs_layers *layers, fs_line line)
{
    const bool cuts_corners =
        layers->corners == FORESIM_CORNERS_ALLOW && layers->moves == FS_MAX_MOVES;
    bool is_free = fs_layers_is_free(layers, line.at);
    while (is_free && !fs_same_cell(line.at, line.end)) {
        const fs_cell from = line.at;
        const int64_t crossing = next_crossing(&line);
        advance(&line, crossing <= 0, crossing >= 0);
        is_free = fs_layers_is_free(layers, line.at) &&
                  (cuts_corners || crossing != 0 ||
                   (fs_layers_is_free(layers, (fs_cell){from.x, line.at.y}) &&
                    fs_layers_is_free(layers, (fs_cell){line.at.x, from.y})));
    }
    return is_free;
}

bool fs_line_obeys_masks(const fs_layers *layers, fs_line line)
{
    while (layers->allowed && !fs_same_cell(line.at, line.end)) {
        const uint8_t mask = layers->allowed[fs_layers_index(layers, line.at)];
        if (!(mask >> fs_line_step(&line, layers->moves) & 1))
            return false;
    }
    return true;
}

bool fs_is_centre(fs_point point)
{
    return fs_distance(point, fs_centre_of((fs_cell){(int32_t)point.x, (int32_t)point.y})) <
           ON_CENTRE;
}

bool fs_line_is_clear(const fs_layers *layers, fs_point from, fs_point to)
{
    const fs_line line =
        fs_line_between(fs_cell_under(from, layers->bounds), fs_cell_under(to, layers->bounds));
    const bool is_free = fs_is_centre(from) && fs_is_centre(to)
                             ? joins_free_centres(layers, line)
                             : fs_touches_only_free_cells(layers, from, to);
    return is_free && fs_line_obeys_masks(layers, line) && fs_keeps_radius(layers, from, to);
}
