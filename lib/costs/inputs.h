/* What the cost network sees of a map. */
#ifndef FS_COSTS_INPUTS_H
#define FS_COSTS_INPUTS_H

#include "costs/network.h"

enum {
    FS_SCALES = 3, /* Each distance is given as its nearness at three scales. */
    FS_RING_WALL_INPUTS = FS_SCALES + 1 /* A ray, and how the clearance changes in its direction. */
};

/* Where a move's direction stands in the ring. */
size_t fs_ring_position(const fs_layers *layers, size_t move);

void fs_cost_inputs_measure_walls(const fs_cost_network *network, fs_cost_memory *memory,
                                  const fs_layers *layers, fs_box tile);

/* Fill `centre` and `ring` for the batch's cells, which lie in the tile last measured. */
void fs_cost_inputs_gather(const fs_cost_network *network, fs_cost_memory *memory,
                           const fs_layers *layers);

#endif
