/* Adding points to a curve and dropping them. The body can drive each leg that an edit makes. */
#ifndef FS_TERRAIN_CURVE_EDITS_H
#define FS_TERRAIN_CURVE_EDITS_H

#include "terrain/path.h"

/* A path between two different ends, whose buffer has room for `most_points`. */
typedef struct fs_curve {
    const fs_terrain *terrain;
    fs_path *path;
    size_t most_points;
} fs_curve;

/* A leg's bend is its length in cells, times the square of the sharper turn at its ends. */
typedef struct fs_splitting {
    double longest;    /* A longer leg is split, */
    double least_bend; /* and so is one with more bend, unless it is very short or turns gently. */
    size_t reach;      /* How many points relax on each side of a new one. With 0, none does. */
    double laxity;     /* Of the band that relaxes them. */
} fs_splitting;

/* Halve the legs that need it, while there is room. Returns whether any was. */
bool fs_curve_split_legs(const fs_curve *c, fs_splitting rule);

/* Drop the points that crowd another, and with `drops_straight` those that hardly turn. */
void fs_curve_drop_points(const fs_curve *c, bool drops_straight);

/* Replace each corner by an arc of gentle turns, where one fits and costs little more. */
void fs_curve_round_corners(const fs_curve *c);

#endif
