/* The type that networks compute in. Gradient checks build the library with it set to double. */
#ifndef FS_BASE_REAL_H
#define FS_BASE_REAL_H

#include <math.h>
#include <stddef.h>
#include <string.h>

#ifdef FS_DOUBLE
typedef double real;
#define FS_REAL_MATH(name) name
#else
typedef float real;
#define FS_REAL_MATH(name) name##f
#endif

#define fs_exp FS_REAL_MATH(exp)
#define fs_log FS_REAL_MATH(log)
#define fs_sqrt FS_REAL_MATH(sqrt)
#define fs_tanh FS_REAL_MATH(tanh)
#define fs_abs FS_REAL_MATH(fabs)

static inline void fs_copy(real *to, const real *from, size_t count)
{
    memcpy(to, from, count * sizeof *to);
}

static inline void fs_zero(real *values, size_t count)
{
    memset(values, 0, count * sizeof *values);
}

static inline void fs_from_floats(real *restrict to, const float *restrict from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = (real)from[i];
}

static inline void fs_to_floats(float *restrict to, const real *restrict from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = (float)from[i];
}

/* The first index of the largest value. */
static inline size_t fs_argmax(const real *values, size_t count)
{
    size_t best = 0;
    for (size_t i = 1; i < count; i++)
        if (values[i] > values[best])
            best = i;
    return best;
}

#endif
