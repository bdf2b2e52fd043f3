/* Questions about a terrain's walls. All are answered for the present map, updated or not. */
#include "base/status.h"
#include "planner/terrain_handle.h"
#include "terrain/clearance.h"
#include "terrain/line.h"

#define SIGHT_TOLERANCE 1e-3 /* In cells. */

static foresim_status check_position(const char *name, double x, double y)
{
    return fs_check_points(name, (double[]){x, y}, 2);
}

foresim_status foresim_terrain_nearest_free(const foresim_terrain *terrain, double x, double y,
                                            double range, double *free_x, double *free_y)
{
    FS_REQUIRE(terrain);
    FS_REQUIRE(free_x);
    FS_REQUIRE(free_y);
    FS_TRY(check_position("the position", x, y));
    FS_TRY(fs_check_range("range", range, 0, HUGE_VAL));
    const fs_layers *layers = &terrain->map.layers;
    const fs_point at = fs_frame_on_map(&layers->frame, (fs_point){x, y});
    fs_point found = {x, y};
    if (!fs_has_room(layers, at)) {
        const fs_cell cell =
            fs_terrain_nearest_open_cell(&terrain->map, at, range / layers->frame.resolution);
        if (cell.x < 0)
            return FORESIM_START_BLOCKED;
        found = fs_layers_centre(layers, cell);
    }
    *free_x = found.x;
    *free_y = found.y;
    return FORESIM_OK;
}

static bool can_drive(const fs_layers *layers, fs_point from, fs_point to)
{
    return fs_cell_under(to, layers->bounds).x >= 0 && fs_line_is_clear(layers, from, to);
}

/* In cells, by bisection, for a line that is blocked somewhere. */
static double clear_length(const fs_layers *layers, fs_point from, fs_point to)
{
    const double length = hypot(to.x - from.x, to.y - from.y);
    double clear = 0;
    double blocked = fmin(length, layers->bounds.right + layers->bounds.bottom);
    while (blocked - clear > SIGHT_TOLERANCE) {
        const double middle = (clear + blocked) / 2;
        const fs_point end = {from.x + (to.x - from.x) / length * middle,
                              from.y + (to.y - from.y) / length * middle};
        *(can_drive(layers, from, end) ? &clear : &blocked) = middle;
    }
    return clear;
}

foresim_status foresim_terrain_line_of_sight(const foresim_terrain *terrain, double from_x,
                                             double from_y, double to_x, double to_y,
                                             double *distance)
{
    FS_REQUIRE(terrain);
    FS_REQUIRE(distance);
    FS_TRY(check_position("from", from_x, from_y));
    FS_TRY(check_position("to", to_x, to_y));
    const fs_layers *layers = &terrain->map.layers;
    const fs_point from = fs_frame_on_map(&layers->frame, (fs_point){from_x, from_y});
    const fs_point to = fs_frame_on_map(&layers->frame, (fs_point){to_x, to_y});
    *distance = 0;
    if (fs_cell_under(from, layers->bounds).x < 0)
        return FORESIM_START_OUTSIDE;
    if (!fs_has_room(layers, from))
        return FORESIM_START_BLOCKED;
    if (!can_drive(layers, from, to)) {
        *distance = clear_length(layers, from, to) * layers->frame.resolution;
        return FORESIM_NO_ROUTE;
    }
    *distance = hypot(to_x - from_x, to_y - from_y);
    return FORESIM_OK;
}

foresim_status foresim_terrain_wall_distances(const foresim_terrain *terrain, double range,
                                              const double *positions, size_t positions_length,
                                              double *distances, size_t distances_length)
{
    FS_REQUIRE(terrain);
    FS_TRY(fs_check_range("range", range, 0, HUGE_VAL));
    FS_TRY(fs_check_points("positions", positions, positions_length));
    FS_REQUIRE_BUFFER(distances, distances_length, positions_length / 2);
    const fs_layers *layers = &terrain->map.layers;
    const double cells = range / layers->frame.resolution;
    for (size_t i = 0; i < distances_length; i++) {
        const fs_point at = fs_frame_on_map(&layers->frame, fs_point_at(positions + 2 * i));
        const bool is_on_map = fs_cell_under(at, layers->bounds).x >= 0;
        const double distance = is_on_map ? fs_terrain_wall_distance(&terrain->map, at, cells) : 0;
        distances[i] = distance < cells ? distance * layers->frame.resolution : range;
    }
    return FORESIM_OK;
}
