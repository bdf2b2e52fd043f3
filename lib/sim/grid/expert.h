/* Exact shortest routes from every cell to one goal. */
#ifndef FS_SIM_GRID_EXPERT_H
#define FS_SIM_GRID_EXPERT_H

#include "base/object.h"
#include "geometry/grid.h"

/* Lengths are in fixed point, so that equal routes tie exactly in whatever order they add up. */
#define FS_STRAIGHT_LENGTH ((uint64_t)1 << 32)
#define FS_DIAGONAL_LENGTH ((uint64_t)6074001000) /* sqrt(2) * 2^32 */
#define FS_NO_ROUTE UINT64_MAX

typedef struct fs_expert_entry {
    uint64_t length;
    fs_cell cell;
} fs_expert_entry;

typedef struct fs_expert {
    uint64_t *lengths;          /* [height][width] */
    uint8_t *best_moves;        /* [height][width]: a bit for each move that begins a best route. */
    fs_expert_entry *queues[2]; /* Cells reached by a straight move, and by a diagonal one. */
} fs_expert;

void fs_expert_lay_out(fs_expert *expert, fs_arena *arena, size_t area);

/* `goal` must be free. */
void fs_expert_run(fs_expert *expert, const fs_grid *grid, fs_cell goal);

/* The cells on a shortest route, both ends included. There must be one. */
size_t fs_expert_route_cells(const fs_expert *expert, const fs_grid *grid, fs_cell start);

#endif
