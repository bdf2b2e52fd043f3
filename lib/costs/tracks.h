/*
 * The very tracks that trips took, as costs: every place and heading is dearer unless a trip went
 * there that way. A robot that keeps to narrow lanes is followed far better so than by the smooth
 * fields of inverse reinforcement learning. A crowd is not, so tests decide how much tracks count.
 */
#ifndef FS_COSTS_TRACKS_H
#define FS_COSTS_TRACKS_H

#include "costs/site.h"

typedef struct fs_tracks {
    fs_box bounds; /* Those of the site. */
    real *visits;  /* [cells][FS_MAX_MOVES]: the length of the trips in a cell, by heading. */
} fs_tracks;

void fs_tracks_clear(const fs_tracks *tracks);

/* The points count the site's cells, and lie under two apart. */
void fs_tracks_add_trip(const fs_tracks *tracks, const fs_point *points, size_t count);

/* Replace `share` of the site's fields with the tracks' costs. */
void fs_tracks_blend_into(const fs_tracks *tracks, double share, const fs_site *site);

#endif
