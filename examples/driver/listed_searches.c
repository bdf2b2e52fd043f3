#include "listed_searches.h"

#include "output.h"

#include <math.h>

#define FULL_CIRCLE 6.283185307179586
#define RING_SPACING 0.005 /* Metres. */

enum {
    RINGS = 36, /* They reach as far as the body's radius, so no start moves through a wall. */
    POINTS_PER_RING = 72
};

/* If the body does not fit at the errand's start, move that to the nearest point where it does. */
static foresim_status start_nearby(foresim_robot *robot, foresim_errand *errand)
{
    const foresim_errand given = *errand;
    foresim_status status = foresim_robot_start(robot, errand);
    for (int ring = 1; ring <= RINGS; ring++) {
        for (int i = 0; i < POINTS_PER_RING && status == FORESIM_ERROR_ARGUMENT; i++) {
            const double angle = FULL_CIRCLE * i / POINTS_PER_RING;
            errand->x = given.x + ring * RING_SPACING * cos(angle);
            errand->z = given.z + ring * RING_SPACING * sin(angle);
            status = foresim_robot_start(robot, errand);
        }
    }
    return status;
}

static listed_search try_row(const options *o, const foresim_episode_list *list, size_t row,
                             foresim_robot *robot)
{
    const foresim_errand *given = foresim_episode_list_get_errand(list, row);
    listed_search search = {.errand = *given, .given_x = given->x, .given_z = given->z};
    search.errand.seed = foresim_seed(o->seed, row);
    search.solvable = check_row(o, list, row, start_nearby(robot, &search.errand));
    return search;
}

listed_search *read_listed_searches(const options *o, const rooms *houses, foresim_robot *robot,
                                    const foresim_mapper *mapper, size_t *count)
{
    foresim_episode_list *list;
    must(
        foresim_episode_list_read_errands(o->episodes, houses->list, houses->count, mapper, &list));
    const size_t rows = foresim_episode_list_count(list);
    *count = o->searches && o->searches < rows ? (size_t)o->searches : rows;
    listed_search *searches = allocate(*count, sizeof *searches);
    size_t moved = 0;
    for (size_t row = 0; row < *count; row++) {
        searches[row] = try_row(o, list, row, robot);
        moved += was_moved(&searches[row]);
    }
    if (moved > 0)
        note("%s: moved %zu of the %zu starts to the nearest point where the robot fits",
             o->episodes, moved, *count);
    foresim_episode_list_destroy(list);
    return searches;
}

bool was_moved(const listed_search *search)
{
    return search->errand.x != search->given_x || search->errand.z != search->given_z;
}
