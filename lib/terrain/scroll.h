/* Moving a map over the world, as a rolling costmap does. */
#ifndef FS_TERRAIN_SCROLL_H
#define FS_TERRAIN_SCROLL_H

#include "terrain/terrain.h"

/* One value for each cell of a map. */
typedef struct fs_scrolled_plane {
    void *first;      /* The value of cell (0, 0). */
    size_t size;      /* Of a value, in bytes. */
    size_t stride;    /* Values from one row to the next. */
    const void *fill; /* The value of a cell that comes onto the map; NULL leaves anything there. */
} fs_scrolled_plane;

/* Give each cell the value of the cell that lies `by` from it. */
void fs_scroll_plane(const fs_scrolled_plane *plane, fs_box bounds, fs_cell by);

/*
 * Move a terrain to `origin`. What stays on the map keeps its place
 * in the world and its costs, and the cells that come on get `unknown`. If the move is not by whole
 * cells, nothing stays.
 */
void fs_terrain_scroll(fs_terrain *terrain, fs_point origin, uint8_t unknown);

#endif
