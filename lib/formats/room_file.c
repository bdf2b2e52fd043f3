/* A room from a foresim-room/1 file. */
#include "formats/c_locale.h"
#include "formats/procthor.h"
#include "formats/report.h"
#include "formats/text.h"

#include <foresim/formats.h>
#include <jansson.h>
#include <stdlib.h>

#define FORMAT "foresim-room/1"

/* The arrays that a foresim_room_contents points at. Its strings belong to the JSON. */
typedef struct room_arrays {
    int32_t *cells;
    const char **types;
    double *boxes, *walls;
    uint32_t *flags;
} room_arrays;

const char *foresim_room_kind_name(uint32_t kind)
{
    static const char *const names[] = {"kitchen", "living_room", "bedroom", "bathroom", "house"};
    return kind <= FORESIM_ROOM_HOUSE ? names[kind] : NULL;
}

const char *foresim_room_split_name(uint32_t split)
{
    static const char *const names[] = {"train", "val", "test"};
    return split <= FORESIM_SPLIT_TEST ? names[split] : NULL;
}

/* In any letter case: "Walls" must not pass for a room without walls. */
static json_t *member(json_t *object, const char *name)
{
    json_t *exact = json_object_get(object, name);
    for (void *at = json_object_iter(object); !exact && at; at = json_object_iter_next(object, at))
        if (ff_compare_words(json_object_iter_key(at), name) == 0)
            return json_object_iter_value(at);
    return exact;
}

static foresim_status read_text(json_t *root, const char *key, const char **text)
{
    *text = json_string_value(member(root, key));
    return *text ? FORESIM_OK : FF_MALFORMED("'%s' is missing or is not text", key);
}

static foresim_status read_number(json_t *root, const char *key, double *number)
{
    const json_t *value = member(root, key);
    *number = json_number_value(value);
    return json_is_number(value) ? FORESIM_OK
                                 : FF_MALFORMED("'%s' is missing or is not a number", key);
}

static foresim_status read_choice(json_t *root, const char *key, const char *(*name_of)(uint32_t),
                                  const char *expected, uint32_t *choice)
{
    const char *text;
    FF_TRY(read_text(root, key, &text));
    for (*choice = 0; name_of(*choice); ++*choice)
        if (ff_compare_words(text, name_of(*choice)) == 0)
            return FORESIM_OK;
    return FF_MALFORMED("'%s' is '%s', expected %s", key, text, expected);
}

static foresim_status read_settings(json_t *root, foresim_room_contents *contents)
{
    const char *format = json_string_value(member(root, "format"));
    if (!format || ff_compare_words(format, FORMAT) != 0)
        return FF_MALFORMED("'format' is '%s', expected '" FORMAT "'", format ? format : "");
    FF_TRY(read_text(root, "name", &contents->name));
    FF_TRY(read_choice(root, "kind", foresim_room_kind_name,
                       "kitchen, living_room, bedroom, bathroom or house", &contents->kind));
    FF_TRY(read_choice(root, "split", foresim_room_split_name, "train, val or test",
                       &contents->split));
    FF_TRY(read_number(root, "grid_step", &contents->grid_step));
    return read_number(root, "camera_height", &contents->camera_height);
}

static bool read_numbers(const json_t *array, double *numbers, size_t count)
{
    bool all = json_array_size(array) == count;
    for (size_t i = 0; all && i < count; i++) {
        all = json_is_number(json_array_get(array, i));
        numbers[i] = json_number_value(json_array_get(array, i));
    }
    return all;
}

static foresim_status read_cells(const json_t *cells, int32_t *out)
{
    for (size_t i = 0; i < json_array_size(cells); i++) {
        double pair[2];
        if (!read_numbers(json_array_get(cells, i), pair, 2) ||
            !ff_to_integer(pair[0], &out[2 * i]) || !ff_to_integer(pair[1], &out[2 * i + 1]))
            return FF_MALFORMED("cells[%zu] is not a pair of whole numbers", i);
    }
    return FORESIM_OK;
}

static foresim_status read_objects(const json_t *objects, const room_arrays *out)
{
    for (size_t i = 0; i < json_array_size(objects); i++) {
        json_t *object = json_array_get(objects, i);
        const json_t *movable = member(object, "movable");
        const json_t *solid = member(object, "solid");
        out->types[i] = json_string_value(member(object, "type"));
        if (!out->types[i])
            return FF_MALFORMED("objects[%zu]: 'type' is missing or is not text", i);
        if (!read_numbers(member(object, "center"), out->boxes + 6 * i, 3))
            return FF_MALFORMED("objects[%zu]: 'center' is not three numbers", i);
        if (!read_numbers(member(object, "size"), out->boxes + 6 * i + 3, 3))
            return FF_MALFORMED("objects[%zu]: 'size' is not three numbers", i);
        if (!json_is_boolean(movable) || !json_is_boolean(solid))
            return FF_MALFORMED("objects[%zu]: 'movable' and 'solid' must be true or false", i);
        out->flags[i] = (json_is_true(movable) ? FORESIM_OBJECT_MOVABLE : 0U) |
                        (json_is_true(solid) ? FORESIM_OBJECT_SOLID : 0U);
    }
    return FORESIM_OK;
}

static foresim_status read_walls(const json_t *walls, double *out)
{
    for (size_t i = 0; i < json_array_size(walls); i++)
        if (!read_numbers(json_array_get(walls, i), out + 4 * i, 4))
            return FF_MALFORMED("walls[%zu] is not four numbers", i);
    return FORESIM_OK;
}

static foresim_status read_arrays(json_t *root, foresim_room_contents *contents, room_arrays *out)
{
    const json_t *cells = member(root, "cells");
    const json_t *objects = member(root, "objects");
    const json_t *walls = member(root, "walls");
    if (!json_is_array(cells) || !json_is_array(objects))
        return FF_MALFORMED("'%s' is missing or is not a list",
                            json_is_array(cells) ? "objects" : "cells");
    if (json_array_size(cells) == 0)
        return FF_MALFORMED("'cells' is empty, so there is nowhere to stand");
    if (!walls && member(root, "wall"))
        return FF_MALFORMED("has the key 'wall', expected 'walls'");
    if (walls && !json_is_null(walls) && !json_is_array(walls))
        return FF_MALFORMED("'walls' is not a list");

    contents->cell_count = (uint32_t)json_array_size(cells);
    contents->object_count = (uint32_t)json_array_size(objects);
    contents->wall_count = (uint32_t)json_array_size(walls);
    /* One more of each, since calloc may refuse nothing at all. */
    contents->cells = out->cells = calloc(contents->cell_count + 1, 2 * sizeof(int32_t));
    contents->object_types = out->types = calloc(contents->object_count + 1, sizeof(char *));
    contents->object_boxes = out->boxes = calloc(contents->object_count + 1, 6 * sizeof(double));
    contents->object_flags = out->flags = calloc(contents->object_count + 1, sizeof(uint32_t));
    contents->walls = out->walls = calloc(contents->wall_count + 1, 4 * sizeof(double));
    if (!out->cells || !out->types || !out->boxes || !out->flags || !out->walls)
        return FF_OUT_OF_MEMORY();
    FF_TRY(read_cells(cells, out->cells));
    FF_TRY(read_objects(objects, out));
    return read_walls(walls, out->walls);
}

static foresim_status build_room(foresim_context *context, json_t *root, foresim_room **room)
{
    foresim_room_contents contents;
    FF_TRY(foresim_room_contents_init(&contents, sizeof contents));
    FF_TRY(read_settings(root, &contents));
    room_arrays arrays = {0};
    foresim_status status = read_arrays(root, &contents, &arrays);
    if (status == FORESIM_OK)
        status = foresim_room_create(context, &contents, room);
    free(arrays.cells);
    free((void *)arrays.types);
    free(arrays.boxes);
    free(arrays.flags);
    free(arrays.walls);
    return status;
}

static foresim_status read_room(foresim_context *context, const char *path, foresim_room **room)
{
    char *text;
    FF_TRY(ff_text_read(path, &text));
    json_error_t error;
    const ff_locale host = ff_locale_leave(); /* Jansson knows only decimal marks of one byte. */
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    ff_locale_return(host);
    free(text);
    if (!root)
        return FF_MALFORMED("line %d, column %d: not valid JSON: %s", error.line, error.column,
                            error.text);
    const foresim_status status = ff_is_procthor(root)
                                      ? ff_procthor_build(context, path, root, room)
                                      : build_room(context, root, room);
    json_decref(root);
    return status;
}

foresim_status foresim_room_read(foresim_context *context, const char *path, foresim_room **room)
{
    FF_REQUIRE(context);
    FF_REQUIRE(path);
    FF_REQUIRE(room);
    return ff_blame_file(read_room(context, path, room), path);
}
