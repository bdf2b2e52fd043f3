/* The rules of the search task that several of its parts share. Lengths are metres. */
#ifndef FS_SIM_ROBOT_RULES_H
#define FS_SIM_ROBOT_RULES_H

#define FS_HALF_CIRCLE 3.141592653589793

#define FS_BODY_RADIUS 0.18
#define FS_FRAME_MOVE 0.25
#define FS_FRAME_TURN (FS_HALF_CIRCLE / 6)
#define FS_LONGEST_DRIVE 200.0
#define FS_LASER_RANGE 8.0
#define FS_CAMERA_VIEW (FS_HALF_CIRCLE / 2)
#define FS_SUCCESS_REACH 1.0

enum {
    FS_MOST_FRAMES = 4000
};

#endif
