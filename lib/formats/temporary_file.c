#include "formats/temporary_file.h"

#include "formats/report.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_ATTEMPTS = 1000
};

/* Not mkstemp, whose files only their owner can read. */
static FILE *create_beside_target(ff_temporary_file *temporary)
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        const int length =
            snprintf(temporary->path, FF_PATH_SIZE, "%s.%d.tmp", temporary->target, attempt);
        if (length >= FF_PATH_SIZE) {
            errno = ENAMETOOLONG;
            break;
        }
        FILE *file = fopen(temporary->path, "wbx");
        if (file)
            return file;
        if (errno != EEXIST)
            break;
    }
    temporary->path[0] = '\0';
    return NULL;
}

foresim_status ff_temporary_write(ff_temporary_file *temporary, const char *target, ff_writer write,
                                  const void *argument)
{
    /* A rename would replace a link such as /dev/stdout itself, and a read-only file too. */
    struct stat earlier;
    const bool exists = lstat(target, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode))
        return FF_FAIL(FORESIM_ERROR_IO, "is a folder, a link or a device, expected a file");
    if (exists && access(target, W_OK) != 0)
        return FF_SYSTEM_ERROR("write");

    temporary->target = target;
    FILE *file = create_beside_target(temporary);
    if (!file)
        return FF_SYSTEM_ERROR("write");
    if (exists)
        (void)fchmod(fileno(file), earlier.st_mode & 0777);
    foresim_status status = write(file, argument);
    if (fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0)
        status = FF_SYSTEM_ERROR("write");
    if (fclose(file) != 0 && status == FORESIM_OK)
        status = FF_SYSTEM_ERROR("write");
    return status;
}

foresim_status ff_temporary_commit(ff_temporary_file *temporary)
{
    if (rename(temporary->path, temporary->target) != 0)
        return FF_SYSTEM_ERROR("replace");
    temporary->path[0] = '\0';
    return FORESIM_OK;
}

void ff_temporary_discard(const ff_temporary_file *temporary)
{
    if (temporary->path[0])
        (void)remove(temporary->path);
}
