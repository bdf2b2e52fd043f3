#include "terrain/terrain.h"

#include "geometry/nearest.h"
#include "terrain/clearance.h"

enum {
    SPARE_HISTORY = 256,  /* So that even a small map remembers many small changes. */
    LABELS_AN_UPDATE = 4, /* Of the budget. */
    TILES_WORTH_A_THREAD = 32,
    LARGEST_BATCH = 256, /* Of boxes that are prepared together. */
    MOST_WORKERS = LARGEST_BATCH / TILES_WORTH_A_THREAD
};

static void lay_out_layers(fs_layers *layers, fs_arena *arena, bool one_way)
{
    const size_t area = fs_box_area(layers->bounds);
    FS_TAKE(arena, layers->cells, area, 1);
    FS_TAKE(arena, layers->features, layers->channels, area);
    if (one_way && FS_TAKE(arena, layers->allowed, area, 1))
        memset(layers->allowed, UINT8_MAX, area);
    if (FS_TAKE(arena, layers->factors, layers->factor_planes, area))
        for (size_t i = 0; i < layers->factor_planes * area; i++)
            layers->factors[i] = 1;
}

void fs_terrain_lay_out(fs_terrain *terrain, fs_arena *arena, const fs_terrain_shape *shape)
{
    const fs_layers *layers = &terrain->layers;
    const fs_box bounds = layers->bounds;
    lay_out_layers(&terrain->layers, arena, shape->one_way);
    terrain->has_graph = shape->has_graph;
    if (!shape->has_graph)
        return;

    terrain->adopted = *layers;
    FS_TAKE(arena, terrain->adopted.cells, fs_box_area(bounds), 1);
    if (shape->one_way)
        FS_TAKE(arena, terrain->adopted.allowed, fs_box_area(bounds), 1);
    fs_move_graph_lay_out(&terrain->graph, arena, fs_box_width(bounds), fs_box_height(bounds),
                          shape->per_move, shape->clearance_range);
    fs_move_graph_place(&terrain->graph, layers, bounds);

    const int32_t range = fs_max_int(shape->clearance_range, fs_layers_radius_range(layers));
    terrain->context = shape->context;
    terrain->workers = fs_min(fs_min(shape->context->config.threads, MOST_WORKERS),
                              fs_max(1, fs_box_tile_count(bounds) / TILES_WORTH_A_THREAD));
    FS_TAKE(arena, terrain->transforms, terrain->workers, 1);
    for (size_t i = 0; i < terrain->workers; i++)
        fs_distance_transform_lay_out(terrain->transforms ? terrain->transforms + i
                                                          : &(fs_distance_transform){0},
                                      arena, range);
    terrain->wall_range = range + 1;
    fs_region_lay_out(&terrain->pending, arena, bounds);
    fs_region_lay_out(&terrain->unprepared, arena, bounds);
    fs_region_lay_out(&terrain->unlabelled, arena, bounds);
    fs_rates_lay_out(&terrain->rates, arena, bounds);
    fs_components_lay_out(&terrain->components, arena, &terrain->graph);
    if (!shape->per_move && !shape->one_way && layers->moves == FS_MAX_MOVES)
        fs_jump_points_lay_out(&terrain->jump_points, arena, bounds);
    terrain->history_length = fs_box_tile_count(bounds) + SPARE_HISTORY;
    if (FS_TAKE(arena, terrain->history, terrain->history_length, 1))
        fs_terrain_invalidate(terrain, bounds);
}

void fs_terrain_invalidate(fs_terrain *terrain, fs_box box)
{
    if (terrain->has_graph)
        fs_region_add(&terrain->pending, box);
    else
        terrain->revision++;
}

/* All at once, since half of a change could make a graph that contradicts itself. */
static void adopt_changes(fs_terrain *terrain, const fs_pricing *pricing, int64_t *budget)
{
    const fs_layers *layers = &terrain->layers;
    *budget -= (int64_t)(terrain->pending.area / FS_COPIES_AN_UPDATE);
    while (terrain->pending.count > 0) {
        const fs_box box = fs_region_take(&terrain->pending);
        for (int32_t y = box.top; y < box.bottom; y++) {
            const size_t first = fs_layers_index(layers, (fs_cell){box.left, y});
            memcpy(terrain->adopted.cells + first, layers->cells + first, fs_box_width(box));
            if (layers->allowed)
                memcpy(terrain->adopted.allowed + first, layers->allowed + first,
                       fs_box_width(box));
        }
        fs_region_add(&terrain->unprepared, box);
    }
    if (pricing->begin)
        pricing->begin(pricing->argument);
}

/* Each box lies in a tile of its own, so threads can prepare them in any order. */
typedef struct batch {
    fs_terrain *terrain;
    const fs_pricing *pricing;
    size_t count;
    atomic_size_t next;
    fs_box boxes[LARGEST_BATCH];
    fs_rate_bounds rates[LARGEST_BATCH];
} batch;

static size_t tile_of(const fs_terrain *terrain, fs_box box)
{
    return fs_box_tile_of(terrain->layers.bounds, (fs_cell){box.left, box.top});
}

static void prepare_boxes(void *argument, size_t worker)
{
    batch *b = argument;
    const fs_terrain *terrain = b->terrain;
    for (size_t i; (i = atomic_fetch_add(&b->next, 1)) < b->count;) {
        fs_move_graph_prepare(&terrain->graph, &terrain->adopted, terrain->transforms + worker,
                              b->boxes[i]);
        if (b->pricing->apply)
            b->pricing->apply(b->pricing->argument, worker, b->boxes[i]);
        b->rates[i] =
            fs_rates_measure(&terrain->graph, &terrain->adopted, tile_of(terrain, b->boxes[i]));
    }
}

static void price_blocks(void *argument, size_t worker)
{
    batch *b = argument;
    for (size_t i; (i = atomic_fetch_add(&b->next, 1)) < b->count;)
        b->pricing->price_blocks(b->pricing->argument, worker, b->boxes[i]);
}

static void run_batch(batch *b, foresim_task task, fs_region *region, int64_t updates_a_cell,
                      int64_t *budget)
{
    atomic_init(&b->next, 0);
    for (b->count = 0; b->count < LARGEST_BATCH && region->count > 0 && *budget > 0; b->count++) {
        b->boxes[b->count] = fs_region_take(region);
        *budget -= (int64_t)fs_box_area(b->boxes[b->count]) * updates_a_cell;
    }
    fs_parallel_for(b->terrain->context, task, b,
                    fs_min(b->terrain->workers, fs_max(1, b->count / TILES_WORTH_A_THREAD)));
}

static void prepare_batch(fs_terrain *terrain, const fs_pricing *pricing, int64_t *budget)
{
    batch b;
    b.terrain = terrain;
    b.pricing = pricing;
    if (pricing->blocks && pricing->blocks->count > 0) {
        run_batch(&b, price_blocks, pricing->blocks, pricing->updates_a_block, budget);
        return;
    }
    run_batch(&b, prepare_boxes, &terrain->unprepared, pricing->updates_a_cell, budget);
    for (size_t i = 0; i < b.count; i++) {
        terrain->history[++terrain->revision % terrain->history_length] = b.boxes[i];
        fs_rates_set(&terrain->rates, tile_of(terrain, b.boxes[i]), b.rates + i);
        fs_region_add(&terrain->unlabelled, fs_box_grown(b.boxes[i], 1));
    }
}

static void label_tile(fs_terrain *terrain, int64_t *budget)
{
    const fs_box bounds = terrain->layers.bounds;
    const size_t tile = tile_of(terrain, fs_region_take(&terrain->unlabelled));
    fs_components_label(&terrain->components, tile);
    if (terrain->jump_points.rows.words)
        fs_jump_points_mark(&terrain->jump_points, &terrain->graph, fs_box_tile(bounds, tile));
    *budget -= (int64_t)fs_box_area(fs_box_tile(bounds, tile)) / LABELS_AN_UPDATE;
}

bool fs_terrain_run_round(fs_terrain *terrain, const fs_pricing *pricing, int64_t *budget)
{
    FS_ASSERT(terrain->has_graph && (terrain->is_in_round || terrain->unprepared.count == 0));
    if (!terrain->is_in_round)
        adopt_changes(terrain, pricing, budget);
    terrain->is_in_round = true;
    while (terrain->unprepared.count > 0 && *budget > 0)
        prepare_batch(terrain, pricing, budget);
    if (terrain->unprepared.count > 0)
        return false;
    while (terrain->unlabelled.count > 0 && *budget > 0)
        label_tile(terrain, budget);
    if (terrain->unlabelled.count > 0 || !fs_components_join(&terrain->components, budget))
        return false;

    fs_rates_tighten(&terrain->rates, terrain->layers.bounds);
    FS_ASSERT(terrain->rates.whole.least >= FS_LEAST_RATE);
    terrain->is_in_round = false;
    terrain->is_searchable = true;
    return true;
}

void fs_terrain_list_changes(const fs_terrain *terrain, uint64_t revision, fs_region *region)
{
    if (terrain->revision - revision > terrain->history_length) {
        fs_region_add(region, terrain->layers.bounds);
        return;
    }
    /* A cost is kept where its move ends, so the cells around a box have changed too. */
    while (revision++ < terrain->revision)
        fs_region_add(region,
                      fs_box_grown(terrain->history[revision % terrain->history_length], 1));
}

bool fs_terrain_is_open(const fs_terrain *terrain, fs_cell cell)
{
    return fs_terrain_is_fresh(terrain, cell)
               ? fs_is_open(&terrain->graph, fs_node_of(&terrain->graph, cell))
               : fs_has_room(&terrain->layers, fs_centre_of(cell));
}

static double distance_if_open(const void *terrain, fs_point at, fs_cell cell)
{
    return fs_terrain_is_open(terrain, cell) ? fs_distance(at, fs_centre_of(cell)) : HUGE_VAL;
}

fs_cell fs_terrain_nearest_open_cell(const fs_terrain *terrain, fs_point at, double range)
{
    return fs_nearest_cell(terrain->layers.bounds, at, range, distance_if_open, terrain);
}

/* The cell's clearance narrows the scan to a thin ring. */
double fs_terrain_wall_distance(const fs_terrain *terrain, fs_point at, double range)
{
    const fs_move_graph *graph = &terrain->graph;
    const fs_cell cell = fs_cell_under(at, terrain->layers.bounds);
    double least = 0;
    if (fs_terrain_is_fresh(terrain, cell) && graph->clearance_range > 0) {
        const double clearance = fs_clearance_distance(graph->clearances[fs_node_of(graph, cell)]);
        least = clearance - 1;
        range = clearance < graph->clearance_range ? fmin(range, clearance + 1) : range;
    }
    return least >= range ? range : fs_wall_distance(&terrain->layers, at, least, range);
}
