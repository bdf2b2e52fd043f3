/* The robot handle. */
#ifndef FS_SIM_ROBOT_ROBOT_H
#define FS_SIM_ROBOT_ROBOT_H

#include "sim/robot/detector.h"
#include "sim/robot/laser.h"
#include "sim/robot/shortest.h"

#include <foresim/robot.h>

enum {
    FS_NO_ERRAND_TARGET = -1
};

struct foresim_robot {
    fs_object object;
    foresim_robot_config config;
    fs_catalogue *catalogue;
    fs_floor_plan **plans; /* [rooms] */
    size_t room_count;
    size_t most_items, most_obstacles; /* In any one room. */

    fs_laser laser;
    fs_object_detector detector;
    fs_drive_search search;

    bool started;
    foresim_errand errand;
    foresim_robot_result result;
    fs_robot_pose *poses; /* [frames + 1]: the true ones. */
    fs_robot_pose odometry;
};

/*
 * Start at a random pose in a room, with no target. It works out no route, so it is cheap. The
 * limits are those of a search, and stopping is a failure.
 */
foresim_status fs_robot_begin_tour(foresim_robot *robot, size_t room, uint64_t seed);

/* Put the robot at the start of an errand that is known to be sound. */
void fs_robot_begin(foresim_robot *robot, const foresim_errand *errand, double shortest);

foresim_status fs_robot_check_started(const foresim_robot *robot);

#endif
