/* What is worked out once for a room: neighbours, range readings, things and furniture. */
#include "base/fingerprint.h"
#include "sim/rooms/room.h"

#include <math.h>
#include <string.h>

/* Things can be put on a top between knee and chest that has room for a book. In metres. */
#define LOWEST_SURFACE 0.3
#define HIGHEST_SURFACE 1.3
#define NARROWEST_SURFACE 0.35

/* tan(22.5 degrees) */
#define HALFWAY 0.41421356237309503

/* Scaled so that the longer side is one cell. The even ones are the eight headings. */
static const double bearings[FS_BEARINGS][2] = {
    {0, 1},  {HALFWAY, 1},  {1, 1},  {1, HALFWAY},   {1, 0},   {1, -HALFWAY},
    {1, -1}, {HALFWAY, -1}, {0, -1}, {-HALFWAY, -1}, {-1, -1}, {-1, -HALFWAY},
    {-1, 0}, {-1, HALFWAY}, {-1, 1}, {-HALFWAY, 1},
};

int32_t fs_room_cell(const foresim_room *room, int64_t i, int64_t j)
{
    const uint64_t row = (uint64_t)(i - room->lowest[0]);
    const uint64_t column = (uint64_t)(j - room->lowest[1]);
    if (row >= room->extent[0] || column >= room->extent[1])
        return FS_NO_ROOM_CELL;
    return room->cell_at[row * room->extent[1] + column];
}

double fs_room_first_wall(const foresim_room *room, double x, double z, double dx, double dz)
{
    double first = 1;
    for (size_t i = 0; i < room->contents.wall_count; i++) {
        const double share = fs_wall_crossing(room->walls + 4 * i, x, z, dx, dz);
        first = share < first ? share : first;
    }
    return first;
}

static int32_t cell_along(const foresim_room *room, int32_t cell, size_t bearing, double cells)
{
    const int32_t *from = room->cells + 2 * (size_t)cell;
    return fs_room_cell(room, from[0] + lround(cells * bearings[bearing][0]),
                        from[1] + lround(cells * bearings[bearing][1]));
}

static double bearing_length(size_t bearing)
{
    return sqrt(bearings[bearing][0] * bearings[bearing][0] +
                bearings[bearing][1] * bearings[bearing][1]);
}

static float walkable_range(const foresim_room *room, int32_t cell, size_t bearing)
{
    const double step = room->contents.grid_step * bearing_length(bearing) / FS_MAX_RANGE;
    int cells = 0;
    while (cells * step < 1 && cell_along(room, cell, bearing, cells + 1) != FS_NO_ROOM_CELL)
        cells++;
    return (float)fmin(cells * step, 1);
}

static bool out_of_range(double a, double b, double position)
{
    return (a > position + FS_MAX_RANGE && b > position + FS_MAX_RANGE) ||
           (a < position - FS_MAX_RANGE && b < position - FS_MAX_RANGE);
}

static void stop_ranges_at_walls(const foresim_room *room, int32_t cell)
{
    const double x = fs_room_x(room, cell);
    const double z = fs_room_z(room, cell);
    for (size_t i = 0; i < room->contents.wall_count; i++) {
        const double *wall = room->walls + 4 * i;
        if (out_of_range(wall[0], wall[2], x) || out_of_range(wall[1], wall[3], z))
            continue;
        for (size_t bearing = 0; bearing < FS_BEARINGS; bearing++) {
            const double scale = FS_MAX_RANGE / bearing_length(bearing);
            const double share = fs_wall_crossing(wall, x, z, scale * bearings[bearing][0],
                                                  scale * bearings[bearing][1]);
            room->ranges[cell][bearing] = fminf(room->ranges[cell][bearing], (float)share);
        }
    }
}

static bool is_surface(const double *centre, const double *size)
{
    const double top = centre[FS_Y] + size[FS_Y] / 2;
    return top >= LOWEST_SURFACE && top <= HIGHEST_SURFACE && size[FS_X] >= NARROWEST_SURFACE &&
           size[FS_Z] >= NARROWEST_SURFACE;
}

static void add_object(foresim_room *room, size_t index)
{
    const double *centre = room->object_boxes + 6 * index;
    const double *size = centre + FS_AXES;
    const uint32_t flags = room->object_flags[index];
    const int32_t class_index = foresim_class_index(room->object_types[index]);
    if (class_index >= 0) {
        fs_thing *thing = &room->things[room->thing_count++];
        memcpy(thing->centre, centre, sizeof thing->centre);
        memcpy(thing->size, size, sizeof thing->size);
        thing->class_index = (uint32_t)class_index;
        thing->object_index = (uint16_t)index;
        thing->movable = flags & FORESIM_OBJECT_MOVABLE;
    }
    if (flags != FORESIM_OBJECT_SOLID)
        return;

    fs_furniture *furniture = &room->furniture;
    for (size_t axis = 0; axis < FS_AXES; axis++) {
        furniture->low[axis][furniture->count] = (float)(centre[axis] - size[axis] / 2);
        furniture->high[axis][furniture->count] = (float)(centre[axis] + size[axis] / 2);
    }
    if (is_surface(centre, size))
        room->surfaces[room->surface_count++] = (uint32_t)furniture->count;
    furniture->count++;
}

static uint64_t fingerprint_of(const foresim_room *room)
{
    const foresim_room_contents *c = &room->contents;
    const double measures[] = {c->kind, c->grid_step, c->camera_height};
    uint64_t sum = fs_fingerprint_add(0, measures, sizeof measures);
    sum = fs_fingerprint_add(sum, room->cells, sizeof(int32_t[2]) * c->cell_count);
    sum = fs_fingerprint_add(sum, room->walls, sizeof(double[4]) * c->wall_count);
    sum = fs_fingerprint_add(sum, room->object_boxes, sizeof(double[6]) * c->object_count);
    sum = fs_fingerprint_add(sum, room->object_flags, sizeof(uint32_t) * c->object_count);
    for (const fs_thing *thing = room->things; thing < room->things + room->thing_count; thing++)
        sum = foresim_seed(sum, (uint64_t)thing->object_index << 32 | thing->class_index);
    return sum;
}

void fs_room_build_tables(foresim_room *room)
{
    for (int32_t cell = 0; cell < (int32_t)room->contents.cell_count; cell++) {
        for (size_t heading = 0; heading < FS_HEADINGS; heading++)
            room->neighbours[cell][heading] = cell_along(room, cell, 2 * heading, 1);
        for (size_t bearing = 0; bearing < FS_BEARINGS; bearing++)
            room->ranges[cell][bearing] = walkable_range(room, cell, bearing);
        stop_ranges_at_walls(room, cell);
    }
    for (size_t i = 0; i < room->contents.object_count; i++)
        add_object(room, i);
    room->fingerprint = fingerprint_of(room);
}
