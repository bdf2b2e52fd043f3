/* The maps and rooms that a command works on: from files, or generated. */
#ifndef DRIVER_WORLDS_H
#define DRIVER_WORLDS_H

#include "options.h"

#include <foresim/formats.h>
#include <foresim/planner.h>

/* Generated worlds for training depend on the seed. Those for testing are fixed, and others. */
typedef enum purpose {
    FOR_TRAINING,
    FOR_TESTING
} purpose;

enum {
    TEST_PROBLEMS = 1000,
    TRAINING_HOUSES = 300,
    TEST_HOUSES = 100
};

typedef struct maps {
    foresim_grid_problems problems;
    size_t area;
    foresim_gridworld *world; /* Of their size and move rule. */

    foresim_grid_data *file; /* Either this owns the arrays, or the next three do. */
    uint8_t *obstacles;
    int32_t *goals, *starts;
} maps;

/* From --data, or generated at --size; those follow the move rule of `planner`, if it is given. */
maps maps_open(foresim_context *context, const options *o, purpose use,
               const foresim_vin_config *planner);
void maps_close(maps *m);

/* Make one of them the world's present map. */
void maps_select(const maps *m, size_t index);

typedef struct rooms {
    foresim_room **list;
    size_t count;
    foresim_room_set *folder; /* Owns the rooms, unless they were generated. */
} rooms;

/* From --rooms: those of the split "train" or of --split, or all for --episodes. Else generated. */
rooms rooms_open(foresim_context *context, const options *o, purpose use);

/* The same, but what it generates is `count` houses. */
rooms houses_open(foresim_context *context, const options *o, purpose use, size_t count);

/* For messages: the folder of --rooms, or "generated rooms". */
const char *rooms_name(const options *o);

/* As `must`, for a call that fails if the rooms do not suit it. */
void must_suit_rooms(const options *o, foresim_status status);

/* Whether a row of --episodes started. An unsolvable one gets a notice; other errors exit. */
bool check_row(const options *o, const foresim_episode_list *list, size_t row,
               foresim_status started);

/* Houses to test in, made of those of `parts` that are single rooms. There may be none. */
rooms rooms_join(foresim_context *context, const rooms *parts);

foresim_room_contents contents_of(const foresim_room *room);
void rooms_close(rooms *r);

#endif
