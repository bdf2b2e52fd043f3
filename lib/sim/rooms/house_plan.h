/* Where the rooms of a house stand, and their doors. Lengths are in cells. */
#ifndef FS_SIM_ROOMS_HOUSE_PLAN_H
#define FS_SIM_ROOMS_HOUSE_PLAN_H

#include "base/random.h"
#include "sim/rooms/room.h"

enum {
    FS_MOST_HOUSE_ROOMS = 8,
    FS_SIDES = 4, /* Clockwise from the one at the far end of +z. */
    FS_DOOR_HALF_WIDTH = 1
};

/* Both bounds belong to it. The first axis is i, and the second j. */
typedef struct fs_rectangle {
    int32_t low[2], high[2];
} fs_rectangle;

/* A room in a house. Its frame is turned clockwise by `turns` right angles, and then shifted. */
typedef struct fs_placed_room {
    const foresim_room *room;
    double clearance; /* What comes this near to a passage's cells is in its way. */
    uint32_t turns;
    int32_t shift[2];
    fs_rectangle walls; /* In the house's frame, as is the rest. */

    /* From its walkable cells through one of its walls. What stands in them is taken away. */
    fs_rectangle passages[FS_MOST_HOUSE_ROOMS];
    size_t passage_count;
} fs_placed_room;

typedef struct fs_house_plan {
    fs_placed_room rooms[FS_MOST_HOUSE_ROOMS];
    size_t count;
    bool lived_in; /* Its rooms were generated for it, adjoin as in a home, and get belongings. */
} fs_house_plan;

/* Add a room, with a door to one that is there. Returns false if it found no place. */
bool fs_house_plan_add(fs_house_plan *plan, const foresim_room *room, fs_random *random);

/* From the room's frame to the house's, for a point given in units of `unit` cells. */
void fs_room_to_house(const fs_placed_room *placed, double unit, double *x, double *z);

/* Whether an object, or with `is_wall` an inner wall, would stand in a passage. */
bool fs_placed_room_is_in_the_way(const fs_placed_room *placed, const fs_rectangle *passage,
                                  size_t index, bool is_wall);

/* Whether one of the room's own walls lies along its outside, where the house has its own. */
bool fs_placed_room_is_outer_wall(const fs_placed_room *placed, size_t index);

#endif
