#include "sim/objectnav/episodes.h"

#include "base/invariant.h"
#include "base/status.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    MAX_DRAWS = 100 /* Attempts at drawing an episode that can be solved. */
};

/* The default step limits. */
enum {
    ROOM_STEPS = 100,
    LIVING_ROOM_STEPS = 200,
    HOUSE_STEPS = 500
};

/* The random streams of a drawn episode. */
enum {
    LAYOUT_STREAM,
    MATERIAL_STREAM,
    NOISE_STREAM
};

/* How far from a cell's centre a given position may be, in cells: files round their decimals. */
#define GRID_TOLERANCE 0.05

uint32_t fs_objectnav_step_limit(const fs_objectnav *self, const foresim_room *room)
{
    if (self->config.max_steps)
        return self->config.max_steps;
    if (room->contents.kind == FORESIM_ROOM_HOUSE)
        return HOUSE_STEPS;
    return room->contents.kind == FORESIM_ROOM_LIVING_ROOM ? LIVING_ROOM_STEPS : ROOM_STEPS;
}

static bool find_winning_pose(const foresim_room *room, const fs_thing *thing, fs_pose *pose)
{
    for (int32_t cell = 0; cell < (int32_t)room->contents.cell_count; cell++)
        for (int view = 0; view < 2 * FS_HEADINGS && fs_is_near(room, cell, thing); view++) {
            const fs_pose tried = {
                .cell = cell, .heading = (uint8_t)(view / 2), .pitch = (uint8_t)(view % 2)};
            const fs_camera camera = fs_camera_at(room, tried);
            if (fs_reaches(&camera, thing)) {
                *pose = tried;
                return true;
            }
        }
    return false;
}

void fs_objectnav_find_training_rooms(fs_objectnav *self)
{
    for (size_t index = 0; index < self->room_count; index++) {
        const foresim_room *room = self->rooms[index];
        const uint32_t usual = fs_usual_targets(room->contents.kind);
        fs_training_room found = {.index = (uint32_t)index};
        for (const fs_thing *thing = room->things; thing < room->things + room->thing_count;
             thing++) {
            const uint32_t bit = 1U << thing->class_index;
            if ((usual & ~found.targets & bit) &&
                find_winning_pose(room, thing, &found.winning_pose)) {
                found.targets |= bit;
                found.winning_target = thing->class_index;
            }
        }
        if (found.targets)
            self->training_rooms[self->training_room_count++] = found;
    }
}

/* Begin the episode that a worker has tried out. */
static void begin(const fs_objectnav *self, size_t slot, const fs_origin *origin,
                  fs_objectnav_slot tried, uint32_t shortest)
{
    const foresim_room *room = tried.scene.room;
    FS_ASSERT(room->thing_count <= self->most_things);
    tried.scene.things = memcpy(self->slots[slot].scene.things, tried.scene.things,
                                room->thing_count * sizeof(fs_thing));
    tried.thing_of = self->slots[slot].thing_of;
    for (size_t i = 0; i < room->thing_count; i++)
        tried.thing_of[tried.scene.things[i].object_index] = (uint16_t)i;
    self->slots[slot] = tried;
    fs_env_begin(&self->env.slots[slot], origin, fs_objectnav_step_limit(self, room), shortest);
}

static uint32_t draw_target(uint32_t targets, fs_random *random)
{
    FS_ASSERT(targets != 0);
    for (size_t skip = fs_random_below(random, (size_t)__builtin_popcount(targets)); skip; skip--)
        targets &= targets - 1;
    return (uint32_t)__builtin_ctz(targets);
}

foresim_status fs_objectnav_check_can_draw(const foresim_env *env)
{
    if (((const fs_objectnav *)env)->training_room_count == 0)
        return FS_FAIL(FORESIM_ERROR_UNSOLVABLE,
                       "no room has a target that is usual for its kind and in reach of a cell");
    return FORESIM_OK;
}

void fs_objectnav_draw(foresim_env *env, size_t worker, size_t slot, const fs_origin *origin)
{
    const fs_objectnav *self = (fs_objectnav *)env;
    fs_random random = fs_random_stream(origin->seed, LAYOUT_STREAM);
    const fs_training_room *chosen =
        &self->training_rooms[fs_random_below(&random, self->training_room_count)];
    const foresim_room *room = self->rooms[chosen->index];
    const bool mirrored = fs_random_chance(&random, 0.5) && self->config.mirror;

    fs_scene scene = self->workers[worker].scene;
    fs_pose pose = {0};
    uint32_t shortest = 0;
    for (int draw = 0; shortest == 0 && draw < MAX_DRAWS; draw++) {
        fs_scene_set(&scene, room, draw_target(chosen->targets, &random));
        pose.cell = (int32_t)fs_random_below(&random, room->contents.cell_count);
        pose.heading = (uint8_t)fs_random_below(&random, FS_HEADINGS);
        pose.pitch = (uint8_t)fs_random_below(&random, 2);
        if (self->config.resize > 0)
            fs_scene_resize(&scene, (double)self->config.resize, &random);
        if (self->config.rearrange)
            fs_scene_rearrange(&scene, &random);
        shortest = fs_scene_shortest(&scene, &self->workers[worker].search, pose);
    }
    if (shortest == 0) {
        /* Nearly all of the floor is cut off from the targets; the call must still end. */
        fs_scene_set(&scene, room, chosen->winning_target);
        pose = chosen->winning_pose;
        shortest = 1;
    }
    const fs_objectnav_slot tried = {
        .scene = scene,
        .room_index = chosen->index,
        .pose = pose,
        .mirrored = mirrored,
        .material_seed = self->config.rearrange ? foresim_seed(origin->seed, MATERIAL_STREAM)
                                                : room->fingerprint,
        .noise_seed = foresim_seed(origin->seed, NOISE_STREAM),
    };
    begin(self, slot, origin, tried, shortest);
}

foresim_status foresim_episode_init(foresim_episode *episode, size_t size)
{
    const foresim_episode defaults = {0};
    return fs_struct_write("episode", episode, size, &defaults, sizeof defaults);
}

static foresim_status read_pose(const foresim_room *room, const foresim_episode *episode,
                                fs_pose *pose)
{
    if (episode->rotation % 45 != 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "rotation is %" PRId32 ", expected a multiple of 45",
                       episode->rotation);
    if (episode->horizon != 0 && episode->horizon != 30)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "horizon is %" PRId32 ", expected 0 or 30",
                       episode->horizon);
    FS_REQUIRE_FIELD(episode, x, -1e6, 1e6);
    FS_REQUIRE_FIELD(episode, z, -1e6, 1e6);

    const double step = room->contents.grid_step;
    const double i = episode->x / step;
    const double j = episode->z / step;
    if (fabs(i - round(i)) > GRID_TOLERANCE || fabs(j - round(j)) > GRID_TOLERANCE)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "(%s, %s) is off the %s m grid of room '%s'",
                       FS_DECIMAL(episode->x), FS_DECIMAL(episode->z), FS_DECIMAL(step),
                       room->contents.name);
    pose->cell = fs_room_cell(room, llround(i), llround(j));
    if (pose->cell == FS_NO_ROOM_CELL)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "(%s, %s) is not a walkable cell of room '%s'",
                       FS_DECIMAL(episode->x), FS_DECIMAL(episode->z), room->contents.name);
    pose->heading = (uint8_t)((episode->rotation / 45 % FS_HEADINGS + FS_HEADINGS) % FS_HEADINGS);
    pose->pitch = episode->horizon != 0;
    return FORESIM_OK;
}

static foresim_status explain_unsolvable(const fs_scene *scene, const foresim_episode *episode)
{
    const char *room = scene->room->contents.name;
    const char *target = foresim_class_name(scene->target);
    if (scene->target_count == 0)
        return FS_FAIL(FORESIM_ERROR_UNSOLVABLE, "no solution: room '%s' has no %s", room, target);
    return FS_FAIL(FORESIM_ERROR_UNSOLVABLE,
                   "no solution: no walk from (%s, %s) in room '%s' brings a %s within reach",
                   FS_DECIMAL(episode->x), FS_DECIMAL(episode->z), room, target);
}

foresim_status fs_objectnav_start(foresim_env *env, size_t slot, const fs_origin *origin)
{
    const fs_objectnav *self = (fs_objectnav *)env;
    const foresim_episode given = origin->given;
    FS_REQUIRE_FIELD(&given, room, 0, (double)self->room_count - 1);
    FS_REQUIRE_FIELD(&given, target, 0, FS_CLASS_COUNT - 1);
    FS_REQUIRE_FIELD(&given, allow_unsolvable, 0, 1);
    const foresim_room *room = self->rooms[given.room];
    fs_pose pose;
    FS_TRY(read_pose(room, &given, &pose));

    fs_scene scene = self->workers[0].scene;
    fs_scene_set(&scene, room, given.target);
    const uint32_t shortest = fs_scene_shortest(&scene, &self->workers[0].search, pose);
    if (shortest == 0 && !given.allow_unsolvable)
        return explain_unsolvable(&scene, &given);
    const fs_objectnav_slot tried = {
        .scene = scene,
        .room_index = given.room,
        .pose = pose,
        .material_seed = room->fingerprint,
        /* From the episode alone, so that every agent scored on it meets the same errors. */
        .noise_seed =
            foresim_seed(foresim_seed(room->fingerprint, given.target), fs_pose_number(pose)),
    };
    begin(self, slot, origin, tried, shortest);
    return FORESIM_OK;
}
