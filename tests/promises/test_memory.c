/* Refuse each allocation in turn: every create and load must give a status, and leak nothing. */
#include "cues.h"
#include "depot.h"
#include "forklift.h"
#include "models.h"
#include "specimens.h"

typedef struct handles {
    foresim_context *context;
    foresim_planner *planners[2], *cost_planners[2];
    foresim_plan *plans[2], *sharing;
    foresim_terrain *terrain;
    foresim_gridworld *world;
    foresim_room *room, *house;
    foresim_env *env;
    foresim_policy *policies[2];
    foresim_agents *agents;
    foresim_trainer *trainers[2], *following, *foresight;
    foresim_imagination *imagination;
    foresim_planner *seeing[2];
    foresim_trainer *watching;
    foresim_graph *graph;
    foresim_graph_plan *graph_plan;
    foresim_graph_trip *graph_trip;
    foresim_env *point_mass, *gridnav;
    foresim_room *assembled;
    foresim_demos *demos;
    foresim_predictor *predictors[2];
    foresim_robot *robot;
    foresim_mapper *mapper;
    foresim_archive *map;
    foresim_pose_plan *pose_plan;
    foresim_curriculum *curriculum;
} handles;

static foresim_status create_everything(handles *h)
{
    CONFIG(vin_config, vin);
    CONFIG(costs_config, costs);
    CONFIG(following_config, following);
    const foresim_plan_config plan = plan_config(8, 8);
    CONFIG(gridworld_config, world);
    CONFIG(imitation_config, imitation);
    CONFIG(objectnav_config, env);
    CONFIG(agents_config, agents);
    CONFIG(actor_critic_config, actor_critic);
    CONFIG(imagination_config, imagination);
    CONFIG(foresight_config, foresight);
    const foresim_policy_config policy = small_policy_config(1, 0);
    CONFIG(front_end_config, front);
    CONFIG(graph_plan_config, graph_plan);
    CONFIG(point_mass_config, point_mass);
    CONFIG(gridnav_config, gridnav);
    const char *path = temporary_path("model");

    h->context = context_with(2, FORESIM_CPU_BEST, FORESIM_PRODUCTS_OWN);
    TRY(h->context ? FORESIM_OK : FORESIM_ERROR_MEMORY);
    TRY(foresim_planner_create_vin(h->context, &vin, &h->planners[0]));
    TRY(foresim_planner_save_file(h->planners[0], path));
    TRY(foresim_planner_load_file(h->context, path, &h->planners[1]));
    TRY(foresim_plan_create(h->planners[1], &plan, &h->plans[0]));
    TRY(foresim_planner_create_costs(h->context, &costs, &h->cost_planners[0]));
    TRY(foresim_planner_save_file(h->cost_planners[0], path));
    TRY(foresim_planner_load_file(h->context, path, &h->cost_planners[1]));
    TRY(foresim_plan_create(h->cost_planners[1], &plan, &h->plans[1]));
    TRY(foresim_terrain_create(h->cost_planners[1], &plan, &h->terrain));
    TRY(foresim_terrain_create_index(h->terrain, 100));
    TRY(foresim_terrain_create_index(h->terrain, 0));
    TRY(foresim_plan_create_on_terrain(h->terrain, &h->sharing));
    TRY(foresim_trainer_create_following(h->cost_planners[0], &following, &h->following));
    TRY(foresim_planner_create_with_front_end(h->cost_planners[0], &front, &h->seeing[0]));
    TRY(foresim_planner_save_file(h->seeing[0], path));
    TRY(foresim_planner_load_file(h->context, path, &h->seeing[1]));
    TRY(foresim_trainer_create_watching(h->seeing[1], &imitation, &h->watching));
    TRY(foresim_graph_create(h->context, (uint32_t[]){0, 0}, 2, NULL, 0, &h->graph));
    TRY(foresim_graph_plan_create(h->graph, &graph_plan, &h->graph_plan));
    TRY(foresim_graph_trip_create(h->graph, &h->graph_trip));
    TRY(foresim_env_create_point_mass(h->context, &point_mass, &h->point_mass));
    TRY(foresim_gridworld_create(h->context, &world, &h->world));
    TRY(foresim_trainer_create_imitation(h->planners[0], &imitation, &h->trainers[0]));
    TRY(foresim_room_generate(h->context, FORESIM_ROOM_BATHROOM, 0, &h->room));
    TRY(foresim_room_generate(h->context, FORESIM_ROOM_HOUSE, 0, &h->house));
    TRY(foresim_room_assemble_house(h->context, &h->room, 1, 0, &h->assembled));
    TRY(foresim_env_create_gridnav(h->context, &gridnav, &h->gridnav));
    TRY(foresim_env_create_objectnav(h->context, &env, &h->room, 1, &h->env));
    TRY(foresim_policy_create(h->context, &policy, &h->policies[0]));
    TRY(foresim_policy_save_file(h->policies[0], path));
    TRY(foresim_policy_load_file(h->context, path, &h->policies[1]));
    TRY(foresim_agents_create(h->policies[1], &agents, &h->agents));
    TRY(foresim_imagination_create(h->context, &imagination, &h->imagination));
    TRY(foresim_trainer_create_foresight(h->imagination, &foresight, &h->foresight));
    return foresim_trainer_create_actor_critic(h->policies[0], &actor_critic, &h->trainers[1]);
}

static foresim_status create_study(handles *h)
{
    const foresim_plan_config plan = depot_config(0.5);
    const char *path = temporary_path("model");
    TRY(foresim_planner_create_shortest(context, &h->planners[0]));
    TRY(foresim_plan_create(h->planners[0], &plan, &h->plans[0]));
    TRY(create_demos(h->plans[0], depot_log(2), &h->demos));
    foresim_demos *const twice[] = {h->demos, h->demos};
    TRY(foresim_planner_create_for_demos(NULL, twice, 2, &h->cost_planners[0]));
    TRY(foresim_planner_save_file(h->cost_planners[0], path));
    TRY(foresim_planner_load_file(context, path, &h->cost_planners[1]));
    return foresim_trainer_create_study(h->cost_planners[1], NULL, twice, 2, &h->trainers[0]);
}

static foresim_status create_search(handles *h)
{
    CONFIG(predictor_config, predictor);
    CONFIG(hindsight_config, hindsight);
    foresim_mapper_config mapper;
    const char *path = temporary_path("model");
    hindsight.replay_size = 1;
    TRY(foresim_room_generate(context, FORESIM_ROOM_BATHROOM, 0, &h->room));
    TRY(foresim_robot_create(context, NULL, &h->room, 1, &h->robot));
    TRY(foresim_robot_mapper_config(h->robot, &mapper, sizeof mapper));
    predictor.class_count = mapper.class_count;
    predictor.class_names = mapper.class_names;
    mapper.size = 16;
    TRY(foresim_predictor_create(context, &predictor, &h->predictors[0]));
    TRY(foresim_predictor_save_file(h->predictors[0], path));
    TRY(foresim_predictor_load_file(context, path, &h->predictors[1]));
    TRY(foresim_mapper_create(h->predictors[1], &mapper, &h->mapper));
    TRY(foresim_mapper_save_file(h->mapper, path));
    TRY(foresim_archive_load_file(context, path, &h->map));
    TRY(foresim_mapper_restore(h->mapper, h->map));
    return foresim_trainer_create_hindsight(h->predictors[1], &hindsight, &h->trainers[0]);
}

static foresim_status create_ppo(handles *h)
{
    cue_task task = cue_task_of(CUE_FORESIM, 0);
    task.network.spaces = "a cue";
    const char *path = temporary_path("model");
    TRY(foresim_policy_create(context, &task.network, &h->policies[0]));
    TRY(foresim_policy_save_file(h->policies[0], path));
    TRY(foresim_policy_load_file(context, path, &h->policies[1]));
    return foresim_trainer_create_ppo(h->policies[1], &task.settings, &h->trainers[0]);
}

static foresim_status create_recipe(handles *h)
{
    foresim_recipe recipe;
    foresim_policy_config network;
    TRY(foresim_recipe_preset("mapper", NULL, "rooms", &recipe, sizeof recipe));
    recipe.slots = 1;
    TRY(foresim_room_generate_nth(context, 0, 0, 0, &h->room));
    TRY(foresim_curriculum_create(context, &recipe, &h->room, 1, &h->curriculum));
    TRY(foresim_curriculum_env(h->curriculum, recipe.steps, &h->env));
    TRY(foresim_curriculum_policy_config(h->curriculum, &network, sizeof network));
    TRY(foresim_policy_create(context, &network, &h->policies[0]));
    return foresim_trainer_create_from_recipe(h->policies[0], &recipe, &h->trainers[0]);
}

static foresim_status create_pose_plan(handles *h)
{
    const foresim_plan_config map = depot_config(0.5);
    TRY(foresim_planner_create_shortest(context, &h->planners[0]));
    TRY(foresim_terrain_create(h->planners[0], &map, &h->terrain));
    return create_forklift(h->terrain, &h->pose_plan);
}

static void destroy_everything(const handles *h)
{
    foresim_context_destroy(h->context);
    foresim_room_destroy(h->room);
    foresim_room_destroy(h->house);
    foresim_room_destroy(h->assembled);
    foresim_env_destroy(h->gridnav);
    for (size_t i = 0; i < 2; i++) {
        foresim_planner_destroy(h->planners[i]);
        foresim_planner_destroy(h->cost_planners[i]);
        foresim_planner_destroy(h->seeing[i]);
        foresim_plan_destroy(h->plans[i]);
        foresim_policy_destroy(h->policies[i]);
        foresim_predictor_destroy(h->predictors[i]);
        foresim_trainer_destroy(h->trainers[i]);
    }
    foresim_robot_destroy(h->robot);
    foresim_mapper_destroy(h->mapper);
    foresim_archive_destroy(h->map);
    foresim_pose_plan_destroy(h->pose_plan);
    foresim_curriculum_destroy(h->curriculum);
    foresim_demos_destroy(h->demos);
    foresim_terrain_destroy(h->terrain);
    foresim_plan_destroy(h->sharing);
    foresim_trainer_destroy(h->following);
    foresim_trainer_destroy(h->watching);
    foresim_graph_destroy(h->graph);
    foresim_graph_plan_destroy(h->graph_plan);
    foresim_graph_trip_destroy(h->graph_trip);
    foresim_env_destroy(h->point_mass);
    foresim_imagination_destroy(h->imagination);
    foresim_trainer_destroy(h->foresight);
    foresim_gridworld_destroy(h->world);
    foresim_env_destroy(h->env);
    foresim_agents_destroy(h->agents);
}

static const struct {
    foresim_status (*create)(handles *h);
    long least_allocations;
} jobs[] = {{create_study, 6},  {create_search, 6},    {create_ppo, 6},
            {create_recipe, 6}, {create_pose_plan, 3}, {create_everything, 31}};

/* Each of the specimens, and then each job. */
static foresim_status make_and_destroy(size_t job)
{
    specimen s = {0};
    handles h = {0};
    const foresim_status status = job < SPECIMEN_COUNT ? specimen_open(context, job, &s)
                                                       : jobs[job - SPECIMEN_COUNT].create(&h);
    specimen_close(&s);
    destroy_everything(&h);
    return status;
}

START_TEST(each_refused_allocation_gives_a_status_and_no_leak)
{
    const long live = heap.live;
    foresim_status status = FORESIM_ERROR_MEMORY;
    for (long refused = 1; status == FORESIM_ERROR_MEMORY; refused++) {
        heap.allocations = 0;
        heap.bytes = 0;
        heap.fail_at = refused;
        foresim_set_last_error("");
        status = make_and_destroy((size_t)_i);
        ck_assert_int_eq(heap.live, live);
        ck_assert((status == FORESIM_OK) == (heap.allocations < refused));
        ck_assert(status == FORESIM_OK || strstr(foresim_last_error(), "could not allocate"));
        /* Practice makes eight large robots in the same way. After the first two, skip ahead. */
        if ((size_t)_i == specimen_index("practice") && heap.bytes > 40 << 20)
            refused += 12;
    }
    ck_assert_int_eq(status, FORESIM_OK);
    ck_assert_int_ge(heap.allocations,
                     _i < SPECIMEN_COUNT ? 6 : jobs[_i - SPECIMEN_COUNT].least_allocations);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_refused_allocation_gives_a_status_and_no_leak, 0,
                        SPECIMEN_COUNT + COUNT(jobs));
}
