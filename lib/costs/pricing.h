/* Applying a cost model to a terrain: on the model's grid, and from there on the map's cells. */
#ifndef FS_COSTS_PRICING_H
#define FS_COSTS_PRICING_H

#include "costs/model_grid.h"
#include "costs/network.h"
#include "costs/site.h"
#include "geometry/region.h"
#include "terrain/move_graph.h"

/* What one thread prices a tile in. */
typedef struct fs_pricing_memory {
    fs_cost_memory network;
    fs_log_costs *tile;
} fs_pricing_memory;

typedef struct fs_pricer {
    fs_cost_network network;
    fs_pass pass;
    const fs_site *site; /* The one that the map shows, or NULL. */

    fs_pricing_memory *memories; /* [workers] */

    int32_t side; /* Of a block. With 1, the map is its own model grid, and the rest is unused. */
    fs_layers grid;
    real (*factors)[FS_MAX_MOVES]; /* [blocks], where an open cell is near. */
    fs_region unpriced;            /* The blocks whose factors are out of date. */
} fs_pricer;

/* The caller sets `network` first, and `pass` afterwards. */
void fs_pricer_lay_out(fs_pricer *pricer, fs_arena *arena, const fs_layers *map, size_t workers);

static inline const fs_layers *fs_pricer_grid(const fs_pricer *pricer, const fs_layers *map)
{
    return pricer->side > 1 ? &pricer->grid : map;
}

/* How many of the map's cells away a wall or a feature can affect a cost. */
int32_t fs_pricer_wall_range(const fs_pricer *pricer, const fs_layers *map);
int32_t fs_pricer_feature_range(const fs_pricer *pricer);

/* Bring the model grid up to date with a box of the map. */
void fs_pricer_adopt(fs_pricer *pricer, const fs_layers *map, fs_box box);

/* Add to `unpriced` the blocks from which a region of the map takes its costs. */
void fs_pricer_invalidate(fs_pricer *pricer, const fs_region *cells);

/* Find the factors of a box that was taken from `unpriced`. */
void fs_pricer_price_blocks(const fs_pricer *pricer, size_t worker, const fs_layers *map,
                            fs_box blocks);

/*
 * Multiply the costs of a box of the graph, at most a tile, that has just been prepared. No block
 * may be unpriced.
 */
void fs_pricer_apply(const fs_pricer *pricer, size_t worker, const fs_layers *map,
                     const fs_move_graph *graph, fs_box box);

#endif
