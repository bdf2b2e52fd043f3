/*
 * The files that version 1.0 saved: a tiny model and a checkpoint of each kind, after three
 * updates. This uses the API of 1.0 alone, and no Check, so the fuzzer shares it.
 */
#ifndef TESTS_SPECIMENS_H
#define TESTS_SPECIMENS_H

#include <foresim/foresim.h>
#include <stdbool.h>

enum {
    SPECIMEN_COUNT = 13,
    SPECIMEN_SIDE = 8,
    SPECIMEN_ANSWERS = 8
};

/* What does not suit its kind is NULL. */
typedef struct specimen {
    foresim_planner *planner;
    foresim_plan *plan;
    bool sees_images;
    foresim_policy *policy;
    foresim_agents *agents;
    foresim_imagination *imagination;
    foresim_trainer *trainer;
} specimen;

const char *specimen_name(size_t index);

/* Lasts until the next call. */
const char *specimen_path(const char *name, const char *extension);

/* Load a model, and make its plan or its agent, and its trainer. Close it even after a failure. */
foresim_status specimen_open(foresim_context *owner, size_t index, specimen *s);
void specimen_close(const specimen *s);

/* Plan, act or imagine on fixed inputs. */
foresim_status specimen_answer(const specimen *s, float answers[SPECIMEN_ANSWERS]);

/* From 0 to 1, and the same on every machine. */
void specimen_noise(uint64_t seed, float *values, size_t count);

#endif
