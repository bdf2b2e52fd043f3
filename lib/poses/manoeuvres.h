/*
 * Ways from a pose to a target that ignore the walls: an arc, a line and an arc, two or three arcs,
 * or turns on the spot around a line. Driven forward they are the paths of Dubins. With each part
 * driven either way they are the simpler paths of Reeds and Shepp, of which searches make the rest.
 */
#ifndef FS_POSES_MANOEUVRES_H
#define FS_POSES_MANOEUVRES_H

#include "poses/vehicle.h"

/* Headings that are closer than this differ only by rounding. */
#define FS_SAME_HEADING 1e-6

enum {
    FS_MANOEUVRE_MOTIONS = 3,
    FS_BEST_MANOEUVRES = 3
};

typedef struct fs_target {
    fs_se2 pose;
    bool has_heading;
} fs_target;

typedef struct fs_manoeuvre {
    size_t count;
    fs_motion motions[FS_MANOEUVRE_MOTIONS];
    double cost; /* On cheap, open ground, with the joints to the motions before and after. */
} fs_manoeuvre;

/* The cheapest few, in order. */
typedef struct fs_manoeuvres {
    size_t count;
    fs_manoeuvre list[FS_BEST_MANOEUVRES];
} fs_manoeuvres;

/* `before` and `after` are the motions on either side, or none. */
fs_manoeuvres fs_manoeuvres_between(fs_vehicle *vehicle, fs_motion before, const fs_se2 *from,
                                    const fs_target *to, fs_motion after);

/*
 * One arc, or none. A target on the very tightest lies just inside the circle that other manoeuvres
 * turn on, and they need a loop or two cusps to reach it.
 */
fs_manoeuvres fs_tightest_arc_between(const fs_vehicle *vehicle, const fs_se2 *from,
                                      const fs_target *to);

/* Pieces that have been tested and priced. */
typedef struct fs_draft_path {
    fs_stretch *stretches;
    size_t count, capacity;
    fs_se2 end;
    fs_motion last; /* At first, the motion before the path. */
    double cost;    /* With the joints. */
} fs_draft_path;

/* Add a manoeuvre. Returns false, with nothing added, unless the whole then costs under `most`. */
bool fs_draft_path_extend(fs_draft_path *path, fs_vehicle *vehicle, const fs_manoeuvre *manoeuvre,
                          double most);

#endif
