/* A room as a robot meets it: obstacles to drive around, and objects to detect. */
#ifndef FS_SIM_ROBOT_FLOOR_PLAN_H
#define FS_SIM_ROBOT_FLOOR_PLAN_H

#include "sim/robot/catalogue.h"
#include "sim/robot/obstacles.h"

typedef struct fs_item {
    fs_xy centre, half; /* Its footprint. */
    double middle_height, half_height;
    double range; /* From how far away it is detected. */
    int32_t class_index;
} fs_item;

/* A handle, which keeps its room alive. fs_object_release frees it. */
typedef struct fs_floor_plan {
    fs_object object;
    const foresim_room *room;
    fs_obstacles obstacles;
    fs_item *items; /* The room's objects, in its order. */
    size_t item_count;
    int32_t *classes; /* Those of the items, once each. */
    size_t class_count;
} fs_floor_plan;

/* NULL if memory runs out. */
fs_floor_plan *fs_floor_plan_create(foresim_context *context, foresim_room *room,
                                    const fs_catalogue *catalogue);

/* To a place from the nearest point of an item's footprint. */
static inline fs_xy fs_item_gap(const fs_item *item, fs_xy place)
{
    return fs_xy_beyond(fs_xy_between(item->centre, place), item->half);
}

#endif
