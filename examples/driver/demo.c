/* foresim demo: train each kind of model on generated worlds, load them back, and test them on
 * others. */
#include "commands.h"
#include "demo_lanes.h"
#include "output.h"
#include "pictures.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAPPER_STEPS = 600000,
    MAPPER_EPISODES = 250
};

static void make_folders(const char *folder)
{
    char *path = text_of("%s/", folder);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST)
            fail("%s: cannot make the folder: %s", path, strerror(errno));
        *slash = '/';
    }
    free(path);
}

static json_t *show_planner(foresim_context *context, options o, const char *folder)
{
    char *model = text_of("%s/planner.safetensors", folder);
    char *picture = text_of("%s/planner.png", folder);
    o.out = model;
    run_train_vin(context, &o);

    vin_test test = vin_test_open(context, &o, model);
    const vin_score score = vin_test_score(&test, false);
    draw_value_map(&test, picture);
    vin_test_close(&test);
    if (!o.json) {
        printf("\nValue Iteration Network, on %zu unseen maps\n", score.problems);
        print_vin_score(&score);
        printf("  Wrote %s and %s\n\n", model, picture);
    }
    free(model);
    free(picture);
    return json_of_vin_score(&score);
}

static json_t *show_agent(foresim_context *context, options o, const char *folder)
{
    char *model = text_of("%s/agent.safetensors", folder);
    char *picture = text_of("%s/agent.png", folder);
    o.out = model;
    run_train_agent(context, &o);

    agent_test test = agent_test_open(context, &o, model, TEST_SLOTS);
    const agent_score score = agent_test_score(&test, false);
    if (!o.json) {
        printf("\nForeSIM agent, on %zu searches in %zu unseen rooms\n", test.episode_count,
               test.rooms.count);
        print_agent_score(&score);
    }
    agent_test_close(&test);

    test = agent_test_open(context, &o, model, 1);
    draw_search(&test, picture);
    agent_test_close(&test);
    if (!o.json)
        printf("  Wrote %s and %s\n", model, picture);
    free(model);
    free(picture);
    return json_of_agent_score(&score);
}

static agent_score try_mapper(foresim_context *context, options o, const char *model)
{
    o.out = model;
    run_train_agent(context, &o);
    agent_test test = agent_test_open(context, &o, model, TEST_SLOTS);
    test.episode_count = MAPPER_EPISODES;
    const agent_score score = agent_test_score(&test, false);
    agent_test_close(&test);
    return score;
}

static json_t *show_mapper(foresim_context *context, options o, const char *folder)
{
    char *model = text_of("%s/mapper.safetensors", folder);
    char *rival = text_of("%s/frontier.safetensors", folder);
    char *picture = text_of("%s/mapper.png", folder);
    o.houses = true;
    o.steps = o.steps && o.steps < MAPPER_STEPS ? o.steps : MAPPER_STEPS;
    o.recipe = recipe_of(&o, "mapper", NULL, NULL);
    const agent_score score = try_mapper(context, o, model);
    agent_test test = agent_test_open(context, &o, model, 1);
    test.episode_count = MAPPER_EPISODES;
    draw_mapping(&test, picture);
    agent_test_close(&test);

    o.recipe.imagine = 0;
    const agent_score frontier = try_mapper(context, o, rival);
    if (!o.json) {
        printf("\nThe mapper, on %d searches in unseen houses\n", MAPPER_EPISODES);
        print_score_header();
        print_score_row("with imagination", &score.agent);
        print_score_row("nearest frontier", &frontier.agent);
        print_score_row("random actions", &score.random);
        printf("  Wrote %s and %s\n", model, picture);
    }
    free(model);
    free(rival);
    free(picture);
    json_t *summary = json_of_agent_score(&score);
    json_object_set_new(summary, "frontier", json_of_agent_score(&frontier));
    return summary;
}

int run_demo(foresim_context *context, const options *o)
{
    const char *folder = o->out ? o->out : "demo-output";
    char *drives = text_of("%s/drives", folder);
    make_folders(drives);
    free(drives);
    note("training on generated worlds, with %s kernels on %u thread%s",
         foresim_context_cpu(context), (unsigned)o->threads, o->threads == 1 ? "" : "s");
    json_t *costs = show_lanes(context, *o, folder);
    json_t *planner = show_planner(context, *o, folder);
    json_t *agent = show_agent(context, *o, folder);
    json_t *mapper = show_mapper(context, *o, folder);
    json_t *summary = json_pack("{s:{s:o,s:o,s:o,s:o}}", "summary", "costs", costs, "planner",
                                planner, "agent", agent, "mapper", mapper);
    if (o->json)
        print_json(summary);
    else
        json_decref(summary);
    return EXIT_SUCCESS;
}
