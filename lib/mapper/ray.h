/*
 * A walk through every cell of an occupancy grid that a ray crosses (Amanatides and Woo, 1987). It
 * never steps diagonally, so it cannot slip through a slanting wall.
 */
#ifndef FS_MAPPER_RAY_H
#define FS_MAPPER_RAY_H

#include "mapper/occupancy_grid.h"

typedef struct fs_ray {
    fs_occupancy_cell *cell;
    float distance; /* At which the ray entered that cell. */
    float next[2];  /* At which it next crosses into another column, and into another row. */
    float gap[2];   /* Between such crossings. */
    ptrdiff_t step[2];
} fs_ray;

/* The ray's distances are multiples of the length of `direction`. */
static inline fs_ray fs_ray_from(const fs_occupancy_grid *grid, fs_point from, fs_point direction)
{
    const fs_cell at = fs_occupancy_cell_at(grid, from.x, from.y);
    const fs_point centre = fs_occupancy_centre(grid, at);
    const double offsets[2] = {from.x - centre.x, from.y - centre.y};
    const double slopes[2] = {direction.x, direction.y};
    const ptrdiff_t strides[2] = {1, (ptrdiff_t)grid->shape->side};
    fs_ray ray = {.cell = fs_occupancy_at(grid, at)};
    for (size_t axis = 0; axis < 2; axis++) {
        const int sign = slopes[axis] < 0 ? -1 : 1;
        const double gap = 1 / (sign * slopes[axis] + 1e-12);
        ray.gap[axis] = (float)gap;
        ray.next[axis] = (float)((0.5 - sign * offsets[axis]) * gap);
        ray.step[axis] = sign * strides[axis];
    }
    return ray;
}

/* Step into the next cell, unless the ray ends first, after `length`. */
static inline bool fs_ray_advance(fs_ray *ray, float length)
{
    const bool crosses_column = ray->next[0] < ray->next[1];
    ray->distance = crosses_column ? ray->next[0] : ray->next[1];
    if (ray->distance > length)
        return false;
    ray->cell += crosses_column ? ray->step[0] : ray->step[1];
    ray->next[0] += crosses_column ? ray->gap[0] : 0;
    ray->next[1] += crosses_column ? 0 : ray->gap[1];
    return true;
}

/* A ray toward `to`, whose distance goes to `*length`. */
static inline fs_ray fs_ray_between(const fs_occupancy_grid *grid, fs_point from, fs_point to,
                                    float *length)
{
    const fs_point offset = {to.x - from.x, to.y - from.y};
    const double distance = sqrt(offset.x * offset.x + offset.y * offset.y) + 1e-9;
    *length = (float)distance;
    return fs_ray_from(grid, from, (fs_point){offset.x / distance, offset.y / distance});
}

/* Whether every cell after the first, on the line between two points, is open. */
static inline bool fs_is_in_sight(const fs_occupancy_grid *grid, fs_point from, fs_point to)
{
    fs_ray ray = fs_ray_from(grid, from, (fs_point){to.x - from.x, to.y - from.y});
    while (fs_ray_advance(&ray, 1))
        if (!(ray.cell->bits & FS_OPEN))
            return false;
    return true;
}

#endif
