#include "costs/pose_log.h"

/* All in cells. */
#define SMOOTHING_RANGE 1.5
#define HYSTERESIS 0.9
#define LEAST_JUMP 3.0
#define ON_CENTRE 1e-3

enum {
    SMOOTHING_POSES = 4, /* On each side. */
    JUMP_CONTEXT = 4,
    JUMP_RATIO = 3
};

static fs_point pose_at(const fs_trace *trace, size_t index)
{
    const double *pose = trace->poses + 2 * index;
    return fs_frame_on_map(&trace->layers->frame, (fs_point){pose[0], pose[1]});
}

static double step_to(const fs_trace *trace, size_t index)
{
    return fs_distance(pose_at(trace, index - 1), pose_at(trace, index));
}

/* A slow logger's steps are all long. A jump stands out, alone or with the one that undoes it. */
static bool is_jump(const fs_trace *trace, size_t index)
{
    const double length = step_to(trace, index);
    if (length <= LEAST_JUMP)
        return false;
    const size_t first = index > JUMP_CONTEXT ? index - JUMP_CONTEXT : 1;
    const size_t end = fs_min(index + JUMP_CONTEXT + 1, trace->count);
    size_t comparable = 0;
    for (size_t other = first; other < end; other++)
        comparable += JUMP_RATIO * step_to(trace, other) >= length;
    return comparable <= 2;
}

/* The mean with near poses before and after, in pairs, so that it does not lag. */
static fs_point smoothed(const fs_trace *trace, size_t index)
{
    const fs_point middle = pose_at(trace, index);
    const fs_cell cell = fs_cell_under(middle, trace->layers->bounds);
    if (fs_distance(middle, fs_centre_of(cell)) < ON_CENTRE)
        return middle; /* A path of cells has no noise to remove. */
    const size_t most = fs_min(SMOOTHING_POSES, fs_min(index, trace->count - 1 - index));
    fs_point sum = middle;
    double count = 1;
    for (size_t away = 1; away <= most; away++) {
        const fs_point before = pose_at(trace, index - away);
        const fs_point after = pose_at(trace, index + away);
        if (fs_distance(before, middle) + fs_distance(middle, after) > 2 * SMOOTHING_RANGE)
            break;
        sum = (fs_point){sum.x + before.x + after.x, sum.y + before.y + after.y};
        count += 2;
    }
    return (fs_point){sum.x / count, sum.y / count};
}

/* Read poses up to one in another free cell, and head for it. Returns false at a break. */
static bool read_on(fs_trace *trace)
{
    for (; trace->next < trace->count; trace->next++) {
        if (trace->under_way && is_jump(trace, trace->next))
            return false;
        const fs_point point = smoothed(trace, trace->next);
        const fs_cell cell = fs_cell_under(point, trace->layers->bounds);
        if (fs_layers_is_wall(trace->layers, cell) ||
            (trace->under_way && fs_distance(point, fs_centre_of(trace->line.at)) < HYSTERESIS))
            continue;
        trace->line = fs_line_between(trace->under_way ? trace->line.at : cell, cell);
        trace->next++;
        return true;
    }
    return false;
}

/* Coming back to a cell erases the way since: a wobble, or a reversal. */
static size_t append(fs_cell *cells, size_t count, fs_cell cell)
{
    size_t place = 0;
    while (place < count && !fs_same_cell(cells[place], cell))
        place++;
    cells[place] = cell;
    return place + 1;
}

/* Noise rounds off the corners that a drive went round. Returns the cell between, or `to`. */
static fs_cell way_round(const fs_layers *layers, fs_cell from, fs_cell to)
{
    const fs_cell sides[2] = {{from.x, to.y}, {to.x, from.y}};
    if (fs_layers_clears_walls(layers, from, fs_move_between(from, to)))
        return to;
    return sides[fs_layers_is_wall(layers, sides[0])];
}

size_t fs_trace_next(fs_trace *trace, fs_cell *cells, size_t capacity)
{
    if (!trace->under_way && !(trace->under_way = read_on(trace)))
        return 0;
    fs_line *line = &trace->line;
    size_t count = append(cells, 0, line->at);
    while (count < capacity) {
        if (fs_same_cell(line->at, line->end) && !read_on(trace))
            break;
        const fs_cell from = line->at;
        fs_line_step(line, trace->layers->moves);
        const fs_cell next = way_round(trace->layers, from, line->at);
        if (fs_same_cell(next, from) || fs_layers_is_wall(trace->layers, next))
            break;
        if (!fs_same_cell(next, line->at))
            *line = fs_line_between(next, line->end);
        count = append(cells, count, next);
    }
    trace->under_way = count == capacity;
    return count;
}
