#ifndef TESTS_PROMISES_UNCOUNTED_CONTEXT_H
#define TESTS_PROMISES_UNCOUNTED_CONTEXT_H

#include "support.h"

/* The counted allocator is not for threads. */
static inline foresim_context *uncounted_context(uint32_t threads)
{
    CONFIG(context_config, config);
    config.threads = threads;
    foresim_context *made;
    OK(foresim_context_create(&config, &made));
    return made;
}

#endif
