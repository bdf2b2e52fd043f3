/* What one image adds to a mapper's memory: the cells that it shows, and its detections. */
#ifndef FS_MAPPER_CONTINUOUS_CAMERA_H
#define FS_MAPPER_CONTINUOUS_CAMERA_H

#include "mapper/continuous/mapper.h"

/* A row of foresim_senses' detections. */
enum {
    FS_DETECTED_CONFIDENCE,
    FS_DETECTED_BEARING,
    FS_DETECTED_DISTANCE,
    FS_DETECTED_SIZE
};

/* The nearest target in an image. */
typedef struct fs_target_sighting {
    const fs_landmark *landmark; /* NULL if the image shows none. */
    double measured;             /* Its distance by this image alone; infinite if it gave none. */
} fs_target_sighting;

/* The scan must be on the grid already. */
fs_target_sighting fs_camera_observe(foresim_mapper *mapper, const foresim_senses *senses);

#endif
