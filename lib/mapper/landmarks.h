/*
 * The objects on an agent's grid. A detection has a bearing but no distance, so that comes from
 * its size against its class's usual one, and sightings from other places then narrow it down. They
 * do so even on a straight approach, as an object below the camera sinks in the view.
 */
#ifndef FS_MAPPER_LANDMARKS_H
#define FS_MAPPER_LANDMARKS_H

#include "mapper/occupancy_grid.h"

enum {
    FS_MOST_LANDMARKS = 128
};

/* A class's row in the table of detections. The box's half-sizes are shares of half the view. */
enum {
    FS_CONFIDENCE,
    FS_BOX_X,
    FS_BOX_Y,
    FS_BOX_WIDTH,
    FS_BOX_HEIGHT,
    FS_BOX_SIZE
};

typedef struct fs_landmark {
    float x, y, rise;        /* In the grid's frame, and above the camera. */
    float information[3][3]; /* The inverse of that position's covariance. */
    float radius;
    float doubt;        /* The deviation of its distance, as a share of that. */
    float seen_from[2]; /* The nearest place so far. */
    float stretch;      /* Its distance over that which its size suggests. */
    float last_box[2];
    float evidence;
    uint32_t class_index;
} fs_landmark;

typedef struct fs_landmarks {
    uint32_t count;
    fs_landmark list[FS_MOST_LANDMARKS];
} fs_landmarks;

/* One step's detections. */
typedef struct fs_detections {
    const real *table; /* [classes][FS_BOX_SIZE] */
    size_t classes;
    double pitch;          /* Downward. */
    double half_view;      /* Its tangent. */
    const real *log_sizes; /* [classes]: half of an object's diagonal, against a first guess. */
    double cell_size;      /* In metres. */
} fs_detections;

void fs_landmarks_update(fs_landmarks *landmarks, const fs_occupancy_state *pose,
                         const fs_detections *detections);

/* How far inside the view a landmark lies: 1 at its centre, 0 at its edge, and less outside. */
double fs_landmark_margin(const fs_landmark *landmark, const fs_occupancy_state *pose,
                          const fs_detections *detections);

bool fs_landmarks_are_sound(const fs_landmarks *landmarks, size_t classes);

/*
 * Walking `metres` straight ahead makes boxes grow by an amount that tells their true size. Add
 * `scale` times the gradient of the absolute error in each such class's log size.
 */
void fs_add_size_gradient(const fs_detections *before, const fs_detections *after, double metres,
                          real scale, real *d_log_sizes);

#endif
