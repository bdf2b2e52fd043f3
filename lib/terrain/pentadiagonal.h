/* The minimum of a convex quadratic whose matrix is pentadiagonal, with bounds on each unknown. */
#ifndef FS_TERRAIN_PENTADIAGONAL_H
#define FS_TERRAIN_PENTADIAGONAL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct fs_unknown {
    double row[3]; /* Of the symmetric matrix, from the diagonal on. */
    double gradient;
    double least, most;

    double value;
    bool is_at_bound;  /* With `value`, the guess that the next solve starts from. */
    double reduced[2]; /* The row after elimination. */
} fs_unknown;

/* The work is bounded. If it runs out, the values keep their bounds but miss the minimum. */
void fs_pentadiagonal_minimise(fs_unknown *unknowns, size_t count);

#endif
