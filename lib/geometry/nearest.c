#include "geometry/nearest.h"

fs_cell fs_nearest_cell(fs_box bounds, fs_point at, double range, fs_cell_distance distance,
                        const void *subject)
{
    /* From outside, every cell is at least as far as it is from the nearest point inside. */
    const fs_cell middle = {(int32_t)fmin(fmax(at.x, bounds.left), bounds.right - 1),
                            (int32_t)fmin(fmax(at.y, bounds.top), bounds.bottom - 1)};
    const int32_t last_ring = fs_max_int(bounds.right - bounds.left, bounds.bottom - bounds.top);
    fs_cell nearest = FS_NO_CELL;
    double least = nextafter(range, HUGE_VAL);
    for (int32_t ring = 0; ring < last_ring && ring - 1 < least; ring++) {
        const fs_box square = fs_box_grown(fs_box_of(middle), ring);
        const fs_box part = fs_box_overlap(square, bounds);
        for (fs_cell cell = {0, part.top}; cell.y < part.bottom; cell.y++) {
            const bool is_whole_row = cell.y == square.top || cell.y == square.bottom - 1;
            const int32_t step = is_whole_row ? 1 : 2 * ring;
            for (cell.x = is_whole_row ? part.left : square.left; cell.x < part.right;
                 cell.x += step) {
                const double here = cell.x >= part.left ? distance(subject, at, cell) : HUGE_VAL;
                nearest = here < least ? cell : nearest;
                least = here < least ? here : least;
            }
        }
    }
    return nearest;
}
