#include "train/policy/statistics.h"

#include <float.h>

/* A value that varies by less than this counts as constant, so that its scale is finite. */
#define SMALLEST_DEVIATION 1e-37

/* The places in the statistics. The means are followed by as many variances. */
enum {
    STEPS,
    SQUARED_RETURNS,
    OBSERVATIONS,
    MEANS
};

size_t fs_statistics_length(const foresim_policy *policy)
{
    return MEANS + 2 * policy->scaling.observation_size;
}

/* A convolution needs every pixel scaled alike, so each channel of an image has one mean. */
static void pool_channels(const foresim_policy *policy, double *means, double *variances)
{
    const size_t size = policy->network.vision.image_size;
    const size_t channels = policy->config.image_channels;
    for (size_t channel = 0; channel < channels; channel++) {
        const double pixels = (double)policy->config.image_width * policy->config.image_height;
        double offset = 0;
        for (size_t i = channel; i < size; i += channels)
            offset += means[i] - means[channel];
        const double mean = means[channel] + offset / pixels;
        double sum = 0;
        for (size_t i = channel; i < size; i += channels)
            sum += variances[i] + (means[i] - mean) * (means[i] - mean);
        for (size_t i = channel; i < size; i += channels) {
            means[i] = mean;
            variances[i] = sum / pixels;
        }
    }
}

/* The sums are taken about one observation, which keeps a small spread far from 0 exact. */
static size_t measure_observations(const fs_rollout_buffer *buffer, double *restrict means,
                                   double *restrict variances)
{
    const size_t size = buffer->policy->scaling.observation_size;
    const real *origin = NULL;
    size_t count = 0;
    for (size_t slot = 0; slot < buffer->slot_count; slot++) {
        const real *x = buffer->observations + fs_buffer_first_row(buffer, slot) * size;
        for (size_t row = 0; row < buffer->slots[slot].rows; row++, count++, x += size) {
            origin = origin ? origin : x;
            for (size_t i = 0; i < size; i++) {
                const double offset = (double)x[i] - (double)origin[i];
                means[i] += offset;
                variances[i] += offset * offset;
            }
        }
    }
    for (size_t i = 0; origin && i < size; i++) {
        const double offset = means[i] / (double)count;
        means[i] = (double)origin[i] + offset;
        variances[i] = fmax(0, variances[i] / (double)count - offset * offset);
    }
    return count;
}

void fs_statistics_measure(const fs_rollout_buffer *buffer, double *statistics)
{
    const foresim_policy *policy = buffer->policy;
    memset(statistics, 0, fs_statistics_length(policy) * sizeof *statistics);
    const fs_rollout_tally tally = fs_buffer_tally(buffer);
    statistics[STEPS] = (double)tally.steps;
    statistics[SQUARED_RETURNS] = tally.squared_returns;
    if (!policy->kind.has_scaling)
        return;
    double *variances = statistics + MEANS + policy->scaling.observation_size;
    statistics[OBSERVATIONS] = (double)measure_observations(buffer, statistics + MEANS, variances);
    pool_channels(policy, statistics + MEANS, variances);
}

bool fs_statistics_are_sound(const foresim_policy *policy, const double *statistics)
{
    const double most_rows = 1e15;
    bool are_sound = statistics[STEPS] <= most_rows && statistics[OBSERVATIONS] <= most_rows;
    for (size_t i = 0; i < fs_statistics_length(policy); i++) {
        const bool is_mean = i >= MEANS && i < MEANS + policy->scaling.observation_size;
        are_sound = are_sound && (is_mean ? fabs(statistics[i]) <= (double)FS_MAX_RAW_INPUT
                                          : statistics[i] >= 0 && isfinite(statistics[i]));
    }
    return are_sound;
}

/* Chan, Golub and LeVeque's rule for the mean and variance of two samples together. */
static void merge_observations(const fs_scaling *scaling, double count, const double *means,
                               const double *variances)
{
    const double total = fmax(0, (double)*scaling->count) + count;
    const double share = count / total;
    for (size_t i = 0; i < scaling->observation_size; i++) {
        const double old = scaling->scale[i] == 0 ? 0 : 1 / (double)scaling->scale[i];
        const double shift = means[i] - (double)scaling->mean[i];
        const double deviation =
            sqrt((1 - share) * (old * old + share * shift * shift) + share * variances[i]);
        scaling->mean[i] = (real)((double)scaling->mean[i] + share * shift);
        scaling->scale[i] = deviation > SMALLEST_DEVIATION ? (real)(1 / deviation) : 0;
    }
    *scaling->count = (real)total;
}

void fs_statistics_merge(const foresim_policy *policy, const double *statistics, real *returns_rms,
                         real *returns_count)
{
    if (statistics[STEPS] > 0) {
        const double count = fmax(0, (double)*returns_count);
        const double sum =
            count * (double)*returns_rms * (double)*returns_rms + statistics[SQUARED_RETURNS];
        *returns_rms = (real)fmin(sqrt(sum / (count + statistics[STEPS])), (double)FLT_MAX);
        *returns_count = (real)(count + statistics[STEPS]);
    }
    if (policy->kind.has_scaling && statistics[OBSERVATIONS] > 0)
        merge_observations(&policy->scaling, statistics[OBSERVATIONS], statistics + MEANS,
                           statistics + MEANS + policy->scaling.observation_size);
}
