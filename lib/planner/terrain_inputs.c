/* What a host tells a terrain: the layers of its map, and where it lies. */
#include "base/status.h"
#include "planner/terrain_handle.h"
#include "terrain/scroll.h"

#include <inttypes.h>

#define LEAST_FACTOR 0.01F
#define MOST_FACTOR 1e6F

/* Check a rectangle, and a buffer of `planes` planes that fills it. */
static foresim_status read_box(const foresim_terrain *terrain, const uint32_t rectangle[4],
                               const char *name, const void *values, size_t length, size_t planes,
                               fs_box *box)
{
    if (!values)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is NULL", name);
    *box = terrain->map.layers.bounds;
    if (rectangle) {
        const uint64_t right = (uint64_t)rectangle[0] + rectangle[2];
        const uint64_t bottom = (uint64_t)rectangle[1] + rectangle[3];
        if (right > terrain->config.width || bottom > terrain->config.height)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "the rectangle of %" PRIu32 "x%" PRIu32 " at (%" PRIu32 ", %" PRIu32
                           ") does not fit the %" PRIu32 "x%" PRIu32 " map",
                           rectangle[2], rectangle[3], rectangle[0], rectangle[1],
                           terrain->config.width, terrain->config.height);
        *box =
            (fs_box){(int32_t)rectangle[0], (int32_t)rectangle[1], (int32_t)right, (int32_t)bottom};
    }
    return fs_check_length(name, length, planes * fs_box_area(*box));
}

/* One plane of a layer, whose cells affect the move graph up to `range` cells away. */
typedef struct layer_plane {
    void *plane;
    size_t size;          /* Of a cell. */
    const uint8_t *codes; /* For cells of one byte; or NULL. */
    int32_t range;
} layer_plane;

/* Store up to a tile's width of cells, and note those that differ from what was there. */
static void store_run(foresim_terrain *terrain, const layer_plane *to, fs_cell start, size_t count,
                      const uint8_t *given)
{
    uint8_t translated[FS_TILE];
    if (to->codes) {
        for (size_t i = 0; i < count; i++)
            translated[i] = to->codes[given[i]];
        given = translated;
    }
    uint8_t *held = (uint8_t *)to->plane + fs_layers_index(&terrain->map.layers, start) * to->size;
    size_t first = 0;
    size_t last = count * to->size - 1;
    if (memcmp(held, given, last + 1) == 0)
        return;
    while (first < last && held[first] == given[first])
        first++;
    while (last > first && held[last] == given[last])
        last--;
    memcpy(held, given, count * to->size);

    const fs_box changed = {start.x + (int32_t)(first / to->size), start.y,
                            start.x + (int32_t)(last / to->size) + 1, start.y + 1};
    fs_terrain_invalidate(&terrain->map, fs_box_grown(changed, to->range));
    if (to->plane == terrain->map.layers.cells)
        terrain->unrecognised_cells =
            fs_size_add(terrain->unrecognised_cells, fs_box_area(changed));
}

static void store(foresim_terrain *terrain, const layer_plane *to, fs_box box, const void *values)
{
    const uint8_t *given = values;
    for (fs_cell start = {0, box.top}; start.y < box.bottom; start.y++)
        for (start.x = box.left; start.x < box.right; start.x += FS_TILE) {
            const size_t count = (size_t)fs_min_int(FS_TILE, box.right - start.x);
            store_run(terrain, to, start, count, given);
            given += count * to->size;
        }
}

static void store_floats(foresim_terrain *terrain, float *layer, size_t planes, int32_t range,
                         fs_box box, const float *values)
{
    for (size_t plane = 0; plane < planes; plane++) {
        float *held = layer + plane * fs_box_area(terrain->map.layers.bounds);
        store(terrain, &(layer_plane){held, sizeof *layer, NULL, range}, box,
              values + plane * fs_box_area(box));
    }
}

static foresim_status check_occupancy(const int8_t *cells, size_t length)
{
    uint8_t most = 0;
    for (size_t i = 0; i < length; i++) {
        const uint8_t shifted = (uint8_t)(cells[i] + 1);
        most = shifted > most ? shifted : most;
    }
    for (size_t i = 0; most > 101 && i < length; i++)
        if (cells[i] < -1 || cells[i] > 100)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                           "cells[%zu] is %d, expected an occupancy of -1 to 100", i, cells[i]);
    return FORESIM_OK;
}

foresim_status foresim_terrain_set_map(foresim_terrain *terrain, const uint32_t rectangle[4],
                                       const void *cells, size_t length)
{
    FS_REQUIRE(terrain);
    fs_box box;
    FS_TRY(read_box(terrain, rectangle, "cells", cells, length, 1, &box));
    if (terrain->config.encoding == FORESIM_MAP_OCCUPANCY)
        FS_TRY(check_occupancy(cells, length));
    const int32_t range = terrain->map.wall_range;
    store(terrain, &(layer_plane){terrain->map.layers.cells, 1, terrain->codes, range}, box, cells);
    return FORESIM_OK;
}

foresim_status foresim_terrain_set_costs(foresim_terrain *terrain, const uint32_t rectangle[4],
                                         const float *factors, size_t length)
{
    FS_REQUIRE(terrain);
    const size_t planes = terrain->map.layers.factor_planes;
    if (terrain->planner->is_vin)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED, "a VIN takes no costs; use a cost planner");
    if (planes == 0)
        return FS_FAIL(FORESIM_ERROR_STATE, "the map was made with no cost_planes");
    fs_box box;
    FS_TRY(read_box(terrain, rectangle, "factors", factors, length, planes, &box));
    for (size_t i = 0; i < length; i++)
        if (!(factors[i] >= LEAST_FACTOR && factors[i] <= MOST_FACTOR))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "factors[%zu] is %s, expected 0.01 to 1000000",
                           i, FS_DECIMAL(factors[i]));
    store_floats(terrain, terrain->map.layers.factors, planes, 1, box, factors);
    return FORESIM_OK;
}

foresim_status foresim_terrain_set_allowed_moves(foresim_terrain *terrain,
                                                 const uint32_t rectangle[4], const uint8_t *masks,
                                                 size_t length)
{
    FS_REQUIRE(terrain);
    if (!terrain->map.layers.allowed)
        return FS_FAIL(FORESIM_ERROR_STATE, "the map was made without one_way");
    fs_box box;
    FS_TRY(read_box(terrain, rectangle, "masks", masks, length, 1, &box));
    store(terrain, &(layer_plane){terrain->map.layers.allowed, 1, NULL, 1}, box, masks);
    return FORESIM_OK;
}

foresim_status foresim_terrain_set_features(foresim_terrain *terrain, const uint32_t rectangle[4],
                                            const float *features, size_t length)
{
    FS_REQUIRE(terrain);
    const size_t planes = terrain->map.layers.channels;
    if (planes == 0)
        return FS_FAIL(FORESIM_ERROR_STATE, "the planner has no channels for features");
    fs_box box;
    FS_TRY(read_box(terrain, rectangle, "features", features, length, planes, &box));
    FS_TRY(fs_check_bounded("features", features, length, FS_MOST_FEATURE));
    store_floats(terrain, terrain->map.layers.features, planes,
                 fs_pricer_feature_range(&terrain->pricer), box, features);
    return FORESIM_OK;
}

foresim_status foresim_terrain_set_image(foresim_terrain *terrain, const float *image,
                                         size_t length)
{
    FS_REQUIRE(terrain);
    FS_TRY(fs_planner_check_front_end(terrain->planner));
    FS_REQUIRE_BUFFER(image, length, fs_front_image_size(&terrain->front));
    FS_TRY(fs_check_bounded("image", image, length, FS_MOST_FEATURE));
    const foresim_planner *planner = terrain->planner;
    const fs_pass pass = {.kernels = fs_kernels_for(terrain->object.context),
                          .weights = planner->weights};
    fs_front_end_forward(&planner->front, &pass, &terrain->front, image);

    const size_t area = fs_box_area(terrain->map.layers.bounds);
    for (size_t i = 0; i < area; i++)
        if (!isfinite(terrain->front.hazards[i]))
            return FS_FAIL(FORESIM_ERROR_NUMERIC, "the front end's values overflowed");
    fs_copy(terrain->hazards, terrain->front.hazards, area);
    terrain->has_image = true;
    for (size_t i = 0; !planner->is_vin && i < area; i++)
        terrain->map.layers.factors[i] = (float)fs_hazard_factor(terrain->hazards[i]);
    fs_terrain_invalidate(&terrain->map, terrain->map.layers.bounds);
    return FORESIM_OK;
}

foresim_status foresim_terrain_set_origin(foresim_terrain *terrain, double x, double y)
{
    FS_REQUIRE(terrain);
    FS_TRY(fs_check_range("x", x, -FS_FURTHEST_ORIGIN, FS_FURTHEST_ORIGIN));
    FS_TRY(fs_check_range("y", y, -FS_FURTHEST_ORIGIN, FS_FURTHEST_ORIGIN));
    if (terrain->config.resolution == 0)
        return FS_FAIL(FORESIM_ERROR_STATE, "the map has no resolution, and so no origin");
    if (terrain->planner->front.scale > 0)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED, "a map that is read from an image cannot move");
    const uint64_t placement = terrain->map.placement;
    fs_terrain_scroll(&terrain->map, (fs_point){x, y}, terrain->codes[FS_UNKNOWN_VALUE]);
    if (placement == terrain->map.placement)
        return FORESIM_OK;
    terrain->unrecognised_cells = SIZE_MAX;
    if (terrain->pricer.side > 1) /* The blocks now hold other cells. */
        fs_terrain_invalidate(&terrain->map, terrain->map.layers.bounds);
    return FORESIM_OK;
}
