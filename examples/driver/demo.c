/* foresim demo: train each kind of model on generated worlds, load them back, and test them on
 * others. */
#include "commands.h"
#include "demo_lanes.h"
#include "demo_search.h"
#include "output.h"
#include "pictures.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAPPER_STEPS = 10000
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

/* The manual's example of the six-action mapper needs a model, but not a good one. */
static void write_mapper(foresim_context *context, options o, const char *folder)
{
    char *model = text_of("%s/mapper.safetensors", folder);
    o.out = model;
    o.steps = o.steps && o.steps < MAPPER_STEPS ? o.steps : MAPPER_STEPS;
    o.recipe = recipe_of(&o, "mapper", NULL, "rooms");
    run_train_agent(context, &o);
    free(model);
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
    write_mapper(context, *o, folder);
    json_t *mapper = show_search(context, *o, folder);
    json_t *summary = json_pack("{s:{s:o,s:o,s:o,s:o}}", "summary", "costs", costs, "planner",
                                planner, "agent", agent, "mapper", mapper);
    if (o->json)
        print_json(summary);
    else
        json_decref(summary);
    return EXIT_SUCCESS;
}
