/*
 * The search from one stop of a trip to the next.
 *
 * A forward tree grows alone while it gains ground, and tries manoeuvres straight to the stop. When
 * it stalls, its greedy queue joins in, and so does a tree from the far end, for which a tight
 * berth is easy to leave. The two trees are joined by a manoeuvre where they share a bin.
 *
 * The heuristic can lead into a gap that is wide enough, but where the body cannot turn. After a
 * long stall that place is barred as a trap, and the search begins again. If that leaves no way, it
 * begins once more with no traps, and then stays to the end.
 *
 * A via point is reached at as many headings as can be found, and the next leg begins from all.
 */
#ifndef FS_POSES_LEG_H
#define FS_POSES_LEG_H

#include "poses/hybrid_astar.h"
#include "poses/manoeuvres.h"

enum {
    FS_SECTORS = 16,       /* Of the headings at a via point. */
    FS_END_HEADINGS = 128, /* That are tried at a stop where any will do. */
    FS_MOST_DRAFT = 1024   /* Pieces in a manoeuvre. */
};

/* States at a stop: the cheapest that is known in each sector, or FS_NO_STATE. */
typedef struct fs_arrivals {
    uint32_t states[FS_SECTORS];
} fs_arrivals;

/* What begins again when a trap is barred. */
typedef struct fs_leg_attempt {
    bool has_begun, has_roots, has_backward_roots;
    uint64_t steps, steps_since_arrival;
    int64_t shot_debt; /* No manoeuvre is tried until enough states have paid for the last. */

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
    fs_stretch *draft;

    fs_target target;
    bool is_last;
    size_t end_count;
    fs_se2 ends[FS_END_HEADINGS]; /* The poses at the target in which the body fits. */
    fs_arrivals roots, arrivals;
    uint32_t best; /* The cheapest arrival. */

    uint32_t cause; /* Why it ended with no arrival. */
    uint32_t number;
    uint32_t first_state;
    fs_se2 origin; /* The cheapest root. */
    fs_traps traps;
    bool may_bar_traps;
    fs_leg_attempt attempt;
} fs_leg;

void fs_leg_lay_out(fs_leg *leg, fs_arena *arena, fs_vehicle *vehicle, uint32_t states);

/* Write up to `most` poses at a stop in which the body fits, and return how many. */
size_t fs_poses_at_stop(fs_vehicle *vehicle, const fs_target *stop, fs_se2 *poses, size_t most);

/* There must be no states. */
void fs_leg_arrive_at_start(fs_leg *leg, const fs_se2 *start);

/* Go on from the last leg's arrivals. */
void fs_leg_begin(fs_leg *leg, uint32_t number, const fs_target *target, bool is_last);

/* Returns whether the leg has ended. It has failed if `best` is then FS_NO_STATE. */
bool fs_leg_step(fs_leg *leg);

#endif
