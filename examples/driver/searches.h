/* Driving the simulated robot through numbered searches, which are the same for every strategy. */
#ifndef DRIVER_SEARCHES_H
#define DRIVER_SEARCHES_H

#include "listed_searches.h"
#include "worlds.h"

#include <foresim/robot.h>

typedef struct search_test {
    const options *options;
    const rooms *houses;
    size_t count;          /* Of searches. */
    listed_search *listed; /* NULL if they are drawn. */
    foresim_predictor *predictor;
    foresim_robot **robots; /* One for each thread. */
    size_t robot_count;
    foresim_mapper_config config; /* Has the classes: all the types of object in the houses. */
    bool *is_unknown;             /* For each class, whether the predictor lacks it. */
} search_test;

search_test search_test_open(foresim_context *context, const options *o, const char *model,
                             const rooms *houses);
void search_test_close(search_test *test);

/* A mapper for any of the robots. The caller destroys it. */
foresim_mapper *search_test_mapper(const search_test *test, uint32_t strategy);

/* Whether search number `index` can succeed. Every one that is drawn can. */
bool search_test_is_solvable(const search_test *test, size_t index);

/* Put a robot at the start of a solvable search. */
void search_test_start(const search_test *test, foresim_robot *robot, size_t index);

typedef struct search_record {
    foresim_errand errand;
    foresim_robot_result result;
    double (*poses)[3]; /* [result.frames + 1]: the true x, z and yaw. */
} search_record;

/* The robot's search so far. The caller frees its poses. */
search_record record_of(const foresim_robot *robot);

/* All the searches by one strategy, in order. */
typedef struct search_run {
    uint32_t strategy;
    search_record *records;
    size_t count;
} search_run;

search_run search_test_run(const search_test *test, uint32_t strategy);
void search_run_free(search_run *run);

#endif
