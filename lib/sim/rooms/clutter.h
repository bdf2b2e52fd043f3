/* Putting belongings into a furnished house: mostly in their usual places, and a few astray. */
#ifndef FS_SIM_ROOMS_CLUTTER_H
#define FS_SIM_ROOMS_CLUTTER_H

#include "sim/rooms/belongings.h"
#include "sim/rooms/house_plan.h"

enum {
    FS_MOST_CLUTTER = FS_BELONGING_TYPES * FS_MOST_HAUNTS /* For each room. */
};

/* A house's objects, as in foresim_room_contents, with space for the clutter. */
typedef struct fs_household {
    const char **types;
    double *boxes;
    uint32_t *flags;
    size_t room_count;
    uint32_t kinds[FS_MOST_HOUSE_ROOMS];
    size_t starts[FS_MOST_HOUSE_ROOMS + 1]; /* Of each room's objects, and then their end. */
} fs_household;

/* Returns how many objects the house then has. */
size_t fs_add_clutter(const fs_household *house, fs_random *random);

/* The earlier object that this one rests on; or `index` if there is none. */
size_t fs_support_of(const double *boxes, size_t index);

#endif
