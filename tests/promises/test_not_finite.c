/* Every real number that the library takes is refused if it is NaN or infinite. */
#include "models.h"
#include "plans.h"

#include <math.h>

enum {
    SIDE = 4,
    AREA = SIDE * SIDE,
    LOGITS = 8 * AREA,
    STATE = 11
};

static const float bad_values[] = {NAN, INFINITY, -INFINITY};

/* Each test runs once for each bad value. */
#define BAD bad_values[_i]
#define REFUSED(call, words) FAILS(call, FORESIM_ERROR_ARGUMENT, words)

/* Halves, and the bad value last. */
static float *ending_in(float bad, size_t count)
{
    float *values = scratch(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = i + 1 < count ? 0.5F : bad;
    return values;
}

#define SPOILT(count) ending_in(BAD, count), count
#define SOUND(count) ending_in(0.5F, count), count

/* `create` must refuse `config` with this field spoilt. */
#define FIELD_REFUSED(type, field, create)                                                         \
    do {                                                                                           \
        CONFIG(type, config);                                                                      \
        config.field = BAD;                                                                        \
        REFUSED(create, #field);                                                                   \
    } while (0)

static foresim_status create_plan(foresim_planner *planner, foresim_plan_config config)
{
    foresim_plan *plan;
    config.width = config.height = SIDE;
    return foresim_plan_create(planner, &config, &plan);
}

START_TEST(by_a_plan)
{
    foresim_planner *planner = cost_planner(8, 4, 2, 1, 0);
    const size_t count = foresim_planner_weight_count(planner);
    REFUSED(foresim_planner_set_weights(planner, SPOILT(count)), "weights");
    REFUSED(foresim_planner_set_tensor(planner, "sharpness", SPOILT(1)), "sharpness");
    FIELD_REFUSED(costs_config, cell_size,
                  foresim_planner_create_costs(context, &config, &planner));
    FIELD_REFUSED(plan_config, resolution, create_plan(planner, config));
    FIELD_REFUSED(plan_config, origin_x, create_plan(planner, config));
    FIELD_REFUSED(plan_config, origin_y, create_plan(planner, config));
    FIELD_REFUSED(plan_config, origin_yaw, create_plan(planner, config));
    FIELD_REFUSED(plan_config, radius, create_plan(planner, config));
    FIELD_REFUSED(plan_config, graded_weight, create_plan(planner, config));

    foresim_plan_config config = plan_config(SIDE, SIDE);
    config.cost_planes = 1;
    foresim_plan *plan = plan_of(planner, config, "................");
    double points[4] = {1, 1, 2, (double)BAD};
    double out[4];
    size_t size;
    OK(foresim_plan_set_goals(plan, points, 2));
    OK(foresim_plan_solve(plan, 0));
    REFUSED(foresim_plan_set_costs(plan, NULL, SPOILT(AREA)), "factors[15]");
    REFUSED(foresim_plan_set_features(plan, NULL, SPOILT(AREA)), "features[15]");
    REFUSED(foresim_plan_set_goals(plan, points, 4), "[3]");
    REFUSED(foresim_plan_set_trip(plan, 1, 1, 2, points[3]), "");
    REFUSED(foresim_plan_path(plan, 1, points[3], NULL, 0, &size), "start");
    REFUSED(foresim_plan_sample(plan, points, 4, out, 4, NULL, 0), "[3]");
    REFUSED(foresim_plan_to_cells(plan, points, (int32_t[4]){0}, 4), "[3]");
    REFUSED(foresim_plan_path_cost(plan, points, 4, out, out + 1), "[3]");
    REFUSED(foresim_plan_smooth(plan, points, 4, &size), "[3]");
    foresim_plan_destroy(plan);
}
END_TEST

/* Spoil each entry of a gradient in turn: it is ignored just where `outputs` is -infinity. */
static void spoil_each(foresim_plan *plan, const float *outputs, size_t count, float bad)
{
    size_t ignored = 0;
    for (size_t i = 0; i < count; i++) {
        float gradient[LOGITS] = {0};
        gradient[i] = bad;
        float *d_factors = ending_in(0.5F, AREA);
        const foresim_status status =
            count == AREA ? foresim_plan_backward(plan, gradient, count, NULL, 0, d_factors, AREA)
                          : foresim_plan_backward(plan, NULL, 0, gradient, count, d_factors, AREA);
        const bool is_ignored = isinf(outputs[i]);
        EXPECT(status == (is_ignored ? FORESIM_OK : FORESIM_ERROR_ARGUMENT));
        for (size_t cell = 0; cell < AREA; cell++)
            EXPECT(d_factors[cell] == (is_ignored ? 0 : 0.5F));
        ignored += is_ignored;
    }
    ck_assert(ignored > 0 && ignored < count);
}

START_TEST(by_a_plans_backward_pass_unless_there_is_no_route)
{
    foresim_plan_config config = plan_config(SIDE, SIDE);
    config.cost_planes = 1;
    foresim_plan *plan = plan_of(shortest_planner(), config,
                                 ".#.."
                                 "##.."
                                 "...."
                                 "....");
    float outputs[LOGITS];
    OK(foresim_plan_set_goals(plan, (double[]){3, 2}, 2));
    OK(foresim_plan_solve(plan, 0));
    OK(foresim_plan_values(plan, outputs, AREA));
    spoil_each(plan, outputs, AREA, BAD);
    OK(foresim_plan_logits(plan, outputs, LOGITS));
    spoil_each(plan, outputs, LOGITS, BAD);
    REFUSED(foresim_plan_backward(plan, SPOILT(AREA), NULL, 0, outputs, AREA),
            "d_values[15] is NaN or infinite");
    foresim_plan_destroy(plan);
}
END_TEST

START_TEST(by_a_graph_which_keeps_its_values)
{
    foresim_graph *graph = NULL;
    foresim_graph_plan *plan = NULL;
    OK(foresim_graph_create(context, (uint32_t[]){0, 1, 1}, 3, (uint32_t[]){1}, 1, &graph));
    FIELD_REFUSED(graph_plan_config, discount, foresim_graph_plan_create(graph, &config, &plan));
    FIELD_REFUSED(graph_plan_config, temperature, foresim_graph_plan_create(graph, &config, &plan));
    CONFIG(graph_plan_config, config);
    OK(foresim_graph_plan_create(graph, &config, &plan));
    OK(foresim_graph_plan_solve(plan, (float[]){0, 3}, 2, (float[]){-1}, 1));
    float values[2];
    REFUSED(foresim_graph_plan_backward(plan, SPOILT(2), values, 2, NULL, 0), "d_values[1]");
    if (BAD != -INFINITY) { /* That forbids a stop or an edge. */
        REFUSED(foresim_graph_plan_solve(plan, SPOILT(2), NULL, 0), "node_rewards[1]");
        REFUSED(foresim_graph_plan_solve(plan, SOUND(2), SPOILT(1)), "edge_rewards[0]");
    }
    OK(foresim_graph_plan_values(plan, values, 2));
    ck_assert(values[0] == 2 && values[1] == 3);
    foresim_graph_plan_destroy(plan);
    foresim_graph_destroy(graph);
}
END_TEST

START_TEST(by_a_planners_trainers)
{
    foresim_planner *planner = cost_planner(8, 4, 2, 0, 0);
    foresim_trainer *trainer = NULL;
    FIELD_REFUSED(following_config, clip,
                  foresim_trainer_create_following(planner, &config, &trainer));
    FIELD_REFUSED(following_config, caution,
                  foresim_trainer_create_following(planner, &config, &trainer));
    CONFIG(following_config, following);
    OK(foresim_trainer_create_following(planner, &following, &trainer));
    foresim_plan *plan = plan_of(planner, plan_config(SIDE, SIDE), "................");
    REFUSED(
        foresim_trainer_follow(trainer, plan, (double[]){0, 0, 1, (double)BAD}, 4, &(size_t){2}, 1),
        "poses[3]");
    foresim_demos *demos = NULL;
    const double sound[] = {0, 0, 1, 1};
    const double spoilt[] = {0, 0, 1, (double)BAD};
    REFUSED(foresim_demos_create(plan, spoilt, 4, NULL, 0, &(size_t){2}, 1, &demos), "poses[3]");
    REFUSED(foresim_demos_create(plan, sound, 4, spoilt + 2, 2, &(size_t){2}, 1, &demos),
            "times[1]");
    foresim_plan_destroy(plan);
    foresim_trainer_destroy(trainer);

    CONFIG(vin_config, vin);
    CONFIG(front_end_config, front);
    CONFIG(imitation_config, imitation);
    imitation.width = imitation.height = SIDE;
    front.pools[0] = front.pools[1] = 1;
    foresim_planner *bare = NULL;
    OK(foresim_planner_create_vin(context, &vin, &bare));
    OK(foresim_planner_create_with_front_end(bare, &front, &planner));
    FIELD_REFUSED(imitation_config, clip,
                  foresim_trainer_create_imitation(bare, &config, &trainer));
    OK(foresim_trainer_create_imitation(bare, &imitation, &trainer));
    const size_t inputs = (size_t)2 * AREA;
    REFUSED(foresim_trainer_predict(trainer, SPOILT(inputs), SOUND(LOGITS)), "inputs[31]");
    REFUSED(foresim_trainer_propagate(trainer, SOUND(inputs), SPOILT(LOGITS), NULL, 0), "d_logits");
    const size_t length = foresim_trainer_gradient_length(trainer);
    REFUSED(foresim_trainer_set_gradient(trainer, SPOILT(length)), "gradient");
    OK(foresim_trainer_set_gradient(trainer, SOUND(length)));
    REFUSED(foresim_trainer_apply(trainer, BAD), "learning_rate");
    foresim_trainer_destroy(trainer);

    OK(foresim_trainer_create_watching(planner, &imitation, &trainer));
    const uint8_t labels[AREA] = {2};
    REFUSED(foresim_trainer_watch(trainer, SPOILT(AREA), (int32_t[]){1, 1}, 2, labels, AREA),
            "images[15]");
    REFUSED(foresim_trainer_classify(trainer, SPOILT(AREA), labels, AREA), "images[15]");
    plan = plan_of(planner, plan_config(SIDE, SIDE), "................");
    REFUSED(foresim_plan_set_image(plan, SPOILT(AREA)), "image[15]");
    foresim_plan_destroy(plan);
    foresim_trainer_destroy(trainer);
    foresim_planner_destroy(bare);
}
END_TEST

static foresim_status create_adapting(foresim_policy_config config)
{
    foresim_policy *policy;
    config.adaptation = FORESIM_ADAPT_HEAD;
    return foresim_policy_create(context, &config, &policy);
}

START_TEST(by_a_policy_and_its_agents)
{
    FIELD_REFUSED(policy_config, imagination_scale, create_adapting(config));
    FIELD_REFUSED(policy_config, adaptation_rate, create_adapting(config));
    foresim_policy *policy = small_policy(context, 1, 0);
    const size_t count = foresim_policy_weight_count(policy);
    REFUSED(foresim_policy_set_weights(policy, SPOILT(count)), "weights");
    REFUSED(foresim_policy_set_tensor(policy, "critic.bias", SPOILT(1)), "critic.bias");
    foresim_agents *agents = NULL;
    FIELD_REFUSED(agents_config, temperature, foresim_agents_create(policy, &config, &agents));
    CONFIG(agents_config, config);
    OK(foresim_agents_create(policy, &config, &agents));
    REFUSED(foresim_agents_act(agents, SPOILT(154), NULL, 0, &(int32_t){0}, 1), "observations");
    REFUSED(foresim_agents_set_imagined(agents, 0, SPOILT(STATE)), "imagined");
    foresim_agents_destroy(agents);
    foresim_policy_destroy(policy);
}
END_TEST

START_TEST(by_an_actor_critic)
{
    foresim_policy_config shape = small_policy_config(1, 0);
    shape.continuous = 1;
    foresim_policy *policy = NULL;
    foresim_trainer *trainer = NULL;
    OK(foresim_policy_create(context, &shape, &policy));
#define CREATE foresim_trainer_create_actor_critic(policy, &config, &trainer)
    FIELD_REFUSED(actor_critic_config, discount, CREATE);
    FIELD_REFUSED(actor_critic_config, trace_decay, CREATE);
    FIELD_REFUSED(actor_critic_config, entropy_weight, CREATE);
    FIELD_REFUSED(actor_critic_config, value_weight, CREATE);
    FIELD_REFUSED(actor_critic_config, clip, CREATE);
    FIELD_REFUSED(actor_critic_config, haste, CREATE);
    CONFIG(actor_critic_config, config);
    config.slots = 1;
    OK(CREATE);
#undef CREATE
    uint32_t running;
    const uint8_t success = FORESIM_SUCCESS;
    REFUSED(foresim_trainer_act_continuous(trainer, SPOILT(154), SOUND(6), &running),
            "observations");
    OK(foresim_trainer_act_continuous(trainer, SOUND(154), SOUND(6), &running));
    REFUSED(foresim_trainer_teach_continuous(trainer, SPOILT(6)), "controls");
    REFUSED(foresim_trainer_record(trainer, &BAD, &success, 1), "rewards[0]");
    OK(foresim_trainer_record(trainer, &(float){1}, &success, 1));
    OK(foresim_trainer_act_continuous(trainer, SOUND(154), SOUND(6), &running));
    OK(foresim_trainer_backward(trainer));
    const size_t length = foresim_trainer_successes_length(trainer);
    REFUSED(foresim_trainer_set_successes(trainer, SPOILT(length)), "successes");
    foresim_trainer_destroy(trainer);
    foresim_policy_destroy(policy);
}
END_TEST

START_TEST(by_an_imagination_and_its_trainer)
{
    CONFIG(imagination_config, shape);
    shape.state_size = STATE;
    shape.goal_size = 2;
    foresim_imagination *imagination = NULL;
    OK(foresim_imagination_create(context, &shape, &imagination));
    const size_t count = foresim_imagination_weight_count(imagination);
    REFUSED(foresim_imagination_set_weights(imagination, SPOILT(count)), "weights");
    REFUSED(foresim_imagination_set_tensor(imagination, "imaginer.output.bias", SPOILT(STATE)),
            "bias");
    REFUSED(foresim_imagination_imagine(imagination, SPOILT(STATE), SOUND(2), SOUND(STATE)),
            "first_state");
    REFUSED(foresim_imagination_imagine(imagination, SOUND(STATE), SPOILT(2), SOUND(STATE)),
            "goal");
    REFUSED(foresim_imagination_attend(imagination, SPOILT(STATE), SOUND(1), NULL), "states");

    foresim_trainer *trainer = NULL;
    FIELD_REFUSED(foresight_config, discount,
                  foresim_trainer_create_foresight(imagination, &config, &trainer));
    FIELD_REFUSED(foresight_config, clip,
                  foresim_trainer_create_foresight(imagination, &config, &trainer));
    CONFIG(foresight_config, config);
    OK(foresim_trainer_create_foresight(imagination, &config, &trainer));
    REFUSED(foresim_trainer_review(trainer, SPOILT(STATE), SOUND(1), FORESIM_SUCCESS, NULL),
            "states");
    REFUSED(foresim_trainer_review(trainer, SOUND(STATE), SPOILT(1), FORESIM_SUCCESS, NULL),
            "rewards");
    REFUSED(foresim_trainer_store(trainer, SPOILT(STATE), SOUND(2), SOUND(STATE)), "first_state");
    REFUSED(foresim_trainer_store(trainer, SOUND(STATE), SPOILT(2), SOUND(STATE)), "goal");
    REFUSED(foresim_trainer_store(trainer, SOUND(STATE), SOUND(2), SPOILT(STATE)), "subgoal");
    foresim_trainer_destroy(trainer);
    foresim_imagination_destroy(imagination);
}
END_TEST

START_TEST(by_a_room)
{
    double numbers[2 + 6 + 4] = {0.25, 1.5, 1, 1, 1, 0.5, 0.5, 0.5, -1, -1, -1, 1};
    for (size_t spoilt = 0; spoilt <= COUNT(numbers); spoilt++) {
        double given[COUNT(numbers)];
        for (size_t i = 0; i < COUNT(given); i++)
            given[i] = i == spoilt ? (double)BAD : numbers[i];
        CONFIG(room_contents, contents);
        contents.name = "room";
        contents.cell_count = contents.object_count = contents.wall_count = 1;
        contents.cells = (int32_t[]){0, 0};
        contents.object_types = (const char *[]){"Sofa"};
        contents.object_flags = &(uint32_t){0};
        contents.grid_step = given[0];
        contents.camera_height = given[1];
        contents.object_boxes = given + 2;
        contents.walls = given + 8;
        foresim_room *room = NULL;
        ck_assert_int_eq(foresim_room_create(context, &contents, &room),
                         spoilt < COUNT(numbers) ? FORESIM_ERROR_ARGUMENT : FORESIM_OK);
        foresim_room_destroy(room);
    }
}
END_TEST

START_TEST(by_an_env)
{
    foresim_room *room = NULL;
    foresim_env *env = NULL;
    OK(foresim_room_generate(context, FORESIM_ROOM_BATHROOM, 0, &room));
    FIELD_REFUSED(objectnav_config, drift,
                  foresim_env_create_objectnav(context, &config, &room, 1, &env));
    FIELD_REFUSED(objectnav_config, resize,
                  foresim_env_create_objectnav(context, &config, &room, 1, &env));
    foresim_room_destroy(room);
    env = training_env(context, 1, 0);
    FIELD_REFUSED(episode, x, foresim_env_start(env, 0, &config));
    FIELD_REFUSED(episode, z, foresim_env_start(env, 0, &config));
    foresim_env_destroy(env);

    CONFIG(point_mass_config, config);
    OK(foresim_env_create_point_mass(context, &config, &env));
    OK(foresim_env_reset(env, 0, 0));
    REFUSED(foresim_env_step_continuous(env, SPOILT(2), &(float){0}, &(uint8_t){0}, 1), "controls");
    foresim_env_destroy(env);
}
END_TEST

static foresim_status step(foresim_mapper *mapper, foresim_senses senses)
{
    foresim_advice advice;
    senses.beam_count = 1;
    senses.ranges = (float[]){1};
    return foresim_mapper_step(mapper, &senses, &advice, sizeof advice);
}

/* The header gives these values a meaning in a range, a distance and `range_max`. */
START_TEST(by_a_mapper_and_its_predictor)
{
    const foresim_predictor_config classes = {sizeof classes, 1, (const char *[]){"Mug"}, 0};
    foresim_predictor *predictor;
    foresim_mapper *mapper;
    OK(foresim_predictor_create(context, &classes, &predictor));
    REFUSED(
        foresim_predictor_set_weights(predictor, SPOILT(foresim_predictor_weight_count(predictor))),
        "weights");
    FIELD_REFUSED(mapper_config, radius, foresim_mapper_create(predictor, &config, &mapper));
    FIELD_REFUSED(mapper_config, reach, foresim_mapper_create(predictor, &config, &mapper));
    FIELD_REFUSED(mapper_config, view, foresim_mapper_create(predictor, &config, &mapper));
    FIELD_REFUSED(mapper_config, laser_x, foresim_mapper_create(predictor, &config, &mapper));
    FIELD_REFUSED(mapper_config, laser_y, foresim_mapper_create(predictor, &config, &mapper));
    FIELD_REFUSED(mapper_config, cell_size, foresim_mapper_create(predictor, &config, &mapper));
    FIELD_REFUSED(mapper_config, size, foresim_mapper_create(predictor, &config, &mapper));

    OK(foresim_mapper_create(predictor, NULL, &mapper));
    FIELD_REFUSED(senses, x, step(mapper, config));
    FIELD_REFUSED(senses, y, step(mapper, config));
    FIELD_REFUSED(senses, yaw, step(mapper, config));
    FIELD_REFUSED(senses, angle_min, step(mapper, config));
    FIELD_REFUSED(senses, angle_increment, step(mapper, config));
    if (!(BAD > 0))
        FIELD_REFUSED(senses, range_max, step(mapper, config));
    CONFIG(senses, senses);
    senses.detection_count = 1;
    senses.classes = (int32_t[]){0};
    senses.detections = (float[]){BAD, 0, 1};
    REFUSED(step(mapper, senses), "confidence");
    senses.detections = (float[]){1, BAD, 1};
    REFUSED(step(mapper, senses), "bearing");

    const int8_t cell = 0;
    REFUSED(foresim_mapper_set_map(mapper, &cell, 1, 1, (double)BAD, (double[3]){0}), "resolution");
    for (size_t i = 0; i < 3; i++) {
        double origin[3] = {0};
        origin[i] = (double)BAD;
        REFUSED(foresim_mapper_set_map(mapper, &cell, 1, 1, 1, origin), "origin");
    }
    foresim_mapper_destroy(mapper);
    foresim_predictor_destroy(predictor);
}
END_TEST

void add_tests(TCase *tests)
{
    const int count = COUNT(bad_values);
    tcase_add_loop_test(tests, by_a_plan, 0, count);
    tcase_add_loop_test(tests, by_a_plans_backward_pass_unless_there_is_no_route, 0, count);
    tcase_add_loop_test(tests, by_a_graph_which_keeps_its_values, 0, count);
    tcase_add_loop_test(tests, by_a_planners_trainers, 0, count);
    tcase_add_loop_test(tests, by_a_policy_and_its_agents, 0, count);
    tcase_add_loop_test(tests, by_an_actor_critic, 0, count);
    tcase_add_loop_test(tests, by_an_imagination_and_its_trainer, 0, count);
    tcase_add_loop_test(tests, by_a_room, 0, count);
    tcase_add_loop_test(tests, by_an_env, 0, count);
    tcase_add_loop_test(tests, by_a_mapper_and_its_predictor, 0, count);
}
