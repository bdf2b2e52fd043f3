#include "terrain/path.h"

#include "geometry/bits.h"
#include "terrain/clearance.h"
#include "terrain/cost_field.h"

#include <limits.h>

/* Two ways through cells of one learned lane seldom cost exactly the same. */
#define SMOOTHING_SLACK 1.01

#define SMALL_BOX 36.0 /* In square cells. */

enum {
    WORD = sizeof(uint64_t), /* Zones that are read at once, even into the margin. */
    BEND_TRIES = 16          /* On each side of a line. */
};

_Static_assert(FS_OPEN_ZONE == 0, "a word of open cells is 0");

static fs_point on_map(const fs_layers *layers, const double *point)
{
    return fs_frame_on_map(&layers->frame, fs_point_at(point));
}

/* The index of the first centre beyond a coordinate on the map. */
static int32_t centre_after(double coordinate)
{
    return (int32_t)(coordinate + 0.5);
}

/* Whether all centres are open from row `top` to `bottom`, around a stretch of x. */
static inline bool are_open(const fs_move_graph *graph, int32_t top, int32_t bottom, double a,
                            double b)
{
    const int32_t left = centre_after(a < b ? a : b) - 1;
    const int32_t right = centre_after(a > b ? a : b);
    if ((left | top) < 0 || right >= graph->bounds.right || bottom >= graph->bounds.bottom)
        return false;
    const uint8_t *first = graph->zones + fs_node_of(graph, (fs_cell){left, top});
    for (int32_t columns = right + 1 - left; columns > 0; columns -= WORD, first += WORD) {
        uint64_t closed = 0;
        for (int32_t row = 0; row <= bottom - top; row++)
            closed |= fs_word_at(first + (size_t)row * graph->stride);
        if (closed << (CHAR_BIT * (WORD - fs_min_int(columns, WORD))))
            return false;
    }
    return true;
}

/*
 * Every point among four open centres has room. Shorten a line to the part from the first row where
 * that does not settle it, to the last. Returns false if there is no such row.
 */
static bool trim_to_doubtful_part(const fs_move_graph *graph, fs_point *a, fs_point *b)
{
    const fs_point top = a->y < b->y ? *a : *b;
    const fs_point bottom = a->y < b->y ? *b : *a;
    const int32_t last = centre_after(bottom.y);
    const double slope = bottom.y > top.y ? (bottom.x - top.x) / (bottom.y - top.y) : 0;
    bool has_doubt = false;
    fs_point enters = top;
    for (int32_t y = centre_after(top.y); y <= last; y++) {
        const fs_point leaves =
            y < last ? (fs_point){top.x + (y + 0.5 - top.y) * slope, y + 0.5} : bottom;
        if (!are_open(graph, y - 1, y, enters.x, leaves.x)) {
            *a = has_doubt ? *a : enters;
            *b = leaves;
            has_doubt = true;
        }
        enters = leaves;
    }
    return has_doubt;
}

/* Settles most short legs sooner than row by row. */
static bool has_small_open_box(const fs_move_graph *graph, fs_point a, fs_point b)
{
    return fabs((a.x - b.x) * (a.y - b.y)) < SMALL_BOX &&
           are_open(graph, centre_after(a.y < b.y ? a.y : b.y) - 1,
                    centre_after(a.y > b.y ? a.y : b.y), a.x, b.x);
}

static bool is_clear_of_walls(const fs_terrain *terrain, fs_point from, fs_point to)
{
    const fs_move_graph *graph = &terrain->graph;
    if (fs_terrain_is_current(terrain) && fs_move_graph_margin(graph) >= WORD &&
        (has_small_open_box(graph, from, to) || !trim_to_doubtful_part(graph, &from, &to)))
        return true;
    return fs_touches_only_free_cells(&terrain->layers, from, to) &&
           fs_keeps_radius(&terrain->layers, from, to);
}

bool fs_path_allows_leg(const fs_terrain *terrain, fs_point from, fs_point to)
{
    const fs_layers *layers = &terrain->layers;
    const fs_cell first = fs_cell_under(from, layers->bounds);
    const fs_cell last = fs_cell_under(to, layers->bounds);
    return first.x >= 0 && last.x >= 0 &&
           (!layers->allowed || fs_line_obeys_masks(layers, fs_line_between(first, last))) &&
           is_clear_of_walls(terrain, from, to);
}

/* Of the moves that follow a line, in cells. */
static fs_line_price measure(const fs_terrain *terrain, const double *from, const double *to)
{
    const fs_cell ends[2] = {fs_layers_locate(&terrain->layers, fs_point_at(from)),
                             fs_layers_locate(&terrain->layers, fs_point_at(to))};
    if (fs_layers_is_wall(&terrain->layers, ends[0]) ||
        fs_layers_is_wall(&terrain->layers, ends[1]))
        return (fs_line_price){HUGE_VAL, 1};
    return fs_line_measure(&terrain->graph, ends[0], ends[1]);
}

/* As between a route's turns. A graph that is current has judged each of those moves. */
static bool repeats_one_move(const fs_terrain *terrain, fs_line line, fs_point from, fs_point to)
{
    const bool is_diagonal = line.across == line.down && terrain->layers.moves == FS_MAX_MOVES;
    return (is_diagonal || line.across == 0 || line.down == 0) && fs_is_centre(from) &&
           fs_is_centre(to) && fs_terrain_is_current(terrain);
}

/*
 * A leg between neighbours is a move, which the graph has judged if it is fresh there; so is a leg
 * within one cell. Only the radius is then left to check, and not even that while a start that is
 * too near a wall escapes.
 */
static bool is_leg_clear(const fs_terrain *terrain, fs_point from, fs_point to, bool is_escaping)
{
    const fs_layers *layers = &terrain->layers;
    const fs_line line =
        fs_line_between(fs_cell_under(from, layers->bounds), fs_cell_under(to, layers->bounds));
    if (line.across > 1 || line.down > 1)
        return (is_escaping && repeats_one_move(terrain, line, from, to)) ||
               fs_line_is_clear(layers, from, to);
    const size_t move = fs_move_between(line.at, line.end);
    if (move < FS_MAX_MOVES && !fs_terrain_is_fresh(terrain, line.at) &&
        !(move < layers->moves ? fs_layers_permits(layers, line.at, move) &&
                                     (is_escaping || fs_has_room_to_move(layers, line.at, move))
                               : fs_line_is_clear(layers, from, to)))
        return false;
    return is_escaping || fs_keeps_radius(layers, from, to);
}

/* A goal may have room for the body although the centre of its cell has none. */
static bool is_step_to_goal(const fs_layers *layers, fs_point from, fs_point goal)
{
    const fs_line line =
        fs_line_between(fs_cell_under(from, layers->bounds), fs_cell_under(goal, layers->bounds));
    return line.end.x >= 0 && line.across <= 1 && line.down <= 1 &&
           fs_line_is_clear(layers, from, goal);
}

/*
 * Infinite if the leg is not allowed. A leg between centres
 * costs what the moves that follow it do, so a route's cost is its value. Any other leg, and one
 * that passes a wall more closely than moves can, is priced by the cost field.
 */
static double cost_of_leg(const fs_terrain *terrain, const double *leg, bool is_escaping)
{
    const fs_point a = on_map(&terrain->layers, leg);
    const fs_point b = on_map(&terrain->layers, leg + 2);
    const bool is_by_moves = is_escaping || (fs_is_centre(a) && fs_is_centre(b));
    if (!is_by_moves && fs_path_allows_leg(terrain, a, b))
        return fs_cost_field_cost(terrain, a, b);
    const fs_line_price moves = measure(terrain, leg, leg + 2);
    const bool has_moves = isfinite(moves.cost);
    if (has_moves ? !is_leg_clear(terrain, a, b, is_escaping) : !fs_path_allows_leg(terrain, a, b))
        return HUGE_VAL;
    if (has_moves && moves.length > 0 && is_by_moves)
        return moves.cost / moves.length * fs_distance(a, b);
    return fs_cost_field_cost(terrain, a, b);
}

fs_line_price fs_path_measure(const fs_terrain *terrain, const double *points, size_t count)
{
    const fs_layers *layers = &terrain->layers;
    fs_line_price total = {measure(terrain, points, points).cost, 0};
    bool is_escaping = true;
    for (const double *leg = points; leg + 2 < points + 2 * count; leg += 2) {
        const double length = fs_distance(on_map(layers, leg), on_map(layers, leg + 2));
        total.length += length;
        if (isinf(total.cost))
            continue;
        is_escaping = is_escaping && !fs_has_room(layers, on_map(layers, leg));
        total.cost += cost_of_leg(terrain, leg, is_escaping);
    }
    return total;
}

/* Along points that are all on the map. */
static double cost_of_moves(const fs_terrain *terrain, const double *points, size_t steps)
{
    double cost = 0;
    fs_cell from = fs_layers_locate(&terrain->layers, fs_point_at(points));
    for (size_t i = 1; i <= steps; i++) {
        const fs_cell to = fs_layers_locate(&terrain->layers, fs_point_at(points + 2 * i));
        cost += fs_line_measure(&terrain->graph, from, to).cost;
        from = to;
    }
    return cost;
}

static bool can_skip(const fs_terrain *terrain, const double *points, size_t steps)
{
    const double *end = points + 2 * steps;
    const double straight = measure(terrain, points, end).cost;
    return isfinite(straight) &&
           straight <= cost_of_moves(terrain, points, steps) * SMOOTHING_SLACK &&
           fs_line_is_clear(&terrain->layers, on_map(&terrain->layers, points),
                            on_map(&terrain->layers, end));
}

/* By doubling and then halving, so that a long straight takes no quadratic time. */
static size_t furthest_skip(const fs_terrain *terrain, const double *points, size_t steps)
{
    size_t good = 1;
    size_t bad = 2;
    for (; bad <= steps && can_skip(terrain, points, bad); bad *= 2)
        good = bad;
    if (bad > steps && can_skip(terrain, points, steps))
        return steps;
    for (bad = fs_min(bad, steps); bad > good + 1;) {
        const size_t middle = good + (bad - good) / 2;
        *(can_skip(terrain, points, middle) ? &good : &bad) = middle;
    }
    return good;
}

size_t fs_path_straighten(const fs_terrain *terrain, double *points, size_t count)
{
    size_t kept = 1;
    for (size_t at = 0; at + 1 < count; kept++) {
        at += furthest_skip(terrain, points + 2 * at, count - 1 - at);
        memmove(points + 2 * kept, points + 2 * at, 2 * sizeof *points);
    }
    return kept;
}

void fs_path_thin(const fs_terrain *terrain, fs_path *path, size_t most_steps)
{
    const size_t last = path->count - 1;
    const double *points = path->points;
    if (can_skip(terrain, points, last))
        most_steps = last;
    path->count = 1;
    for (size_t at = 0; at < last;) {
        size_t steps = fs_min(most_steps, last - at);
        while (steps > 1 && !can_skip(terrain, points + 2 * at, steps))
            steps = (steps + 1) / 2;
        at += steps;
        fs_path_append(path, fs_point_at(points + 2 * at));
    }
}

double fs_path_length(const fs_path *path)
{
    double length = 0;
    for (size_t i = 1; i < path->count; i++)
        length +=
            fs_distance(fs_point_at(path->points + 2 * i - 2), fs_point_at(path->points + 2 * i));
    return length;
}

void fs_path_append(fs_path *path, fs_point position)
{
    double *end = path->points + 2 * path->count;
    if (path->count > 0 && end[-2] == position.x && end[-1] == position.y)
        return;
    fs_point_write(position, end);
    path->count++;
}

/*
 * Two points of one cell may both have room for the body, while a wall's corner comes too near the
 * line between them. Find where to bend that line. Returns false if no bend helps.
 */
static bool find_bend(const fs_layers *layers, fs_point a, fs_point b, fs_point *bend)
{
    const fs_cell cell = fs_cell_under(a, layers->bounds);
    for (int32_t attempt = 2; attempt < 2 * BEND_TRIES + 2; attempt++) {
        const int32_t step = attempt % 2 ? -attempt / 2 : attempt / 2;
        const double share = 0.5 * step / BEND_TRIES;
        *bend = (fs_point){(a.x + b.x) / 2 + share * (b.y - a.y),
                           (a.y + b.y) / 2 - share * (b.x - a.x)};
        if (fs_same_cell(fs_cell_under(*bend, layers->bounds), cell) &&
            fs_keeps_radius(layers, a, *bend) && fs_keeps_radius(layers, *bend, b))
            return true;
    }
    return false;
}

static fs_point end_of(const fs_layers *layers, const fs_path *path)
{
    FS_ASSERT(path->count > 0);
    return on_map(layers, path->points + 2 * path->count - 2);
}

bool fs_path_extend_in_cell(const fs_layers *layers, fs_path *path, fs_point position)
{
    const fs_point to = fs_frame_on_map(&layers->frame, position);
    fs_point bend;
    if (!fs_keeps_radius(layers, end_of(layers, path), to)) {
        if (!find_bend(layers, end_of(layers, path), to, &bend))
            return false;
        fs_path_append(path, fs_frame_position(&layers->frame, bend));
    }
    fs_path_append(path, position);
    return true;
}

bool fs_path_step_to(const fs_layers *layers, fs_path *path, fs_point position)
{
    if (!is_step_to_goal(layers, end_of(layers, path), fs_frame_on_map(&layers->frame, position)))
        return false;
    fs_path_append(path, position);
    return true;
}
