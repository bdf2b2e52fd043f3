/* The candidate places where a search could go next, and the features that describe each. */
#ifndef FS_MAPPER_PLACES_H
#define FS_MAPPER_PLACES_H

#include "mapper/sight_lines.h"
#include "mapper/spatial_head.h"
#include "mapper/tallies.h"

/*
 * The features of the ground at a place. One whose name ends in 1, 3 or 7 counts the cells of its
 * kind within that many blocks of the place.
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
    FS_UNVIEWED_HERE,
    FS_UNVIEWED_EDGE_HERE,
    FS_UNVIEWED_EDGE_1,
    FS_UNVIEWED_EDGE_3,
    FS_GLIMPSED_1,
    FS_GLIMPSED_EDGE_HERE,
    FS_GLIMPSED_EDGE_1,
    FS_UNSEEN_IN_SIGHT, /* The unseen ground that a frontier would show, if all of it were open. */
    FS_SHORT_RANGE,     /* Rises from 0 as the detector's range falls. */
    FS_PLACE_FEATURES
};

/* A place is a cell, and the headings with which to look from it. */
typedef struct fs_place {
    uint32_t cell;
    uint8_t headings; /* A bit for each. */
    uint8_t kinds;    /* Of its cell, as from fs_kinds_of. */
    fs_point position;
    real ground[FS_PLACE_FEATURES];
} fs_place;

static inline bool fs_place_is(const fs_place *place, unsigned kind)
{
    return place->kinds >> kind & 1;
}

typedef struct fs_places {
    size_t capacity, classes, count;
    fs_place *list;
    fs_cell_tallies tallies;
    fs_sight_lines sight_lines;
    fs_block_graph graph; /* A lane for each class. */
} fs_places;

/* What is searched for. */
typedef struct fs_quarry {
    double range;     /* In cells: how far away the detector finds it. It may be infinite. */
    double cell_size; /* In metres. */
    const fs_landmarks *landmarks;

    /* For each class of landmark, its index among the places' classes, or -1. NULL keeps them. */
    const int32_t *class_of;

    /* The class of landmark around which every cell is a place, or -1. */
    int32_t target;
} fs_quarry;

/*
 * What the predictor reads of a place: its ground; how near an object of each class is, on the
 * scale of a room; a constant 1; and the same on the scale of a table.
 */
static inline size_t fs_place_size(size_t classes)
{
    return FS_PLACE_FEATURES + 2 * classes + 1;
}

void fs_places_lay_out(fs_places *places, fs_arena *arena, const fs_occupancy_shape *shape,
                       size_t classes);

/* List the places, with their ground. None has a heading that the agent has already had there. */
void fs_places_find(fs_places *places, const fs_occupancy_grid *grid, const fs_quarry *quarry);

/* Then find how close each class is to each block. Only the predictor needs this. */
void fs_places_find_objects(fs_places *places, const fs_occupancy_grid *grid,
                            const fs_quarry *quarry);

/* Write `features`, [fs_place_size], from a place's ground and each class's closeness to it. */
void fs_place_describe(const real *ground, const uint8_t *closeness, size_t classes,
                       real *features);

/*
 * Write `log_chances`, [count]: the head's judgement of each place, after fs_places_find_objects.
 * The head is told of no object of `hidden_class`, which may be -1.
 */
void fs_places_judge(const fs_places *places, const fs_occupancy_grid *grid,
                     const fs_spatial_head *head, const fs_pass *pass, fs_spatial_scratch *scratch,
                     size_t target, int32_t hidden_class, real *log_chances);

#endif
