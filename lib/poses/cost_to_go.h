/*
 * The heuristic of a search over poses: the plain cost between a stop and each block of the coarse
 * map, whatever the heading.
 *
 * It is found by A* from that stop toward the other, which rests until a block that it has not
 * reached is asked for. Sixteen directions keep it within 3% of the straight distance.
 */
#ifndef FS_POSES_COST_TO_GO_H
#define FS_POSES_COST_TO_GO_H

#include "poses/coarse_map.h"
#include "poses/heap.h"

typedef struct fs_block_label {
    float cost;
    uint32_t mark; /* `era` once it has a cost, and one more once that is final. */
} fs_block_label;

enum {
    FS_MOST_TRAPS = 8
};

/* Boxes of blocks that the field must keep out of. */
typedef struct fs_traps {
    size_t count;
    fs_box boxes[FS_MOST_TRAPS];
} fs_traps;

typedef struct fs_cost_to_go {
    fs_coarse_map *map;
    const fs_traps *traps;
    bool leads_away; /* Whether the body drives from the source, rather than to it. */
    fs_cell toward;
    float least_rate; /* Of a block's side. */
    uint32_t era;
    fs_block_label *labels;
    fs_keyed_heap open;
} fs_cost_to_go;

void fs_cost_to_go_lay_out(fs_cost_to_go *field, fs_arena *arena, fs_coarse_map *map,
                           bool leads_away);

/* Forget all. The search will head for `toward`. `traps` must last as long as it does. */
void fs_cost_to_go_begin(fs_cost_to_go *field, fs_point toward, const fs_traps *traps);
void fs_cost_to_go_add_source(fs_cost_to_go *field, fs_point at);

/* Whether the search has reached a point, or has ended. */
bool fs_cost_to_go_knows(const fs_cost_to_go *field, fs_point at);

/* Search a little further. */
void fs_cost_to_go_advance(fs_cost_to_go *field);

typedef struct fs_slope {
    double cost; /* Infinite if there is no way. Until it is known, the least that it can be. */
    fs_point downhill; /* Of length 1, or 0 where it is not known. */
} fs_slope;

fs_slope fs_cost_to_go_at(const fs_cost_to_go *field, fs_point at);

#endif
