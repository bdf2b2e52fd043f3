/* Object-goal navigation: its rules, its sensors and its scores. */
#include "models.h"
#include "sim/objectnav/objectnav.h"

#include <math.h>

#define POT ((uint32_t)foresim_class_index("Pot"))

typedef struct setting {
    double pot[6];
    double other[6]; /* A second object, if it has a size. */
    uint32_t other_flags;
    double wall[4];
    uint32_t max_steps, rearrange;
} setting;

/* A kitchen floor of 5 by 13 cells, from x = -0.5 and z = 0, with the camera 1.5 m up. */
static foresim_env *kitchen(setting s)
{
    int32_t cells[65][2];
    for (int32_t i = 0; i < 65; i++)
        memcpy(cells[i], (int32_t[]){i / 13 - 2, i % 13}, sizeof cells[i]);
    double boxes[12];
    memcpy(boxes, s.pot, sizeof s.pot);
    memcpy(boxes + 6, s.other, sizeof s.other);

    CONFIG(room_contents, contents);
    contents.name = "galley";
    contents.kind = FORESIM_ROOM_KITCHEN;
    contents.camera_height = 1.5;
    contents.cells = (const int32_t *)cells;
    contents.cell_count = COUNT(cells);
    contents.object_types = (const char *[]){"Pot", "Shelf"};
    contents.object_flags =
        (uint32_t[]){FORESIM_OBJECT_MOVABLE | FORESIM_OBJECT_SOLID, s.other_flags};
    contents.object_boxes = boxes;
    contents.object_count = s.other[3] > 0 ? 2 : 1;
    contents.walls = s.wall;
    contents.wall_count = s.wall[0] != s.wall[2];
    foresim_room *room;
    OK(foresim_room_create(context, &contents, &room));

    CONFIG(objectnav_config, config);
    config.max_steps = s.max_steps;
    config.rearrange = s.rearrange;
    foresim_env *env = NULL;
    OK(foresim_env_create_objectnav(context, &config, &room, 1, &env));
    foresim_room_destroy(room);
    return env;
}

static foresim_episode at(double x, double z, int32_t rotation, int32_t horizon)
{
    return (foresim_episode){sizeof(foresim_episode), 0, POT, rotation, horizon, 1, x, z};
}

static float reward;

static uint8_t act(foresim_env *env, const char *actions)
{
    uint8_t outcome = FORESIM_RUNNING;
    for (; *actions; actions++)
        OK(foresim_env_step(env, &(int32_t){*actions - '0'}, &reward, &outcome, 1));
    return outcome;
}

static bool wins(foresim_env *env, foresim_episode episode)
{
    OK(foresim_env_start(env, 0, &episode));
    return act(env, "5") == FORESIM_SUCCESS;
}

static uint8_t mask[FS_ACTION_COUNT];

static const float *observe(const foresim_env *env)
{
    float *observation = scratch(FS_OBSERVATION_SIZE, sizeof *observation);
    OK(foresim_env_observe(env, observation, FS_OBSERVATION_SIZE, mask, COUNT(mask)));
    return observation;
}

static const float *view_from(foresim_env *env, foresim_episode episode)
{
    OK(foresim_env_start(env, 0, &episode));
    return observe(env);
}

START_TEST(actions_follow_the_protocol)
{
    foresim_env *env = kitchen((setting){.pot = {0, 1, 4, 0.2, 0.2, 0.2}});
    view_from(env, at(0, 0, -360, 0));
    ck_assert(same_bits(mask, (uint8_t[]){1, 1, 1, 0, 1, 1}, sizeof mask));
    ck_assert_uint_eq(act(env, "0200044"), FORESIM_RUNNING);
    ck_assert_float_eq(reward, -0.01F);
    foresim_episode pose;
    OK(foresim_env_get_pose(env, 0, &pose, sizeof pose));
    ck_assert(pose.x == 0.5 && pose.z == 0.75 && pose.rotation == 45 && pose.horizon == 30);

    act(env, "0");
    const float *observation = observe(env);
    ck_assert(observation[FS_BUMPED] == 1 && observation[FS_LOOKING_DOWN] == 1);
    ck_assert(observation[FS_LAST_ACTION] == 1 && observation[FS_GOAL + POT] == 1);
    ck_assert(same_bits(mask, (uint8_t[]){0, 1, 1, 1, 0, 1}, sizeof mask));
    act(env, "113");
    OK(foresim_env_get_pose(env, 0, &pose, sizeof pose));
    ck_assert(pose.rotation == 315 && pose.horizon == 0 && observe(env)[FS_BUMPED] == 0);
    foresim_env_destroy(env);
}
END_TEST

START_TEST(done_needs_a_point_within_reach_and_in_view)
{
    /* The pot's nearest points are at z = 3.49. */
    foresim_env *env = kitchen((setting){.pot = {0, 1.4, 3.58, 0.2, 0.2, 0.2}});
    ck_assert(wins(env, at(0, 2, 0, 0)));
    ck_assert_float_eq(reward, 5);
    ck_assert(!wins(env, at(0, 1.75, 0, 0)) && !wins(env, at(0, 3, 90, 0)));
    ck_assert(wins(env, at(-0.5, 3, 45, 0)) && !wins(env, at(-0.5, 3, 315, 0)));
    foresim_env_destroy(env);

    env = kitchen((setting){.pot = {0, 0.1, 3.58, 0.2, 0.2, 0.2}});
    ck_assert(!wins(env, at(0, 2.75, 0, 0)) && wins(env, at(0, 2.75, 0, 30)));
    foresim_env_destroy(env);
}
END_TEST

START_TEST(the_detector_gives_the_projected_box)
{
    foresim_env *env = kitchen((setting){.pot = {1, 1.5, 4.5, 1, 2, 1}});
    const float *observation = view_from(env, at(0, 0, 0, 0));
    /* Its sides project to 0.5 / 5 and 1.5 / 4, and its top to 1 / 4. */
    const double expected[] = {1, (0.1 + 0.375) / 2, 0, (0.375 - 0.1) / 2, 0.25};
    for (size_t i = 0; i < FS_DETECTION_SIZE; i++) {
        EXPECT_NEAR(observation[FS_TARGET_DETECTION + i], (i ? 4 : 1) * expected[i], 1e-6);
        EXPECT_NEAR(observation[(size_t)POT * FS_DETECTION_SIZE + i], expected[i] / 4, 1e-6);
    }
    ck_assert(view_from(env, at(0, 0, 0, 30))[FS_TARGET_DETECTION + 2] > 4 * 0.5F);
    ck_assert_float_eq(view_from(env, at(0, 0, 180, 0))[FS_TARGET_DETECTION], 0);

    observation = view_from(env, at(-0.25, 1, 0, 0));
    EXPECT_NEAR(observation[FS_RANGES], 0.25 / FS_MAX_RANGE, 1e-6);
    EXPECT_NEAR(observation[FS_RANGES + 4], 2 / FS_MAX_RANGE, 1e-6);
    EXPECT_NEAR(observation[FS_RANGES + 6], 0.75 * sqrt(2) / FS_MAX_RANGE, 1e-6);
    foresim_env_destroy(env);

    /* Half behind the camera, it runs from x / z = 0.5 to the view's edge. */
    env = kitchen((setting){.pot = {0.6, 1.5, 0, 0.2, 0.2, 2}});
    EXPECT_NEAR(view_from(env, at(0, 0, 0, 0))[FS_TARGET_DETECTION + 1], 4 * 0.75, 1e-6);
    foresim_env_destroy(env);
}
END_TEST

START_TEST(solid_furniture_hides_what_is_out_of_reach)
{
    setting s = {.pot = {0, 1, 4, 0.2, 0.2, 0.2}, .other = {0, 1, 3.4, 2, 2, 0.2}};
    foresim_env *env = kitchen(s);
    ck_assert_float_eq(view_from(env, at(0, 0, 0, 0))[FS_TARGET_DETECTION], 1);
    foresim_env_destroy(env);

    s.other_flags = FORESIM_OBJECT_SOLID;
    env = kitchen(s);
    ck_assert_float_eq(view_from(env, at(0, 0, 0, 0))[FS_TARGET_DETECTION], 0);
    ck_assert_float_eq(view_from(env, at(0, 3, 0, 0))[FS_TARGET_DETECTION], 1);
    ck_assert(wins(env, at(0, 3, 0, 0)));
    foresim_env_destroy(env);
}
END_TEST

START_TEST(any_one_of_many_boxes_can_hide_a_thing)
{
    enum {
        BOXES = 40
    };
    const char *types[BOXES + 1];
    uint32_t flags[BOXES + 1];
    double boxes[BOXES + 1][6] = {[BOXES] = {0, 1.5, 4, 0.2, 0.2, 0.2}};
    CONFIG(room_contents, contents);
    contents.cells = (int32_t[]){0, 0};
    contents.cell_count = 1;
    contents.object_types = types;
    contents.object_flags = flags;
    contents.object_boxes = (const double *)boxes;
    contents.object_count = BOXES + 1;
    for (size_t in_the_way = 0; in_the_way <= BOXES; in_the_way++) {
        for (size_t i = 0; i <= BOXES; i++) {
            types[i] = i < BOXES ? "Shelf" : "Pot";
            flags[i] = FORESIM_OBJECT_SOLID;
            if (i < BOXES)
                memcpy(boxes[i], (double[]){i == in_the_way ? 0 : 5, 1, 2, 1, 2, 1},
                       sizeof boxes[i]);
        }
        foresim_room *room;
        foresim_env *env;
        CONFIG(objectnav_config, config);
        OK(foresim_room_create(context, &contents, &room));
        OK(foresim_env_create_objectnav(context, &config, &room, 1, &env));
        ck_assert_float_eq(view_from(env, at(0, 0, 0, 0))[FS_TARGET_DETECTION],
                           in_the_way == BOXES);
        foresim_env_destroy(env);
        foresim_room_destroy(room);
    }
}
END_TEST

START_TEST(a_wall_blocks_sight_range_and_success)
{
    foresim_env *env =
        kitchen((setting){.pot = {0, 1, 4, 0.2, 0.2, 0.2}, .wall = {-3, 2.9, 3, 2.9}});
    const float *observation = view_from(env, at(0, 2.75, 0, 0));
    ck_assert_float_eq(observation[FS_TARGET_DETECTION], 0);
    EXPECT_NEAR(observation[FS_RANGES + 4], 0.15 / FS_MAX_RANGE, 1e-6);
    ck_assert(!wins(env, at(0, 2.75, 0, 0)) && wins(env, at(0, 3, 0, 0)));
    foresim_env_destroy(env);
}
END_TEST

START_TEST(scores_count_long_unsolvable_and_timed_out_episodes)
{
    foresim_env *env = kitchen((setting){.pot = {0, 1.4, 3.58, 0.2, 0.2, 0.2}, .max_steps = 8});
    foresim_result result;
    int32_t actions[8];
    view_from(env, at(0, 1, 0, 0));
    ck_assert_uint_eq(act(env, "1200005"), FORESIM_SUCCESS);
    OK(foresim_env_get_result(env, 0, actions, 8, &result, sizeof result));
    ck_assert(result.shortest == 5 && result.steps == 7 && actions[1] == 2 && actions[6] == 5);
    EXPECT_NEAR(result.spl, 5.0 / 7, 1e-12);
    ck_assert(act(env, "5") == FORESIM_SUCCESS && reward == 0);
    observe(env);
    ck_assert(same_bits(mask, (uint8_t[6]){0}, sizeof mask));

    view_from(env, at(0, 1.25, 0, 0));
    ck_assert_uint_eq(act(env, "11111111"), FORESIM_TIMEOUT);
    ck_assert(wins(env, at(0, 3, 0, 0)));
    foresim_episode absent = at(0, 0, 0, 0);
    absent.target = (uint32_t)foresim_class_index("Sink");
    ck_assert(!wins(env, absent));

    foresim_score score;
    OK(foresim_env_take_score(env, &score, sizeof score));
    ck_assert(score.episodes == 4 && score.long_episodes == 1 && score.unsolvable == 1);
    ck_assert(score.success == 0.5 && score.long_success == 1);
    EXPECT_NEAR(score.spl, (5.0 / 7 + 1) / 4, 1e-12);
    OK(foresim_env_take_score(env, &score, sizeof score));
    ck_assert(score.episodes == 0 && score.spl == 0);
    foresim_env_destroy(env);
}
END_TEST

START_TEST(bad_episodes_and_actions_change_nothing)
{
    foresim_env *env = kitchen((setting){.pot = {0, 1, 9, 0.2, 0.2, 0.2}});
    uint8_t outcome;
    FAILS(foresim_env_step(env, &(int32_t){0}, &reward, &outcome, 1), FORESIM_ERROR_STATE,
          "no episode yet");
    view_from(env, at(0, 1, 0, 0));
    act(env, "02");
    const float *before = observe(env);

    foresim_episode bad[] = {at(0.1, 0, 0, 0), at(2, 0, 0, 0),  at((double)NAN, 0, 0, 0),
                             at(0, 0, 30, 0),  at(0, 0, 0, 60), at(0, 0, 0, 0)};
    const char *words[] = {"off the 0.25 m grid", "not a walkable cell of room 'galley'",
                           "x is nan", "rotation is 30", "horizon is 60"};
    for (size_t i = 0; i < COUNT(words); i++)
        FAILS(foresim_env_start(env, 0, &bad[i]), FORESIM_ERROR_ARGUMENT, words[i]);
    bad[5].allow_unsolvable = 0;
    FAILS(foresim_env_start(env, 0, &bad[5]), FORESIM_ERROR_UNSOLVABLE, "a Pot within reach");
    FAILS(foresim_env_start(env, 1, &bad[5]), FORESIM_ERROR_ARGUMENT, "slot is 1");
    FAILS(foresim_env_reset(env, 0, 0), FORESIM_ERROR_UNSOLVABLE, "no room has a target");
    FAILS(foresim_env_step(env, &(int32_t){6}, &reward, &outcome, 1), FORESIM_ERROR_ARGUMENT,
          "actions[0] is 6");
    FAILS(foresim_env_observe(env, &reward, 1, NULL, 0), FORESIM_ERROR_ARGUMENT,
          "length 1, expected 154");
    ck_assert(same_bits(before, observe(env), FS_OBSERVATION_SIZE * sizeof *before));
    foresim_env_destroy(env);
}
END_TEST

static fs_objectnav_slot *room_slot(foresim_env *env, size_t slot)
{
    return &((fs_objectnav *)env)->slots[slot];
}

/* Breadth first, by taking real steps from copies of the slot. */
static uint32_t shortest_by_stepping(foresim_env *env)
{
    fs_env_slot *episode = &env->slots[0];
    fs_objectnav_slot *slot = room_slot(env, 0);
    const size_t poses = (size_t)16 * slot->scene.room->contents.cell_count;
    fs_env_slot *episodes = scratch(poses + 1, sizeof *episodes);
    fs_objectnav_slot *queue = scratch(poses + 1, sizeof *queue);
    bool *seen = scratch(poses, sizeof *seen);
    episodes[0] = *episode;
    queue[0] = *slot;
    for (size_t head = 0, tail = 1; head < tail; head++)
        for (int32_t action = FORESIM_DONE; action >= 0; action--) {
            *episode = episodes[head];
            *slot = queue[head];
            if (fs_env_step(env, 0, action, NULL, &reward) == FORESIM_SUCCESS)
                return episode->steps;
            bool *mark = &seen[16 * slot->pose.cell + 2 * slot->pose.heading + slot->pose.pitch];
            if (action != FORESIM_DONE && !*mark) {
                *mark = true;
                episodes[tail] = *episode;
                queue[tail++] = *slot;
            }
        }
    return 0;
}

START_TEST(drawn_episodes_are_solvable_in_the_stated_number_of_actions)
{
    foresim_env *env = training_env(context, 1, 0);
    uint32_t longest = 0;
    for (uint64_t seed = 0; seed < 150; seed++) {
        OK(foresim_env_reset(env, 0, seed));
        const fs_env_slot drawn = env->slots[0];
        ck_assert_uint_eq(drawn.shortest, shortest_by_stepping(env));
        ck_assert_uint_gt(drawn.shortest, 0);
        const fs_scene *scene = &room_slot(env, 0)->scene;
        ck_assert(fs_usual_targets(scene->room->contents.kind) >> scene->target & 1);
        longest = drawn.shortest > longest ? drawn.shortest : longest;
    }
    ck_assert_uint_gt(longest, 12);
    foresim_env_destroy(env);
}
END_TEST

START_TEST(whatever_would_succeed_is_sensed)
{
    foresim_env *env = training_env(context, 1, 0);
    int winning = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        OK(foresim_env_reset(env, 0, seed));
        if (env->slots[0].shortest == 1) {
            ck_assert_float_eq(observe(env)[FS_TARGET_DETECTION], 1);
            winning++;
        }
    }
    ck_assert_int_gt(winning, 100);
    foresim_env_destroy(env);
}
END_TEST

START_TEST(a_mirrored_episode_is_an_episode_in_the_mirrored_room)
{
    foresim_env *real = kitchen((setting){.pot = {-0.8, 1, 2, 0.3, 0.2, 0.4}});
    foresim_env *mirrored = kitchen((setting){.pot = {0.8, 1, 2, 0.3, 0.2, 0.4}});
    view_from(real, at(0.25, 0.5, 315, 0));
    view_from(mirrored, at(-0.25, 0.5, 45, 0));
    room_slot(mirrored, 0)->mirrored = true;
    for (const char *action = "0204011000222"; *action; action++) {
        const float *expected = observe(real);
        const float *actual = observe(mirrored);
        for (size_t i = 0; i < FS_OBSERVATION_SIZE; i++)
            EXPECT_NEAR(actual[i], expected[i], 1e-6);
        act(real, (char[]){*action, 0});
        act(mirrored, (char[]){*action, 0});
    }
    foresim_env_destroy(real);
    foresim_env_destroy(mirrored);

    foresim_env *env = training_env(context, 400, 0);
    OK(foresim_env_reset(env, FORESIM_ALL_SLOTS, 0));
    int flipped = 0;
    for (size_t slot = 0; slot < 400; slot++)
        flipped += room_slot(env, slot)->mirrored;
    EXPECT_NEAR(flipped, 200, 0.2);
    foresim_env_destroy(env);
}
END_TEST

START_TEST(rearranging_puts_movable_things_on_surfaces_for_one_episode)
{
    foresim_env *env = kitchen((setting){.pot = {0, 1, 4, 0.2, 0.2, 0.2},
                                         .other = {-1.25, 0.4, 1, 1, 0.8, 2},
                                         .other_flags = FORESIM_OBJECT_SOLID,
                                         .rearrange = 1});
    double boxes[12];
    FAILS(foresim_env_get_boxes(env, 0, boxes, 12), FORESIM_ERROR_STATE, "no episode");
    const double *centre = room_slot(env, 0)->scene.things[0].centre;
    double previous = 4;
    for (uint64_t seed = 0; seed < 20; seed++) {
        OK(foresim_env_reset(env, 0, seed));
        EXPECT_NEAR(centre[FS_Y], 0.9, 1e-6);
        ck_assert(fabs(centre[FS_X] + 1.25) <= 0.5 && fabs(centre[FS_Z] - 1) <= 1);
        ck_assert_double_ne(centre[FS_Z], previous);
        previous = centre[FS_Z];
        OK(foresim_env_get_boxes(env, 0, boxes, 12));
        ck_assert(same_bits(boxes, centre, 3 * sizeof *boxes));
        ck_assert(boxes[3] == 0.2 && boxes[6] == -1.25 && boxes[11] == 2);
    }
    ck_assert(wins(env, at(0, 3, 0, 0)));
    foresim_env_destroy(env);
}
END_TEST

START_TEST(boxes_keep_the_order_of_the_room)
{
    foresim_env *env = training_env(context, 1, 0);
    int moved = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        OK(foresim_env_reset(env, 0, seed));
        const foresim_room_contents *room = &room_slot(env, 0)->scene.room->contents;
        const size_t length = (size_t)6 * room->object_count;
        double *boxes = scratch(length, sizeof *boxes);
        FAILS(foresim_env_get_boxes(env, 0, boxes, length - 1), FORESIM_ERROR_ARGUMENT, "boxes");
        OK(foresim_env_get_boxes(env, 0, boxes, length));
        for (size_t i = 0; i < length; i++) {
            const bool may_move = i % 6 < 3 && room->object_flags[i / 6] & FORESIM_OBJECT_MOVABLE;
            EXPECT(may_move || boxes[i] == room->object_boxes[i]);
            moved += boxes[i] != room->object_boxes[i];
        }
    }
    ck_assert_int_gt(moved, 20);
    foresim_env_destroy(env);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, actions_follow_the_protocol);
    tcase_add_test(tests, done_needs_a_point_within_reach_and_in_view);
    tcase_add_test(tests, the_detector_gives_the_projected_box);
    tcase_add_test(tests, solid_furniture_hides_what_is_out_of_reach);
    tcase_add_test(tests, any_one_of_many_boxes_can_hide_a_thing);
    tcase_add_test(tests, a_wall_blocks_sight_range_and_success);
    tcase_add_test(tests, scores_count_long_unsolvable_and_timed_out_episodes);
    tcase_add_test(tests, bad_episodes_and_actions_change_nothing);
    tcase_add_test(tests, drawn_episodes_are_solvable_in_the_stated_number_of_actions);
    tcase_add_test(tests, whatever_would_succeed_is_sensed);
    tcase_add_test(tests, a_mirrored_episode_is_an_episode_in_the_mirrored_room);
    tcase_add_test(tests, rearranging_puts_movable_things_on_surfaces_for_one_episode);
    tcase_add_test(tests, boxes_keep_the_order_of_the_room);
}
