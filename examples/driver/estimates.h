/* Shares and means, with their 95% intervals. */
#ifndef DRIVER_ESTIMATES_H
#define DRIVER_ESTIMATES_H

#include <jansson.h>

enum {
    PERCENT = 100
};

typedef struct estimate {
    double value, low, high;
} estimate;

/* With Wilson's interval, for a share of `count` trials. */
estimate estimate_share(double share, size_t count);

/* Starts as zeros. */
typedef struct sample {
    size_t count;
    double mean, squared_deviations;
} sample;

void sample_add(sample *s, double value);

/* With the normal interval. A single value has none, and its ends are NaN. */
estimate estimate_mean(const sample *s);

typedef struct interval_text {
    char text[64];
} interval_text;

/* The interval of a share, as "low to high" in percent. */
interval_text interval_of(double share, size_t count);

/* "value (low to high)", each times `scale`. */
interval_text text_of_estimate(estimate e, double scale);

/* Set `key` to the value, and `key`_interval to [low, high] or null. */
void add_estimate(json_t *object, const char *key, estimate e);

#endif
