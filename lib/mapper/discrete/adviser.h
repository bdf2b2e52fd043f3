/*
 * The adviser, which makes a policy a six-action mapper. It runs before a policy's network at each
 * step:
 *
 *     ranges, detections, odometry -> an occupancy grid and landmarks -> candidate places
 *         -> the chance of success at each place -> the cost-to-go of each pose -> advice
 *
 * A route's cost is its steps plus a delay for the place where it ends. That delay is
 * -patience log(chance), so the cheapest route maximises chance exp(-steps / patience).
 */
#ifndef FS_MAPPER_DISCRETE_ADVISER_H
#define FS_MAPPER_DISCRETE_ADVISER_H

#include "mapper/discrete/boxes.h"
#include "mapper/discrete/pose_field.h"
#include "mapper/discrete/ranges.h"
#include "mapper/places.h"
#include "store/model.h"

#include <foresim/policy.h>

enum {
    FS_ADVISER_LANDMARKS = 128
};

/* The odometry, which follows the detections and the ranges in an observation. */
enum {
    FS_MOVED_AHEAD,
    FS_MOVED_RIGHT,
    FS_TURNED,
    FS_PITCH,
    FS_ODOMETRY_SIZE
};

/*
 * The twelve inputs that describe the likeliest target to the network. All are 0 if there is none.
 * The target's distance is measured to its centre, and its gap to its surface.
 */
enum {
    FS_LANDMARK_EVIDENCE,
    FS_LANDMARK_AHEAD, /* The cosine of its bearing. */
    FS_LANDMARK_RIGHT, /* The sine. */
    FS_LANDMARK_ELEVATION,
    FS_LANDMARK_CLOSENESS,     /* Rises from 0 as its distance falls. */
    FS_LANDMARK_GAP_CLOSENESS, /* Rises from 0 as its gap falls. */
    FS_LANDMARK_IN_REACH,  /* Positive if the gap is small enough for most searches to succeed. */
    FS_LANDMARK_LOCALISED, /* Falls to 0 as its distance grows uncertain. */
    FS_LANDMARK_LOCALISED_IN_REACH, /* The product of the last two. */
    FS_LANDMARK_IN_VIEW,            /* Positive inside the camera's view. */
    FS_LANDMARK_CONFIRMED,          /* Positive once its evidence reaches FS_CONFIRMED. */
    FS_LANDMARK_CAN_STOP,           /* Positive if it is in reach, in view and confirmed; else 0. */
    FS_LANDMARK_INPUTS
};

/* The advice: what the adviser adds to the network's input. The table of detections follows it. */
enum {
    /* [moves]: 1 if a best route begins with the move. */
    FS_ADVICE_BEST = 0,
    /* [moves]: the steps that the move would waste. */
    FS_ADVICE_REGRET = FS_ADVICE_BEST + FS_POSE_MOVES,
    /* The route's length, the chance of success at its end, and the steps taken so far. */
    FS_ADVICE_STEPS = FS_ADVICE_REGRET + FS_POSE_MOVES,
    FS_ADVICE_CHANCE,
    FS_ADVICE_TIME,
    /* [FS_LANDMARK_INPUTS] */
    FS_ADVICE_LANDMARK,
    /* [FS_BOX_SIZE]: the target's row of the detections. */
    FS_ADVICE_TARGET = FS_ADVICE_LANDMARK + FS_LANDMARK_INPUTS,
    FS_ADVICE_SIZE = FS_ADVICE_TARGET + FS_BOX_SIZE
};

/* With distances, these inputs about the target's come last. Both are 0 if it is not detected. */
enum {
    FS_DISTANCE_CLOSENESS, /* Rises from 0 as it falls. */
    FS_DISTANCE_IN_REACH,  /* Positive if it is short enough for most searches to succeed. */
    FS_DISTANCE_INPUTS
};

static inline size_t fs_advice_size(const foresim_policy_config *config)
{
    return FS_ADVICE_SIZE + (size_t)config->goal_size * FS_BOX_SIZE +
           (config->has_distances ? FS_DISTANCE_INPUTS : 0);
}

/* All zero for a policy that makes no map. */
typedef struct fs_adviser {
    fs_occupancy_shape shape;
    fs_range_sensor sensor;
    size_t classes, observation_size;
    double cell_size, patience;
    size_t log_sizes; /* An offset into the policy's weights, where the adviser's begin. */
    bool imagines, has_distances;
    fs_spatial_head head;
} fs_adviser;

/* What an agent remembers. The grid's cells follow it. All zero at the start. */
typedef struct fs_adviser_memory {
    fs_occupancy_state grid;
    uint32_t landmark_count;
    fs_landmark landmarks[FS_ADVISER_LANDMARKS];
} fs_adviser_memory;

/* One thread's space. After a step it holds that step's places. */
typedef struct fs_adviser_scratch {
    fs_places places;
    fs_spatial_scratch spatial;
    real *log_chances;   /* [places] */
    fs_pose_goal *goals; /* [places] */
    fs_pose_field field;
} fs_adviser_scratch;

foresim_status fs_adviser_check(const foresim_policy_config *config);
void fs_adviser_describe(const foresim_policy_config *config, fs_model *model);
foresim_status fs_adviser_read(const foresim_archive *archive, foresim_policy_config *config);
fs_adviser fs_adviser_declare(fs_tensors *tensors, const foresim_policy_config *config);

void fs_adviser_lay_out(const fs_adviser *adviser, fs_adviser_scratch *scratch, fs_arena *arena);

/* The bytes of one agent's memory, with its grid's cells. */
static inline size_t fs_adviser_memory_size(const fs_adviser *adviser)
{
    const size_t side = adviser->shape.side;
    return side ? sizeof(fs_adviser_memory) + side * side * sizeof(fs_occupancy_cell) : 0;
}

static inline fs_occupancy_grid fs_adviser_grid(const fs_adviser *adviser,
                                                fs_adviser_memory *memory)
{
    return (fs_occupancy_grid){&adviser->shape, &memory->grid, (fs_occupancy_cell *)(memory + 1)};
}

static inline fs_landmarks fs_adviser_landmarks(fs_adviser_memory *memory)
{
    return (fs_landmarks){memory->landmarks, &memory->landmark_count, FS_ADVISER_LANDMARKS};
}

static inline const real *fs_odometry_in(const fs_adviser *adviser, const real *observation)
{
    return observation + adviser->classes * FS_BOX_SIZE + adviser->sensor.ray_count;
}

static inline size_t fs_target_in(const fs_adviser *adviser, const real *observation)
{
    return fs_argmax(observation + adviser->observation_size - adviser->classes, adviser->classes);
}

fs_detections fs_adviser_detections(const fs_adviser *adviser, const real *weights,
                                    const real *observation);

void fs_adviser_reset(const fs_adviser *adviser, fs_adviser_memory *memory);

/*
 * Update `memory` from one observation, plan, and write the advice. A `shuffle` other than 0 is the
 * seed of an ablation, which reassigns the frontiers' chances at random.
 */
void fs_adviser_step(const fs_adviser *adviser, const fs_pass *pass, fs_adviser_memory *memory,
                     fs_adviser_scratch *scratch, const real *observation, uint64_t shuffle,
                     real *advice);

/* Answer foresim_agents_read, for a `what` from FORESIM_AGENT_GROUND to FORESIM_AGENT_POSE. */
void fs_adviser_show(const fs_adviser *adviser, fs_adviser_memory *memory, uint32_t what,
                     float *values);

#endif
