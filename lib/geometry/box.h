/* Rectangles of cells. */
#ifndef FS_GEOMETRY_BOX_H
#define FS_GEOMETRY_BOX_H

#include "geometry/grid.h"

enum {
    FS_TILE = 32, /* Maps are worked on in boxes of at most this side. */
    FS_TILE_CELLS = FS_TILE * FS_TILE
};

/* `right` and `bottom` lie one past the last column and row. All 0 is an empty box. */
typedef struct fs_box {
    int32_t left, top, right, bottom;
} fs_box;

static inline int32_t fs_min_int(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t fs_max_int(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline fs_box fs_box_of(fs_cell cell)
{
    return (fs_box){cell.x, cell.y, cell.x + 1, cell.y + 1};
}

static inline bool fs_box_is_empty(fs_box box)
{
    return box.right <= box.left || box.bottom <= box.top;
}

static inline size_t fs_box_width(fs_box box)
{
    return (size_t)(box.right - box.left);
}

static inline size_t fs_box_height(fs_box box)
{
    return (size_t)(box.bottom - box.top);
}

static inline size_t fs_box_area(fs_box box)
{
    return fs_box_is_empty(box) ? 0 : fs_box_width(box) * fs_box_height(box);
}

static inline bool fs_box_contains(fs_box box, fs_cell cell)
{
    return cell.x >= box.left && cell.x < box.right && cell.y >= box.top && cell.y < box.bottom;
}

/* For a box that is not empty. */
static inline fs_cell fs_box_nearest_cell(fs_box box, fs_cell to)
{
    return (fs_cell){fs_min_int(fs_max_int(to.x, box.left), box.right - 1),
                     fs_min_int(fs_max_int(to.y, box.top), box.bottom - 1)};
}

static inline fs_box fs_box_grown(fs_box box, int32_t margin)
{
    return (fs_box){box.left - margin, box.top - margin, box.right + margin, box.bottom + margin};
}

static inline fs_box fs_box_overlap(fs_box a, fs_box b)
{
    return (fs_box){fs_max_int(a.left, b.left), fs_max_int(a.top, b.top),
                    fs_min_int(a.right, b.right), fs_min_int(a.bottom, b.bottom)};
}

/* The least box that holds both. */
static inline fs_box fs_box_union(fs_box a, fs_box b)
{
    if (fs_box_is_empty(a) || fs_box_is_empty(b))
        return fs_box_is_empty(a) ? b : a;
    return (fs_box){fs_min_int(a.left, b.left), fs_min_int(a.top, b.top),
                    fs_max_int(a.right, b.right), fs_max_int(a.bottom, b.bottom)};
}

static inline size_t fs_box_tile_columns(fs_box box)
{
    return (fs_box_width(box) + FS_TILE - 1) / FS_TILE;
}

static inline size_t fs_box_tile_count(fs_box box)
{
    return fs_box_tile_columns(box) * ((fs_box_height(box) + FS_TILE - 1) / FS_TILE);
}

/* The index of the tile that holds a cell of `box`. */
static inline size_t fs_box_tile_of(fs_box box, fs_cell cell)
{
    return (size_t)(cell.y - box.top) / FS_TILE * fs_box_tile_columns(box) +
           (size_t)(cell.x - box.left) / FS_TILE;
}

/* The `index`th of the tiles that cover `box`, row by row. */
static inline fs_box fs_box_tile(fs_box box, size_t index)
{
    const size_t columns = fs_box_tile_columns(box);
    const int32_t left = box.left + (int32_t)(index % columns) * FS_TILE;
    const int32_t top = box.top + (int32_t)(index / columns) * FS_TILE;
    return fs_box_overlap(box, (fs_box){left, top, left + FS_TILE, top + FS_TILE});
}

#endif
