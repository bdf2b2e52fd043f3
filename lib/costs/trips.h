/*
 * Cutting a log of noisy poses into trips: smooth lines, each from where the mover set out to where
 * it stopped or turned back. Points count cells of the model grid, and lie about one apart, so the
 * rate of logging does not matter.
 */
#ifndef FS_COSTS_TRIPS_H
#define FS_COSTS_TRIPS_H

#include "geometry/frame.h"

enum {
    FS_MOST_TRIP_POINTS = 4096 /* A longer trip goes on as another. */
};

typedef struct fs_trip_reader {
    fs_frame frame;
    fs_box bounds;
    const double *poses; /* [count][2], as positions. */
    const double *times; /* [count], in seconds; or NULL. */
    size_t count, next;
} fs_trip_reader;

typedef struct fs_logged_trip {
    size_t count;
    fs_point points[FS_MOST_TRIP_POINTS];
    size_t poses[FS_MOST_TRIP_POINTS]; /* The last pose that each point was made from. */
} fs_logged_trip;

/* Read the next trip, which has two points or more. Returns false if the log has none left. */
bool fs_trip_reader_next(fs_trip_reader *reader, fs_logged_trip *trip);

#endif
