#include "sim/env/tally.h"

#include "base/invariant.h"

enum {
    LONG_EPISODE =
        5 /* An episode is long if its shortest solution has this many actions or more. */
};

double fs_spl(bool succeeded, uint32_t shortest, uint32_t steps)
{
    FS_ASSERT(!succeeded || steps > 0);
    return succeeded ? (double)shortest / steps : 0;
}

void fs_tally_add(fs_tally *tally, const fs_tally *more)
{
    tally->episodes += more->episodes;
    tally->successes += more->successes;
    tally->spl += more->spl;
}

void fs_tallies_add_episode(fs_tallies *tallies, bool succeeded, uint32_t shortest, uint32_t steps)
{
    const fs_tally episode = {
        .episodes = 1,
        .successes = succeeded,
        .spl = fs_spl(succeeded, shortest, steps),
    };
    fs_tally_add(&tallies->all, &episode);
    if (shortest >= LONG_EPISODE)
        fs_tally_add(&tallies->long_only, &episode);
    tallies->unsolvable += shortest == 0;
}
