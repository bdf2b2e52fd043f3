/* Linear systems in three unknowns. */
#ifndef FS_GEOMETRY_SOLVE3_H
#define FS_GEOMETRY_SOLVE3_H

#include <stddef.h>

static inline double fs_dot3(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Solve m x = b by Cramer's rule, for a symmetric m. Leaves `x` unchanged if m is singular. */
static inline void fs_solve3(double m[3][3], const double b[3], double x[3])
{
    double cofactors[3][3];
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < 3; j++)
            cofactors[i][j] = m[(i + 1) % 3][(j + 1) % 3] * m[(i + 2) % 3][(j + 2) % 3] -
                              m[(i + 1) % 3][(j + 2) % 3] * m[(i + 2) % 3][(j + 1) % 3];
    const double determinant = fs_dot3(m[0], cofactors[0]);
    for (size_t i = 0; determinant > 0 && i < 3; i++)
        x[i] = fs_dot3(cofactors[i], b) / determinant;
}

#endif
