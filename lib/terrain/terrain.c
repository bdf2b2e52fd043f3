#include "terrain/terrain.h"

#include "geometry/nearest.h"
#include "terrain/clearance.h"

/* Stands in for the least rate of a map on which nothing can move. */
#define MOST_LEAST_RATE 1e6

enum {
    SPARE_HISTORY = 256 /* So that even a small map remembers many small changes. */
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
    fs_distance_transform_lay_out(&terrain->transform, arena, range);
    terrain->wall_range = range + 1;
    fs_region_lay_out(&terrain->pending, arena, bounds);
    fs_region_lay_out(&terrain->unprepared, arena, bounds);
    terrain->least_rate = MOST_LEAST_RATE;
    terrain->history_length = fs_box_tile_count(bounds) + SPARE_HISTORY;
    FS_TAKE(arena, terrain->history, terrain->history_length, 1);
    if (FS_TAKE(arena, terrain->tile_rates, fs_box_tile_count(bounds), 1))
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
    for (size_t i = 0; pricing->adopt && i < terrain->unprepared.count; i++)
        pricing->adopt(pricing->argument, fs_region_box(&terrain->unprepared, i));
    if (pricing->begin && pricing->begin(pricing->argument))
        fs_region_add(&terrain->unprepared, layers->bounds);
}

static void prepare_box(fs_terrain *terrain, const fs_pricing *pricing, fs_box box)
{
    const fs_box bounds = terrain->layers.bounds;
    fs_move_graph_prepare(&terrain->graph, &terrain->adopted, &terrain->transform, box);
    if (pricing->apply)
        pricing->apply(pricing->argument, box);

    terrain->history[++terrain->revision % terrain->history_length] = box;

    const size_t tile = fs_box_tile_of(bounds, (fs_cell){box.left, box.top});
    const double rate = fs_move_graph_least_rate(&terrain->graph, fs_box_tile(bounds, tile));
    terrain->may_raise_least |=
        terrain->tile_rates[tile] <= terrain->least_rate && rate > terrain->tile_rates[tile];
    terrain->tile_rates[tile] = rate;
    terrain->least_rate = fmin(terrain->least_rate, rate);
}

/* The least rate can rise again, so that a cheap cell which is gone does not weaken A*. */
static void end_round(fs_terrain *terrain)
{
    if (terrain->may_raise_least) {
        terrain->least_rate = MOST_LEAST_RATE;
        for (size_t i = 0; i < fs_box_tile_count(terrain->layers.bounds); i++)
            terrain->least_rate = fmin(terrain->least_rate, terrain->tile_rates[i]);
    }
    FS_ASSERT(terrain->least_rate >= FS_LEAST_RATE);
    terrain->may_raise_least = terrain->is_in_round = false;
    terrain->is_searchable = true;
}

bool fs_terrain_run_round(fs_terrain *terrain, const fs_pricing *pricing, int64_t *budget)
{
    FS_ASSERT(terrain->has_graph && terrain->is_in_round == (terrain->unprepared.count > 0));
    if (!terrain->is_in_round)
        adopt_changes(terrain, pricing, budget);
    terrain->is_in_round = true;
    while (terrain->unprepared.count > 0 && *budget > 0) {
        const fs_box box = fs_region_take(&terrain->unprepared);
        prepare_box(terrain, pricing, box);
        *budget -= (int64_t)fs_box_area(box) * pricing->updates_a_cell;
    }
    if (terrain->unprepared.count == 0)
        end_round(terrain);
    return !terrain->is_in_round;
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
