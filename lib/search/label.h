/*
 * What a search knows of a cell, in one word: a double whose lowest bits are given to flags.
 *
 *     63..5 the cost to go    4 escaping    3..1 the move    0 waits to be expanded
 *
 * A cell in the inflation zone is escaping: its cost is that of the way to the nearest open cell.
 *
 * Labels order as integers: by cost, and then by move. So the least label is the same in whatever
 * order candidates arrive, and a field does not depend on how it was computed. Sums of float costs
 * are exact in what is left of the double, up to 2^24 steps, so equal routes tie exactly.
 */
#ifndef FS_SEARCH_LABEL_H
#define FS_SEARCH_LABEL_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef uint64_t fs_label;

#define FS_WAITING ((fs_label)1)
#define FS_ESCAPING ((fs_label)16)
#define FS_LABEL_FLAGS ((fs_label)31)
#define FS_GOAL_LABEL ((fs_label)0)

/* A cost of 2^36. Past it the least step would be lost in a sum, so a dearer route is none. */
#define FS_UNREACHED ((fs_label)(1023 + 36) << 52)

static inline fs_label fs_label_of(double cost, size_t move)
{
    fs_label bits;
    memcpy(&bits, &cost, sizeof bits);
    return (bits & ~FS_LABEL_FLAGS) | (fs_label)move << 1;
}

static inline double fs_label_cost(fs_label label)
{
    const fs_label bits = label & ~FS_LABEL_FLAGS;
    double cost;
    memcpy(&cost, &bits, sizeof cost);
    return cost;
}

static inline size_t fs_label_move(fs_label label)
{
    return (size_t)(label >> 1 & 7);
}

static inline bool fs_label_is_reached(fs_label label)
{
    return label < FS_UNREACHED;
}

static inline bool fs_label_is_goal(fs_label label)
{
    return label <= FS_LABEL_FLAGS;
}

/* Whether the cell's cost rests on that of its neighbour by `move`. */
static inline bool fs_label_follows(fs_label label, size_t move)
{
    return fs_label_move(label) == move && fs_label_is_reached(label) && !fs_label_is_goal(label);
}

#endif
