/* Angles, in radians. */
#ifndef FS_GEOMETRY_ANGLE_H
#define FS_GEOMETRY_ANGLE_H

#include <math.h>

#define FS_EIGHTH_TURN 0.7853981633974483
#define FS_QUARTER_TURN (2 * FS_EIGHTH_TURN)
#define FS_HALF_TURN (4 * FS_EIGHTH_TURN)
#define FS_FULL_TURN (8 * FS_EIGHTH_TURN)

/* The same direction, within half a turn of 0. */
static inline double fs_wrapped(double angle)
{
    return remainder(angle, FS_FULL_TURN);
}

#endif
