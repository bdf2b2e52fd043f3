/*
 * One trip, by A* from its goal to its start. It gives the same route as a flow field would.
 *
 * A round goes through these phases, and can stop between any two steps:
 *
 *     STARTING       Clear the labels.
 *     SEEDING_EXITS  Only for a start in the inflation zone: in a square around it, label the
 *                    zone's cells that lead straight out.
 *     ESCAPING       Search from those to the start. An escape that is longer than the square's
 *                    reach may not be the shortest, so then go back with twice the reach.
 *     PROBING        Before the square first grows, flood from the start to see that it has a way
 *                    out at all. If not, the square would grow to cover the map.
 *     SEARCHING      Search from the goal to the open cell where the route begins. A goal outside
 *                    that cell's component gives way to the nearest cell inside it.
 *     FLOODING       Only if the components could not tell that the goal is out of reach: find the
 *                    nearest cell that can be reached, and begin again with that as the goal.
 *
 * Labels are cleared lazily, so the work depends on this trip alone and not on the map's size.
 */
#ifndef FS_SEARCH_TRIP_H
#define FS_SEARCH_TRIP_H

#include "search/answer.h"
#include "search/flood.h"
#include "terrain/terrain.h"

typedef enum fs_trip_phase {
    FS_TRIP_STARTING,
    FS_TRIP_SEEDING_EXITS,
    FS_TRIP_ESCAPING,
    FS_TRIP_PROBING,
    FS_TRIP_SEARCHING,
    FS_TRIP_FLOODING,
    FS_TRIP_DONE
} fs_trip_phase;

typedef struct fs_trip {
    const fs_terrain *terrain;
    fs_dijkstra *search;
    fs_trip_phase phase;

    fs_cell goal;    /* The request's, or the nearest cell that can be reached. */
    int32_t reach;   /* Of the square around the start. */
    fs_box unseeded; /* The rows of that square that are left. */
    fs_flood flood;
    bool has_flooded;
    fs_answer answer; /* Whole once the round has ended. */
} fs_trip;

void fs_trip_begin(fs_trip *trip, const fs_terrain *terrain, fs_dijkstra *search,
                   const fs_request *request);

/* Go through the phases before the search. Returns whether there is anything to search for. */
bool fs_trip_find_ends(fs_trip *trip);

/*
 * Turn the round under way to a request that differs only in its start, keeping the work so far.
 * Returns false, and does nothing, if it cannot.
 */
bool fs_trip_follow_start(fs_trip *trip, const fs_request *request);

/* Work until `*budget` is spent. Returns whether the round has ended. */
bool fs_trip_run(fs_trip *trip, int64_t *budget);

#endif
