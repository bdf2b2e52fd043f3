/* The robot's object detector, and its mistakes. */
#ifndef FS_SIM_ROBOT_DETECTOR_H
#define FS_SIM_ROBOT_DETECTOR_H

#include "sim/robot/floor_plan.h"

typedef struct fs_robot_pose {
    fs_xy place;
    double yaw; /* From -pi to pi. */
} fs_robot_pose;

typedef struct fs_object_detector {
    const fs_catalogue *catalogue;
    bool noisy;

    /* The reports, as in foresim_senses. */
    size_t count;
    int32_t *classes;
    float (*detections)[3];
} fs_object_detector;

void fs_object_detector_lay_out(fs_object_detector *detector, fs_arena *arena, size_t most_items);

/* The mistakes depend on `seed` and on the rounded pose alone. */
void fs_object_detector_look(fs_object_detector *detector, const fs_floor_plan *plan,
                             fs_robot_pose pose, uint64_t seed);

#endif
