/*
 * The mapper, which runs before a policy's network at each step:
 *
 *     ranges, detections, odometry -> a grid and its landmarks -> places -> the chance of success
 *     at each -> the cost of each pose -> advice
 *
 * A place's delay is -patience log(chance), so the plan maximises chance exp(-steps / patience).
 */
#ifndef FS_MAPPER_MAPPER_H
#define FS_MAPPER_MAPPER_H

#include "mapper/places.h"
#include "mapper/spatial_head.h"
#include "store/model.h"

#include <foresim/policy.h>

/* After the detections and the ranges in an observation. */
enum {
    FS_MOVED_AHEAD,
    FS_MOVED_RIGHT,
    FS_TURNED,
    FS_PITCH,
    FS_ODOMETRY_SIZE
};

/* The advice. The table of detections follows it. */
enum {
    FS_ADVICE_BEST = 0, /* For each move: 1 if the plan begins with it. */
    FS_ADVICE_REGRET = FS_ADVICE_BEST + FS_POSE_MOVES,
    FS_ADVICE_STEPS = FS_ADVICE_REGRET + FS_POSE_MOVES,
    FS_ADVICE_CHANCE,
    FS_ADVICE_TIME,
    FS_ADVICE_LANDMARK, /* The nearest sure target's evidence, bearing, nearness and doubt. */
    FS_ADVICE_TARGET = FS_ADVICE_LANDMARK + 12,
    FS_ADVICE_SIZE = FS_ADVICE_TARGET + FS_BOX_SIZE
};

/* All zero for a policy that makes no map. */
typedef struct fs_mapper {
    fs_occupancy_sensors sensors;
    size_t classes, observation_size;
    double cell_size, patience;
    size_t log_sizes; /* The mapper's weights are the policy's from here on. */
    bool imagines;
    fs_spatial_head head;
} fs_mapper;

/* What an agent remembers. The grid's cells follow it. All zero at the start. */
typedef struct fs_mapper_memory {
    fs_occupancy_state grid;
    fs_landmarks landmarks;
} fs_mapper_memory;

/* One thread's space. After a step it holds that step's places. */
typedef struct fs_mapper_scratch {
    fs_places places;
    real *log_chances; /* [places] */
    fs_pose_field field;
} fs_mapper_scratch;

foresim_status fs_mapper_check(const foresim_policy_config *config);
void fs_mapper_describe(const foresim_policy_config *config, fs_model *model);
foresim_status fs_mapper_read(const foresim_archive *archive, foresim_policy_config *config);
fs_mapper fs_mapper_declare(fs_tensors *tensors, const foresim_policy_config *config);

void fs_mapper_lay_out(const fs_mapper *mapper, fs_mapper_scratch *scratch, fs_arena *arena);

/* In bytes. */
static inline size_t fs_mapper_memory_size(const fs_mapper *mapper)
{
    const size_t side = mapper->sensors.side;
    return side ? sizeof(fs_mapper_memory) + side * side * sizeof(fs_occupancy_cell) : 0;
}

static inline fs_occupancy_grid fs_mapper_grid(const fs_mapper *mapper, fs_mapper_memory *memory)
{
    return (fs_occupancy_grid){&mapper->sensors, &memory->grid, (fs_occupancy_cell *)(memory + 1)};
}

static inline const real *fs_odometry_in(const fs_mapper *mapper, const real *observation)
{
    return observation + mapper->classes * FS_BOX_SIZE + mapper->sensors.ray_count;
}

static inline size_t fs_target_in(const fs_mapper *mapper, const real *observation)
{
    return fs_argmax(observation + mapper->observation_size - mapper->classes, mapper->classes);
}

fs_detections fs_mapper_detections(const fs_mapper *mapper, const real *weights,
                                   const real *observation);

void fs_mapper_reset(const fs_mapper *mapper, fs_mapper_memory *memory);

/* With a `shuffle` other than 0, that seed deals the frontiers' chances out anew. */
void fs_mapper_step(const fs_mapper *mapper, const fs_pass *pass, fs_mapper_memory *memory,
                    fs_mapper_scratch *scratch, const real *observation, uint64_t shuffle,
                    real *advice);

/* One of FORESIM_AGENT_GROUND to FORESIM_AGENT_POSE. */
void fs_mapper_show(const fs_mapper *mapper, fs_mapper_memory *memory, uint32_t what,
                    float *values);

#endif
