#include "store/file.h"

#include "base/status.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_PATH_SIZE = 4096,
    MAX_ATTEMPTS = 1000
};

static foresim_status system_error(const char *doing)
{
    char reason[128] = "unknown error";
    (void)strerror_r(errno, reason, sizeof reason);
    return FS_FAIL(FORESIM_ERROR_IO, "cannot %s: %s", doing, reason);
}

static foresim_status not_regular(void)
{
    return FS_FAIL(FORESIM_ERROR_IO, "is a folder or a device, expected a file");
}

foresim_status fs_file_open(const char *path, FILE **file, uint64_t *size)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return system_error("open");
    if (!S_ISREG(facts.st_mode))
        return not_regular();
    *size = (uint64_t)facts.st_size;
    *file = fopen(path, "rb");
    return *file ? FORESIM_OK : system_error("open");
}

/* Not mkstemp, whose files only their owner can read. */
static FILE *create_beside(const char *path, char name[MAX_PATH_SIZE])
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        if (snprintf(name, MAX_PATH_SIZE, "%s.%d.tmp", path, attempt) >= MAX_PATH_SIZE) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *file = fopen(name, "wbx");
        if (file || errno != EEXIST)
            return file;
    }
    return NULL;
}

foresim_status fs_file_replace(const char *path, void (*write)(FILE *file, const void *argument),
                               const void *argument)
{
    struct stat earlier;
    const bool exists = stat(path, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode))
        return not_regular();

    char temporary[MAX_PATH_SIZE];
    FILE *file = create_beside(path, temporary);
    if (!file)
        return system_error("write");
    if (exists)
        (void)fchmod(fileno(file), earlier.st_mode & 0777); /* A private model stays private. */
    write(file, argument);

    foresim_status status = FORESIM_OK;
    if (fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0)
        status = system_error("write");
    if (fclose(file) != 0 && status == FORESIM_OK)
        status = system_error("write");
    if (status == FORESIM_OK && rename(temporary, path) != 0)
        status = system_error("replace");
    if (status != FORESIM_OK)
        (void)remove(temporary);
    return status;
}
