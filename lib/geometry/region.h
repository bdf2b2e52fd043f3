/* A part of a map that needs work, kept as one box in each tile. */
#ifndef FS_GEOMETRY_REGION_H
#define FS_GEOMETRY_REGION_H

#include "base/object.h"
#include "geometry/box.h"

typedef struct fs_region {
    fs_box bounds;   /* The map's. */
    fs_box *boxes;   /* [tiles] */
    uint32_t *tiles; /* [count]: those whose box is not empty. */
    size_t count;
    size_t area;
} fs_region;

void fs_region_lay_out(fs_region *region, fs_arena *arena, fs_box bounds);

/* Whatever of `box` lies off the map is left out. */
void fs_region_add(fs_region *region, fs_box box);

/* Remove one of the region's boxes, of which there must be one. */
fs_box fs_region_take(fs_region *region);

void fs_region_clear(fs_region *region);

static inline fs_box fs_region_box(const fs_region *region, size_t index)
{
    return region->boxes[region->tiles[index]];
}

static inline bool fs_region_contains(const fs_region *region, fs_cell cell)
{
    return region->count > 0 &&
           fs_box_contains(region->boxes[fs_box_tile_of(region->bounds, cell)], cell);
}

#endif
