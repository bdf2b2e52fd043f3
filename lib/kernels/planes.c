#include "kernels/planes.h"

void fs_planes_lay_out(fs_planes *planes, fs_arena *arena, size_t width, size_t height)
{
    planes->stride = width + 1;
    planes->height = height;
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

void fs_planes_load(const fs_planes *planes, real *to, const float *cells, size_t count)
{
    const size_t width = planes->stride - 1;
    fs_zero(to, count * planes->pitch);
    for (size_t i = 0; i < count; i++)
        for (size_t y = 0; y < planes->height; y++, cells += width)
            fs_from_floats(to + i * planes->pitch + y * planes->stride, cells, width);
}

void fs_planes_store(const fs_planes *planes, float *cells, const real *from, size_t count)
{
    const size_t width = planes->stride - 1;
    for (size_t i = 0; i < count; i++)
        for (size_t y = 0; y < planes->height; y++, cells += width)
            fs_to_floats(cells, from + i * planes->pitch + y * planes->stride, width);
}
