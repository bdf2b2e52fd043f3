#include "base/random.h"

#include "base/invariant.h"

#include <foresim/base.h>
#include <math.h>

#define MOST_DEVIATIONS 3.0

uint64_t fs_random_bits(fs_random *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

uint64_t foresim_seed(uint64_t seed, uint64_t stream)
{
    /* Mixed twice, so that neighbouring seeds share no stream. */
    fs_random random = {seed};
    random.state = fs_random_bits(&random) ^ stream;
    return fs_random_bits(&random);
}

fs_random fs_random_stream(uint64_t seed, uint64_t stream)
{
    return (fs_random){foresim_seed(seed, stream)};
}

size_t fs_random_below(fs_random *random, size_t bound)
{
    FS_ASSERT(bound <= UINT32_MAX);
    return (size_t)(((fs_random_bits(random) >> 32) * bound) >> 32);
}

double fs_random_between(fs_random *random, double low, double high)
{
    return low + (high - low) * (double)(fs_random_bits(random) >> 11) * 0x1p-53;
}

/* By rejection, which also cuts off the tails. */
double fs_random_normal(fs_random *random)
{
    for (;;) {
        const double value = fs_random_between(random, -MOST_DEVIATIONS, MOST_DEVIATIONS);
        if (fs_random_chance(random, exp(-value * value / 2)))
            return value;
    }
}
