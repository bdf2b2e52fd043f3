/*
 * A whole trip over poses, in steps that can stop anywhere:
 *
 *     forget the last  ->  check each stop  ->  search each leg  ->  take shortcuts  ->  done
 *
 * A leg that fails after a via point may send the search back to the leg before it.
 */
#ifndef FS_POSES_TRIP_H
#define FS_POSES_TRIP_H

#include "poses/leg.h"
#include "poses/shortcuts.h"
#include "poses/via_headings.h"

typedef enum fs_pose_phase {
    FS_FORGETTING,
    FS_CHECKING_STOPS,
    FS_SEARCHING_LEGS,
    FS_TAKING_SHORTCUTS,
    FS_POSES_DONE
} fs_pose_phase;

typedef struct fs_pose_trip {
    fs_vehicle vehicle;
    fs_leg leg;
    fs_shortcuts shortcuts;
    fs_pose_route route;

    size_t stop_count;
    fs_target stops[FS_MOST_STOPS];
    fs_outset *outsets;        /* [FS_MOST_STOPS]: of the leg to each. */
    fs_dead_ends *dead_ends;   /* [FS_MOST_STOPS] */
    uint64_t states_given_up;  /* In going back to via points. */
    bool has_skipped_headings; /* Whether some were called dead ends without a search. */
    uint32_t furthest_stop;
    fs_pose_phase phase;
    uint32_t stop;  /* That is being checked or driven to; after a failure, the one at fault. */
    size_t heading; /* The next to check there. */
    foresim_status status;
    uint32_t cause;
} fs_pose_trip;

/* The vehicle's footprint and rules must be set. */
void fs_pose_trip_lay_out(fs_pose_trip *trip, fs_arena *arena, const fs_terrain *terrain,
                          uint32_t states);

/* Once the stops are set. `map_has_changed` since the last trip began. */
void fs_pose_trip_begin(fs_pose_trip *trip, bool map_has_changed);

/* Work until `*budget` is spent. Returns whether the trip is done. */
bool fs_pose_trip_run(fs_pose_trip *trip, int64_t *budget);

#endif
