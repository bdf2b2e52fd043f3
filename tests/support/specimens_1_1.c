/* The kinds of file that were new in version 1.1. */
#include "specimen_kinds.h"

enum {
    RUNS = 6,
    POSES = 29, /* In a run. */
    FLOOR_SIDE = 12,
    MAP_SIDE = 128
};

/* Its network sees the map in blocks of two cells a side. */
static foresim_status open_metres(foresim_context *owner, const char *path, specimen *s)
{
    foresim_following_config config;
    TRY(foresim_following_config_init(&config, sizeof config));
    config.window = SPECIMEN_SIDE;
    TRY(open_planner(owner, path, 1, s));
    return foresim_trainer_create_following(s->planner, &config, &s->trainer);
}

/* Straight runs along the first two rows, all one way. */
static foresim_status create_demos(specimen *s)
{
    double poses[RUNS][POSES][2];
    size_t sizes[RUNS];
    for (size_t run = 0; run < RUNS; run++) {
        sizes[run] = POSES;
        for (size_t i = 0; i < POSES; i++) {
            poses[run][i][0] = 0.5 + 0.25 * (double)i;
            poses[run][i][1] = 0.5 + 0.125 * (double)run;
        }
    }
    TRY(foresim_plan_set_map(s->plan, NULL, specimen_walls, sizeof specimen_walls));
    return foresim_demos_create(s->plan, (const double *)poses, sizeof poses / sizeof(double), NULL,
                                0, sizes, RUNS, &s->demos);
}

static foresim_status open_site(foresim_context *owner, const char *path, specimen *s)
{
    const foresim_study_config config = {sizeof config, .draws = 200};
    TRY(open_planner(owner, path, 1, s));
    TRY(create_demos(s));
    return foresim_trainer_create_study(s->planner, &config, &s->demos, 1, &s->trainer);
}

static foresim_status open_ppo(foresim_context *owner, const char *path, specimen *s)
{
    foresim_ppo_config config;
    TRY(foresim_ppo_config_init(&config, sizeof config));
    config.slots = 4;
    config.rollout_steps = 16;
    config.replay_size = SPECIMEN_REPLAY;
    TRY(open_agent(owner, path, s));
    return foresim_trainer_create_ppo(s->policy, &config, &s->trainer);
}

foresim_status specimen_create_mapper(specimen *s)
{
    foresim_mapper_config config;
    TRY(foresim_mapper_config_init(&config, sizeof config));
    config.cell_size = 0.25;
    config.size = MAP_SIDE * config.cell_size;
    config.match_scans = 0;
    return foresim_mapper_create(s->predictor, &config, &s->mapper);
}

static foresim_status open_mapper(foresim_context *owner, const char *path, specimen *s)
{
    TRY(foresim_predictor_load_file(owner, path, &s->predictor));
    TRY(foresim_archive_load_file(owner, released_path("v1.1", "map", "safetensors"), &s->map));
    return specimen_create_mapper(s);
}

static foresim_status open_hindsight(foresim_context *owner, const char *path, specimen *s)
{
    const foresim_hindsight_config config = {sizeof config, .replay_size = SPECIMEN_REPLAY};
    TRY(open_mapper(owner, path, s));
    return foresim_trainer_create_hindsight(s->predictor, &config, &s->trainer);
}

/* A checkpoint of practice is tied to its rooms, and a generated one may change. */
static foresim_status create_room(foresim_context *owner, specimen *s)
{
    int32_t cells[FLOOR_SIDE * FLOOR_SIDE][2];
    for (int32_t i = 0; i < FLOOR_SIDE * FLOOR_SIDE; i++) {
        cells[i][0] = i % FLOOR_SIDE;
        cells[i][1] = i / FLOOR_SIDE;
    }
    foresim_room_contents contents;
    TRY(foresim_room_contents_init(&contents, sizeof contents));
    contents.name = "hall";
    contents.grid_step = 0.5;
    contents.cell_count = FLOOR_SIDE * FLOOR_SIDE;
    contents.cells = (const int32_t *)cells;
    contents.object_count = 2;
    contents.object_types = (const char *[]){"Bed", "Sofa"};
    contents.object_boxes = (double[]){-1, 0.5, 0, 1, 1, 1, 6.5, 0.5, 5, 1, 1, 1};
    contents.object_flags = (uint32_t[]){FORESIM_OBJECT_SOLID, FORESIM_OBJECT_SOLID};
    contents.wall_count = 1;
    contents.walls = (double[]){2.75, -1, 2.75, 4};
    return foresim_room_create(owner, &contents, &s->room);
}

static foresim_status open_practice(foresim_context *owner, const char *path, specimen *s)
{
    const foresim_practice_config config = {sizeof config, .tours = 1};
    TRY(open_mapper(owner, path, s));
    TRY(create_room(owner, s));
    return foresim_trainer_create_practice(s->predictor, &config, &s->room, 1, &s->trainer);
}

const specimen_kind kinds_of_1_1[SPECIMENS_OF_1_1] = {
    {"metres", open_metres},       {"site", open_site},         {"ppo-continuous", open_ppo},
    {"ppo-branches", open_ppo},    {"org-deep", open_policy},   {"mapper-distances", open_policy},
    {"hindsight", open_hindsight}, {"practice", open_practice},
};

/* For a class that the map lacks and one that it has: the goal, its chance, and all chances. */
foresim_status search_saved_map(const specimen *s, float *answers)
{
    static float chances[MAP_SIDE * MAP_SIDE];
    foresim_senses senses;
    TRY(foresim_senses_init(&senses, sizeof senses));
    for (int32_t target = 0; target < 2; target++, answers += 4) {
        foresim_advice advice;
        foresim_mapper_extent extent;
        TRY(foresim_mapper_restore(s->mapper, s->map));
        TRY(foresim_mapper_search(s->mapper, target));
        TRY(foresim_mapper_step(s->mapper, &senses, &advice, sizeof advice));
        TRY(foresim_mapper_get_extent(s->mapper, &extent, sizeof extent));
        const size_t area = (size_t)extent.width * extent.height;
        TRY(foresim_mapper_read(s->mapper, FORESIM_LAYER_CHANCE, chances, area));
        answers[0] = (float)advice.goal_x;
        answers[1] = (float)advice.goal_y;
        answers[2] = (float)advice.chance;
        answers[3] = 0;
        for (size_t i = 0; i < area; i++)
            answers[3] += chances[i];
    }
    return FORESIM_OK;
}
