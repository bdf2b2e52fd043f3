#include "specimen_kinds.h"

#include <stdio.h>
#include <string.h>

enum {
    AREA = SPECIMEN_SIDE * SPECIMEN_SIDE,
    PIXELS = 4 * AREA,
    ACTIONS = 4,
    STATE = 6,
    GOAL = 2,
    STEPS = 10
};

const uint8_t specimen_walls[AREA] = {[18] = 1, [19] = 1, [20] = 1, [28] = 1, [45] = 1};

foresim_status open_planner(foresim_context *owner, const char *path, double resolution,
                            specimen *s)
{
    foresim_plan_config config;
    TRY(foresim_plan_config_init(&config, sizeof config));
    config.width = config.height = SPECIMEN_SIDE;
    config.resolution = resolution;
    TRY(foresim_planner_load_file(owner, path, &s->planner));
    return foresim_plan_create(s->planner, &config, &s->plan);
}

static foresim_status open_costs(foresim_context *owner, const char *path, specimen *s)
{
    foresim_following_config config;
    TRY(foresim_following_config_init(&config, sizeof config));
    TRY(open_planner(owner, path, 0, s));
    return foresim_trainer_create_following(s->planner, &config, &s->trainer);
}

static foresim_status open_imitator(foresim_context *owner, const char *path, specimen *s)
{
    foresim_imitation_config config;
    TRY(foresim_imitation_config_init(&config, sizeof config));
    config.width = config.height = SPECIMEN_SIDE;
    TRY(open_planner(owner, path, 0, s));
    return s->sees_images ? foresim_trainer_create_watching(s->planner, &config, &s->trainer)
                          : foresim_trainer_create_imitation(s->planner, &config, &s->trainer);
}

static foresim_status open_watcher(foresim_context *owner, const char *path, specimen *s)
{
    s->sees_images = true;
    return open_imitator(owner, path, s);
}

static foresim_status open_imagination(foresim_context *owner, const char *path, specimen *s)
{
    foresim_foresight_config config;
    TRY(foresim_foresight_config_init(&config, sizeof config));
    config.replay_size = SPECIMEN_REPLAY;
    TRY(foresim_imagination_load_file(owner, path, &s->imagination));
    return foresim_trainer_create_foresight(s->imagination, &config, &s->trainer);
}

foresim_status open_agent(foresim_context *owner, const char *path, specimen *s)
{
    foresim_agents_config one;
    TRY(foresim_agents_config_init(&one, sizeof one));
    TRY(foresim_policy_load_file(owner, path, &s->policy));
    return foresim_agents_create(s->policy, &one, &s->agents);
}

foresim_status open_policy(foresim_context *owner, const char *path, specimen *s)
{
    foresim_actor_critic_config config;
    TRY(foresim_actor_critic_config_init(&config, sizeof config));
    config.slots = 4;
    config.max_steps = 6;
    config.replay_size = SPECIMEN_REPLAY;
    TRY(open_agent(owner, path, s));
    return foresim_trainer_create_actor_critic(s->policy, &config, &s->trainer);
}

static const specimen_kind kinds_of_1_0[SPECIMEN_COUNT - SPECIMENS_OF_1_1] = {
    {"costs", open_costs},           {"vin", open_imitator},
    {"vin-variants", open_imitator}, {"vin-symmetric", open_imitator},
    {"front-end", open_watcher},     {"imagination", open_imagination},
    {"foresim", open_policy},        {"image", open_policy},
    {"savn", open_policy},           {"org", open_policy},
    {"continuous", open_policy},     {"vin-policy", open_policy},
    {"mapper", open_policy},
};

/* `*release` gets the name of its folder in tests/abi. */
static const specimen_kind *find_kind(size_t index, const char **release)
{
#if MINOR_VERSION >= 1
    *release = "v1.1";
    if (index < SPECIMENS_OF_1_1)
        return &kinds_of_1_1[index];
#endif
    *release = "v1";
    return &kinds_of_1_0[index - SPECIMENS_OF_1_1];
}

const char *specimen_name(size_t index)
{
    const char *release;
    return find_kind(index, &release)->name;
}

size_t specimen_index(const char *name)
{
    size_t index = 0;
    while (index < SPECIMEN_COUNT && strcmp(specimen_name(index), name) != 0)
        index++;
    return index;
}

const char *released_path(const char *release, const char *name, const char *extension)
{
    static char path[4096];
    (void)snprintf(path, sizeof path, "%s/../../%s/files/%s.%s", SPECIMEN_FOLDER, release, name,
                   extension);
    return path;
}

const char *specimen_file(size_t index, const char *extension)
{
    const char *release;
    const char *name = find_kind(index, &release)->name;
    return released_path(release, name, extension);
}

const char *specimen_path(const char *name, const char *extension)
{
    return released_path("v1", name, extension);
}

foresim_status specimen_open(foresim_context *owner, size_t index, specimen *s)
{
    const char *release;
    *s = (specimen){0};
    return find_kind(index, &release)->open(owner, specimen_file(index, "safetensors"), s);
}

void specimen_close(const specimen *s)
{
    foresim_planner_destroy(s->planner);
    foresim_plan_destroy(s->plan);
    foresim_policy_destroy(s->policy);
    foresim_agents_destroy(s->agents);
    foresim_imagination_destroy(s->imagination);
    foresim_trainer_destroy(s->trainer);
#if MINOR_VERSION >= 1
    foresim_demos_destroy(s->demos);
    foresim_predictor_destroy(s->predictor);
    foresim_archive_destroy(s->map);
    foresim_mapper_destroy(s->mapper);
    foresim_room_destroy(s->room);
#endif
}

void specimen_noise(uint64_t seed, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(foresim_seed(seed, i) % 1024) / 1024;
}

/* The values of the first row. */
static foresim_status plan(const specimen *s, float *answers)
{
    float cells[PIXELS];
    specimen_noise(0, cells, PIXELS);
    TRY(foresim_plan_set_map(s->plan, NULL, specimen_walls, AREA));
    if (s->sees_images)
        TRY(foresim_plan_set_image(s->plan, cells, PIXELS));
    TRY(foresim_plan_set_goals(s->plan, (double[]){3, 4}, 2));
    TRY(foresim_plan_solve(s->plan, 0));
    TRY(foresim_plan_values(s->plan, cells, AREA));
    memcpy(answers, cells, SPECIMEN_ANSWERS * sizeof *answers);
    return FORESIM_OK;
}

/* The logits at the first step and at the last. */
static foresim_status act(const specimen *s, float *answers)
{
    foresim_policy_config config;
    TRY(foresim_policy_get_config(s->policy, &config, sizeof config));
    const size_t size = config.observation_size;
    size_t choices = 1;
#if MINOR_VERSION >= 1
    choices = config.branch_count > 0 ? 2 : 1;
#endif
    for (uint64_t step = 0; step < STEPS; step++) {
        float observation[PIXELS];
        float controls[ACTIONS];
        int32_t actions[2];
        specimen_noise(step, observation, PIXELS);
        memcpy(observation + size - GOAL, (float[GOAL]){0, 1}, sizeof(float[GOAL]));
        TRY(config.continuous
                ? foresim_agents_act_continuous(s->agents, observation, size, controls, ACTIONS)
                : foresim_agents_act(s->agents, observation, size, NULL, 0, actions, choices));
        TRY(foresim_agents_read(s->agents, 0, FORESIM_AGENT_LOGITS,
                                answers + (step > 0 ? ACTIONS : 0), ACTIONS));
    }
    return FORESIM_OK;
}

/* The imagined state, and the attention over two states. */
static foresim_status imagine(const specimen *s, float *answers)
{
    float states[2 * STATE];
    specimen_noise(0, states, (size_t)2 * STATE);
    TRY(foresim_imagination_imagine(s->imagination, states, STATE, (float[GOAL]){0, 1}, GOAL,
                                    answers, STATE));
    return foresim_imagination_attend(s->imagination, states, (size_t)2 * STATE, answers + STATE, 2,
                                      NULL);
}

foresim_status specimen_answer(const specimen *s, float answers[SPECIMEN_ANSWERS])
{
#if MINOR_VERSION >= 1
    if (s->mapper)
        return search_saved_map(s, answers);
#endif
    return s->plan ? plan(s, answers) : s->agents ? act(s, answers) : imagine(s, answers);
}
