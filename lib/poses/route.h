/* A route over poses, as a list of stretches. */
#ifndef FS_POSES_ROUTE_H
#define FS_POSES_ROUTE_H

#include "poses/states.h"

/* The stretches lie at the end of their array, so that a route can grow at its start. */
typedef struct fs_pose_route {
    fs_stretch *stretches;
    size_t first, capacity;
    fs_se2 start;
} fs_pose_route;

void fs_pose_route_lay_out(fs_pose_route *route, fs_arena *arena, size_t capacity);

/* The way to a state of a forward tree. Returns false if there is no room for it. */
bool fs_pose_route_trace(fs_pose_route *route, const fs_pose_states *states, uint32_t state);

/* Whether the present map allows all of it. */
bool fs_pose_route_is_allowed(const fs_pose_route *route, fs_vehicle *vehicle);

typedef struct fs_route_measures {
    double length, cost;
    uint32_t cusps;
} fs_route_measures;

fs_route_measures fs_pose_route_measure(const fs_pose_route *route, const fs_vehicle *vehicle);

/*
 * Count poses that are at most `spacing` cells apart, and unless `poses` is NULL write them in the
 * host's frame: [count][x, y, heading, direction].
 */
size_t fs_pose_route_sample(const fs_pose_route *route, double spacing, const fs_frame *frame,
                            double *poses);

#endif
