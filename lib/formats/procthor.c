#include "formats/procthor.h"

#include "formats/asset_sizes.h"
#include "formats/floor.h"
#include "formats/report.h"
#include "formats/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RADIANS_PER_DEGREE 0.017453292519943295

enum {
    MOST_PARTS = 2048, /* Of walls, of doors, and of the floors' corners. */
    MOST_OBJECTS = 16384,
    MOST_WALL_PIECES = 4096
};

typedef struct house {
    ff_array assets, outlines, walls, types, boxes, flags, cells;
    ff_array lists; /* Of objects that are still to be read. */
    ff_array gaps;  /* Of the wall that is being read. */
} house;

/* A stretch of a wall, in metres along it. */
typedef struct span {
    double start, end;
} span;

static foresim_status append(ff_array *array, const void *item, size_t size)
{
    void *place = ff_array_append(array, size);
    if (!place)
        return FF_OUT_OF_MEMORY();
    memcpy(place, item, size);
    return FORESIM_OK;
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool read_point(const json_t *point, double xyz[3])
{
    static const char *const axes[3] = {"x", "y", "z"};
    bool whole = true;
    for (size_t axis = 0; axis < 3; axis++) {
        whole &= json_is_number(json_object_get(point, axes[axis]));
        xyz[axis] = json_number_value(json_object_get(point, axes[axis]));
    }
    return whole;
}

static foresim_status read_outline(const json_t *room, ff_array *outlines)
{
    const json_t *polygon = json_object_get(room, "floorPolygon");
    const size_t count = json_array_size(polygon);
    if (count < 3 || outlines->count + count > MOST_PARTS)
        return FF_MALFORMED(
            "room '%s' has %zu corners in its 'floorPolygon', expected 3 or more, and %d in all",
            text_at(room, "id"), count, MOST_PARTS);
    for (size_t i = 0; i < count; i++) {
        double from[3];
        double to[3];
        if (!read_point(json_array_get(polygon, i), from) ||
            !read_point(json_array_get(polygon, (i + 1) % count), to))
            return FF_MALFORMED("room '%s' has a corner that is no point", text_at(room, "id"));
        FF_TRY(append(outlines, (double[4]){from[0], from[2], to[0], to[2]}, sizeof(double[4])));
    }
    return FORESIM_OK;
}

/* As in AI2-THOR, a wall runs between its two lowest corners, in their order in the file. */
static foresim_status read_ends(const json_t *wall, double ends[4])
{
    const json_t *polygon = json_object_get(wall, "polygon");
    double lowest[2][3] = {{0, HUGE_VAL, 0}, {0, HUGE_VAL, 0}};
    for (size_t i = 0; i < json_array_size(polygon) || i < 2; i++) {
        double corner[3];
        if (!read_point(json_array_get(polygon, i), corner))
            return FF_MALFORMED("wall '%s' has no 'polygon' of points", text_at(wall, "id"));
        if (corner[1] < lowest[0][1])
            memcpy(lowest[1], lowest[0], sizeof corner);
        if (corner[1] < lowest[0][1] || corner[1] < lowest[1][1])
            memcpy(lowest[corner[1] >= lowest[0][1]], corner, sizeof corner);
    }
    memcpy(ends, (double[4]){lowest[0][0], lowest[0][2], lowest[1][0], lowest[1][2]},
           sizeof(double[4]));
    return FORESIM_OK;
}

static int compare_starts(const void *a, const void *b)
{
    const span *first = a;
    const span *second = b;
    return (first->start > second->start) - (first->start < second->start);
}

/* The stretches of a wall that open doors take, in order of their starts. They may overlap. */
static foresim_status find_gaps(const json_t *doors, const char *wall, double length,
                                ff_array *gaps)
{
    gaps->count = 0;
    for (size_t i = 0; i < json_array_size(doors); i++) {
        const json_t *door = json_array_get(doors, i);
        const bool is_first = strcmp(text_at(door, "wall0"), wall) == 0;
        const bool leads_outside = strcmp(text_at(door, "room0"), text_at(door, "room1")) == 0;
        if (leads_outside || (!is_first && strcmp(text_at(door, "wall1"), wall) != 0))
            continue;
        double corners[2][3];
        for (size_t corner = 0; corner < 2; corner++)
            if (!read_point(json_array_get(json_object_get(door, "holePolygon"), corner),
                            corners[corner]))
                return FF_MALFORMED(
                    "door '%s' has no 'holePolygon'; upgrade the house to schema 1.0.0",
                    text_at(door, "id"));
        const span hole = {fmin(corners[0][0], corners[1][0]), fmax(corners[0][0], corners[1][0])};
        /* The second wall runs the other way. */
        const span gap = is_first ? hole : (span){length - hole.end, length - hole.start};
        FF_TRY(append(gaps, &gap, sizeof gap));
    }
    if (gaps->count > 1)
        qsort(gaps->items, gaps->count, sizeof(span), compare_starts);
    return FORESIM_OK;
}

static foresim_status add_piece(const double ends[4], double length, span piece, ff_array *walls)
{
    if (!(piece.end > piece.start))
        return FORESIM_OK;
    if (walls->count == MOST_WALL_PIECES)
        return FF_MALFORMED("its doors cut its walls into over %d pieces", MOST_WALL_PIECES);
    const double x = (ends[2] - ends[0]) / length;
    const double z = (ends[3] - ends[1]) / length;
    const double line[4] = {ends[0] + piece.start * x, ends[1] + piece.start * z,
                            ends[0] + piece.end * x, ends[1] + piece.end * z};
    return append(walls, line, sizeof line);
}

static foresim_status read_wall(const json_t *wall, const json_t *doors, house *h)
{
    double ends[4];
    if (json_is_true(json_object_get(wall, "empty")))
        return FORESIM_OK;
    FF_TRY(read_ends(wall, ends));
    const double length = hypot(ends[2] - ends[0], ends[3] - ends[1]);
    FF_TRY(find_gaps(doors, text_at(wall, "id"), length, &h->gaps));
    const span *gaps = h->gaps.items;
    double reached = 0;
    for (size_t i = 0; i < h->gaps.count; i++) {
        FF_TRY(add_piece(ends, length, (span){reached, fmin(gaps[i].start, length)}, &h->walls));
        reached = fmax(reached, gaps[i].end);
    }
    return add_piece(ends, length, (span){reached, length}, &h->walls);
}

/* The extents of a turned box. Unity turns about z, then x, then y. */
static void turn_extents(const double size[3], const double degrees[3], double extents[3])
{
    static const size_t order[3] = {2, 0, 1};
    double edges[3][3] = {{size[0], 0, 0}, {0, size[1], 0}, {0, 0, size[2]}};
    for (size_t i = 0; i < 9; i++) {
        const size_t axis = order[i / 3];
        const double angle = degrees[axis] * RADIANS_PER_DEGREE;
        double *edge = edges[i % 3];
        const double a = edge[(axis + 1) % 3];
        const double b = edge[(axis + 2) % 3];
        edge[(axis + 1) % 3] = a * cos(angle) - b * sin(angle);
        edge[(axis + 2) % 3] = a * sin(angle) + b * cos(angle);
    }
    for (size_t axis = 0; axis < 3; axis++)
        extents[axis] = fabs(edges[0][axis]) + fabs(edges[1][axis]) + fabs(edges[2][axis]);
}

static foresim_status read_object(const json_t *object, house *h)
{
    const ff_asset *asset = ff_asset_named(&h->assets, text_at(object, "assetId"));
    double box[6];
    double degrees[3];
    if (h->types.count == MOST_OBJECTS)
        return FF_MALFORMED("has over %d objects", MOST_OBJECTS);
    if (!asset)
        return FF_MALFORMED("the asset '%s' is not in asset_sizes.csv", text_at(object, "assetId"));
    if (!read_point(json_object_get(object, "position"), box) ||
        !read_point(json_object_get(object, "rotation"), degrees))
        return FF_MALFORMED("object '%s' lacks a 'position' or a 'rotation'",
                            text_at(object, "id"));
    turn_extents(asset->size, degrees, box + 3);

    /* What stands on the floor is furniture, whether or not it could be pushed. */
    const bool movable =
        json_is_false(json_object_get(object, "kinematic")) && box[1] - box[4] / 2 > 0.1;
    const uint32_t flags = FORESIM_OBJECT_SOLID | (movable ? FORESIM_OBJECT_MOVABLE : 0U);
    const json_t *children = json_object_get(object, "children");
    const char *type = asset->type;
    FF_TRY(append(&h->types, (const void *)&type, sizeof type));
    FF_TRY(append(&h->boxes, box, sizeof box));
    FF_TRY(append(&h->flags, &flags, sizeof flags));
    return append(&h->lists, (const void *)&children, sizeof(const json_t *));
}

static foresim_status read_parts(const json_t *root, house *h)
{
    const json_t *rooms = json_object_get(root, "rooms");
    const json_t *walls = json_object_get(root, "walls");
    const json_t *doors = json_object_get(root, "doors");
    const json_t *objects = json_object_get(root, "objects");
    if (json_array_size(rooms) == 0 || json_array_size(walls) == 0 || !json_is_array(objects))
        return FF_MALFORMED("a ProcTHOR house needs the lists 'rooms', 'walls' and 'objects'");
    if (json_array_size(walls) > MOST_PARTS || json_array_size(doors) > MOST_PARTS)
        return FF_MALFORMED("has over %d walls or doors", MOST_PARTS);
    for (size_t i = 0; i < json_array_size(rooms); i++)
        FF_TRY(read_outline(json_array_get(rooms, i), &h->outlines));
    for (size_t i = 0; i < json_array_size(walls); i++)
        FF_TRY(read_wall(json_array_get(walls, i), doors, h));
    FF_TRY(append(&h->lists, (const void *)&objects, sizeof(const json_t *)));
    for (size_t list = 0; list < h->lists.count; list++) {
        objects = ((const json_t **)h->lists.items)[list];
        for (size_t i = 0; i < json_array_size(objects); i++)
            FF_TRY(read_object(json_array_get(objects, i), h));
    }
    return FORESIM_OK;
}

static foresim_status build(foresim_context *context, const char *path, const json_t *root,
                            house *h, foresim_room **room)
{
    FF_TRY(ff_assets_read(path, &h->assets));
    FF_TRY(read_parts(root, h));

    const char *slash = strrchr(path, '/');
    char name[FF_MAX_FIELD_SIZE];
    (void)snprintf(name, sizeof name, "%s", slash ? slash + 1 : path);
    char *extension = strrchr(name, '.');
    if (extension)
        *extension = '\0';
    foresim_room_contents c;
    FF_TRY(foresim_room_contents_init(&c, sizeof c));
    c.name = name;
    c.split = FORESIM_SPLIT_TEST;
    c.object_count = (uint32_t)h->types.count;
    c.object_types = (const char *const *)h->types.items;
    c.object_boxes = h->boxes.items;
    c.object_flags = h->flags.items;
    c.wall_count = (uint32_t)h->walls.count;
    c.walls = h->walls.items;
    FF_TRY(ff_find_floor(&h->outlines, &c, &h->cells));
    c.cell_count = (uint32_t)h->cells.count;
    c.cells = h->cells.items;
    return foresim_room_create(context, &c, room);
}

foresim_status ff_procthor_build(foresim_context *context, const char *path, const json_t *root,
                                 foresim_room **room)
{
    house h = {0};
    const foresim_status status = build(context, path, root, &h, room);
    ff_array *const arrays[] = {&h.assets, &h.outlines, &h.walls, &h.types, &h.boxes,
                                &h.flags,  &h.cells,    &h.lists, &h.gaps};
    for (size_t i = 0; i < sizeof arrays / sizeof arrays[0]; i++)
        free(arrays[i]->items);
    return status;
}
