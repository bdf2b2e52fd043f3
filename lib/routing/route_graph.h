/*
 * The graph that an index is built on, with each edge listed at both ends. Its vertices are the
 * corners on even ground, and otherwise all the open cells.
 */
#ifndef FS_ROUTING_ROUTE_GRAPH_H
#define FS_ROUTING_ROUTE_GRAPH_H

#include "routing/room.h"
#include "routing/turns.h"
#include "terrain/terrain.h"

typedef enum fs_route_graph_phase {
    FS_ROUTE_GRAPH_NUMBERING,
    FS_ROUTE_GRAPH_LINKING,
    FS_ROUTE_GRAPH_DONE
} fs_route_graph_phase;

typedef struct fs_route_graph {
    const fs_terrain *terrain;
    bool is_of_corners;
    uint32_t count;
    fs_waypoint *cells;   /* [count] */
    uint32_t *starts;     /* [count + 1]: where each vertex's neighbours begin. */
    uint32_t *neighbours; /* [starts[count]] */
    uint32_t *vertices;   /* [nodes], set only where there is one. This array alone stays. */

    fs_route_graph_phase phase;
    uint32_t cursor; /* A row, and then a vertex. */
} fs_route_graph;

void fs_route_graph_begin(fs_route_graph *graph, const fs_terrain *terrain, fs_room *room);

/* Work until `*budget` is spent or the room is full. Returns whether the graph is whole. */
bool fs_route_graph_build(fs_route_graph *graph, fs_room *room, int64_t *budget);

/* Of the edge between two neighbours. It is infinite against a one-way mask. */
float fs_route_graph_cost(const fs_route_graph *graph, fs_cell from, fs_cell to);

#endif
