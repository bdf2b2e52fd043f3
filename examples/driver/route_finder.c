#include "route_finder.h"

#include "output.h"

#include <stdlib.h>

enum {
    FIRST_CAPACITY = 1 << 14 /* In doubles; few enough to stay in the cache until printed. */
};

static void reserve(route_finder *f, size_t capacity)
{
    free(f->points);
    f->points = allocate(capacity, sizeof *f->points);
    f->capacity = capacity;
}

route_finder route_finder_open(foresim_plan *plan, uint32_t shape, const double *trips,
                               size_t count)
{
    route_finder f = {.plan = plan, .shape = shape, .trips = trips, .left = count};
    reserve(&f, FIRST_CAPACITY);
    return f;
}

void route_finder_close(route_finder *f)
{
    free(f->points);
}

static void find_batch(route_finder *f)
{
    const size_t count = f->left < ROUTES_A_BATCH ? f->left : ROUTES_A_BATCH;
    for (;;) {
        must(foresim_plan_routes(f->plan, f->trips, 4 * count, f->shape, f->points, f->capacity,
                                 f->outcomes, 2 * count, f->measures, 2 * count, &f->served));
        if (f->served > 0)
            break;
        reserve(f, 4 * (size_t)f->outcomes[1]); /* Twice what the first route needs. */
    }
    f->trips += 4 * f->served;
    f->left -= f->served;
    f->taken = f->points_taken = 0;
}

found_route route_finder_next(route_finder *f)
{
    if (f->taken == f->served)
        find_batch(f);
    const int32_t *outcome = f->outcomes + 2 * f->taken;
    const double *measures = f->measures + 2 * f->taken;
    const route r = {.is_smooth = f->shape == FORESIM_ROUTE_SMOOTH,
                     .status = outcome[0],
                     .points = f->points + 2 * f->points_taken,
                     .count = (size_t)outcome[1]};
    f->taken++;
    f->points_taken += r.count;
    return (found_route){r, measures[0], measures[1]};
}
