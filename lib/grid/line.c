#include "grid/line.h"

#include <stdlib.h>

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

static bool is_open(const fs_terrain *terrain, fs_cell cell)
{
    return terrain->zones[fs_terrain_node(terrain, cell)] == FS_OPEN_ZONE;
}

static bool touches_only_open_cells(const fs_terrain *terrain, fs_line line)
{
    const bool cuts_corners = terrain->cuts_corners && terrain->moves == FS_MAX_MOVES;
    bool open = is_open(terrain, line.at);
    while (open && !fs_same_cell(line.at, line.end)) {
        const fs_cell from = line.at;
        const int64_t crossing = next_crossing(&line);
        advance(&line, crossing <= 0, crossing >= 0);
        open = is_open(terrain, line.at) &&
               (cuts_corners || (is_open(terrain, (fs_cell){from.x, line.at.y}) &&
                                 is_open(terrain, (fs_cell){line.at.x, from.y})));
    }
    return open;
}

fs_line_price fs_line_measure(const fs_terrain *terrain, fs_cell from, fs_cell to)
{
    const fs_line whole = fs_line_between(from, to);
    fs_line_price price = {0, 0};
    size_t steps = 0;
    for (fs_line line = whole; !fs_same_cell(line.at, to); steps++) {
        const size_t node = fs_terrain_node(terrain, line.at);
        const size_t move = fs_line_step(&line, terrain->moves);
        if (!fs_terrain_allows(terrain, node, move))
            return (fs_line_price){HUGE_VAL, 1};
        price.cost += (double)fs_terrain_cost(terrain, node, move);
        price.length += (double)fs_move_length(move);
    }
    if (steps > 1 && !touches_only_open_cells(terrain, whole))
        price.cost = HUGE_VAL;
    return price;
}

bool fs_line_is_open(const fs_terrain *terrain, fs_point from, fs_point to)
{
    const fs_point left = from.x < to.x ? from : to;
    const fs_point right = from.x < to.x ? to : from;
    const double top = fmin(from.y, to.y);
    const double bottom = fmax(from.y, to.y);
    double entry = left.y;
    for (int32_t x = (int32_t)left.x; x <= (int32_t)right.x; x++) {
        const double share = x < (int32_t)right.x ? (x + 1 - left.x) / (right.x - left.x) : 1;
        const double leaving = fmin(bottom, fmax(top, left.y + share * (right.y - left.y)));
        for (int32_t y = (int32_t)fmin(entry, leaving); y <= (int32_t)fmax(entry, leaving); y++)
            if (!is_open(terrain, (fs_cell){x, y}))
                return false;
        entry = leaving;
    }
    return true;
}
