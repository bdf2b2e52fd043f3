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

static fs_point pose_at(const fs_pose_reader *reader, size_t index)
{
    const double *pose = reader->poses + 2 * index;
    return fs_frame_on_map(&reader->layers->frame, (fs_point){pose[0], pose[1]});
}

static double step_to(const fs_pose_reader *reader, size_t index)
{
    return fs_distance(pose_at(reader, index - 1), pose_at(reader, index));
}

/* A slow logger's steps are all long. A jump stands out, alone or with the one that undoes it. */
static bool is_jump(const fs_pose_reader *reader, size_t index)
{
    const double length = step_to(reader, index);
    if (length <= LEAST_JUMP)
        return false;
    const size_t first = index > JUMP_CONTEXT ? index - JUMP_CONTEXT : 1;
    const size_t end = fs_min(index + JUMP_CONTEXT + 1, reader->count);
    size_t comparable = 0;
    for (size_t other = first; other < end; other++)
        comparable += JUMP_RATIO * step_to(reader, other) >= length;
    return comparable <= 2;
}

/* The mean with near poses before and after, in pairs, so that it does not lag. */
static fs_point smoothed(const fs_pose_reader *reader, size_t index)
{
    const fs_point middle = pose_at(reader, index);
    const fs_cell cell = fs_cell_under(middle, reader->layers->bounds);
    if (fs_distance(middle, fs_centre_of(cell)) < ON_CENTRE)
        return middle; /* A path of cells has no noise to remove. */
    const size_t most = fs_min(SMOOTHING_POSES, fs_min(index, reader->count - 1 - index));
    fs_point sum = middle;
    double count = 1;
    for (size_t away = 1; away <= most; away++) {
        const fs_point before = pose_at(reader, index - away);
        const fs_point after = pose_at(reader, index + away);
        if (fs_distance(before, middle) + fs_distance(middle, after) > 2 * SMOOTHING_RANGE)
            break;
        sum = (fs_point){sum.x + before.x + after.x, sum.y + before.y + after.y};
        count += 2;
    }
    return (fs_point){sum.x / count, sum.y / count};
}

/* Read poses up to one in another free cell, and head for it. Returns false at a break. */
static bool read_on(fs_pose_reader *reader)
{
    for (; reader->next < reader->count; reader->next++) {
        if (reader->under_way && is_jump(reader, reader->next))
            return false;
        const fs_point point = smoothed(reader, reader->next);
        const fs_cell cell = fs_cell_under(point, reader->layers->bounds);
        if (fs_layers_is_wall(reader->layers, cell) ||
            (reader->under_way && fs_distance(point, fs_centre_of(reader->line.at)) < HYSTERESIS))
            continue;
        reader->line = fs_line_between(reader->under_way ? reader->line.at : cell, cell);
        reader->next++;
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

size_t fs_pose_reader_next(fs_pose_reader *reader, fs_cell *cells, size_t capacity)
{
    if (!reader->under_way && !(reader->under_way = read_on(reader)))
        return 0;
    fs_line *line = &reader->line;
    size_t count = append(cells, 0, line->at);
    while (count < capacity) {
        if (fs_same_cell(line->at, line->end) && !read_on(reader))
            break;
        const fs_cell from = line->at;
        fs_line_step(line, reader->layers->moves);
        const fs_cell next = way_round(reader->layers, from, line->at);
        if (fs_same_cell(next, from) || fs_layers_is_wall(reader->layers, next))
            break;
        if (!fs_same_cell(next, line->at))
            *line = fs_line_between(next, line->end);
        count = append(cells, count, next);
    }
    reader->under_way = count == capacity;
    return count;
}
