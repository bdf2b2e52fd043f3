/* Beginning episodes in rooms: drawn at random for training, or given exactly for evaluation. */
#ifndef FS_SIM_OBJECTNAV_EPISODES_H
#define FS_SIM_OBJECTNAV_EPISODES_H

#include "sim/objectnav/objectnav.h"

uint32_t fs_objectnav_step_limit(const fs_objectnav *self, const foresim_room *room);

/* List the rooms in which an episode can be drawn. */
void fs_objectnav_find_training_rooms(fs_objectnav *self);

/* The task's `check_can_draw`, `draw` and `start`: see fs_task. */
foresim_status fs_objectnav_check_can_draw(const foresim_env *env);
void fs_objectnav_draw(foresim_env *env, size_t worker, size_t slot, const fs_origin *origin);
foresim_status fs_objectnav_start(foresim_env *env, size_t slot, const fs_origin *origin);

#endif
