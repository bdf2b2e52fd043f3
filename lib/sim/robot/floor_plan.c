#include "sim/robot/floor_plan.h"

#include "sim/robot/fences.h"

static void lay_out(void *handle, fs_arena *arena)
{
    fs_floor_plan *plan = handle;
    FS_TAKE(arena, plan->obstacles.items, plan->obstacles.count, 1);
    FS_TAKE(arena, plan->items, plan->item_count, 1);
    FS_TAKE(arena, plan->classes, plan->item_count, 1);
}

static void add_item(fs_floor_plan *plan, const fs_catalogue *catalogue, size_t index)
{
    const double *box = plan->room->object_boxes + 6 * index;
    const fs_obstacle footprint = fs_obstacle_from_box(box);
    const int32_t class_index =
        (int32_t)fs_catalogue_find(catalogue, plan->room->object_types[index]);
    plan->items[index] = (fs_item){
        .centre = footprint.centre,
        .half = footprint.half,
        .middle_height = box[FS_Y],
        .half_height = box[FS_AXES + FS_Y] / 2,
        .range = fs_detection_range(box),
        .class_index = class_index,
    };
    for (size_t i = 0; i < plan->class_count; i++)
        if (plan->classes[i] == class_index)
            return;
    plan->classes[plan->class_count++] = class_index;
}

fs_floor_plan *fs_floor_plan_create(foresim_context *context, foresim_room *room,
                                    const fs_catalogue *catalogue)
{
    fs_survey *survey = fs_survey_create(context, room);
    if (!survey)
        return NULL;
    const fs_floor_plan draft = {
        .object.held = &room->object,
        .room = room,
        .obstacles.count = fs_survey_list(survey, NULL),
        .item_count = room->contents.object_count,
    };
    fs_floor_plan *plan = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (plan) {
        fs_survey_list(survey, plan->obstacles.items);
        for (size_t i = 0; i < plan->item_count; i++)
            add_item(plan, catalogue, i);
    }
    fs_object_release(survey);
    return plan;
}
