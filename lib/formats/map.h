/* A map, and what its readers and its writer share. */
#ifndef FF_FORMATS_MAP_H
#define FF_FORMATS_MAP_H

#include "formats/notices.h"
#include "formats/text.h"

#include <foresim/formats.h>

#define FF_MIN_RESOLUTION 1e-6
#define FF_MAX_RESOLUTION 1e6

/* Marks a ROS map as a costmap. Map servers look only for the keys that they know. */
#define FF_COSTS_KEY "foresim_costs"

enum {
    FF_UNKNOWN = -1,
    FF_FREE = 0,
    FF_OCCUPIED = 100,
    FF_SAVED_UNKNOWN = 205 /* The grey in which map savers write unknown cells. */
};

struct foresim_map {
    /* Cannot grow: hosts copy it, struct_size and all, into a struct of their header's size. */
    foresim_map_contents contents;
    int8_t *occupancy;
    bool holds_costs;
    ff_notices notices;
};

/* Refuse a size that a file claims, if it is empty or past the limit. */
foresim_status ff_check_map_size(double width, double height);

foresim_status ff_map_allocate(foresim_map *map, uint32_t width, uint32_t height);

void ff_count_cells(foresim_map_contents *contents);

/* Check a host's struct, of whatever version, and copy it with its cells counted anew. */
foresim_status ff_map_contents_take(const foresim_map_contents *theirs, foresim_map_contents *ours);

bool ff_is_yaml_path(const char *path);

#endif
