/* One episode's world: a room, where its things are this time, and which of them are sought. */
#ifndef FS_SIM_ROOMS_SCENE_H
#define FS_SIM_ROOMS_SCENE_H

#include "base/random.h"
#include "sim/rooms/visibility.h"

typedef struct fs_scene {
    const foresim_room *room;
    fs_thing *things; /* [room->thing_count], those of the target's class first. */
    size_t target_count;
    uint32_t target;
} fs_scene;

/* Put the room's things where they belong. `scene->things` must have space for them. */
void fs_scene_set(fs_scene *scene, const foresim_room *room, uint32_t target);

/* Scale each small thing about its centre, by up to e^most either way. */
void fs_scene_resize(const fs_scene *scene, double most, fs_random *random);

/* Put each movable thing on a surface drawn at random. */
void fs_scene_rearrange(const fs_scene *scene, fs_random *random);

/* Whether Done succeeds here. */
bool fs_scene_is_won(const fs_scene *scene, fs_pose pose);

/* Space for a breadth-first search. A cell's 16 poses are the bits of one word. */
typedef struct fs_pose_search {
    uint16_t *seen;     /* [cells] */
    uint16_t *poses[2]; /* [cells]: first reached at this depth, and at the next. */
    int32_t *fronts[2]; /* The cells that have any of those. */
} fs_pose_search;

void fs_pose_search_lay_out(fs_pose_search *search, fs_arena *arena, size_t cells);

/* The fewest actions that succeed from `start`, Done included; 0 if none do. */
uint32_t fs_scene_shortest(const fs_scene *scene, const fs_pose_search *search, fs_pose start);

#endif
