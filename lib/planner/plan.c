/* Making a plan, and its frame. */
#include "planner/plan.h"

#include "base/status.h"

#include <float.h>
#include <inttypes.h>

enum {
    MAX_SIDE = 65536,
    MAX_CELLS = 1 << 28,
    MOST_OCCUPIED = 100,
    USUALLY_OCCUPIED = 65, /* The threshold of ROS's map savers. */
    UNKNOWN = 255          /* In both of ROS's encodings. */
};

static const foresim_plan_config defaults = {
    .occupied_from = USUALLY_OCCUPIED,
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
    FS_REQUIRE_FIELD(config, origin_x, -1e15, 1e15);
    FS_REQUIRE_FIELD(config, origin_y, -1e15, 1e15);
    FS_REQUIRE_FIELD(config, origin_yaw, -DBL_MAX, DBL_MAX);
    if (config->resolution == 0 &&
        (config->origin_x != 0 || config->origin_y != 0 || config->origin_yaw != 0))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "the plan has an origin, but its resolution is 0");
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
    FS_REQUIRE_FIELD(config, occupied_from, 1, MOST_OCCUPIED);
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
    if (value == UNKNOWN)
        return config->enter_unknown ? FS_MOST_GRADED : FS_WALL;
    if (config->encoding == FORESIM_MAP_COSTMAP)
        return (uint8_t)value;
    if (value >= config->occupied_from)
        return FS_WALL;
    return (uint8_t)((value * FS_MOST_GRADED + MOST_OCCUPIED / 2) / MOST_OCCUPIED);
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

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_plan *plan = handle;
    fs_layers *layers = &plan->layers;
    const size_t area = fs_box_area(layers->bounds);
    FS_TAKE(arena, layers->cells, area, 1);
    FS_TAKE(arena, layers->features, layers->channels, area);
    if (plan->config.one_way && FS_TAKE(arena, layers->allowed, area, 1))
        memset(layers->allowed, UINT8_MAX, area);
    if (FS_TAKE(arena, layers->factors, layers->factor_planes, area))
        for (size_t i = 0; i < layers->factor_planes * area; i++)
            layers->factors[i] = 1;
    fs_front_end_lay_out(&plan->planner->front, &plan->front, arena, plan->config.width,
                         plan->config.height, false);
    FS_TAKE(arena, plan->hazards, plan->planner->front.scale > 0, area);
    if (plan->planner->is_vin)
        fs_vin_plan_lay_out(&plan->vin, arena, plan->planner, layers);
    else
        fs_cost_plan_lay_out(&plan->costs, arena, plan->planner, layers, plan->config.one_way);
}

foresim_status foresim_plan_create(foresim_planner *planner, const foresim_plan_config *config,
                                   foresim_plan **plan)
{
    FS_REQUIRE(planner);
    FS_REQUIRE(plan);
    foresim_plan draft;
    memset(&draft, 0, sizeof draft); /* An initialiser would zero only the union's first member. */
    draft.object.held = &planner->object;
    draft.planner = planner;
    draft.config = defaults;
    FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_TRY(check_config(&draft.config, planner));
    draft.layers = describe_layers(&draft.config, planner);
    for (uint32_t value = 0; value <= UINT8_MAX; value++)
        draft.codes[value] = code_of(&draft.config, value);

    foresim_plan *created =
        fs_object_create(planner->object.context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *plan = created;
    return FORESIM_OK;
}

void foresim_plan_destroy(foresim_plan *plan)
{
    fs_object_release(plan);
}

foresim_status foresim_plan_solve(foresim_plan *plan, uint64_t budget)
{
    FS_REQUIRE(plan);
    if (!plan->has_goal)
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan has no goal yet");
    return plan->planner->is_vin ? fs_vin_plan_solve(&plan->vin)
                                 : fs_cost_plan_solve(&plan->costs, budget);
}

foresim_status fs_check_points(const char *name, const double *points, size_t length)
{
    if (!points)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is NULL", name);
    if (length % 2 != 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s has length %zu, expected pairs of x and y", name,
                       length);
    for (size_t i = 0; i < length; i++)
        if (!isfinite(points[i]))
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s[%zu] is %s", name, i,
                           isnan(points[i]) ? "NaN" : "infinite");
    return FORESIM_OK;
}

foresim_status foresim_plan_to_cells(const foresim_plan *plan, const double *positions,
                                     int32_t *cells, size_t length)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_check_points("positions", positions, length));
    FS_REQUIRE(cells);
    for (size_t i = 0; i < length; i += 2) {
        const fs_cell cell = fs_plan_locate(plan, positions + i);
        cells[i] = cell.x;
        cells[i + 1] = cell.y;
    }
    return FORESIM_OK;
}

foresim_status foresim_plan_to_positions(const foresim_plan *plan, const int32_t *cells,
                                         double *positions, size_t length)
{
    FS_REQUIRE(plan);
    FS_REQUIRE(cells);
    FS_REQUIRE(positions);
    if (length % 2 != 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "cells has length %zu, expected pairs of column and row", length);
    for (size_t i = 0; i < length; i += 2)
        fs_plan_write_centre(plan, (fs_cell){cells[i], cells[i + 1]}, positions + i);
    return FORESIM_OK;
}
