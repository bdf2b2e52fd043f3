/* A cost planner's units and sites: what its file holds besides the network's weights. */
#ifndef FS_PLANNER_SITES_H
#define FS_PLANNER_SITES_H

#include "base/object.h"
#include "costs/site.h"
#include "store/model.h"

/* A planner that counts cells has none of these tensors, and so the file of version 1.0. */
typedef struct fs_sites {
    size_t count;
    fs_site list[FS_MOST_SITES];
    fs_tensors tensors; /* The cell size; then each site's frame, and its fields. */
    real *values;
} fs_sites;

/* `count`, and each site's bounds, frame and unit, must be set. */
void fs_sites_declare(fs_sites *sites, double cell_size);
void fs_sites_lay_out(fs_sites *sites, fs_arena *arena, double cell_size);

/* Whether a file has units, and so perhaps sites. */
bool fs_sites_are_in(const foresim_archive *archive);

/* Read `count`, the list and the cell size. The fields are read with the other tensors. */
foresim_status fs_sites_read(const foresim_archive *archive, fs_sites *sites, double *cell_size);

/* Whether this tensor is the cell size or a frame. Those are fixed when a planner is made. */
bool fs_sites_is_fixed(const fs_sites *sites, const char *name);

/* Refuse a checkpoint that has other values for any of those. */
foresim_status fs_sites_match(const foresim_archive *checkpoint, const fs_sites *sites);

#endif
