/*
 * Whether a hierarchy of corners is worth keeping. In wide open places a cell has hundreds of
 * corners in reach, and jump point search with landmarks is the quicker. So the hierarchy and plain
 * jump point search find a few routes, and their work is counted. No clock is read, and the choice
 * is the same on every machine.
 */
#ifndef FS_ROUTING_TRIAL_H
#define FS_ROUTING_TRIAL_H

#include "routing/hierarchy.h"
#include "routing/room.h"
#include "routing/scratch.h"
#include "terrain/terrain.h"

typedef struct fs_trial {
    uint32_t draws;
    int64_t saved_work; /* By the hierarchy, in hundredths. */
    fs_scratch scratch;
    fs_waypoint *turns;
} fs_trial;

/* With too little room, or for a hierarchy of all cells, there is no trial. It must not move. */
void fs_trial_begin(fs_trial *trial, const fs_hierarchy *hierarchy, const fs_terrain *terrain,
                    fs_room room);

/* Work until `*budget` is spent. Returns whether the trial has ended. */
bool fs_trial_run(fs_trial *trial, const fs_hierarchy *hierarchy, const fs_terrain *terrain,
                  int64_t *budget);

#endif
