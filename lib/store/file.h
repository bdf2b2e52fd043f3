/* Files, opened for reading or replaced in one step. */
#ifndef FS_STORE_FILE_H
#define FS_STORE_FILE_H

#include <foresim/base.h>
#include <stdio.h>

/* Open a regular file and measure it. */
foresim_status fs_file_open(const char *path, FILE **file, uint64_t *size);

/* Let `write` fill a temporary file beside `path`, flush that to disk, and rename it. */
foresim_status fs_file_replace(const char *path, void (*write)(FILE *file, const void *argument),
                               const void *argument);

#endif
