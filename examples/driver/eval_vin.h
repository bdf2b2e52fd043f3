/* Rolling a planner out on maps, beside a baseline that does not plan. */
#ifndef DRIVER_EVAL_VIN_H
#define DRIVER_EVAL_VIN_H

#include "worlds.h"

#include <foresim/planner.h>
#include <jansson.h>

typedef struct vin_test {
    maps maps;
    foresim_plan *plan;

    /* Of the latest problem. */
    uint8_t *moves; /* [height][width] */
    int32_t *path;  /* [cell_count][2] */
    foresim_rollout rollout;
} vin_test;

typedef struct vin_score {
    size_t problems, unsolvable;
    double success;
    double baseline;      /* The success of stepping to the free neighbour nearest the goal. */
    double excess_length; /* Of the successful routes, as a share of the shortest. */
} vin_score;

vin_test vin_test_open(foresim_context *context, const options *o, const char *model);
void vin_test_close(vin_test *test);

void vin_test_solve(vin_test *test, size_t problem);

/* Solve all problems, with a line of JSON for each if `print` is set. */
vin_score vin_test_score(vin_test *test, bool print);

void print_vin_score(const vin_score *score);
json_t *json_of_vin_score(const vin_score *score);

#endif
