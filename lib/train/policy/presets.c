/* The presets: for each kind of agent, sensor and world, how long and how fast to train. */
#include "train/policy/presets.h"

#include "base/size.h"
#include "base/status.h"
#include "sim/objectnav/objectnav.h"

#include <stdio.h>
#include <string.h>

/* A mapper that has met no drift trusts its map too far. */
#define MAPPER_DRIFT 0.02F

enum {
    WORLD_ROOMS,
    WORLD_HOUSES
};

/* In each of these three lists, the first is the default. */
static const fs_agent_preset agents[] = {
    {.name = "lstm", .imagines = true},
    {.name = "savn", .imagines = true, .adapts = true},
    {.name = "org", .relates_objects = true}, /* ORG does a little better without imagination. */
    {.name = "mapper", .imagines = true, .maps = true},
    {.name = "ppo", .uses_ppo = true},
};
static const char *const sensors[] = {
    [FORESIM_SENSOR_DETECTOR] = "detector",
    [FORESIM_SENSOR_NOISY] = "noisy",
    [FORESIM_SENSOR_RGB] = "rgb",
    [FORESIM_SENSOR_DEPTH] = "depth",
    [FORESIM_SENSOR_NOISY_DEPTH] = "noisy-depth",
};
static const char *const worlds[] = {[WORLD_ROOMS] = "rooms", [WORLD_HOUSES] = "houses"};

typedef struct budget {
    uint64_t steps;
    double peak_rate;
    uint32_t slots;
} budget;

static const budget in_rooms[FS_COUNT(sensors)] = {
    [FORESIM_SENSOR_DETECTOR] = {.steps = 3000000, .peak_rate = 0.006, .slots = 128},
    [FORESIM_SENSOR_NOISY] = {.steps = 6000000, .peak_rate = 0.006, .slots = 128},
    [FORESIM_SENSOR_RGB] = {.steps = 8000000, .peak_rate = 0.005, .slots = 64},
};
static const budget in_houses = {.steps = 8000000, .peak_rate = 0.004, .slots = 64};
static const budget by_ppo = {.steps = 2000000, .peak_rate = 0.005, .slots = 32};
static const budget with_a_map[FS_COUNT(sensors)] = {
    [FORESIM_SENSOR_DETECTOR] = {.steps = 4000000, .peak_rate = 0.004, .slots = 64},
    [FORESIM_SENSOR_NOISY] = {.steps = 6000000, .peak_rate = 0.004, .slots = 64},
    [FORESIM_SENSOR_DEPTH] = {.steps = 4000000, .peak_rate = 0.004, .slots = 64},
    [FORESIM_SENSOR_NOISY_DEPTH] = {.steps = 6000000, .peak_rate = 0.004, .slots = 64},
};

const char *foresim_recipe_agent_name(uint32_t index)
{
    return index < FS_COUNT(agents) ? agents[index].name : NULL;
}

static const char *sensor_name(uint32_t index)
{
    return index < FS_COUNT(sensors) ? sensors[index] : NULL;
}

static const char *world_name(uint32_t index)
{
    return index < FS_COUNT(worlds) ? worlds[index] : NULL;
}

/* Find `word` among the names that `name_of` gives. A NULL word leaves `index` as it is. */
static foresim_status find_word(const char *argument, const char *word,
                                const char *(*name_of)(uint32_t), uint32_t *index)
{
    if (!word)
        return FORESIM_OK;
    char expected[128] = "";
    for (uint32_t i = 0; name_of(i); i++) {
        if (strcmp(word, name_of(i)) == 0) {
            *index = i;
            return FORESIM_OK;
        }
        const size_t used = strlen(expected);
        (void)snprintf(expected + used, sizeof expected - used, "%s%s", i ? ", " : "", name_of(i));
    }
    return FS_FAIL(FORESIM_ERROR_ARGUMENT, "%s is '%s', expected one of %s", argument, word,
                   expected);
}

static foresim_status check_task(const fs_agent_preset *agent, uint32_t sensor, bool houses)
{
    if (agent->uses_ppo && (sensor != FORESIM_SENSOR_DETECTOR || houses))
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "the agent ppo has a preset only for the sensor detector, in single rooms");
    if ((agent->relates_objects || agent->maps) && sensor == FORESIM_SENSOR_RGB)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT,
                       "the agent %s reasons about detections, so it needs the sensor detector or "
                       "noisy",
                       agent->name);
    if (fs_sensor_gives_distances(sensor) && !agent->maps)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "only the agent mapper reads the sensor %s",
                       sensors[sensor]);
    return FORESIM_OK;
}

static foresim_recipe preset_of(const fs_agent_preset *agent, uint32_t sensor, bool houses)
{
    const budget in_single_rooms = agent->uses_ppo ? by_ppo : in_rooms[sensor];
    const budget without_a_map = houses ? in_houses : in_single_rooms;
    const budget chosen = agent->maps ? with_a_map[sensor] : without_a_map;
    return (foresim_recipe){
        .agent = agent->name,
        .sensor = sensor,
        .imagine = agent->imagines,
        .houses = houses,
        .drift = agent->maps ? MAPPER_DRIFT : 0,
        .slots = chosen.slots,
        .steps = chosen.steps,
        .peak_rate = chosen.peak_rate,
    };
}

foresim_status foresim_recipe_preset(const char *agent, const char *sensor, const char *world,
                                     foresim_recipe *recipe, size_t size)
{
    uint32_t kind = 0;
    uint32_t sensor_index = FORESIM_SENSOR_DETECTOR;
    FS_TRY(find_word("agent", agent, foresim_recipe_agent_name, &kind));
    FS_TRY(find_word("sensor", sensor, sensor_name, &sensor_index));
    uint32_t world_index = agents[kind].maps ? WORLD_HOUSES : WORLD_ROOMS;
    FS_TRY(find_word("world", world, world_name, &world_index));
    FS_TRY(check_task(&agents[kind], sensor_index, world_index == WORLD_HOUSES));

    const foresim_recipe preset =
        preset_of(&agents[kind], sensor_index, world_index == WORLD_HOUSES);
    return fs_struct_write("recipe", recipe, size, &preset, sizeof preset);
}

foresim_status foresim_recipe_init(foresim_recipe *recipe, size_t size)
{
    return foresim_recipe_preset(NULL, NULL, NULL, recipe, size);
}

foresim_status fs_recipe_read(const foresim_recipe *given, fs_recipe *recipe)
{
    foresim_recipe settings;
    FS_TRY(foresim_recipe_init(&settings, sizeof settings));
    FS_TRY(fs_struct_read("recipe", &settings, sizeof settings, given));
    uint32_t kind = 0;
    FS_TRY(find_word("agent", settings.agent, foresim_recipe_agent_name, &kind));
    const fs_agent_preset *agent = &agents[kind];
    FS_REQUIRE_FIELD(&settings, sensor, 0, FORESIM_SENSOR_NOISY_DEPTH);
    FS_TRY(check_task(agent, settings.sensor, settings.houses));
    FS_REQUIRE_FIELD(&settings, imagine, 0, 1);
    FS_REQUIRE_FIELD(&settings, houses, 0, 1);
    FS_REQUIRE_FIELD(&settings, slots, 1, FS_MAX_ENV_SLOTS);
    FS_REQUIRE_FIELD(&settings, drift, 0, 1);
    FS_REQUIRE_FIELD(&settings, peak_rate, 0, 10);
    if (settings.steps == 0)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "steps is 0, expected 1 or more");
    if (settings.drift > 0 && !agent->maps)
        return FS_FAIL(FORESIM_ERROR_ARGUMENT, "drift is %s, but only a mapper has odometry",
                       FS_DECIMAL(settings.drift));

    settings.struct_size = sizeof settings;
    settings.agent = agent->name; /* The host's text is not kept. */
    *recipe = (fs_recipe){.settings = settings, .agent = agent};
    return FORESIM_OK;
}
