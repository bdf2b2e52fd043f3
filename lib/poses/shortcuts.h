/*
 * Improving a route. Each try replaces a random span with a manoeuvre, or with two that meet at a
 * pose near the route, if that is cheaper.
 *
 * A cursor passes along the route several times. What it has passed moves to the start of the
 * route's array, so a replacement at the cursor moves nothing else.
 */
#ifndef FS_POSES_SHORTCUTS_H
#define FS_POSES_SHORTCUTS_H

#include "base/random.h"
#include "poses/manoeuvres.h"
#include "poses/route.h"

typedef struct fs_shortcuts {
    fs_vehicle *vehicle;
    fs_pose_route *route; /* Holds only what lies after the cursor, until the work ends. */
    fs_stretch *draft;
    size_t draft_capacity;
    bool goal_has_heading;
    fs_random random;
    size_t passed;
    size_t passes_left;
} fs_shortcuts;

/* The fields down to `goal_has_heading` must be set. */
void fs_shortcuts_begin(fs_shortcuts *work);

/* Returns whether the work has ended. */
bool fs_shortcuts_step(fs_shortcuts *work);

#endif
