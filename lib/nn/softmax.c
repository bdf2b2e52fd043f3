#include "nn/softmax.h"

#include "base/invariant.h"
#include "base/size.h"

#include <stdbool.h>

/* Smaller probabilities count as this much, so that their logarithm is finite. */
#define SMALLEST_PROBABILITY ((real)1e-30)

/* Stands for the logit of a choice that is not accepted. */
#define LOWEST_LOGIT ((real)-1e30)

/* exp(-40) is lost in a sum with 1, and keeps later products clear of denormals. */
#define LOWEST_EXPONENT (-40)

enum {
    COLUMN_BLOCK = 64
};

void fs_softmax(const fs_kernels *kernels, real *values, const uint8_t *allowed, size_t count)
{
    real largest = (real)-INFINITY;
    for (size_t i = 0; i < count; i++)
        if ((!allowed || allowed[i]) && values[i] > largest)
            largest = values[i];
    for (size_t i = 0; i < count; i++)
        values[i] -= largest;
    kernels->exp(values, count);

    real sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (allowed && !allowed[i])
            values[i] = 0;
        sum += values[i];
    }
    for (size_t i = 0; i < count; i++)
        values[i] /= sum;
}

size_t fs_sample(const real *probabilities, const uint8_t *allowed, size_t count, fs_random *random)
{
    double left = fs_random_between(random, 0, 1);
    size_t chosen = SIZE_MAX;
    for (size_t i = 0; i < count && !(left < 0); i++) {
        if (allowed && !allowed[i])
            continue;
        /* If rounding leaves something over, it must not go to an impossible choice. */
        if (chosen == SIZE_MAX || probabilities[i] > SMALLEST_PROBABILITY)
            chosen = i;
        left -= (double)probabilities[i];
    }
    FS_ASSERT(chosen < count);
    return chosen;
}

real fs_safe_log(real probability)
{
    return fs_log(probability < SMALLEST_PROBABILITY ? SMALLEST_PROBABILITY : probability);
}

fs_policy_loss fs_policy_gradient(const real *probabilities, size_t count, size_t action,
                                  real advantage, real entropy_weight, real scale, real *d_logits)
{
    FS_ASSERT(action < count);
    real *logarithms = d_logits;
    real entropy = 0;
    for (size_t i = 0; i < count; i++) {
        logarithms[i] = fs_safe_log(probabilities[i]);
        entropy -= probabilities[i] * logarithms[i];
    }
    const real loss = -advantage * logarithms[action] - entropy_weight * entropy;

    /* dH/dz = -p (log p + H) */
    for (size_t i = 0; i < count; i++)
        d_logits[i] = scale * (advantage * (probabilities[i] - (real)(i == action)) +
                               entropy_weight * probabilities[i] * (logarithms[i] + entropy));
    return (fs_policy_loss){(double)loss, (double)entropy};
}

fs_policy_loss fs_teaching_gradient(const real *probabilities, size_t count,
                                    const uint8_t *accepted, real scale, real *d_logits)
{
    /* The floor keeps the gradient of a step that is badly wrong. */
    real chance = 0;
    real entropy = 0;
    for (size_t i = 0; i < count; i++) {
        chance += d_logits[i] = accepted[i] ? probabilities[i] + SMALLEST_PROBABILITY : 0;
        entropy -= probabilities[i] * fs_safe_log(probabilities[i]);
    }
    for (size_t i = 0; i < count; i++)
        d_logits[i] = scale * (probabilities[i] - d_logits[i] / chance);
    return (fs_policy_loss){-(double)fs_log(chance), (double)entropy};
}

/*
 * The loss is logsumexp(all) - logsumexp(accepted). Each is shifted by its own maximum: with one
 * shift, a badly wrong column would underflow and lose the gradient that it needs most.
 */
static void cross_entropy_block(const fs_kernels *kernels, real *restrict all,
                                real *restrict accepted, size_t choices, size_t columns,
                                size_t pitch, const uint8_t *restrict labels, real scale,
                                fs_choice_loss *total)
{
    real top[COLUMN_BLOCK];
    real accepted_top[COLUMN_BLOCK];
    real sum[COLUMN_BLOCK] = {0};
    real accepted_sum[COLUMN_BLOCK] = {0};
    for (size_t i = 0; i < columns; i++)
        top[i] = accepted_top[i] = LOWEST_LOGIT;

    for (size_t c = 0; c < choices; c++) {
        const int bit = 1 << c;
        for (size_t i = 0; i < columns; i++) {
            const real logit = all[c * pitch + i];
            const real kept = labels[i] & bit ? logit : LOWEST_LOGIT;
            accepted[c * pitch + i] = kept;
            top[i] = logit > top[i] ? logit : top[i];
            accepted_top[i] = kept > accepted_top[i] ? kept : accepted_top[i];
        }
    }
    for (size_t c = 0; c < choices; c++) {
        for (size_t i = 0; i < columns; i++) {
            const real below = all[c * pitch + i] - top[i];
            const real accepted_below = accepted[c * pitch + i] - accepted_top[i];
            all[c * pitch + i] = below < LOWEST_EXPONENT ? LOWEST_EXPONENT : below;
            accepted[c * pitch + i] =
                accepted_below < LOWEST_EXPONENT ? LOWEST_EXPONENT : accepted_below;
        }
        kernels->exp(all + c * pitch, columns);
        kernels->exp(accepted + c * pitch, columns);
        kernels->add_scaled(sum, 1, all + c * pitch, columns);
        kernels->add_scaled(accepted_sum, 1, accepted + c * pitch, columns);
    }

    /* Each ratio lies between 1/8 and 8, so a block's product fits a double: one logarithm. */
    double ratios = 1;
    for (size_t i = 0; i < columns; i++) {
        const bool labelled = labels[i] != 0;
        if (labelled) {
            ratios *= (double)(sum[i] / accepted_sum[i]);
            total->loss += (double)(top[i] - accepted_top[i]);
            total->correct += top[i] == accepted_top[i];
        }
        sum[i] = labelled ? scale / sum[i] : 0;
        accepted_sum[i] = labelled ? scale / accepted_sum[i] : 0;
    }
    total->loss += log(ratios);
    for (size_t c = 0; c < choices; c++)
        for (size_t i = 0; i < columns; i++)
            all[c * pitch + i] =
                all[c * pitch + i] * sum[i] - accepted[c * pitch + i] * accepted_sum[i];
}

fs_choice_loss fs_cross_entropy(const fs_kernels *kernels, real *logits, size_t choices,
                                size_t columns, size_t pitch, const uint8_t *labels, real scale,
                                real *scratch)
{
    FS_ASSERT(choices <= 8 * sizeof *labels && columns <= pitch);
    fs_choice_loss total = {0};
    for (size_t first = 0; first < columns; first += COLUMN_BLOCK)
        cross_entropy_block(kernels, logits + first, scratch + first, choices,
                            fs_min(COLUMN_BLOCK, columns - first), pitch, labels + first, scale,
                            &total);
    return total;
}
