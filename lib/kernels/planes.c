#include "kernels/planes.h"

void fs_planes_lay_out(fs_planes *planes, fs_arena *arena, size_t width, size_t height)
{
    planes->stride = width + 1;
    planes->span = fs_round_up(height * planes->stride, FS_PLANE_BLOCK);
    /* The margin holds a stencil's furthest reach, and keeps the next plane aligned. */
    planes->pitch = planes->span + fs_round_up(planes->stride + 1, FS_PLANE_BLOCK / 2);
    planes->inside = fs_planes_take(planes, arena, 1);
    if (!planes->inside)
        return;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            planes->inside[y * planes->stride + x] = 1;
}

real *fs_planes_take(const fs_planes *planes, fs_arena *arena, size_t count)
{
    const size_t margin = planes->pitch - planes->span;
    const size_t length = fs_size_add(margin, fs_size_multiply(count, planes->pitch));
    real *memory = fs_arena_take(arena, length, sizeof *memory);
    return memory ? memory + margin : NULL;
}
