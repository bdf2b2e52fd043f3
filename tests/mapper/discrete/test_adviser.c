/* The six-action mapper: its landmarks, its map, its memory, and its training. */
#include "mapper/discrete/adviser.h"
#include "models.h"

#include <math.h>

enum {
    MAP_SIZE = 128,
    AREA = MAP_SIZE * MAP_SIZE,
    SIZE = 153,
    ACTIONS = 6,
    SLOTS = 16,
    BATCHES = 600
};

static foresim_policy_config mapper_config(uint32_t imagine)
{
    CONFIG(policy_config, config);
    config.observation_size = SIZE;
    config.layout = "detector-map/1";
    config.encoder_size = config.state_size = config.head_size = 32;
    config.map_size = MAP_SIZE;
    config.imagine = imagine;
    return config;
}

static foresim_policy *mapper_on(foresim_context *owner, uint32_t imagine)
{
    const foresim_policy_config config = mapper_config(imagine);
    foresim_policy *policy = NULL;
    OK(foresim_policy_create(owner, &config, &policy));
    return policy;
}

static foresim_agents *agents_of(foresim_policy *policy, uint32_t slots)
{
    CONFIG(agents_config, config);
    config.slots = slots;
    foresim_agents *agents = NULL;
    OK(foresim_agents_create(policy, &config, &agents));
    return agents;
}

static foresim_env *env_on(foresim_context *owner, uint32_t kind, uint32_t slots)
{
    foresim_room *rooms[4];
    for (size_t i = 0; i < COUNT(rooms); i++)
        OK(foresim_room_generate(owner, kind, i, &rooms[i]));
    CONFIG(objectnav_config, config);
    config.slots = slots;
    config.for_mapper = 1;
    foresim_env *env = NULL;
    OK(foresim_env_create_objectnav(owner, &config, rooms, COUNT(rooms), &env));
    for (size_t i = 0; i < COUNT(rooms); i++)
        foresim_room_destroy(rooms[i]);
    return env;
}

static fs_landmarks no_landmarks(void)
{
    return fs_adviser_landmarks(scratch(1, sizeof(fs_adviser_memory)));
}

/* Of a thing 0.6 m below the camera, whose box's diagonal is `size` metres. */
static void detect_at(const fs_landmarks *landmarks, double ahead, double right, double size,
                      fs_occupancy_state *pose)
{
    const real side = (real)(size / sqrt(8) / ahead);
    const real table[FS_BOX_SIZE] = {(real)(size > 0), (real)(right / ahead), (real)(-0.6 / ahead),
                                     side, side};
    static uint32_t step;
    pose->step = ++step;
    const fs_occupancy_grid grid = {.shape = &(fs_occupancy_shape){.block = 2}, .state = pose};
    fs_boxes_observe(landmarks, &grid,
                     &(fs_detections){
                         .table = table,
                         .classes = 1,
                         .pitch = 0,
                         .half_view = 1,
                         .log_sizes = &(real){0},
                         .cell_size = 0.25,
                     });
}

START_TEST(walking_up_to_a_thing_shows_its_distance_whatever_its_size)
{
    const double size = _i ? 0.35 : 0.7; /* The first guess is 0.5. */
    const fs_landmarks landmarks = no_landmarks();
    detect_at(&landmarks, 3, 0, size, &(fs_occupancy_state){0});
    EXPECT_NEAR(landmarks.list[0].y, 12 * 0.5 / size, 1e-4);
    const float first_doubt = landmarks.list[0].range_error;
    for (int step = 1; step <= 6; step++)
        detect_at(&landmarks, 3 - 0.25 * step, 0, size, &(fs_occupancy_state){.y = step});
    ck_assert_uint_eq(*landmarks.count, 1);
    ck_assert_double_eq_tol(landmarks.list[0].y, 12, 1);
    ck_assert_float_lt(landmarks.list[0].range_error, 0.7F * first_doubt);
}
END_TEST

START_TEST(things_apart_are_told_apart_and_phantoms_fade)
{
    const fs_landmarks landmarks = no_landmarks();
    for (int step = 0; step < 3; step++)
        detect_at(&landmarks, 1.5, -1, 0.5, &(fs_occupancy_state){0});
    ck_assert_float_eq(landmarks.list[0].evidence, 1);
    for (int step = 0; step < 3; step++)
        detect_at(&landmarks, 2 - 0.25 * step, 1, 0.5, &(fs_occupancy_state){.y = step - 2});
    ck_assert_uint_eq(*landmarks.count, 2);
    for (int step = 0; step < 5; step++)
        detect_at(&landmarks, 1, 0, 0, &(fs_occupancy_state){0});
    ck_assert_uint_eq(*landmarks.count, 1);
    EXPECT_NEAR(landmarks.list[0].x, 4, 1e-3);
}
END_TEST

START_TEST(a_distance_places_a_thing_at_first_sight_unless_it_is_unknown)
{
    const fs_landmarks landmarks = no_landmarks();
    const fs_occupancy_grid grid = {.shape = &(fs_occupancy_shape){.block = 2},
                                    .state = &(fs_occupancy_state){0}};
    const real table[2 * FS_BOX_SIZE] = {1, 0.75F, 0, 0.03F, 0.04F, 1, 0, 0, 0.03F, 0.04F};
    fs_boxes_observe(&landmarks, &grid,
                     &(fs_detections){
                         .table = table,
                         .distances = (real[2]){2.5F, 0},
                         .classes = 2,
                         .half_view = 1,
                         .log_sizes = (real[2]){0},
                         .cell_size = 0.25,
                     });
    const fs_landmark *measured = &landmarks.list[0];
    const fs_landmark *guessed = &landmarks.list[1];
    EXPECT_NEAR(measured->x, 6, 1e-5);
    EXPECT_NEAR(measured->y, 8, 1e-5);
    EXPECT_NEAR(measured->radius, 0, 0);
    EXPECT_NEAR(guessed->y, 20, 1e-5);
    ck_assert_float_lt(measured->range_error, guessed->range_error / 3);
}
END_TEST

/* With Done masked, so that the search goes on. */
static int32_t roam(foresim_agents *agents, foresim_env *env)
{
    float observation[SIZE];
    uint8_t mask[ACTIONS];
    int32_t action;
    OK(foresim_env_observe(env, observation, SIZE, mask, ACTIONS));
    mask[FORESIM_DONE] = 0;
    OK(foresim_agents_act(agents, observation, SIZE, mask, ACTIONS, &action, 1));
    OK(foresim_env_step(env, &action, &(float){0}, &(uint8_t){0}, 1));
    return action;
}

static float *layer_of(const foresim_agents *agents, uint32_t what)
{
    float *values = scratch(AREA, sizeof *values);
    OK(foresim_agents_read(agents, 0, what, values, AREA));
    return values;
}

START_TEST(the_map_agrees_with_the_house_and_takes_no_memory)
{
    foresim_room *house;
    foresim_room_contents truth;
    foresim_episode start;
    CONFIG(objectnav_config, config);
    config.for_mapper = 1;
    foresim_env *env;
    OK(foresim_room_generate(context, FORESIM_ROOM_HOUSE, (uint64_t)_i, &house));
    OK(foresim_room_get_contents(house, &truth, sizeof truth));
    OK(foresim_env_create_objectnav(context, &config, &house, 1, &env));
    foresim_policy *policy = mapper_on(context, (uint32_t)_i % 2);
    foresim_agents *agents = agents_of(policy, 1);
    uint64_t seed = 0;
    do {
        OK(foresim_env_reset(env, 0, seed++));
        OK(foresim_env_get_pose(env, 0, &start, sizeof start));
    } while (start.rotation != _i / 2 * 45); /* Then the map's axes are the house's. */

    const long allocations = heap.allocations;
    for (size_t step = 0; step < 60; step++)
        roam(agents, env);
    ck_assert_int_eq(heap.allocations, allocations);

    bool *walkable = scratch(AREA, sizeof *walkable);
    for (const int32_t *cell = truth.cells; cell < truth.cells + (size_t)2 * truth.cell_count;
         cell += 2) {
        const long column = MAP_SIZE / 2 + cell[0] - lround(4 * start.x);
        const long row = MAP_SIZE / 2 + cell[1] - lround(4 * start.z);
        if (column >= 0 && column < MAP_SIZE && row >= 0 && row < MAP_SIZE)
            walkable[row * MAP_SIZE + column] = true;
    }
    const float *ground = layer_of(agents, FORESIM_AGENT_GROUND);
    const float *heat = layer_of(agents, FORESIM_AGENT_HEAT);
    const float *route = layer_of(agents, FORESIM_AGENT_ROUTE);
    size_t known = 0;
    size_t wrong = 0;
    size_t planned = 0;
    for (size_t i = 0; i < AREA; i++) {
        known += ground[i] >= 0;
        wrong += ground[i] >= 0 && walkable[i] != (ground[i] == 0);
        planned += route[i] > 0 && heat[i] > 0;
        EXPECT(ground[i] == 0 || (heat[i] == 0 && route[i] == 0));
    }
    ck_assert_uint_gt(known, 80);
    ck_assert_uint_lt(wrong, known / 10);
    ck_assert_uint_gt(planned, 0);
    foresim_agents_destroy(agents);
    foresim_policy_destroy(policy);
    foresim_env_destroy(env);
    foresim_room_destroy(house);
}
END_TEST

START_TEST(a_snapshot_carries_the_map_to_a_loaded_policy)
{
    foresim_policy *policy = mapper_on(context, 1);
    foresim_policy *loaded;
    OK(foresim_policy_save_file(policy, temporary_path("mapper")));
    OK(foresim_policy_load_file(context, temporary_path("mapper"), &loaded));
    foresim_agents *agents[2] = {agents_of(policy, 1), agents_of(loaded, 1)};
    foresim_env *env = env_on(context, FORESIM_ROOM_HOUSE, 1);
    OK(foresim_env_reset(env, 0, 0));
    for (size_t step = 0; step < 30; step++)
        roam(agents[0], env);
    const size_t size = foresim_agents_snapshot_size(agents[0]);
    const size_t world_size = foresim_env_snapshot_size(env);
    unsigned char *bytes = scratch(size, 1);
    void *world = scratch(world_size, 1);
    OK(foresim_agents_get_snapshot(agents[0], 0, bytes, size));
    OK(foresim_env_get_snapshot(env, 0, world, world_size));
    OK(foresim_agents_set_snapshot(agents[1], 0, bytes, size));

    /* An open cell in the corner, from which a plan would step off the map. */
    bytes[size - sizeof(fs_occupancy_cell)] = FS_OPEN;
    FAILS(foresim_agents_set_snapshot(agents[1], 0, bytes, size), FORESIM_ERROR_ARGUMENT,
          "its map is impossible");

    int32_t actions[2][40];
    for (size_t i = 0; i < 2; i++) {
        OK(foresim_env_set_snapshot(env, 0, world, world_size));
        for (size_t step = 0; step < COUNT(actions[i]); step++)
            actions[i][step] = roam(agents[i], env);
    }
    ck_assert(same_bits(actions[0], actions[1], sizeof actions[0]));
    ck_assert(same_bits(layer_of(agents[0], FORESIM_AGENT_HEAT),
                        layer_of(agents[1], FORESIM_AGENT_HEAT), AREA * sizeof(float)));
    foresim_env_destroy(env);
    foresim_agents_destroy(agents[0]);
    foresim_agents_destroy(agents[1]);
    foresim_policy_destroy(loaded);
    foresim_policy_destroy(policy);
}
END_TEST

/* Down a corridor that is longer than the map, past one thing. */
START_TEST(the_map_scrolls_with_its_things_on_a_long_walk)
{
    enum {
        RANGES = 110,
        ODOMETRY = RANGES + 9,
        STEPS = 90,
        SEEN_AT = 40
    };
    foresim_policy *policy = mapper_on(context, 1);
    foresim_agents *agents = agents_of(policy, 1);
    for (size_t step = 0; step <= STEPS; step++) {
        float observation[SIZE] = {[RANGES + 4] = 2.5F, [ODOMETRY] = 0.25F, [SIZE - 1] = 1};
        if (step == SEEN_AT) /* Two metres ahead. */
            memcpy(observation, (float[]){1, 0, 0, 0.075F, 0.1F}, FS_BOX_SIZE * sizeof(float));
        if (step > SEEN_AT) /* It looks away, so that the thing is not missed. */
            observation[ODOMETRY + FS_PITCH] = 1.5F;
        OK(foresim_agents_act(agents, observation, SIZE, NULL, 0, &(int32_t){0}, 1));
    }
    float pose[3];
    OK(foresim_agents_read(agents, 0, FORESIM_AGENT_POSE, pose, 3));
    const size_t here = (size_t)pose[1] * MAP_SIZE + (size_t)pose[0];
    const float *ground = layer_of(agents, FORESIM_AGENT_GROUND);
    for (size_t back = 0; back < STEPS; back++)
        EXPECT(ground[here - back * MAP_SIZE] == 0);
    ck_assert_float_eq(
        layer_of(agents, FORESIM_AGENT_OBJECTS)[here - (size_t)(STEPS - SEEN_AT - 8) * MAP_SIZE],
        0);
    foresim_agents_destroy(agents);
    foresim_policy_destroy(policy);
}
END_TEST

/* Far off the map, with boxes that no camera gives. */
START_TEST(wild_readings_still_give_an_action_and_a_snapshot)
{
    foresim_policy_config config = mapper_config(1);
    config.has_distances = (uint32_t)_i % 2;
    config.goal_size -= 2 * config.has_distances;
    const int exponent = _i / 2 - 1;
    foresim_policy *policy;
    OK(foresim_policy_create(context, &config, &policy));
    foresim_agents *agents = agents_of(policy, 1);
    const size_t size = foresim_agents_snapshot_size(agents);
    void *bytes = scratch(size, 1);
    for (size_t step = 0; step < 300; step++) {
        float observation[SIZE];
        int32_t action;
        for (size_t i = 0; i < SIZE; i++)
            observation[i] =
                (float)(noise() * pow(10, below(30) ? (double)exponent : (double)below(12) - 8));
        OK(foresim_agents_act(agents, observation, SIZE, NULL, 0, &action, 1));
        EXPECT(action >= 0 && action < ACTIONS);
        if (step % 10)
            continue;
        OK(foresim_agents_get_snapshot(agents, 0, bytes, size));
        OK(foresim_agents_set_snapshot(agents, 0, bytes, size));
    }
    foresim_agents_destroy(agents);
    foresim_policy_destroy(policy);
}
END_TEST

static foresim_trainer *trainer_of(foresim_policy *policy)
{
    CONFIG(actor_critic_config, config);
    config.slots = SLOTS;
    config.haste = 0.12F;
    config.entropy_weight = 0.02F;
    config.replay_size = 256;
    config.replay_batch = 16;
    foresim_trainer *trainer = NULL;
    OK(foresim_trainer_create_actor_critic(policy, &config, &trainer));
    return trainer;
}

static void train(foresim_trainer *trainer, foresim_env *env, uint64_t from, uint64_t to)
{
    for (uint64_t batch = from; batch < to; batch++) {
        OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, batch));
        OK(foresim_trainer_collect(trainer, env));
        OK(foresim_trainer_backward(trainer));
        OK(foresim_trainer_apply(trainer, foresim_learning_rate(0.008, batch, batch, BATCHES)));
    }
}

START_TEST(a_mapper_learns_to_search_and_to_imagine)
{
    foresim_policy *policy = mapper_on(context, 1);
    foresim_trainer *trainer = trainer_of(policy);
    foresim_env *env = env_on(context, FORESIM_ROOM_KITCHEN, SLOTS);
    double success[2] = {0};
    double loss[2] = {0};
    for (uint64_t batch = 0; batch < BATCHES; batch++) {
        foresim_progress progress;
        train(trainer, env, batch, batch + 1);
        OK(foresim_trainer_get_progress(trainer, &progress, sizeof progress));
        if (batch < 20 || batch >= BATCHES - 20) {
            success[batch >= 20] += progress.success / 20;
            loss[batch >= 20] += progress.imagination_loss / 20;
        }
    }
    ck_assert_double_lt(success[0], 0.5);
    ck_assert_double_gt(success[1], 0.8);
    ck_assert_double_lt(loss[1], 0.9 * loss[0]);
    foresim_env_destroy(env);
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
}
END_TEST

START_TEST(a_run_resumed_on_other_threads_ends_with_the_same_bits)
{
    float *weights[2];
    size_t count = 0;
    for (uint32_t run = 0; run < 2; run++) {
        foresim_context *owner = context_with(1 + 2 * run, FORESIM_CPU_BEST, FORESIM_PRODUCTS_OWN);
        foresim_policy *policy = mapper_on(owner, 1);
        foresim_trainer *trainer = trainer_of(policy);
        foresim_env *env = env_on(owner, FORESIM_ROOM_KITCHEN, SLOTS);
        if (run == 0) {
            train(trainer, env, 0, 8);
            OK(foresim_trainer_save_file(trainer, "", temporary_path("checkpoint")));
        } else {
            foresim_archive *checkpoint;
            OK(foresim_archive_load_file(owner, temporary_path("checkpoint"), &checkpoint));
            OK(foresim_trainer_restore(trainer, checkpoint));
            foresim_archive_destroy(checkpoint);
        }
        train(trainer, env, 8, 14);
        weights[run] = weights_of(policy);
        count = foresim_policy_weight_count(policy);
        foresim_env_destroy(env);
        foresim_trainer_destroy(trainer);
        foresim_policy_destroy(policy);
        foresim_context_destroy(owner);
    }
    ck_assert(same_bits(weights[0], weights[1], count * sizeof(float)));
}
END_TEST

START_TEST(mistakes_are_named)
{
    foresim_policy *policy;
    foresim_policy_config config = mapper_config(1);
    config.range_millimetres = 7000;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "range_millimetres");
    config = mapper_config(1);
    config.ray_count = 90;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "expected at least 226");
    config = mapper_config(1);
    config.has_distances = 1;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "expected at least 167");
    config = mapper_config(1);
    config.continuous = 1;
    FAILS(foresim_policy_create(context, &config, &policy), FORESIM_ERROR_ARGUMENT,
          "a mapper takes no");

    config = mapper_config(1);
    config.ray_count = 5;
    OK(foresim_policy_create(context, &config, &policy));
    foresim_agents *blinkered = agents_of(policy, 1);
    foresim_env *env = env_on(context, FORESIM_ROOM_KITCHEN, 1);
    FAILS(foresim_evaluate(blinkered, env), FORESIM_ERROR_ARGUMENT, "ray_count");
    foresim_env_destroy(env);
    foresim_agents_destroy(blinkered);
    foresim_policy_destroy(policy);

    policy = small_policy(context, 1, 0);
    foresim_agents *agents = agents_of(policy, 1);
    FAILS(foresim_agents_read(agents, 0, FORESIM_AGENT_POSE, (float[3]){0}, 3),
          FORESIM_ERROR_ARGUMENT, "what");
    foresim_agents_destroy(agents);
    foresim_policy_destroy(policy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, walking_up_to_a_thing_shows_its_distance_whatever_its_size, 0, 2);
    tcase_add_test(tests, things_apart_are_told_apart_and_phantoms_fade);
    tcase_add_loop_test(tests, the_map_agrees_with_the_house_and_takes_no_memory, 0, 4);
    tcase_add_test(tests, a_distance_places_a_thing_at_first_sight_unless_it_is_unknown);
    tcase_add_test(tests, the_map_scrolls_with_its_things_on_a_long_walk);
    tcase_add_test(tests, a_snapshot_carries_the_map_to_a_loaded_policy);
    tcase_add_loop_test(tests, wild_readings_still_give_an_action_and_a_snapshot, 0, 8);
    tcase_add_test(tests, a_mapper_learns_to_search_and_to_imagine);
    tcase_add_test(tests, a_run_resumed_on_other_threads_ends_with_the_same_bits);
    tcase_add_test(tests, mistakes_are_named);
}
