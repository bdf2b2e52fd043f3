/* The picture of a route over poses. */
#ifndef DRIVER_PICTURE_POSES_H
#define DRIVER_PICTURE_POSES_H

#include "pose_finder.h"

/* The body along the command line's route; or at its ends, with the reason why there is none. */
void draw_poses(const site *s, outline body, const pose_route *r, const char *path);

#endif
