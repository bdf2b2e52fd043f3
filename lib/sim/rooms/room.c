/* The room handle: checking and copying what the host describes. */
#include "sim/rooms/room.h"

#include "base/status.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MAX_CELLS = 1 << 18,
    MAX_EXTENT = 2048,
    MAX_OBJECTS = 1 << 14,
    MAX_WALLS = 1 << 12
};

#define MAX_COORDINATE 1e4 /* Metres. Visibility uses floats, which resolve 1 mm here. */

static const foresim_room_contents defaults = {
    .kind = FORESIM_ROOM_HOUSE,
    .split = FORESIM_SPLIT_TRAIN,
    .grid_step = 0.25,
    .camera_height = 1.576,
    .name = "",
};

foresim_status foresim_room_contents_init(foresim_room_contents *contents, size_t size)
{
    return fs_struct_write("contents", contents, size, &defaults, sizeof defaults);
}

static foresim_status check_settings(const foresim_room_contents *contents)
{
    FS_REQUIRE_FIELD(contents, kind, FORESIM_ROOM_KITCHEN, FORESIM_ROOM_HOUSE);
    FS_REQUIRE_FIELD(contents, split, FORESIM_SPLIT_TRAIN, FORESIM_SPLIT_TEST);
    FS_REQUIRE_FIELD(contents, cell_count, 1, MAX_CELLS);
    FS_REQUIRE_FIELD(contents, object_count, 0, MAX_OBJECTS);
    FS_REQUIRE_FIELD(contents, wall_count, 0, MAX_WALLS);
    FS_REQUIRE_FIELD(contents, grid_step, 0.01, 10);
    FS_REQUIRE_FIELD(contents, camera_height, 0, 100);
    FS_REQUIRE(contents->name);
    FS_REQUIRE(contents->cells);
    return FORESIM_OK;
}

static foresim_status check_metres(const char *list, size_t index, const char *what, double value,
                                   double low)
{
    if (value >= low && value <= MAX_COORDINATE)
        return FORESIM_OK;
    return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s[%zu] has a %s of %s m, expected %s to %s", list,
                   index, what, FS_DECIMAL(value), FS_DECIMAL(low), FS_DECIMAL(MAX_COORDINATE));
}

static foresim_status check_objects(const foresim_room_contents *contents)
{
    for (size_t i = 0; i < contents->object_count; i++) {
        FS_REQUIRE(contents->object_types);
        FS_REQUIRE(contents->object_types[i]);
        FS_REQUIRE(contents->object_boxes);
        FS_REQUIRE(contents->object_flags);
        for (size_t k = 0; k < 6; k++)
            FS_TRY(check_metres("objects", i, k < FS_AXES ? "position" : "size",
                                contents->object_boxes[6 * i + k],
                                k < FS_AXES ? -MAX_COORDINATE : 0));
        FS_TRY(fs_check_range("object_flags", contents->object_flags[i], 0,
                              FORESIM_OBJECT_MOVABLE | FORESIM_OBJECT_SOLID));
    }
    return FORESIM_OK;
}

static foresim_status check_walls(const foresim_room_contents *contents)
{
    for (size_t i = 0; i < (size_t)4 * contents->wall_count; i++) {
        FS_REQUIRE(contents->walls);
        FS_TRY(check_metres("walls", i / 4, "position", contents->walls[i], -MAX_COORDINATE));
    }
    return FORESIM_OK;
}

static foresim_status measure_cells(foresim_room *room)
{
    const foresim_room_contents *contents = &room->contents;
    for (size_t axis = 0; axis < 2; axis++) {
        int32_t lowest = INT32_MAX;
        int32_t highest = INT32_MIN;
        for (size_t i = 0; i < contents->cell_count; i++) {
            const int32_t value = contents->cells[2 * i + axis];
            FS_TRY(
                check_metres("cells", i, "position", value * contents->grid_step, -MAX_COORDINATE));
            lowest = value < lowest ? value : lowest;
            highest = value > highest ? value : highest;
        }
        if (highest - lowest > MAX_EXTENT)
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "cells lie %" PRId32 " apart; the limit is %d",
                           highest - lowest, MAX_EXTENT);
        room->lowest[axis] = lowest;
        room->extent[axis] = (size_t)(highest - lowest) + 1;
    }
    return FORESIM_OK;
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_room *room = handle;
    const size_t cells = room->contents.cell_count;
    const size_t objects = room->contents.object_count;
    FS_TAKE(arena, room->text, room->text_size, 1);
    FS_TAKE(arena, room->cells, cells, 2);
    FS_TAKE(arena, room->object_types, objects, 1);
    FS_TAKE(arena, room->object_boxes, objects, 6);
    FS_TAKE(arena, room->object_flags, objects, 1);
    FS_TAKE(arena, room->walls, room->contents.wall_count, 4);

    FS_TAKE(arena, room->cell_at, room->extent[0], room->extent[1]);
    FS_TAKE(arena, room->neighbours, cells, 1);
    FS_TAKE(arena, room->ranges, cells, 1);
    FS_TAKE(arena, room->things, objects, 1);
    FS_TAKE(arena, room->surfaces, objects, 1);
    FS_TAKE(arena, room->styles, objects, 1);
    FS_TAKE(arena, room->largest_first, objects, 1);
    for (size_t axis = 0; axis < FS_AXES; axis++) {
        FS_TAKE(arena, room->furniture.low[axis], objects, 1);
        FS_TAKE(arena, room->furniture.high[axis], objects, 1);
    }
}

static const char *keep_text(char **space, const char *text)
{
    const size_t size = strlen(text) + 1;
    const char *kept = memcpy(*space, text, size);
    *space += size;
    return kept;
}

/* A cell that is listed twice is kept once. */
static void keep_cells(foresim_room *room)
{
    for (size_t i = 0; i < room->extent[0] * room->extent[1]; i++)
        room->cell_at[i] = FS_NO_ROOM_CELL;
    size_t kept = 0;
    for (size_t i = 0; i < room->contents.cell_count; i++) {
        const int32_t *cell = room->contents.cells + 2 * i;
        int32_t *index = room->cell_at + (size_t)(cell[0] - room->lowest[0]) * room->extent[1] +
                         (cell[1] - room->lowest[1]);
        if (*index == FS_NO_ROOM_CELL) {
            memcpy(room->cells + 2 * kept, cell, 2 * sizeof *cell);
            *index = (int32_t)kept++;
        }
    }
    room->contents.cell_count = (uint32_t)kept;
    room->contents.cells = room->cells;
}

static void keep_contents(foresim_room *room)
{
    foresim_room_contents *contents = &room->contents;
    char *space = room->text;
    contents->name = keep_text(&space, contents->name);
    keep_cells(room);
    for (size_t i = 0; i < contents->object_count; i++) {
        room->object_types[i] = keep_text(&space, contents->object_types[i]);
        room->object_flags[i] = contents->object_flags[i];
        memcpy(room->object_boxes + 6 * i, contents->object_boxes + 6 * i, 6 * sizeof(double));
    }
    for (size_t i = 0; i < (size_t)4 * contents->wall_count; i++)
        room->walls[i] = contents->walls[i];
    contents->object_types = room->object_types;
    contents->object_boxes = room->object_boxes;
    contents->object_flags = room->object_flags;
    contents->walls = room->walls;
}

foresim_status foresim_room_create(foresim_context *context, const foresim_room_contents *contents,
                                   foresim_room **room)
{
    FS_REQUIRE(context);
    FS_REQUIRE(room);
    foresim_room draft = {.contents = defaults};
    FS_TRY(fs_struct_read("contents", &draft.contents, sizeof draft.contents, contents));
    FS_TRY(check_settings(&draft.contents));
    FS_TRY(check_objects(&draft.contents));
    FS_TRY(check_walls(&draft.contents));
    FS_TRY(measure_cells(&draft));
    draft.text_size = strlen(draft.contents.name) + 1;
    for (size_t i = 0; i < draft.contents.object_count; i++)
        draft.text_size = fs_size_add(draft.text_size, strlen(draft.contents.object_types[i]) + 1);

    foresim_room *created = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    keep_contents(created);
    fs_room_build_tables(created);
    fs_room_build_scenery(created);
    *room = created;
    return FORESIM_OK;
}

void foresim_room_destroy(foresim_room *room)
{
    fs_object_release(room);
}

foresim_status foresim_room_get_contents(const foresim_room *room, foresim_room_contents *contents,
                                         size_t size)
{
    FS_REQUIRE(room);
    return fs_struct_write("contents", contents, size, &room->contents, sizeof room->contents);
}
