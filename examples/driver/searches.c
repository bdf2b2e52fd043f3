#include "searches.h"

#include "output.h"
#include "workers.h"

#include <stdlib.h>

static void create_robots(foresim_context *context, search_test *test)
{
    const options *o = test->options;
    foresim_robot_config config;
    must(foresim_robot_config_init(&config, sizeof config));
    config.noisy = o->noise;
    if (o->has_drift)
        config.drift = (float)o->drift;
    test->robot_count = o->threads < test->count ? (size_t)o->threads : test->count;
    test->robots = allocate(test->robot_count, sizeof(foresim_robot *));
    for (size_t i = 0; i < test->robot_count; i++)
        must(foresim_robot_create(context, &config, test->houses->list, test->houses->count,
                                  &test->robots[i]));
}

/* A mapper with no classes of its own takes the predictor's, and matches names as any does. */
static bool *find_unknown_classes(const search_test *test)
{
    foresim_mapper *mapper;
    must(foresim_mapper_create(test->predictor, NULL, &mapper));
    bool *is_unknown = allocate(test->config.class_count, sizeof *is_unknown);
    for (size_t i = 0; i < test->config.class_count; i++)
        is_unknown[i] = foresim_mapper_class_index(mapper, test->config.class_names[i]) < 0;
    foresim_mapper_destroy(mapper);
    return is_unknown;
}

search_test search_test_open(foresim_context *context, const options *o, const char *model,
                             const rooms *houses)
{
    search_test test = {
        .options = o, .houses = houses, .count = o->searches ? (size_t)o->searches : TEST_PROBLEMS};
    must(foresim_predictor_load_file(context, model, &test.predictor));
    create_robots(context, &test);
    must(foresim_robot_mapper_config(test.robots[0], &test.config, sizeof test.config));
    test.is_unknown = find_unknown_classes(&test);
    if (o->episodes) {
        foresim_mapper *mapper = search_test_mapper(&test, o->strategy);
        test.listed = read_listed_searches(o, houses, test.robots[0], mapper, &test.count);
        foresim_mapper_destroy(mapper);
    } else {
        /* If the houses allow no search, say so once, and not from every thread. */
        search_test_start(&test, test.robots[0], 0);
    }
    return test;
}

void search_test_close(search_test *test)
{
    for (size_t i = 0; i < test->robot_count; i++)
        foresim_robot_destroy(test->robots[i]);
    free((void *)test->robots);
    free(test->is_unknown);
    free(test->listed);
    foresim_predictor_destroy(test->predictor);
}

foresim_mapper *search_test_mapper(const search_test *test, uint32_t strategy)
{
    foresim_mapper_config config = test->config;
    config.strategy = strategy;
    foresim_mapper *mapper;
    must_suit_rooms(test->options, foresim_mapper_create(test->predictor, &config, &mapper));
    return mapper;
}

bool search_test_is_solvable(const search_test *test, size_t index)
{
    return !test->listed || test->listed[index].solvable;
}

void search_test_start(const search_test *test, foresim_robot *robot, size_t index)
{
    must_suit_rooms(test->options,
                    test->listed
                        ? foresim_robot_start(robot, &test->listed[index].errand)
                        : foresim_robot_reset(robot, foresim_seed(test->options->seed, index)));
}

search_record record_of(const foresim_robot *robot)
{
    search_record r;
    must(foresim_robot_get_errand(robot, &r.errand, sizeof r.errand));
    must(foresim_robot_get_result(robot, NULL, 0, &r.result, sizeof r.result));
    const size_t count = (size_t)r.result.frames + 1;
    r.poses = allocate(count, sizeof *r.poses);
    must(foresim_robot_get_result(robot, (double *)r.poses, 3 * count, &r.result, sizeof r.result));
    return r;
}

static search_record failure_at_start(const foresim_errand *errand)
{
    const search_record r = {*errand, {.outcome = FORESIM_FAILURE}, allocate(1, sizeof *r.poses)};
    r.poses[0][0] = errand->x;
    r.poses[0][1] = errand->z;
    r.poses[0][2] = errand->yaw;
    return r;
}

typedef struct search_job {
    const search_test *test;
    foresim_mapper **mappers; /* One for each robot. */
    search_record *records;
} search_job;

static void run_search(const void *argument, size_t worker, size_t index)
{
    const search_job *job = argument;
    if (!search_test_is_solvable(job->test, index)) {
        job->records[index] = failure_at_start(&job->test->listed[index].errand);
        return;
    }
    foresim_robot *robot = job->test->robots[worker];
    search_test_start(job->test, robot, index);
    must(foresim_robot_run(robot, job->mappers[worker]));
    job->records[index] = record_of(robot);
}

search_run search_test_run(const search_test *test, uint32_t strategy)
{
    const search_job job = {test, allocate(test->robot_count, sizeof(foresim_mapper *)),
                            allocate(test->count, sizeof(search_record))};
    for (size_t i = 0; i < test->robot_count; i++)
        job.mappers[i] = search_test_mapper(test, strategy);
    share_tasks(run_search, &job, test->count, test->robot_count);
    for (size_t i = 0; i < test->robot_count; i++)
        foresim_mapper_destroy(job.mappers[i]);
    free((void *)job.mappers);
    return (search_run){strategy, job.records, test->count};
}

void search_run_free(search_run *run)
{
    for (size_t i = 0; i < run->count; i++)
        free(run->records[i].poses);
    free(run->records);
}
