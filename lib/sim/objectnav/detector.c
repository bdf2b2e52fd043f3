#include "sim/objectnav/detector.h"

#include "sim/rooms/materials.h"

#include <math.h>

#define MISS_CHANCE 0.5
#define FALSE_POSITIVE_CHANCE 0.05
#define LEAST_CONFIDENCE 0.4
#define DISTANCE_ERROR 0.1  /* The standard deviation, as a share of the distance. */
#define LEAST_DISTANCE 0.05 /* Metres. A distance of 0 would mean that there is none. */

/* How far ahead a false positive may appear, in metres. */
#define NEAREST_PHANTOM 0.5
#define FARTHEST_PHANTOM 4

/* The start of a class's row. */
enum {
    CONFIDENCE,
    CENTRE_X,
    CENTRE_Y,
    WIDTH,
    HEIGHT
};

enum {
    NOISY_ROW = FS_DETECTION_SIZE + FS_APPEARANCE_SIZE,
    PLACES_TRIED = 16
};

static void describe(const fs_objectnav_slot *slot, fs_view_box box, float *row)
{
    const float x = (float)(box.left + box.right) / 2;
    row[CONFIDENCE] = 1;
    row[CENTRE_X] = slot->mirrored ? -x : x;
    row[CENTRE_Y] = (float)(box.bottom + box.top) / 2;
    row[WIDTH] = (float)(box.right - box.left) / 2;
    row[HEIGHT] = (float)(box.top - box.bottom) / 2;
}

static float distance_to(const fs_camera *camera, const fs_thing *thing)
{
    const double x =
        fmax(fabs(thing->centre[FS_X] - camera->position[FS_X]) - thing->size[FS_X] / 2, 0);
    const double z =
        fmax(fabs(thing->centre[FS_Z] - camera->position[FS_Z]) - thing->size[FS_Z] / 2, 0);
    return (float)fmax(sqrt(x * x + z * z), LEAST_DISTANCE);
}

/* For each class, the largest box in the view. `objects` gets the index of each one's object. */
static void find_largest(const fs_objectnav_slot *slot, const fs_camera *camera, float *table,
                         size_t row_size, float *distances, uint16_t objects[FS_CLASS_COUNT])
{
    const fs_scene *scene = &slot->scene;
    for (size_t i = 0; i < scene->room->thing_count; i++) {
        const fs_thing *thing = &scene->things[i];
        fs_view_box box;
        if (!fs_project(camera, thing, &box))
            continue;
        float *row = table + thing->class_index * row_size;
        float found[FS_DETECTION_SIZE];
        describe(slot, box, found);
        const bool largest =
            row[CONFIDENCE] == 0 || found[WIDTH] * found[HEIGHT] > row[WIDTH] * row[HEIGHT];
        if (largest && fs_senses(camera, thing)) {
            memcpy(row, found, sizeof found);
            distances[thing->class_index] = distance_to(camera, thing);
            objects[thing->class_index] = thing->object_index;
        }
    }
}

void fs_detect(const fs_objectnav_slot *slot, float *table, float *distances)
{
    const fs_camera camera = fs_camera_at(slot->scene.room, slot->pose);
    uint16_t objects[FS_CLASS_COUNT];
    find_largest(slot, &camera, table, FS_DETECTION_SIZE, distances, objects);
}

/* One of the room's things, of this class if there is one. */
static fs_thing model_for(const fs_scene *scene, uint32_t class_index, fs_random *random)
{
    const size_t count = scene->room->thing_count;
    if (count == 0)
        return (fs_thing){.centre = {0, 1, 0}, .size = {0.3, 0.3, 0.3}};
    const size_t first = fs_random_below(random, count);
    for (size_t i = 0; i < count; i++)
        if (scene->things[(first + i) % count].class_index == class_index)
            return scene->things[(first + i) % count];
    return scene->things[first];
}

/* The outline of a real thing moved to somewhere ahead, so that its shape gives nothing away. */
static bool invent_box(const fs_objectnav_slot *slot, const fs_camera *camera, uint32_t class_index,
                       fs_random *random, fs_view_box *box, float *distance)
{
    fs_thing phantom = model_for(&slot->scene, class_index, random);
    for (int place = 0; place < PLACES_TRIED; place++) {
        const double ahead = fs_random_between(random, NEAREST_PHANTOM, FARTHEST_PHANTOM);
        const double right = ahead * fs_random_between(random, -1, 1);
        phantom.centre[FS_X] =
            camera->position[FS_X] + ahead * camera->yaw_sin + right * camera->yaw_cos;
        phantom.centre[FS_Z] =
            camera->position[FS_Z] + ahead * camera->yaw_cos - right * camera->yaw_sin;
        if (fs_project(camera, &phantom, box)) {
            *distance = distance_to(camera, &phantom);
            return true;
        }
    }
    return false;
}

static void add_appearance(fs_material material, float *row)
{
    const fs_colour mean = fs_mean_colour(&material);
    for (size_t i = 0; i < FS_APPEARANCE_SIZE; i++)
        row[FS_DETECTION_SIZE + i] = 2 * mean.channels[i] - 1;
}

void fs_detect_noisily(const fs_objectnav_slot *slot, float *table, float *distances)
{
    const fs_camera camera = fs_camera_at(slot->scene.room, slot->pose);
    uint16_t objects[FS_CLASS_COUNT] = {0};
    find_largest(slot, &camera, table, NOISY_ROW, distances, objects);

    const uint64_t seed = foresim_seed(slot->noise_seed, fs_pose_number(slot->pose));
    for (uint32_t class_index = 0; class_index < FS_CLASS_COUNT; class_index++) {
        fs_random random = fs_random_stream(seed, class_index);
        float *row = table + (size_t)class_index * NOISY_ROW;
        const bool sensed = row[CONFIDENCE] != 0;
        const bool errs = fs_random_chance(&random, sensed ? MISS_CHANCE : FALSE_POSITIVE_CHANCE);
        fs_view_box box;
        if (sensed && errs) {
            memset(row, 0, NOISY_ROW * sizeof *row);
            distances[class_index] = 0;
        } else if (sensed) {
            row[CONFIDENCE] = (float)fs_random_between(&random, LEAST_CONFIDENCE, 1);
            add_appearance(fs_material_of(class_index, slot->material_seed, objects[class_index]),
                           row);
        } else if (errs &&
                   invent_box(slot, &camera, class_index, &random, &box, &distances[class_index])) {
            describe(slot, box, row);
            row[CONFIDENCE] = (float)fs_random_between(&random, LEAST_CONFIDENCE, 1);
            const uint32_t style = (uint32_t)fs_random_below(&random, FS_CLASS_COUNT);
            add_appearance(fs_material_of(style, fs_random_bits(&random), 0), row);
        }
        if (distances[class_index] > 0)
            distances[class_index] *= (float)(1 + DISTANCE_ERROR * fs_random_normal(&random));
    }
}
