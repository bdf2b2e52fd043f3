#include "store/disk.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool fs_disk_look_up(const char *path, fs_disk_entry *entry)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return false;
    *entry = (fs_disk_entry){S_ISREG(facts.st_mode), facts.st_mode & 0777, (uint64_t)facts.st_size};
    return true;
}

FILE *fs_disk_open(const char *path)
{
    return fopen(path, "rb");
}

FILE *fs_disk_create(const char *path, const fs_disk_entry *like)
{
    FILE *file = fopen(path, "wbx");
#ifdef __wasi__
    (void)like; /* WASI's files have no permissions. */
#else
    if (file && like)
        (void)fchmod(fileno(file), (mode_t)like->permissions);
#endif
    return file;
}

bool fs_disk_sync(FILE *file)
{
    return fsync(fileno(file)) == 0;
}

bool fs_disk_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

void fs_disk_remove(const char *path)
{
    (void)remove(path);
}

void fs_disk_explain(char *reason, size_t size)
{
    (void)strerror_r(errno, reason, size);
}
