/*
 * A small site in metres, 12 by 10, which can be drawn on any grid. Shelves from x = 3 to 9 leave
 * three aisles. Drivers go east by the first and west by the second, and never use the third.
 */
#ifndef TESTS_DEPOT_H
#define TESTS_DEPOT_H

#include "plans.h"

/* The y of each aisle's middle. */
#define EAST_AISLE 1.2
#define WEST_AISLE 4.0
#define UNUSED_AISLE 6.6

typedef enum depot_layout {
    DEPOT_AS_LOGGED,
    DEPOT_WITH_A_MOVED_SHELF,
    ANOTHER_BUILDING
} depot_layout;

/* For a grid from (0, 0) that just holds the depot. */
foresim_plan_config depot_config(double resolution);

/* [height][width], for a grid in any frame. */
uint8_t *depot_cells(const foresim_plan_config *config, depot_layout layout);

/* The caller keeps the planner. */
foresim_plan *depot_plan(foresim_planner *planner, foresim_plan_config config, depot_layout layout);

enum {
    MOST_LOGGED_POSES = 8192,
    MOST_LOGGED_RUNS = 32
};

typedef struct drive_log {
    size_t count, runs;
    double poses[MOST_LOGGED_POSES][2];
    double times[MOST_LOGGED_POSES];
    size_t run_sizes[MOST_LOGGED_RUNS];
    double period; /* Seconds between poses. The mover's speed is 1 m/s. */
    double jitter; /* The most noise in x and in y. */
} drive_log;

/* It lasts to the end of the test. */
drive_log *new_log(double period, double jitter);
void begin_run(drive_log *log, double x, double y);
void log_pose(drive_log *log, double x, double y);
void drive_to(drive_log *log, double x, double y);

/* Runs that cross the depot east and west in turn, by its rules. */
drive_log *depot_log(size_t runs);

foresim_status create_demos(const foresim_plan *plan, const drive_log *log, foresim_demos **demos);

/* On the depot as it was logged, in cells of 0.1 m. */
foresim_demos *depot_demos(foresim_context *owner, const drive_log *log);

#endif
