/* Learned costs for one tile of cells: a move into a cell costs exp(z) times its length. */
#ifndef FS_COSTS_LOG_COSTS_H
#define FS_COSTS_LOG_COSTS_H

#include "geometry/box.h"

/* z is clamped to these. With the host's least factor, a rate stays above FS_LEAST_RATE. */
#define FS_LEAST_LOG_COST (-2.3F)
#define FS_MOST_LOG_COST 13.0F

typedef struct fs_log_costs {
    fs_box box;
    size_t count;
    fs_cell cells[FS_TILE_CELLS];        /* The cells of the box that are worked on. */
    real z[FS_TILE_CELLS][FS_MAX_MOVES]; /* For each of those; in a backward pass, its gradient. */
} fs_log_costs;

/* NaN becomes the most. */
static inline void fs_log_costs_clamp(fs_log_costs *tile, real least)
{
    real *z = (real *)tile->z;
    for (size_t i = 0; i < tile->count * FS_MAX_MOVES; i++) {
        z[i] = z[i] < (real)FS_MOST_LOG_COST ? z[i] : (real)FS_MOST_LOG_COST;
        z[i] = z[i] > least ? z[i] : least;
    }
}

#endif
