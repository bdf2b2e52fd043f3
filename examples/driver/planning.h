/* What the parts of foresim plan share. */
#ifndef DRIVER_PLANNING_H
#define DRIVER_PLANNING_H

#include "site.h"

typedef struct planning {
    const options *o;
    site site;
    foresim_planner *planner;
    bool is_vin;
    foresim_plan *plan;
    foresim_terrain *terrain; /* NULL unless routes are to be poses. */
} planning;

#endif
