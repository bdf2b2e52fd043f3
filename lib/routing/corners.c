#include "routing/corners.h"

#define SPECIALISED static inline __attribute__((always_inline))

enum {
    ANY_DISTANCE = 1 << 20
};

typedef struct sweep {
    fs_jump_points points;
    fs_waypoint *corners;
    size_t count, capacity;
} sweep;

static inline void add(sweep *s, fs_cell corner)
{
    if (s->count < s->capacity)
        s->corners[s->count] = fs_waypoint_of(corner);
    s->count++;
}

/* Take a corner within `reach` cells. Returns how many of those lie before a corner or a wall. */
SPECIALISED int32_t look(sweep *s, fs_cell cell, size_t move, int32_t reach)
{
    if (reach == 0)
        return 0;
    const fs_jump scan = fs_jump_from(&s->points, cell, move, FS_CORNER_PLANE, reach + 1);
    const fs_cell step = fs_cell_after((fs_cell){0, 0}, move);
    if (scan.is_open && scan.steps <= reach)
        add(s, (fs_cell){cell.x + scan.steps * step.x, cell.y + scan.steps * step.y});
    return fs_min_int(reach, scan.steps - 1);
}

/* Each line from a diagonal reaches no further than those before it did. */
SPECIALISED void sweep_quarter(sweep *s, const fs_move_graph *graph, fs_cell cell, size_t move,
                               const int32_t reaches[FS_STRAIGHT_MOVES])
{
    const size_t left = fs_move_turned(move, -1);
    const size_t right = fs_move_turned(move, 1);
    int32_t left_reach = reaches[left];
    int32_t right_reach = reaches[right];
    for (size_t node = fs_node_of(graph, cell); fs_move_is_allowed(graph, node, move);
         node = fs_node_after(graph, node, move)) {
        cell = fs_cell_after(cell, move);
        if (fs_jump_points_test(&s->points, FS_CORNER_PLANE, cell)) {
            add(s, cell);
            return;
        }
        left_reach = look(s, cell, left, left_reach);
        right_reach = look(s, cell, right, right_reach);
    }
}

size_t fs_corners_in_reach(const fs_terrain *terrain, fs_cell from, fs_waypoint *corners,
                           size_t capacity)
{
    sweep s = {terrain->jump_points, corners, 0, capacity};
    int32_t reaches[FS_STRAIGHT_MOVES];
#pragma GCC unroll 4
    for (size_t move = 0; move < FS_STRAIGHT_MOVES; move++)
        reaches[move] = look(&s, from, move, ANY_DISTANCE);
#pragma GCC unroll 4
    for (size_t move = FS_STRAIGHT_MOVES; move < FS_MAX_MOVES; move++)
        sweep_quarter(&s, &terrain->graph, from, move, reaches);
    return s.count;
}

bool fs_is_way_free(const fs_terrain *terrain, fs_cell from, fs_cell to)
{
    const fs_move_graph *graph = &terrain->graph;
    const fs_octile moves = fs_octile_between(from, to);
    const int32_t legs[2] = {moves.diagonals, moves.straights};
    size_t node = fs_node_of(graph, from);
    for (size_t leg = 0; leg < 2; leg++) {
        const size_t move = fs_move_between((fs_cell){0, 0}, fs_step_toward(from, to));
        for (int32_t i = 0; i < legs[leg]; i++, node = fs_node_after(graph, node, move))
            if (!fs_move_is_allowed(graph, node, move))
                return false;
        from = fs_cell_of(graph, node);
    }
    return true;
}
