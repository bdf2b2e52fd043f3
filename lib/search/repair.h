/*
 * Mending a field after its terrain has changed in some boxes.
 *
 * First, check the boxes: a label that is now too good is lost, and so is each that rested on it.
 * Then seed the boxes and the lost cells from their neighbours. A search from there finds what a
 * fresh one would, since a field has only one fixed point.
 */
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

void fs_repair_check(fs_repair *repair, fs_dijkstra *field, fs_box box);

/* These two work until `*budget` is spent, and return whether they have finished. */
bool fs_repair_trace(fs_repair *repair, fs_dijkstra *field, int64_t *budget);
bool fs_repair_seed_lost(fs_repair *repair, fs_dijkstra *field, int64_t *budget);

/* Returns how many cells it looked at. */
size_t fs_repair_seed(const fs_repair *repair, fs_dijkstra *field, fs_box box, bool band_only);

#endif
