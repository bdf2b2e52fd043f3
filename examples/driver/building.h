/* The demo's buildings, and a driver in them whose habit the planner is never told. */
#ifndef DRIVER_BUILDING_H
#define DRIVER_BUILDING_H

#include "site.h"

/* Cells, without the right column or the bottom row. A map's rows are counted upward in y. */
typedef struct area {
    int left, top, right, bottom;
} area;

/* Corridors of several widths between blocks and rooms, as a ROS map. Returns an inner aisle. */
area write_building(uint64_t seed, const char *path);

/*
 * A plan whose costs keep away from walls and, if asked, to the right. It goes through `one_way`,
 * which may be NULL, only toward greater y.
 */
foresim_plan *habit_plan(const site *s, foresim_planner *shortest, bool keeps_right,
                         const area *one_way);

/* Ends, [from, to][2], in the corridors at an aisle's two mouths. `is_against` heads to lower y. */
void draw_trip_past(const foresim_plan *plan, area aisle, bool is_against, uint64_t seed,
                    double ends[4]);

/* Log one drive, with noise, as a CSV file: past `aisle`, or with NULL between random places. */
void write_drive(const site *s, foresim_plan *habit, const area *aisle, uint64_t seed,
                 const char *path);

#endif
