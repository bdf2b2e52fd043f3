/*
 * The route is cut into stretches that cross the rows one way, at points which the path must pass.
 * In a stretch, the wall that reaches furthest across a chord is a corner of the path. It splits
 * the chord in two, and so on, as in Quickhull.
 */
#include "terrain/string_pulling.h"

#define SPECIALISED static inline __attribute__((always_inline))

#define TOUCH 1e-9 /* A wall that reaches no further across a chord only touches it. */

enum {
    ROW_BITS = 12,
    MOST_ROWS = 1 << ROW_BITS, /* Of a stretch. */
    SLOPE_BITS = 28
};

/* The open cells of a row, from `left` up to `right`. */
typedef struct run {
    int32_t left, right;
} run;

/* With `by_columns`, x and y change places throughout. */
typedef struct string {
    double margin;
    bool may_squeeze, has_failed;
    fs_point *corners; /* Those that are still to be reached wait at the end, the next one first. */
    size_t count, capacity;

    /* The present stretch begins at the last corner. */
    int32_t first_row;
    int32_t down; /* 1 or -1; 0 until it leaves that row. */
    size_t rows;
    uint16_t walls[2][MOST_ROWS]; /* The first and the last cells of its runs. */
} string;

/* Of the walls from `first` to `last`, that which is furthest to the `inward` side of a slope. */
SPECIALISED size_t deepest_row(const uint16_t *walls, size_t first, size_t last, int64_t inward,
                               double slope)
{
    /* In fixed point, with the row in the lowest bits, so that one maximum finds both. */
    const int64_t step = 1 - inward * (int64_t)(slope * (1 << SLOPE_BITS)) * MOST_ROWS;
    int64_t deepest = INT64_MIN;
    for (int64_t row = (int64_t)first; row <= (int64_t)last; row++) {
        const int64_t depth =
            inward * ((int64_t)walls[row] << (SLOPE_BITS + ROW_BITS)) + row * step;
        deepest = depth > deepest ? depth : deepest;
    }
    return (size_t)deepest % MOST_ROWS;
}

/* Find the corner on one side that reaches furthest across a chord, if any does. */
SPECIALISED bool find_corner(const string *s, size_t side, fs_point from, fs_point to,
                             fs_point *corner)
{
    /* Of a wall's two corners in a row, the chord comes nearer to this one. */
    const int inward = side == 0 ? 1 : -1;
    const double ahead = inward * (to.x - from.x) > 0 ? -0.5 - s->margin : 0.5 + s->margin;
    const double first_y = s->first_row + 0.5 + s->down * ahead;
    const int64_t first = (int64_t)((from.y - first_y) * s->down + 2 + TOUCH) - 1;
    const int64_t last = (int64_t)((to.y - first_y) * s->down + 2 - TOUCH) - 2;
    const int64_t last_row = last < (int64_t)s->rows ? last : (int64_t)s->rows - 1;
    if (first > last_row || last_row < 0)
        return false;
    const double slope = (to.x - from.x) / (to.y - from.y);
    const size_t row = deepest_row(s->walls[side], first < 0 ? 0 : (size_t)first, (size_t)last_row,
                                   inward, slope * s->down);
    *corner = (fs_point){s->walls[side][row] + (double)side + inward * s->margin,
                         first_y + s->down * (double)row};
    return inward * (corner->x - from.x - slope * (corner->y - from.y)) > TOUCH;
}

/* Add the corners of the present stretch as far as `end`, and then that. */
static void pull_to(string *s, fs_point end)
{
    size_t next = s->capacity;
    for (fs_point to = end; s->count < next;) {
        const fs_point from = s->corners[s->count - 1];
        fs_point corner;
        if (find_corner(s, 0, from, to, &corner) || find_corner(s, 1, from, to, &corner)) {
            s->corners[--next] = to;
            to = corner;
            continue;
        }
        s->corners[s->count++] = to;
        if (next == s->capacity)
            return;
        to = s->corners[next++];
    }
    s->has_failed = true;
}

static inline void add_row(string *s, run cells)
{
    s->has_failed |= s->rows == MOST_ROWS;
    s->rows %= MOST_ROWS;
    s->walls[0][s->rows] = (uint16_t)cells.left;
    s->walls[1][s->rows++] = (uint16_t)(cells.right - 1);
}

static void begin_stretch(string *s, int32_t row, run cells)
{
    s->first_row = row;
    s->rows = 0;
    add_row(s, cells);
}

static run run_in(const string *s, size_t row)
{
    return (run){s->walls[0][row], s->walls[1][row] + 1};
}

/* The point at the margin from the corner of a cell. */
static fs_point beside(const string *s, int32_t x, int32_t y, int32_t right, int32_t down)
{
    return (fs_point){x + right * s->margin, y + down * s->margin};
}

/* The route has come into `row` from one run, and goes back to another, round the walls between. */
static void turn_back(string *s, int32_t row, run next)
{
    const run turning = run_in(s, s->rows - 1);
    const int32_t y = row + (s->down < 0);
    const fs_point last = s->corners[s->count - 1];
    const run before = s->rows > 1 ? run_in(s, s->rows - 2) : (run){0, 0};
    const bool goes_right = s->rows > 1 ? next.left > before.right : next.left > last.x - 1;
    if (s->rows > 1) { /* Otherwise it has just squeezed in, past the first of those walls. */
        s->has_failed |= !goes_right && next.right >= before.left;
        pull_to(s, goes_right ? beside(s, before.right, y, -1, s->down)
                              : beside(s, before.left, y, 1, s->down));
    }
    if (next.left < turning.right && next.right > turning.left)
        pull_to(s, goes_right ? beside(s, next.left, y, 1, s->down)
                              : beside(s, next.right, y, -1, s->down));
    begin_stretch(s, row, turning);
}

/* The runs only touch, so the path keeps to the route's diagonal into `cell`. */
static void squeeze(string *s, fs_cell cell, fs_cell step, run next)
{
    const fs_cell gap = {cell.x + (step.x < 0), cell.y + (step.y < 0)};
    s->has_failed |= !s->may_squeeze;
    pull_to(s, beside(s, gap.x, gap.y, -step.x, -step.y));
    s->rows = 0;
    pull_to(s, beside(s, gap.x, gap.y, step.x, step.y));
    begin_stretch(s, cell.y, next);
}

SPECIALISED run run_through(const fs_jump_points *cells, bool by_columns, fs_cell cell,
                            int32_t most)
{
    const fs_cell on_map = by_columns ? (fs_cell){cell.y, cell.x} : cell;
    const size_t back = by_columns ? FS_MOVE_UP : FS_MOVE_LEFT;
    const size_t on = by_columns ? FS_MOVE_DOWN : FS_MOVE_RIGHT;
    return (run){cell.x - fs_jump_from(cells, on_map, back, FS_OPEN_PLANE, most).steps + 1,
                 cell.x + fs_jump_from(cells, on_map, on, FS_OPEN_PLANE, most).steps};
}

static inline fs_point swapped_if(bool by_columns, fs_point point)
{
    return by_columns ? (fs_point){point.y, point.x} : point;
}

static inline fs_cell cell_of(bool by_columns, fs_point centre)
{
    const fs_point point = swapped_if(by_columns, centre);
    return (fs_cell){(int32_t)point.x, (int32_t)point.y};
}

SPECIALISED void follow(string *s, const fs_jump_points *cells, bool by_columns,
                        const fs_point *route, size_t count, int32_t extent)
{
    fs_cell cell = cell_of(by_columns, route[0]);
    run here = run_through(cells, by_columns, cell, extent);
    s->corners[s->count++] = fs_centre_of(cell);
    begin_stretch(s, cell.y, here);
    for (size_t i = 1; i < count && !s->has_failed; i++) {
        const fs_cell turn = cell_of(by_columns, route[i]);
        const fs_cell step = fs_step_toward(cell, turn);
        while (cell.y != turn.y) {
            cell = (fs_cell){cell.x + step.x, cell.y + step.y};
            const run next = run_through(cells, by_columns, cell, extent);
            if (step.y == -s->down)
                turn_back(s, cell.y - step.y, next);
            s->down = step.y;
            if (next.left < here.right && next.right > here.left)
                add_row(s, next);
            else
                squeeze(s, cell, step, next);
            here = next;
        }
        cell = turn;
    }
    if (count > 1)
        pull_to(s, fs_centre_of(cell));
    for (size_t i = 0; i < s->count; i++)
        s->corners[i] = swapped_if(by_columns, s->corners[i]);
}

/* By rows or by columns, whichever it crosses fewer of. No wall matters beyond the route's box. */
size_t fs_pull_string(const fs_terrain *terrain, const fs_point *route, size_t count, double margin,
                      fs_point *corners, size_t capacity)
{
    if (capacity == 0)
        return 0;
    fs_point crossed = {0, 0};
    fs_box box = fs_box_of(cell_of(false, route[0]));
    for (size_t i = 1; i < count; i++) {
        crossed.x += fabs(route[i].x - route[i - 1].x);
        crossed.y += fabs(route[i].y - route[i - 1].y);
        box = fs_box_union(box, fs_box_of(cell_of(false, route[i])));
    }
    string s;
    s.margin = margin;
    s.may_squeeze = !terrain->graph.cuts_corners;
    s.has_failed = false;
    s.corners = corners;
    s.count = 0;
    s.capacity = capacity;
    s.down = 0;
    const fs_jump_points *cells = &terrain->jump_points;
    if (crossed.x < crossed.y)
        follow(&s, cells, true, route, count, (int32_t)fs_box_height(box) + 1);
    else
        follow(&s, cells, false, route, count, (int32_t)fs_box_width(box) + 1);
    return s.has_failed ? 0 : s.count;
}
