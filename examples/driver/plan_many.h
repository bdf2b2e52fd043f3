/* foresim plan for many trips: one line of output for each row of a file. */
#ifndef DRIVER_PLAN_MANY_H
#define DRIVER_PLAN_MANY_H

#include "planning.h"

/* For --scen, and for --trips. */
void plan_scenario(const planning *p);
void plan_trips(const planning *p);

#endif
