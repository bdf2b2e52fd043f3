#include "routing/route_graph.h"

#include "routing/corners.h"

enum {
    UPDATES_A_CORNER = 32 /* Of the budget, for its sweep. */
};

/* The cells and then the neighbours grow at the bottom of the room, and are claimed once whole. */
void fs_route_graph_begin(fs_route_graph *graph, const fs_terrain *terrain, fs_room *room)
{
    *graph = (fs_route_graph){.terrain = terrain, .is_of_corners = fs_terrain_is_even(terrain)};
    FS_KEEP(room, graph->vertices, terrain->graph.node_count);
    FS_BORROW(room, graph->cells, 0);
}

static void number_row(fs_route_graph *graph, fs_room *room, int64_t *budget)
{
    const fs_terrain *terrain = graph->terrain;
    const fs_move_graph *grid = &terrain->graph;
    room->is_full |=
        (graph->count + fs_box_width(grid->bounds)) * sizeof(fs_waypoint) > fs_room_left(room);
    if (room->is_full)
        return;
    for (fs_cell cell = {0, (int32_t)graph->cursor++}; cell.x < grid->bounds.right; cell.x++) {
        const size_t node = fs_node_of(grid, cell);
        if (graph->is_of_corners ? fs_jump_points_test(&terrain->jump_points, FS_CORNER_PLANE, cell)
                                 : fs_is_open(grid, node)) {
            graph->vertices[node] = graph->count;
            graph->cells[graph->count++] = fs_waypoint_of(cell);
        }
    }
    *budget -= 1 + grid->bounds.right / FS_COPIES_AN_UPDATE;
    if (graph->cursor < fs_box_height(grid->bounds))
        return;
    FS_BORROW(room, graph->cells, graph->count);
    if (FS_BORROW(room, graph->starts, (size_t)graph->count + 1))
        graph->starts[0] = 0;
    FS_BORROW(room, graph->neighbours, 0);
    graph->phase = FS_ROUTE_GRAPH_LINKING;
    graph->cursor = 0;
}

static size_t list_adjacent_cells(const fs_move_graph *grid, fs_cell cell, fs_waypoint *listed)
{
    size_t count = 0;
    const size_t node = fs_node_of(grid, cell);
    for (size_t move = 0; move < grid->moves; move++) {
        const size_t next = fs_node_after(grid, node, move);
        if (fs_move_is_allowed(grid, node, move) ||
            (fs_is_open(grid, next) && fs_move_is_allowed(grid, next, fs_move_turned(move, 4))))
            listed[count++] = fs_waypoint_of(fs_cell_after(cell, move));
    }
    return count;
}

static void link_vertex(fs_route_graph *graph, fs_room *room, int64_t *budget)
{
    const fs_move_graph *grid = &graph->terrain->graph;
    const uint32_t vertex = graph->cursor++;
    const fs_cell cell = fs_cell_at(graph->cells[vertex]);
    const size_t first = graph->starts[vertex];
    const size_t capacity = fs_min(fs_room_left(room) / sizeof(uint32_t), UINT32_MAX) - first;
    unsigned char *listed = (unsigned char *)(graph->neighbours + first);
    size_t count = FS_MAX_MOVES;
    if (graph->is_of_corners)
        count = fs_corners_in_reach(graph->terrain, cell, (fs_waypoint *)listed, capacity);
    else if (count <= capacity)
        count = list_adjacent_cells(grid, cell, (fs_waypoint *)listed);
    room->is_full |= count > capacity;
    if (room->is_full)
        return;
    for (size_t i = 0; i < count; i++) { /* Each cell gives way to its vertex. */
        fs_waypoint neighbour;
        memcpy(&neighbour, listed + i * sizeof neighbour, sizeof neighbour);
        memcpy(listed + i * sizeof neighbour,
               graph->vertices + fs_node_of(grid, fs_cell_at(neighbour)), sizeof(uint32_t));
    }
    graph->starts[vertex + 1] = (uint32_t)(first + count);
    *budget -= graph->is_of_corners ? UPDATES_A_CORNER : 2;
}

bool fs_route_graph_build(fs_route_graph *graph, fs_room *room, int64_t *budget)
{
    while (graph->phase != FS_ROUTE_GRAPH_DONE && !room->is_full && *budget > 0) {
        if (graph->phase == FS_ROUTE_GRAPH_NUMBERING) {
            number_row(graph, room, budget);
        } else if (graph->cursor < graph->count) {
            link_vertex(graph, room, budget);
        } else {
            FS_BORROW(room, graph->neighbours, graph->starts[graph->count]);
            graph->phase = FS_ROUTE_GRAPH_DONE;
        }
    }
    return graph->phase == FS_ROUTE_GRAPH_DONE && !room->is_full;
}

float fs_route_graph_cost(const fs_route_graph *graph, fs_cell from, fs_cell to)
{
    if (graph->is_of_corners)
        return fs_octile_length(from, to);
    const fs_move_graph *grid = &graph->terrain->graph;
    const size_t node = fs_node_of(grid, from);
    const size_t move = fs_move_between(from, to);
    return fs_move_is_allowed(grid, node, move) ? (float)fs_move_cost(grid, node, move) : INFINITY;
}
