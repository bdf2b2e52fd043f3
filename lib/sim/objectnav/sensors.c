#include "sim/objectnav/sensors.h"

#include "sim/env/drift.h"
#include "sim/objectnav/detector.h"
#include "sim/rooms/materials.h"

/* Scaling the target's box up and the others down helps agents in rooms that are new to them. */
#define TARGET_GAIN 4.0F
#define CONTEXT_GAIN 0.25F

#define DOWNWARD_PITCH 0.5235987755982988F

/* Where each part of a mapper's layouts begins. They end as the others do. */
enum {
    MAP_RANGES = FS_CLASS_COUNT * FS_DETECTION_SIZE,
    MAP_ODOMETRY = MAP_RANGES + FS_RAYS,
    MAP_PITCH = MAP_ODOMETRY + 3,
    MAP_DISTANCES = MAP_PITCH + 1, /* Only from a depth sensor. */
    MAP_OBSERVATION_SIZE = MAP_DISTANCES + FS_OBSERVATION_SIZE - FS_LAST_ACTION
};

static const char *const map_layouts[] = {
    [FORESIM_SENSOR_DETECTOR] = "detector-map/1",
    [FORESIM_SENSOR_NOISY] = "noisy-map/1",
    [FORESIM_SENSOR_DEPTH] = "depth-map/1",
    [FORESIM_SENSOR_NOISY_DEPTH] = "noisy-depth-map/1",
};

bool fs_layout_has_distances(const char *layout)
{
    return strcmp(layout, map_layouts[FORESIM_SENSOR_DEPTH]) == 0 ||
           strcmp(layout, map_layouts[FORESIM_SENSOR_NOISY_DEPTH]) == 0;
}

static bool is_noisy(uint32_t sensor)
{
    return sensor == FORESIM_SENSOR_NOISY || sensor == FORESIM_SENSOR_NOISY_DEPTH;
}

void fs_objectnav_describe_sensor(const foresim_objectnav_config *config, foresim_env_shape *shape)
{
    if (config->sensor == FORESIM_SENSOR_RGB) {
        shape->layout = "rgb/1";
        shape->image_width = shape->image_height = config->image_size;
        shape->image_channels = FS_CHANNELS;
        shape->observation_size = config->image_size * config->image_size * FS_CHANNELS +
                                  (FS_OBSERVATION_SIZE - FS_LAST_ACTION);
        return;
    }
    const bool noisy = is_noisy(config->sensor);
    if (config->for_mapper) {
        shape->layout = map_layouts[config->sensor];
        shape->observation_size =
            MAP_OBSERVATION_SIZE + (fs_sensor_gives_distances(config->sensor) ? FS_CLASS_COUNT : 0);
        return;
    }
    shape->layout = noisy ? "noisy/1" : "detector/1";
    shape->detection_count = FS_CLASS_COUNT;
    shape->detection_size = FS_DETECTION_SIZE;
    shape->appearance_size = noisy ? FS_APPEARANCE_SIZE : 0;
    shape->observation_size = FS_OBSERVATION_SIZE + FS_CLASS_COUNT * shape->appearance_size;
}

static void single_out_target(uint32_t target, float *table, size_t row_size,
                              float *target_detection)
{
    const float *row = table + target * row_size;
    target_detection[0] = row[0];
    for (size_t i = 1; i < FS_DETECTION_SIZE; i++)
        target_detection[i] = TARGET_GAIN * row[i];
    for (size_t i = 0; i < FS_CLASS_COUNT * row_size; i++)
        table[i] *= CONTEXT_GAIN;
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

static void sense_for_mapper(const fs_objectnav *self, size_t slot, float *observation)
{
    const fs_objectnav_slot *own = &self->slots[slot];
    const bool noisy = is_noisy(self->config.sensor);
    const size_t row = FS_DETECTION_SIZE + (noisy ? FS_APPEARANCE_SIZE : 0);
    float table[FS_CLASS_COUNT * (FS_DETECTION_SIZE + FS_APPEARANCE_SIZE)] = {0};
    float distances[FS_CLASS_COUNT] = {0};
    (noisy ? fs_detect_noisily : fs_detect)(own, table, distances);
    if (fs_sensor_gives_distances(self->config.sensor))
        memcpy(observation + MAP_DISTANCES, distances, sizeof distances);
    for (size_t i = 0; i < MAP_RANGES; i++)
        observation[i] = table[i / FS_DETECTION_SIZE * row + i % FS_DETECTION_SIZE];
    measure_ranges(own, observation + MAP_RANGES);
    for (size_t i = MAP_RANGES; i < MAP_ODOMETRY; i++)
        observation[i] *= (float)FS_MAX_RANGE;

    const fs_drift drift =
        fs_drift_at(own->noise_seed, self->env.slots[slot].steps, self->config.drift);
    float *odometry = observation + MAP_ODOMETRY;
    odometry[0] = own->moved * (1 + drift.length);
    odometry[1] = own->moved * drift.sideways;
    odometry[2] = own->turned * (1 + drift.turn) + own->moved * drift.heading;
    /* The first turn lines the map up with the room's tiles. */
    if (self->env.slots[slot].steps == 0)
        odometry[2] = own->pose.heading % 2 ? (float)FS_HEADING_ANGLE : 0;
    observation[MAP_PITCH] = own->pose.pitch ? DOWNWARD_PITCH : 0;
}

void fs_objectnav_render(const fs_objectnav_slot *slot, const fs_picture *picture)
{
    const fs_viewpoint viewpoint = {
        .scene = &slot->scene,
        .thing_of = slot->thing_of,
        .pose = slot->pose,
        .mirrored = slot->mirrored,
        .material_seed = slot->material_seed,
    };
    fs_render(&viewpoint, picture);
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

    /* All layouts end alike, so the later parts are placed from the end. */
    const foresim_env_shape *shape = &env->shape;
    float *end = observation + shape->observation_size;
    if (((const fs_objectnav *)env)->config.for_mapper) {
        sense_for_mapper((const fs_objectnav *)env, slot, observation);
    } else if (shape->image_channels) {
        fs_objectnav_render(own, &(fs_picture){.width = shape->image_width,
                                               .height = shape->image_height,
                                               .centred = observation});
    } else {
        (shape->appearance_size ? fs_detect_noisily : fs_detect)(own, observation,
                                                                 (float[FS_CLASS_COUNT]){0});
        single_out_target(own->scene.target, observation,
                          FS_DETECTION_SIZE + shape->appearance_size,
                          end - (FS_OBSERVATION_SIZE - FS_TARGET_DETECTION));
        measure_ranges(own, end - (FS_OBSERVATION_SIZE - FS_RANGES));
    }
    float *tail = end - (FS_OBSERVATION_SIZE - FS_LAST_ACTION);
    if (episode->steps > 0)
        tail[episode->actions[episode->steps - 1]] = 1;
    tail[FS_BUMPED - FS_LAST_ACTION] = own->bumped;
    tail[FS_LOOKING_DOWN - FS_LAST_ACTION] = own->pose.pitch;
    tail[FS_GOAL - FS_LAST_ACTION + own->scene.target] = 1;
}
