/* foresim eval of a search model: one strategy's searches, and their score. */
#include "canvas.h"
#include "commands.h"
#include "output.h"
#include "pictures.h"
#include "search_scores.h"

#include <stdio.h>
#include <stdlib.h>

/* A turn on the spot adds no point. `listed` is NULL for a search that was drawn. */
static json_t *path_of(const search_record *r, const listed_search *listed)
{
    json_t *path = json_array();
    if (listed && was_moved(listed))
        json_array_append_new(path, json_pack("[f,f]", listed->given_x, listed->given_z));
    for (size_t frame = 0; frame <= r->result.frames; frame++) {
        const double *pose = r->poses[frame];
        if (frame == 0 || pose[0] != r->poses[frame - 1][0] || pose[1] != r->poses[frame - 1][1])
            json_array_append_new(path, json_pack("[f,f]", pose[0], pose[1]));
    }
    return path;
}

static void print_record(const search_test *test, const search_run *run, size_t index)
{
    const search_record *r = &run->records[index];
    json_t *path = path_of(r, test->listed ? &test->listed[index] : NULL);
    print_json(json_pack("{s:s,s:s,s:b,s:f,s:b,s:f,s:f,s:f,s:f,s:o}", "room",
                         contents_of(test->houses->list[r->errand.room]).name, "target",
                         test->config.class_names[r->errand.target], "success",
                         r->result.outcome == FORESIM_SUCCESS, "spl", r->result.spl, "solvable",
                         search_test_is_solvable(test, index), "shortest", r->result.shortest,
                         "travelled", r->result.travelled, "turned", r->result.turned, "yaw",
                         r->errand.yaw, "path", path));
}

/* Those that the searches are drawn from, or that --episodes names. */
static size_t count_houses(const search_test *test)
{
    if (!test->listed)
        return test->houses->count;
    bool *is_named = allocate(test->houses->count, sizeof *is_named);
    size_t count = 0;
    for (size_t i = 0; i < test->count; i++) {
        count += !is_named[test->listed[i].errand.room];
        is_named[test->listed[i].errand.room] = true;
    }
    free(is_named);
    return count;
}

static void print_summary(const search_test *test, const search_run *run)
{
    size_t unknown_classes = 0;
    size_t unknown_targets = 0;
    size_t unsolvable = 0;
    for (size_t i = 0; i < test->config.class_count; i++)
        unknown_classes += test->is_unknown[i];
    for (size_t i = 0; i < run->count; i++) {
        unknown_targets += test->is_unknown[run->records[i].errand.target];
        unsolvable += !search_test_is_solvable(test, i);
    }
    if (unknown_classes > 0)
        note("%s: lacks %zu of the rooms' %u classes, so it is blind to the target in %zu of the "
             "%zu searches",
             test->options->file, unknown_classes, (unsigned)test->config.class_count,
             unknown_targets, run->count);

    const size_t houses = count_houses(test);
    const search_score score = score_of(run);
    if (test->options->json) {
        json_t *summary = json_of_search_score(&score);
        json_object_update_new(summary, json_pack("{s:I,s:I,s:I,s:I}", "rooms", (json_int_t)houses,
                                                  "unknown_classes", (json_int_t)unknown_classes,
                                                  "unknown_targets", (json_int_t)unknown_targets,
                                                  "unsolvable", (json_int_t)unsolvable));
        print_json(json_pack("{s:o}", "summary", summary));
    } else {
        printf("Means of %zu searches in %zu houses, with 95%% intervals\n", run->count, houses);
        print_search_header();
        print_search_row(&score);
        if (unsolvable > 0)
            printf("Unsolvable, and counted as failures: %zu\n", unsolvable);
    }
}

static size_t search_to_draw(const search_test *test)
{
    for (size_t i = test->count; i-- > 0;)
        if (search_test_is_solvable(test, i))
            return i;
    fail("%s: has no solvable search for --png to draw", test->options->episodes);
}

int run_eval_search(foresim_context *context, const options *o)
{
    check_may_draw_to(o->png);
    rooms houses = houses_open(context, o, FOR_TESTING, TEST_HOUSES);
    search_test test = search_test_open(context, o, o->file, &houses);
    /* First, so that a picture which cannot be written is known before the long work. */
    if (o->png)
        draw_mapping(&test, search_to_draw(&test), &o->strategy, 1, o->png);
    search_run run = search_test_run(&test, o->strategy);
    for (size_t i = 0; o->json && i < run.count; i++)
        print_record(&test, &run, i);
    print_summary(&test, &run);
    search_run_free(&run);
    search_test_close(&test);
    rooms_close(&houses);
    return EXIT_SUCCESS;
}
