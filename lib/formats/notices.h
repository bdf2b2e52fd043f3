/* What the user of a file should be told, though the file could be read. */
#ifndef FF_FORMATS_NOTICES_H
#define FF_FORMATS_NOTICES_H

#include <stddef.h>

enum {
    FF_MAX_NOTICES = 8 /* No reader has more kinds of notice, and each kind is given once. */
};

/* Starts zeroed. */
typedef struct ff_notices {
    char texts[FF_MAX_NOTICES][512];
    size_t count;
} ff_notices;

__attribute__((format(printf, 2, 3))) void ff_notices_add(ff_notices *notices, const char *format,
                                                          ...);

/* NULL past the last. */
const char *ff_notices_get(const ff_notices *notices, size_t index);

#endif
