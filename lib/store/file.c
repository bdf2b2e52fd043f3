#include "store/file.h"

#include "base/status.h"
#include "store/disk.h"

#include <errno.h>

enum {
    MAX_ATTEMPTS = 1000
};

static foresim_status system_error(const char *doing)
{
    char reason[128] = "unknown error";
    fs_disk_explain(reason, sizeof reason);
    return FS_FAIL(FORESIM_ERROR_IO, "cannot %s: %s", doing, reason);
}

static foresim_status not_regular(void)
{
    return FS_FAIL(FORESIM_ERROR_IO, "is a folder or a device, expected a file");
}

foresim_status fs_file_open(const char *path, FILE **file, uint64_t *size)
{
    fs_disk_entry entry;
    if (!fs_disk_look_up(path, &entry))
        return system_error("open");
    if (!entry.is_regular)
        return not_regular();
    *size = entry.size;
    *file = fs_disk_open(path);
    return *file ? FORESIM_OK : system_error("open");
}

/* Not mkstemp, whose files only their owner can read. */
static FILE *create_beside(const char *path, const fs_disk_entry *like, char name[FS_MAX_PATH_SIZE])
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        if (snprintf(name, FS_MAX_PATH_SIZE, "%s.%d.tmp", path, attempt) >= FS_MAX_PATH_SIZE) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *file = fs_disk_create(name, like);
        if (file || errno != EEXIST)
            return file;
    }
    return NULL;
}

foresim_status fs_file_replace(const char *path, void (*write)(FILE *file, const void *argument),
                               const void *argument)
{
    fs_disk_entry earlier;
    const bool exists = fs_disk_look_up(path, &earlier);
    if (exists && !earlier.is_regular)
        return not_regular();

    char temporary[FS_MAX_PATH_SIZE];
    FILE *file = create_beside(path, exists ? &earlier : NULL, temporary); /* Private stays so. */
    if (!file)
        return system_error("write");
    write(file, argument);

    foresim_status status = FORESIM_OK;
    if (fflush(file) != 0 || ferror(file) || !fs_disk_sync(file))
        status = system_error("write");
    if (fclose(file) != 0 && status == FORESIM_OK)
        status = system_error("write");
    if (status == FORESIM_OK && !fs_disk_rename(temporary, path))
        status = system_error("replace");
    if (status != FORESIM_OK)
        fs_disk_remove(temporary);
    return status;
}
