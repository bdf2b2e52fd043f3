#include "terrain/scroll.h"

/* In cells. A costmap's origin is often rounded to a float on its way. */
#define WHOLE_CELL_TOLERANCE 0.01

/* The cells that were on the map before a move `by`, where they lie after it. */
static fs_box kept_part(fs_box bounds, fs_cell by)
{
    const fs_box kept =
        fs_box_overlap(bounds, (fs_box){-by.x, -by.y, bounds.right - by.x, bounds.bottom - by.y});
    return fs_box_is_empty(kept) ? (fs_box){0} : kept;
}

static uint8_t *value_at(const fs_scrolled_plane *plane, int32_t x, int32_t y)
{
    return (uint8_t *)plane->first + ((size_t)y * plane->stride + (size_t)x) * plane->size;
}

static void fill(const fs_scrolled_plane *plane, int32_t first, int32_t end, int32_t y)
{
    for (int32_t x = first; plane->fill && x < end; x++)
        memcpy(value_at(plane, x, y), plane->fill, plane->size);
}

void fs_scroll_plane(const fs_scrolled_plane *plane, fs_box bounds, fs_cell by)
{
    const fs_box kept = kept_part(bounds, by);
    for (int32_t i = 0; i < bounds.bottom; i++) {
        const int32_t y =
            by.y > 0 ? i : bounds.bottom - 1 - i; /* Each row is read before written. */
        if (y < kept.top || y >= kept.bottom) {
            fill(plane, 0, bounds.right, y);
            continue;
        }
        memmove(value_at(plane, kept.left, y), value_at(plane, kept.left + by.x, y + by.y),
                fs_box_width(kept) * plane->size);
        fill(plane, 0, kept.left, y);
        fill(plane, kept.right, bounds.right, y);
    }
}

static void scroll_floats(const fs_layers *layers, float *planes, size_t count, float fill,
                          fs_cell by)
{
    for (size_t i = 0; i < count; i++)
        fs_scroll_plane(&(fs_scrolled_plane){planes + i * fs_box_area(layers->bounds), sizeof fill,
                                             fs_box_width(layers->bounds), &fill},
                        layers->bounds, by);
}

static void scroll_walls_and_masks(const fs_layers *layers, uint8_t unknown, fs_cell by)
{
    const size_t width = fs_box_width(layers->bounds);
    fs_scroll_plane(&(fs_scrolled_plane){layers->cells, 1, width, &unknown}, layers->bounds, by);
    if (layers->allowed)
        fs_scroll_plane(&(fs_scrolled_plane){layers->allowed, 1, width, &(uint8_t){UINT8_MAX}},
                        layers->bounds, by);
}

static void scroll_nodes(const fs_move_graph *graph, void *nodes, size_t size, fs_cell by)
{
    uint8_t *first = (uint8_t *)nodes + fs_move_graph_margin(graph) * size;
    fs_scroll_plane(&(fs_scrolled_plane){first, size, graph->stride, NULL}, graph->bounds, by);
}

/* Only the rim is then left to prepare: where the map's edge was, or is, within sight. */
static void scroll_graph(fs_terrain *terrain, fs_cell by)
{
    const fs_move_graph *graph = &terrain->graph;
    const fs_box bounds = graph->bounds;
    scroll_nodes(graph, graph->zones, 1, by);
    scroll_nodes(graph, graph->exits, 1, by);
    if (!graph->per_move)
        scroll_nodes(graph, graph->arrivals, 1, by);
    scroll_nodes(graph, graph->costs, sizeof(real) * (graph->per_move ? FS_MAX_MOVES : 1), by);
    if (graph->clearance_range > 0)
        scroll_nodes(graph, graph->clearances, sizeof(fs_clearance), by);
    for (size_t i = 0; i < fs_box_tile_count(bounds); i++) {
        const fs_rate_bounds rates = fs_rates_measure(graph, &terrain->adopted, i);
        fs_rates_set(&terrain->rates, i, &rates);
    }
    fs_region_add(&terrain->unlabelled, bounds);

    const fs_box sound = fs_box_grown(kept_part(bounds, by), -terrain->wall_range);
    fs_terrain_invalidate(terrain, (fs_box){0, 0, bounds.right, sound.top});
    fs_terrain_invalidate(terrain, (fs_box){0, sound.bottom, bounds.right, bounds.bottom});
    fs_terrain_invalidate(terrain, (fs_box){0, 0, sound.left, bounds.bottom});
    fs_terrain_invalidate(terrain, (fs_box){sound.right, 0, bounds.right, bounds.bottom});
}

static fs_cell cells_to(const fs_layers *layers, fs_point origin)
{
    const fs_point to = fs_frame_on_map(&layers->frame, origin);
    const fs_point whole = {round(to.x), round(to.y)};
    const bool keeps_cells = fs_distance(to, whole) <= WHOLE_CELL_TOLERANCE &&
                             fabs(whole.x) < layers->bounds.right &&
                             fabs(whole.y) < layers->bounds.bottom;
    return keeps_cells ? (fs_cell){(int32_t)whole.x, (int32_t)whole.y}
                       : (fs_cell){layers->bounds.right, layers->bounds.bottom};
}

void fs_terrain_scroll(fs_terrain *terrain, fs_point origin, uint8_t unknown)
{
    fs_layers *layers = &terrain->layers;
    const fs_cell by = cells_to(layers, origin);
    if (by.x < layers->bounds.right) /* Snapped, so that many small errors cannot add up. */
        origin = fs_frame_position(&layers->frame, (fs_point){by.x, by.y});
    layers->frame.origin = terrain->adopted.frame.origin = origin;
    if (by.x == 0 && by.y == 0)
        return;
    scroll_walls_and_masks(layers, unknown, by);
    scroll_floats(layers, layers->factors, layers->factor_planes, 1, by);
    scroll_floats(layers, layers->features, layers->channels, 0, by);
    terrain->placement++;

    if (terrain->has_graph && fs_terrain_is_current(terrain)) {
        scroll_walls_and_masks(&terrain->adopted, unknown, by);
        scroll_graph(terrain, by);
    } else {
        fs_region_clear(&terrain->unprepared);
        fs_terrain_invalidate(terrain, layers->bounds);
    }
    terrain->is_in_round = terrain->is_searchable = false;
}
