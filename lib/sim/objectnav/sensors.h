/* What the agent observes in a room: detections and ranges, or an image; then its own state. */
#ifndef FS_SIM_OBJECTNAV_SENSORS_H
#define FS_SIM_OBJECTNAV_SENSORS_H

#include "sim/objectnav/objectnav.h"
#include "sim/render/render.h"

/* Set the parts of `shape` that depend on the sensor. */
void fs_objectnav_describe_sensor(const foresim_objectnav_config *config, foresim_env_shape *shape);

/* The task's `observe`: see fs_task. */
void fs_objectnav_observe(const foresim_env *env, size_t slot, float *observation, uint8_t *mask);

/* Draw what the slot's agent sees. */
void fs_objectnav_render(const fs_objectnav_slot *slot, const fs_picture *picture);

/* Whether this is the layout of a built-in depth sensor. */
bool fs_layout_has_distances(const char *layout);

#endif
