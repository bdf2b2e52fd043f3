/* The end of a search: going to a target that has been seen, and deciding that it is found. */
#ifndef FS_MAPPER_CONTINUOUS_APPROACH_H
#define FS_MAPPER_CONTINUOUS_APPROACH_H

#include "mapper/continuous/camera.h"

/* Make the best target the goal. False if none is worth going to. The costs must be up to date. */
bool fs_approach_choose(foresim_mapper *mapper);

/* Whether an image of the target calls for a new decision, or the goal's landmark has faded. */
bool fs_approach_is_stale(const foresim_mapper *mapper, fs_target_sighting sighting);

bool fs_approach_succeeds(const foresim_mapper *mapper, fs_target_sighting sighting);

/* At the end of the route: the yaw of the next look at the target. False if it has had them all. */
bool fs_approach_look(foresim_mapper *mapper, bool has_image, double *yaw);

/* How strongly a point is drawn by targets that the robot has found no way to yet: 0 to 1. */
double fs_approach_pull(const foresim_mapper *mapper, fs_point point);

#endif
