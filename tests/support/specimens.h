/*
 * The files that each release saved: a tiny model and a checkpoint of each kind that was new in it,
 * after a few updates. This uses no Check, so the fuzzer shares it.
 */
#ifndef TESTS_SPECIMENS_H
#define TESTS_SPECIMENS_H

#include <foresim/foresim.h>
#include <stdbool.h>

/* A program that is built against an earlier release's header gets no later specimens. */
#ifndef MINOR_VERSION
#define MINOR_VERSION 1
#endif

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const foresim_status status = (call);                                                      \
        if (status != FORESIM_OK)                                                                  \
            return status;                                                                         \
    } while (0)

/* The latest release's come first. */
enum {
    SPECIMENS_OF_1_1 = MINOR_VERSION >= 1 ? 8 : 0,
    SPECIMEN_COUNT = SPECIMENS_OF_1_1 + 13,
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
#if MINOR_VERSION >= 1
    foresim_demos *demos;
    foresim_predictor *predictor;
    foresim_archive *map;
    foresim_mapper *mapper;
    foresim_room *room;
#endif
} specimen;

const char *specimen_name(size_t index);
size_t specimen_index(const char *name);

/* A specimen's own file, and any file of 1.0's. The path lasts until the next call of either. */
const char *specimen_file(size_t index, const char *extension);
const char *specimen_path(const char *name, const char *extension);

/* Load a model, and make its plan, agent or mapper, and its trainer. Close it even after a failure.
 */
foresim_status specimen_open(foresim_context *owner, size_t index, specimen *s);
void specimen_close(const specimen *s);

/* Plan, act, imagine or search on fixed inputs. */
foresim_status specimen_answer(const specimen *s, float answers[SPECIMEN_ANSWERS]);

#if MINOR_VERSION >= 1
/* For the specimen's predictor, with settings that suit the saved map. */
foresim_status specimen_create_mapper(specimen *s);
#endif

/* From 0 to 1, and the same on every machine. */
void specimen_noise(uint64_t seed, float *values, size_t count);

#endif
