/* A map of blocked cells, and the rule for moving on it. */
#ifndef FS_GEOMETRY_GRID_H
#define FS_GEOMETRY_GRID_H

#include "base/real.h"

#include <foresim/base.h>
#include <stdbool.h>

enum {
    FS_STRAIGHT_MOVES = 4,
    FS_MAX_MOVES = 8,
    FS_MAX_GRID_SIDE = 4096
};

/* The straight moves, with row 0 at the top. */
enum {
    FS_MOVE_UP,
    FS_MOVE_DOWN,
    FS_MOVE_RIGHT,
    FS_MOVE_LEFT
};

/* The cells of a ROS OccupancyGrid hold the chance of an obstacle, in percent. */
enum {
    FS_USUALLY_OCCUPIED = 65, /* The threshold of ROS's map savers. */
    FS_MOST_OCCUPIED = 100
};

typedef struct fs_cell {
    int32_t x, y;
} fs_cell;

#define FS_NO_CELL ((fs_cell){-1, -1})

typedef struct fs_grid {
    uint32_t width, height;
    uint32_t moves;
    uint32_t corners;
    const uint8_t *blocked; /* [height][width] */
} fs_grid;

static inline bool fs_same_cell(fs_cell a, fs_cell b)
{
    return a.x == b.x && a.y == b.y;
}

static inline int64_t fs_squared_distance(fs_cell a, fs_cell b)
{
    return (int64_t)(a.x - b.x) * (a.x - b.x) + (int64_t)(a.y - b.y) * (a.y - b.y);
}

static inline fs_cell fs_cell_after(fs_cell cell, size_t move)
{
    static const fs_cell steps[FS_MAX_MOVES] = {{0, -1}, {0, 1},   {1, 0}, {-1, 0},
                                                {1, -1}, {-1, -1}, {1, 1}, {-1, 1}};
    return (fs_cell){cell.x + steps[move].x, cell.y + steps[move].y};
}

static inline fs_cell fs_cell_before(fs_cell cell, size_t move)
{
    const fs_cell step = fs_cell_after((fs_cell){0, 0}, move);
    return (fs_cell){cell.x - step.x, cell.y - step.y};
}

static inline fs_cell fs_step_toward(fs_cell from, fs_cell to)
{
    return (fs_cell){(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}

/* The move between neighbours, or FS_MAX_MOVES from a cell to itself. */
static inline size_t fs_move_between(fs_cell from, fs_cell to)
{
    static const uint8_t moves[3][3] = {{5, 0, 4}, {3, FS_MAX_MOVES, 2}, {7, 1, 6}};
    return moves[to.y - from.y + 1][to.x - from.x + 1];
}

static inline real fs_move_length(size_t move)
{
    return move < FS_STRAIGHT_MOVES ? 1 : (real)1.4142135623730951;
}

static inline size_t fs_grid_area(const fs_grid *grid)
{
    return (size_t)grid->width * grid->height;
}

static inline size_t fs_grid_index(const fs_grid *grid, fs_cell cell)
{
    return (size_t)cell.y * grid->width + (size_t)cell.x;
}

static inline bool fs_grid_contains(const fs_grid *grid, fs_cell cell)
{
    return (uint32_t)cell.x < grid->width && (uint32_t)cell.y < grid->height;
}

static inline bool fs_grid_is_free(const fs_grid *grid, fs_cell cell)
{
    return fs_grid_contains(grid, cell) && !grid->blocked[fs_grid_index(grid, cell)];
}

/* Between free cells this is symmetric: a move is allowed exactly when its reverse is. */
static inline bool fs_grid_allows(const fs_grid *grid, fs_cell from, size_t move)
{
    const fs_cell to = fs_cell_after(from, move);
    if (!fs_grid_is_free(grid, to))
        return false;
    return move < FS_STRAIGHT_MOVES || grid->corners == FORESIM_CORNERS_ALLOW ||
           (fs_grid_is_free(grid, (fs_cell){to.x, from.y}) &&
            fs_grid_is_free(grid, (fs_cell){from.x, to.y}));
}

foresim_status fs_check_grid_size(uint32_t width, uint32_t height);
foresim_status fs_check_move_rule(uint32_t moves, uint32_t corners);
foresim_status fs_check_cell_inside(const char *name, const fs_grid *grid, fs_cell cell);
foresim_status fs_check_cell_free(const char *name, const fs_grid *grid, fs_cell cell);

typedef struct fs_walk {
    uint32_t outcome; /* A failure is a collision; a time-out is the end of `max_moves`. */
    size_t cell_count;
    double length;
} fs_walk;

/* In place of `max_moves`: time out soon after the walk has met itself. */
#define FS_UNTIL_CYCLE SIZE_MAX

/*
 * From `start`, take each cell's move until a goal, a collision or the limit.
 *
 * `moves` and `is_goal` are [height][width]. `cells`, if not NULL, gets [cell_count][2].
 */
fs_walk fs_grid_walk(const fs_grid *grid, const uint8_t *moves, const uint8_t *is_goal,
                     fs_cell start, size_t max_moves, int32_t *cells);

#endif
