/* From the first call on, acting, planning and learning make no allocation, lock, system call or
 * thread. */
#define _DEFAULT_SOURCE /* NOLINT: the feature macro for syscall */

#include "forklift.h"
#include "models.h"
#include "plans.h"
#include "ppo_lessons.h"
#include "sealed_process.h"
#include "specimens.h"

#include <dirent.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SIDE = 96,
    AREA = SIDE * SIDE,
    CROWD = 100
};

static size_t count_threads(void)
{
    size_t count = 0;
    DIR *listing = opendir("/proc/self/task");
    if (!listing)
        abort();
    for (const struct dirent *entry; (entry = readdir(listing));)
        count += entry->d_name[0] != '.';
    closedir(listing);
    return count;
}

static bool allocate(void *unused)
{
    foresim_context *made;
    return foresim_context_create(unused, &made) == FORESIM_OK;
}

static bool lock(void *mutex)
{
    return pthread_mutex_lock(mutex) == 0;
}

static bool call_the_system(void *unused)
{
    return !unused && syscall(SYS_getpid) > 0;
}

START_TEST(the_watch_catches_each_offence)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    ck_assert_int_eq(watch(allocate, NULL), ALLOCATED);
    ck_assert_int_eq(watch(lock, &mutex), LOCKED);
    ck_assert_int_eq(watch(call_the_system, NULL), CALLED_THE_SYSTEM);
    foresim_context *asked = context_with(3, FORESIM_CPU_BEST, FORESIM_PRODUCTS_AUTO);
    ck_assert_uint_eq(count_threads(), 3);
    foresim_context_destroy(asked);
}
END_TEST

static bool answer(void *s)
{
    float answers[SPECIMEN_ANSWERS];
    return specimen_answer(s, answers) == FORESIM_OK;
}

START_TEST(each_kind_of_model_answers_steadily)
{
    specimen s;
    OK(specimen_open(context, (size_t)_i, &s));
    ck_assert_uint_eq(count_threads(), 1);
    ck_assert_int_eq(watch(answer, &s), STEADY);
    specimen_close(&s);
}
END_TEST

static bool replan(void *plan)
{
    static double points[AREA];
    static const uint8_t wall[4] = {1, 1, 1, 1};
    double direction[2];
    double cost;
    double length;
    size_t count = 0;
    bool worked = foresim_plan_set_goals(plan, (double[]){90, 90}, 2) == FORESIM_OK;
    for (uint32_t round = 0; round < 4; round++) {
        const uint32_t place[4] = {20 * round + 10, 20 * round + 9, 2, 2};
        worked &= foresim_plan_set_map(plan, place, wall, sizeof wall) == FORESIM_OK;
        if (round == 3)
            worked &= foresim_plan_set_trip(plan, 1, 1, 80, 91) == FORESIM_OK;
        while (foresim_plan_solve(plan, 500) == FORESIM_IN_PROGRESS) {
        }
        worked &= foresim_plan_sample(plan, (double[]){1, 1}, 2, direction, 2, NULL, 0) == 0 &&
                  foresim_plan_path(plan, 1, 1, points, AREA, &count) == 0 &&
                  foresim_plan_smooth(plan, points, 2 * count, &count) == 0 &&
                  foresim_plan_path_cost(plan, points, 2 * count, &cost, &length) == 0;
    }
    return worked;
}

START_TEST(a_changing_map_is_replanned_steadily)
{
    foresim_planner *planner = cost_planner(8, 16, 8, 0, 0.3F);
    foresim_plan_config config = plan_config(SIDE, SIDE);
    config.radius = 1.5;
    foresim_plan *plan;
    OK(foresim_plan_create(planner, &config, &plan));
    ck_assert_int_eq(watch(replan, plan), STEADY);
    foresim_plan_destroy(plan);
    foresim_planner_destroy(planner);
}
END_TEST

typedef struct shared_map {
    foresim_terrain *terrain;
    foresim_plan *plan;
} shared_map;

static bool roll_and_route(void *argument)
{
    static double points[AREA];
    const shared_map *map = argument;
    double found[2];
    size_t count;
    bool worked = true;
    for (int round = 0; round < 4; round++)
        worked &= foresim_terrain_set_origin(map->terrain, round, 0) == FORESIM_OK &&
                  (round % 2 ? foresim_terrain_update_index
                             : foresim_terrain_update)(map->terrain, 0) == FORESIM_OK &&
                  foresim_plan_route(map->plan, 9, 0.5, 80, 80, FORESIM_ROUTE_SMOOTH, points, AREA,
                                     &count) == FORESIM_OK &&
                  foresim_terrain_nearest_free(map->terrain, 0, 0, 9, found, found + 1) == 0 &&
                  foresim_terrain_line_of_sight(map->terrain, 9, 9, 80, 80, found) == 0 &&
                  foresim_terrain_wall_distances(map->terrain, 99, points, 2, found, 1) == 0;
    return worked;
}

START_TEST(a_shared_terrain_rolls_and_is_searched_steadily)
{
    foresim_planner *planner = cost_planner(8, _i ? 0 : 16, 8, 0, 0.3F);
    foresim_plan_config config = plan_config(SIDE, SIDE);
    config.resolution = 1;
    config.radius = _i ? 0.3 : 1.5;
    shared_map map;
    OK(foresim_terrain_create(planner, &config, &map.terrain));
    OK(foresim_terrain_create_index(map.terrain, (size_t)2000 * AREA));
    OK(foresim_plan_create_on_terrain(map.terrain, &map.plan));
    ck_assert_int_eq(watch(roll_and_route, &map), STEADY);
    foresim_plan_destroy(map.plan);
    foresim_terrain_destroy(map.terrain);
    foresim_planner_destroy(planner);
}
END_TEST

typedef struct forklift {
    foresim_terrain *terrain;
    foresim_pose_plan *plan;
} forklift;

/* Pallets are set down beside the route, and then the map rolls. */
static bool manoeuvre(void *argument)
{
    static double poses[AREA];
    const forklift *f = argument;
    foresim_pose_summary summary;
    size_t count = 0;
    uint8_t fits = 0;
    bool worked = send_forklift(f->plan) == FORESIM_OK;
    for (uint32_t round = 0; round < 3; round++) {
        const uint32_t pallet[4] = {18 + 4 * round, 2, 1, 1};
        worked &= (round < 2 ? foresim_terrain_set_map(f->terrain, pallet, (uint8_t[]){1}, 1)
                             : foresim_terrain_set_origin(f->terrain, 0.2, 0)) == FORESIM_OK &&
                  foresim_terrain_update(f->terrain, 0) == FORESIM_OK;
        while (foresim_pose_plan_solve(f->plan, 5000) == FORESIM_IN_PROGRESS) {
        }
        worked &= foresim_pose_plan_path(f->plan, poses, AREA, &count) == FORESIM_OK &&
                  foresim_pose_plan_fits(f->plan, poses, 3, &fits, 1) == FORESIM_OK && fits &&
                  foresim_pose_plan_get_summary(f->plan, &summary, sizeof summary) == FORESIM_OK &&
                  summary.length > 9 && *foresim_pose_plan_explain(f->plan);
    }
    return worked;
}

START_TEST(a_body_is_planned_for_steadily)
{
    forklift f = {.terrain = depot_terrain(context)};
    OK(create_forklift(f.terrain, &f.plan));
    ck_assert_int_eq(watch(manoeuvre, &f), STEADY);
    foresim_pose_plan_destroy(f.plan);
    foresim_terrain_destroy(f.terrain);
}
END_TEST

static bool walk_a_graph(void *plan)
{
    uint32_t nodes[2];
    size_t count;
    return foresim_graph_plan_solve(plan, (float[]){-9, 0}, 2, (float[]){-1}, 1) == FORESIM_OK &&
           foresim_graph_plan_path(plan, 0, nodes, 2, &count) == FORESIM_OK && count == 2;
}

static bool take_a_trip(void *trip)
{
    uint32_t nodes[2];
    return foresim_graph_trip_set_ends(trip, 0, 1) == FORESIM_OK &&
           foresim_graph_trip_solve(trip, (float[]){-1}, 1, 0) == FORESIM_OK &&
           foresim_graph_trip_path(trip, nodes, 2, &(size_t){0}, &(double){0}) == FORESIM_OK;
}

START_TEST(a_graph_is_planned_steadily)
{
    CONFIG(graph_plan_config, config);
    foresim_graph *graph;
    foresim_graph_plan *plan;
    OK(foresim_graph_create(context, (uint32_t[]){0, 1, 1}, 3, (uint32_t[]){1}, 1, &graph));
    OK(foresim_graph_plan_create(graph, &config, &plan));
    ck_assert_int_eq(watch(walk_a_graph, plan), STEADY);
    foresim_graph_trip *trip;
    OK(foresim_graph_trip_create(graph, &trip));
    ck_assert_int_eq(watch(take_a_trip, trip), STEADY);
    foresim_graph_trip_destroy(trip);
    foresim_graph_plan_destroy(plan);
    foresim_graph_destroy(graph);
}
END_TEST

typedef struct game {
    foresim_agents *agents;
    foresim_env *env;
} game;

static bool play(void *argument)
{
    const game *g = argument;
    return foresim_env_reset(g->env, FORESIM_ALL_SLOTS, 0) == FORESIM_OK &&
           foresim_agents_reset(g->agents, FORESIM_ALL_SLOTS, 0) == FORESIM_OK &&
           foresim_evaluate(g->agents, g->env) == FORESIM_OK;
}

START_TEST(a_crowd_of_the_default_size_plays_steadily)
{
    CONFIG(policy_config, network);
    CONFIG(agents_config, crowd);
    crowd.slots = CROWD;
    foresim_policy *policy;
    game g = {.env = training_env(context, CROWD, 20)};
    OK(foresim_policy_create(context, &network, &policy));
    OK(foresim_agents_create(policy, &crowd, &g.agents));
    ck_assert_int_eq(watch(play, &g), STEADY);
    foresim_agents_destroy(g.agents);
    foresim_env_destroy(g.env);
    foresim_policy_destroy(policy);
}
END_TEST

typedef struct search {
    foresim_robot *robot;
    foresim_mapper *mapper;
    foresim_trainer *trainer;
    uint8_t *file;
} search;

enum {
    FILE_SIZE = 1 << 20
};

/* The map is smaller than the house, so it scrolls. */
static bool search_and_save(void *argument)
{
    const search *s = argument;
    foresim_robot_result result;
    size_t size;
    foresim_status any = FORESIM_OK;
    uint32_t frames = 0;
    for (uint64_t seed = 0; seed < 3; seed++) {
        any |= foresim_robot_reset(s->robot, seed);
        any |= foresim_robot_run(s->robot, s->mapper);
        any |= foresim_robot_get_result(s->robot, NULL, 0, &result, sizeof result);
        any |= foresim_trainer_look_back(s->trainer, s->mapper);
        any |= foresim_trainer_rehearse(s->trainer);
        any |= foresim_trainer_apply(s->trainer, 0.001F);
        frames += result.frames;
    }
    any |= foresim_mapper_save(s->mapper, s->file, FILE_SIZE, &size);
    any |= foresim_mapper_set_map(s->mapper, (int8_t[]){0, 100}, 2, 2, 1, (double[3]){0});
    return any == FORESIM_OK && frames > 50;
}

START_TEST(a_mapper_searches_and_learns_steadily)
{
    foresim_room *house;
    foresim_predictor *predictor;
    foresim_mapper_config config;
    search s = {.file = scratch(FILE_SIZE, 1)};
    OK(foresim_room_generate(context, FORESIM_ROOM_HOUSE, 0, &house));
    OK(foresim_robot_create(context, NULL, &house, 1, &s.robot));
    OK(foresim_robot_mapper_config(s.robot, &config, sizeof config));
    config.take_notes = 1;
    config.size = 16;
    const foresim_predictor_config classes = {sizeof classes, config.class_count,
                                              config.class_names, 0};
    OK(foresim_predictor_create(context, &classes, &predictor));
    OK(foresim_mapper_create(predictor, &config, &s.mapper));
    const foresim_hindsight_config hindsight = {sizeof hindsight, .replay_size = 256};
    OK(foresim_trainer_create_hindsight(predictor, &hindsight, &s.trainer));
    ck_assert_int_eq(watch(search_and_save, &s), STEADY);
    foresim_trainer_destroy(s.trainer);
    foresim_mapper_destroy(s.mapper);
    foresim_predictor_destroy(predictor);
    foresim_robot_destroy(s.robot);
    foresim_room_destroy(house);
}
END_TEST

static bool study(void *argument)
{
    const specimen *s = argument;
    double distance;
    while (foresim_trainer_study(s->trainer, NULL) == FORESIM_IN_PROGRESS) {
    }
    return foresim_trainer_study(s->trainer, NULL) == FORESIM_OK &&
           foresim_demos_measure(s->demos, 0, s->plan, &distance) == FORESIM_OK;
}

static bool practise(void *argument)
{
    const specimen *s = argument;
    return foresim_trainer_practise(s->trainer, NULL) == FORESIM_OK;
}

START_TEST(a_study_and_a_practice_run_steadily)
{
    specimen s;
    OK(specimen_open(context, specimen_index(_i ? "practice" : "site"), &s));
    ck_assert_int_eq(watch(_i ? practise : study, &s), STEADY);
    specimen_close(&s);
}
END_TEST

static bool take_a_lesson(void *lessons)
{
    return learn_by_ppo(lessons) == FORESIM_OK;
}

START_TEST(ppo_follows_its_curriculum_steadily)
{
    foresim_context *without_blis = context_with(1, FORESIM_CPU_BEST, FORESIM_PRODUCTS_OWN);
    ppo_lessons lessons = open_ppo_lessons(without_blis);
    ck_assert_int_eq(watch(take_a_lesson, &lessons), STEADY);
    close_ppo_lessons(&lessons);
    foresim_context_destroy(without_blis);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_watch_catches_each_offence);
    tcase_add_loop_test(tests, each_kind_of_model_answers_steadily, 0, SPECIMEN_COUNT);
    tcase_add_test(tests, a_changing_map_is_replanned_steadily);
    tcase_add_loop_test(tests, a_shared_terrain_rolls_and_is_searched_steadily, 0, 2);
    tcase_add_test(tests, a_body_is_planned_for_steadily);
    tcase_add_test(tests, a_graph_is_planned_steadily);
    tcase_add_test(tests, a_crowd_of_the_default_size_plays_steadily);
    tcase_add_test(tests, a_mapper_searches_and_learns_steadily);
    tcase_add_loop_test(tests, a_study_and_a_practice_run_steadily, 0, 2);
    tcase_add_test(tests, ppo_follows_its_curriculum_steadily);
}
