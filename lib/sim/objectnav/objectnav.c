/* Object-goal navigation: its handle, its rules, and where things stand. */
#include "sim/objectnav/objectnav.h"

#include "base/fingerprint.h"
#include "base/status.h"
#include "sim/objectnav/episodes.h"
#include "sim/objectnav/sensors.h"

#include <math.h>

#define SUCCESS_REWARD 5.0F
#define STEP_REWARD (-0.01F)

static const foresim_objectnav_config defaults = {.slots = 1, .image_size = 32};

foresim_status foresim_objectnav_config_init(foresim_objectnav_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out(void *handle, fs_arena *arena)
{
    fs_objectnav *self = handle;
    fs_env_lay_out(&self->env, arena);
    self->rooms = fs_arena_take(arena, self->room_count, sizeof(foresim_room *));
    FS_TAKE(arena, self->training_rooms, self->room_count, 1);
    FS_TAKE(arena, self->slots, fs_env_slots_kept(&self->env), 1);
    for (size_t i = 0; i < fs_env_slots_kept(&self->env); i++) {
        fs_objectnav_slot slot = {0};
        FS_TAKE(arena, slot.scene.things, self->most_things, 1);
        FS_TAKE(arena, slot.thing_of, self->most_objects, 1);
        if (self->slots)
            self->slots[i] = slot;
    }
    FS_TAKE(arena, self->workers, self->env.worker_count, 1);
    for (size_t i = 0; i < self->env.worker_count; i++) {
        fs_objectnav_worker worker = {0};
        FS_TAKE(arena, worker.scene.things, self->most_things, 1);
        fs_pose_search_lay_out(&worker.search, arena, self->most_cells);
        if (self->workers)
            self->workers[i] = worker;
    }
}

static void finish(void *handle)
{
    const fs_objectnav *self = handle;
    for (size_t i = 0; i < self->room_count; i++)
        foresim_room_destroy(self->rooms[i]);
}

static foresim_status measure_rooms(fs_objectnav *self, foresim_room *const *rooms)
{
    FS_REQUIRE(rooms);
    FS_TRY(fs_check_range("room_count", (double)self->room_count, 1, INT32_MAX));
    for (size_t i = 0; i < self->room_count; i++) {
        if (!rooms[i])
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "rooms[%zu] is NULL", i);
        self->most_cells = fs_max(self->most_cells, rooms[i]->contents.cell_count);
        self->most_things = fs_max(self->most_things, rooms[i]->thing_count);
        self->most_objects = fs_max(self->most_objects, rooms[i]->contents.object_count);
        self->env.shape.max_steps =
            (uint32_t)fs_max(self->env.shape.max_steps, fs_objectnav_step_limit(self, rooms[i]));
    }
    return FORESIM_OK;
}

static uint64_t fingerprint_of(const fs_objectnav *self)
{
    const uint32_t settings[] = {self->config.max_steps, self->config.mirror,
                                 self->config.rearrange};
    uint64_t fingerprint = fs_fingerprint_add(0, settings, sizeof settings);
    if (self->config.resize > 0)
        fingerprint =
            fs_fingerprint_add(fingerprint, &self->config.resize, sizeof self->config.resize);
    if (self->config.for_mapper)
        fingerprint = fs_fingerprint_add(foresim_seed(fingerprint, self->config.sensor),
                                         &self->config.drift, sizeof self->config.drift);
    else if (self->config.sensor != FORESIM_SENSOR_DETECTOR)
        fingerprint = foresim_seed(fingerprint, self->env.shape.observation_size);
    for (size_t i = 0; i < self->room_count; i++)
        fingerprint = foresim_seed(fingerprint, self->rooms[i]->fingerprint);
    return fingerprint;
}

static uint8_t perform(foresim_env *env, size_t slot, int32_t action)
{
    fs_objectnav_slot *own = &((fs_objectnav *)env)->slots[slot];
    fs_pose *pose = &own->pose;
    const int32_t ahead = own->scene.room->neighbours[pose->cell][pose->heading];
    own->bumped = action == FORESIM_MOVE_AHEAD && ahead == FS_NO_ROOM_CELL;
    own->moved = own->turned = 0;
    switch (action) {
    case FORESIM_MOVE_AHEAD:
        pose->cell = own->bumped ? pose->cell : ahead;
        own->moved =
            own->bumped
                ? 0
                : (float)(own->scene.room->contents.grid_step * (pose->heading % 2 ? sqrt(2) : 1));
        break;
    case FORESIM_ROTATE_LEFT:
    case FORESIM_ROTATE_RIGHT: {
        const bool clockwise = (action == FORESIM_ROTATE_RIGHT) != own->mirrored;
        pose->heading =
            (uint8_t)((pose->heading + (clockwise ? 1 : FS_HEADINGS - 1)) % FS_HEADINGS);
        own->turned =
            (float)(action == FORESIM_ROTATE_RIGHT ? FS_HEADING_ANGLE : -FS_HEADING_ANGLE);
        break;
    }
    case FORESIM_LOOK_UP:
    case FORESIM_LOOK_DOWN:
        pose->pitch = action == FORESIM_LOOK_DOWN;
        break;
    default:
        return fs_scene_is_won(&own->scene, *pose) ? FORESIM_SUCCESS : FORESIM_FAILURE;
    }
    return FORESIM_RUNNING;
}

static const fs_task task = {
    .name = "object-goal navigation",
    .rewards =
        {
            [FORESIM_RUNNING] = STEP_REWARD,
            [FORESIM_SUCCESS] = SUCCESS_REWARD,
            [FORESIM_FAILURE] = STEP_REWARD,
            [FORESIM_TIMEOUT] = STEP_REWARD,
        },
    .check_can_draw = fs_objectnav_check_can_draw,
    .draw = fs_objectnav_draw,
    .start = fs_objectnav_start,
    .perform = perform,
    .observe = fs_objectnav_observe,
};

foresim_status foresim_env_create_objectnav(foresim_context *context,
                                            const foresim_objectnav_config *config,
                                            foresim_room *const *rooms, size_t room_count,
                                            foresim_env **env)
{
    FS_REQUIRE(context);
    FS_REQUIRE(env);
    fs_objectnav draft = {
        .env = {.object.finish = finish, .task = &task},
        .config = defaults,
        .room_count = room_count,
    };
    FS_TRY(fs_struct_read("config", &draft.config, sizeof draft.config, config));
    FS_REQUIRE_FIELD(&draft.config, slots, 1, FS_MAX_ENV_SLOTS);
    FS_REQUIRE_FIELD(&draft.config, max_steps, 0, FS_MAX_EPISODE_STEPS);
    FS_REQUIRE_FIELD(&draft.config, mirror, 0, 1);
    FS_REQUIRE_FIELD(&draft.config, rearrange, 0, 1);
    FS_REQUIRE_FIELD(&draft.config, sensor, 0, FORESIM_SENSOR_NOISY_DEPTH);
    if (draft.config.sensor == FORESIM_SENSOR_RGB)
        FS_REQUIRE_FIELD(&draft.config, image_size, 16, 256);
    FS_REQUIRE_FIELD(&draft.config, for_mapper, 0, draft.config.sensor != FORESIM_SENSOR_RGB);
    if (fs_sensor_gives_distances(draft.config.sensor) && !draft.config.for_mapper)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "only a mapper reads a depth sensor: set for_mapper");
    FS_REQUIRE_FIELD(&draft.config, drift, 0, 1);
    FS_REQUIRE_FIELD(&draft.config, resize, 0, 1);
    draft.env.worker_count = fs_env_worker_count(context, draft.config.slots);
    draft.env.shape = (foresim_env_shape){
        .slots = draft.config.slots,
        .goal_size = FS_CLASS_COUNT,
        .action_count = FS_ACTION_COUNT,
    };
    fs_objectnav_describe_sensor(&draft.config, &draft.env.shape);
    FS_TRY(measure_rooms(&draft, rooms));

    fs_objectnav *created = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    for (size_t i = 0; i < room_count; i++)
        created->rooms[i] = fs_object_retain(rooms[i]);
    created->env.fingerprint = fingerprint_of(created);
    fs_objectnav_find_training_rooms(created);
    *env = &created->env;
    return FORESIM_OK;
}

foresim_status fs_objectnav_check_slot(const foresim_env *env, int32_t slot)
{
    FS_REQUIRE(env);
    return env->task == &task ? fs_env_check_started(env, slot) : fs_env_lacks(env, "rooms");
}

foresim_status foresim_env_get_pose(const foresim_env *env, int32_t slot, foresim_episode *pose,
                                    size_t size)
{
    FS_TRY(fs_objectnav_check_slot(env, slot));
    const fs_objectnav_slot *own = &((const fs_objectnav *)env)->slots[slot];
    const foresim_episode now = {
        .room = own->room_index,
        .target = own->scene.target,
        .rotation = 45 * own->pose.heading,
        .horizon = 30 * own->pose.pitch,
        .x = fs_room_x(own->scene.room, own->pose.cell),
        .z = fs_room_z(own->scene.room, own->pose.cell),
    };
    return fs_struct_write("pose", pose, size, &now, sizeof now);
}

foresim_status foresim_env_get_boxes(const foresim_env *env, int32_t slot, double *boxes,
                                     size_t length)
{
    FS_TRY(fs_objectnav_check_slot(env, slot));
    const fs_scene *scene = &((const fs_objectnav *)env)->slots[slot].scene;
    const foresim_room *room = scene->room;
    const size_t box_size = (size_t)2 * FS_AXES;
    if (length == 0 && room->contents.object_count == 0)
        return FORESIM_OK;
    FS_REQUIRE_BUFFER(boxes, length, box_size * room->contents.object_count);
    memcpy(boxes, room->object_boxes, length * sizeof *boxes);
    for (const fs_thing *thing = scene->things; thing < scene->things + room->thing_count;
         thing++) {
        double *box = boxes + box_size * thing->object_index;
        memcpy(box, thing->centre, sizeof thing->centre);
        memcpy(box + FS_AXES, thing->size, sizeof thing->size);
    }
    return FORESIM_OK;
}
