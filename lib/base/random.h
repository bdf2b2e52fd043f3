/* SplitMix64. Its whole state is one word, so every agent and episode can have its own stream. */
#ifndef FS_BASE_RANDOM_H
#define FS_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

typedef struct fs_random {
    uint64_t state;
} fs_random;

fs_random fs_random_stream(uint64_t seed, uint64_t stream);
uint64_t fs_random_bits(fs_random *random);

/* From 0 up to, but not including, `bound`, which fits 32 bits. */
size_t fs_random_below(fs_random *random, size_t bound);

double fs_random_between(fs_random *random, double low, double high);

/* From a standard normal distribution, within 3 of 0. */
double fs_random_normal(fs_random *random);

static inline int fs_random_chance(fs_random *random, double probability)
{
    return fs_random_between(random, 0, 1) < probability;
}

#endif
