/*
 * The ways that a leg has found to its stop. Each ends with a manoeuvre: straight to the stop, or
 * to the tree that grows back from it.
 *
 * A via point is reached at as many headings as can be found, and the next leg begins from all.
 */
#ifndef FS_POSES_ARRIVALS_H
#define FS_POSES_ARRIVALS_H

#include "poses/manoeuvres.h"
#include "poses/states.h"

enum {
    FS_SECTORS = 16,
    FS_ARRIVAL_SLOTS =
        FS_SECTORS + 1,   /* The last is for exactly a via point's likeliest heading. */
    FS_MOST_DRAFT = 1024, /* Pieces in a manoeuvre. */
    FS_END_HEADINGS = 128 /* That are tried at a stop where any will do. */
};

/* The headings at a via point from which the trip cannot go on: a bit for each end heading. */
typedef struct fs_dead_ends {
    uint64_t bits[FS_END_HEADINGS / 64];
} fs_dead_ends;

/* Both go by the nearest of the end headings. `spread` more on each side of it are added too. */
void fs_dead_ends_add(fs_dead_ends *dead_ends, double heading, size_t spread);
bool fs_dead_ends_have(const fs_dead_ends *dead_ends, double heading);

typedef struct fs_arrivals {
    fs_vehicle *vehicle;
    fs_pose_states *states;
    fs_stretch *draft; /* [FS_MOST_DRAFT] */

    fs_target stop;
    bool is_via;
    fs_dead_ends dead_ends;
    uint32_t slots[FS_ARRIVAL_SLOTS]; /* The cheapest state at each heading, or FS_NO_STATE. */
    uint32_t best;
    int64_t debt; /* The pieces that have been tested, which a search pays off with states. */
} fs_arrivals;

void fs_arrivals_begin(fs_arrivals *arrivals, const fs_target *stop, bool is_via,
                       fs_dead_ends dead_ends);

/* Infinite for FS_NO_STATE. */
double fs_arrival_cost(const fs_arrivals *arrivals, uint32_t state);

/* The state about `travel` nearer to its tree's root, but not beyond a via point. */
uint32_t fs_arrivals_ancestor(const fs_arrivals *arrivals, uint32_t state, double travel);

/* Try the manoeuvres under `most` from a forward state to `target`, which lies at the stop. */
void fs_arrivals_shoot(fs_arrivals *arrivals, uint32_t state, const fs_target *target, double most);

/* Try to join the two trees near states of theirs that share a bin. */
void fs_arrivals_join(fs_arrivals *arrivals, uint32_t forward, uint32_t backward);

#endif
