/* Creating a robot. */
#include "sim/robot/robot.h"

#include "base/status.h"
#include "sim/robot/rules.h"

static const foresim_robot_config defaults = {.beam_count = 360, .noisy = 1, .drift = 0.02F};

/* The plans are made before the robot, whose arrays they size. This holds them for it. */
typedef struct atlas {
    fs_object object;
    fs_floor_plan **plans;
    size_t count;
} atlas;

foresim_status foresim_robot_config_init(foresim_robot_config *config, size_t size)
{
    return fs_struct_write("config", config, size, &defaults, sizeof defaults);
}

static void lay_out_atlas(void *handle, fs_arena *arena)
{
    atlas *self = handle;
    self->plans = fs_arena_take(arena, self->count, sizeof(fs_floor_plan *));
}

static void finish_atlas(void *handle)
{
    const atlas *self = handle;
    for (size_t i = 0; i < self->count; i++)
        fs_object_release(self->plans[i]);
}

/* The atlas keeps the catalogue alive. NULL if memory runs out. */
static atlas *create_atlas(foresim_context *context, foresim_room *const *rooms, size_t count,
                           fs_catalogue *catalogue)
{
    const atlas draft = {.object = {.held = &catalogue->object, .finish = finish_atlas},
                         .count = count};
    atlas *created = fs_object_create(context, &draft, sizeof draft, lay_out_atlas);
    for (size_t i = 0; created && i < count; i++) {
        created->plans[i] = fs_floor_plan_create(context, rooms[i], catalogue);
        if (!created->plans[i]) {
            fs_object_release(created);
            return NULL;
        }
    }
    return created;
}

static void lay_out(void *handle, fs_arena *arena)
{
    foresim_robot *robot = handle;
    fs_laser_lay_out(&robot->laser, arena);
    fs_object_detector_lay_out(&robot->detector, arena, robot->most_items);
    fs_drive_search_lay_out(&robot->search, arena, robot->most_obstacles, robot->most_items);
    FS_TAKE(arena, robot->poses, FS_MOST_FRAMES + 1, 1);
}

static foresim_robot *create_robot(foresim_context *context, const foresim_robot_config *config,
                                   fs_catalogue *catalogue, atlas *rooms)
{
    foresim_robot draft = {
        .object.held = &rooms->object,
        .config = *config,
        .catalogue = catalogue,
        .plans = rooms->plans,
        .room_count = rooms->count,
        .laser.beam_count = config->beam_count,
        .detector = {.catalogue = catalogue, .noisy = config->noisy},
    };
    for (size_t i = 0; i < rooms->count; i++) {
        draft.most_items = fs_max(draft.most_items, rooms->plans[i]->item_count);
        draft.most_obstacles = fs_max(draft.most_obstacles, rooms->plans[i]->obstacles.count);
    }
    foresim_robot *robot = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (robot)
        fs_laser_aim(&robot->laser);
    return robot;
}

foresim_status foresim_robot_create(foresim_context *context, const foresim_robot_config *config,
                                    foresim_room *const *rooms, size_t room_count,
                                    foresim_robot **robot)
{
    FS_REQUIRE(context);
    FS_REQUIRE(robot);
    foresim_robot_config settings = defaults;
    if (config)
        FS_TRY(fs_struct_read("config", &settings, sizeof settings, config));
    FS_REQUIRE_FIELD(&settings, beam_count, 8, 4096);
    FS_REQUIRE_FIELD(&settings, noisy, 0, 1);
    FS_REQUIRE_FIELD(&settings, drift, 0, 1);
    FS_REQUIRE(rooms);
    FS_TRY(fs_check_range("room_count", (double)room_count, 1, INT32_MAX));
    for (size_t i = 0; i < room_count; i++)
        if (!rooms[i])
            return FS_FAIL(FORESIM_ERROR_ARGUMENT, "rooms[%zu] is NULL", i);

    fs_catalogue *catalogue = fs_catalogue_create(context, rooms, room_count);
    atlas *plans = catalogue ? create_atlas(context, rooms, room_count, catalogue) : NULL;
    foresim_robot *created = plans ? create_robot(context, &settings, catalogue, plans) : NULL;
    fs_object_release(plans);
    fs_object_release(catalogue);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    *robot = created;
    return FORESIM_OK;
}

void foresim_robot_destroy(foresim_robot *robot)
{
    fs_object_release(robot);
}
