#include "geometry/region.h"

#include "base/invariant.h"

void fs_region_lay_out(fs_region *region, fs_arena *arena, fs_box bounds)
{
    region->bounds = bounds;
    FS_TAKE(arena, region->boxes, fs_box_tile_count(bounds), 1);
    FS_TAKE(arena, region->tiles, fs_box_tile_count(bounds), 1);
}

void fs_region_add(fs_region *region, fs_box box)
{
    box = fs_box_overlap(box, region->bounds);
    if (fs_box_is_empty(box) || region->area == fs_box_area(region->bounds))
        return;
    const size_t columns = fs_box_tile_columns(region->bounds);
    for (int32_t row = box.top / FS_TILE; row * FS_TILE < box.bottom; row++)
        for (int32_t column = box.left / FS_TILE; column * FS_TILE < box.right; column++) {
            const size_t tile = (size_t)row * columns + (size_t)column;
            const fs_box before = region->boxes[tile];
            const fs_box part = fs_box_overlap(box, fs_box_tile(region->bounds, tile));
            if (fs_box_is_empty(before))
                region->tiles[region->count++] = (uint32_t)tile;
            region->boxes[tile] = fs_box_union(before, part);
            region->area += fs_box_area(region->boxes[tile]) - fs_box_area(before);
        }
}

fs_box fs_region_take(fs_region *region)
{
    FS_ASSERT(region->count > 0);
    const size_t tile = region->tiles[--region->count];
    const fs_box box = region->boxes[tile];
    region->boxes[tile] = (fs_box){0};
    region->area -= fs_box_area(box);
    return box;
}

void fs_region_clear(fs_region *region)
{
    while (region->count > 0)
        fs_region_take(region);
}
