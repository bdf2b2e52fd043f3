/* A house in ProcTHOR's own JSON, schema 1.0.0. */
#ifndef FF_FORMATS_PROCTHOR_H
#define FF_FORMATS_PROCTHOR_H

#include <foresim/env.h>
#include <jansson.h>
#include <stdbool.h>

static inline bool ff_is_procthor(const json_t *root)
{
    return !json_object_get(root, "format") && json_object_get(root, "rooms");
}

foresim_status ff_procthor_build(foresim_context *context, const char *path, const json_t *root,
                                 foresim_room **room);

#endif
