#include "search/steering.h"

#include "terrain/clearance.h"
#include "terrain/line.h"

enum {
    TARGETS_A_MOVE = 8
};

static double cost_to_go(const fs_search *search, fs_cell cell)
{
    return fs_answer_cost_to_go(&search->answer, fs_node_of(search->answer.graph, cell));
}

/* Whether a unit in the cell can head straight for the centre of the next. */
static bool has_straight_way(const fs_search *search, fs_point at, fs_cell cell, size_t move)
{
    const fs_layers *layers = &search->terrain->layers;
    const size_t node = fs_node_of(search->answer.graph, cell);
    if (layers->radius == 0)
        return true;
    if (fs_answer_is_escaping(&search->answer, node))
        return !fs_has_room(layers, at);
    return fs_keeps_radius(layers, at, fs_centre_of(fs_cell_after(cell, move))) ||
           !fs_has_room(layers, at);
}

/* Beside a wall, a unit heads between two moves only if its next step keeps the radius. */
static fs_point way_onward(const fs_search *search, fs_point at, fs_cell cell, size_t move)
{
    const fs_terrain *terrain = search->terrain;
    const fs_cell next = fs_cell_after(cell, move);
    if (search->answer.request.kind != FS_FIELD_REQUEST || !fs_terrain_is_fresh(terrain, cell) ||
        fs_answer_is_escaping(&search->answer, fs_node_of(&terrain->graph, cell)))
        return fs_way_to(at, next);
    const fs_cell corner = fs_far_corner_of_ties(&search->answer, cell, move);
    const fs_point way = fs_way_to(at, corner);
    const double share = FS_LONGEST_STEP / fs_distance(at, fs_centre_of(corner));
    const fs_point stepped = {at.x + share * way.x, at.y + share * way.y};
    return fs_same_cell(corner, next) || fs_keeps_radius(&terrain->layers, at, stepped)
               ? way
               : fs_way_to(at, next);
}

typedef struct target {
    fs_point point;
    double cost; /* To go, from there. */
} target;

/* Improve `best` with the points in sight along the move that the plan makes from a cell. */
static void consider_move(const fs_search *search, fs_point at, bool has_room, fs_cell cell,
                          target *best)
{
    const fs_move_graph *graph = search->answer.graph;
    if (has_room) /* It must not be led to where it has none. */
        cell = fs_cell_of(graph, fs_answer_escape(&search->answer, fs_node_of(graph, cell)));
    const size_t move = fs_answer_move(&search->answer, cell);
    const fs_cell next = move == FORESIM_NO_MOVE || !has_room ? cell : fs_cell_after(cell, move);
    const double cost = cost_to_go(search, cell);
    if (isinf(cost))
        return;
    for (int step = TARGETS_A_MOVE; step >= 0; step--) {
        const double share = (double)step / TARGETS_A_MOVE;
        const target t = {
            {cell.x + 0.5 + share * (next.x - cell.x), cell.y + 0.5 + share * (next.y - cell.y)},
            cost + share * (cost_to_go(search, next) - cost)};
        if (t.cost < best->cost &&
            (!has_room || fs_line_is_clear(&search->terrain->layers, at, t.point)))
            *best = t;
    }
}

/*
 * For a unit that would graze a wall on the way to its next cell, or whose cell has no route: the
 * point on a neighbouring route that is in sight and nearest to the goal. A target stays in sight
 * while the unit heads for it, so the unit never turns back.
 */
static target find_target(const fs_search *search, fs_point at, fs_cell cell)
{
    const bool has_room = fs_has_room(&search->terrain->layers, at);
    target best = {at, HUGE_VAL};
    consider_move(search, at, has_room, cell, &best);
    for (size_t move = 0; move < search->terrain->layers.moves; move++)
        if (fs_layers_permits(&search->terrain->layers, cell, move))
            consider_move(search, at, has_room, fs_cell_after(cell, move), &best);
    return best;
}

/* In a passage where no centre has room, a unit that has room keeps its offset from them. */
static fs_point escape(const fs_search *search, fs_point at, fs_cell cell, size_t move)
{
    const fs_layers *layers = &search->terrain->layers;
    const fs_cell next = fs_cell_after(cell, move);
    if (!fs_has_room(layers, at))
        return fs_way_to(at, next);
    const fs_point way = {next.x - cell.x, next.y - cell.y};
    return fs_keeps_radius(layers, at, (fs_point){at.x + way.x, at.y + way.y}) ? way
                                                                               : (fs_point){0, 0};
}

fs_steering fs_steer_with_care(const fs_search *search, foresim_status verdict, fs_point at)
{
    const fs_cell cell = fs_cell_under(at, search->terrain->layers.bounds);
    const size_t move = fs_answer_move(&search->answer, cell);
    double cost = cost_to_go(search, cell);
    fs_steering s = {.status = verdict};
    const bool has_move = move != FORESIM_NO_MOVE;
    if (has_move && !fs_route_allows(search, cell, move)) {
        s.status = FORESIM_IN_PROGRESS;
    } else if (has_move && isfinite(cost) && has_straight_way(search, at, cell, move)) {
        s.way = way_onward(search, at, cell, move);
    } else if (cost > 0) {
        const target t = find_target(search, at, cell);
        s.way = isinf(t.cost) && has_move ? escape(search, at, cell, move)
                                          : (fs_point){t.point.x - at.x, t.point.y - at.y};
        cost = isinf(cost) ? t.cost + fs_distance(at, t.point) : cost;
        s.status = s.way.x == 0 && s.way.y == 0 ? FORESIM_START_BLOCKED : s.status;
    }
    if (isinf(cost)) {
        const foresim_status why = fs_route_explain(search, cell);
        s.status = why < 0 ? FORESIM_NO_ROUTE : why;
    }
    s.value = (float)(0 - cost * search->terrain->layers.frame.resolution);
    return s;
}
