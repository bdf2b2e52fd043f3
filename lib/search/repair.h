/* The steps by which a flow field mends its labels, after the terrain has changed in some boxes. */
#ifndef FS_SEARCH_REPAIR_H
#define FS_SEARCH_REPAIR_H

#include "search/dijkstra.h"

typedef struct fs_repair {
    const uint8_t *goals; /* [nodes]: 1 on each goal, which counts only while its cell is open. */
    uint32_t *lost;
    size_t capacity, count;
    size_t traced;   /* How many of the lost have had their followers found. */
    bool overflowed; /* So much is lost that starting afresh is cheaper. */
} fs_repair;

void fs_repair_lay_out(fs_repair *repair, fs_arena *arena, size_t cells, const uint8_t *goals);
void fs_repair_begin(fs_repair *repair);

/* Lose each label in `box` that is now too good. */
void fs_repair_check(fs_repair *repair, fs_dijkstra *search, fs_box box);

/*
 * Lose each label that rested on a lost one; and seed the lost cells from their neighbours. Both
 * work until `*budget` is spent, and return whether they have finished.
 */
bool fs_repair_trace(fs_repair *repair, fs_dijkstra *search, int64_t *budget);
bool fs_repair_seed_lost(fs_repair *repair, fs_dijkstra *search, int64_t *budget);

/* Seed the cells of `box`, or only those in the inflation zone. Returns how many there were. */
size_t fs_repair_seed(const fs_repair *repair, fs_dijkstra *search, fs_box box, bool escapes_only);

#endif
