#include "nn/gaussian.h"

#define TWO_PI 6.283185307179586
#define HALF_LOG_TWO_PI 0.9189385332046727

/* A teacher that is matched exactly would drive the deviation to zero, and the loss to infinity. */
#define LOG_DEVIATION_BOUND 10.0

static double log_deviation_of(const fs_gaussian *gaussian, size_t axis)
{
    const double given = (double)gaussian->log_deviations[axis];
    return fabs(given) < LOG_DEVIATION_BOUND ? given : copysign(LOG_DEVIATION_BOUND, given);
}

void fs_gaussian_sample(const fs_gaussian *gaussian, real spread, fs_random *random, real *action)
{
    for (size_t i = 0; i < gaussian->count; i++) {
        /* Box and Muller's transform. */
        const double radius = sqrt(-2 * log(1 - fs_random_between(random, 0, 1)));
        const double noise = radius * cos(fs_random_between(random, 0, TWO_PI));
        action[i] =
            gaussian->means[i] + spread * (real)(noise * exp(log_deviation_of(gaussian, i)));
    }
}

real fs_gaussian_log_density(const fs_gaussian *gaussian, const real *action)
{
    real sum = 0;
    for (size_t i = 0; i < gaussian->count; i++) {
        const real log_deviation = (real)log_deviation_of(gaussian, i);
        const real z = (action[i] - gaussian->means[i]) * fs_exp(-log_deviation);
        sum -= z * z / 2 + log_deviation;
    }
    return sum;
}

fs_policy_loss fs_gaussian_gradient(const fs_gaussian *gaussian, const real *action, real advantage,
                                    real entropy_weight, real scale, real *d_means,
                                    real *d_log_deviations)
{
    /* On each axis, z = (action - mean) / deviation and -log p = z^2 / 2 + log(deviation sqrt(2
     * pi)). */
    double surprise = 0;
    double entropy = 0;
    for (size_t i = 0; i < gaussian->count; i++) {
        const double log_deviation = log_deviation_of(gaussian, i);
        const double sharpness = exp(-log_deviation);
        const double z = (double)(action[i] - gaussian->means[i]) * sharpness;
        surprise += z * z / 2 + log_deviation + HALF_LOG_TWO_PI;
        entropy += 0.5 + log_deviation + HALF_LOG_TWO_PI;
        d_means[i] = -scale * advantage * (real)(z * sharpness);

        /* At a bound, keep only a gradient that leads back inside. */
        const real d = scale * (advantage * (real)(1 - z * z) - entropy_weight);
        if (fabs(log_deviation) < LOG_DEVIATION_BOUND || (double)d * log_deviation > 0)
            d_log_deviations[i] += d;
    }
    return (fs_policy_loss){(double)advantage * surprise - (double)entropy_weight * entropy,
                            entropy};
}
