#include "eval_agent.h"

#include "commands.h"
#include "estimates.h"
#include "output.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAPPER_SLOTS = 125 /* Each holds a map. */
};

typedef enum player {
    AGENT,
    RANDOM,
    DONE_AT_ONCE
} player;

static void check_episodes(const agent_test *test)
{
    for (size_t i = 0; i < foresim_episode_list_count(test->list); i++)
        check_row(test->options, test->list, i,
                  foresim_env_start(test->env, 0, foresim_episode_list_get(test->list, i)));
}

/* A built-in layout's name begins with its sensor's. The longer names come later. */
static uint32_t sensor_of(const foresim_policy_config *policy)
{
    for (uint32_t sensor = SENSOR_COUNT; sensor-- > 0;)
        if (strncmp(policy->layout, sensor_names[sensor], strlen(sensor_names[sensor])) == 0)
            return sensor;
    return FORESIM_SENSOR_DETECTOR;
}

static rooms open_rooms(foresim_context *context, const options *o)
{
    rooms parts = rooms_open(context, o, FOR_TESTING);
    if (!o->houses)
        return parts;
    rooms houses = rooms_join(context, &parts);
    const bool joined = houses.count > 0;
    rooms_close(joined ? &parts : &houses);
    return joined ? houses : parts;
}

agent_test agent_test_open(foresim_context *context, const options *o, const char *model,
                           uint32_t slots)
{
    agent_test test = {.options = o, .episode_count = TEST_PROBLEMS};
    must(foresim_policy_load_file(context, model, &test.policy));
    foresim_policy_config policy;
    must(foresim_policy_get_config(test.policy, &policy, sizeof policy));
    if (o->drift > 0 && policy.map_size == 0)
        fail("%s: is no mapper, so it has no odometry for --drift", model);
    test.rooms = open_rooms(context, o);
    if (o->episodes) {
        must(foresim_episode_list_read(o->episodes, test.rooms.list, test.rooms.count, &test.list));
        test.episode_count = foresim_episode_list_count(test.list);
    }

    foresim_objectnav_config world;
    must(foresim_objectnav_config_init(&world, sizeof world));
    if (policy.map_size > 0 && slots > MAPPER_SLOTS)
        slots = MAPPER_SLOTS;
    world.slots = test.episode_count < slots ? (uint32_t)test.episode_count : slots;
    world.sensor = o->has_sensor ? o->sensor : sensor_of(&policy);
    if (sensor_of(&policy) == FORESIM_SENSOR_RGB)
        world.image_size = policy.image_width;
    world.for_mapper = policy.map_size > 0 && world.sensor != FORESIM_SENSOR_RGB;
    world.drift = (float)o->drift;
    must(foresim_env_create_objectnav(context, &world, test.rooms.list, test.rooms.count,
                                      &test.env));
    must(foresim_env_get_shape(test.env, &test.shape, sizeof test.shape));

    foresim_agents_config crowd;
    must(foresim_agents_config_init(&crowd, sizeof crowd));
    crowd.slots = world.slots;
    if (o->greedy)
        crowd.temperature = 0;
    must(foresim_agents_create(test.policy, &crowd, &test.agents));

    /* No slot is running yet, so this only asks whether the policy fits the sensors. */
    if (foresim_evaluate(test.agents, test.env) != FORESIM_OK)
        fail("%s: %s", model, foresim_last_error());
    check_episodes(&test);
    return test;
}

void agent_test_close(agent_test *test)
{
    foresim_agents_destroy(test->agents);
    foresim_env_destroy(test->env);
    foresim_policy_destroy(test->policy);
    foresim_episode_list_destroy(test->list);
    rooms_close(&test->rooms);
}

void agent_test_start(const agent_test *test, size_t episode, int32_t slot)
{
    must(foresim_agents_reset(test->agents, slot, foresim_seed(test->options->seed, episode)));
    if (!test->list) {
        must(foresim_env_reset(test->env, slot, episode));
        return;
    }
    foresim_episode listed = *foresim_episode_list_get(test->list, episode);
    listed.allow_unsolvable = 1;
    must(foresim_env_start(test->env, slot, &listed));
}

static void play_blindly(const agent_test *test, player who, size_t first_episode)
{
    const size_t slots = test->shape.slots;
    int32_t *actions = allocate(slots, sizeof *actions);
    float *rewards = allocate(slots, sizeof *rewards);
    uint8_t *outcomes = allocate(slots, sizeof *outcomes);
    for (uint32_t step = 0; step < test->shape.max_steps; step++) {
        for (size_t slot = 0; slot < slots; slot++) {
            const uint64_t draw =
                foresim_seed(foresim_seed(test->options->seed, first_episode + slot), step);
            actions[slot] =
                who == RANDOM ? (int32_t)(draw % test->shape.action_count) : FORESIM_DONE;
        }
        must(foresim_env_step(test->env, actions, rewards, outcomes, slots));
    }
    free(actions);
    free(rewards);
    free(outcomes);
}

static void print_result(const agent_test *test, int32_t slot)
{
    int32_t *taken = allocate(test->shape.max_steps, sizeof *taken);
    foresim_result result;
    must(foresim_env_get_result(test->env, slot, taken, test->shape.max_steps, &result,
                                sizeof result));
    json_t *actions = json_array();
    for (size_t step = 0; step < result.steps; step++)
        json_array_append_new(actions, json_integer(taken[step]));
    print_json(json_pack("{s:b,s:f,s:b,s:i,s:o}", "success", result.outcome == FORESIM_SUCCESS,
                         "spl", result.spl, "solvable", result.shortest > 0, "shortest",
                         (int)result.shortest, "actions", actions));
    free(taken);
}

static foresim_score play_all(const agent_test *test, player who, bool print)
{
    for (size_t first = 0; first < test->episode_count; first += test->shape.slots) {
        int32_t count = 0;
        for (; (uint32_t)count < test->shape.slots && first + (size_t)count < test->episode_count;
             count++)
            agent_test_start(test, first + (size_t)count, count);
        if (who == AGENT)
            must(foresim_evaluate(test->agents, test->env));
        else
            play_blindly(test, who, first);
        for (int32_t slot = 0; print && slot < count; slot++)
            print_result(test, slot);
    }
    foresim_score score;
    must(foresim_env_take_score(test->env, &score, sizeof score));
    return score;
}

agent_score agent_test_score(const agent_test *test, bool print)
{
    agent_score score;
    score.agent = play_all(test, AGENT, print);
    score.random = play_all(test, RANDOM, false);
    score.done_at_once = play_all(test, DONE_AT_ONCE, false);
    return score;
}

static void print_score_row(const char *name, const foresim_score *s)
{
    printf("  %-22s %7.1f%%  %-13s %6.1f", name, 100 * s->success,
           interval_of(s->success, (size_t)s->episodes).text, 100 * s->spl);
    if (s->long_episodes > 0)
        printf(" %13.1f%% %9.1f", 100 * s->long_success, 100 * s->long_spl);
    printf("\n");
}

static void print_score_header(void)
{
    printf("  %-22s %8s  %-13s %6s %14s %9s\n", "", "success", "95% interval", "SPL",
           "long: success", "SPL");
}

void print_agent_score(const agent_score *score)
{
    print_score_header();
    print_score_row("agent", &score->agent);
    print_score_row("random actions", &score->random);
    print_score_row("Done at once", &score->done_at_once);
    printf("  %" PRIu64 " episodes are long (5 actions or more), and %" PRIu64
           " have no solution.\n",
           score->agent.long_episodes, score->agent.unsolvable);
}

static json_t *json_of_means(const foresim_score *s)
{
    return json_pack("{s:f,s:f,s:f,s:f}", "success", s->success, "spl", s->spl, "long_success",
                     s->long_success, "long_spl", s->long_spl);
}

json_t *json_of_agent_score(const agent_score *score)
{
    const foresim_score *s = &score->agent;
    json_t *summary = json_of_means(s);
    json_object_update_new(
        summary, json_pack("{s:I,s:I,s:I,s:o,s:o}", "episodes", (json_int_t)s->episodes,
                           "long_episodes", (json_int_t)s->long_episodes, "unsolvable",
                           (json_int_t)s->unsolvable, "random", json_of_means(&score->random),
                           "done_at_once", json_of_means(&score->done_at_once)));
    return summary;
}

int run_eval_agent(foresim_context *context, const options *o)
{
    agent_test test = agent_test_open(context, o, o->file, TEST_SLOTS);
    const agent_score score = agent_test_score(&test, o->json);
    if (o->json) {
        print_json(json_pack("{s:o}", "summary", json_of_agent_score(&score)));
    } else {
        printf("%zu episodes\n", test.episode_count);
        print_agent_score(&score);
    }
    agent_test_close(&test);
    return EXIT_SUCCESS;
}
