/* Object-goal navigation: find a thing of a given class in a room. */
#ifndef FS_SIM_OBJECTNAV_OBJECTNAV_H
#define FS_SIM_OBJECTNAV_OBJECTNAV_H

#include "sim/env/env.h"
#include "sim/rooms/classes.h"
#include "sim/rooms/scene.h"

enum {
    FS_ACTION_COUNT = 6,
    FS_DETECTION_SIZE = 5, /* Seen, centre x, centre y, width, height. */
    FS_APPEARANCE_SIZE = 3,
    FS_RAYS = 9,

    /* Where each part of "detector/1" begins. The other layouts end as it does. */
    FS_DETECTIONS = 0,
    FS_TARGET_DETECTION = FS_DETECTIONS + FS_CLASS_COUNT * FS_DETECTION_SIZE,
    FS_RANGES = FS_TARGET_DETECTION + FS_DETECTION_SIZE,
    FS_LAST_ACTION = FS_RANGES + FS_RAYS,
    FS_BUMPED = FS_LAST_ACTION + FS_ACTION_COUNT,
    FS_LOOKING_DOWN = FS_BUMPED + 1,
    FS_GOAL = FS_LOOKING_DOWN + 1,
    FS_OBSERVATION_SIZE = FS_GOAL + FS_CLASS_COUNT
};

#define FS_HEADING_ANGLE 0.7853981633974483

typedef struct fs_objectnav_slot {
    fs_scene scene;
    uint32_t room_index;
    fs_pose pose;
    bool mirrored; /* The agent's left is the room's right, in what it sees and what it does. */
    bool bumped;
    float moved, turned; /* By the latest action, in metres and clockwise radians. */
    uint64_t material_seed, noise_seed;
    uint16_t *thing_of; /* [objects]: for each that is a thing, its index in the scene. */
} fs_objectnav_slot;

/* A room, and an episode there that is known to be solvable. */
typedef struct fs_training_room {
    uint32_t index;
    uint32_t targets; /* A bit for each usual class that can be found from some cell. */
    fs_pose winning_pose;
    uint32_t winning_target;
} fs_training_room;

/* One thread's space for trying out an episode. */
typedef struct fs_objectnav_worker {
    fs_scene scene;
    fs_pose_search search;
} fs_objectnav_worker;

typedef struct fs_objectnav {
    foresim_env env;
    foresim_objectnav_config config;
    foresim_room **rooms;
    size_t room_count;
    size_t most_cells, most_things, most_objects;
    fs_training_room *training_rooms;
    size_t training_room_count;
    fs_objectnav_slot *slots; /* [fs_env_slots_kept] */
    fs_objectnav_worker *workers;
} fs_objectnav;

static inline bool fs_sensor_gives_distances(uint32_t sensor)
{
    return sensor == FORESIM_SENSOR_DEPTH || sensor == FORESIM_SENSOR_NOISY_DEPTH;
}

/* Fails unless `env` is of this task and the slot has an episode. */
foresim_status fs_objectnav_check_slot(const foresim_env *env, int32_t slot);

#endif
