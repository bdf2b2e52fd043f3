/*
 * The search from one stop of a trip to the next.
 *
 * A forward tree grows alone while it gains ground, and tries manoeuvres straight to the stop. When
 * it stalls, its greedy queue joins in, and so does a tree from the far end, for which a tight
 * berth is easy to leave. The two trees are joined by a manoeuvre where they share a bin.
 *
 * The heuristic can lead into a gap that is wide enough, but where the body cannot turn. After a
 * long stall that place is barred as a trap, and the search begins again. If that leaves no way, it
 * begins once more with no traps, and then stays to the end. A tree that is shut in after only a
 * few states begins again too, with finer motions.
 *
 * At a via point the leg ends by fanning out, to arrive at as many headings as it can.
 */
#ifndef FS_POSES_LEG_H
#define FS_POSES_LEG_H

#include "poses/arrivals.h"
#include "poses/hybrid_astar.h"

/* Where a leg sets out from: the last leg's arrivals. A leg can begin from it again. */
typedef struct fs_outset {
    uint32_t first_state; /* The earlier legs have all before it. */
    uint32_t roots[FS_ARRIVAL_SLOTS];
    fs_se2 origin; /* The cheapest of those. */
} fs_outset;

typedef enum fs_leg_phase {
    FS_FINDING_ENDS,
    FS_CLEARING_TREES,
    FS_PLANTING_ROOTS,
    FS_GROWING_TREES,
    FS_FANNING_OUT
} fs_leg_phase;

/* What begins again when a trap is barred. */
typedef struct fs_leg_attempt {
    size_t roots_tried, ends_planted;
    bool has_roots;
    bool has_come_back; /* Whether the backward tree has been near the origin. */
    uint64_t steps, steps_since_arrival;
    size_t ends_fanned;

    /* The least cost to go that the careful queue has reached, and the steps since. */
    double nearest;
    uint64_t stalled_steps;

    /* The same for either forward queue, in whole strides, and where that was. */
    double frontier;
    uint64_t trapped_steps;
    fs_point frontier_at;
} fs_leg_attempt;

typedef struct fs_leg {
    fs_vehicle *vehicle;
    fs_coarse_map map;
    fs_pose_states states; /* Of every leg so far. */
    fs_pose_tree forward, backward;
    fs_arrivals arrivals;

    fs_leg_phase phase;
    uint32_t number, legs_after;
    fs_outset outset;
    size_t headings_tried, end_count;
    fs_se2 ends[1 + FS_END_HEADINGS]; /* The poses at the stop in which the body fits. */

    fs_traps traps;
    bool may_bar_traps;
    fs_leg_attempt attempt;
    uint32_t cause; /* Why it ended with no arrival. */
} fs_leg;

void fs_leg_lay_out(fs_leg *leg, fs_arena *arena, fs_vehicle *vehicle, uint32_t states);

static inline size_t fs_headings_at(const fs_target *stop)
{
    return stop->has_heading ? 1 : 1 + FS_END_HEADINGS;
}

/* Its own heading comes first. The others count from the map's axes, which aisles often follow. */
static inline fs_se2 fs_pose_at_stop(const fs_target *stop, size_t heading)
{
    return heading == 0
               ? stop->pose
               : fs_se2_at(stop->pose.at, FS_FULL_TURN * (double)heading / FS_END_HEADINGS);
}

/* There must be no states. */
void fs_leg_arrive_at_start(fs_leg *leg, const fs_target *start);

/* For the leg after one that has arrived. */
fs_outset fs_leg_outset_after(const fs_leg *leg);

/* A via point's heading is the one that is likeliest to suit. */
void fs_leg_begin(fs_leg *leg, uint32_t number, uint32_t legs_after, const fs_outset *outset,
                  const fs_target *stop, fs_dead_ends dead_ends);

/* Returns whether the leg has ended. It has failed if it then has no best arrival. */
bool fs_leg_step(fs_leg *leg);

/* Whether a leg that has failed might not, if it set out at other headings. */
bool fs_leg_blames_outset(const fs_leg *leg);

#endif
