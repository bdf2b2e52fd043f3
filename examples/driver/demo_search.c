#include "demo_search.h"

#include "output.h"
#include "pictures.h"
#include "search_scores.h"
#include "train_search.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TOURS = 240,
    SEARCHES = 300,      /* By each strategy. */
    FULL_STEPS = 600000, /* A smaller --steps cuts the tours, searches and houses in proportion. */
    LEAST_COUNT = 4,
    LONG_DRIVE_METRES = 6
};

static size_t scaled(const options *o, size_t count)
{
    if (o->steps == 0 || o->steps >= FULL_STEPS)
        return count;
    const size_t share = (size_t)(count * o->steps / FULL_STEPS);
    return share > LEAST_COUNT ? share : LEAST_COUNT;
}

/* Of the long searches that both finish, the one in which `run` gains most; else the first. */
static size_t clearest_search(const search_run *run, const search_run *baseline)
{
    size_t clearest = 0;
    double most = -HUGE_VAL;
    for (size_t i = 0; i < run->count; i++) {
        const foresim_robot_result *ours = &run->records[i].result;
        const foresim_robot_result *theirs = &baseline->records[i].result;
        if (ours->outcome == FORESIM_SUCCESS && theirs->outcome == FORESIM_SUCCESS &&
            ours->shortest >= LONG_DRIVE_METRES && ours->spl - theirs->spl > most) {
            most = ours->spl - theirs->spl;
            clearest = i;
        }
    }
    return clearest;
}

static json_t *compare_strategies(const search_test *test, const char *picture)
{
    search_run runs[STRATEGY_COUNT];
    search_score scores[STRATEGY_COUNT];
    for (uint32_t strategy = 0; strategy < STRATEGY_COUNT; strategy++) {
        runs[strategy] = search_test_run(test, strategy);
        scores[strategy] = score_of(&runs[strategy]);
    }
    const uint32_t frontier =
        scores[FORESIM_SEARCH_UTILITY].spl.value > scores[FORESIM_SEARCH_NEAREST].spl.value
            ? FORESIM_SEARCH_UTILITY
            : FORESIM_SEARCH_NEAREST;
    const search_run *imagined = &runs[FORESIM_SEARCH_IMAGINE];
    const estimate over_frontier = gain_in_spl(imagined, &runs[frontier]);
    const estimate over_blind = gain_in_spl(imagined, &runs[FORESIM_SEARCH_BLIND]);
    const uint32_t drawn[] = {frontier, FORESIM_SEARCH_IMAGINE};
    draw_mapping(test, clearest_search(imagined, &runs[frontier]), drawn, 2, picture);
    for (uint32_t strategy = 0; strategy < STRATEGY_COUNT; strategy++)
        search_run_free(&runs[strategy]);

    if (!test->options->json) {
        printf("\nThe mapper, on the same %zu searches in %zu unseen houses, with 95%% intervals\n",
               test->count, test->houses->count);
        print_search_header();
        for (uint32_t strategy = 0; strategy < STRATEGY_COUNT; strategy++)
            print_search_row(&scores[strategy]);
        printf("  Imagination's gain in SPL over %s, the better frontier search: %s\n",
               strategy_names[frontier], text_of_estimate(over_frontier, PERCENT).text);
        printf("  Over the same model, blind to the target: %s\n",
               text_of_estimate(over_blind, PERCENT).text);
    }
    json_t *summary = json_of_search_score(&scores[FORESIM_SEARCH_IMAGINE]);
    json_object_set_new(summary, "frontier", json_of_search_score(&scores[frontier]));
    json_object_set_new(summary, "blind", json_of_search_score(&scores[FORESIM_SEARCH_BLIND]));
    add_estimate(summary, "gain_over_frontier", over_frontier);
    add_estimate(summary, "gain_over_blind", over_blind);
    return summary;
}

json_t *show_search(foresim_context *context, options o, const char *folder)
{
    char *model = text_of("%s/search.safetensors", folder);
    char *picture = text_of("%s/search.png", folder);
    o.out = model;
    o.tours = scaled(&o, TOURS);
    o.searches = scaled(&o, SEARCHES);
    rooms houses = houses_open(context, &o, FOR_TRAINING, scaled(&o, TRAINING_HOUSES));
    train_predictor(context, &o, &houses);
    rooms_close(&houses);

    houses = houses_open(context, &o, FOR_TESTING, scaled(&o, TEST_HOUSES));
    search_test test = search_test_open(context, &o, model, &houses);
    json_t *summary = compare_strategies(&test, picture);
    search_test_close(&test);
    rooms_close(&houses);
    if (!o.json)
        printf("  Wrote %s and %s\n", model, picture);
    free(model);
    free(picture);
    return summary;
}
