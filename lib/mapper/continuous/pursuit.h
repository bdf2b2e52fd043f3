/* Pursuing a search, one step at a time: when to decide again, and what to do about the goal. */
#ifndef FS_MAPPER_CONTINUOUS_PURSUIT_H
#define FS_MAPPER_CONTINUOUS_PURSUIT_H

#include "mapper/continuous/camera.h"

/* On the grid. */
typedef struct fs_next_move {
    uint32_t state; /* A FORESIM_MAPPER_ constant. */
    fs_point waypoint;
    double yaw;
} fs_next_move;

/* The step's senses must be on the map already. */
fs_next_move fs_pursue(foresim_mapper *mapper, bool has_image, fs_target_sighting sighting);

#endif
