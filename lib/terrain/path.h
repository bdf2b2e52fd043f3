/* Paths of straight lines, in the host's positions: their cost, and straightening them. */
#ifndef FS_TERRAIN_PATH_H
#define FS_TERRAIN_PATH_H

#include "terrain/line.h"
#include "terrain/terrain.h"

/* Whether the body can drive straight between two points, which count cells from the corner. */
bool fs_path_allows_leg(const fs_terrain *terrain, fs_point from, fs_point to);

/* In cells. The cost is infinite if the path is not allowed. */
fs_line_price fs_path_measure(const fs_terrain *terrain, const double *points, size_t count);

/* Drop each point that a straight line can skip at no more cost. Returns how many are left. */
size_t fs_path_straighten(const fs_terrain *terrain, double *points, size_t count);

/* A path that is being written. */
typedef struct fs_path {
    double *points;
    size_t count;
} fs_path;

/* On the map. */
static inline fs_point fs_path_point(const fs_terrain *terrain, const fs_path *path, size_t index)
{
    return fs_frame_on_map(&terrain->layers.frame, fs_point_at(path->points + 2 * index));
}

/* As fs_path_straighten, but quick: a line skips the whole path, or up to `most_steps` legs. */
void fs_path_thin(const fs_terrain *terrain, fs_path *path, size_t most_steps);

double fs_path_length(const fs_path *path);

/* A point that repeats the last is left out. */
void fs_path_append(fs_path *path, fs_point position);

/*
 * Add a position in the cell where the path ends, after one more point if that is needed to keep
 * the radius. Returns false, and adds nothing, if the radius cannot be kept.
 */
bool fs_path_extend_in_cell(const fs_layers *layers, fs_path *path, fs_point position);

/* Add a position in or beside that cell, if the body can drive straight there. */
bool fs_path_step_to(const fs_layers *layers, fs_path *path, fs_point position);

#endif
