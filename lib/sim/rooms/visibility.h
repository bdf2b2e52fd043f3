/* What can be seen from a pose: the rule of success, and the detector. The view is 90 degrees. */
#ifndef FS_SIM_ROOMS_VISIBILITY_H
#define FS_SIM_ROOMS_VISIBILITY_H

#include "sim/rooms/room.h"

typedef struct fs_pose {
    int32_t cell;
    uint8_t heading;
    uint8_t pitch; /* 0 is level; 1 is 30 degrees down. */
} fs_pose;

/* Different for each pose in a room. */
static inline uint64_t fs_pose_number(fs_pose pose)
{
    return ((uint64_t)pose.cell * FS_HEADINGS + pose.heading) * 2 + pose.pitch;
}

typedef struct fs_camera {
    const foresim_room *room;
    double position[FS_AXES];
    double yaw_sin, yaw_cos, pitch_sin, pitch_cos;
} fs_camera;

fs_camera fs_camera_at(const foresim_room *room, fs_pose pose);

/* In metres from the camera. */
typedef struct fs_view_point {
    double right, up, depth;
} fs_view_point;

double fs_depth_of(const fs_camera *camera, const double position[FS_AXES]);

/*
 * Whether fixed, solid furniture hides the point at `offset` from the camera. `*suspect` starts at
 * 0, and remembers the boxes that hid the last point, since they will likely hide the next.
 */
bool fs_behind_furniture(const fs_camera *camera, const double offset[FS_AXES], size_t *suspect);

/* False only if no pose on this cell reaches the thing. */
bool fs_is_near(const foresim_room *room, int32_t cell, const fs_thing *thing);

/* Whether one of the thing's 27 points is within 1.5 m, in view, and not behind a wall. */
bool fs_reaches(const fs_camera *camera, const fs_thing *thing);

/* The same, and where that point is. */
bool fs_find_reached_point(const fs_camera *camera, const fs_thing *thing, fs_view_point *point);

/* From -1 to 1 across the view; x is to the right and y is up. */
typedef struct fs_view_box {
    double left, right, bottom, top;
} fs_view_box;

/* The thing's outline, clipped to the view. Returns false if none of it is in the view. */
bool fs_project(const fs_camera *camera, const fs_thing *thing, fs_view_box *box);

/* Whether the thing is reached, or one of its points is in view past all walls and furniture. */
bool fs_senses(const fs_camera *camera, const fs_thing *thing);

#endif
