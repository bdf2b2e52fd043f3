/*
 * Sightings from a table of boxes, one for each class. Where no distance comes with a box, the
 * guess at one compares the box's size with the learned size of its class.
 */
#ifndef FS_MAPPER_DISCRETE_BOXES_H
#define FS_MAPPER_DISCRETE_BOXES_H

#include "mapper/landmarks.h"

/* A class's row in the table of detections. The box's half-sizes are shares of half the view. */
enum {
    FS_CONFIDENCE,
    FS_BOX_X,
    FS_BOX_Y,
    FS_BOX_WIDTH,
    FS_BOX_HEIGHT,
    FS_BOX_SIZE
};

/* One step's detections. */
typedef struct fs_detections {
    const real *table;     /* [classes][FS_BOX_SIZE] */
    const real *distances; /* [classes]: metres to the near side, or 0 if unknown. May be NULL. */
    size_t classes;
    double pitch;          /* The camera's, in radians downward. */
    double half_view;      /* The tangent of half the field of view. */
    const real *log_sizes; /* [classes]: log(the class's learned size / the first guess). */
    double cell_size;      /* In metres. */
} fs_detections;

/* Add each detection to the landmarks, and fade those that were missed. */
void fs_boxes_observe(const fs_landmarks *landmarks, const fs_occupancy_grid *grid,
                      const fs_detections *detections);

/* How far inside the view a landmark lies: 1 at its centre, 0 at its edge, and less outside. */
double fs_landmark_margin(const fs_landmark *landmark, const fs_occupancy_state *pose,
                          const fs_detections *detections);

/*
 * Walking `metres` straight ahead makes boxes grow by an amount that tells their true size. Add
 * `scale` times the gradient of the absolute error in each such class's log size.
 */
void fs_add_size_gradient(const fs_detections *before, const fs_detections *after, double metres,
                          real scale, real *d_log_sizes);

#endif
