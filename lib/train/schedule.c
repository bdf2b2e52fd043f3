/* The learning-rate schedule, and each kind of trainer's usual peak. */
#include "base/size.h"

#include <foresim/recipe.h>
#include <math.h>

enum {
    WARM_UP_BATCHES = 50
};

static const double peak_rates[] = {
    [FORESIM_TRAINER_ACTOR_CRITIC] = 0.006, [FORESIM_TRAINER_IMITATION] = 0.003,
    [FORESIM_TRAINER_WATCHING] = 0.003,     [FORESIM_TRAINER_FOLLOWING] = 0.03,
    [FORESIM_TRAINER_FORESIGHT] = 0.003,    [FORESIM_TRAINER_HINDSIGHT] = 0.0003,
    [FORESIM_TRAINER_PPO] = 0.0015,
};

float foresim_learning_rate(double peak_rate, uint64_t batch, uint64_t done, uint64_t total)
{
    const double warm_up = fmin(1, ((double)batch + 1) / WARM_UP_BATCHES);
    const double decay = done < total ? 1 - (double)done / (double)total : 0;
    return (float)(peak_rate * warm_up * decay);
}

double foresim_default_peak_rate(uint32_t kind)
{
    return kind < FS_COUNT(peak_rates) ? peak_rates[kind] : 0;
}
