#include "estimates.h"

#include "output.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double z = 1.96; /* 95% of a normal distribution lies within so many deviations. */

estimate estimate_share(double share, size_t count)
{
    const double n = (double)count;
    const double middle = (share * n + z * z / 2) / (n + z * z);
    const double half = z * sqrt(n * share * (1 - share) + z * z / 4) / (n + z * z);
    return (estimate){share, fmax(0, middle - half), fmin(1, middle + half)};
}

/* Welford's method. */
void sample_add(sample *s, double value)
{
    const double deviation = value - s->mean;
    s->count++;
    s->mean += deviation / (double)s->count;
    s->squared_deviations += deviation * (value - s->mean);
}

estimate estimate_mean(const sample *s)
{
    const double n = (double)s->count;
    const double half = n > 1 ? z * sqrt(s->squared_deviations / (n - 1) / n) : (double)NAN;
    return (estimate){s->mean, s->mean - half, s->mean + half};
}

interval_text interval_of(double share, size_t count)
{
    const estimate e = estimate_share(share, count);
    interval_text t;
    (void)snprintf(t.text, sizeof t.text, "%.1f to %.1f", PERCENT * e.low, PERCENT * e.high);
    return t;
}

interval_text text_of_estimate(estimate e, double scale)
{
    interval_text t;
    if (isnan(e.low))
        (void)snprintf(t.text, sizeof t.text, "%.1f", scale * e.value);
    else
        (void)snprintf(t.text, sizeof t.text, "%.1f (%.1f to %.1f)", scale * e.value, scale * e.low,
                       scale * e.high);
    return t;
}

void add_estimate(json_t *object, const char *key, estimate e)
{
    char *interval = text_of("%s_interval", key);
    json_object_set_new(object, key, json_real(e.value));
    json_object_set_new(object, interval,
                        isnan(e.low) ? json_null() : json_pack("[f,f]", e.low, e.high));
    free(interval);
}
