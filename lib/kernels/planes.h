/* Laying maps out as the stencil kernels want them. */
#ifndef FS_KERNELS_PLANES_H
#define FS_KERNELS_PLANES_H

#include "base/object.h"
#include "kernels/kernels.h"

/* Set the geometry of a `width` by `height` map, and take and fill its `inside` plane. */
void fs_planes_lay_out(fs_planes *planes, fs_arena *arena, size_t width, size_t height);

/* Take `count` planes with their margins. Returns the first cell of the first. */
real *fs_planes_take(const fs_planes *planes, fs_arena *arena, size_t count);

#endif
