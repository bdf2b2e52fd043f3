/*
 * The map in square blocks, with the ways between them for the circle inside the body. Wherever the
 * body can go, this map has a way. Blocks are worked out a tile at a time, when first asked for.
 */
#ifndef FS_POSES_COARSE_MAP_H
#define FS_POSES_COARSE_MAP_H

#include "poses/vehicle.h"

/* How well the circle fits at the centres of a block's cells. */
typedef enum fs_block_room {
    FS_NO_ROOM,
    FS_DOUBTFUL_ROOM, /* At none, though it may fit between them. */
    FS_SPLIT_ROOM,    /* At some on each side of a gap where it may not. */
    FS_NARROW_ROOM,
    FS_AMPLE_ROOM /* With the margin too. */
} fs_block_room;

typedef struct fs_coarse_block {
    uint8_t room;
    uint8_t exits;      /* A bit for each straight move by which the circle may leave. */
    uint8_t sure_exits; /* Those by which it surely can. */
    uint8_t x, y;       /* The cell that is furthest from the walls. */
} fs_coarse_block;

typedef struct fs_coarse_map {
    const fs_terrain *terrain;
    int32_t shift; /* A block's side is 2 to this power. */
    fs_box bounds; /* In blocks. */
    int32_t range;
    fs_clearance possible, certain, roomy; /* The least at which the circle fits in each way. */
    fs_distance_transform transform;
    uint64_t era;   /* Raise it when the walls may have changed. */
    uint64_t *eras; /* [tiles] */
    fs_coarse_block *blocks;
    int64_t *work;
} fs_coarse_map;

void fs_coarse_map_lay_out(fs_coarse_map *map, fs_arena *arena, fs_vehicle *vehicle);

void fs_coarse_map_prepare(fs_coarse_map *map, size_t tile);

static inline size_t fs_coarse_index(const fs_coarse_map *map, fs_cell block)
{
    return (size_t)block.y * (size_t)map->bounds.right + (size_t)block.x;
}

/* A block's first cell. */
static inline fs_cell fs_coarse_corner(const fs_coarse_map *map, fs_cell block)
{
    return (fs_cell){block.x << map->shift, block.y << map->shift};
}

static inline fs_coarse_block fs_coarse_block_at(fs_coarse_map *map, fs_cell block)
{
    const size_t tile = fs_box_tile_of(map->terrain->layers.bounds, fs_coarse_corner(map, block));
    if (map->eras[tile] != map->era)
        fs_coarse_map_prepare(map, tile);
    return map->blocks[fs_coarse_index(map, block)];
}

/* The block under a point, or the nearest if the point is off the map. */
static inline fs_cell fs_coarse_block_under(const fs_coarse_map *map, fs_point at)
{
    const fs_cell cell =
        fs_box_nearest_cell(map->terrain->layers.bounds, (fs_cell){(int32_t)at.x, (int32_t)at.y});
    return (fs_cell){cell.x >> map->shift, cell.y >> map->shift};
}

/* What a unit of length costs in a block with room, for each move. */
void fs_coarse_rates(const fs_coarse_map *map, fs_cell place, fs_coarse_block block,
                     float rates[FS_MAX_MOVES]);

#endif
