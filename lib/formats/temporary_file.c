#include "formats/temporary_file.h"

#include "formats/report.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_ATTEMPTS = 1000
};

/* Not mkstemp, whose files only their owner can read. */
static FILE *create_beside_target(ff_draft *draft)
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        const int length = snprintf(draft->path, FF_PATH_SIZE, "%s.%d.tmp", draft->target, attempt);
        if (length >= FF_PATH_SIZE) {
            errno = ENAMETOOLONG;
            break;
        }
        FILE *file = fopen(draft->path, "wbx");
        if (file)
            return file;
        if (errno != EEXIST)
            break;
    }
    draft->path[0] = '\0';
    return NULL;
}

foresim_status ff_draft_write(ff_draft *draft, const char *target, ff_writer write,
                              const void *argument)
{
    /* A rename would replace a link such as /dev/stdout itself, and a read-only file too. */
    struct stat earlier;
    const bool exists = lstat(target, &earlier) == 0;
    if (exists && !S_ISREG(earlier.st_mode))
        return FF_FAIL(FORESIM_ERROR_IO, "is a folder, a link or a device, expected a file");
    if (exists && access(target, W_OK) != 0)
        return FF_SYSTEM_ERROR("write");

    draft->target = target;
    FILE *file = create_beside_target(draft);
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

foresim_status ff_draft_commit(ff_draft *draft)
{
    if (rename(draft->path, draft->target) != 0)
        return FF_SYSTEM_ERROR("replace");
    draft->path[0] = '\0';
    return FORESIM_OK;
}

void ff_draft_discard(const ff_draft *draft)
{
    if (draft->path[0])
        (void)remove(draft->path);
}
