/* Running totals of how episodes ended: their count, their successes and their SPL. */
#ifndef FS_SIM_ENV_TALLY_H
#define FS_SIM_ENV_TALLY_H

#include <stdbool.h>
#include <stdint.h>

/* Sums over finished episodes. */
typedef struct fs_tally {
    uint64_t episodes, successes;
    double spl;
} fs_tally;

typedef struct fs_tallies {
    fs_tally all, long_only;
    uint64_t unsolvable;
} fs_tallies;

/* Success weighted by path length. Both lengths count actions. */
double fs_spl(bool succeeded, uint32_t shortest, uint32_t steps);

void fs_tally_add(fs_tally *tally, const fs_tally *more);

/* Add one finished episode. `shortest` is 0 if the episode had no solution. */
void fs_tallies_add_episode(fs_tallies *tallies, bool succeeded, uint32_t shortest, uint32_t steps);

#endif
