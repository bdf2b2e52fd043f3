/* What libforesim itself parses: archives, the models and maps in them, and snapshots. */
#include "specimens.h"
#include "targets.h"

#include <foresim/formats.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_VALUES = 256,
    ENV_COUNT = 3
};

/* No mutation would get past the checksum, so the linker sends its check here, to be overruled. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
foresim_status __real_fs_checksum_verify(const foresim_archive *archive);
foresim_status __wrap_fs_checksum_verify(const foresim_archive *archive);

foresim_status __wrap_fs_checksum_verify(const foresim_archive *archive)
{
    accepted(__real_fs_checksum_verify(archive));
    return FORESIM_OK;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static const specimen *specimens(void)
{
    static specimen all[SPECIMEN_COUNT];
    for (size_t i = 0; i < SPECIMEN_COUNT; i++)
        if (!all[i].trainer)
            require(accepted(specimen_open(context, i, &all[i])));
    return all;
}

static const specimen *searcher(void)
{
    return &specimens()[specimen_index("hindsight")];
}

static void use_model(const uint8_t *bytes, size_t size, double resolution)
{
    specimen s = {0};
    foresim_plan_config map;
    foresim_agents_config one;
    foresim_policy_config shape;
    float answers[SPECIMEN_ANSWERS];
    foresim_plan_config_init(&map, sizeof map);
    foresim_agents_config_init(&one, sizeof one);
    map.width = map.height = SPECIMEN_SIDE;
    map.resolution = resolution;
    if (accepted(foresim_planner_load(context, bytes, size, &s.planner)) &&
        accepted(foresim_plan_create(s.planner, &map, &s.plan))) {
        accepted(specimen_answer(&s, answers));
        s.sees_images = true;
    } else if (accepted(foresim_policy_load(context, bytes, size, &s.policy))) {
        foresim_policy_get_config(s.policy, &shape, sizeof shape);
        if (shape.observation_size >= 2 && shape.observation_size <= MOST_VALUES)
            accepted(foresim_agents_create(s.policy, &one, &s.agents));
    } else if (accepted(foresim_predictor_load(context, bytes, size, &s.predictor))) {
        accepted(specimen_create_mapper(&s));
    } else {
        accepted(foresim_imagination_load(context, bytes, size, &s.imagination));
    }
    s.map = searcher()->map;
    if (s.plan || s.agents || s.imagination || s.mapper)
        accepted(specimen_answer(&s, answers));
    s.map = NULL;
    specimen_close(&s);
}

static void use_map(foresim_archive *map)
{
    float answers[SPECIMEN_ANSWERS];
    accepted(specimen_answer(&(specimen){.mapper = searcher()->mapper, .map = map}, answers));
}

void fuzz_models(const uint8_t *bytes, size_t size)
{
    foresim_archive *archive;
    foresim_tensor tensor;
    if (!accepted(foresim_archive_load(context, bytes, size, &archive)))
        return;
    use_model(bytes, size, 0);
    if (accepted(foresim_archive_tensor(archive, "cell_size", &tensor, sizeof tensor)))
        use_model(bytes, size, 0.6);
    for (const specimen *s = specimens(); s < specimens() + SPECIMEN_COUNT; s++)
        accepted(foresim_trainer_restore(s->trainer, archive));
    use_map(archive);

    foresim_grid_data *data = NULL;
    if (accepted(foresim_archive_tensor(archive, "obstacles", &tensor, sizeof tensor)))
        accepted(foresim_grid_data_read(context, write_input("data", bytes, size), &data));
    foresim_grid_data_destroy(data);
    foresim_archive_destroy(archive);
}

static foresim_env *const *envs(void)
{
    static foresim_env *all[ENV_COUNT];
    if (all[0])
        return all;
    foresim_objectnav_config rooms;
    foresim_gridnav_config grid;
    foresim_point_mass_config point;
    foresim_room *room;
    foresim_objectnav_config_init(&rooms, sizeof rooms);
    foresim_gridnav_config_init(&grid, sizeof grid);
    foresim_point_mass_config_init(&point, sizeof point);
    rooms.mirror = rooms.rearrange = rooms.for_mapper = 1;
    require(accepted(foresim_room_generate(context, FORESIM_ROOM_BATHROOM, 0, &room)) &&
            accepted(foresim_env_create_objectnav(context, &rooms, &room, 1, &all[0])) &&
            accepted(foresim_env_create_gridnav(context, &grid, &all[1])) &&
            accepted(foresim_env_create_point_mass(context, &point, &all[2])));
    foresim_room_destroy(room);
    return all;
}

static void spoil_env(foresim_env *env, uint64_t seed, const uint8_t *bytes, size_t size)
{
    const size_t length = foresim_env_snapshot_size(env);
    uint8_t *snapshot = malloc(length);
    foresim_env_shape shape;
    float observation[1024];
    require(snapshot && accepted(foresim_env_reset(env, 0, seed)) &&
            accepted(foresim_env_get_snapshot(env, 0, snapshot, length)));
    spoil(snapshot, length, bytes, size);
    accepted(foresim_env_set_snapshot(env, 0, snapshot, length));
    foresim_env_get_shape(env, &shape, sizeof shape);
    require(accepted(foresim_env_observe(env, observation, shape.observation_size, NULL, 0)));
    free(snapshot);
}

static void spoil_agent(const specimen *s, const uint8_t *bytes, size_t size)
{
    const size_t length = foresim_agents_snapshot_size(s->agents);
    uint8_t *snapshot = malloc(length);
    float answers[SPECIMEN_ANSWERS];
    require(snapshot && accepted(foresim_agents_reset(s->agents, 0, 0)) &&
            accepted(specimen_answer(s, answers)) &&
            accepted(foresim_agents_get_snapshot(s->agents, 0, snapshot, length)));
    spoil(snapshot, length, bytes, size);
    if (accepted(foresim_agents_set_snapshot(s->agents, 0, snapshot, length))) {
        /* A finite state can still be large enough to overflow the step. */
        const foresim_status status = specimen_answer(s, answers);
        require(accepted(status) || status == FORESIM_ERROR_NUMERIC);
    }
    free(snapshot);
}

void fuzz_snapshots(const uint8_t *bytes, size_t size)
{
    if (size == 0)
        return;
    const specimen *s = &specimens()[bytes[0] % SPECIMEN_COUNT];
    if (s->agents)
        spoil_agent(s, bytes + 1, size - 1);
    else
        spoil_env(envs()[bytes[0] % ENV_COUNT], bytes[0], bytes + 1, size - 1);
}
