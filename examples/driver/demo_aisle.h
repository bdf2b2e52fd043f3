#ifndef DRIVER_DEMO_AISLE_H
#define DRIVER_DEMO_AISLE_H

#include "building.h"
#include "output.h"

/* Count and draw the routes that go the wrong way through a one-way aisle. Returns the counts. */
json_t *show_aisle(const site *s, area aisle, foresim_planner *shortest, foresim_planner *learned,
                   const char *picture);

#endif
