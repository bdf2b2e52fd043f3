/* What is worked out once for drawing a room: its ceiling and outline, styles, and their order. */
#include "sim/rooms/materials.h"
#include "sim/rooms/room.h"

#include <math.h>

#define LOWEST_CEILING 2.5 /* Metres. */
#define HEADROOM 0.5       /* Above the camera. */
#define CELL_MARGIN 0.3    /* Between the outermost cells and the outline. */
#define THINNEST 0.01      /* Gives flat things a volume. */

static void enclose(foresim_room *room)
{
    const foresim_room_contents *contents = &room->contents;
    double low[FS_AXES] = {0};
    double high[FS_AXES] = {0, fmax(LOWEST_CEILING, contents->camera_height + HEADROOM), 0};
    for (size_t i = 0; i < 2; i++) {
        low[2 * i] = room->lowest[i] * contents->grid_step - CELL_MARGIN;
        high[2 * i] =
            low[2 * i] + (double)(room->extent[i] - 1) * contents->grid_step + 2 * CELL_MARGIN;
    }
    for (size_t i = 0; i < contents->object_count; i++)
        for (size_t axis = 0; axis < FS_AXES; axis++) {
            const double *box = room->object_boxes + 6 * i;
            low[axis] = fmin(low[axis], box[axis] - box[FS_AXES + axis] / 2);
            high[axis] = fmax(high[axis], box[axis] + box[FS_AXES + axis] / 2);
        }
    const double outline[4][4] = {
        {low[FS_X], low[FS_Z], high[FS_X], low[FS_Z]},
        {high[FS_X], low[FS_Z], high[FS_X], high[FS_Z]},
        {high[FS_X], high[FS_Z], low[FS_X], high[FS_Z]},
        {low[FS_X], high[FS_Z], low[FS_X], low[FS_Z]},
    };
    memcpy(room->outline, outline, sizeof outline);
    room->ceiling = high[FS_Y];
}

static double volume_of(const foresim_room *room, size_t index)
{
    const double *size = room->object_boxes + 6 * index + FS_AXES;
    return (size[FS_X] + THINNEST) * (size[FS_Y] + THINNEST) * (size[FS_Z] + THINNEST);
}

/* Shell's sort: qsort may allocate, and orders ties as it likes. */
static void sort_by_volume(const foresim_room *room, uint16_t *order, size_t count)
{
    for (size_t gap = count / 2; gap > 0; gap /= 2)
        for (size_t i = gap; i < count; i++) {
            const uint16_t held = order[i];
            size_t at = i;
            for (; at >= gap && volume_of(room, order[at - gap]) < volume_of(room, held); at -= gap)
                order[at] = order[at - gap];
            order[at] = held;
        }
}

void fs_room_build_scenery(foresim_room *room)
{
    enclose(room);
    for (size_t i = 0; i < room->contents.object_count; i++) {
        room->styles[i] = fs_style_of(room->object_types[i]);
        room->largest_first[i] = (uint16_t)i;
    }
    sort_by_volume(room, room->largest_first, room->contents.object_count);
}
