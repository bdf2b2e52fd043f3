/* The demo's buildings, and a driver in them whose habit the planner is never told. */
#ifndef DRIVER_BUILDING_H
#define DRIVER_BUILDING_H

#include "site.h"

/* Corridors of several widths between blocks and rooms, as a ROS map. */
void write_building(uint64_t seed, const char *path);

/* A plan whose costs keep away from walls and, if asked, to the right. */
foresim_plan *habit_plan(const site *s, foresim_planner *shortest, bool keeps_right);

/* Log one drive between random places, with noise, as a CSV file. */
void write_drive(const site *s, foresim_plan *habit, uint64_t seed, const char *path);

#endif
