/**
 * A simulated robot that searches a house for an object. docs/mapper.md has the rules.
 *
 * The robot is a disc with two wheels, a laser, drifting odometry, and a camera whose object
 * detector makes mistakes. Its senses are those that a mapper takes.
 */
#ifndef FORESIM_ROBOT_H
#define FORESIM_ROBOT_H

#include <foresim/env.h>
#include <foresim/mapper.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct foresim_robot foresim_robot;

typedef struct foresim_robot_config {
    uint32_t struct_size;
    uint32_t beam_count; /**< Of the laser, which sees all round: 8 to 4096. Default 360. */
    uint32_t noisy;      /**< 0 makes the detector faultless. Default 1. */
    float drift;         /**< As in foresim_objectnav_config. Default 0.02. */
} foresim_robot_config;

FORESIM_API foresim_status foresim_robot_config_init(foresim_robot_config *config, size_t size);

/** Create a robot for `rooms`, which are shared and not copied. `config` may be NULL. */
FORESIM_API foresim_status foresim_robot_create(foresim_context *context,
                                                const foresim_robot_config *config,
                                                foresim_room *const *rooms, size_t room_count,
                                                foresim_robot **robot);
FORESIM_API void foresim_robot_destroy(foresim_robot *robot);

/**
 * Get the settings of a mapper that suits the robot. Its classes are all the types of object in the
 * rooms, in alphabetical order. Their names live as long as the robot.
 */
FORESIM_API foresim_status foresim_robot_mapper_config(const foresim_robot *robot,
                                                       foresim_mapper_config *config, size_t size);

/** A search. Positions are the room's own, and a yaw runs from +x toward +z. */
typedef struct foresim_errand {
    uint32_t struct_size;
    uint32_t room;  /**< Index among the robot's rooms. */
    int32_t target; /**< Index among the robot's classes. */
    uint32_t reserved;
    double x, z, yaw;
    uint64_t seed; /**< For the errors of the detector and the odometry. */
} foresim_errand;

FORESIM_API foresim_status foresim_errand_init(foresim_errand *errand, size_t size);

/**
 * Start a search drawn from `seed`: a room, a pose, and one of the classes in that room.
 *
 * @return FORESIM_ERROR_UNSOLVABLE if no room has an object that the robot can get to.
 */
FORESIM_API foresim_status foresim_robot_reset(foresim_robot *robot, uint64_t seed);

/**
 * Start exactly this search.
 *
 * @return FORESIM_ERROR_ARGUMENT if the robot's body does not fit at that start, and
 * FORESIM_ERROR_UNSOLVABLE if no target can be reached from it.
 */
FORESIM_API foresim_status foresim_robot_start(foresim_robot *robot, const foresim_errand *errand);

/** Read the sensors. Odometry starts at (0, 0, 0). The arrays last until the robot next moves. */
FORESIM_API foresim_status foresim_robot_sense(const foresim_robot *robot, foresim_senses *senses,
                                               size_t size);

/**
 * Follow advice for one frame: turn toward its position, and drive there once facing it. At that
 * position, turn to its yaw. If its state is FORESIM_MAPPER_FOUND or _EXHAUSTED, the robot stops
 * and the search is judged.
 *
 * @param outcome Gets FORESIM_RUNNING, or how the search ended.
 */
FORESIM_API foresim_status foresim_robot_drive(foresim_robot *robot, const foresim_advice *advice,
                                               uint32_t *outcome);

/** Reset the mapper, give it the target, and follow its advice until the search has ended. */
FORESIM_API foresim_status foresim_robot_run(foresim_robot *robot, foresim_mapper *mapper);

/** The search that was last started. No mapper can sense this. */
FORESIM_API foresim_status foresim_robot_get_errand(const foresim_robot *robot,
                                                    foresim_errand *errand, size_t size);

typedef struct foresim_robot_result {
    uint32_t struct_size;
    uint32_t outcome;
    uint32_t frames;
    uint32_t collisions; /**< Frames in which an obstacle cut the robot's move short. */
    double travelled;
    double turned;   /**< Radians, both ways. */
    double shortest; /**< The length of the shortest drive that succeeds. */
    double spl;      /**< shortest / max(shortest, travelled) on success; else 0. */
} foresim_robot_result;

/**
 * The result of the search so far. `poses`, [frames + 1][3], gets the true x, z and yaw of each
 * frame, from the start. It may be NULL. `capacity` counts doubles.
 */
FORESIM_API foresim_status foresim_robot_get_result(const foresim_robot *robot, double *poses,
                                                    size_t capacity, foresim_robot_result *result,
                                                    size_t size);

#ifdef __cplusplus
}
#endif

#endif
