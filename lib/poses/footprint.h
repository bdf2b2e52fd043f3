/* The body's outline, in its own frame: x is ahead. */
#ifndef FS_POSES_FOOTPRINT_H
#define FS_POSES_FOOTPRINT_H

#include "geometry/frame.h"

enum {
    FS_MOST_VERTICES = 64
};

typedef struct fs_footprint {
    size_t count;
    fs_point vertices[FS_MOST_VERTICES + 1]; /* The first comes again at the end. */
    fs_point least, most;                    /* The box around them. */
    double reach;                            /* From the origin to the furthest. */

    /* The largest circle inside it. No gap that is too narrow for this lets the body through. */
    fs_point core;
    double core_radius;
} fs_footprint;

/* Check a host's polygon, and measure it in the cells of a map. */
foresim_status fs_footprint_read(fs_footprint *footprint, const double *points, size_t length,
                                 double resolution, fs_box map);

bool fs_footprint_contains(const fs_footprint *footprint, fs_point point);

/* Whether a line comes within `gap` of the outline. */
bool fs_footprint_is_near(const fs_footprint *footprint, fs_point from, fs_point to, double gap);

#endif
