/* What the agent observes in a room: a detector, a range finder, and its own last movement. */
#include "env/objectnav.h"

#include <string.h>

/* With the target's box loud and the others quiet, agents do better in rooms new to them. */
#define TARGET_GAIN 4.0F
#define CONTEXT_GAIN 0.25F

/* For each class, the largest box in the view. */
static void detect(const fs_objectnav_slot *slot, float *detections)
{
    const fs_scene *scene = &slot->scene;
    const fs_camera camera = fs_camera_at(scene->room, slot->pose);
    for (size_t i = 0; i < scene->room->thing_count; i++) {
        const fs_thing *thing = &scene->things[i];
        fs_view_box box;
        if (!fs_project(&camera, thing, &box))
            continue;
        float *row = detections + (size_t)thing->class_index * FS_DETECTION_SIZE;
        const float x = (float)(box.left + box.right) / 2;
        const float found[FS_DETECTION_SIZE] = {
            1,
            slot->mirrored ? -x : x,
            (float)(box.bottom + box.top) / 2,
            (float)(box.right - box.left) / 2,
            (float)(box.top - box.bottom) / 2,
        };
        const bool largest = row[0] == 0 || found[3] * found[4] > row[3] * row[4];
        if (largest && fs_senses(&camera, thing))
            memcpy(row, found, sizeof found);
    }
}

static void single_out_target(uint32_t target, float *detections, float *target_detection)
{
    const float *row = detections + (size_t)target * FS_DETECTION_SIZE;
    target_detection[0] = row[0];
    for (size_t i = 1; i < FS_DETECTION_SIZE; i++)
        target_detection[i] = TARGET_GAIN * row[i];
    for (size_t i = 0; i < (size_t)FS_CLASS_COUNT * FS_DETECTION_SIZE; i++)
        detections[i] *= CONTEXT_GAIN;
}

/* From straight left to straight right. */
static void measure_ranges(const fs_objectnav_slot *slot, float *ranges)
{
    const float *all_round = slot->scene.room->ranges[slot->pose.cell];
    for (int ray = 0; ray < FS_RAYS; ray++) {
        const int turn = slot->mirrored ? FS_RAYS / 2 - ray : ray - FS_RAYS / 2;
        ranges[ray] = all_round[(2 * slot->pose.heading + turn + FS_BEARINGS) % FS_BEARINGS];
    }
}

/* The mask tells only what the agent knows already: its pitch, and that it has just bumped. */
static void narrow_mask(const fs_objectnav_slot *slot, uint8_t *mask)
{
    mask[FORESIM_MOVE_AHEAD] = !slot->bumped;
    mask[slot->pose.pitch ? FORESIM_LOOK_DOWN : FORESIM_LOOK_UP] = 0;
}

void fs_objectnav_observe(const foresim_env *env, size_t slot, float *observation, uint8_t *mask)
{
    const fs_objectnav_slot *own = &((const fs_objectnav *)env)->slots[slot];
    const fs_env_slot *episode = &env->slots[slot];
    if (mask)
        narrow_mask(own, mask);
    detect(own, observation + FS_DETECTIONS);
    single_out_target(own->scene.target, observation + FS_DETECTIONS,
                      observation + FS_TARGET_DETECTION);
    measure_ranges(own, observation + FS_RANGES);
    if (episode->steps > 0)
        observation[FS_LAST_ACTION + episode->actions[episode->steps - 1]] = 1;
    observation[FS_BUMPED] = own->bumped;
    observation[FS_LOOKING_DOWN] = own->pose.pitch;
    observation[FS_GOAL + own->scene.target] = 1;
}
