#include "policy/scaling.h"

#include "base/status.h"

#include <float.h>

#define DEFAULT_CLIP 10

/* Hosts write the largest integer or float where they mean infinity. */
#define UNBOUNDED 1e18

void fs_scaling_declare(fs_scaling *scaling, const foresim_policy_config *config)
{
    const size_t inputs[4] = {scaling->observation_size = config->observation_size};
    fs_tensors_add(&scaling->tensors, "observation", ".mean", inputs);
    fs_tensors_add(&scaling->tensors, "observation", ".scale", inputs);
    fs_tensors_add(&scaling->tensors, "observation", ".clip", (size_t[4]){1});
    fs_tensors_add(&scaling->tensors, "observation", ".count", (size_t[4]){1});
    if (!config->continuous)
        return;
    const size_t controls[4] = {scaling->control_count = config->action_count};
    fs_tensors_add(&scaling->tensors, "action", ".centre", controls);
    fs_tensors_add(&scaling->tensors, "action", ".unit", controls);
    fs_tensors_add(&scaling->tensors, "action", ".low", controls);
    fs_tensors_add(&scaling->tensors, "action", ".high", controls);
}

void fs_scaling_lay_out(fs_scaling *scaling, fs_arena *arena)
{
    if (!FS_TAKE(arena, scaling->mean, scaling->tensors.length, 1))
        return;
    scaling->scale = scaling->mean + scaling->observation_size;
    scaling->clip = scaling->scale + scaling->observation_size;
    scaling->count = scaling->clip + 1;
    scaling->centre = scaling->count + 1;
    scaling->unit = scaling->centre + scaling->control_count;
    scaling->low = scaling->unit + scaling->control_count;
    scaling->high = scaling->low + scaling->control_count;
}

/* The scale stays 0 until observations have been seen, so that their units cannot matter. */
void fs_scaling_set_defaults(const fs_scaling *scaling)
{
    *scaling->clip = DEFAULT_CLIP;
    for (size_t i = 0; i < scaling->control_count; i++) {
        scaling->unit[i] = 1;
        scaling->low[i] = (real)-FLT_MAX;
        scaling->high[i] = (real)FLT_MAX;
    }
}

static real clamp(real value, real low, real high)
{
    const real raised = value < low ? low : value;
    return raised > high ? high : raised;
}

void fs_scale_observations(const fs_scaling *scaling, real *observations, size_t rows)
{
    const size_t size = scaling->observation_size;
    const real *restrict mean = scaling->mean;
    const real *restrict scale = scaling->scale;
    const real clip = *scaling->clip;
    for (real *restrict x = observations; x < observations + rows * size; x += size)
        for (size_t i = 0; i < size; i++)
            x[i] = clamp((x[i] - mean[i]) * scale[i], -clip, clip);
}

void fs_controls_to_host(const fs_scaling *scaling, const real *action, float *controls,
                         size_t count)
{
    fs_to_floats(controls, action, count);
    for (size_t i = 0; i < scaling->control_count; i++)
        controls[i] = (float)clamp(scaling->centre[i] + scaling->unit[i] * action[i],
                                   scaling->low[i], scaling->high[i]);
}

void fs_controls_from_host(const fs_scaling *scaling, const float *controls, real *action,
                           size_t count)
{
    fs_from_floats(action, controls, count);
    for (size_t i = 0; i < scaling->control_count; i++)
        action[i] = scaling->unit[i] == 0 ? 0 : (action[i] - scaling->centre[i]) / scaling->unit[i];
}

static void set_bound(const fs_scaling *scaling, size_t i, double low, double high)
{
    double centre = 0;
    double unit = 1;
    const double nearest_zero = fmin(fmax(0, low), high);
    if (low > -UNBOUNDED && high < UNBOUNDED) {
        centre = (low + high) / 2;
        unit = (high - low) / 2;
    } else if (nearest_zero != 0) {
        /* A new policy's actions lie near 0, and would all be cut to a lone bound beyond that. */
        centre = 2 * nearest_zero;
        unit = fabs(nearest_zero);
    }
    scaling->centre[i] = (real)centre;
    scaling->unit[i] = (real)unit;
    scaling->low[i] = (real)fmax(low, (double)-FLT_MAX);
    scaling->high[i] = (real)fmin(high, (double)FLT_MAX);
}

foresim_status fs_scaling_set_bounds(const fs_scaling *scaling, const float *low, const float *high)
{
    for (size_t i = 0; i < scaling->control_count; i++)
        if (!(low[i] <= high[i] && (double)low[i] < UNBOUNDED && (double)high[i] > -UNBOUNDED))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "control %zu runs from %s to %s, expected low <= high, with values "
                           "under 1e18 in size between them",
                           i, FS_DECIMAL(low[i]), FS_DECIMAL(high[i]));
    for (size_t i = 0; i < scaling->control_count; i++)
        set_bound(scaling, i, (double)low[i], (double)high[i]);
    return FORESIM_OK;
}
