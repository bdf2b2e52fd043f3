/* The poses of a list of trips, one route after another. All threads share the searches. */
#ifndef DRIVER_POSE_FINDER_H
#define DRIVER_POSE_FINDER_H

#include "site.h"

/* A row of foresim_pose_plan_path. */
typedef struct driven_pose {
    double position[2], yaw, direction;
} driven_pose;

typedef struct pose_route {
    foresim_pose_summary summary;
    char *reason;     /* Why there is no route, or NULL. */
    double start_yaw; /* As given, or as chosen. */
    driven_pose *poses;
    size_t count;
} pose_route;

typedef struct outline {
    const double *corners; /* [count][2] */
    size_t count;
} outline;

typedef struct pose_finder pose_finder;

/*
 * For the command line's body and via points. `trips` is [count][from, to][2]. `yaws` is
 * [count][from, to] with NaN for none, or NULL. Both must outlive the finder.
 */
pose_finder *pose_finder_open(const site *s, foresim_terrain *terrain, const double *trips,
                              const double *yaws, size_t count);
void pose_finder_close(pose_finder *f);

/* The footprint, or the polygon that stands for a disc. */
outline pose_finder_body(const pose_finder *f);

/* There must be a trip left. The route lasts until the next is asked for. */
const pose_route *pose_finder_next(pose_finder *f);

#endif
