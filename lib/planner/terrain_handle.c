/* Making a terrain, and bringing it up to date. */
#include "planner/terrain_handle.h"

#include "base/status.h"

#include <float.h>
#include <inttypes.h>

enum {
    MAX_SIDE = 65536,
    MAX_CELLS = 1 << 28,
    KEPT_CLEARANCE = 16,          /* In cells, unless the radius is larger. */
    CELLS_A_TELLING_CHANGE = 500, /* One cell in this many. */

    /* Of a budget, to prepare a cell and price it: by the network, or from the blocks around it. */
    NETWORK_UPDATES_A_CELL = 5,
    BLEND_UPDATES_A_CELL = 1
};

static const foresim_plan_config defaults = {
    .occupied_from = FS_USUALLY_OCCUPIED,
    .corners = FORESIM_CORNERS_OF_PLANNER,
    .graded_weight = 2,
};

foresim_status foresim_plan_config_init(foresim_plan_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static foresim_status check_frame(const foresim_plan_config *config)
{
    FS_REQUIRE_FIELD(config, resolution, config->resolution == 0 ? 0 : 1e-9, 1e9);
    FS_REQUIRE_FIELD(config, origin_x, -FS_FURTHEST_ORIGIN, FS_FURTHEST_ORIGIN);
    FS_REQUIRE_FIELD(config, origin_y, -FS_FURTHEST_ORIGIN, FS_FURTHEST_ORIGIN);
    FS_REQUIRE_FIELD(config, origin_yaw, -DBL_MAX, DBL_MAX);
    if (config->resolution == 0 &&
        (config->origin_x != 0 || config->origin_y != 0 || config->origin_yaw != 0))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the map has an origin, but its resolution is 0");
    FS_REQUIRE_FIELD(config, radius, 0,
                     FS_MAX_RADIUS * (config->resolution > 0 ? config->resolution : 1));
    return fs_check_range("rows", config->rows, FORESIM_ROWS_AUTO, FORESIM_ROWS_FROM_BOTTOM);
}

static foresim_status check_config(const foresim_plan_config *config,
                                   const foresim_planner *planner)
{
    FS_REQUIRE_FIELD(config, width, 1, planner->is_vin ? FS_MAX_GRID_SIDE : MAX_SIDE);
    FS_REQUIRE_FIELD(config, height, 1, planner->is_vin ? FS_MAX_GRID_SIDE : MAX_SIDE);
    FS_TRY(
        fs_check_range("width times height", (double)config->width * config->height, 1, MAX_CELLS));
    FS_REQUIRE_FIELD(config, encoding, FORESIM_MAP_BINARY, FORESIM_MAP_COSTMAP);
    FS_REQUIRE_FIELD(config, occupied_from, 1, FS_MOST_OCCUPIED);
    FS_REQUIRE_FIELD(config, enter_unknown, 0, 1);
    FS_REQUIRE_FIELD(config, corners, FORESIM_CORNERS_FORBID, FORESIM_CORNERS_OF_PLANNER);
    FS_REQUIRE_FIELD(config, one_way, 0, 1);
    FS_REQUIRE_FIELD(config, graded_weight, 0, 1e4);
    if (config->cost_planes > 1 && config->cost_planes != planner->moves)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "cost_planes is %" PRIu32 ", expected 0, 1 or %" PRIu32, config->cost_planes,
                       planner->moves);
    if (planner->is_vin && (config->radius != 0 || config->cost_planes || config->one_way))
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED,
                       "a Value Iteration Network takes no radius, cost planes or one-way masks");
    if (planner->front.scale > 0 && config->cost_planes > 1)
        return FS_FAIL(FORESIM_ERROR_UNSUPPORTED,
                       "a planner with a front end takes one cost plane");
    FS_TRY(fs_front_end_check_size(&planner->front, config->width, config->height));
    return check_frame(config);
}

static uint8_t code_of(const foresim_plan_config *config, uint32_t value)
{
    if (config->encoding == FORESIM_MAP_BINARY)
        return value ? FS_WALL : 0;
    if (value == FS_UNKNOWN_VALUE)
        return config->enter_unknown ? FS_MOST_GRADED : FS_WALL;
    if (config->encoding == FORESIM_MAP_COSTMAP)
        return (uint8_t)value;
    if (value >= config->occupied_from)
        return FS_WALL;
    return (uint8_t)((value * FS_MOST_GRADED + FS_MOST_OCCUPIED / 2) / FS_MOST_OCCUPIED);
}

static fs_layers describe_layers(const foresim_plan_config *config, const foresim_planner *planner)
{
    const bool in_cells = config->resolution == 0;
    const fs_frame cells = {1, {-0.5, -0.5}, 1, 0};
    const fs_frame given = {config->resolution,
                            {config->origin_x, config->origin_y},
                            cos(config->origin_yaw),
                            sin(config->origin_yaw)};
    return (fs_layers){
        .bounds = {0, 0, (int32_t)config->width, (int32_t)config->height},
        .frame = in_cells ? cells : given,
        .in_metres = !in_cells,
        .moves = planner->moves,
        .corners =
            config->corners == FORESIM_CORNERS_OF_PLANNER ? planner->corners : config->corners,
        .rows_from_bottom = config->rows == FORESIM_ROWS_AUTO
                                ? !in_cells
                                : config->rows == FORESIM_ROWS_FROM_BOTTOM,
        .edge_is_wall = !config->enter_unknown,
        .radius = in_cells ? config->radius : config->radius / config->resolution,
        .graded_weight = (real)config->graded_weight,
        .factor_planes = planner->front.scale > 0 ? !planner->is_vin : config->cost_planes,
        .channels = planner->network.channels,
    };
}

static void widen_wall_range(foresim_terrain *terrain)
{
    const int32_t range = fs_pricer_wall_range(&terrain->pricer, &terrain->map.layers) + 1;
    terrain->map.wall_range = fs_max_int(terrain->map.wall_range, range);
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_terrain *terrain = handle;
    const foresim_planner *planner = terrain->planner;
    const fs_layers *layers = &terrain->map.layers;
    const bool has_network = planner->network.hidden > 0;
    const int32_t clearance_range =
        terrain->clearance_range > 0 && !planner->is_vin
            ? fs_max_int(terrain->clearance_range, fs_layers_radius_range(layers))
            : 0;
    fs_terrain_lay_out(&terrain->map, arena,
                       &(fs_terrain_shape){.context = planner->object.context,
                                           .one_way = terrain->config.one_way,
                                           .has_graph = !planner->is_vin,
                                           .per_move = has_network || layers->factor_planes > 1,
                                           .clearance_range = clearance_range});
    if (has_network) {
        FS_TAKE(arena, terrain->weights, planner->tensors.length, 1);
        terrain->pricer.network = planner->network;
        fs_pricer_lay_out(&terrain->pricer, arena, layers, terrain->map.workers);
        terrain->pricer.pass = (fs_pass){.kernels = fs_kernels_for(planner->object.context),
                                         .weights = terrain->weights};
        widen_wall_range(terrain);
    }
    fs_front_end_lay_out(&planner->front, &terrain->front, arena, terrain->config.width,
                         terrain->config.height, false);
    FS_TAKE(arena, terrain->hazards, planner->front.scale > 0, fs_box_area(layers->bounds));
}

foresim_status fs_terrain_create(foresim_planner *planner, const foresim_plan_config *config,
                                 int32_t clearance_range, foresim_terrain **terrain)
{
    foresim_terrain draft = {.object.held = &planner->object,
                             .planner = planner,
                             .config = defaults,
                             .clearance_range = clearance_range,
                             .weights_revision = planner->revision - 1};
    FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_TRY(check_config(&draft.config, planner));
    draft.map.layers = describe_layers(&draft.config, planner);
    for (uint32_t value = 0; value <= UINT8_MAX; value++)
        draft.codes[value] = code_of(&draft.config, value);

    foresim_terrain *created =
        fs_object_create(planner->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *terrain = created;
    return FORESIM_OK;
}

foresim_status foresim_terrain_create(foresim_planner *planner, const foresim_plan_config *config,
                                      foresim_terrain **terrain)
{
    FS_REQUIRE(planner);
    FS_REQUIRE(terrain);
    return fs_terrain_create(planner, config, KEPT_CLEARANCE, terrain);
}

void foresim_terrain_destroy(foresim_terrain *terrain)
{
    fs_object_release(terrain);
}

static void adopt_weights(foresim_terrain *terrain)
{
    const foresim_planner *planner = terrain->planner;
    terrain->weights_revision = planner->revision;
    fs_copy(terrain->weights, planner->weights, planner->tensors.length);
    terrain->pricer.network = planner->network;
    if (planner->network.cell_size == 0) { /* A checkpoint may have made it count cells. */
        terrain->pricer.side = 1;
        widen_wall_range(terrain);
    }
    terrain->unrecognised_cells = SIZE_MAX;
    fs_terrain_invalidate(&terrain->map, terrain->map.layers.bounds);
}

bool fs_terrain_needs_update(foresim_terrain *terrain)
{
    if (terrain->weights && terrain->weights_revision != terrain->planner->revision &&
        !terrain->map.is_in_round)
        adopt_weights(terrain);
    return !fs_terrain_is_current(&terrain->map);
}

/*
 * Returns whether the map now shows another site. It reads the whole of each, so it waits until
 * enough of the map has changed to matter.
 */
static bool recognise_site(foresim_terrain *terrain)
{
    const fs_sites *sites = &terrain->planner->sites;
    const fs_layers *map = &terrain->map.adopted;
    if (terrain->unrecognised_cells <= fs_box_area(map->bounds) / CELLS_A_TELLING_CHANGE)
        return false;
    terrain->unrecognised_cells = 0;
    const fs_site *before = terrain->pricer.site;
    const int32_t index =
        fs_site_recognise(sites->list, sites->count, fs_pricer_grid(&terrain->pricer, map));
    terrain->pricer.site = index < 0 ? NULL : &sites->list[index];
    return terrain->pricer.site != before;
}

static void begin_pricing(void *handle)
{
    foresim_terrain *terrain = handle;
    fs_region *changed = &terrain->map.unprepared;
    for (size_t i = 0; i < changed->count; i++)
        fs_pricer_adopt(&terrain->pricer, &terrain->map.adopted, fs_region_box(changed, i));
    if (recognise_site(terrain))
        fs_region_add(changed, changed->bounds);
    fs_pricer_invalidate(&terrain->pricer, changed);
}

static void price_blocks(void *handle, size_t worker, fs_box blocks)
{
    foresim_terrain *terrain = handle;
    fs_pricer_price_blocks(&terrain->pricer, worker, &terrain->map.adopted, blocks);
}

static void price_box(void *handle, size_t worker, fs_box box)
{
    foresim_terrain *terrain = handle;
    fs_pricer_apply(&terrain->pricer, worker, &terrain->map.adopted, &terrain->map.graph, box);
}

bool fs_terrain_run_priced_round(foresim_terrain *terrain, int64_t *budget)
{
    const fs_pricing by_length = {.updates_a_cell = 1};
    const bool has_blocks = terrain->pricer.side > 1;
    const fs_pricing by_model = {.begin = begin_pricing,
                                 .apply = price_box,
                                 .argument = terrain,
                                 .updates_a_cell =
                                     has_blocks ? BLEND_UPDATES_A_CELL : NETWORK_UPDATES_A_CELL,
                                 .blocks = has_blocks ? &terrain->pricer.unpriced : NULL,
                                 .price_blocks = price_blocks,
                                 .updates_a_block = NETWORK_UPDATES_A_CELL};
    return fs_terrain_run_round(&terrain->map, terrain->weights ? &by_model : &by_length, budget);
}

bool fs_terrain_catch_up(foresim_terrain *terrain, int64_t *budget)
{
    while (fs_terrain_needs_update(terrain))
        if (*budget <= 0 || !fs_terrain_run_priced_round(terrain, budget))
            return false;
    return true;
}

foresim_status foresim_terrain_update(foresim_terrain *terrain, uint64_t budget)
{
    FS_REQUIRE(terrain);
    int64_t left = fs_budget_of(budget);
    return fs_terrain_catch_up(terrain, &left) ? FORESIM_OK : FORESIM_IN_PROGRESS;
}
