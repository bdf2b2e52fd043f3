/* The object-goal environment. Slots share nothing that changes, so threads may split them. */
#ifndef FS_ENV_ENV_H
#define FS_ENV_ENV_H

#include "env/classes.h"
#include "env/scene.h"

#define FS_OBSERVATION_LAYOUT "detector/1"

enum {
    FS_ACTION_COUNT = 6,
    FS_DETECTION_SIZE = 5, /* Seen, centre x, centre y, width, height. */
    FS_RAYS = 9,

    /* Where each part of an observation begins. */
    FS_DETECTIONS = 0,
    FS_TARGET_DETECTION = FS_DETECTIONS + FS_CLASS_COUNT * FS_DETECTION_SIZE,
    FS_RANGES = FS_TARGET_DETECTION + FS_DETECTION_SIZE,
    FS_LAST_ACTION = FS_RANGES + FS_RAYS,
    FS_BUMPED = FS_LAST_ACTION + FS_ACTION_COUNT,
    FS_LOOKING_DOWN = FS_BUMPED + 1,
    FS_GOAL = FS_LOOKING_DOWN + 1,
    FS_OBSERVATION_SIZE = FS_GOAL + FS_CLASS_COUNT
};

/* Sums over finished episodes. */
typedef struct fs_tally {
    uint64_t episodes, successes;
    double spl;
} fs_tally;

typedef struct fs_env_slot {
    fs_scene scene; /* Its room is NULL until the first episode. */
    uint32_t room_index;
    fs_pose pose;
    bool mirrored; /* The agent's left is the room's right, in what it sees and what it does. */
    bool bumped;
    uint8_t outcome;
    uint32_t steps, max_steps, shortest;
    uint8_t *actions; /* [steps] */

    fs_tally all, long_only;
    uint64_t unsolvable;
} fs_env_slot;

/* A room, and an episode there that is known to be solvable. */
typedef struct fs_training_room {
    uint32_t index;
    uint32_t targets; /* A bit for each usual class that can be found from some cell. */
    fs_pose winning_pose;
    uint32_t winning_target;
} fs_training_room;

/* One thread's space for trying out an episode. */
typedef struct fs_env_worker {
    fs_scene scene;
    fs_search search;
} fs_env_worker;

struct foresim_env {
    fs_object object;
    foresim_objectnav_config config;
    foresim_room **rooms;
    size_t room_count;
    size_t most_cells, most_things, most_steps;
    fs_training_room *training_rooms;
    size_t training_room_count;
    fs_env_slot *slots;
    fs_env_worker *workers;
    size_t worker_count;
};

static inline bool fs_env_is_running(const foresim_env *env, size_t slot)
{
    return env->slots[slot].scene.room && env->slots[slot].outcome == FORESIM_RUNNING;
}

uint32_t fs_env_step_limit(const foresim_env *env, const foresim_room *room);
void fs_env_find_training_rooms(foresim_env *env);

/* `mask` may be NULL. */
void fs_env_observe(const foresim_env *env, size_t slot, float *observation, uint8_t *mask);

/* End a slot's episode now, if it is still running. */
void fs_env_time_out(foresim_env *env, size_t slot);

/* Returns the outcome. */
uint8_t fs_env_step(foresim_env *env, size_t slot, int32_t action, float *reward);

#endif
