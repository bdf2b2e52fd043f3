/*
 * Between the host's units and the network's:
 *
 *     input = clamp((observation - mean) scale, -clip, clip)
 *     control = clamp(centre + unit action, low, high)
 */
#ifndef FS_POLICY_SCALING_H
#define FS_POLICY_SCALING_H

#include "base/object.h"
#include "base/real.h"
#include "base/tensor.h"

#include <foresim/policy.h>

/* The largest raw observation: the difference of two such is still finite. */
#define FS_MAX_RAW_INPUT 1e37F

/* Saved as tensors, so that they are exact, but no gradient trains them. */
typedef struct fs_scaling {
    size_t observation_size, control_count;
    fs_tensors tensors;
    real *mean, *scale;               /* [observation_size]. The tensors begin at `mean`. */
    real *clip, *count;               /* One each; `count` observations gave the mean and scale. */
    real *centre, *unit, *low, *high; /* [control_count] */
} fs_scaling;

/* These three are only for a policy that has a scaling. */
void fs_scaling_declare(fs_scaling *scaling, const foresim_policy_config *config);
void fs_scaling_lay_out(fs_scaling *scaling, fs_arena *arena);
void fs_scaling_set_defaults(const fs_scaling *scaling);

/* In place, on `rows` observations. */
void fs_scale_observations(const fs_scaling *scaling, real *observations, size_t rows);

/* One continuous action, to the host's units and back. With no scaling, these only copy. */
void fs_controls_to_host(const fs_scaling *scaling, const real *action, float *controls,
                         size_t count);
void fs_controls_from_host(const fs_scaling *scaling, const float *controls, real *action,
                           size_t count);

/* Choose each control's centre and unit from its bounds, which may be infinite. */
foresim_status fs_scaling_set_bounds(const fs_scaling *scaling, const float *low,
                                     const float *high);

#endif
