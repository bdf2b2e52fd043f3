/*
 * What was learned of one site by place and heading: lanes, one-way aisles, and ground that nobody
 * uses. For a heading a, it adds this to the log of a move's cost:
 *
 *     max(floor, z0 + z1 cos a + z2 sin a + z3 cos 2a + z4 sin 2a)
 *
 * All six are fields over the site. The floor is 0 wherever no trip came near, so the site never
 * makes such ground cheaper. The fields are fixed in the world, and apply to any map that shows the
 * site's walls in the same places.
 */
#ifndef FS_COSTS_SITE_H
#define FS_COSTS_SITE_H

#include "costs/log_costs.h"
#include "terrain/layers.h"

enum {
    FS_HARMONICS = 5,
    FS_SITE_FLOOR = FS_HARMONICS,
    FS_SITE_OUTLINE, /* 1 on a wall that touches free ground, and else 0. */
    FS_SITE_CHANNELS,

    FS_MOST_SITES = 32,
    FS_MOST_SITE_CELLS = 1 << 24
};

typedef struct fs_site {
    fs_box bounds;
    fs_frame frame;
    bool in_metres;
    real *values; /* [height][width][FS_SITE_CHANNELS] */
} fs_site;

static inline real *fs_site_values(const fs_site *site, fs_cell cell)
{
    return site->values +
           ((size_t)cell.y * fs_box_width(site->bounds) + (size_t)cell.x) * FS_SITE_CHANNELS;
}

/* The five terms at the heading of each move of a grid that has this frame. */
void fs_site_harmonics(const fs_site *site, const fs_frame *frame,
                       real harmonics[FS_HARMONICS][FS_MAX_MOVES]);

/* Add the site's part to a tile of a grid that has this frame. */
void fs_site_add(const fs_site *site, const fs_frame *frame, fs_log_costs *tile);

void fs_site_clear(const fs_site *site);

/* Add `strength` times the fields of another version of the same site, and take its outline. */
void fs_site_add_scaled(const fs_site *site, const fs_site *other, double strength);

/* Record the outline of the walls of the site's own grid. */
void fs_site_draw_outline(const fs_site *site, const fs_layers *grid);

/* The index of the site that a model grid shows, or -1 if it shows none of them. */
int32_t fs_site_recognise(const fs_site *sites, size_t count, const fs_layers *grid);

#endif
