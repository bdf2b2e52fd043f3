/* The schedule, the presets and the curriculum. tests/python holds whole runs to the command's. */
#include "support.h"

#include <math.h>

static foresim_recipe preset(const char *agent, const char *sensor, const char *world)
{
    foresim_recipe recipe;
    OK(foresim_recipe_preset(agent, sensor, world, &recipe, sizeof recipe));
    return recipe;
}

static foresim_room *training_room(uint64_t index)
{
    foresim_room *room;
    OK(foresim_room_generate_nth(context, 0, index, 0, &room));
    return room;
}

static uint32_t longest_episode_after(foresim_curriculum *curriculum, uint64_t steps)
{
    foresim_env *env;
    foresim_env_shape shape;
    OK(foresim_curriculum_env(curriculum, steps, &env));
    OK(foresim_env_get_shape(env, &shape, sizeof shape));
    foresim_env_destroy(env);
    return shape.max_steps;
}

START_TEST(the_rate_warms_up_and_then_falls_to_zero)
{
    ck_assert_float_eq(foresim_learning_rate(1, 0, 0, 1000), 0.02F);
    ck_assert_float_eq(foresim_learning_rate(1, 24, 500, 1000), 0.25F);
    ck_assert_float_eq(foresim_learning_rate(2, 49, 0, 1000), 2);
    ck_assert_float_eq(foresim_learning_rate(2, UINT64_MAX, 750, 1000), 0.5F);
    ck_assert_float_eq(foresim_learning_rate(1, 99, 1001, 1000), 0);
    ck_assert_float_eq(foresim_learning_rate(1, 0, 0, 0), 0);
    ck_assert_double_eq(foresim_default_peak_rate(FORESIM_TRAINER_ACTOR_CRITIC),
                        preset(NULL, NULL, NULL).peak_rate);
    ck_assert_double_eq(foresim_default_peak_rate(FORESIM_TRAINER_PPO + 1), 0);
}
END_TEST

START_TEST(held_out_worlds_are_never_trained_in_and_are_the_same_for_every_run)
{
    for (uint64_t i = 0; i < 100; i++) {
        EXPECT(foresim_world_seed(7, i, 0) % 2 == 0 && foresim_world_seed(7, i, 1) % 2 == 1);
        EXPECT(foresim_world_seed(7, i, 0) != foresim_world_seed(8, i, 0));
        EXPECT(foresim_world_seed(7, i, 1) == foresim_world_seed(8, i, 1));
    }
}
END_TEST

START_TEST(the_mappers_preset_has_the_published_settings)
{
    const foresim_recipe recipe = preset("mapper", NULL, NULL);
    foresim_actor_critic_config training;
    foresim_objectnav_config task;
    OK(foresim_recipe_actor_critic_config(&recipe, &training, sizeof training));
    OK(foresim_recipe_env_config(&recipe, &task, sizeof task));
    ck_assert(recipe.houses && recipe.imagine && task.for_mapper && task.mirror && task.rearrange);
    ck_assert(task.drift == 0.02F && task.resize == 0.4F && task.max_steps == 30);
    ck_assert(training.discount == 0.995F && training.trace_decay == 0.8F);
    ck_assert(training.entropy_weight == 0.01F && training.haste == 0.13F);
    ck_assert_uint_eq(training.max_steps, 250);
    ck_assert_uint_eq(preset("org", NULL, NULL).imagine, 0);
}
END_TEST

START_TEST(a_policy_is_sized_for_the_hosts_own_environment)
{
    const foresim_recipe recipe = preset("savn", NULL, NULL);
    CONFIG(env_shape, shape);
    shape.image_width = 5, shape.image_height = 4, shape.image_channels = 3;
    shape.observation_size = 67, shape.goal_size = 2, shape.action_count = 9;
    foresim_policy_config network;
    OK(foresim_recipe_policy_config(&recipe, &shape, NULL, 0, &network, sizeof network));
    foresim_policy *policy;
    OK(foresim_policy_create(context, &network, &policy));
    OK(foresim_policy_get_config(policy, &network, sizeof network));
    ck_assert_str_eq(network.layout, "custom");
    ck_assert(network.image_width == 5 && network.image_height == 4);
    ck_assert(network.goal_size == 2 && network.action_count == 9);
    ck_assert_uint_eq(network.adaptation, FORESIM_ADAPT_HEAD);
    foresim_policy_destroy(policy);
}
END_TEST

START_TEST(a_mappers_cell_is_the_one_grid_step_of_its_rooms)
{
    foresim_recipe recipe = preset("mapper", NULL, NULL);
    foresim_room *rooms[2] = {training_room(0)};
    foresim_room_contents contents;
    OK(foresim_room_get_contents(rooms[0], &contents, sizeof contents));
    contents.grid_step = 0.3;
    OK(foresim_room_create(context, &contents, &rooms[1]));
    CONFIG(env_shape, shape);
    foresim_policy_config network;
    OK(foresim_recipe_policy_config(&recipe, &shape, rooms + 1, 1, &network, sizeof network));
    ck_assert_uint_eq(network.cell_millimetres, 300);
    foresim_curriculum *curriculum;
    FAILS(foresim_curriculum_create(context, &recipe, rooms, 2, &curriculum),
          FORESIM_ERROR_ARGUMENT, "one grid_step");
    recipe = preset(NULL, NULL, "houses");
    FAILS(foresim_curriculum_create(context, &recipe, rooms, 2, &curriculum),
          FORESIM_ERROR_ARGUMENT, "the rooms make no house: '");
    foresim_room_destroy(rooms[0]);
    foresim_room_destroy(rooms[1]);
}
END_TEST

START_TEST(long_episodes_begin_after_the_first_stage)
{
    static const struct {
        const char *agent, *world;
        uint64_t steps, first_stage;
        uint32_t longest;
    } runs[] = {
        {"mapper", "houses", 4000000, 600000, 500},
        {"mapper", "rooms", 4000000, 600000, 100},
        {"lstm", "houses", 400000, 300000, 500},
        {"lstm", "rooms", 4000000, 600000, 30},
    };
    foresim_recipe recipe = preset(runs[_i].agent, NULL, runs[_i].world);
    recipe.steps = runs[_i].steps;
    recipe.slots = 2;
    foresim_room *kitchen = training_room(0);
    foresim_curriculum *curriculum;
    OK(foresim_curriculum_create(context, &recipe, &kitchen, 1, &curriculum));
    foresim_room_destroy(kitchen);
    ck_assert_uint_eq(longest_episode_after(curriculum, runs[_i].first_stage - 1), 30);
    ck_assert_uint_eq(longest_episode_after(curriculum, runs[_i].first_stage), runs[_i].longest);
    foresim_curriculum_destroy(curriculum);
}
END_TEST

/* The recipe is the default one, but for `change`. */
#define REFUSED(change, words)                                                                     \
    do {                                                                                           \
        CONFIG(recipe, changed);                                                                   \
        changed.change;                                                                            \
        foresim_curriculum *unmade;                                                                \
        FAILS(foresim_curriculum_create(context, &changed, NULL, 0, &unmade),                      \
              FORESIM_ERROR_ARGUMENT, words);                                                      \
    } while (0)

START_TEST(a_bad_recipe_is_refused_by_name)
{
    foresim_recipe recipe;
    FAILS(foresim_recipe_preset(NULL, "sonar", NULL, &recipe, sizeof recipe),
          FORESIM_ERROR_ARGUMENT,
          "sensor is 'sonar', expected one of detector, noisy, rgb, depth, noisy-depth");
    FAILS(foresim_recipe_preset(NULL, NULL, "mars", &recipe, sizeof recipe), FORESIM_ERROR_ARGUMENT,
          "world is 'mars'");
    FAILS(foresim_recipe_preset("org", "rgb", NULL, &recipe, sizeof recipe), FORESIM_ERROR_ARGUMENT,
          "detections");
    REFUSED(agent = "a3c", "agent is 'a3c'");
    REFUSED(sensor = 5, "sensor is 5");
    REFUSED(sensor = FORESIM_SENSOR_DEPTH, "only the agent mapper reads the sensor depth");
    REFUSED(slots = 0, "slots is 0");
    REFUSED(steps = 0, "steps is 0");
    REFUSED(drift = 0.1F, "only a mapper");
    REFUSED(drift = NAN, "drift");
    REFUSED(peak_rate = (double)NAN, "peak_rate");
}
END_TEST

/* The first allocations, which reach into the houses, and then the last ones. */
START_TEST(a_refused_allocation_leaks_nothing)
{
    foresim_recipe recipe = preset("mapper", NULL, NULL);
    recipe.slots = 1;
    foresim_room *kitchen = training_room(0);
    foresim_curriculum *curriculum;
    heap.allocations = 0;
    OK(foresim_curriculum_create(context, &recipe, &kitchen, 1, &curriculum));
    foresim_curriculum_destroy(curriculum);
    const long total = heap.allocations;
    const long live = heap.live;
    for (long refused = 1; refused <= total; refused = refused == 12 ? total - 2 : refused + 1) {
        heap.allocations = 0;
        heap.fail_at = refused;
        FAILS(foresim_curriculum_create(context, &recipe, &kitchen, 1, &curriculum),
              FORESIM_ERROR_MEMORY, "could not allocate");
        ck_assert_int_eq(heap.live, live);
    }
    heap.allocations = 0;
    heap.fail_at = 12;
    FAILS(foresim_curriculum_create(context, &recipe, NULL, 0, &curriculum), FORESIM_ERROR_MEMORY,
          "could not allocate");
    foresim_room_destroy(kitchen);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_rate_warms_up_and_then_falls_to_zero);
    tcase_add_test(tests, held_out_worlds_are_never_trained_in_and_are_the_same_for_every_run);
    tcase_add_test(tests, the_mappers_preset_has_the_published_settings);
    tcase_add_test(tests, a_policy_is_sized_for_the_hosts_own_environment);
    tcase_add_test(tests, a_mappers_cell_is_the_one_grid_step_of_its_rooms);
    tcase_add_loop_test(tests, long_episodes_begin_after_the_first_stage, 0, 4);
    tcase_add_test(tests, a_bad_recipe_is_refused_by_name);
    tcase_add_test(tests, a_refused_allocation_leaks_nothing);
}
