#include "sim/grid/grid_maps.h"

#include "base/size.h"

#include <string.h>

enum {
    PAPERS_LARGEST_AREA = 28 * 28
};

/* The paper has up to 30, 40 and 50 at sizes 8, 16 and 28. Larger maps keep the last density. */
size_t fs_usual_obstacles(size_t area)
{
    if (area <= (size_t)8 * 8)
        return 30;
    if (area <= (size_t)16 * 16)
        return 40;
    return fs_max(area, PAPERS_LARGEST_AREA) * 50 / PAPERS_LARGEST_AREA;
}

typedef struct obstacle {
    fs_cell low, high; /* Its bounds, both included. */
    int32_t reach;     /* The square of a disc's radius; negative for a rectangle. */
} obstacle;

static bool covers(const obstacle *shape, fs_cell cell)
{
    if (cell.x < shape->low.x || cell.x > shape->high.x || cell.y < shape->low.y ||
        cell.y > shape->high.y)
        return false;
    const int32_t x = cell.x - (shape->low.x + shape->high.x) / 2;
    const int32_t y = cell.y - (shape->low.y + shape->high.y) / 2;
    return shape->reach < 0 || x * x + y * y <= shape->reach;
}

static int32_t random_extent(fs_random *random, size_t largest)
{
    return largest ? 1 + (int32_t)fs_random_below(random, largest) : 0;
}

static obstacle random_obstacle(const fs_grid *grid, fs_random *random)
{
    /* The paper's largest extents at sizes 8, 16 and 28. */
    const size_t side = fs_min(grid->width, grid->height);
    const size_t largest = (size_t)(side > 8) + (side > 16);

    fs_cell at;
    at.x = (int32_t)fs_random_below(random, grid->width);
    at.y = (int32_t)fs_random_below(random, grid->height);
    if (fs_random_chance(random, 0.5)) {
        const int32_t radius = random_extent(random, largest);
        /* As the authors' discs: 1, 5 and 21 cells. */
        const int32_t reach = radius ? radius * (radius + 1) - 1 : 0;
        return (obstacle){{at.x - radius, at.y - radius}, {at.x + radius, at.y + radius}, reach};
    }
    const int32_t width = random_extent(random, largest);
    const int32_t height = random_extent(random, largest);
    return (obstacle){at, {at.x + width - 1, at.y + height - 1}, -1};
}

static bool is_walled_in(const fs_grid *grid, fs_cell cell)
{
    for (size_t move = 0; move < grid->moves; move++)
        if (fs_grid_allows(grid, cell, move))
            return false;
    return true;
}

fs_cell fs_draw_map(const fs_grid *grid, uint8_t *blocked, size_t max_obstacles, fs_random *random)
{
    memset(blocked, 1, fs_grid_area(grid));
    for (size_t y = 1; y + 1 < grid->height; y++)
        memset(blocked + y * grid->width + 1, 0, grid->width - 2);

    fs_cell goal;
    goal.x = 1 + (int32_t)fs_random_below(random, grid->width - 2);
    goal.y = 1 + (int32_t)fs_random_below(random, grid->height - 2);
    for (size_t left = 1 + fs_random_below(random, max_obstacles); left > 0; left--) {
        const obstacle shape = random_obstacle(grid, random);
        if (covers(&shape, goal))
            continue;
        for (fs_cell cell = shape.low; cell.y <= shape.high.y; cell.y++)
            for (cell.x = shape.low.x; cell.x <= shape.high.x; cell.x++)
                if (fs_grid_contains(grid, cell) && covers(&shape, cell))
                    blocked[fs_grid_index(grid, cell)] = 1;
    }
    /* Drawing afresh could go on for ever on a crowded map, so open a door instead. */
    if (is_walled_in(grid, goal))
        blocked[fs_grid_index(grid, (fs_cell){goal.x > 1 ? goal.x - 1 : 2, goal.y})] = 0;
    return goal;
}

float *fs_picture_map(const fs_grid *grid, fs_cell goal, fs_cell agent, float *image)
{
    const size_t area = fs_grid_area(grid);
    for (size_t i = 0; i < area; i++)
        image[FS_MAP_CHANNELS * i] = grid->blocked[i];
    image[FS_MAP_CHANNELS * fs_grid_index(grid, goal) + 1] = 1;
    image[FS_MAP_CHANNELS * fs_grid_index(grid, agent) + 2] = 1;
    return image + FS_MAP_CHANNELS * area;
}
