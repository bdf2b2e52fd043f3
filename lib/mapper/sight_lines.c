#include "mapper/sight_lines.h"

#include "mapper/ray.h"

enum {
    RAYS = 12,
    RAY_BLOCKS = 8, /* Their length. */
    EDGE_MARGIN = 2 /* Cells at the grid's edge that they stay out of. */
};

void fs_sight_lines_lay_out(fs_sight_lines *lines, fs_arena *arena, const fs_occupancy_shape *shape)
{
    /* Enough steps to pass the end of a ray, in any direction. */
    *lines = (fs_sight_lines){.length = (size_t)2 * RAY_BLOCKS * (size_t)shape->block + 2};
    FS_TAKE(arena, lines->steps, RAYS, lines->length);
}

static void trace(fs_sight_lines *lines, const fs_occupancy_grid *grid)
{
    static const double sines[RAYS] = {0.258819,  0.707107,  0.965926,  0.965926,
                                       0.707107,  0.258819,  -0.258819, -0.707107,
                                       -0.965926, -0.965926, -0.707107, -0.258819};
    fs_sight_step *step = lines->steps;
    for (size_t i = 0; i < RAYS; i++) {
        fs_ray ray =
            fs_ray_from(grid, (fs_point){0, 0}, (fs_point){sines[i], sines[(i + RAYS / 4) % RAYS]});
        fs_occupancy_cell *middle = ray.cell;
        int32_t offset = 0;
        for (size_t n = 0; n < lines->length; n++) {
            fs_ray_advance(&ray, INFINITY);
            offset += (int32_t)(ray.cell - middle);
            ray.cell = middle; /* A ray may be longer than the grid. */
            *step++ = (fs_sight_step){offset, ray.distance};
        }
    }
    lines->are_traced = true;
}

float fs_unseen_in_sight(fs_sight_lines *lines, const fs_occupancy_grid *grid, fs_cell from)
{
    if (!lines->are_traced)
        trace(lines, grid);
    const fs_occupancy_cell *cell = fs_occupancy_at(grid, from);
    const fs_point centre = fs_occupancy_centre(grid, from);
    const float full = (float)(RAY_BLOCKS * grid->shape->block);
    const double to_edge = fs_occupancy_middle(grid) - fmax(fabs(centre.x), fabs(centre.y));
    const float reach = fminf(full, (float)(to_edge - EDGE_MARGIN));
    float sum = 0;
    for (size_t i = 0; i < RAYS; i++) {
        const fs_sight_step *step = lines->steps + i * lines->length;
        /* A frontier is ragged, so the first open cells do not stop a ray. */
        while (
            step->distance <= reach &&
            !(cell[step->offset].bits & (step->distance < 1 ? FS_BLOCKED : FS_BLOCKED | FS_OPEN)))
            step++;
        sum += step->distance * step->distance;
    }
    return sum / (RAYS * full * full);
}
