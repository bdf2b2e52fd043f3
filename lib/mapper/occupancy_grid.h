/*
 * The occupancy grid that an agent builds as it goes.
 *
 * The grid is square, and positions count from its middle. Headings run clockwise from +y, and +x
 * is to the right of +y. Lengths are in cells and angles in radians. Cells are grouped into square
 * blocks, about half a metre wide, and each block can be a candidate place.
 */
#ifndef FS_MAPPER_OCCUPANCY_GRID_H
#define FS_MAPPER_OCCUPANCY_GRID_H

#include "geometry/angle.h"
#include "geometry/box.h"
#include "geometry/frame.h"

enum {
    FS_OCCUPANCY_HEADINGS = 8,
    FS_OCCUPANCY_BORDER = 4, /* Cells at the edge that no reading reaches. */
    FS_POINT_STEPS = 16,     /* A cell's point is kept to this fraction of its side. */
    FS_TICKS_A_BLOCK = 8     /* The unit of distances that are kept in a byte. */
};

/* The bits of a cell. With neither of the first two it is unseen. */
enum {
    FS_OPEN = 1,
    FS_BLOCKED = 2,
    FS_FRONTIER = 4,    /* Open, and beside an unseen cell that touches no obstacle. */
    FS_EDGE = 8,        /* Open, and beside an obstacle. Things stand on furniture, or by walls. */
    FS_DISMISSED = 16,  /* The agent came as near as it could, and still could not inspect it. */
    FS_IMPASSABLE = 32, /* The agent found no way through, whatever the grid says. */
    FS_ON_ROUTE = 64,
    FS_FELT = 128 /* Blocked by something that stopped the body, and that the laser misses. */
};

typedef struct fs_occupancy_cell {
    uint8_t bits;
    uint8_t faced;     /* A bit for each heading that the agent has had here. */
    uint8_t heat;      /* The imagined chance of success, in 255ths. */
    uint8_t closeness; /* Of the camera's nearest view of it, as from fs_closeness; 0 for none. */
    uint8_t crowding;  /* The blocked cells whose points lie within the body's radius. */
    uint8_t point;     /* Where in a blocked cell the obstacle is: x + FS_POINT_STEPS y. */
    uint8_t hits;      /* How many scans must see through a blocked cell to clear it. */
    uint8_t touched;   /* The low byte of the last step that changed `hits`. */
    uint32_t found;    /* The step at which it was first open. */
} fs_occupancy_cell;

typedef struct fs_occupancy_shape {
    size_t side;
    int32_t block; /* The side of a block. */
    double range;  /* The farthest that a reading may lie from the agent. */
    double radius; /* Of the body. It is 0 if the ranges already allow for the body. */
} fs_occupancy_shape;

/* All zero at the start. */
typedef struct fs_occupancy_state {
    double x, y, heading;
    fs_box known;   /* Every cell outside it is zero. */
    fs_box changed; /* Where the frontiers and edges are out of date. */
    uint32_t step;
    uint32_t moved_at;    /* The last step at which the cells were wiped or scrolled. */
    uint64_t is_thorough; /* Nonzero once every gap in a wall counts as a frontier. */
} fs_occupancy_state;

typedef struct fs_occupancy_grid {
    const fs_occupancy_shape *shape;
    fs_occupancy_state *state;
    fs_occupancy_cell *cells; /* [side][side] */
} fs_occupancy_grid;

static inline size_t fs_occupancy_index(const fs_occupancy_grid *grid, fs_cell cell)
{
    return (size_t)cell.y * grid->shape->side + (size_t)cell.x;
}

static inline fs_cell fs_occupancy_cell_of(const fs_occupancy_grid *grid, size_t index)
{
    const uint32_t side = (uint32_t)grid->shape->side;
    return (fs_cell){(int32_t)((uint32_t)index % side), (int32_t)((uint32_t)index / side)};
}

static inline fs_occupancy_cell *fs_occupancy_at(const fs_occupancy_grid *grid, fs_cell cell)
{
    return &grid->cells[fs_occupancy_index(grid, cell)];
}

static inline int32_t fs_occupancy_middle(const fs_occupancy_grid *grid)
{
    return (int32_t)grid->shape->side / 2;
}

/* The position must be on the grid. */
static inline fs_cell fs_occupancy_cell_at(const fs_occupancy_grid *grid, double x, double y)
{
    const double corner = fs_occupancy_middle(grid) + 0.5;
    return (fs_cell){(int32_t)(corner + x), (int32_t)(corner + y)};
}

static inline fs_cell fs_occupancy_here(const fs_occupancy_grid *grid)
{
    return fs_occupancy_cell_at(grid, grid->state->x, grid->state->y);
}

static inline fs_point fs_occupancy_centre(const fs_occupancy_grid *grid, fs_cell cell)
{
    const int32_t middle = fs_occupancy_middle(grid);
    return (fs_point){cell.x - middle, cell.y - middle};
}

/* Where the obstacle in a blocked cell is. */
static inline fs_point fs_occupancy_point(const fs_occupancy_grid *grid, fs_cell cell)
{
    const fs_point centre = fs_occupancy_centre(grid, cell);
    const int across = fs_occupancy_at(grid, cell)->point % FS_POINT_STEPS;
    const int up = fs_occupancy_at(grid, cell)->point / FS_POINT_STEPS;
    return (fs_point){centre.x + (across + 0.5) / FS_POINT_STEPS - 0.5,
                      centre.y + (up + 0.5) / FS_POINT_STEPS - 0.5};
}

/* From a cell's index to that of its neighbour along a heading. */
static inline ptrdiff_t fs_occupancy_step(const fs_occupancy_grid *grid, size_t heading)
{
    static const int8_t sines[FS_OCCUPANCY_HEADINGS] = {0, 1, 1, 1, 0, -1, -1, -1};
    return sines[(heading + 2) % FS_OCCUPANCY_HEADINGS] * (ptrdiff_t)grid->shape->side +
           sines[heading];
}

/* The nearest of the eight headings. */
size_t fs_nearest_heading(double angle);

/* A distance as a byte that is larger for nearer: 255 less its ticks, and at least 1. */
static inline uint8_t fs_closeness(const fs_occupancy_shape *shape, double distance)
{
    const double ticks = distance * FS_TICKS_A_BLOCK / shape->block;
    return (uint8_t)(ticks < UINT8_MAX - 1 ? UINT8_MAX - (int)ticks : 1);
}

/* ---- Readings. Call fs_occupancy_expect before any of them. ---- */

/* Make room in `known` for readings up to this far from the agent. */
void fs_occupancy_expect(const fs_occupancy_grid *grid, double distance);

/* The same for readings between two corners, which lie within the shape's range of the agent. */
void fs_occupancy_expect_box(const fs_occupancy_grid *grid, fs_point low, fs_point high);

/* The same for a whole map, which fits within the border. Returns its box, in the middle. */
fs_box fs_occupancy_expect_map(const fs_occupancy_grid *grid, int32_t width, int32_t height);

/* Mark a cell that is not blocked as open. */
static inline void fs_occupancy_open(const fs_occupancy_grid *grid, fs_occupancy_cell *cell)
{
    if (cell->bits & FS_OPEN)
        return;
    cell->found = grid->state->step;
    cell->bits = FS_OPEN;
}

static inline void fs_occupancy_view(fs_occupancy_cell *cell, uint8_t closeness)
{
    cell->closeness = closeness > cell->closeness ? closeness : cell->closeness;
}

/* Block the cell that holds `point`, unless it is blocked already. Returns that cell. */
fs_occupancy_cell *fs_occupancy_block(const fs_occupancy_grid *grid, fs_point point);

/* Mark any cell as open, blocked or not. */
void fs_occupancy_clear(const fs_occupancy_grid *grid, fs_cell at);

/* Mark the agent's own cell as open, viewed and faced. */
void fs_occupancy_stand(const fs_occupancy_grid *grid);

/* ---- The whole grid ---- */

/* Whether an open cell is a frontier now, whatever its bits say. */
bool fs_occupancy_is_frontier(const fs_occupancy_grid *grid, const fs_occupancy_cell *cell);

/* Bring the frontiers and edges up to date. */
void fs_occupancy_find_frontiers(const fs_occupancy_grid *grid);

/* Choose whether unseen cells that touch an obstacle make frontiers too. */
void fs_occupancy_be_thorough(const fs_occupancy_grid *grid, bool is_thorough);

/* Forget every cell, but not the pose. */
void fs_occupancy_wipe(const fs_occupancy_grid *grid);

/* Whether the agent stands far enough from the edge to take readings. */
bool fs_occupancy_has_room(const fs_occupancy_grid *grid);

/*
 * Scroll the grid until the agent has room, keeping as much as fits. Returns what was added to all
 * positions, which is whole blocks.
 */
fs_point fs_occupancy_scroll(const fs_occupancy_grid *grid);

/* Whether a grid from a snapshot is safe for the functions above. */
bool fs_occupancy_is_sound(const fs_occupancy_grid *grid);

#endif
