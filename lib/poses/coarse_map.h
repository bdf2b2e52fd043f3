/*
 * The map in square blocks, with the ways between them for the circle inside the body. Wherever the
 * body can go, this map has a way.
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
} fs_coarse_block;

typedef struct fs_coarse_map {
    const fs_terrain *terrain;
    const fs_ground *ground;
    fs_block_grid grid;
    int32_t range;
    fs_clearance possible, certain, roomy; /* The least at which the circle fits in each way. */
    fs_distance_transform transform;
    fs_coarse_block *blocks;
    int64_t *work;
} fs_coarse_map;

void fs_coarse_map_lay_out(fs_coarse_map *map, fs_arena *arena, fs_vehicle *vehicle);

void fs_coarse_map_prepare(fs_coarse_map *map, fs_box tile);

static inline fs_coarse_block fs_coarse_block_at(fs_coarse_map *map, fs_cell block)
{
    fs_box tile;
    if (fs_block_grid_claim(&map->grid, block, &tile))
        fs_coarse_map_prepare(map, tile);
    return map->blocks[fs_index_of_block(&map->grid, block)];
}

#endif
