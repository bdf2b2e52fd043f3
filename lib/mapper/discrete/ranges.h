/* Readings from a few rays, each of which says how far the agent could walk along it. */
#ifndef FS_MAPPER_DISCRETE_RANGES_H
#define FS_MAPPER_DISCRETE_RANGES_H

#include "mapper/occupancy_grid.h"

typedef struct fs_range_sensor {
    size_t ray_count; /* Evenly spread, from left to right. */
    double spread;    /* From the first ray to the last. */
    double view;      /* The camera's field of view, which marks the cells that it covers. */
} fs_range_sensor;

/* Add `ranges`, [ray_count], to the grid. Times `scale`, they are in cells. */
void fs_ranges_observe(const fs_occupancy_grid *grid, const fs_range_sensor *sensor,
                       const real *ranges, double scale);

#endif
