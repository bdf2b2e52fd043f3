/* Threads that share a model, a field, a terrain or a graph. `./run hosts` adds ThreadSanitizer. */
#include "base/threads.h"
#include "forklift.h"
#include "models.h"
#include "plans.h"
#include "uncounted_context.h"

enum {
    THREADS = 4,
    CROWD = 1000,
    STEPS = 4,
    OBSERVATION = 154,
    ACTIONS = 6,
    SIDE = 64,
    AREA = SIDE * SIDE
};

static void run_together(void (*run)(void *job), void *jobs, size_t job_size)
{
    fs_thread threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        threads[i] = (fs_thread){.run = run, .argument = (char *)jobs + i * job_size};
        EXPECT(fs_thread_start(&threads[i]));
    }
    for (size_t i = 0; i < THREADS; i++)
        fs_thread_join(&threads[i]);
}

typedef struct deeds {
    int32_t actions[STEPS][CROWD];
    float logits[CROWD][ACTIONS];
} deeds;

typedef struct acting {
    foresim_policy *policy;
    const float *observations; /* [STEPS][CROWD][OBSERVATION] */
    deeds *done;
    size_t first;
    bool failed;
} acting;

static void act_one_by_one(void *argument)
{
    acting *job = argument;
    foresim_agents_config one;
    foresim_agents *agent = NULL;
    foresim_agents_config_init(&one, sizeof one);
    foresim_status any = foresim_agents_create(job->policy, &one, &agent);
    for (size_t i = job->first; i < CROWD; i += THREADS) {
        any |= foresim_agents_reset(agent, 0, foresim_seed(7, i));
        for (size_t step = 0; step < STEPS; step++)
            any |= foresim_agents_act(agent, job->observations + (step * CROWD + i) * OBSERVATION,
                                      OBSERVATION, NULL, 0, &job->done->actions[step][i], 1);
        any |= foresim_agents_read(agent, 0, FORESIM_AGENT_LOGITS, job->done->logits[i], ACTIONS);
    }
    foresim_agents_destroy(agent);
    job->failed = any != FORESIM_OK;
}

START_TEST(a_thousand_agents_act_as_single_calls_on_a_shared_policy_do)
{
    foresim_context *pooled = uncounted_context(3);
    foresim_policy *policy = small_policy(pooled, 1, 0);
    const float *observations = noisy_floats((size_t)STEPS * CROWD * OBSERVATION);
    deeds *alone = scratch(1, sizeof *alone);
    acting jobs[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        jobs[i] = (acting){policy, observations, alone, i, false};
    run_together(act_one_by_one, jobs, sizeof jobs[0]);
    for (size_t i = 0; i < THREADS; i++)
        EXPECT(!jobs[i].failed);

    CONFIG(agents_config, config);
    config.slots = CROWD;
    foresim_agents *crowd;
    deeds *together = scratch(1, sizeof *together);
    OK(foresim_agents_create(policy, &config, &crowd));
    OK(foresim_agents_reset(crowd, FORESIM_ALL_SLOTS, 7));
    for (size_t step = 0; step < STEPS; step++)
        OK(foresim_agents_act(crowd, observations + step * CROWD * OBSERVATION,
                              (size_t)CROWD * OBSERVATION, NULL, 0, together->actions[step],
                              CROWD));
    for (int32_t i = 0; i < CROWD; i++)
        EXPECT(foresim_agents_read(crowd, i, FORESIM_AGENT_LOGITS, together->logits[i], ACTIONS) ==
               0);
    ck_assert(same_bits(alone, together, sizeof *alone));
    ck_assert(!same_bits(alone->actions[0], alone->actions[1], sizeof alone->actions[0]));
    foresim_agents_destroy(crowd);
    foresim_policy_destroy(policy);
    foresim_context_destroy(pooled);
}
END_TEST

typedef struct sights {
    float values[AREA], own_values[AREA];
    double points[AREA], direction[2], cost, length;
    size_t count;
    foresim_status any;
} sights;

typedef struct reading {
    foresim_planner *planner;
    const foresim_plan *field;
    foresim_plan_config config;
    sights seen;
} reading;

static foresim_status solve_field(foresim_planner *planner, const foresim_plan_config *config,
                                  foresim_plan **plan)
{
    const uint8_t wall[4] = {1, 1, 1, 1};
    foresim_status any = foresim_plan_create(planner, config, plan);
    any |= foresim_plan_set_map(*plan, (uint32_t[]){30, 30, 4, 1}, wall, sizeof wall);
    any |= foresim_plan_set_goals(*plan, (double[]){60, 61}, 2);
    return any | foresim_plan_solve(*plan, 0);
}

static void read_field(void *argument)
{
    reading *job = argument;
    sights *s = &job->seen;
    foresim_plan *own = NULL;
    s->any = foresim_plan_values(job->field, s->values, AREA);
    s->any |= foresim_plan_sample(job->field, (double[]){2, 2}, 2, s->direction, 2, NULL, 0);
    s->any |= foresim_plan_path(job->field, 2, 2, s->points, AREA, &s->count);
    s->any |= foresim_plan_smooth(job->field, s->points, 2 * s->count, &s->count);
    s->any |= foresim_plan_path_cost(job->field, s->points, 2 * s->count, &s->cost, &s->length);
    s->any |= solve_field(job->planner, &job->config, &own);
    s->any |= foresim_plan_values(own, s->own_values, AREA);
    foresim_plan_destroy(own);
}

START_TEST(threads_read_one_field_and_plan_with_one_planner)
{
    foresim_context *shared = uncounted_context(1);
    CONFIG(costs_config, costs);
    const foresim_plan_config config = plan_config(SIDE, SIDE);
    foresim_planner *planner;
    foresim_plan *field;
    OK(foresim_planner_create_costs(shared, &costs, &planner));
    OK(solve_field(planner, &config, &field));
    reading *jobs = scratch(THREADS, sizeof *jobs);
    for (size_t i = 0; i < THREADS; i++) {
        jobs[i].planner = planner;
        jobs[i].field = field;
        jobs[i].config = config;
    }
    run_together(read_field, jobs, sizeof *jobs);
    const sights *first = &jobs[0].seen;
    ck_assert(first->any == FORESIM_OK && first->length > 80);
    ck_assert(same_bits(first->values, first->own_values, sizeof first->values));
    for (size_t i = 1; i < THREADS; i++)
        ck_assert(same_bits(&jobs[i].seen, first, sizeof *first));
    foresim_plan_destroy(field);
    foresim_planner_destroy(planner);
    foresim_context_destroy(shared);
}
END_TEST

typedef struct searching {
    foresim_terrain *terrain;
    foresim_status any;
    size_t count;
    double points[AREA];
    float values[AREA];
} searching;

static void search_terrain(void *argument)
{
    searching *job = argument;
    foresim_plan *plan = NULL;
    job->any = foresim_plan_create_on_terrain(job->terrain, &plan);
    job->any |= foresim_plan_route(plan, 1, 1, 60, 61, FORESIM_ROUTE_SMOOTH, job->points, AREA,
                                   &job->count);
    job->any |= foresim_plan_set_goals(plan, (double[]){9, 50}, 2);
    job->any |= foresim_plan_solve(plan, 0);
    job->any |= foresim_plan_values(plan, job->values, AREA);
    foresim_plan_destroy(plan);
}

START_TEST(threads_search_one_terrain)
{
    foresim_context *shared = uncounted_context(1);
    CONFIG(costs_config, costs);
    foresim_plan_config config = plan_config(SIDE, SIDE);
    config.radius = 2;
    foresim_planner *planner;
    foresim_terrain *terrain;
    OK(foresim_planner_create_costs(shared, &costs, &planner));
    OK(foresim_terrain_create(planner, &config, &terrain));
    OK(foresim_terrain_set_map(terrain, (uint32_t[]){30, 30, 1, 1}, (uint8_t[]){1}, 1));
    OK(foresim_terrain_create_index(terrain, (size_t)2000 * AREA));
    OK(_i ? foresim_terrain_update_index(terrain, 0) : foresim_terrain_update(terrain, 0));
    searching *jobs = scratch(THREADS, sizeof *jobs);
    for (size_t i = 0; i < THREADS; i++)
        jobs[i].terrain = terrain;
    run_together(search_terrain, jobs, sizeof *jobs);
    ck_assert(jobs[0].any == FORESIM_OK && jobs[0].count > 2);
    for (size_t i = 1; i < THREADS; i++)
        ck_assert(same_bits(&jobs[i], &jobs[0], sizeof *jobs));
    foresim_terrain_destroy(terrain);
    foresim_planner_destroy(planner);
    foresim_context_destroy(shared);
}
END_TEST

typedef struct manoeuvring {
    foresim_terrain *terrain;
    foresim_status any;
    size_t count;
    double poses[AREA];
} manoeuvring;

static void manoeuvre(void *argument)
{
    manoeuvring *job = argument;
    foresim_pose_plan *plan = NULL;
    job->any = create_forklift(job->terrain, &plan);
    job->any |= send_forklift(plan);
    job->any |= foresim_pose_plan_solve(plan, 0);
    job->any |= foresim_pose_plan_path(plan, job->poses, AREA, &job->count);
    foresim_pose_plan_destroy(plan);
}

START_TEST(threads_plan_for_bodies_on_one_terrain)
{
    foresim_context *shared = uncounted_context(1);
    foresim_terrain *terrain = depot_terrain(shared);
    manoeuvring *jobs = scratch(THREADS + 1, sizeof *jobs);
    manoeuvring *alone = jobs + THREADS;
    for (size_t i = 0; i <= THREADS; i++)
        jobs[i].terrain = terrain;
    run_together(manoeuvre, jobs, sizeof *jobs);
    manoeuvre(alone);
    ck_assert(alone->any == FORESIM_OK && alone->count > 90);
    for (size_t i = 0; i < THREADS; i++)
        ck_assert(same_bits(&jobs[i], alone, sizeof *jobs));
    foresim_terrain_destroy(terrain);
    foresim_context_destroy(shared);
}
END_TEST

typedef struct touring {
    foresim_graph *graph;
    const float *rewards;
    uint32_t start;
    foresim_status any;
    size_t count;
} touring;

static void go_round_to_node_0(void *argument)
{
    touring *job = argument;
    foresim_graph_trip *trip = NULL;
    uint32_t nodes[CROWD];
    job->any = foresim_graph_trip_create(job->graph, &trip);
    job->any |= foresim_graph_trip_set_ends(trip, job->start, 0);
    job->any |= foresim_graph_trip_solve(trip, job->rewards, CROWD, 0);
    job->any |= foresim_graph_trip_path(trip, nodes, CROWD, &job->count, &(double){0});
    foresim_graph_trip_destroy(trip);
}

START_TEST(threads_take_trips_on_one_graph)
{
    uint32_t offsets[CROWD + 1] = {0};
    uint32_t ring[CROWD];
    float rewards[CROWD];
    for (uint32_t i = 0; i < CROWD; i++) {
        offsets[i + 1] = i + 1;
        ring[i] = (i + 1) % CROWD;
        rewards[i] = -1;
    }
    foresim_context *shared = uncounted_context(1);
    foresim_graph *graph;
    OK(foresim_graph_create(shared, offsets, COUNT(offsets), ring, CROWD, &graph));
    touring jobs[THREADS];
    for (uint32_t i = 0; i < THREADS; i++)
        jobs[i] = (touring){.graph = graph, .rewards = rewards, .start = 1 + i};
    run_together(go_round_to_node_0, jobs, sizeof *jobs);
    for (size_t i = 0; i < THREADS; i++)
        ck_assert(jobs[i].any == FORESIM_OK && jobs[i].count == CROWD - i);
    foresim_graph_destroy(graph);
    foresim_context_destroy(shared);
}
END_TEST

typedef struct errand {
    foresim_context *owner;
    foresim_predictor *predictor;
    foresim_room *house;
    uint64_t seed;
    foresim_robot_result result;
    bool failed;
} errand;

static void run_errand(void *argument)
{
    errand *job = argument;
    foresim_robot *robot = NULL;
    foresim_mapper *mapper = NULL;
    foresim_mapper_config config = {0};
    foresim_status any = foresim_robot_create(job->owner, NULL, &job->house, 1, &robot);
    any |= foresim_robot_mapper_config(robot, &config, sizeof config);
    config.size = 32;
    any |= foresim_mapper_create(job->predictor, &config, &mapper);
    any |= foresim_robot_reset(robot, job->seed);
    any |= foresim_robot_run(robot, mapper);
    any |= foresim_robot_get_result(robot, NULL, 0, &job->result, sizeof job->result);
    foresim_mapper_destroy(mapper);
    foresim_robot_destroy(robot);
    job->failed = any != FORESIM_OK;
}

START_TEST(mappers_that_share_a_predictor_search_as_they_do_alone)
{
    const foresim_predictor_config classes = {sizeof classes, 2, (const char *[]){"Sofa", "Bed"},
                                              0};
    errand alone = {.owner = uncounted_context(1)};
    OK(foresim_predictor_create(alone.owner, &classes, &alone.predictor));
    OK(foresim_room_generate(alone.owner, FORESIM_ROOM_HOUSE, 0, &alone.house));
    errand jobs[THREADS];
    for (alone.seed = 0; alone.seed < THREADS; alone.seed++)
        jobs[alone.seed] = alone;
    run_together(run_errand, jobs, sizeof jobs[0]);
    for (alone.seed = 0; alone.seed < THREADS; alone.seed++) {
        run_errand(&alone);
        EXPECT(!alone.failed && !jobs[alone.seed].failed);
        EXPECT(same_bits(&alone.result, &jobs[alone.seed].result, sizeof alone.result));
    }
    ck_assert_double_ne(jobs[0].result.travelled, jobs[1].result.travelled);
    foresim_room_destroy(alone.house);
    foresim_predictor_destroy(alone.predictor);
    foresim_context_destroy(alone.owner);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_thousand_agents_act_as_single_calls_on_a_shared_policy_do);
    tcase_add_test(tests, threads_read_one_field_and_plan_with_one_planner);
    tcase_add_loop_test(tests, threads_search_one_terrain, 0, 2);
    tcase_add_test(tests, threads_plan_for_bodies_on_one_terrain);
    tcase_add_test(tests, threads_take_trips_on_one_graph);
    tcase_add_test(tests, mappers_that_share_a_predictor_search_as_they_do_alone);
}
