/* What the specimens of all releases share. */
#ifndef TESTS_SPECIMEN_KINDS_H
#define TESTS_SPECIMEN_KINDS_H

#include "specimens.h"

enum {
    SPECIMEN_REPLAY = 4
};

typedef struct specimen_kind {
    const char *name;
    foresim_status (*open)(foresim_context *owner, const char *path, specimen *s);
} specimen_kind;

extern const uint8_t specimen_walls[SPECIMEN_SIDE * SPECIMEN_SIDE];

const char *released_path(const char *release, const char *name, const char *extension);

/* The first two make no trainer. */
foresim_status open_planner(foresim_context *owner, const char *path, double resolution,
                            specimen *s);
foresim_status open_agent(foresim_context *owner, const char *path, specimen *s);
foresim_status open_policy(foresim_context *owner, const char *path, specimen *s);

#if MINOR_VERSION >= 1
extern const specimen_kind kinds_of_1_1[SPECIMENS_OF_1_1];

foresim_status search_saved_map(const specimen *s, float *answers);
#endif

#endif
