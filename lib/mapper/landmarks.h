/*
 * The objects that an agent has located, each tracked by an information filter.
 *
 * A detection has a bearing but no distance. The first estimate compares the box's size with the
 * usual size of its class. Sightings from other places then refine the estimate, even on a straight
 * approach, because an object below the camera sinks in the view. Lengths are in cells.
 */
#ifndef FS_MAPPER_LANDMARKS_H
#define FS_MAPPER_LANDMARKS_H

#include "mapper/occupancy_grid.h"

enum {
    FS_MOST_LANDMARKS = 128
};

/* The evidence that one sighting by a perfect detector gives. A landmark with less is tentative. */
#define FS_CONFIRMED 1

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
    float x, y, rise;        /* x and y are in the grid's frame; rise is above the camera. */
    float information[3][3]; /* The inverse of that position's covariance. */
    float radius;
    float range_error;  /* The standard deviation of its distance, as a share of the distance. */
    float seen_from[2]; /* The nearest place from which it has been seen. */
    float stretch;      /* Its estimated distance, over the distance that its size suggests. */
    float last_box[2];  /* The slope and width of its latest sighting. */
    float evidence;     /* The sum of its sightings' confidences, less what misses took. */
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
    double pitch;          /* The camera's, in radians downward. */
    double half_view;      /* The tangent of half the field of view. */
    const real *log_sizes; /* [classes]: log(the class's learned size / the first guess). */
    double cell_size;      /* In metres. */
} fs_detections;

/* Match each detection to a landmark or start a new one, and fade those that were missed. */
void fs_landmarks_update(fs_landmarks *landmarks, const fs_occupancy_state *pose,
                         const fs_detections *detections);

/* How far inside the view a landmark lies: 1 at its centre, 0 at its edge, and less outside. */
double fs_landmark_margin(const fs_landmark *landmark, const fs_occupancy_state *pose,
                          const fs_detections *detections);

/* Whether landmarks from a snapshot are safe to use. */
bool fs_landmarks_are_sound(const fs_landmarks *landmarks, size_t classes);

/*
 * Walking `metres` straight ahead makes boxes grow by an amount that tells their true size. Add
 * `scale` times the gradient of the absolute error in each such class's log size.
 */
void fs_add_size_gradient(const fs_detections *before, const fs_detections *after, double metres,
                          real scale, real *d_log_sizes);

#endif
