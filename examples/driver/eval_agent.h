/* Playing an agent through episodes, beside baselines that do not look. */
#ifndef DRIVER_EVAL_AGENT_H
#define DRIVER_EVAL_AGENT_H

#include "worlds.h"

#include <foresim/policy.h>
#include <jansson.h>

typedef struct agent_test {
    const options *options;
    rooms rooms;
    foresim_episode_list *list; /* NULL if the episodes are generated. */
    size_t episode_count;
    foresim_policy *policy;
    foresim_env *env;
    foresim_env_shape shape;
    foresim_agents *agents;
} agent_test;

typedef struct agent_score {
    foresim_score agent, random, done_at_once;
} agent_score;

/* Checks every episode, so that a bad one stops the command before any result is printed. */
agent_test agent_test_open(foresim_context *context, const options *o, const char *model,
                           uint32_t slots);
void agent_test_close(agent_test *test);

/* Start an episode in a slot. It goes the same way in any slot. */
void agent_test_start(const agent_test *test, size_t episode, int32_t slot);

/* Play all episodes, with a line of JSON for each if `print` is set. */
agent_score agent_test_score(const agent_test *test, bool print);

void print_agent_score(const agent_score *score);
json_t *json_of_agent_score(const agent_score *score);

enum {
    TEST_SLOTS = 1000
};

#endif
