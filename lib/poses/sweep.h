/*
 * Collision tests of a polygon against the present walls, over the whole of a motion.
 *
 * A body that is clear can first touch a wall in only two ways: one of its vertices meets the wall,
 * or one of the wall's corners meets its outline. Either is a point that moves along an arc. So the
 * test follows those points, and samples no poses.
 */
#ifndef FS_POSES_SWEEP_H
#define FS_POSES_SWEEP_H

#include "poses/footprint.h"
#include "poses/motion.h"
#include "poses/wall_corners.h"
#include "terrain/terrain.h"

/* In cells. A body that is nearer than this to a wall touches it. */
#define FS_LEAST_GAP 0.004

/* No point of a cell is further than this from its centre. */
#define FS_HALF_DIAGONAL 0.7072

typedef struct fs_sweep {
    const fs_terrain *terrain;
    const fs_footprint *footprint;
    fs_wall_corners corners;
    bool is_current;   /* Whether the terrain was up to date when last looked at. */
    uint64_t revision; /* Its revision then. */
    int64_t work;      /* Grows by about one for each cell update's worth. */
} fs_sweep;

void fs_sweep_lay_out(fs_sweep *sweep, fs_arena *arena, const fs_terrain *terrain,
                      const fs_footprint *footprint);

/* Call this first whenever the host has had control. Returns whether the map may have changed. */
bool fs_sweep_catch_up(fs_sweep *sweep);

/* Whether the body is at least `gap` from every wall. Its origin must be on the map. */
bool fs_sweep_fits(fs_sweep *sweep, const fs_se2 *pose, double gap);

/*
 * Whether it stays so from `from`, where it must touch no wall, to `to`. The motion must turn less
 * than a radian. One that clears the gap by under FS_LEAST_GAP may be refused.
 */
bool fs_sweep_is_clear(fs_sweep *sweep, const fs_se2 *from, fs_motion motion, const fs_se2 *to,
                       double gap);

#endif
