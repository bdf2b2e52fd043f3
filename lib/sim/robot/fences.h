/*
 * What stands in a robot's way in a room: its walls, the objects on its floor, and fences.
 *
 * A scanned room gives its shape by its walkable cells, with few walls or none. A fence joins the
 * centres of the cells just beyond the floor, wherever no wall or object accounts for its edge.
 */
#ifndef FS_SIM_ROBOT_FENCES_H
#define FS_SIM_ROBOT_FENCES_H

#include "sim/robot/obstacles.h"
#include "sim/rooms/room.h"

/* A handle, which fs_object_release frees. */
typedef struct fs_survey fs_survey;

/* NULL if memory runs out. The room must outlive it. */
fs_survey *fs_survey_create(foresim_context *context, const foresim_room *room);

/* Write all the obstacles, unless `obstacles` is NULL, and count them. */
size_t fs_survey_list(const fs_survey *survey, fs_obstacle *obstacles);

#endif
