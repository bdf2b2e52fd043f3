/* A file written beside its target and then renamed, so that a failure leaves the target whole. */
#ifndef FF_FORMATS_TEMPORARY_FILE_H
#define FF_FORMATS_TEMPORARY_FILE_H

#include "formats/text.h"

#include <stdio.h>

/* Starts zeroed. */
typedef struct ff_draft {
    const char *target;
    char path[FF_PATH_SIZE]; /* Empty while there is nothing to remove. */
} ff_draft;

/* Need not check its writes: the stream remembers a failure. */
typedef foresim_status (*ff_writer)(FILE *file, const void *argument);

/* Put all of the draft on the disk. Discard it afterwards, even after an error. */
foresim_status ff_draft_write(ff_draft *draft, const char *target, ff_writer write,
                              const void *argument);

foresim_status ff_draft_commit(ff_draft *draft);

/* Does nothing to a draft that was committed. */
void ff_draft_discard(const ff_draft *draft);

#endif
