/*
 * A Value Iteration Network inside a policy. It plans on the first two channels of the image, and
 * the policy attends to the plan where the agent stands.
 *
 * An agent keeps its plan until the map changes, so an episode on one map is planned once.
 */
#ifndef FS_POLICY_PLANNING_H
#define FS_POLICY_PLANNING_H

#include "nn/dense.h"
#include "store/model.h"
#include "vin/vin.h"

#include <foresim/policy.h>

/* All zero for a policy that does not plan. */
typedef struct fs_planning {
    size_t width, height, image_channels;
    fs_vin_level level;
    size_t patch;         /* The side of the patch of V; 0 for the Q of the agent's cell. */
    fs_matrix projection; /* From what is attended to, into the encoder's layer. */
} fs_planning;

/*
 * The check, the description and the declaration are only for a policy with a VIN. The agent's
 * position may overlap the goal only if the model `is_trained`, as it must keep its answers.
 */
foresim_status fs_planning_check(const foresim_policy_config *config, bool is_trained);
void fs_planning_describe(const foresim_policy_config *config, fs_model *model);
foresim_status fs_planning_read(const foresim_archive *archive, foresim_policy_config *config);

fs_planning fs_planning_declare(fs_tensors *tensors, const foresim_policy_config *config);
void fs_planning_randomise(const fs_planning *planning, real *weights, size_t actions,
                           fs_random *random);
void fs_planning_lay_out(const fs_planning *planning, fs_level_memory *memory, fs_arena *arena,
                         bool training);

static inline size_t fs_attended_size(const fs_planning *planning)
{
    return planning->projection.inputs;
}

/* A plan is V if the policy reads a patch, and else each channel of Q. */
static inline size_t fs_plan_planes(const fs_planning *planning)
{
    return planning->patch ? 1 : planning->level.channels;
}

/* An agent keeps its map, [cells][FS_VIN_INPUTS], and then its plan, [planes][cells]. */
static inline size_t fs_kept_plan_size(const fs_planning *planning)
{
    return (FS_VIN_INPUTS + fs_plan_planes(planning)) * planning->width * planning->height;
}

/* Plan again if `kept` is stale or shows another map. Then read the plan at the agent's cell. */
void fs_planning_attend(const fs_planning *planning, const fs_pass *pass,
                        const fs_level_memory *memory, const real *observation, bool is_stale,
                        real *kept, real *attended);

bool fs_same_map(const fs_planning *planning, const real *observation, const real *other);

/* A backward pass over the steps on one map: plan again, add each step's gradient, and finish. */
void fs_planning_begin_backward(const fs_planning *planning, const fs_pass *pass,
                                const fs_level_memory *memory, const real *observation);
void fs_planning_add_gradient(const fs_planning *planning, const fs_level_memory *memory,
                              const real *observation, const real *attended,
                              const real *d_attended);
void fs_planning_end_backward(const fs_planning *planning, const fs_pass *pass,
                              const fs_level_memory *memory);

#endif
