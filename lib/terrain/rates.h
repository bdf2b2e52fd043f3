/* Bounds on the rate, or cost of a unit of length, from which searches make their heuristics. */
#ifndef FS_TERRAIN_RATES_H
#define FS_TERRAIN_RATES_H

#include "terrain/move_graph.h"

/*
 * A discount is a factor below 1 from the host. A few can lower the least rate a hundredfold, and
 * yet save a route next to nothing, so they are counted apart.
 */
typedef struct fs_rate_bounds {
    double least;
    double usual;      /* The least without the discounts. */
    size_t discounts;  /* How many there are, at most. */
    fs_box discounted; /* Holds them all. */
    bool is_uneven;    /* Whether any move may cost other than its length. */
} fs_rate_bounds;

typedef struct fs_rates {
    fs_rate_bounds *tiles;
    fs_rate_bounds whole; /* Always true of the graph, but loose until it is tightened. */
    bool is_loose;
} fs_rates;

void fs_rates_lay_out(fs_rates *rates, fs_arena *arena, fs_box bounds);

fs_rate_bounds fs_rates_measure(const fs_move_graph *graph, const fs_layers *layers, size_t tile);

/* Take note of what a tile now measures. */
void fs_rates_set(fs_rates *rates, size_t tile, const fs_rate_bounds *now);

/* Forget the cheap or uneven cells that have gone. */
void fs_rates_tighten(fs_rates *rates, fs_box bounds);

#endif
