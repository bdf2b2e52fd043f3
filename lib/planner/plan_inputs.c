/* A plan's calls that only concern its terrain: the layers, and the frame. */
#include "base/status.h"
#include "planner/plan.h"

static foresim_status check_owner(const foresim_plan *plan)
{
    FS_REQUIRE(plan);
    if (!plan->owns_terrain)
        return FS_FAIL(FORESIM_ERROR_STATE,
                       "the plan shares its terrain, so set this on the terrain");
    return FORESIM_OK;
}

foresim_status foresim_plan_set_map(foresim_plan *plan, const uint32_t rectangle[4],
                                    const void *cells, size_t length)
{
    FS_TRY(check_owner(plan));
    return foresim_terrain_set_map(plan->terrain, rectangle, cells, length);
}

foresim_status foresim_plan_set_costs(foresim_plan *plan, const uint32_t rectangle[4],
                                      const float *factors, size_t length)
{
    FS_TRY(check_owner(plan));
    return foresim_terrain_set_costs(plan->terrain, rectangle, factors, length);
}

foresim_status foresim_plan_set_allowed_moves(foresim_plan *plan, const uint32_t rectangle[4],
                                              const uint8_t *masks, size_t length)
{
    FS_TRY(check_owner(plan));
    return foresim_terrain_set_allowed_moves(plan->terrain, rectangle, masks, length);
}

foresim_status foresim_plan_set_features(foresim_plan *plan, const uint32_t rectangle[4],
                                         const float *features, size_t length)
{
    FS_TRY(check_owner(plan));
    return foresim_terrain_set_features(plan->terrain, rectangle, features, length);
}

foresim_status foresim_plan_set_image(foresim_plan *plan, const float *image, size_t length)
{
    FS_TRY(check_owner(plan));
    return foresim_terrain_set_image(plan->terrain, image, length);
}

foresim_status foresim_plan_create_index(foresim_plan *plan, size_t bytes)
{
    FS_TRY(check_owner(plan));
    return foresim_terrain_create_index(plan->terrain, bytes);
}

foresim_status foresim_plan_update_index(foresim_plan *plan, uint64_t budget)
{
    FS_TRY(check_owner(plan));
    return foresim_terrain_update_index(plan->terrain, budget);
}

foresim_status foresim_plan_hazards(const foresim_plan *plan, float *hazards, size_t length)
{
    FS_REQUIRE(plan);
    const foresim_terrain *terrain = plan->terrain;
    FS_TRY(fs_planner_check_front_end(terrain->planner));
    FS_REQUIRE_BUFFER(hazards, length, fs_box_area(terrain->map.layers.bounds));
    if (!terrain->has_image)
        return FS_FAIL(FORESIM_ERROR_STATE, "the plan has no image yet");
    fs_to_floats(hazards, terrain->hazards, length);
    return FORESIM_OK;
}

foresim_status foresim_plan_site(const foresim_plan *plan, int32_t *site)
{
    FS_TRY(fs_plan_check_priced(plan));
    FS_REQUIRE(site);
    const foresim_terrain *terrain = plan->terrain;
    const fs_site *found = terrain->pricer.site;
    *site = found ? (int32_t)(found - terrain->planner->sites.list) : FORESIM_NO_SITE;
    return FORESIM_OK;
}

foresim_status foresim_plan_to_cells(const foresim_plan *plan, const double *positions,
                                     int32_t *cells, size_t length)
{
    FS_REQUIRE(plan);
    FS_TRY(fs_check_points("positions", positions, length));
    FS_REQUIRE(cells);
    for (size_t i = 0; i < length; i += 2) {
        const fs_cell cell = fs_layers_locate(fs_plan_layers(plan), fs_point_at(positions + i));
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
        fs_point_write(fs_layers_centre(fs_plan_layers(plan), (fs_cell){cells[i], cells[i + 1]}),
                       positions + i);
    return FORESIM_OK;
}
