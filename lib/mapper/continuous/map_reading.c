/* What a host can read of a mapper: its route, its map's layers, and its objects. */
#include "base/status.h"
#include "mapper/continuous/mapper.h"

foresim_status foresim_mapper_route(const foresim_mapper *mapper, double *points, size_t capacity,
                                    size_t *count)
{
    FS_REQUIRE(mapper);
    FS_REQUIRE(count);
    const fs_travel *travel = &mapper->travel;
    const size_t length = travel->route_length ? travel->route_length - travel->passed : 0;
    if (points || capacity > 0) {
        FS_REQUIRE(points);
        FS_TRY(fs_check_capacity("points", capacity, 2 * length));
        for (size_t i = 0; i < length; i++) {
            const fs_point point = i ? fs_route_point(travel, &mapper->grid, travel->passed + i)
                                     : fs_mapper_position(mapper);
            fs_point_write(fs_mapper_to_host(mapper, point), points + 2 * i);
        }
    }
    *count = length;
    return FORESIM_OK;
}

static fs_point on_map(const foresim_mapper *mapper, fs_point point)
{
    return (fs_point){mapper->state.offset.x + mapper->config.cell_size * point.x,
                      mapper->state.offset.y + mapper->config.cell_size * point.y};
}

static size_t count_objects(const foresim_mapper *mapper)
{
    size_t count = 0;
    for (const fs_landmark *l = mapper->landmarks.list; l < fs_landmarks_end(&mapper->landmarks);
         l++)
        count += l->evidence >= FS_CONFIRMED;
    return count;
}

foresim_status foresim_mapper_get_extent(const foresim_mapper *mapper,
                                         foresim_mapper_extent *extent, size_t size)
{
    FS_REQUIRE(mapper);
    const fs_box known = mapper->state.grid.known;
    const fs_point first = fs_occupancy_centre(&mapper->grid, (fs_cell){known.left, known.top});
    const fs_point origin = on_map(mapper, (fs_point){first.x - 0.5, first.y - 0.5});
    const fs_point position = on_map(mapper, fs_mapper_position(mapper));
    const foresim_mapper_extent own = {
        .width = (uint32_t)fs_box_width(known),
        .height = (uint32_t)fs_box_height(known),
        .object_count = (uint32_t)count_objects(mapper),
        .cell_size = mapper->config.cell_size,
        .origin_x = origin.x,
        .origin_y = origin.y,
        .x = position.x,
        .y = position.y,
        .yaw = mapper->state.has_pose ? fs_wrapped(fs_yaw_of(&mapper->state.grid)) : 0,
    };
    return fs_struct_write("extent", extent, size, &own, sizeof own);
}

static float *value_at(const foresim_mapper *mapper, float *values, fs_cell at)
{
    const fs_box known = mapper->state.grid.known;
    return values + (size_t)(at.y - known.top) * fs_box_width(known) + (size_t)(at.x - known.left);
}

/* Each place's chance fills the open cells of its block. */
static void draw_chances(const foresim_mapper *mapper, float *values)
{
    const fs_occupancy_grid *grid = &mapper->grid;
    for (size_t i = 0; i < mapper->places.count; i++) {
        const fs_cell cell = fs_occupancy_cell_of(grid, mapper->places.list[i].cell);
        const fs_box box = fs_block_cells(grid, fs_block_of(grid, cell));
        for (fs_cell at = {0, box.top}; at.y < box.bottom; at.y++)
            for (at.x = box.left; at.x < box.right; at.x++)
                if (fs_occupancy_at(grid, at)->bits & FS_OPEN)
                    *value_at(mapper, values, at) = (float)fs_exp(mapper->log_chances[i]);
    }
}

static float shown(const fs_occupancy_cell *cell, uint32_t layer, uint8_t glimpsed)
{
    if (layer != FORESIM_LAYER_OCCUPANCY)
        return layer == FORESIM_LAYER_INSPECTED && cell->closeness >= glimpsed ? 1 : 0;
    if (cell->bits & FS_BLOCKED)
        return 1;
    return cell->bits & FS_OPEN ? 0 : -1;
}

foresim_status foresim_mapper_read(const foresim_mapper *mapper, uint32_t layer, float *values,
                                   size_t length)
{
    FS_REQUIRE(mapper);
    FS_TRY(fs_check_range("layer", layer, FORESIM_LAYER_OCCUPANCY, FORESIM_LAYER_CHANCE));
    const fs_box known = mapper->state.grid.known;
    FS_TRY(fs_check_length("values", length, fs_box_area(known)));
    if (length == 0)
        return FORESIM_OK;
    FS_REQUIRE(values);
    const uint8_t glimpsed = fs_closeness(&mapper->shape, fs_mapper_range(mapper));
    for (fs_cell at = {0, known.top}; at.y < known.bottom; at.y++)
        for (at.x = known.left; at.x < known.right; at.x++)
            *value_at(mapper, values, at) =
                shown(fs_occupancy_at(&mapper->grid, at), layer, glimpsed);
    if (layer == FORESIM_LAYER_CHANCE)
        draw_chances(mapper, values);
    return FORESIM_OK;
}

foresim_status foresim_mapper_objects(const foresim_mapper *mapper, int32_t *classes, size_t count,
                                      double *positions, size_t positions_length)
{
    FS_REQUIRE(mapper);
    FS_TRY(fs_check_length("classes", count, count_objects(mapper)));
    FS_TRY(fs_check_length("positions", positions_length, 2 * count));
    if (count == 0)
        return FORESIM_OK;
    FS_REQUIRE(classes);
    FS_REQUIRE(positions);
    for (const fs_landmark *l = mapper->landmarks.list; l < fs_landmarks_end(&mapper->landmarks);
         l++) {
        if (l->evidence < FS_CONFIRMED)
            continue;
        *classes++ = (int32_t)l->class_index;
        fs_point_write(on_map(mapper, fs_landmark_position(l)), positions);
        positions += 2;
    }
    return FORESIM_OK;
}
