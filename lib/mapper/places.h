/* The places on a grid where a search could go on, and what the map says about each. */
#ifndef FS_MAPPER_PLACES_H
#define FS_MAPPER_PLACES_H

#include "mapper/landmarks.h"
#include "mapper/pose_field.h"

/* A place's features. Those of ground count cells within 1, 3 or 7 blocks of 2x2. */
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
    FS_TARGET_BELIEF, /* The same in every place. */
    FS_TARGET_IN_REACH,
    FS_TARGET_NEAREST, /* This place is as near to it as any, or in reach. */
    FS_TARGET_THIS_WAY,
    FS_TARGET_NEARER, /* Than any place that it was seen from. */
    FS_TARGET_PINNED, /* As FS_TARGET_IN_REACH, as far as its distance is beyond doubt. */
    FS_TARGET_PINNED_AFAR,
    FS_TARGET_SURE, /* As FS_TARGET_NEAREST, once a perfect detector would have convinced. */
    FS_PLACE_FEATURES
    /* Then how near an object of each class lies, and a 1. */
};

enum {
    FS_TALLIES = 8
};

typedef struct fs_places {
    size_t capacity, classes, count;
    fs_pose_goal *goals;
    float (*positions)[2];
    real *features;              /* [capacity][fs_place_size] */
    int32_t (*sums)[FS_TALLIES]; /* Over the blocks above and to the left of each corner. */
} fs_places;

static inline size_t fs_place_size(size_t classes)
{
    return FS_PLACE_FEATURES + classes + 1;
}

void fs_places_lay_out(fs_places *places, fs_arena *arena, size_t side, size_t classes);

/* Sets everything but the goals' delays. No goal is a pose that the agent has had. */
void fs_places_find(fs_places *places, const fs_occupancy_grid *grid, const fs_landmarks *landmarks,
                    size_t target, double cell_size);

#endif
