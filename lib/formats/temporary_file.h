/* A file written beside its target and then renamed, so that a failure leaves the target whole. */
#ifndef FF_FORMATS_TEMPORARY_FILE_H
#define FF_FORMATS_TEMPORARY_FILE_H

#include "formats/text.h"

#include <stdio.h>

/* Starts zeroed. */
typedef struct ff_temporary_file {
    const char *target;
    char path[FF_PATH_SIZE]; /* Empty while there is nothing to remove. */
} ff_temporary_file;

/* A writer need not check its writes: the stream remembers a failure. */
typedef foresim_status (*ff_writer)(FILE *file, const void *argument);

/* Write the temporary file and flush it to the disk. Discard it afterwards, even after an error. */
foresim_status ff_temporary_write(ff_temporary_file *temporary, const char *target, ff_writer write,
                                  const void *argument);

/* Rename the temporary file over its target. */
foresim_status ff_temporary_commit(ff_temporary_file *temporary);

/* Remove the temporary file, unless it was committed. */
void ff_temporary_discard(const ff_temporary_file *temporary);

#endif
