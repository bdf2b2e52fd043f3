/* foresim plan for the one trip of --from, --via and --to. */
#ifndef DRIVER_PLAN_ONE_H
#define DRIVER_PLAN_ONE_H

#include "planning.h"

/* Print the route, and draw it for --png. Returns its status. */
foresim_status plan_one(const planning *p);

#endif
