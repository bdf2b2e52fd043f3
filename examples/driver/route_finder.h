/* The routes of a list of trips, one after another. They are found in batches. */
#ifndef DRIVER_ROUTE_FINDER_H
#define DRIVER_ROUTE_FINDER_H

#include "site.h"

enum {
    ROUTES_A_BATCH = 64
};

typedef struct route_finder {
    foresim_plan *plan;
    uint32_t shape;
    const double *trips; /* Those after this batch: [left][from, to][2]. */
    size_t left;

    /* The batch, as foresim_plan_routes wrote it, and how much of it has been handed out. */
    double *points;
    size_t capacity;
    int32_t outcomes[2 * ROUTES_A_BATCH];
    double measures[2 * ROUTES_A_BATCH];
    size_t served, taken, points_taken;
} route_finder;

typedef struct found_route {
    route route; /* Its points are the finder's, and last until the next route is asked for. */
    double length, cost;
} found_route;

/* `trips` must outlive the finder. */
route_finder route_finder_open(foresim_plan *plan, uint32_t shape, const double *trips,
                               size_t count);
void route_finder_close(route_finder *f);

/* There must be a trip left. */
found_route route_finder_next(route_finder *f);

#endif
