/**
 * Simulated worlds to learn in: the VIN paper's grid world and point mass, and object-goal
 * navigation in rooms.
 */
#ifndef FORESIM_ENV_H
#define FORESIM_ENV_H

#include <foresim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The grid world ---- */

/** One map with a goal, and the expert's solution. Cells and moves are as in planner.h. */
typedef struct foresim_gridworld foresim_gridworld;

typedef struct foresim_gridworld_config {
    uint32_t struct_size;
    uint32_t width;         /**< 1 to 4096; at least 4 to generate maps. Default 16. */
    uint32_t height;        /**< The same range and default as `width`. */
    uint32_t moves;         /**< 4 or 8. Default 8. */
    uint32_t corners;       /**< Default FORESIM_CORNERS_ALLOW. */
    uint32_t max_obstacles; /**< On a generated map. Default 0: the paper's for this size. */
} foresim_gridworld_config;

FORESIM_API foresim_status foresim_gridworld_config_init(foresim_gridworld_config *config,
                                                         size_t size);

FORESIM_API foresim_status foresim_gridworld_create(foresim_context *context,
                                                    const foresim_gridworld_config *config,
                                                    foresim_gridworld **world);
FORESIM_API void foresim_gridworld_destroy(foresim_gridworld *world);

/**
 * Generate a random problem from `seed`, and make it the world's current one. It has a border,
 * obstacles that are discs and rectangles, a goal, and a start from which the goal can be reached.
 *
 * @param obstacles [height][width]
 * @param goal, start (x, y)
 */
FORESIM_API foresim_status foresim_gridworld_generate(foresim_gridworld *world, uint64_t seed,
                                                      uint8_t *obstacles, size_t length,
                                                      int32_t goal[2], int32_t start[2]);

/** Make the host's own map the current one. The goal must be a free cell. */
FORESIM_API foresim_status foresim_gridworld_set(foresim_gridworld *world, const uint8_t *obstacles,
                                                 size_t length, int32_t goal_x, int32_t goal_y);

/**
 * The expert's answer, [height][width]: bit m is set where move m begins a shortest route. The
 * goal, and cells with no route, get 0.
 */
FORESIM_API foresim_status foresim_gridworld_expert(const foresim_gridworld *world,
                                                    uint8_t *move_sets, size_t length);

typedef struct foresim_rollout {
    uint32_t struct_size;
    uint32_t outcome;    /**< FORESIM_SUCCESS, _FAILURE (a collision) or _TIMEOUT. */
    uint32_t solvable;   /**< 0 if the start has no route; the outcome is then a failure. */
    uint32_t cell_count; /**< Cells visited, with the start and any cell collided with. */
    double length;       /**< The total length of the moves made. */
    double shortest;     /**< The length of the expert's route; 0 if there is none. */
} foresim_rollout;

/**
 * Follow `moves`, [height][width], from (x, y), and score the walk by the paper's rule. It succeeds
 * if it reaches the goal without a collision, in fewer moves than twice the number of cells on the
 * expert's route.
 *
 * `cells`, [cell_count][2], receives the walk and may be NULL. `capacity` counts integers; four for
 * each cell of the map always suffice.
 */
FORESIM_API foresim_status foresim_gridworld_rollout(const foresim_gridworld *world,
                                                     const uint8_t *moves, size_t length, int32_t x,
                                                     int32_t y, int32_t *cells, size_t capacity,
                                                     foresim_rollout *rollout, size_t size);

/* ---- Rooms ---- */

/**
 * A room or a house: walkable cells, objects as boxes, and walls. A room never changes once made.
 * Lengths are metres and y is up. A rotation of 0 degrees faces +z, and 90 faces +x.
 */
typedef struct foresim_room foresim_room;

enum {
    FORESIM_ROOM_KITCHEN = 0,
    FORESIM_ROOM_LIVING_ROOM = 1,
    FORESIM_ROOM_BEDROOM = 2,
    FORESIM_ROOM_BATHROOM = 3,
    FORESIM_ROOM_HOUSE = 4
};

enum {
    FORESIM_SPLIT_TRAIN = 0,
    FORESIM_SPLIT_VAL = 1,
    FORESIM_SPLIT_TEST = 2
};

enum {
    FORESIM_OBJECT_MOVABLE = 1, /**< Training may move the object: see `rearrange`. */
    FORESIM_OBJECT_SOLID = 2    /**< The object hides what is behind it, unless it is movable. */
};

typedef struct foresim_room_contents {
    uint32_t struct_size;
    uint32_t kind;         /**< Default FORESIM_ROOM_HOUSE. */
    uint32_t split;        /**< Default FORESIM_SPLIT_TRAIN. */
    uint32_t cell_count;   /**< 1 to 262,144, at most 2048 apart in i and in j. */
    uint32_t object_count; /**< At most 16,384. */
    uint32_t wall_count;   /**< At most 4096. */
    double grid_step;      /**< 0.01 to 10. Default 0.25. */
    double camera_height;  /**< 0 to 100. Default 1.576. */
    const char *name;
    const int32_t *cells;            /**< [cells][2]: (i, j) lies at x = i step, z = j step. */
    const char *const *object_types; /**< [objects]; any name, such as "Sofa". */
    const double *object_boxes;      /**< [objects][6]: the centre, then the full extents. */
    const uint32_t *object_flags;    /**< [objects] */
    const double *walls;             /**< [walls][4]: x0, z0, x1, z1, from floor to ceiling. */
} foresim_room_contents;

FORESIM_API foresim_status foresim_room_contents_init(foresim_room_contents *contents, size_t size);

FORESIM_API foresim_status foresim_room_create(foresim_context *context,
                                               const foresim_room_contents *contents,
                                               foresim_room **room);

/**
 * Build and furnish a room of any kind from `seed`. A house is joined from generated rooms, and has
 * small things where people usually keep them.
 */
FORESIM_API foresim_status foresim_room_generate(foresim_context *context, uint32_t kind,
                                                 uint64_t seed, foresim_room **room);

/**
 * Join 3 to 8 of `rooms`, drawn by `seed`, into a house with walls and doors. All the rooms must
 * have the same `grid_step` and the same split, which becomes the house's. None may be a house.
 *
 * A house takes a living room, a kitchen and a bedroom first, if `rooms` has them, and then others.
 * Each room is turned at random and walled in. Doors go where the least furniture is in the way.
 */
FORESIM_API foresim_status foresim_room_assemble_house(foresim_context *context,
                                                       foresim_room *const *rooms,
                                                       size_t room_count, uint64_t seed,
                                                       foresim_room **house);

FORESIM_API void foresim_room_destroy(foresim_room *room);

/** Read a room's contents. The pointers in them stay valid as long as the room exists. */
FORESIM_API foresim_status foresim_room_get_contents(const foresim_room *room,
                                                     foresim_room_contents *contents, size_t size);

/** The name of one of the 22 classes that the detector knows, or NULL past the last. */
FORESIM_API const char *foresim_class_name(uint32_t index);

/** A class's index, or -1. Letter case, spaces, hyphens and underscores are ignored. */
FORESIM_API int32_t foresim_class_index(const char *name);

/* ---- Environments ---- */

/**
 * A batch of environments for one task (a vectorised environment). Each slot runs one episode at a
 * time, and a finished slot waits until it is reset or started again. A call that the task does not
 * support returns FORESIM_ERROR_UNSUPPORTED.
 */
typedef struct foresim_env foresim_env;

/* ---- Object-goal navigation ---- */

enum {
    FORESIM_MOVE_AHEAD = 0,
    FORESIM_ROTATE_LEFT = 1,
    FORESIM_ROTATE_RIGHT = 2,
    FORESIM_LOOK_UP = 3,
    FORESIM_LOOK_DOWN = 4,
    FORESIM_DONE = 5
};

/** What the agent observes; docs/rooms.md has each layout. */
enum {
    FORESIM_SENSOR_DETECTOR = 0, /**< "detector/1": a perfect detector, and ranges. */
    FORESIM_SENSOR_NOISY = 1,    /**< "noisy/1": the same, with misses and false positives. */
    FORESIM_SENSOR_RGB = 2,      /**< "rgb/1": the first-person view alone. */
    FORESIM_SENSOR_DEPTH = 3,    /**< Only `for_mapper`: a perfect detector that gives distances. */
    FORESIM_SENSOR_NOISY_DEPTH = 4 /**< The same, of the noisy one. Distances err by 10%. */
};

typedef struct foresim_objectnav_config {
    uint32_t struct_size;
    uint32_t slots; /**< 1 to 65,536. Default 1. */

    /** At most 65,536. Default 0: 100 actions, 200 in a living room and 500 in a house. */
    uint32_t max_steps;

    /** For training: 1 lets foresim_env_reset mirror half of its episodes. Default 0. */
    uint32_t mirror;

    /** For training: 1 lets foresim_env_reset move objects and vary materials. Default 0. */
    uint32_t rearrange;

    uint32_t sensor;     /**< Default FORESIM_SENSOR_DETECTOR. */
    uint32_t image_size; /**< The side of FORESIM_SENSOR_RGB's image, 16 to 256. Default 32. */

    /** 1 gives the observation that a mapper reads, which includes odometry. Default 0. */
    uint32_t for_mapper;

    /** The odometry's errors, as a share of each move and turn, 0 to 1. Default 0. */
    float drift;

    /**
     * For training: foresim_env_reset scales objects by a random factor between e^-resize and
     * e^resize. Only objects of the detector's classes, with no side over a metre, are scaled.
     * 0 to 1. Default 0.
     */
    float resize;
} foresim_objectnav_config;

FORESIM_API foresim_status foresim_objectnav_config_init(foresim_objectnav_config *config,
                                                         size_t size);

/** Create environments over `rooms`, which are shared and not copied. No slot is running yet. */
FORESIM_API foresim_status foresim_env_create_objectnav(foresim_context *context,
                                                        const foresim_objectnav_config *config,
                                                        foresim_room *const *rooms,
                                                        size_t room_count, foresim_env **env);

/* ---- Grid navigation ---- */

typedef struct foresim_gridnav_config {
    uint32_t struct_size;
    uint32_t slots;         /**< 1 to 65,536. Default 1. */
    uint32_t width;         /**< 4 to 256. Default 8. */
    uint32_t height;        /**< The same range and default as `width`. */
    uint32_t moves;         /**< 4 or 8. Default 4. */
    uint32_t corners;       /**< Default FORESIM_CORNERS_ALLOW. */
    uint32_t max_obstacles; /**< Default 0: the paper's number for this size. */
    uint32_t max_steps;     /**< At most 65,536. Default 0: 2 * (width + height). */
} foresim_gridnav_config;

FORESIM_API foresim_status foresim_gridnav_config_init(foresim_gridnav_config *config, size_t size);

/**
 * Create environments in the grid world. No slot is running yet.
 *
 * The actions are the planner's moves, and the mask allows them all. Reaching the goal is a success
 * and earns 1. A collision is a failure, earns -1 and leaves the agent where it was. Any other step
 * earns -0.01.
 *
 * An observation has the layout "grid/1" and a `goal_size` of 0. In order, it holds:
 *
 * - an image, [height][width][3]: 1 on obstacles, 1 on the goal, and 1 on the agent;
 * - the agent's column / (width - 1) and row / (height - 1);
 * - for each move, 1 if it would collide;
 * - with the goal dx columns and dy rows away: the signs of dx and dy, then dx / (width - 1) and
 *   dy / (height - 1).
 */
FORESIM_API foresim_status foresim_env_create_gridnav(foresim_context *context,
                                                      const foresim_gridnav_config *config,
                                                      foresim_env **env);

/** Make later resets start at most `moves` from the goal. The default, 0, allows any distance. */
FORESIM_API foresim_status foresim_env_set_difficulty(foresim_env *env, uint32_t moves);

/* ---- A point mass ---- */

typedef struct foresim_point_mass_config {
    uint32_t struct_size;
    uint32_t slots;         /**< 1 to 65,536. Default 1. */
    uint32_t width;         /**< Of the map, 4 to 256. Default 16. */
    uint32_t height;        /**< The same range and default as `width`. */
    uint32_t max_obstacles; /**< Default 0: as in the grid world. */
    uint32_t max_steps;     /**< At most 65,536. Default 0: 3 * (width + height). */

    /** Episodes are drawn from this many fixed maps and goals. Default 0: a new map each time. */
    uint32_t scene_count;
    uint32_t reserved;
    uint64_t scene_seed; /**< Chooses those maps. Default 0. */
} foresim_point_mass_config;

FORESIM_API foresim_status foresim_point_mass_config_init(foresim_point_mass_config *config,
                                                          size_t size);

/**
 * Create environments in which a mass with inertia is pushed about the grid world's maps.
 *
 * Lengths are in cells. An action is two forces, along x and y, each clamped to -1 to 1. Each step
 * sets velocity = 0.8 velocity + 0.15 force. A wall cancels the part of the velocity toward it.
 *
 * Coming within 0.25 of the goal's centre at a speed under 0.1 is a success and earns 1. Any other
 * step earns -0.01. A step also earns 0.1 for each cell by which it shortens the straight distance
 * to the goal. A result's `shortest` is a lower bound.
 *
 * An observation has the layout "point/1": the image of "grid/1", and then five (x, y) pairs:
 *
 * - the position / (side - 1);
 * - the velocity / 0.75;
 * - twice the offset from the centre of the cell;
 * - the offset to the goal / (side - 1);
 * - the offset to the goal in cells, clamped to -1 to 1.
 */
FORESIM_API foresim_status foresim_env_create_point_mass(foresim_context *context,
                                                         const foresim_point_mass_config *config,
                                                         foresim_env **env);

/** For imitation: the forces, [slots][2], of a controller that tracks a shortest route. */
FORESIM_API foresim_status foresim_env_expert_controls(const foresim_env *env, float *controls,
                                                       size_t length);

/* ---- Episodes ---- */

FORESIM_API void foresim_env_destroy(foresim_env *env);

/** The sizes of an environment's observations and actions, which a policy for it must match. */
typedef struct foresim_env_shape {
    uint32_t struct_size;
    uint32_t slots;
    uint32_t observation_size;
    uint32_t goal_size;
    uint32_t action_count;
    uint32_t max_steps; /**< The longest that any episode can be. */
    const char *layout;

    /** The shape of the image that begins an observation, [height][width][channels]; or all 0. */
    uint32_t image_width, image_height, image_channels;

    /**
     * The shape of the table of detections that begins an observation,
     * [detection_count][detection_size + appearance_size]; or all 0.
     */
    uint32_t detection_count, detection_size, appearance_size;

    uint32_t continuous; /**< 1 if an action is `action_count` real numbers. */
    uint32_t reserved;
} foresim_env_shape;

FORESIM_API foresim_status foresim_env_get_shape(const foresim_env *env, foresim_env_shape *shape,
                                                 size_t size);

/**
 * Start a solvable episode drawn from `seed`: a room, a pose, and a target that is usual for that
 * kind of room. On a grid, the episode has the map and goal that foresim_gridworld_generate makes
 * from the same seed, and a start within `max_steps` moves of the goal.
 *
 * With FORESIM_ALL_SLOTS, slot i gets foresim_seed(seed, i).
 *
 * @return FORESIM_ERROR_UNSOLVABLE if no room has a usual target that can be reached.
 */
FORESIM_API foresim_status foresim_env_reset(foresim_env *env, int32_t slot, uint64_t seed);

typedef struct foresim_episode {
    uint32_t struct_size;
    uint32_t room;             /**< Index among the environment's rooms. */
    uint32_t target;           /**< A class index. */
    int32_t rotation;          /**< Degrees, a multiple of 45. */
    int32_t horizon;           /**< 0, or 30 to look down. */
    uint32_t allow_unsolvable; /**< 1 runs an unsolvable episode, as a failure. Default 0. */
    double x, z;               /**< A walkable cell, in metres. */
} foresim_episode;

FORESIM_API foresim_status foresim_episode_init(foresim_episode *episode, size_t size);

/**
 * Start exactly this episode in a room, with no mirror and nothing moved.
 *
 * @return FORESIM_ERROR_UNSOLVABLE if the target cannot be reached from that start.
 */
FORESIM_API foresim_status foresim_env_start(foresim_env *env, int32_t slot,
                                             const foresim_episode *episode);

/**
 * Read the sensors. A finished slot shows its last view and allows no action.
 *
 * @param observations [slots][observation_size]
 * @param masks [slots][action_count], 1 where the action can have an effect; may be NULL and 0.
 */
FORESIM_API foresim_status foresim_env_observe(const foresim_env *env, float *observations,
                                               size_t observations_length, uint8_t *masks,
                                               size_t masks_length);

/**
 * Take one action in each slot; all three arrays are [slots]. A masked action wastes a step.
 *
 * A slot that is finished, or given FORESIM_NO_ACTION, stays as it is and gets no reward.
 */
FORESIM_API foresim_status foresim_env_step(foresim_env *env, const int32_t *actions,
                                            float *rewards, uint8_t *outcomes, size_t slots);

/** The same for continuous actions, [slots][action_count]. Only running slots move. */
FORESIM_API foresim_status foresim_env_step_continuous(foresim_env *env, const float *controls,
                                                       size_t controls_length, float *rewards,
                                                       uint8_t *outcomes, size_t slots);

/**
 * Where a slot's agent stands in its room, for pictures and scores. The agent cannot sense this.
 *
 * The pose is in the room as it was given, so in a mirrored episode RotateRight turns the pose to
 * the left.
 */
FORESIM_API foresim_status foresim_env_get_pose(const foresim_env *env, int32_t slot,
                                                foresim_episode *pose, size_t size);

/**
 * Where the objects of a slot's room are in this episode, [objects][6], as in `object_boxes`.
 *
 * Like the pose, this is for pictures and is never mirrored. An agent cannot sense it.
 */
FORESIM_API foresim_status foresim_env_get_boxes(const foresim_env *env, int32_t slot,
                                                 double *boxes, size_t length);

/** The labels of pixels that show no object. */
enum {
    FORESIM_LABEL_FLOOR = -1,
    FORESIM_LABEL_WALL = -2,
    FORESIM_LABEL_CEILING = -3
};

/**
 * Render a slot's first-person view, whatever its sensor. A mirrored episode is drawn mirrored.
 *
 * The view is 90 degrees both ways, for any `width` and `height` from 1 to 2048. Row 0 is the top.
 * With FORESIM_ALL_SLOTS, each array holds a picture for each slot, and every slot must have
 * started. Any array may be NULL and 0. The call allocates nothing, and takes 70 KB of stack.
 *
 * @param rgb [height][width][3]
 * @param depth [height][width], in metres along the camera's axis.
 * @param labels [height][width]: an index among the room's objects, or a FORESIM_LABEL_ constant.
 */
FORESIM_API foresim_status foresim_env_render(foresim_env *env, int32_t slot, uint32_t width,
                                              uint32_t height, uint8_t *rgb, size_t rgb_length,
                                              float *depth, size_t depth_length, int32_t *labels,
                                              size_t labels_length);

typedef struct foresim_result {
    uint32_t struct_size;
    uint32_t outcome;
    uint32_t steps;    /**< Actions taken, Done included. */
    uint32_t shortest; /**< The fewest actions that succeed; 0 if the episode is unsolvable. */
    double spl;        /**< Success weighted by path length: shortest / steps, or 0. */
} foresim_result;

/**
 * The result of a slot's episode so far. `actions`, [steps], receives the actions taken. It may be
 * NULL, and must be NULL if the actions are continuous.
 */
FORESIM_API foresim_status foresim_env_get_result(const foresim_env *env, int32_t slot,
                                                  int32_t *actions, size_t capacity,
                                                  foresim_result *result, size_t size);

/**
 * Means over finished episodes, or 0 where there are none. An episode is long if its shortest
 * solution has 5 actions or more.
 */
typedef struct foresim_score {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t episodes;
    uint64_t long_episodes;
    uint64_t unsolvable; /**< Counted in `episodes`, as failures. */
    double success, spl;
    double long_success, long_spl;
} foresim_score;

/**
 * Score the episodes that finished since the last call, and restart the count. An episode that was
 * replaced while it was still running does not count.
 */
FORESIM_API foresim_status foresim_env_take_score(foresim_env *env, foresim_score *score,
                                                  size_t size);

/* ---- Snapshots ---- */

/** The bytes in one slot's snapshot; 0 for NULL. */
FORESIM_API size_t foresim_env_snapshot_size(const foresim_env *env);

/**
 * Save a slot, started or not: its episode so far, and its share of the score not yet taken.
 *
 * The difficulty of later resets belongs to no slot, and is not saved.
 */
FORESIM_API foresim_status foresim_env_get_snapshot(const foresim_env *env, int32_t slot,
                                                    void *bytes, size_t size);

/**
 * Restore a snapshot by replaying its episode. The snapshot fits any slot of an env that has the
 * same rooms in the same order, and the same settings apart from `slots`.
 *
 * @return FORESIM_ERROR_FORMAT if the snapshot is from another env or does not replay.
 * @return FORESIM_ERROR_ARGUMENT if its size is not this env's snapshot size.
 */
FORESIM_API foresim_status foresim_env_set_snapshot(foresim_env *env, int32_t slot,
                                                    const void *bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif
