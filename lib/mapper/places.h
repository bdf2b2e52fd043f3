/* The candidate places where a search could go next, and the features that describe each. */
#ifndef FS_MAPPER_PLACES_H
#define FS_MAPPER_PLACES_H

#include "mapper/landmarks.h"
#include "mapper/pose_field.h"

/*
 * A place's features. The grid is divided into blocks of 2x2 cells. A feature whose name ends in 1,
 * 3 or 7 counts the cells of its kind within that many blocks of the place.
 */
enum {
    FS_FRONTIER_HERE,
    FS_FRONTIER_1,
    FS_FRONTIER_3,
    FS_UNVIEWED_1,
    FS_UNVIEWED_3,
    FS_UNSEEN_1,
    FS_UNSEEN_3,
    FS_UNSEEN_7,
    FS_BLOCKED_1,
    FS_BLOCKED_3,
    FS_OPEN_7,
    FS_WALKED_1,
    FS_WALKED_7,
    FS_ALL_OPEN,
    FS_ALL_FRONTIER,
    FS_TARGET_BELIEF, /* How sure the surest target is; the same in every place. */
    FS_TARGET_IN_REACH,
    FS_TARGET_NEAREST,        /* The place is in reach of a target, or as near as any place. */
    FS_TARGET_THIS_WAY,       /* Falls off slowly from the place nearest to a target. */
    FS_TARGET_NEARER,         /* The place is nearer to a target than any that it was seen from. */
    FS_TARGET_LOCALISED,      /* In reach of a target whose distance is well known. */
    FS_TARGET_LOCALISED_AFAR, /* Nearest to such a target, when no place is in its reach. */
    FS_TARGET_SURE,           /* As FS_TARGET_NEAREST, for confirmed targets only. */
    FS_PLACE_FEATURES
    /* After these come the nearness of an object of each class, and a constant 1. */
};

enum {
    FS_TALLIES = 8 /* Room for the kinds of cell that are counted, as a whole vector. */
};

typedef struct fs_places {
    size_t capacity, classes, count;
    fs_pose_goal *goals;
    float (*positions)[2];
    real *features;              /* [capacity][fs_place_size] */
    int32_t (*sums)[FS_TALLIES]; /* A summed-area table over the blocks. */
} fs_places;

static inline size_t fs_place_size(size_t classes)
{
    return FS_PLACE_FEATURES + classes + 1;
}

void fs_places_lay_out(fs_places *places, fs_arena *arena, size_t side, size_t classes);

/* List the places, all but their goals' delays. No goal is a pose that the agent has been in. */
void fs_places_find(fs_places *places, const fs_occupancy_grid *grid, const fs_landmarks *landmarks,
                    size_t target, double cell_size);

#endif
