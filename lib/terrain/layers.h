/* The layers of a map as its host gave them, with the rules for moving on it. */
#ifndef FS_TERRAIN_LAYERS_H
#define FS_TERRAIN_LAYERS_H

#include "geometry/frame.h"

/* Cells are as in a Nav2 costmap, once unknown ones have been made walls or graded. */
enum {
    FS_MOST_GRADED = 252,
    FS_INFLATED = 253,
    FS_WALL = 254,
    FS_MAX_RADIUS = 160 /* In cells. Twice its square must fit 16 bits. */
};

typedef struct fs_layers {
    fs_box bounds; /* From (0, 0). */
    fs_frame frame;
    bool in_metres; /* If not, positions count cells. */
    uint32_t moves, corners;
    bool rows_from_bottom;
    bool edge_is_wall; /* Whether the body keeps its radius from the edge of the map too. */
    double radius;     /* In cells. */
    real graded_weight;
    size_t factor_planes, channels;

    uint8_t *cells;   /* [height][width] */
    uint8_t *allowed; /* [height][width]: a bit for each move out of the cell. NULL for all. */
    float *factors;   /* [factor_planes][height][width] */
    float *features;  /* [channels][height][width] */
} fs_layers;

static inline size_t fs_layers_index(const fs_layers *layers, fs_cell cell)
{
    return (size_t)cell.y * fs_box_width(layers->bounds) + (size_t)cell.x;
}

static inline fs_cell fs_layers_locate(const fs_layers *layers, fs_point position)
{
    return fs_cell_under(fs_frame_on_map(&layers->frame, position), layers->bounds);
}

/* The position of a cell's centre. */
static inline fs_point fs_layers_centre(const fs_layers *layers, fs_cell cell)
{
    return fs_frame_position(&layers->frame, fs_centre_of(cell));
}

/* A hair under the radius, so that a body which fits exactly still does after rounding. */
static inline double fs_layers_least_clearance(const fs_layers *layers)
{
    return layers->radius - 1e-6;
}

/* How many cells away a wall can still be too near. */
static inline int32_t fs_layers_radius_range(const fs_layers *layers)
{
    return (int32_t)ceil(layers->radius);
}

/* On the map, and neither a wall nor marked as inflated. The radius plays no part. */
static inline bool fs_layers_is_free(const fs_layers *layers, fs_cell cell)
{
    return fs_box_contains(layers->bounds, cell) &&
           layers->cells[fs_layers_index(layers, cell)] < FS_INFLATED;
}

/* Everything off the map is one too. */
static inline bool fs_layers_is_wall(const fs_layers *layers, fs_cell cell)
{
    return !fs_box_contains(layers->bounds, cell) ||
           layers->cells[fs_layers_index(layers, cell)] == FS_WALL;
}

/* Whether a move keeps off the walls themselves, whatever the radius and the one-way masks. */
static inline bool fs_layers_clears_walls(const fs_layers *layers, fs_cell from, size_t move)
{
    const fs_cell to = fs_cell_after(from, move);
    if (fs_layers_is_wall(layers, to))
        return false;
    return move < FS_STRAIGHT_MOVES || layers->corners == FORESIM_CORNERS_ALLOW ||
           (!fs_layers_is_wall(layers, (fs_cell){to.x, from.y}) &&
            !fs_layers_is_wall(layers, (fs_cell){from.x, to.y}));
}

/* The same, and the one-way masks allow it. */
static inline bool fs_layers_permits(const fs_layers *layers, fs_cell from, size_t move)
{
    return fs_layers_clears_walls(layers, from, move) &&
           (!layers->allowed || layers->allowed[fs_layers_index(layers, from)] >> move & 1);
}

#endif
