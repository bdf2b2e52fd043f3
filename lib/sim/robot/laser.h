/* A faultless laser that sees all round. Beam 0 points straight back. */
#ifndef FS_SIM_ROBOT_LASER_H
#define FS_SIM_ROBOT_LASER_H

#include "base/object.h"
#include "sim/robot/obstacles.h"

typedef struct fs_laser {
    size_t beam_count;
    float *ahead, *left; /* [beams]: unit vectors. */
    float *ranges;       /* [beams]: infinity for no return. */
} fs_laser;

/* Both need `beam_count`. */
void fs_laser_lay_out(fs_laser *laser, fs_arena *arena);
void fs_laser_aim(fs_laser *laser);

void fs_laser_scan(fs_laser *laser, fs_obstacles obstacles, fs_xy place, fs_xy facing);

#endif
