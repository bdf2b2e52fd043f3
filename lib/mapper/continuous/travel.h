/*
 * The cost of driving from the robot to each cell of its occupancy grid: the fixed point of value
 * iteration, found by Dijkstra's algorithm.
 *
 * The robot keeps to clear cells. A route may go on a little way into crowded ones, where the body
 * does not fit, because the things to look at are there. The robot stops before that tail.
 */
#ifndef FS_MAPPER_CONTINUOUS_TRAVEL_H
#define FS_MAPPER_CONTINUOUS_TRAVEL_H

#include "base/object.h"
#include "mapper/occupancy_grid.h"

enum {
    FS_COST_OF_A_CELL = 10,
    FS_TRAVEL_QUEUES = 3
};

#define FS_NOT_REACHED UINT32_MAX

typedef struct fs_travel_entry {
    uint32_t cell, cost;
} fs_travel_entry;

typedef struct fs_travel {
    uint32_t *costs;   /* [cells] */
    uint8_t *headings; /* [cells]: of the move that arrives there. */
    uint8_t *tails;    /* [cells]: the crowded cells at the end of its route. */
    fs_travel_entry *queues[FS_TRAVEL_QUEUES];

    uint32_t *route; /* [cells]: from the robot's cell to the last that it can drive to. */
    size_t route_length;
    size_t passed; /* The index on the route that the robot has got to. */
} fs_travel;

static inline bool fs_is_clear(const fs_occupancy_cell *cell)
{
    return (cell->bits & (FS_OPEN | FS_IMPASSABLE)) == FS_OPEN && !cell->crowding;
}

static inline fs_point fs_route_point(const fs_travel *travel, const fs_occupancy_grid *grid,
                                      size_t index)
{
    return fs_occupancy_centre(grid, fs_occupancy_cell_of(grid, travel->route[index]));
}

void fs_travel_lay_out(fs_travel *travel, fs_arena *arena, size_t cells);

/* Find the costs of all the known cells. */
void fs_travel_solve(const fs_travel *travel, const fs_occupancy_grid *grid);

/* Set the route toward a cell that was reached. */
void fs_travel_trace(fs_travel *travel, const fs_occupancy_grid *grid, uint32_t goal);

#endif
