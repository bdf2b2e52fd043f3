/*
 * The objects that an agent has located, each tracked by an information filter.
 *
 * A sighting may have a measured distance, or only a guess at one. Sightings from other places
 * refine a guess, even on a straight approach if they have a slope, because an object below the
 * camera sinks in the view. Lengths are in cells.
 */
#ifndef FS_MAPPER_LANDMARKS_H
#define FS_MAPPER_LANDMARKS_H

#include "mapper/occupancy_grid.h"

/* The evidence that one sighting by a perfect detector gives. A landmark with less is tentative. */
#define FS_CONFIRMED 1

/* Where a camera was, and where it pointed. */
typedef struct fs_vantage {
    float x, y, heading, pitch;
} fs_vantage;

static inline fs_vantage fs_vantage_of(const fs_occupancy_state *pose, double pitch)
{
    return (fs_vantage){(float)pose->x, (float)pose->y, (float)pose->heading, (float)pitch};
}

typedef struct fs_landmark {
    float x, y, rise;        /* x and y are in the grid's frame; rise is above the camera. */
    float information[3][3]; /* The inverse of that position's covariance. */
    float radius;
    float range_error;  /* The standard deviation of its distance, as a share of the distance. */
    float seen_from[2]; /* The nearest place from which it has been seen. */
    float farthest;     /* The longest distance at which it has been seen. */
    float stretch;      /* Its estimated distance, over the distance of its latest sighting. */
    fs_vantage latest;  /* Of its latest sighting. */
    float evidence;     /* The sum of its sightings' confidences, less what misses took. */
    float tried;        /* How near the agent came without success; 0 if it has not tried. */
    uint32_t class_index;
    uint32_t first_step, latest_step;
} fs_landmark;

typedef struct fs_landmarks {
    fs_landmark *list; /* [capacity] */
    uint32_t *count;
    size_t capacity;
} fs_landmarks;

static inline fs_landmark *fs_landmarks_end(const fs_landmarks *landmarks)
{
    return landmarks->list + *landmarks->count;
}

/* A detection, on the floor's plane. */
typedef struct fs_sighting {
    uint32_t class_index;
    float confidence;
    double sine, cosine; /* Of its heading. */
    double distance;
    double slope;         /* Upward. */
    double width, height; /* Half of each, in radians; 0 if the detector gives no box. */
    double pitch;         /* The camera's. */
    bool is_cut;          /* The edge of the view cuts its box. */
    bool is_measured;     /* The distance is a sensor's, with an error that is new each time. */
} fs_sighting;

/* Add a sighting to the landmark that it matches, or to a new one. Returns that landmark. */
fs_landmark *fs_landmarks_add(const fs_landmarks *landmarks, const fs_occupancy_grid *grid,
                              const fs_sighting *sighting);

/* How new a view is, from 0 at `earlier` to 1. From one view, a detector repeats its errors. */
double fs_view_novelty(const fs_occupancy_grid *grid, double pitch, fs_vantage earlier);

/* Whether the detector should have seen a landmark in this step. */
typedef bool (*fs_expectation)(const fs_landmark *landmark, const void *camera);

/* After a step's sightings, weaken the landmarks that were expected and missed. */
void fs_landmarks_fade(const fs_landmarks *landmarks, uint32_t step, fs_expectation is_expected,
                       const void *camera);

/* Follow a scroll of the grid, and forget what has left it. */
void fs_landmarks_shift(const fs_landmarks *landmarks, const fs_occupancy_grid *grid,
                        fs_point shift);

/* Whether landmarks from a snapshot are safe to use. */
bool fs_landmarks_are_sound(const fs_landmarks *landmarks, size_t classes);

#endif
