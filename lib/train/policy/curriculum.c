/* The curriculum: short episodes in single rooms first, then long ones in rooms and houses. */
#include "base/invariant.h"
#include "base/object.h"
#include "base/status.h"
#include "train/policy/presets.h"

#include <math.h>
#include <stdio.h>

/* An agent that cannot yet finish in one room learns nothing from a house. */
#define SHARE_IN_SHORT_EPISODES 0.15
#define STEPS_TO_LEARN_STOPPING 300000.0

enum {
    HOUSES = 100,
    ROOMS_FOR_A_HOUSE = 12 /* Even so, a third of the steps are taken in the houses. */
};

struct foresim_curriculum {
    fs_object object;
    fs_recipe recipe;
    foresim_policy_config network;
    foresim_env *short_episodes;
    foresim_env *long_episodes; /* NULL if the recipe has none. */
};

typedef struct room_list {
    foresim_room *const *rooms;
    size_t count;
} room_list;

static foresim_room **allocate_rooms(foresim_context *context, size_t count)
{
    return (foresim_room **)fs_allocate(context, fs_size_multiply(count, sizeof(foresim_room *)));
}

static void destroy_rooms(foresim_room *const *rooms, size_t count)
{
    for (size_t i = 0; i < count; i++)
        foresim_room_destroy(rooms[i]);
}

static foresim_status create_env(const foresim_curriculum *self,
                                 const foresim_objectnav_config *task, room_list list,
                                 foresim_env **env)
{
    FS_TRY(foresim_env_create_objectnav(self->object.context, task, list.rooms, list.count, env));
    /* Rooms that hold no target are refused now, and not in the middle of a run. */
    return foresim_env_reset(*env, FORESIM_ALL_SLOTS, self->recipe.settings.seed);
}

/* Copy out the rooms that are not houses already, and return how many they are. */
static size_t list_single_rooms(room_list list, foresim_room **singles)
{
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++) {
        foresim_room_contents contents;
        if (foresim_room_get_contents(list.rooms[i], &contents, sizeof contents) == FORESIM_OK &&
            contents.kind != FORESIM_ROOM_HOUSE)
            singles[count++] = list.rooms[i];
    }
    return count;
}

/* A draw of rooms that no door can join is skipped, unless every draw is such. */
static foresim_status join_houses(const foresim_curriculum *self, room_list parts,
                                  foresim_room *houses[HOUSES], size_t *count)
{
    foresim_context *context = self->object.context;
    foresim_room **singles = allocate_rooms(context, parts.count);
    if (!singles)
        return FORESIM_ERROR_MEMORY;
    const size_t single_count = list_single_rooms(parts, singles);

    foresim_status status = FORESIM_OK;
    for (size_t i = 0; single_count > 0 && i < HOUSES; i++) {
        const uint64_t seed = foresim_world_seed(self->recipe.settings.seed, i, false);
        status = foresim_room_assemble_house(context, singles, single_count, seed, &houses[*count]);
        if (status == FORESIM_OK)
            ++*count;
        else if (status != FORESIM_ERROR_UNSOLVABLE)
            break;
    }
    fs_release(context, (void *)singles);
    if (status == FORESIM_OK || (status == FORESIM_ERROR_UNSOLVABLE && *count > 0))
        return FORESIM_OK;
    if (status == FORESIM_ERROR_MEMORY)
        return status;

    char cause[256];
    (void)snprintf(cause, sizeof cause, "%s", foresim_last_error());
    return FS_FAIL(status, "the rooms make no house: %s; train with houses off", cause);
}

/* An env draws its rooms evenly, so the list repeats rooms and houses to set their proportions. */
static foresim_status create_mixed_env(foresim_curriculum *self,
                                       const foresim_objectnav_config *task, room_list rooms,
                                       room_list houses)
{
    FS_ASSERT(rooms.count > 0);
    const size_t rooms_wanted = fs_max(1, ROOMS_FOR_A_HOUSE * houses.count);
    const size_t room_entries = fs_round_up(rooms_wanted, rooms.count);
    const size_t house_entries = houses.count > 0 ? room_entries / ROOMS_FOR_A_HOUSE : 0;
    foresim_room **mixed = allocate_rooms(self->object.context, room_entries + house_entries);
    if (!mixed)
        return FORESIM_ERROR_MEMORY;
    for (size_t i = 0; i < room_entries; i++)
        mixed[i] = rooms.rooms[i % rooms.count];
    for (size_t i = 0; i < house_entries; i++)
        mixed[room_entries + i] = houses.rooms[i % houses.count];

    const room_list all = {mixed, room_entries + house_entries};
    const foresim_status status = create_env(self, task, all, &self->long_episodes);
    fs_release(self->object.context, (void *)mixed);
    return status;
}

static foresim_status add_long_episodes(foresim_curriculum *self, foresim_objectnav_config task,
                                        room_list rooms)
{
    task.max_steps = 0; /* Each kind of room has its usual limit. */
    foresim_room *houses[HOUSES];
    size_t house_count = 0;
    foresim_status status =
        self->recipe.settings.houses ? join_houses(self, rooms, houses, &house_count) : FORESIM_OK;
    if (status == FORESIM_OK)
        status = create_mixed_env(self, &task, rooms, (room_list){houses, house_count});
    destroy_rooms(houses, house_count);
    return status;
}

static foresim_status set_up(foresim_curriculum *self, room_list rooms)
{
    const foresim_recipe *recipe = &self->recipe.settings;
    foresim_objectnav_config task;
    FS_TRY(foresim_recipe_env_config(recipe, &task, sizeof task));
    FS_TRY(create_env(self, &task, rooms, &self->short_episodes));

    foresim_env_shape shape;
    FS_TRY(foresim_env_get_shape(self->short_episodes, &shape, sizeof shape));
    FS_TRY(foresim_recipe_policy_config(recipe, &shape, rooms.rooms, rooms.count, &self->network,
                                        sizeof self->network));
    return fs_recipe_searches_long(&self->recipe) ? add_long_episodes(self, task, rooms)
                                                  : FORESIM_OK;
}

static foresim_status set_up_in_generated_rooms(foresim_curriculum *self)
{
    foresim_room *rooms[FORESIM_TRAINING_ROOMS] = {NULL};
    foresim_status status = FORESIM_OK;
    for (size_t i = 0; status == FORESIM_OK && i < FORESIM_TRAINING_ROOMS; i++)
        status = foresim_room_generate_nth(self->object.context, self->recipe.settings.seed, i,
                                           false, &rooms[i]);
    if (status == FORESIM_OK)
        status = set_up(self, (room_list){rooms, FORESIM_TRAINING_ROOMS});
    destroy_rooms(rooms, FORESIM_TRAINING_ROOMS);
    return status;
}

/* A curriculum has no arrays of its own. */
static void lay_out(void *handle, fs_arena *arena)
{
    (void)handle;
    (void)arena;
}

static void finish(void *handle)
{
    const foresim_curriculum *self = handle;
    foresim_env_destroy(self->short_episodes);
    foresim_env_destroy(self->long_episodes);
}

foresim_status foresim_curriculum_create(foresim_context *context, const foresim_recipe *recipe,
                                         foresim_room *const *rooms, size_t room_count,
                                         foresim_curriculum **curriculum)
{
    FS_REQUIRE(context);
    FS_REQUIRE(curriculum);
    if (room_count > 0)
        FS_REQUIRE(rooms);
    foresim_curriculum draft = {.object.finish = finish};
    FS_TRY(fs_recipe_read(recipe, &draft.recipe));
    foresim_curriculum *created = fs_object_create(context, &draft, sizeof draft, lay_out);
    if (!created)
        return FORESIM_ERROR_MEMORY;
    const foresim_status status = rooms ? set_up(created, (room_list){rooms, room_count})
                                        : set_up_in_generated_rooms(created);
    if (status == FORESIM_OK)
        *curriculum = created;
    else
        foresim_curriculum_destroy(created);
    return status;
}

void foresim_curriculum_destroy(foresim_curriculum *curriculum)
{
    fs_object_release(curriculum);
}

foresim_status foresim_curriculum_policy_config(const foresim_curriculum *curriculum,
                                                foresim_policy_config *config, size_t size)
{
    FS_REQUIRE(curriculum);
    return fs_struct_write("config", config, size, &curriculum->network,
                           sizeof curriculum->network);
}

static foresim_env *env_after(const foresim_curriculum *self, uint64_t steps)
{
    const double short_steps = fmax(SHARE_IN_SHORT_EPISODES * (double)self->recipe.settings.steps,
                                    STEPS_TO_LEARN_STOPPING);
    return self->long_episodes && (double)steps >= short_steps ? self->long_episodes
                                                               : self->short_episodes;
}

foresim_status foresim_curriculum_collect(foresim_curriculum *curriculum, foresim_trainer *trainer)
{
    FS_REQUIRE(curriculum);
    foresim_progress progress;
    FS_TRY(foresim_trainer_get_progress(trainer, &progress, sizeof progress));
    foresim_env *env = env_after(curriculum, progress.steps);
    FS_TRY(foresim_env_reset(env, FORESIM_ALL_SLOTS,
                             foresim_seed(curriculum->recipe.settings.seed, progress.batches)));
    return foresim_trainer_collect(trainer, env);
}

foresim_status foresim_curriculum_env(foresim_curriculum *curriculum, uint64_t steps,
                                      foresim_env **env)
{
    FS_REQUIRE(curriculum);
    FS_REQUIRE(env);
    *env = fs_object_retain(env_after(curriculum, steps));
    return FORESIM_OK;
}
