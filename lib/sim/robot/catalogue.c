#include "sim/robot/catalogue.h"

#include "base/names.h"

#include <math.h>
#include <string.h>

#define RANGE_PER_SIZE 10.0
#define SHORTEST_RANGE 1.5 /* Metres. */
#define LONGEST_RANGE 8.0

double fs_detection_range(const double box[6])
{
    const double *size = box + FS_AXES;
    const double largest = fmax(fmax(size[FS_X], size[FS_Y]), size[FS_Z]);
    return fmin(fmax(RANGE_PER_SIZE * largest, SHORTEST_RANGE), LONGEST_RANGE);
}

size_t fs_catalogue_find(const fs_catalogue *catalogue, const char *name)
{
    size_t low = 0;
    size_t high = catalogue->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (fs_names_compare(catalogue->names[middle], name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_name(fs_catalogue *catalogue, const char *name)
{
    const size_t index = fs_catalogue_find(catalogue, name);
    const char **place = catalogue->names + index;
    if (index < catalogue->count && fs_names_match(*place, name))
        return;
    memmove((void *)(place + 1), (const void *)place, (catalogue->count++ - index) * sizeof *place);
    *place = name;
}

static void add_ranges(fs_catalogue *catalogue, const foresim_room *room)
{
    for (size_t i = 0; i < room->contents.object_count; i++) {
        const size_t index = fs_catalogue_find(catalogue, room->object_types[i]);
        double *mean = &catalogue->usual_ranges[index];
        *mean += (fs_detection_range(room->object_boxes + 6 * i) - *mean) /
                 (double)++catalogue->instances[index];
    }
}

static void lay_out(void *handle, fs_arena *arena)
{
    fs_catalogue *catalogue = handle;
    FS_TAKE(arena, catalogue->names, catalogue->capacity, 1);
    FS_TAKE(arena, catalogue->usual_ranges, catalogue->capacity, 1);
    FS_TAKE(arena, catalogue->instances, catalogue->capacity, 1);
}

fs_catalogue *fs_catalogue_create(foresim_context *context, foresim_room *const *rooms,
                                  size_t room_count)
{
    fs_catalogue draft = {0};
    for (size_t room = 0; room < room_count; room++)
        draft.capacity = fs_size_add(draft.capacity, rooms[room]->contents.object_count);
    fs_catalogue *catalogue = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!catalogue)
        return NULL;
    for (size_t room = 0; room < room_count; room++)
        for (size_t i = 0; i < rooms[room]->contents.object_count; i++)
            add_name(catalogue, rooms[room]->object_types[i]);
    for (size_t room = 0; room < room_count; room++)
        add_ranges(catalogue, rooms[room]);
    return catalogue;
}
