/* Laying maps out as the stencil kernels want them. */
#ifndef FS_KERNELS_PLANES_H
#define FS_KERNELS_PLANES_H

#include "base/object.h"
#include "kernels/kernels.h"

/* Set the geometry of a `width` by `height` map, and take and fill its `inside` plane. */
void fs_planes_lay_out(fs_planes *planes, fs_arena *arena, size_t width, size_t height);

/* Take `count` planes with their margins. Returns the first cell of the first. */
real *fs_planes_take(const fs_planes *planes, fs_arena *arena, size_t count);

/* Copy `count` planes from and to the caller's layout, [count][height][width]. Padding gets 0. */
void fs_planes_load(const fs_planes *planes, real *to, const float *cells, size_t count);
void fs_planes_store(const fs_planes *planes, float *cells, const real *from, size_t count);

/* Where a cell, counted row by row, lies in a plane. */
static inline size_t fs_plane_place(const fs_planes *planes, size_t cell)
{
    return cell + cell / (planes->stride - 1);
}

#endif
