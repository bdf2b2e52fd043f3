/* A robot's classes: every type of object in its rooms, in alphabetical order. */
#ifndef FS_SIM_ROBOT_CATALOGUE_H
#define FS_SIM_ROBOT_CATALOGUE_H

#include "sim/rooms/room.h"

/* A handle, which fs_object_release frees. */
typedef struct fs_catalogue {
    fs_object object;
    size_t count, capacity;
    const char **names;   /* As first spelled. They belong to the rooms. */
    double *usual_ranges; /* The mean range at which a class's objects are detected. */
    size_t *instances;
} fs_catalogue;

/* NULL if memory runs out. */
fs_catalogue *fs_catalogue_create(foresim_context *context, foresim_room *const *rooms,
                                  size_t room_count);

/* The index of a name; or where it would go. */
size_t fs_catalogue_find(const fs_catalogue *catalogue, const char *name);

/* From how far away an object with this box is detected, in metres. */
double fs_detection_range(const double box[6]);

#endif
