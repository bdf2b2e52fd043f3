#include "grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_RADIUS = 160 /* The library's limit in cells, checked here to report it in pixels. */
};

/* ---- The terrain ---- */

static foresim_status set_layers(foresim_terrain *terrain, const gd_level *level)
{
    GD_TRY(foresim_terrain_set_costs(terrain, NULL, level->weight_scales, gd_level_area(level)));
    return foresim_terrain_set_map(terrain, NULL, level->solid, gd_level_area(level));
}

static foresim_status make_terrain(foresim_planner *planner, const gd_level *level, double radius,
                                   foresim_terrain **terrain, foresim_plan **plan)
{
    foresim_plan_config config;
    GD_TRY(foresim_plan_config_init(&config, sizeof config));
    config.width = (uint32_t)level->region.width;
    config.height = (uint32_t)level->region.height;
    config.radius = radius / level->cell_size;
    config.cost_planes = 1;
    GD_TRY(foresim_terrain_create(planner, &config, terrain));
    GD_TRY(set_layers(*terrain, level));
    GD_TRY(foresim_terrain_update(*terrain, 0));
    return foresim_plan_create_on_terrain(*terrain, plan);
}

static foresim_status replace_terrain(gd_grid *grid, foresim_planner *planner,
                                      const gd_level *level, double radius)
{
    foresim_terrain *terrain = NULL;
    foresim_plan *plan = NULL;
    foresim_status status = make_terrain(planner, level, radius, &terrain, &plan);
    if (status < 0) {
        foresim_terrain_destroy(terrain);
        return status;
    }
    foresim_plan_destroy(grid->plan);
    foresim_terrain_destroy(grid->terrain);
    grid->terrain = terrain;
    grid->plan = plan;
    grid->terrain_version++;
    return FORESIM_OK;
}

foresim_status gd_grid_set_planner(gd_grid *grid, foresim_planner *planner)
{
    foresim_status status = replace_terrain(grid, planner, &grid->level, grid->agent_radius);
    foresim_planner_destroy(status < 0 ? planner : grid->planner);
    GD_TRY(status);
    grid->planner = planner;
    grid->planner_version++;
    return FORESIM_OK;
}

/* On success, `level` and the grid's own change places. */
static foresim_status swap_level(gd_grid *grid, gd_level *level, double radius)
{
    GD_TRY(gd_check_range("agent_radius", radius, 0, MOST_RADIUS * level->cell_size));
    if (!grid->planner)
        GD_TRY(foresim_planner_create_shortest(gd_context, &grid->planner));

    /* A terrain that is kept redoes only the cells that differ, and so do its flow fields. */
    gd_level former = grid->level;
    bool fits = memcmp(&former.region, &level->region, sizeof former.region) == 0 &&
                former.cell_size == level->cell_size && grid->agent_radius == radius;
    GD_TRY(fits ? set_layers(grid->terrain, level)
                : replace_terrain(grid, grid->planner, level, radius));
    grid->level = *level;
    grid->agent_radius = radius;
    *level = former;
    return FORESIM_OK;
}

static foresim_status set_from_tile_map_layer(gd_call_frame *call)
{
    gd_level level = {0};
    foresim_status status = gd_level_read_layer(&level, call->in[0].object, call->in[2].flag);
    if (status >= 0)
        status = swap_level(call->self, &level, call->in[1].real);
    gd_level_release(&level);
    return status;
}

static foresim_status set_from_image(gd_call_frame *call)
{
    gd_level level = {0};
    foresim_status status = gd_level_read_image(&level, call->in[0].object, call->in[1].real);
    if (status >= 0)
        status = swap_level(call->self, &level, call->in[2].real);
    gd_level_release(&level);
    return status;
}

/* ---- Changes ---- */

/* The index of a region's first cell in the level's arrays. */
static foresim_status locate(const gd_level *level, gd_rect2i region, size_t *first)
{
    gd_rect2i all = level->region;
    int64_t x = (int64_t)region.x - all.x;
    int64_t y = (int64_t)region.y - all.y;
    if (region.width < 0 || region.height < 0 || x < 0 || y < 0 || x + region.width > all.width ||
        y + region.height > all.height)
        return GD_FAIL(
            ARGUMENT, "%dx%d cells at (%d, %d) are not within the grid's %dx%d at (%d, %d)",
            region.width, region.height, region.x, region.y, all.width, all.height, all.x, all.y);
    *first = (size_t)(y * all.width + x);
    return FORESIM_OK;
}

/* Set one of the two layers in a region, and leave the one that is given as NULL. */
static foresim_status fill(gd_grid *grid, gd_rect2i region, const bool *solid, const double *scale)
{
    gd_level *level = &grid->level;
    size_t first;
    GD_TRY(locate(level, region, &first));
    size_t stride = (size_t)level->region.width;
    size_t width = (size_t)region.width;
    for (int32_t y = 0; y < region.height && width > 0; y++, first += stride) {
        uint32_t row[4] = {(uint32_t)(first % stride), (uint32_t)(first / stride), (uint32_t)width,
                           1};
        if (solid) {
            memset(&level->solid[first], *solid, width);
            GD_TRY(foresim_terrain_set_map(grid->terrain, row, &level->solid[first], width));
        } else {
            for (size_t x = 0; x < width; x++)
                level->weight_scales[first + x] = (float)*scale;
            GD_TRY(
                foresim_terrain_set_costs(grid->terrain, row, &level->weight_scales[first], width));
        }
    }
    return FORESIM_OK;
}

static gd_rect2i region_of(gd_vector2i cell)
{
    return (gd_rect2i){cell.x, cell.y, 1, 1};
}

static foresim_status set_point_solid(gd_call_frame *call)
{
    return fill(call->self, region_of(call->in[0].cell), &call->in[1].flag, NULL);
}

static foresim_status fill_solid_region(gd_call_frame *call)
{
    return fill(call->self, call->in[0].region, &call->in[1].flag, NULL);
}

static foresim_status fill_weight_scale_region(gd_call_frame *call)
{
    GD_TRY(gd_check_weight_scale("weight_scale", call->in[1].real));
    return fill(call->self, call->in[0].region, NULL, &call->in[1].real);
}

foresim_status gd_grid_update(gd_grid *grid, int64_t budget)
{
    if (budget < 0)
        return GD_FAIL(ARGUMENT, "budget is negative; use 0 for no limit");
    return foresim_terrain_update(grid->terrain, (uint64_t)budget);
}

static foresim_status update(gd_call_frame *call)
{
    foresim_status status = gd_grid_update(call->self, call->in[0].integer);
    call->out.flag = status == FORESIM_OK;
    return status;
}

static foresim_status build_index(gd_call_frame *call)
{
    gd_grid *grid = call->self;
    int64_t bytes_per_cell = call->in[0].integer;
    GD_TRY(gd_check_range("bytes_per_cell", (double)bytes_per_cell, 1, 65536));
    GD_TRY(foresim_terrain_create_index(grid->terrain,
                                        (size_t)bytes_per_cell * gd_level_area(&grid->level)));
    return foresim_terrain_update_index(grid->terrain, 0);
}

/* ---- Routes ---- */

/* Write a route to the grid's buffer, which grows to hold it. */
static foresim_status route(gd_grid *grid, const double from[2], const double to[2], uint32_t shape,
                            size_t *count)
{
    GD_TRY(foresim_terrain_update(grid->terrain, 0));
    const double trip[4] = {from[0], from[1], to[0], to[1]};
    for (;;) {
        int32_t outcome[2];
        double measures[2];
        size_t served;
        GD_TRY(foresim_plan_routes(grid->plan, trip, 4, shape, grid->points, grid->capacity,
                                   outcome, 2, measures, 2, &served));
        *count = (size_t)outcome[1];
        if (served)
            return outcome[0];
        double *points = realloc(grid->points, 2 * *count * sizeof *points);
        if (!points)
            return GD_OUT_OF_MEMORY;
        grid->points = points;
        grid->capacity = 2 * *count;
    }
}

static foresim_status find_path(gd_call_frame *call)
{
    gd_grid *grid = call->self;
    int64_t shape = call->in[2].integer;
    bool allows_partial_path = call->in[3].flag;
    GD_TRY(gd_check_range("shape", (double)shape, FORESIM_ROUTE_CELLS, FORESIM_ROUTE_TURNS));

    double ends[2][2];
    size_t count;
    gd_level_point(&grid->level, call->in[0].position, ends[0]);
    gd_level_point(&grid->level, call->in[1].position, ends[1]);
    foresim_status status = route(grid, ends[0], ends[1], (uint32_t)shape, &count);
    GD_TRY(status);
    grid->path_status = status;
    if (count == 0 || (status != FORESIM_OK && !allows_partial_path))
        return FORESIM_OK;

    gd_vector2 *path = gd_return_array(call, count);
    if (!path)
        return GD_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        path[i] = gd_level_position(&grid->level, &grid->points[2 * i]);
    return FORESIM_OK;
}

static foresim_status get_path_status(gd_call_frame *call)
{
    call->out.integer = ((const gd_grid *)call->self)->path_status;
    return FORESIM_OK;
}

/* ---- Other questions ---- */

static foresim_status get_region(gd_call_frame *call)
{
    call->out.region = ((const gd_grid *)call->self)->level.region;
    return FORESIM_OK;
}

static foresim_status is_point_solid(gd_call_frame *call)
{
    const gd_grid *grid = call->self;
    size_t index;
    GD_TRY(locate(&grid->level, region_of(call->in[0].cell), &index));
    call->out.flag = grid->level.solid[index];
    return FORESIM_OK;
}

static foresim_status get_closest_free_position(gd_call_frame *call)
{
    const gd_grid *grid = call->self;
    double point[2];
    gd_level_point(&grid->level, call->in[0].position, point);
    foresim_status status = foresim_terrain_nearest_free(grid->terrain, point[0], point[1],
                                                         HUGE_VAL, &point[0], &point[1]);
    call->out.position = status == FORESIM_OK ? gd_level_position(&grid->level, point)
                                              : (gd_vector2){INFINITY, INFINITY};
    return status;
}

static foresim_status has_line_of_sight(gd_call_frame *call)
{
    const gd_grid *grid = call->self;
    double ends[2][2];
    double distance;
    gd_level_point(&grid->level, call->in[0].position, ends[0]);
    gd_level_point(&grid->level, call->in[1].position, ends[1]);
    foresim_status status = foresim_terrain_line_of_sight(grid->terrain, ends[0][0], ends[0][1],
                                                          ends[1][0], ends[1][1], &distance);
    call->out.flag = status == FORESIM_OK;
    return status;
}

/* ---- Learned costs ---- */

static foresim_status load_costs_from_buffer(gd_call_frame *call)
{
    gd_span buffer = call->in[0].array;
    foresim_planner *planner = NULL;
    foresim_costs_config config;
    GD_TRY(gd_check_model(buffer));
    GD_TRY(foresim_planner_load(gd_context, buffer.data, buffer.count, &planner));
    if (foresim_planner_get_costs_config(planner, &config, sizeof config) < 0) {
        foresim_planner_destroy(planner);
        return GD_FAIL(FORMAT, "the buffer holds a Value Iteration Network, and not learned costs");
    }
    return gd_grid_set_planner(call->self, planner);
}

static foresim_status save_costs_to_buffer(gd_call_frame *call)
{
    const gd_grid *grid = call->self;
    size_t size;
    GD_TRY(foresim_planner_save(grid->planner, NULL, 0, &size));
    void *bytes = gd_return_array(call, size);
    return bytes ? foresim_planner_save(grid->planner, bytes, size, &size) : GD_OUT_OF_MEMORY;
}

/* ---- The class ---- */

foresim_status gd_grid_check_set_up(const void *grid)
{
    if (((const gd_grid *)grid)->terrain)
        return FORESIM_OK;
    return GD_FAIL(STATE,
                   "the grid has no map; call set_from_tile_map_layer() or set_from_image()");
}

foresim_status gd_check_has_grid(const void *instance)
{
    if (((const gd_instance *)instance)->partner)
        return FORESIM_OK;
    return GD_FAIL(STATE, "there is no grid; call set_grid()");
}

static void release(void *self)
{
    gd_grid *grid = self;
    foresim_plan_destroy(grid->plan);
    foresim_terrain_destroy(grid->terrain);
    foresim_planner_destroy(grid->planner);
    gd_level_release(&grid->level);
    free(grid->points);
}

/* clang-format off */
static const gd_method methods[] = {
    {GD_SET_UP(set_from_tile_map_layer), {GD_OBJECT("layer", "TileMapLayer"),
        GD_OPTIONAL("agent_radius", FLOAT, 0), GD_OPTIONAL("empty_is_solid", BOOL, false)}},
    {GD_SET_UP(set_from_image), {GD_OBJECT("image", "Image"), GD_OPTIONAL("cell_size", FLOAT, 1),
        GD_OPTIONAL("agent_radius", FLOAT, 0)}},
    {GD_ACTION(set_point_solid), {GD_ARGUMENT("id", VECTOR2I), GD_OPTIONAL("solid", BOOL, true)}},
    {GD_ACTION(fill_solid_region), {GD_ARGUMENT("region", RECT2I), GD_OPTIONAL("solid", BOOL, true)}},
    {GD_ACTION(fill_weight_scale_region), {GD_ARGUMENT("region", RECT2I),
        GD_ARGUMENT("weight_scale", FLOAT)}},
    {GD_METHOD(update, BOOL), {GD_OPTIONAL("budget", INT, 0)}},
    {GD_ACTION(build_index), {GD_OPTIONAL("bytes_per_cell", INT, 64)}},
    {GD_METHOD(find_path, PACKED_VECTOR2_ARRAY), {GD_ARGUMENT("from", VECTOR2), GD_ARGUMENT("to", VECTOR2),
        {"shape", GD_TYPE(INT), "ForesimGrid2D.PathShape", true, FORESIM_ROUTE_SMOOTH},
        GD_OPTIONAL("allow_partial_path", BOOL, false)}},
    {GD_ENUM_METHOD(get_path_status, "ForesimGrid2D.PathStatus"), GD_NO_ARGUMENTS},
    {GD_METHOD(get_region, RECT2I), GD_NO_ARGUMENTS},
    {GD_METHOD(is_point_solid, BOOL), {GD_ARGUMENT("id", VECTOR2I)}},
    {GD_METHOD(get_closest_free_position, VECTOR2), {GD_ARGUMENT("position", VECTOR2)}},
    {GD_METHOD(has_line_of_sight, BOOL), {GD_ARGUMENT("from", VECTOR2), GD_ARGUMENT("to", VECTOR2)}},
    {GD_ACTION(load_costs_from_buffer), {GD_ARGUMENT("buffer", PACKED_BYTE_ARRAY)}},
    {GD_METHOD(save_costs_to_buffer, PACKED_BYTE_ARRAY), GD_NO_ARGUMENTS},
};
/* clang-format on */

static const gd_constant constants[] = {
    {"PathShape", "PATH_CELLS", FORESIM_ROUTE_CELLS},
    {"PathShape", "PATH_SMOOTH", FORESIM_ROUTE_SMOOTH},
    {"PathShape", "PATH_TURNS", FORESIM_ROUTE_TURNS},
    {"PathStatus", "STATUS_FOUND", FORESIM_OK},
    {"PathStatus", "STATUS_NO_ROUTE", FORESIM_NO_ROUTE},
    {"PathStatus", "STATUS_START_BLOCKED", FORESIM_START_BLOCKED},
    {"PathStatus", "STATUS_TARGET_BLOCKED", FORESIM_GOAL_BLOCKED},
    {"PathStatus", "STATUS_START_OUTSIDE", FORESIM_START_OUTSIDE},
    {"PathStatus", "STATUS_TARGET_OUTSIDE", FORESIM_GOAL_OUTSIDE},
};

const gd_class gd_grid_class = {
    .name = "ForesimGrid2D",
    .size = sizeof(gd_grid),
    .check_set_up = gd_grid_check_set_up,
    .release = release,
    .methods = methods,
    .method_count = GD_COUNT(methods),
    .constants = constants,
    .constant_count = GD_COUNT(constants),
};
